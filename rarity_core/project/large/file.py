"""A file past the limits of memory, in place of a `DataFile`. Its own table is only a sample."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rarity_core.cache import Cache
from rarity_core.data.labels import YES, classes_of, identity, is_unsure
from rarity_core.data.large.batches import Layout, layout_of, sample_cells
from rarity_core.data.large.columns import Columns, require_plain_numbers
from rarity_core.data.large.parts import LargeParts, Share
from rarity_core.data.large.rows import EXTRAS, RowReader
from rarity_core.data.large.tops import Budget
from rarity_core.data.reading import Cells, finish
from rarity_core.data.scores import Roles, with_real_names
from rarity_core.data.scoring import check_roles, require_calendar
from rarity_core.data.table import ReadOptions, Table
from rarity_core.data.time.dates import times_of
from rarity_core.evaluation.analysis import Analysis, Ranking, analyse
from rarity_core.evaluation.budget import more_reviews
from rarity_core.evaluation.capacity import ROUNDING
from rarity_core.frozen.rounding import in_32_bits
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Project, Source
from rarity_core.project.large.counting import Counting
from rarity_core.project.large.passes import one_pass
from rarity_core.project.large.periods import PooledPeriods
from rarity_core.project.large.refusals import MOST_CLASSES, check_study, refusal

if TYPE_CHECKING:
    from rarity_core.parallel.pool import Workers


def _pooled_labels(sample: Table, roles: Roles) -> frozenset[str]:
    """The sample's negative classes. The rows of any class that it lacks are kept, as the positives are."""
    classes = classes_of(sample, roles.label)
    if len(classes.names) > MOST_CLASSES:
        raise refusal(f"a label of more than {MOST_CLASSES} classes")
    positives = roles.positive if isinstance(roles.positive, tuple) else (roles.positive,)
    if roles.positive is None:
        is_open = sum(not is_unsure(name) for name in classes.names) > 1
        positives = (classes.proposed_positive(),) if is_open else tuple(YES)
    kept = {classes.find(name) for name in positives}
    pooled = {name for place, name in enumerate(classes.names) if place not in kept}
    return frozenset(map(identity, [*pooled, *(text for text, name in classes.merged if name in pooled)]))


def _cuts_of_rules(project: Project) -> list[float]:
    """Where a test of drift and the reading of 32-bit copies compare the scores."""
    cuts = np.array([cut for rule in project.frozen for cut, _ in rule.profile.quantiles], dtype=float)
    copies = [
        cell for rule in project.frozen for each in rule.reading.columns for pair in each.read_as for cell in pair
    ]
    return [*np.concatenate((cuts, *in_32_bits(cuts))).tolist(), *copies]


def _thresholds(project: Project) -> list[float]:
    decision = project.decision
    thresholds = [*(each.cutoff.threshold for each in decision.cutoffs), *(pin.threshold for pin in decision.pins)]
    return [each for each in thresholds if each is not None]


