"""The result of evaluating scores at an operating point."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd

from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.rules import Criterion, rule_text, tie_notes
from rarity_core.inference import result_display, result_frames
from rarity_core.inference.bootstrap import curve_estimates
from rarity_core.inference.cautions import cautions
from rarity_core.inference.delong import ScoreComparison, auc_estimate, compare_scores
from rarity_core.inference.estimate import Estimate, json_number
from rarity_core.inference.intervals import Intervals, table_estimates
from rarity_core.inference.named import MetricEstimates, ScoreResults
from rarity_core.inference.operating_point import Cutoff, OperatingPoint, operating_point
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.inference.stability import Stability, stability_of
from rarity_core.messages import Note, joined, quoted

CURVE_KEYS = ("auc", "average_precision", "break_even", "partial_auc", "partial_auc_standardised")


@dataclass(frozen=True)
class Request:
    """How to evaluate an analysis. `cutoffs` has a place for each score, and None where that score follows the rule."""

    cutoffs: tuple[Cutoff | None, ...]
    rule: Criterion = field(default_factory=Criterion)
    assumptions: Assumptions = field(default_factory=Assumptions)
    intervals: Intervals = field(default_factory=Intervals)
    max_fpr: float | None = None
    stability: bool = False


@dataclass(frozen=True, eq=False)
class ScoreResult:
    """One score at its threshold. A threshold of None flags nothing."""

    name: str
    direction: str
    positives: int
    negatives: int
    rows_dropped: int
    point: OperatingPoint
    tied_thresholds: tuple[float, ...]
    counts: dict[str, int]
    metrics: MetricEstimates
    stability: Stability | None
    auc: Estimate
    average_precision: Estimate
    break_even: Estimate
    partial_auc: Estimate | None = None
    partial_auc_standardised: Estimate | None = None

    @property
    def threshold(self) -> float | None:
        return self.point.threshold

    @property
    def rule(self) -> str:
        return rule_text(self.name, self.direction == "lower", self.threshold)

    def estimates(self) -> dict[str, Estimate]:
        """The figures of the whole curve, then those at the threshold."""
        return {key: getattr(self, key) for key in CURVE_KEYS if getattr(self, key)} | self.metrics

    def to_dict(self) -> dict[str, Any]:
        found = {
            "name": self.name,
            "direction": self.direction,
            "positives": self.positives,
            "negatives": self.negatives,
            "rows_dropped": self.rows_dropped,
            **{key: estimate.to_dict() for key, estimate in self.estimates().items() if key in CURVE_KEYS},
            "threshold": json_number(self.threshold),
            "tied_thresholds": [json_number(threshold) for threshold in self.tied_thresholds],
            "counts": self.counts,
            "metrics": {key: estimate.to_dict() for key, estimate in self.metrics.items()},
        }
        if self.stability:
            found["stability"] = self.stability.to_dict()
        return found

    def __repr__(self) -> str:
        return result_display.score_text(self)

    def _repr_html_(self) -> str:
        return result_display.scores_html([self])


@dataclass(frozen=True, eq=False)
class Evaluation:
    """docs/api.md says which members are public."""

    positive: str
    scores: ScoreResults
    comparisons: tuple[ScoreComparison, ...]
    notes: tuple[Note, ...]
    analysis: Analysis = field(repr=False)
    request: Request = field(repr=False)
    test: "Evaluation | None" = None  # the same thresholds on a second file
    tested: tuple[str, ...] = ()  # for each score of `test`, its name here
    input_index: "pd.Index[Any] | None" = None  # of the DataFrame or Series that the rows came in

    @property
    def ranked(self) -> list[tuple[Ranking, ScoreResult]]:
        """Each score's sorted rows, with its result."""
        return list(zip(self.analysis.rankings, self.scores, strict=True))

    def to_dict(self) -> dict[str, Any]:
        """What `rarity evaluate --json` prints."""
        found = {
            "positive": self.positive,
            "level": self.request.intervals.level,
            "notes": [asdict(note) for note in self.notes],
            "scores": [score.to_dict() for score in self.scores],
            "comparisons": [comparison.to_dict() for comparison in self.comparisons],
        }
        if self.test:
            found["test"] = self.test.to_dict()
        return found

    def table(self) -> pd.DataFrame:
        """One row for each score and metric."""
        return pd.DataFrame(
            {"score": score.name, "metric": key, **asdict(estimate)}
            for score in self.scores
            for key, estimate in score.estimates().items()
        )

    def thresholds(self, metrics: str | Iterable[str] = result_frames.MAIN_METRICS) -> pd.DataFrame:
        """One row for each score and each of its distinct values, with the counts and these metrics there."""
        return result_frames.thresholds_frame(self, metrics)

    def counts(self) -> pd.DataFrame:
        """One row for each score, with its threshold and its contingency table."""
        return result_frames.counts_frame(self)

    def decisions(self, score: str | int | None = None) -> pd.DataFrame:
        """What the threshold does with each row of the input, under the input's index: for one score, or for each."""
        return result_frames.decisions_frame(self, score)

    def __repr__(self) -> str:
        return result_display.evaluation_text(self)

    def _repr_html_(self) -> str:
        return result_display.evaluation_html(self)


