"""One score's estimates, kept with its ranking. The live panel and an evaluation both read them here."""

from collections.abc import Iterable

from rarity_core.data.scores import Scores
from rarity_core.data.segments import Cut, SegmentThresholds
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.sweep import Floats
from rarity_core.inference.intervals.areas import curve_estimates
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.table import estimates_at
from rarity_core.inference.markers.expected import cross_validated, picked_of
from rarity_core.inference.models.combined import fitted_score
from rarity_core.inference.models.refits import Fit
from rarity_core.inference.tests.delong import cached_auc
from rarity_core.inference.thresholds.operating_point import OperatingPoint
from rarity_core.inference.thresholds.optimism import (
    Choice,
    expected_auc,
    expected_estimates,
    optimism_by_hand,
    optimism_of,
)
from rarity_core.messages import Note, quoted
from rarity_core.results.named import MetricEstimates
from rarity_core.results.room import check_room
from rarity_core.results.segments import (
    expected_by_segment,
)


def areas_of(
    ranking: Ranking, prevalence: float | None, max_fpr: float | None, intervals: Intervals
) -> dict[str, Estimate]:
    key = (prevalence, max_fpr, intervals)
    return ranking.cache("areas", key, lambda: curve_estimates(ranking.sweep, prevalence, max_fpr, intervals))


def auc_of(ranking: Ranking, intervals: Intervals) -> Estimate:
    return cached_auc(ranking).estimate(intervals)


def metrics_at(ranking: Ranking, row: int, assumptions: Assumptions, intervals: Intervals) -> dict[str, Estimate]:
    key = (row, assumptions, intervals)
    return ranking.cache("metrics", key, lambda: estimates_at(ranking.sweep, row, assumptions, intervals))


def can_be_resampled(ranking: Ranking) -> bool:
    """A class with one unit is the same in every resample."""
    return min(ranking.scores.units.in_classes) > 1


def _picked(ranking: Ranking, point: OperatingPoint, choice: Choice, intervals: Intervals) -> MetricEstimates:
    repeated = Choice(ranking.limited(choice.rule), choice.assumptions) if point.origin == "rule" else None
    row = ranking.sweep.row_at(point.threshold)
    return MetricEstimates(cross_validated(ranking, row, repeated, choice.assumptions, intervals))


def total_metrics(ranking: Ranking, cut: Cut, assumptions: Assumptions, intervals: Intervals) -> dict[str, Estimate]:
    if not isinstance(cut, SegmentThresholds):
        return metrics_at(ranking, ranking.sweep.row_at(cut), assumptions, intervals)
    key = (cut, assumptions, intervals)
    return ranking.cache("metrics", key, lambda: estimates_at(*ranking.decided(cut), assumptions, intervals))


def expected_at(
    ranking: Ranking, point: OperatingPoint, choice: Choice, intervals: Intervals, models: Iterable[Fit]
) -> MetricEstimates | None:
    """The figures corrected for optimism. None if neither the threshold nor a model was chosen on these rows.

    A threshold alone has none either if resamples cannot show its optimism.
    """
    if point.is_by_segment:
        asked = (point, choice, intervals, tuple(models))
        return ranking.cache("expected", asked, lambda: expected_by_segment(ranking, *asked))
    if picked_of(ranking):
        return ranking.cache("expected", (point, choice, intervals), lambda: _picked(ranking, point, choice, intervals))
    sweep = ranking.sweep
    fitted = fitted_score(models, ranking.column, sweep.lower)
    if not (fitted or (point.is_chosen_here and can_be_resampled(ranking))):
        return None
    row = sweep.row_at(point.threshold)
    rule, assumptions = choice

    def optimism() -> Floats:
        if point.origin == "rule":
            return optimism_of(sweep, row, Choice(ranking.limited(rule), assumptions), fitted, intervals)
        if point.is_chosen_here:
            return optimism_by_hand(sweep, row, fitted, intervals)
        return optimism_of(sweep, row, None, fitted, intervals)

    def estimates() -> MetricEstimates:
        if fitted or sweep.design:  # or else only the steps of the curve are resampled
            check_room((ranking,), "Resampling the rows", resamples=True)
        auc = {"auc": expected_auc(fitted, auc_of(ranking, intervals))} if fitted else {}
        return MetricEstimates(auc | expected_estimates(sweep, row, optimism(), assumptions, intervals))

    return ranking.cache("expected", (point, choice, intervals, fitted), estimates)


def has_lone_group(scores: Scores) -> bool:
    return scores.groups is not None and min(scores.units.in_classes) < 2


def auc_notes(ranking: Ranking, auc: Estimate) -> list[Note]:
    if auc.has_interval:
        return []
    if has_lone_group(ranking.scores):
        cause = "all the rows of a class are in one group, and one group gives no interval"
    elif ranking.sweep.of_readers:
        cause = "neither the readers nor the cases give it any spread"
    elif min(ranking.sweep.positives, ranking.sweep.negatives) > 1:
        cause = f"DeLong's variance is 0 at this AUC of {auc.value:g}. Newcombe's method gives one"
    else:
        cause = "one class has a single row"
    return [Note("degenerate_interval", f"{quoted(ranking.name)}: the AUC has no interval, because {cause}.")]
