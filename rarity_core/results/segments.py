"""One score in each of its segments, and whether their separate thresholds are worth having."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rarity_core.data.segments import Cut, SegmentThresholds, segment_noun
from rarity_core.evaluation.analysis import CELLS, Ranking
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.job import Job, in_words_of
from rarity_core.evaluation.metric import Assumptions, Metric, decimals_of, fixed_text
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.rules import Criterion
from rarity_core.evaluation.sweep import Counts, Sweep, sweep_of
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.table import estimates_at
from rarity_core.inference.markers.expected import picked_of
from rarity_core.inference.models.combined import fitted_score
from rarity_core.inference.models.refits import Fit
from rarity_core.inference.tests.delong import cached_auc
from rarity_core.inference.thresholds.operating_point import OperatingPoint
from rarity_core.inference.thresholds.optimism import Choice, expected_auc, expected_estimates, optimism_of
from rarity_core.inference.thresholds.segment_folds import FOLDS, HeldOut, held_out
from rarity_core.messages import Conclusion, InputError, Note, quoted
from rarity_core.results.named import MetricEstimates

SEGMENT_KEYS = ("sensitivity", "specificity", "ppv", "npv", "fpr")


@dataclass(frozen=True, eq=False)
class SegmentResult:
    """Its metrics are at its own prevalence."""

    name: str
    threshold: float | None
    rule: str
    is_shared: bool  # it has no threshold of its own
    counts: dict[str, float]
    metrics: dict[str, Estimate]
    sweep: Sweep

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "threshold": json_number(self.threshold),
            "threshold_label": None if self.threshold is None else self.sweep.scale.text(self.threshold),
            "shared": self.is_shared,
            "counts": self.counts,
            "metrics": {key: estimate.to_dict() for key, estimate in self.metrics.items()},
        }

    def __repr__(self) -> str:
        return f"{self.name}: {self.rule}"


def segment_results(ranking: Ranking, cut: Cut, intervals: Intervals) -> tuple[SegmentResult, ...]:
    parts = ranking.parts
    cut = cut if isinstance(cut, SegmentThresholds) else parts.everywhere(cut)
    kind = int if ranking.scores.weights is None else float
    whole_parts = {part.members: part.sweep for part in parts.parts if ranking.sweep.design is None}
    found = []
    for name, rows in parts.members.items():
        sweep = whole_parts.get((name,)) or sweep_of(ranking.scores.at(rows))
        threshold = cut.of(name)
        row = sweep.row_at(threshold)
        counts = dict(zip(CELLS, map(kind, sweep.counts(row)), strict=True))
        metrics = estimates_at(sweep, row, Assumptions(), intervals, SEGMENT_KEYS)
        is_shared = not cut.has_own(name)
        found.append(SegmentResult(name, threshold, ranking.rule(threshold), is_shared, counts, metrics, sweep))
    return tuple(found)


def cross_validation(ranking: Ranking, point: OperatingPoint, choice: Choice, intervals: Intervals) -> HeldOut | None:
    """Thresholds that were set by hand are taken to be the best for their number of alerts."""
    assumptions = choice.assumptions
    if point.origin == "rule":
        rule = ranking.by_segment(choice.rule, assumptions).rule
    else:
        sweep, row = ranking.decided(point.cut)
        alerts = float(METRICS["flagged"](sweep.counts(row), assumptions))
        rule = Criterion("sensitivity", (Constraint("flagged", False, alerts),))
    asked = (rule, assumptions, intervals)
    return ranking.cache("segment folds", asked, lambda: held_out(ranking.parts, ranking.sweep, *asked), keep=2)


def expected_by_segment(
    ranking: Ranking, point: OperatingPoint, choice: Choice, intervals: Intervals, models: Iterable[Fit]
) -> MetricEstimates | None:
    """The thresholds' optimism comes from cross-validation. A model's is that at one threshold with as many alerts."""
    if picked_of(ranking):
        raise InputError(
            "A panel of picked markers cannot have a threshold for each segment. Leave out one of the two."
        )
    fitted = fitted_score(models, ranking.column, ranking.scores.lower)
    folds = cross_validation(ranking, point, choice, intervals) if point.is_chosen_here else None
    if not folds and (point.is_chosen_here or not fitted):
        return None
    sweep, row = ranking.decided(point.cut)
    optimism = folds.optimism if folds else np.zeros(3)
    auc = {}
    if fitted:
        like = ranking.sweep.row_flagging(float(sweep.tp[row] + sweep.fp[row]))
        optimism = optimism + optimism_of(ranking.sweep, like, None, fitted, intervals)
        auc = {"auc": expected_auc(fitted, cached_auc(ranking).estimate(intervals))}
    return MetricEstimates(auc | expected_estimates(sweep, row, optimism, choice.assumptions, intervals))


@dataclass(frozen=True, eq=False)
class SegmentChoice:
    """How a rule's separate thresholds compare with the one that it would pick for all rows."""

    column: str
    objective: Metric
    value: float
    bound: float  # by how much other thresholds could be better on these rows. It is 0 if these are the best
    single_rule: str | None  # None if no single threshold meets the limits
    single_threshold: float | None
    single_counts: Counts | None
    single_value: float
    held_out: HeldOut | None
    has_parity: bool
    noun: str  # what one segment is, such as "country" or "age band"
    job: Job

    def _phrase(self, metric: Metric) -> str:
        return in_words_of(self.job, metric.phrase)

    @property
    def is_exact(self) -> bool:
        return self.bound == 0

    @property
    def exactness(self) -> str:
        if self.is_exact:
            return "No other values of these thresholds do better under the rule on these rows."
        text = "The search could not try every combination of thresholds."
        if math.isinf(self.bound):
            return f"{text} It has no bound on what others could gain."
        most = f"{self.objective.text(self.bound)} in {self._phrase(self.objective)}"
        return f"{text} None is better on these rows by more than {most}."

    @property
    def in_sample(self) -> str:
        metric = self.objective
        if self.single_rule is None:
            return "On these rows, no single threshold meets the limits."
        return (
            f"On these rows, the thresholds give {self._phrase(metric)} {metric.text(self.value)}, "
            f"against {metric.text(self.single_value)} with one threshold ({self.single_rule})."
        )

    @property
    def conclusion(self) -> Conclusion:
        return Conclusion(self.in_new_cases.headline, f"{self.in_new_cases.detail} {self.in_sample}")

    @property
    def in_new_cases(self) -> Conclusion:
        """It gives only the difference. The level to expect is among the score's own figures."""
        subject = f"A threshold for each {self.noun}"
        found = self.held_out
        if found is None:
            detail = f"Too few of the {FOLDS} folds could meet the rule to cross-validate it."
            return Conclusion(f"{subject} could not be tested in new cases.", detail)
        verb = {"better": "beats", "worse": "does worse than", "unclear": "does not clearly beat"}[found.finding]
        measure = "the share of the amounts caught"
        if found.measure == "sensitivity":
            measure = self._phrase(METRICS["sensitivity"])
        gain = found.gain
        decimals = 3 if found.finding == "unclear" else decimals_of(min(abs(gain.low), abs(gain.high)))
        difference, low, high = (fixed_text(each, decimals) for each in (gain.value, gain.low, gain.high))
        interval = f" ({low} to {high})" if gain.has_interval else ""
        detail = f"With as many alerts, the difference in {measure} is {difference}{interval}."
        if self.has_parity:
            detail += " The limit on the gap holds on these rows only, and the one threshold is not held to it."
        return Conclusion(f"{subject} {verb} one threshold in new cases.", detail)

    def to_dict(self) -> dict[str, Any]:
        single = None
        if self.single_counts is not None:
            counts = {cell: float(count) for cell, count in self.single_counts._asdict().items()}
            single = {"threshold": json_number(self.single_threshold), "counts": counts}
            single["value"] = json_number(self.single_value)
        return {
            "column": self.column,
            "objective": self.objective.key,
            "value": json_number(self.value),
            "exact": self.is_exact,
            "bound": json_number(self.bound),
            "one_threshold": single,
            "cross_validated": self.held_out.to_dict() if self.held_out else None,
            "conclusion": self.conclusion.text,
        }