def bootstrap_estimates(
    ranking: Ranking, prevalence: float | None, max_fpr: float | None, intervals: Intervals
) -> dict[str, Estimate]:
    key = (prevalence, max_fpr, intervals)
    return ranking.cache("bootstrap", key, lambda: curve_estimates(ranking.sweep, prevalence, max_fpr, intervals))


def auc_notes(ranking: Ranking, auc: Estimate) -> list[Note]:
    if auc.has_interval:
        return []
    if min(ranking.sweep.positives, ranking.sweep.negatives) > 1:
        cause = (
            f"an AUC of exactly {auc.value:g} here leaves no spread to estimate one from. That does not make it certain"
        )
    else:
        cause = "one class has a single row"
    return [Note("degenerate_interval", f"{quoted(ranking.name)}: the AUC has no interval, because {cause}.")]


def _no_interval_notes(name: str, metrics: dict[str, Estimate]) -> list[Note]:
    bare = [
        METRICS[key].phrase for key, estimate in metrics.items() if estimate.is_defined and not estimate.has_interval
    ]
    if not bare:
        return []
    text = f"{quoted(name)}: a cell of the table is empty or nearly so, which leaves no interval for {joined(bare)}."
    return [Note("degenerate_interval", text)]


def _evaluate_score(
    analysis: Analysis, ranking: Ranking, cutoff: Cutoff | None, request: Request
) -> tuple[ScoreResult, list[Note]]:
    sweep = ranking.sweep
    assumptions = request.assumptions
    point = operating_point(ranking, request.rule, cutoff, assumptions)
    rule = request.rule if point.origin == "rule" else None

    notes = []
    tied = []
    stability = None
    if point.origin == "unmet":
        earlier = rule_text(ranking.name, sweep.lower, point.threshold)
        text = f"{point.problem} Its figures are for {earlier}, which does not meet the rule."
        notes.append(Note("limits_unmet", text))
    if rule:
        rows = ranking.optima(rule, assumptions)
        notes += tie_notes(ranking.name, sweep, rule, rows)
        if len(rows) > 1:
            tied = sweep.thresholds[rows[rows > 0]].tolist()
    if rule and request.stability and min(sweep.positives, sweep.negatives) > 1:
        key = (rule, assumptions, request.intervals)
        stability = ranking.cache("stability", key, lambda: stability_of(sweep, rule, assumptions, request.intervals))

    counts = sweep.counts(sweep.row_at(point.threshold))
    metrics = table_estimates(counts, assumptions, request.intervals)
    auc = auc_estimate(sweep, request.intervals)
    notes += cautions(analysis, ranking, point.threshold, rule, assumptions, metrics)
    notes += auc_notes(ranking, auc)
    notes += _no_interval_notes(ranking.name, metrics)
    result = ScoreResult(
        name=ranking.name,
        direction="lower" if sweep.lower else "higher",
        positives=int(sweep.positives),
        negatives=int(sweep.negatives),
        rows_dropped=ranking.scores.rows_dropped,
        point=point,
        tied_thresholds=tuple(tied),
        counts={cell: int(count) for cell, count in counts._asdict().items()},
        metrics=MetricEstimates(metrics),
        stability=stability,
        auc=auc,
        **bootstrap_estimates(ranking, assumptions.prevalence, request.max_fpr, request.intervals),
    )
    return result, notes


def _pair_notes(analysis: Analysis, comparisons: tuple[ScoreComparison, ...]) -> list[Note]:
    notes = []
    if not have_same_rows(analysis.rankings):
        text = (
            "The scores have gaps in different rows. Each score's own figures use all of its rows, so do not set them "
            "against each other: the comparisons of scores use only the rows that both have."
        )
        notes.append(Note("different_rows", text))
    for pair in comparisons:
        if math.isnan(pair.p):
            text = (
                f"{quoted(pair.a)} and {quoted(pair.b)} have no test: their {pair.rows:,} shared rows give no spread."
            )
            notes.append(Note("degenerate_interval", text))
    return notes


def evaluate_analysis(analysis: Analysis, request: Request) -> Evaluation:
    scores = []
    notes = list(analysis.notes)
    for ranking, cutoff in zip(analysis.rankings, request.cutoffs, strict=True):
        score, its_notes = _evaluate_score(analysis, ranking, cutoff, request)
        scores.append(score)
        notes += its_notes
    comparisons = analysis.cache(
        "pairs", request.intervals, lambda: compare_scores(analysis.rankings, request.intervals)
    )
    notes += _pair_notes(analysis, comparisons)
    return Evaluation(analysis.data.labels.positive, ScoreResults(scores), comparisons, tuple(notes), analysis, request)
