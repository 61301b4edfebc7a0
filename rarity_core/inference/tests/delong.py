"""DeLong, DeLong and Clarke-Pearson's (1988) variance of an AUC, and of the difference between two on the same rows."""

import math
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.design.units import Units
from rarity_core.data.scores import Scores
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.sweep import Floats, Rows, Sweep, sweep_of
from rarity_core.inference.intervals.auc_difference import AucDifference, auc_difference
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.influence import Influence, row_places
from rarity_core.inference.intervals.score_intervals import Auc, class_sizes
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.shared_rows import has_both_classes, on_shared_rows, sample_size
from rarity_core.inference.tests.findings import Disagreement, LikelihoodRatio
from rarity_core.inference.tests.fold_means import holm
from rarity_core.inference.tests.readers import MeanAuc, auc_gap, by_reader
from rarity_core.interruption import report_step

_MOST_IN_DOUBLE = 2_000_000  # more rows keep their placements to seven digits, which halves the memory
_UNSEEN = 0.25  # of a positive
_PIECE = 50_000  # rows that stay in the processor's cache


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


def _variance_of_unseen(units: Units, auc: float) -> float:
    """An audit that finds few positives looks too certain. So a part of one more is allowed for, at any rank."""
    weight = units.unseen_positive()
    share = weight / (units.mass[units.labels].sum() + _UNSEEN * weight)
    return float(_UNSEEN * share**2 * (1 / 12 + (auc - 0.5) ** 2))


def auc_variance(sweep: Sweep) -> float:
    if sweep.design and sweep.has_design:
        units = sweep.design.units
        variance = float(units.class_covariance(row_placements(sweep.design, sweep)).sum())
        return variance + (_variance_of_unseen(units, sweep.auc) if units.audited else 0)
    of_positives, of_negatives = _placements(sweep)
    variance = variance_of_mean(of_positives, np.diff(sweep.tp[sweep.corners]))
    return variance + variance_of_mean(of_negatives, np.diff(sweep.fp[sweep.corners]))


def auc_of_sweep(sweep: Sweep) -> Auc:
    if sweep.design and sweep.of_readers:
        readers = by_reader(sweep.design)
        return MeanAuc(sweep.auc, readers.variance, class_sizes(sweep), readers.df)
    return Auc(sweep.auc, auc_variance(sweep), class_sizes(sweep))


def auc_estimate(sweep: Sweep, intervals: Intervals) -> Estimate:
    return auc_of_sweep(sweep).estimate(intervals)


def cached_auc(ranking: Ranking) -> Auc:
    """It outlives the ranking's sweep."""
    return ranking.cache("auc", None, lambda: auc_of_sweep(ranking.sweep))


@dataclass(frozen=True)
class ScorePair:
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
    df: float = math.inf  # finite where the test allows for a small class
    likelihood_ratio: LikelihoodRatio | None = None  # for nested models, whose `p` it then gives in place of DeLong
    positives: Disagreement | None = None  # at the two thresholds
    negatives: Disagreement | None = None
    readers: int = 0  # with any, the test is Obuchowski and Rockette's, `df` is Hillis's, and `rows` are the cases
    concordance: AucDifference | None = None  # with follow-up time, the same for Uno's concordance

    def seen_from(self, name: str) -> "ScorePair":
        """The same comparison with this score as `a`."""
        if name == self.a:
            return self
        difference = Estimate(-self.difference.value, -self.difference.high, -self.difference.low)
        turned = replace(self, a=self.b, b=self.a, difference=difference, z=-self.z, auc_a=self.auc_b, auc_b=self.auc_a)
        if gap := self.concordance:
            mirrored = Estimate(-gap.estimate.value, -gap.estimate.high, -gap.estimate.low)
            turned = replace(turned, concordance=AucDifference(mirrored, -gap.z, gap.df))
        if self.positives and self.negatives:
            return replace(turned, positives=self.positives.mirrored, negatives=self.negatives.mirrored)
        return turned

    def to_dict(self) -> dict[str, Any]:
        figures = {key: json_number(getattr(self, key)) for key in ("auc_a", "auc_b", "z", "p", "holm_p")}
        found: dict[str, Any] = {"a": self.a, "b": self.b, "rows": self.rows, "difference": self.difference.to_dict()}
        found |= figures
        if gap := self.concordance:
            found["concordance"] = {"difference": gap.estimate.to_dict(), "p": json_number(gap.p)}
        if self.readers:
            found |= {"readers": self.readers, "df": json_number(self.df)}
        parts = {key: getattr(self, key) for key in ("likelihood_ratio", "positives", "negatives")}
        return found | {key: part.to_dict() for key, part in parts.items() if part}


