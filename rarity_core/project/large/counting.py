"""The passes over a large file for one choice of its columns and filters, each made once."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.cache import Cache
from rarity_core.data import limits
from rarity_core.data.labels import Positive, identity, labels_of
from rarity_core.data.large.batches import joined_column
from rarity_core.data.large.parts import LargeParts, Share
from rarity_core.data.large.pooled_table import pooled_table, require_rows
from rarity_core.data.large.positive_ids import positive_ids_of_share
from rarity_core.data.large.rows import Floats, RowReader
from rarity_core.data.large.survey import Survey, survey_share
from rarity_core.data.large.tally import Bins, Plan, Tally, tally_share
from rarity_core.data.large.tops import Budget, Tops, tops_of_share
from rarity_core.data.table import Table
from rarity_core.messages import InputError, Note
from rarity_core.project.large.refusals import refusal

POOLED = "counted_in_passes"
_BY_DAY = Plan(Bins(np.empty(0)), by_day=True)
_MOST_TOP_ROWS = 5_000_000

Pass = Callable[[Callable[[Share, str], Any], str], Iterator[Any]]


@dataclass(eq=False)
class Counting:
    parts: LargeParts
    reader: RowReader
    sample: Table
    run: Pass
    cache: Cache = field(default_factory=Cache)
    kept_by_share: list[int] = field(default_factory=list)
    _added_edges: tuple[float, ...] = ()  # for thresholds that were asked for
    _pools: pd.DataFrame | None = None
    _pools_by_day: pd.DataFrame | None = None

    @cached_property
    def survey(self) -> Survey:
        survey = Survey.empty(self.reader)
        kept_by_share = []
        for found in self.run(partial(survey_share, self.reader, self.parts.rows), "for its positives"):
            survey.add(found)
            kept_by_share.append(found.kept_rows)
        require_rows(self.reader, survey, self.sample)
        self.kept_by_share = kept_by_share
        return survey

    def _count(self, purpose: str, *plans: Plan) -> list[pd.DataFrame]:
        tallies = [Tally() for _ in plans]
        for found in self.run(partial(tally_share, self.reader, plans), purpose):
            for tally, more in zip(tallies, found, strict=True):
                tally.add(more)
        return [tally.pools() for tally in tallies]

    def _count_at(self, scores: Iterable[float]) -> None:
        """The first count has the days too, which saves a pass."""
        added = (*self._added_edges, *scores)
        plan = Plan(Bins(np.union1d(self.survey.edges(), added)))
        limits.check_memory(len(plan.bins) * limits.MEMORY_FOR_A_POOL, "Counting the rows")
        if self.reader.dates and self._pools_by_day is None:
            self._pools, self._pools_by_day = self._count("to count its negatives", plan, _BY_DAY)
        else:
            (self._pools,) = self._count("to count its negatives", plan)
        self._added_edges = added

    def _note(self, table: Table) -> Note:
        rows = self.survey.rows + sum(each.rows for each in table.exclusions)
        text = (
            f"The {rows:,} rows were counted in passes, and every count is exact. The thresholds on offer are all the "
            "positives' scores and some of the others, so a histogram's bars are approximate. Columns without a role "
            f"were checked for weights, repeated IDs and the like in a sample of {len(self.sample.frame):,} rows, "
            "and IDs among all the positives too."
        )
        if self.reader.roles.weight:
            text += " A bootstrap draws the negatives' weighted sums from gamma laws, in place of their rows."
        return Note(POOLED, text)

    def _table(self, lower: bool) -> Table:
        def table() -> Table:
            assert pools is not None
            found, _ = pooled_table(self.reader, self.survey, pools, self.sample, lower, by_day=False)
            return replace(found, notes=(self._note(found), *found.notes))

        pools = self._pools
        return self.cache("table", (self._added_edges, lower), table)

    def table(self, lower: bool, thresholds: Iterable[float] = (), apart: Iterable[float] = ()) -> Table:
        """Its counts are exact at these `thresholds`, and on both sides of the scores that are to be `apart`."""
        wanted = [(each, lower) for each in thresholds] + [(each, side) for each in apart for side in (False, True)]
        if self._pools is None:
            self._count_at(score for score, _ in wanted)
        spans = self._table(lower).scale(self.reader.roles.scores[0]).spans
        assert spans
        if missing := [score for score, side in wanted if spans.splits(score, side)]:
            self._count_at(missing)
        return self._table(lower)

    def positive(self, table: Table, named: Positive | None) -> Positive:
        """As the file spells it. The sample decided which classes are pooled, and it must be none of those."""

        def positive() -> Positive:
            labels = labels_of(table, self.reader.roles.label, named)
            if self.reader.pooled_labels.intersection(map(identity, labels.positives)):
                raise InputError("In a file so large, say which class is positive.", {"positive": labels.positives[0]})
            return labels.chosen

        return self.cache("positive", named, positive, keep=2)

    def positive_ids(self, positives: list[str], names: list[str]) -> dict[str, pd.Series]:
        """Without a column whose IDs cannot be told apart."""
        read = partial(positive_ids_of_share, self.reader, positives, names)
        pieces = [piece for found in self.run(read, "for its positives' IDs") for piece in found]
        ids = {}
        for name in names if pieces else ():
            with limits.unless_refused():
                ids[name] = self.reader.columns.ids(name, joined_column([piece[name] for piece in pieces]))
        return ids

    def table_by_day(self, lower: bool, plan: Plan | None = None) -> tuple[Table, Floats]:
        """With each row's day. Without a plan, all the pooled scores of a day are in one bin."""
        if self._pools_by_day is None:
            self._count_at(())
        pools = self._count("to count each period", plan)[0] if plan else self._pools_by_day
        assert pools is not None
        table, days = pooled_table(self.reader, self.survey, pools, self.sample, lower, by_day=True)
        assert days is not None
        return table, days

    def first_left_out(self, budget: Budget) -> Floats:
        if not self.reader.roles.count and budget.reviews * budget.periods > _MOST_TOP_ROWS:
            raise refusal(f"more than {_MOST_TOP_ROWS:,} reviews in all periods together")
        tops = Tops(budget)
        for found in self.run(partial(tops_of_share, self.reader, budget), "for its most suspect rows"):
            tops.add(found)
        return tops.first_left_out
