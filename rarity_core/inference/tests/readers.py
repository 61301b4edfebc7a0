"""Obuchowski and Rockette's (1995) analysis of a reader study, with Hillis's (2007) degrees of freedom.

A figure is the mean of the readers' own. Its variance is the spread between the readers, plus the mean covariance
between two readers, which comes from leaving out one case at a time. A reading that is missing adds no covariance.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.readers.two_way import hillis_df
from rarity_core.data.scores import Scores
from rarity_core.evaluation.areas import partial_auc
from rarity_core.evaluation.sweep import Floats, sweep_of
from rarity_core.inference.intervals import influence
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.score_intervals import Auc
from rarity_core.inference.intervals.settings import Intervals

Mask = NDArray[np.bool_]
# A figure of one reader's rows, and by how much it falls when each of those rows is left out.
Figure = Callable[[Scores], tuple[float, Floats]]
_NO_VARIANCE = 1e-28


@dataclass(frozen=True, eq=False)
class ByReader:
    """One figure for each reader, and its `shifts`: a line for each reader and a column for each case."""

    values: Floats
    shifts: Floats

    def __sub__(self, other: "ByReader") -> "ByReader":
        """A stand-alone score has one line, which is set against every reader's."""
        return ByReader(self.values - other.values, self.shifts - other.shifts)

    @property
    def mean(self) -> float:
        return float(self.values.mean())

    @property
    def parts(self) -> tuple[float, float]:
        """Of the mean's variance: from the readers, and from the cases."""
        readers, cases = self.shifts.shape
        covariance = self.shifts @ self.shifts.T * (cases - 1) / cases
        if readers == 1:
            return 0.0, float(covariance[0, 0])
        shared = (covariance.sum() - covariance.trace()) / (readers * (readers - 1))
        return float(self.values.var(ddof=1) / readers), float(max(shared, 0))

    @property
    def variance(self) -> float:
        return sum(self.parts)

    @property
    def df(self) -> float:
        return hillis_df(*self.parts, len(self.values))

    def estimate(self, intervals: Intervals, limits: tuple[float, float] = (-1, 1)) -> Estimate:
        return intervals.normal(self.mean, self.variance, limits, self.df)

    @property
    def t(self) -> float:
        if self.variance > _NO_VARIANCE:
            return self.mean / math.sqrt(self.variance)
        return 0.0 if abs(self.mean) < 1e-12 and not math.isnan(self.variance) else math.nan

    @property
    def p(self) -> float:
        """For a mean of 0."""
        from scipy.special import stdtr

        if math.isinf(self.df):
            return 2 * NormalDist().cdf(-abs(self.t))
        return float(2 * stdtr(self.df, -abs(self.t)))


@dataclass(frozen=True)
class MeanAuc(Auc):
    df: float

    def estimate(self, intervals: Intervals) -> Estimate:
        """On the logit scale, since a symmetric interval covers too little near 1. "delong" asks for that one."""
        from scipy.special import expit, logit

        symmetric = intervals.normal(self.value, self.variance, (0, 1), self.df)
        if intervals.auc == "delong" or math.isnan(symmetric.low) or not 0 < self.value < 1:
            return symmetric
        half = intervals.t(self.df) * math.sqrt(self.variance) / (self.value * (1 - self.value))
        centre = logit(self.value)
        return Estimate(self.value, float(expit(centre - half)), float(expit(centre + half)))


def _shifts_of_mean(values: Floats) -> Floats:
    return (values - values.mean()) / (len(values) - 1) if len(values) > 1 else np.full(len(values), math.nan)


def auc_figure(scores: Scores) -> tuple[float, Floats]:
    sweep = sweep_of(scores)
    rows = sweep.rows_of(scores.values)
    tpr, fpr = sweep.tp / sweep.positives, sweep.fp / sweep.negatives
    placements = np.where(scores.labels, 1 - (fpr[rows] + fpr[rows - 1]) / 2, (tpr[rows] + tpr[rows - 1]) / 2)
    shifts = np.empty(len(rows))
    for side in (scores.labels, ~scores.labels):
        shifts[side] = _shifts_of_mean(placements[side])
    return sweep.auc, shifts


def partial_auc_figure(max_fpr: float) -> Figure:
    """Its shifts are the delta method's."""

    def figure(scores: Scores) -> tuple[float, Floats]:
        sweep = sweep_of(scores)
        tp, fp = sweep.tp[sweep.corners], sweep.fp[sweep.corners]
        by_place = influence.on_mean_sensitivity(tp, fp, max_fpr).by_place
        return float(partial_auc(tp, fp, max_fpr)), max_fpr * by_place[
            influence.row_places(scores, sweep, sweep.corners)
        ]

    return figure


def _by_rows(scores: Scores, parts: list[NDArray[np.intp]], figures: list[tuple[float, Floats]]) -> ByReader:
    assert scores.groups is not None
    ids, cases = np.unique(scores.groups, return_inverse=True)
    shifts = np.zeros((len(parts), len(ids)))
    for line, rows, (_, own) in zip(shifts, parts, figures, strict=True):
        line[cases[rows]] = own
    return ByReader(np.array([value for value, _ in figures]), shifts)


def by_reader(scores: Scores, figure: Figure = auc_figure) -> ByReader:
    parts = list(scores.rows_by_reader.values())
    return _by_rows(scores, parts, [figure(scores.as_one_reader(rows)) for rows in parts])


def share_gap(scores: Scores, by_a: Mask, by_b: Mask, side: Mask) -> ByReader:
    """In the share of one class that is flagged. Each reader is set against their own readings of the same cases."""
    scores = scores.part(side)
    assert scores.repeats is not None
    gaps = by_a[side].astype(float) - by_b[side]
    parts = [np.flatnonzero(scores.repeats == reader) for reader in np.unique(scores.repeats)]
    found = _by_rows(scores, parts, [(float(gaps[rows].mean()), _shifts_of_mean(gaps[rows])) for rows in parts])
    return found if len(parts) > 1 else ByReader(found.values, np.full_like(found.shifts, math.nan))


def auc_gap(a: Scores, b: Scores) -> tuple[float, float, ByReader] | None:
    """Both AUCs and their difference, for scores on the same rows. None unless two readers have both classes there."""
    if any(each.are_readers_random and len(each.rows_by_reader) < 2 for each in (a, b)):
        return None
    first, second = by_reader(a), by_reader(b)
    return first.mean, second.mean, first - second
