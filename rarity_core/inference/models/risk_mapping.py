"""Two ways from a score to a risk: Platt's sigmoid and isotonic regression. Both are monotone, and hold few numbers."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.design.units import sums_by
from rarity_core.evaluation.sweep import Floats
from rarity_core.inference.models.logistic import fit_logistic, risks_of

_NEAREST_TO_CERTAIN = 1e-12  # a new probability of 0 or 1 has no log-odds, and counts as this far from it


def _log_odds(risks: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(risks) - np.log1p(-risks)


@dataclass(frozen=True)
class Platt:
    """risk = 1 / (1 + exp(−(intercept + slope × x))). x is the score, held within `low` and `high`, or its log-odds."""

    intercept: float
    slope: float
    on_log_odds: bool = False
    low: float = -math.inf
    high: float = math.inf

    @property
    def rises(self) -> bool:
        return self.slope >= 0

    def risks(self, scores: Floats) -> Floats:
        x = np.clip(scores, self.low, self.high)
        if self.on_log_odds:
            x = _log_odds(x)
        if not self.slope:  # an infinite score times 0 is undefined
            x = np.sign(x)
        return risks_of(self.intercept + self.slope * x)


@dataclass(frozen=True)
class Isotonic:
    """Straight lines between these points, whose scores ascend, and level beyond the first and the last."""

    scores: tuple[float, ...]
    levels: tuple[float, ...]

    @property
    def rises(self) -> bool:
        return self.levels[-1] >= self.levels[0]

    def risks(self, scores: Floats) -> Floats:
        return np.where(np.isnan(scores), np.nan, np.interp(scores, self.scores, self.levels))


RiskMapping = Platt | Isotonic


def _by_value(scores: Floats, labels: NDArray[np.bool_], mass: Floats) -> tuple[Floats, Floats, Floats]:
    """The distinct scores in ascending order, with the positives and all the cases at each."""
    is_used = mass > 0
    distinct, places = np.unique(scores[is_used], return_inverse=True)
    return distinct, sums_by(places, (mass * labels)[is_used]), sums_by(places, mass[is_used])


def _with_finite_ends(distinct: Floats) -> Floats:
    """An infinite value ranks but has no size. It is put one average step beyond the others."""
    finite = distinct[np.isfinite(distinct)]
    if not len(finite):
        return np.sign(distinct)
    step = (finite[-1] - finite[0]) / (len(finite) - 1) if len(finite) > 1 else max(abs(finite[0]), 1.0)
    return np.clip(distinct, finite[0] - step, finite[-1] + step)


def fit_platt(
    scores: Floats, labels: NDArray[np.bool_], mass: Floats, on_log_odds: bool, per_unit: tuple[float, float] = (1, 1)
) -> Platt:
    """By maximum likelihood, with Platt's (1999) targets in place of 1 and 0, which keep the slope finite.

    The targets count independent units. `per_unit` is the mass of one among the positives, and among the negatives.
    """
    distinct, positives, cases = _by_value(scores, labels, mass)
    unbounded = _log_odds(distinct) if on_log_odds else distinct
    x = _with_finite_ends(unbounded)
    ends = x[[0, -1]]
    limits = np.array([-math.inf, math.inf])
    if on_log_odds:
        ends = risks_of(ends).clip(np.finfo(float).tiny, np.nextafter(1, 0))
        limits = np.array([min(distinct[0], _NEAREST_TO_CERTAIN), max(distinct[-1], 1 - _NEAREST_TO_CERTAIN)])
    low, high = np.where(np.isinf(unbounded[[0, -1]]), ends, limits).tolist()

    negatives = cases - positives
    positive_units, negative_units = positives.sum() / per_unit[0], negatives.sum() / per_unit[1]
    hits = positives * (positive_units + 1) / (positive_units + 2) + negatives / (negative_units + 2)
    overall = math.log(hits.sum() / (cases - hits).sum())
    if len(x) == 1:
        return Platt(overall, 0.0, on_log_odds, low, high)
    centre = x[len(x) // 2]
    spread = np.abs(x - centre).mean()
    design = np.column_stack((np.ones(len(x)), (x - centre) / spread))
    at_centre, slope = fit_logistic(design, hits / cases, cases, np.array([overall, 0.0])).coefficients
    return Platt(float(at_centre - slope * centre / spread), float(slope / spread), on_log_odds, low, high)


def fit_isotonic(scores: Floats, labels: NDArray[np.bool_], mass: Floats, lower: bool) -> Isotonic:
    """Only the first and the last score of each level are kept, which a million rows make a few hundred."""
    from scipy.optimize import isotonic_regression

    distinct, positives, cases = _by_value(scores, labels, mass)
    starts = isotonic_regression(positives / cases, weights=cases, increasing=not lower).blocks[:-1]
    # From each block's own sums, so that equal shares are equal numbers, and so one level.
    shares = np.add.reduceat(positives, starts) / np.add.reduceat(cases, starts)
    shares = np.minimum.accumulate(shares) if lower else np.maximum.accumulate(shares)
    levels = np.repeat(shares, np.diff(starts, append=len(distinct)))
    is_step = np.diff(levels) != 0
    is_kept = np.append(True, is_step) | np.append(is_step, True)
    return Isotonic(tuple(_with_finite_ends(distinct)[is_kept].tolist()), tuple(levels[is_kept].tolist()))
