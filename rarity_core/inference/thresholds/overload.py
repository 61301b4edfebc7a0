"""A threshold's alerts against the capacity of each period, and beside flagging the top of each."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.design.units import sums_by
from rarity_core.data.segments import Cut
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.capacity import ROUNDING, Capacity, Workload
from rarity_core.evaluation.sweep import Floats, money_of
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.table import cells_of
from rarity_core.inference.thresholds.periods import cell_dict

DRAWS = 1_000
_SPREADS = np.geomspace(0.03, 2, 100)  # of the periods' rates of alerts, as a share of their mean


@dataclass(frozen=True, eq=False)
class Overload:
    """With sampling weights these are estimates, and have intervals. Otherwise they are counts, and have none."""

    is_over: NDArray[np.bool_]  # for an estimate: more likely than not
    periods: Estimate
    alerts: Estimate  # beyond the capacity, in all

    @property
    def is_estimate(self) -> bool:
        return self.periods.has_interval


def _drawn_alerts(load: Workload, threshold: Cut, seed: int) -> Floats | None:
    """Likely numbers of alerts in each period of the whole population. None if every case is in the file.

    Weighted counts scatter more than true ones, so too many of them pass a capacity. The alerts among the cases that
    were not sampled are therefore drawn: they are Poisson, at a rate for each case that varies between the periods
    by a gamma law. The mean and the spread of that law are drawn too, by their likelihood.
    """
    from scipy.special import gammaln, softmax

    weights = load.scores.weights
    if weights is None or not (weights > 1).any():
        return None
    others = np.maximum(weights - 1, 0)  # the cases that a row stands for, besides itself
    flagged = load.scores.flagged(threshold)
    telling = others[flagged] if others[flagged].any() else others
    step = telling @ telling / telling.sum()  # the unsampled alerts that one sampled alert stands for
    unsampled = load.sums(slice(None), others)
    has_others = unsampled > 0
    sampled = load.sums(flagged, others)[has_others] / step
    total = sampled.sum() + 0.5  # Jeffreys's prior
    expected = total * unsampled[has_others] / unsampled.sum()

    shapes = _SPREADS[:, None] ** -2
    likelihoods = gammaln(sampled + shapes) - gammaln(shapes) + shapes * np.log(shapes)
    likelihoods -= (sampled + shapes) * np.log(expected + shapes)
    rng = np.random.default_rng([seed, 3])
    shape = rng.choice(shapes, DRAWS, p=softmax(likelihoods.sum(axis=1)))
    worth = 1 / (1 / total + 1 / (shape * len(sampled)))  # the alerts that would give the mean as exactly
    means = expected * rng.gamma(worth, 1 / worth)
    alerts = np.tile(load.sums(flagged, weights - others), (DRAWS, 1))
    alerts[:, has_others] += rng.poisson(step * rng.gamma(shape + sampled, means / (shape + means)))
    return alerts


def _estimate(draws: Floats, intervals: Intervals) -> Estimate:
    low, high = intervals.tails
    return Estimate(*map(float, np.quantile(draws, (0.5, low, high), method="nearest")))


def overload_of(ranking: Ranking, threshold: Cut, capacity: Capacity, intervals: Intervals) -> Overload:
    def overload() -> Overload:
        load = ranking.workload(capacity.period)
        drawn = None if threshold is None else _drawn_alerts(load, threshold, intervals.seed)
        alerts = load.alerts(threshold) if drawn is None else drawn
        is_over = alerts > capacity.reviews * ROUNDING
        excess = np.where(is_over, alerts - capacity.reviews, 0).sum(axis=-1)
        if drawn is None:
            return Overload(is_over, Estimate(float(is_over.sum())), Estimate(float(excess)))
        return Overload(
            is_over.mean(axis=0) > 0.5, _estimate(is_over.sum(axis=1), intervals), _estimate(excess, intervals)
        )

    return ranking.cache("overload", (threshold, capacity, intervals), overload)


@dataclass(frozen=True, eq=False)
class CapacityResult:
    """`cells` and `amounts` have a line for the threshold and one for the top of each period, over the dated rows."""

    allowed: Capacity
    periods_worked: int
    mean_alerts: float  # in a period that was worked
    overload: Overload
    cells: Floats
    amounts: Floats | None
    safe_threshold: float | None  # it flags most without passing the capacity in any period

    @property
    def reviews(self) -> int:
        return self.allowed.reviews

    @property
    def periods_over(self) -> int:
        return int(self.overload.periods.value)

    def to_dict(self) -> dict[str, Any]:
        top = {"counts": cell_dict(self.cells[1])}
        if self.amounts is not None:
            top["amounts"] = cell_dict(self.amounts[1])
        found: dict[str, Any] = {
            "reviews": self.reviews,
            "period": self.allowed.period,
            "periods_worked": self.periods_worked,
            "mean_alerts": json_number(self.mean_alerts),
            "periods_over": self.periods_over,
            "alerts_over": self.overload.alerts.value,
            "safe_threshold": json_number(self.safe_threshold),
            "top_each_period": top,
        }
        if self.overload.is_estimate:
            found["estimates"] = {
                "periods_over": self.overload.periods.to_dict(),
                "alerts_over": self.overload.alerts.to_dict(),
            }
        return found


def capacity_result(ranking: Ranking, threshold: Cut, capacity: Capacity, intervals: Intervals) -> CapacityResult:
    load = ranking.workload(capacity.period).at(threshold, capacity.reviews)
    scores = load.scores
    sweep = ranking.sweep
    decided, row = ranking.decided(threshold)
    ways = (cells_of(scores, threshold), 2 * ~load.top(capacity.reviews) + ~scores.labels)
    return CapacityResult(
        allowed=capacity,
        periods_worked=load.worked,
        mean_alerts=float(decided.tp[row] + decided.fp[row]) / (load.length or np.nan),
        overload=overload_of(ranking, threshold, capacity, intervals),
        cells=np.array([sums_by(way, scores.mass, 4) for way in ways]),
        amounts=None if scores.amounts is None else np.array([sums_by(way, money_of(scores), 4) for way in ways]),
        safe_threshold=sweep.threshold(load.last_row(sweep, capacity.reviews, "always")),
    )
