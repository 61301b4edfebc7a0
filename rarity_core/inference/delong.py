"""DeLong, DeLong and Clarke-Pearson's (1988) variance of an AUC, and of the difference between two on the same rows."""

import math
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from rarity_core.data.scores import Scores
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.sweep import Floats, Rows, Sweep, sweep_of
from rarity_core.inference.estimate import Estimate, json_number
from rarity_core.inference.intervals import Intervals
from rarity_core.inference.paired import holm
from rarity_core.inference.shared_rows import case_count, has_both_classes, on_shared_rows


def _placements(sweep: Sweep) -> tuple[Floats, Floats]:
    """For each stretch between corners: the share of the other class that its positives, and its negatives, beat."""
    tpr = sweep.tp[sweep.corners] / sweep.positives
    fpr = sweep.fp[sweep.corners] / sweep.negatives
    return 1 - (fpr[1:] + fpr[:-1]) / 2, (tpr[1:] + tpr[:-1]) / 2


def variance_of_mean(values: Floats, counts: Floats) -> float:
    size = counts.sum()
    if size <= 1:
        return math.nan
    mean = counts @ values / size
    return float(counts @ (values - mean) ** 2 / (size * (size - 1)))


def auc_estimate(sweep: Sweep, intervals: Intervals) -> Estimate:
    of_positives, of_negatives = _placements(sweep)
    variance = variance_of_mean(of_positives, np.diff(sweep.tp[sweep.corners]))
    variance += variance_of_mean(of_negatives, np.diff(sweep.fp[sweep.corners]))
    return intervals.normal(sweep.auc, variance, limits=(0, 1))


@dataclass(frozen=True)
class ScoreComparison:
    """The AUC of `a` minus that of `b`, on the rows that both have."""

    a: str
    b: str
    rows: int
    difference: Estimate
    z: float = math.nan
    p: float = math.nan
    holm_p: float = math.nan
    auc_a: float = math.nan
    auc_b: float = math.nan

    def seen_from(self, name: str) -> "ScoreComparison":
        """The same comparison with this score as `a`."""
        if name == self.a:
            return self
        difference = Estimate(-self.difference.value, -self.difference.high, -self.difference.low)
        return replace(self, a=self.b, b=self.a, difference=difference, z=-self.z, auc_a=self.auc_b, auc_b=self.auc_a)

    def to_dict(self) -> dict[str, Any]:
        figures = {key: json_number(getattr(self, key)) for key in ("auc_a", "auc_b", "z", "p", "holm_p")}
        return {"a": self.a, "b": self.b, "rows": self.rows, "difference": self.difference.to_dict(), **figures}


def _row_placements(scores: Scores, sweep: Sweep) -> Floats:
    sign = 1 if scores.lower else -1
    stretch = np.searchsorted(sign * sweep.thresholds[sweep.corners[1:]], sign * scores.values)
    of_positives, of_negatives = _placements(sweep)
    return np.where(scores.labels, of_positives[stretch], of_negatives[stretch])


def paired_variance(pair: list[Scores], sweeps: list[Sweep]) -> float:
    """Of the difference in AUC between two scores of the same rows."""
    first, second = pair
    labels = first.labels
    counts = np.ones(len(labels)) if first.counts is None else first.counts
    gaps = _row_placements(first, sweeps[0]) - _row_placements(second, sweeps[1])
    return sum(variance_of_mean(gaps[side], counts[side]) for side in (labels, ~labels))


def clustered_variance(pair: list[Scores], groups: Rows) -> float:
    """The same where the rows of one group, such as a patient, are not independent (Obuchowski 1997)."""
    first, second = pair
    gaps = _row_placements(first, sweep_of(first)) - _row_placements(second, sweep_of(second))
    names, owners = np.unique(groups, return_inverse=True)
    n_groups = len(names)
    variance = 0.0
    class_sums = []
    for side in (first.labels, ~first.labels):
        n_with_class = len(np.unique(owners[side]))
        if n_with_class <= 1:
            return math.nan
        deviations = gaps[side] - gaps[side].mean()
        sums = np.bincount(owners[side], weights=deviations, minlength=n_groups) / side.sum()
        variance += n_with_class / (n_with_class - 1) * (sums @ sums)
        class_sums.append(sums)
    of_positives, of_negatives = class_sums
    return float(variance + 2 * n_groups / (n_groups - 1) * of_positives @ of_negatives)


def _paired(a: Ranking, b: Ranking, intervals: Intervals) -> ScoreComparison:
    first, second = on_shared_rows((a, b))
    rows = case_count(first.scores)
    if not has_both_classes(first.scores):
        return ScoreComparison(a.name, b.name, rows, Estimate(math.nan))
    variance = paired_variance([first.scores, second.scores], [first.sweep, second.sweep])
    difference = intervals.normal(first.sweep.auc - second.sweep.auc, variance, (-1, 1))
    if difference.has_interval:
        z = difference.value / math.sqrt(variance)
    elif abs(difference.value) < 1e-12 and not math.isnan(variance):
        z = 0.0
    else:
        z = math.nan
    p = math.erfc(abs(z) / math.sqrt(2))
    return ScoreComparison(
        a.name, b.name, rows=rows, difference=difference, z=z, p=p, auc_a=first.sweep.auc, auc_b=second.sweep.auc
    )


def compare_scores(rankings: tuple[Ranking, ...], intervals: Intervals) -> tuple[ScoreComparison, ...]:
    pairs = [_paired(a, b, intervals) for a, b in combinations(rankings, 2)]
    adjusted = holm([pair.p for pair in pairs])
    return tuple(replace(pair, holm_p=p) for pair, p in zip(pairs, adjusted, strict=True))