def segment_choice(
    ranking: Ranking, point: OperatingPoint, choice: Choice, intervals: Intervals, job: Job = "diagnostic"
) -> SegmentChoice:
    rule, assumptions = choice
    chosen = ranking.by_segment(rule, assumptions)
    row = ranking.single_row(rule, assumptions)
    threshold = None if row is None else ranking.sweep.threshold(row)
    counts = None if row is None else ranking.sweep.counts(row)
    column = ranking.table.title(chosen.thresholds.column) if ranking.table else chosen.thresholds.column
    return SegmentChoice(
        column=column,
        objective=rule.metric,
        value=chosen.optimum.value,
        bound=chosen.optimum.bound,
        single_rule=None if row is None else ranking.rule(threshold),
        single_threshold=threshold,
        single_counts=counts,
        single_value=math.nan if counts is None else float(rule.metric(counts, assumptions)),
        held_out=cross_validation(ranking, point, choice, intervals),
        has_parity=bool(rule.parity),
        noun=segment_noun(column, chosen.thresholds.bands),
        job=job,
    )


def segment_notes(ranking: Ranking, found: SegmentChoice | None) -> list[Note]:
    notes = ranking.parts.notes
    if found and found.has_parity and notes:
        notes = [replace(notes[0], text=f"{notes[0].text} For the limit on the gap they count as one segment.")]
    if found and not found.is_exact:
        notes.append(Note("segments_bound", f"{quoted(ranking.name)}: {found.exactness}"))
    return notes
