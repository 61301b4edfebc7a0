"""The largest gap between subgroups in a rate, and the ratio of the lowest rate to the highest.

The largest of many gaps is too large on average, and is above 0 even if the true rates are equal. So every pair of
subgroups gets an interval, all of which hold together, and the limits of the largest gap are the largest of theirs.
A pair's limits are recovered from each rate's own (Newcombe 1998; Donner and Zou 2012), which are Clopper and Pearson's
at the studentised range's quantile (after Agresti and others 2008). Wilson's would find false gaps in rare rates.
"""

import math
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.design.units import Units
from rarity_core.evaluation.sweep import Counts, Floats, Rows
from rarity_core.inference.intervals.cells import Cells, Share, correlation_of
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.shares import share_interval

FEWEST = 10  # units that a rate must be a share of, for its subgroup to be compared
_TP, _FP, _FN, _TN = np.eye(4)
SHARES = {
    "share_flagged": Share(_TP + _FP, np.ones(4)),
    "sensitivity": Share(_TP, _TP + _FN),
    "fpr": Share(_FP, _FP + _TN),
    "ppv": Share(_TP, _TP + _FP),
}


class Rate(NamedTuple):
    """Of one subgroup."""

    estimate: Estimate
    units: float  # such as its positives, or its patients with a positive
    size: float  # the independent cases that those are worth

    @property
    def is_compared(self) -> bool:
        return self.units >= FEWEST


@dataclass(frozen=True)
class Gap:
    """Both estimates are undefined if fewer than two subgroups can be compared."""

    difference: Estimate = field(default_factory=lambda: Estimate(math.nan))  # the highest rate less the lowest
    ratio: Estimate = field(default_factory=lambda: Estimate(math.nan))  # the lowest over the highest
    lowest: str | None = None
    highest: str | None = None
    left_out: tuple[str, ...] = ()  # the subgroups with too few units
    is_clear: bool = False  # it is above 0 even after allowing for all four rates

    def to_dict(self) -> dict[str, Any]:
        return {
            "difference": self.difference.to_dict(),
            "ratio": self.ratio.to_dict(),
            "lowest": self.lowest,
            "highest": self.highest,
            "is_clear": self.is_clear,
            "left_out": list(self.left_out),
        }


def rates_of(counts: Counts, units: Units, of_rows: Rows, intervals: Intervals) -> dict[str, Rate]:
    """`of_rows` has the cell of each of the subgroup's rows."""
    cells = Cells(np.array(counts, dtype=float), units, of_rows)
    rates = {}
    for key, share in SHARES.items():
        size = cells.size(share, intervals)
        estimate = share_interval(share.of(cells.totals), size, intervals)
        rates[key] = Rate(estimate, units.number((share.below > 0)[of_rows]), size)
    return rates


@cache
def _tail(subgroups: int, level: float) -> float:
    """The chance beyond one limit of one pair, at which all the pairs' intervals hold together."""
    from scipy.special import ndtr
    from scipy.stats import studentized_range

    return float(ndtr(-studentized_range.ppf(level, subgroups, math.inf) / math.sqrt(2)))


def _reaches(rates: list[Rate], level: float, are_plain: bool) -> tuple[Floats, Floats]:
    """How far below and above each rate its limits lie. An estimated design effect calls for Student's quantile."""
    from scipy.special import betaincinv, ndtr, stdtrit

    values, units, sizes = np.array([(rate.estimate.value, rate.units, rate.size) for rate in rates]).T
    tail = _tail(len(rates), level)
    tails = tail if are_plain else ndtr(stdtrit(units - 1, tail))
    hits = values * sizes
    misses = (1 - values) * sizes
    low = np.where(hits > 0, betaincinv(hits, misses + 1, tails), 0)
    high = np.where(misses > 0, 1 - betaincinv(misses, hits + 1, tails), 1)
    return values - low, high - values


def _lower_limits(values: Floats, below: Floats, above: Floats, correlations: Floats) -> tuple[Floats, Floats]:
    """Of each line's rate less each column's, and of the one over the other. The upper limits mirror these."""
    first, second = values[:, None], values[None, :]
    down, up = below[:, None], above[None, :]
    together = correlations * down * up
    differences = first - second - np.sqrt((down**2 + up**2 - 2 * together).clip(0))
    # The ratio R at which the lower limit of first − R × second is 0.
    constant, linear, square = first**2 - down**2, first * second - together, second**2 - up**2
    divisor = linear + np.sqrt((linear**2 - square * constant).clip(0))
    ratios = np.divide(constant, divisor, out=np.zeros_like(divisor), where=divisor > 0)
    np.fill_diagonal(differences, np.nan)
    np.fill_diagonal(ratios, np.nan)
    return differences, ratios


def _correlations(units: Units, places: NDArray[np.integer], terms: Floats, rates: list[Rate]) -> Floats:
    """They are not 0 if a patient has rows in several subgroups. Few units overstate them, so they are drawn in."""
    found = correlation_of(units.cell_products(places, len(rates), terms))
    spreads = np.sqrt([rate.size * rate.estimate.value * (1 - rate.estimate.value) for rate in rates])
    continuity = 0.5 / np.outer(spreads, spreads).clip(1e-12)
    found = np.where(found > 0, (found - continuity).clip(0), found)
    return found * max(0, 1 - (len(rates) - 1) / units.df())


def gap_of(
    key: str, by_name: dict[str, Rate], units: Units, places: NDArray[np.integer], of_rows: Rows, level: float
) -> Gap:
    """`places` has each row's place in `by_name`, or -1, and `of_rows` has its cell."""
    names = [name for name, rate in by_name.items() if rate.is_compared]
    left_out = tuple(name for name in by_name if name not in names)
    if len(names) < 2:
        return Gap(left_out=left_out)
    rates = [by_name[name] for name in names]
    values = np.array([rate.estimate.value for rate in rates])
    correlations = np.zeros((len(names), len(names)))
    if units.groups is not None:
        places = np.array([*(names.index(name) if name in names else -1 for name in by_name), -1])[places]
        share = SHARES[key]
        terms = np.where(places >= 0, share.above[of_rows] - values[places] * share.below[of_rows], 0)
        correlations = _correlations(units, places.clip(0), terms, rates)

    def lower_limits(level: float) -> tuple[Floats, Floats]:
        return _lower_limits(values, *_reaches(rates, level, units.are_plain), correlations)

    differences, ratios = lower_limits(level)
    least, most = float(values.min()), float(values.max())
    difference = Estimate(
        most - least, max(0.0, float(np.nanmax(differences))), min(1.0, -float(np.nanmin(differences)))
    )
    ratio = Estimate(math.nan)
    if most > 0:
        ratio = Estimate(least / most, float(np.nanmin(ratios)), 1 / max(1.0, float(np.nanmax(ratios))))
    if most == least:
        return Gap(difference, ratio, left_out=left_out)
    is_clear = bool(np.nanmax(lower_limits(1 - (1 - level) / len(SHARES))[0]) > 0)
    return Gap(difference, ratio, names[values.argmin()], names[values.argmax()], left_out, is_clear)
