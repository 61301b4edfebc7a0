"""Intervals for a sum of money, which is each cell's cases times their mean amount times a price.

Each cell gets limits of its own, and they are joined by the method of variance estimates recovery (MOVER; Zou and
Donner 2008).
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.design.units import sums_by
from rarity_core.data.scores import Scores
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.sweep import Floats, Rows
from rarity_core.inference.intervals.cells import Cells, Share, correlation_of
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.shares import moved_share

_BORROWED = 30  # a cell's spread of amounts is averaged with that of all positives, which counts as this many cases
_UNSEEN_TAIL = 6  # the relative standard error of a variance of skewed amounts, times the root of their number
_ANGLES = np.linspace(0, np.pi / 2, 17)


class MeanAmount(NamedTuple):
    """With its relative variance, and the factors that lead to its limits."""

    value: float = 1.0
    variance: float = 0.0
    down: float = 1.0
    up: float = 1.0


def _with_limits(mean: float, variance: float, raised: float, intervals: Intervals) -> MeanAmount:
    """The lower limit is a gamma law's, which falls far if one amount makes up most of the sum. The upper one is a
    log-normal law's (Fenton 1960), with the `raised` variance.
    """
    from scipy.special import gammaincinv

    if variance < 1e-20:
        return MeanAmount(mean)
    down = float(gammaincinv(1 / variance, intervals.tails[0])) * variance
    of_log = math.log1p(raised)
    return MeanAmount(mean, variance, down, math.exp(of_log / 2 + intervals.z * math.sqrt(of_log)))


def mean_amounts(
    positives: Scores, of_rows: Rows, count: int, intervals: Intervals, skew: float = 1
) -> dict[int, MeanAmount]:
    """For each cell of positives.

    A sample that lacks the rare large amounts has too low a mean and too low a variance at once. So the upper limit
    rests on a variance that is raised, by less the more positives there are. `skew` says how much of that is
    needed, from 0 to 1.
    """
    amounts = positives.amounts
    if amounts is None:
        return {}
    if not amounts.any():
        return dict.fromkeys(range(0, count, 2), MeanAmount(0.0))
    units = positives.units
    cases = sums_by(of_rows, units.mass, count)
    money = sums_by(of_rows, units.mass * amounts, count)
    overall = money.sum() / cases.sum()
    means = np.divide(money, cases, out=np.full(count, overall), where=money > 0)
    size = units.effective_size()
    pooled = size * np.nan_to_num(units.mean_and_variance(amounts / overall)[1])
    rise = 1 + skew * _UNSEEN_TAIL * intervals.z / math.sqrt(size)
    squares = np.diag(units.cell_products(of_rows, count, amounts / means[of_rows] - 1))
    found = {}
    for cell in range(0, count, 2):
        own_size = max(units.effective_size(of_rows == cell), 1)
        own = squares[cell] * (own_size / cases[cell]) ** 2 if cases[cell] else 0.0
        variance = (own + _BORROWED * pooled) / (own_size - 1 + _BORROWED) / own_size
        found[cell] = _with_limits(float(means[cell]), variance, variance * rise, intervals)
    return found


def _reach(share: float, size: float, amount: MeanAmount, intervals: Intervals) -> tuple[float, float]:
    """How far a share times its mean amount can lie below its estimate, and above.

    Sums of money are smooth enough to need no continuity correction.
    """
    of_share, of_amount = np.cos(_ANGLES), np.sin(_ANGLES)
    low = np.min(moved_share(share, size, -of_share, intervals, continuity=0) * amount.down**of_amount)
    high = np.max(moved_share(share, size, of_share, intervals, continuity=0) * amount.up**of_amount)
    return amount.value * (share - low), amount.value * (high - share)


def money_limits(
    value: float,
    prices: Floats,
    cells: Cells,
    centre: Floats,
    amounts: dict[int, MeanAmount],
    intervals: Intervals,
    is_prevalence_known: bool,
) -> Estimate:
    """Around `value`, which is the sum for the cases in `centre`. The effective sizes come from `cells`."""
    priced = np.flatnonzero(prices).tolist()
    if not priced:
        return Estimate(value, value, value)
    marks = np.eye(len(prices))
    shares = [Share(marks[cell], cells.class_of(cell) if is_prevalence_known else marks.sum(0)) for cell in priced]
    means = [amounts.get(cell, MeanAmount()) for cell in priced]
    reaches = np.array(
        [
            _reach(share.of(centre), cells.size(share, intervals), mean, intervals)
            for share, mean in zip(shares, means, strict=True)
        ]
    )
    from_amounts = [share.of(cells.totals) ** 2 * mean.variance for share, mean in zip(shares, means, strict=True)]
    correlation = correlation_of(cells.covariance(shares) + np.diag(from_amounts))
    factors = prices[priced] * [centre @ share.below for share in shares]
    down = factors * np.where(factors > 0, reaches[:, 0], reaches[:, 1])
    up = factors * np.where(factors > 0, reaches[:, 1], reaches[:, 0])
    below, above = (math.sqrt(abs(steps @ correlation @ steps)) for steps in (down, up))
    return Estimate(value, value - below, value + above)


def saving_difference(
    scores: Scores, by_a: NDArray[np.bool_], by_b: NDArray[np.bool_], assumptions: Assumptions, intervals: Intervals
) -> Estimate:
    """What flagging `by_a` saves beyond flagging `by_b`, at the sample's own prevalence.

    In a difference the two sides' skews cancel as far as they are of one size.
    """
    of_rows = 2 * np.where(by_a == by_b, 2, by_b) + ~scores.labels  # only by a, only by b, and the rest
    prices = np.array([1, 1, -1, -1, 0, 0]) * np.tile([assumptions.cost_fn, -assumptions.cost_fp], 3)
    cells = Cells(sums_by(of_rows, scores.mass, 6), scores.units, of_rows)
    positives = scores.positives
    of_positives = of_rows[scores.labels]
    worth = cells.totals.copy()
    if positives.amounts is not None:
        worth[::2] = sums_by(of_positives, positives.units.mass * positives.amounts, 6)[::2]
    only_a, only_b = cells.totals[[0, 2]]
    skew = abs(only_a - only_b) / (only_a + only_b) if only_a or only_b else 0.0
    amounts = mean_amounts(positives, of_positives, 6, intervals, skew)
    return money_limits(float(prices @ worth), prices, cells, cells.totals, amounts, intervals, cells.are_plain)