def row_placements(scores: Scores, sweep: Sweep) -> Floats:
    return Influence(*_placements(sweep)).by_place[row_places(scores, sweep, sweep.corners)]


def centred_placements(ranking: Ranking) -> NDArray[np.floating]:
    """Each row's placement, less their mean, which in both classes is the AUC. All of a score's pairs share them.

    Those of independent rows are scaled so that their squares add up to the variance of the AUC.
    """

    def compute() -> NDArray[np.floating]:
        scores = ranking.scores
        sweep = ranking.sweep
        of_positives, of_negatives = (each - sweep.auc for each in _placements(sweep))
        if not scores.has_design:
            for side, size in ((of_positives, sweep.positives), (of_negatives, sweep.negatives)):
                side *= (size * (size - 1)) ** -0.5 if size > 1 else math.nan
        placements = Influence(of_positives, of_negatives).by_place[row_places(scores, sweep, sweep.corners)]
        if not scores.has_design and scores.counts is not None:
            placements *= np.sqrt(scores.counts)
        return placements.astype(np.float32) if len(placements) > _MOST_IN_DOUBLE else placements

    return ranking.cache("placements", None, compute)


def paired_variance(a: Ranking, b: Ranking) -> float:
    """Of the difference in AUC between two scores of the same rows."""
    first = centred_placements(a)
    second = centred_placements(b)
    if a.scores.has_design:
        return float(a.scores.units.class_covariance(np.subtract(first, second, dtype=np.float64)).sum())
    variance = 0.0
    for start in range(0, len(first), _PIECE):
        gaps = np.subtract(first[start : start + _PIECE], second[start : start + _PIECE], dtype=np.float64)
        variance += np.einsum("i,i", gaps, gaps)
    return float(variance)


def clustered_variance(pair: list[Scores], groups: Rows) -> float:
    """The same, for rows in these groups."""
    first, second = pair
    gaps = row_placements(first, sweep_of(first)) - row_placements(second, sweep_of(second))
    grouped = replace(first, groups=np.unique(groups, return_inverse=True)[1])
    return float(grouped.units.class_covariance(gaps).sum())


def _of_readers(a: Scores, b: Scores, intervals: Intervals) -> ScorePair:
    """Its `z` is Student's t."""
    found = auc_gap(a, b)
    if found is None:
        return ScorePair(a.name, b.name, sample_size(a), Estimate(math.nan))
    auc_a, auc_b, gap = found
    pair = ScorePair(a.name, b.name, sample_size(a), gap.estimate(intervals), gap.t, gap.p, auc_a=auc_a, auc_b=auc_b)
    return replace(pair, df=gap.df, readers=len(gap.values))


def _paired(a: Ranking, b: Ranking, intervals: Intervals) -> ScorePair:
    report_step("Comparing the scores")
    first, second = on_shared_rows((a, b))
    rows = sample_size(first.scores)
    if not has_both_classes(first.scores):
        return ScorePair(a.name, b.name, rows, Estimate(math.nan))
    if first.scores.are_readers_random or second.scores.are_readers_random:
        return _of_readers(first.scores, second.scores, intervals)
    found = auc_difference(cached_auc(first), cached_auc(second), paired_variance(first, second), intervals)
    return ScorePair(
        a.name, b.name, rows, found.estimate, found.z, found.p, auc_a=first.auc, auc_b=second.auc, df=found.df
    )


def with_holm(pairs: list[ScorePair]) -> tuple[ScorePair, ...]:
    adjusted = holm([pair.p for pair in pairs])
    return tuple(replace(pair, holm_p=p) for pair, p in zip(pairs, adjusted, strict=True))


def compare_scores(rankings: tuple[Ranking, ...], intervals: Intervals) -> tuple[ScorePair, ...]:
    pairs = [_paired(a, b, intervals) for a, b in combinations(rankings, 2)]
    for ranking in rankings:
        ranking.cache.forget("placements")
    return with_holm(pairs)
