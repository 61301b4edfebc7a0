"""A table of scores with its sweeps, sorted once and shared by every view of it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from rarity_core.cache import Cache
from rarity_core.data import limits
from rarity_core.data.classes.rows import ClassRows, check_class_roles, class_rows
from rarity_core.data.multilabel.rows import LabelRows, Unjudged, label_rows
from rarity_core.data.rows import require_single_rows
from rarity_core.data.scores import Roles, ScoredTable, Scores
from rarity_core.data.scoring import scored_table
from rarity_core.data.segments import Cut, SegmentThresholds
from rarity_core.data.table import Table
from rarity_core.data.time.calendars import PERIODS, Calendars, Period
from rarity_core.evaluation.capacity import Workload
from rarity_core.evaluation.curves import hull_rows, outline_rows
from rarity_core.evaluation.distribution import Distribution, distribution_of
from rarity_core.evaluation.metric import Assumptions, number_text
from rarity_core.evaluation.rules import Criterion, NoThresholdError, optima, rule_text
from rarity_core.evaluation.segments.choosing import Chosen, choose
from rarity_core.evaluation.segments.parts import Parts, parts_of
from rarity_core.evaluation.sweep import Counts, Rows, Sweep, sweep_of
from rarity_core.messages import Note, counted, quoted

CELLS = {"tp": "true positives", "fp": "false positives", "fn": "false negatives", "tn": "true negatives"}


@dataclass(frozen=True, eq=False)
class Ranking:
    """One score and what follows from sorting it."""

    scores: Scores
    place: int = 0  # among the scores as the user chose them, which fixes its colour
    table: Table | None = None  # that its rows lie in
    calendars: Calendars | None = None
    cache: Cache = field(default_factory=Cache)
    workloads: Callable[[Period | None], Workload] | None = None  # of a large file, whose days have their own rows

    @property
    def name(self) -> str:
        return self.scores.name

    @property
    def column(self) -> str:
        """What a project calls it. Its `name` may be a display name."""
        return self.scores.column or self.scores.name

    def rule(self, threshold: Cut) -> str:
        return rule_text(self.name, self.scores.lower, threshold, self.scores.scale)

    @cached_property
    def sweep(self) -> Sweep:
        return sweep_of(self.scores)

    @cached_property
    def front(self) -> Sweep:
        return self.sweep.front()

    @cached_property
    def auc(self) -> float:
        return self.sweep.auc

    def free_sweep(self) -> None:
        """It is sorted again if it is needed again. What comparing scores needs of it is kept."""
        _ = self.sweep, self.front, self.auc, self.notes
        del self.__dict__["sweep"]

    @cached_property
    def distribution(self) -> Distribution:
        return distribution_of(self.sweep)

    @cached_property
    def landmarks(self) -> Rows:
        """A few thousand rows of a long sweep: the curve's outline, its hull, and even steps along the score axis."""
        sweep = self.sweep
        position = self.distribution.axis.position
        stride = max(1, len(sweep) // 100_000)
        outline = outline_rows(sweep)
        rows = np.sort(np.concatenate((np.arange(1, len(sweep), stride), outline[1:])))
        _, firsts = np.unique((position(sweep.thresholds[rows]) * 600).round(), return_index=True)
        hull = hull_rows(sweep)
        thinned_hull = hull[:: 1 + len(hull) // 500]
        return np.unique(np.concatenate((outline, rows[firsts], thinned_hull)))

    def workload(self, period: Period | None) -> Workload:
        if self.workloads:
            return self.workloads(period)
        calendars = self.calendars
        assert calendars
        calendar = calendars.of(period)
        return self.cache("workload", calendar, lambda: Workload(self.scores, calendars, calendar), keep=len(PERIODS))

    def limited(self, rule: Criterion) -> Criterion:
        """The same rule for this score's sweep: any capacity has become a limit on the alerts in all."""
        if not (rule.capacity and rule.within_capacity):
            return rule
        if not (self.calendars and rule.capacity.period in self.calendars.periods):
            raise NoThresholdError(
                f"A capacity of {rule.capacity.text} needs a column of dates that can be counted by the "
                f"{rule.capacity.period}. Choose one, or another rule."
            )
        limit = self.workload(rule.capacity.period).limit(self.sweep, rule.capacity, rule.within_capacity)
        return Criterion(rule.objective, (*rule.constraints, limit))

    def optima(self, rule: Criterion, assumptions: Assumptions) -> Rows:
        return self.cache("optima", (rule, assumptions), lambda: optima(self.sweep, self.limited(rule), assumptions))

    @cached_property
    def parts(self) -> Parts:
        """Only for scores with segments."""
        return parts_of(self.scores)

    @property
    def is_segmented(self) -> bool:
        """Whether a rule picks several thresholds. It picks one if all the segments are small."""
        return self.scores.segments is not None and len(self.parts.parts) > 1

    def single_row(self, rule: Criterion, assumptions: Assumptions) -> int | None:
        """The rule's one threshold for all the segments, whatever their gaps. None if it finds none."""
        try:
            return int(self.optima(replace(rule, parity=()), assumptions)[0])
        except NoThresholdError:
            return None

    def by_segment(self, rule: Criterion, assumptions: Assumptions) -> Chosen:
        def chosen() -> Chosen | NoThresholdError:
            row = self.single_row(rule, assumptions)
            single = self.sweep.threshold(self.optima(Criterion(), assumptions)[0] if row is None else row)
            try:
                self.limited(rule)
                load = self.workload(rule.capacity.period) if rule.capacity else None
                return choose(self.parts, rule, assumptions, single, load)
            except NoThresholdError as error:  # which takes as long to find out
                return error

        found = self.cache("by segment", (rule, assumptions), chosen, keep=4)
        if isinstance(found, NoThresholdError):
            raise NoThresholdError(str(found))
        return found

    def picked(self, rule: Criterion, assumptions: Assumptions) -> Cut:
        if self.is_segmented:
            return self.by_segment(rule, assumptions).thresholds
        if rule.parity:
            raise NoThresholdError(
                "A limit on a gap needs two segments that are large enough for their own thresholds."
            )
        return self.sweep.threshold(self.optima(rule, assumptions)[0])

    def decided(self, cut: Cut) -> tuple[Sweep, int]:
        """A sweep, and its row that flags what this cut does. With segments, its other rows mean nothing."""
        if not isinstance(cut, SegmentThresholds):
            return self.sweep, self.sweep.row_at(cut)
        sweep = self.cache("decided", cut, lambda: sweep_of(self.scores.decided(cut)))
        return sweep, sweep.row_at(1)

    def counts_at(self, cut: Cut) -> Counts:
        sweep, row = self.decided(cut)
        return sweep.counts(row)

    def problem(self, rule: Criterion, assumptions: Assumptions) -> str:
        """Why the rule finds no threshold, if it finds none."""
        try:
            self.picked(rule, assumptions)
        except NoThresholdError as error:
            return f"{quoted(self.name)}: {error}"
        return ""

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        name = quoted(self.name)
        sweep = self.sweep
        notes = list(self.scores.notes)
        if dropped := self.scores.rows_dropped:
            pools = self.table and self.table.pools
            has_counts = pools.has_counts if pools else self.scores.counts is not None
            what = "label, score or count" if has_counts else "label or score"
            if self.scores.weights is not None and self.scores.repeats is None:
                what = "label, score or weight"
            if followed := self.scores.followed:
                what = "label, time or score" if followed.cohort.sampling is None else "label, time, score or weight"
            rows = counted(dropped, "reading" if self.scores.readers else "row")
            notes.append(Note("rows_dropped", f"{name}: {rows} left out for a missing {what}."))
        if sweep.auc < 0.5:
            side = "higher" if sweep.lower else "lower"
            text = (
                f"{name} has an AUC of {number_text(sweep.auc)}, under 0.5: here {side} values go with the positive "
                "class. Check which class is positive, and which way the score is meant to run."
            )
            notes.append(Note("auc_below_half", text))
        if len(sweep) == 2:
            notes.append(Note("few_distinct_scores", f"{name} has the same value in every row, so it ranks nothing."))
        if len(sweep) == 3 and not sweep.scale.words:
            text = (
                f"{name} has only two values, like predicted classes, so its curve has a single point. "
                "If a model made it, export the model's probabilities or scores instead."
            )
            notes.append(Note("few_distinct_scores", text))
        return tuple(notes)

    def cell_rows(self, threshold: Cut, cell: str) -> Rows:
        """Where the rows of one cell of the contingency table are in the user's table, nearest the threshold first."""
        if self.table:
            require_single_rows(self.table)
        scores = self.scores
        is_flagged = cell in ("tp", "fp")
        is_positive = cell in ("tp", "fn")
        inside = np.flatnonzero((scores.flagged(threshold) == is_flagged) & (scores.labels == is_positive))
        values = scores.values[inside]
        if isinstance(threshold, SegmentThresholds):
            values = values - np.nan_to_num(threshold.of_rows(scores.segments)[inside])
        keys = values if is_flagged != scores.lower else -values
        return scores.rows[inside[keys.argsort(kind="stable")]]


@dataclass(frozen=True, eq=False)
class Analysis:
    data: ScoredTable
    rankings: tuple[Ranking, ...]
    classes: ClassRows | None = None  # if all the classes are decided at once
    label_rows: LabelRows | None = None  # with many labels, each ranking is of another label
    cache: Cache = field(default_factory=Cache)

    @cached_property
    def of_labels(self) -> tuple["Analysis", ...]:
        """With many labels: the ordinary analysis of each that can be judged."""
        judged = self.label_rows.judged if self.label_rows else ()
        return tuple(Analysis(data, (ranking,)) for data, ranking in zip(judged, self.rankings, strict=False))

    @property
    def unjudged(self) -> tuple[Unjudged, ...]:
        return self.label_rows.unjudged if self.label_rows else ()

    @property
    def roles(self) -> Roles:
        return self.data.roles

    @property
    def is_weighted(self) -> bool:
        """By sampling weights. Repeats of a case only share its weight."""
        return self.roles.weight is not None and self.rankings[0].scores.weights is not None

    @property
    def calendars(self) -> Calendars | None:
        return self.rankings[0].calendars

    @property
    def frame(self) -> pd.DataFrame:
        return self.data.table.frame

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self.data.notes, *(note for ranking in self.rankings for note in ranking.notes))

    def only(self, places: list[int]) -> "Analysis":
        """These scores, in this order."""
        rankings = tuple(self.rankings[place] for place in places)
        names = tuple(item.column for item in rankings)
        roles = replace(self.roles, scores=names, lower=tuple(name for name in names if name in self.roles.lower))
        data = replace(self.data, roles=roles, scores=tuple(item.scores for item in rankings))
        return Analysis(data, rankings, self.classes)

    def flipped(self, name: str) -> "Analysis":
        """The same analysis with one score's direction reversed."""
        return analyse(self.data.table, replace(self.roles, lower=tuple(set(self.roles.lower) ^ {name})))


def _analyse_labels(table: Table, roles: Roles) -> Analysis:
    rows = label_rows(table, roles)
    data = replace(rows.judged[0], roles=rows.roles, scores=tuple(each.scores[0] for each in rows.judged))
    return Analysis(data, tuple(Ranking(scores, 0, table) for scores in data.scores), label_rows=rows)


def analyse(table: Table, roles: Roles) -> Analysis:
    if roles.decides_classes:
        check_class_roles(roles)
    columns = len(roles.scores) + len(roles.class_scores) // 3  # the classes' scores are sorted one at a time
    limits.check_memory(len(table.frame) * columns * limits.MEMORY_FOR_A_SCORE, "Sorting the scores")
    if roles.label_scores:
        return _analyse_labels(table, roles)
    data = scored_table(table, roles)
    calendars = Calendars(data.times) if data.times else None
    rankings = (Ranking(scores, place, table, calendars) for place, scores in enumerate(data.scores))
    return Analysis(data, tuple(rankings), class_rows(data) if roles.decides_classes else None)