class LargeFile(DataFile):
    def __init__(self, parts: LargeParts) -> None:
        super().__init__(b"")
        self.digest = parts.digest
        self.parts = parts
        self.workers: Workers | None = None  # None reads it in this process
        self._cache = Cache()

    def _sample(self, options: ReadOptions) -> tuple[Layout, Cells]:
        """Only the options that say where the cells are can change it."""

        def sample() -> tuple[Layout, Cells]:
            layout = layout_of(self.parts, options)
            return layout, sample_cells(self.parts, layout)

        return self._cache("sample", replace(options, missing_in=()), sample, keep=2)

    def cells(self, options: ReadOptions) -> Cells:
        return self._sample(options)[1]

    def _read(self, source: Source) -> Table:
        return finish(self.cells(source.reading), source.name, source.reading, f"{self.digest}; {source.reading}")

    def _run(self, read: Callable[[Share, str], Any], purpose: str) -> Iterator[Any]:
        return one_pass(self.parts, read, purpose, self.workers)

    def _roles(self, project: Project) -> Roles:
        check_study(project)
        sample = self.table(project.source)
        roles = with_real_names(sample, project.columns)
        roles = replace(roles, scores=sample.real_names(roles.scores), lower=sample.real_names(roles.lower))
        check_roles(sample, roles)
        return roles

    def counting(self, project: Project) -> Counting:
        """Every visitor of a server shares it."""
        sample = self.table(project.source)
        chosen = self._roles(project)
        pooled = self._cache("pooled", (sample, chosen.label, chosen.positive), lambda: _pooled_labels(sample, chosen))
        roles = replace(chosen, positive=None, lower=(), empty_amount=None)
        where = tuple(replace(each, column=sample.real_name(each.column)) for each in project.rows.where)
        frozen = (each for rule in project.frozen_now for each in rule.reading.columns if sample.has(each.column))
        read_as = tuple((sample.real_name(each.column), *pair) for each in frozen for pair in each.read_as)

        def counting() -> Counting:
            numbers = [*roles.scores, *filter(None, (getattr(roles, role) for role in EXTRAS))]
            for name in numbers:
                require_plain_numbers(sample, name)
            dates = require_calendar(times_of(sample, roles.date)) if roles.date else None
            names = dict.fromkeys(filter(None, (roles.label, *numbers, roles.date, *(each.column for each in where))))
            layout, cells = self._sample(project.source.reading)
            columns = Columns.of(cells, sample, list(names))
            dates = dates and replace(dates, values=np.empty(0))
            return Counting(
                self.parts, RowReader(layout, columns, roles, where, pooled, dates, read_as), sample, self._run
            )

        return self._cache("counting", (project.source, roles, where, pooled, read_as), counting, keep=2)

    def _periods(self, project: Project) -> PooledPeriods:
        counting = self.counting(project)
        roles = self._roles(project)
        roles = replace(roles, positive=counting.positive(self.unchecked_table(project), roles.positive))
        return counting.cache("periods", roles, lambda: PooledPeriods(counting, roles), keep=2)

    def _beyond_capacity(self, project: Project) -> list[float]:
        """The score at which some period first has too many alerts: for the capacity, and for a wider one."""
        decision = project.decision
        if not (decision.capacity and project.columns.date):
            return []
        load = self._periods(project).workload(decision.capacity_period or decision.period)
        capacities = [decision.capacity]
        if decision.rule.capacity and decision.rule.is_by_cost:
            capacities.append(decision.capacity + more_reviews(decision.capacity))
        keys = [float(np.fmin.reduce(load.limits(reviews))) for reviews in capacities]
        if decision.rule.within_capacity == "average":
            counting = self.counting(project)
            budget = Budget(decision.capacity * load.length * ROUNDING, load.all_scores.lower)
            asked = (budget.reviews, budget.lower)
            keys += counting.cache("in all", asked, lambda: counting.first_left_out(budget)).tolist()
        return [key if project.columns.lower else -key for key in keys if not math.isnan(key)]

    def unchecked_table(self, project: Project) -> Table:
        """The pooled rows, while it may still be an open question which class is positive."""
        return self.counting(project).table(bool(project.columns.lower), _thresholds(project), _cuts_of_rules(project))

    def pooled_table(self, project: Project) -> Table:
        """The rows that pass the filters, with exact counts at every threshold that the project names."""
        counting = self.counting(project)
        counting.positive(self.unchecked_table(project), project.columns.positive)
        return counting.table(bool(project.columns.lower), apart=self._beyond_capacity(project))

    def analysed(self, project: Project, table: Table, roles: Roles) -> Analysis:
        analysis = analyse(table, replace(roles, date=None))
        if roles.date is None:
            return analysis
        periods = self._periods(project)
        notes = (*analysis.data.role_notes, *periods.calendars.times.notes)
        data = replace(analysis.data, roles=replace(analysis.roles, date=table.real_name(roles.date)), role_notes=notes)
        return Analysis(data, (Ranking(data.scores[0], 0, table, periods.calendars, workloads=periods.workload),))

    def count_around(self, project: Project, ranking: Ranking, alerts: float) -> None:
        """Afterwards the sweep has the threshold that flags as many as it can, without passing this number."""
        sweep = ranking.sweep
        row = sweep.row_flagging(alerts)
        spans = sweep.scale.spans
        if spans is None or row + 1 == len(sweep) or not spans.are_pools(sweep.thresholds[row + 1], sweep.lower):
            return
        sign = 1 if sweep.lower else -1
        budget = Budget(alerts - sweep.tp[row] - sweep.fp[row], sweep.lower, after=sign * sweep.thresholds[row])
        counting = self.counting(project)
        counting.table(sweep.lower, apart=(sign * counting.first_left_out(budget)).tolist())
