"""The band around a ROC curve, which holds point by point.

The sensitivity at a false-positive rate is uncertain twice: at a known threshold, and because the threshold that gives
that rate is itself estimated. The two distances are squared and added, in the style of Zou and Donner (2008). The
second is read off the curve, so no density has to be estimated.
"""

import numpy as np

from rarity_core.evaluation.sweep import Floats, Sweep
from rarity_core.inference.intervals.curve import bends
from rarity_core.inference.intervals.influence import placed_units, share_before
from rarity_core.inference.intervals.score_intervals import class_sizes, scale_of, wilson_bounds
from rarity_core.inference.intervals.settings import Intervals

_ROWS_FOR_A_STEP = 20_000  # with more rows, the variances are worked out at fewer rates
_LONGEST_STEP = 20


def _spreads(sweep: Sweep, rates: Floats) -> Floats:
    """Three lines: the effective numbers of positives and negatives at each rate, and their shares' correlation."""
    rows = bends(sweep)
    units, places = placed_units(sweep, rows)
    stretches = places // 2
    sizes = class_sizes(sweep)
    step = min(1 + len(places) // _ROWS_FOR_A_STEP, _LONGEST_STEP)
    knots = rates[step // 2 :: step]
    found = []
    for rate in knots:
        inside = share_before(rate * sweep.negatives, sweep.fp[rows])
        shares = (float(inside @ np.diff(sweep.tp[rows]) / sweep.positives), float(rate))
        covariance = units.class_covariance(inside[stretches])
        variances = covariance.diagonal()
        effective = [
            size / scale_of(share, variance, size, cases=size)
            for share, variance, size in zip(shares, variances, sizes, strict=True)
        ]
        correlation = covariance[0, 1] / np.sqrt(variances.prod()) if variances.prod() > 1e-28 else 0
        found.append((*effective, np.clip(correlation, -1, 1)))
    return np.array([np.interp(rates, knots, line) for line in np.transpose(found)])


def bounds_at(sweep: Sweep, rates: Floats, intervals: Intervals) -> tuple[Floats, Floats]:
    """Of the sensitivity, at rising false-positive rates between 0 and 1."""
    z = intervals.z
    fpr = sweep.fp[sweep.corners] / sweep.negatives
    tpr = sweep.tp[sweep.corners] / sweep.positives
    positives, negatives, correlation = _spreads(sweep, rates)
    heights = np.interp(rates, fpr, tpr).clip(0, 1)
    low, high = np.transpose([wilson_bounds(*each, z) for each in zip(heights, positives, strict=True)])
    reach = z * np.sqrt(rates * (1 - rates) / negatives)
    # Nothing is known of the scores above the highest negative, so the curve falls to 0 within one negative of it.
    left = np.interp(rates - reach, fpr, tpr) * (1 + (rates - reach) * negatives).clip(0, 1)
    right = np.interp(rates + reach, fpr, tpr)

    def added(at_threshold: Floats, of_threshold: Floats) -> Floats:
        return np.sqrt(np.abs(at_threshold**2 + of_threshold**2 - 2 * correlation * at_threshold * of_threshold))

    low = heights - added(heights - low, heights - left)
    high = heights + added(high - heights, right - heights)
    return low.clip(0, 1), high.clip(0, 1)


def roc_band(sweep: Sweep, intervals: Intervals) -> tuple[Floats, Floats, Floats] | None:
    """False-positive rates, and the bounds at each, which never fall. One unit of a class gives no band.

    Nor has the mean of several readers' curves one: theirs show its spread.
    """
    if sweep.of_readers:
        return None
    units = sweep.design.units.in_classes if sweep.design else (sweep.positives, sweep.negatives)
    if min(units) < 2:
        return None
    rates = np.union1d(np.linspace(0, 1, 101), np.geomspace(min(1 / sweep.negatives, 0.1), 0.1, 40))
    low, high = bounds_at(sweep, rates[1:-1], intervals)
    low = np.minimum.accumulate(low[::-1])[::-1]
    high = np.maximum.accumulate(high)
    return rates, np.concatenate(([0], low, [1])), np.concatenate((high[:1], high, [1]))
