"""What a limit on a gap between subgroups costs, while all of them share one threshold."""

from typing import NamedTuple

import numpy as np

from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import Criterion
from rarity_core.evaluation.sweep import Floats, Sweep
from rarity_core.inference.tests.gaps import SHARES
from rarity_core.inference.tests.subgroups import Subgroups

_LIMITS = (0.5, 0.3, 0.2, 0.15, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001)
_MOST_LIMITS = 5
_ROUNDING = 1e-12


class Limited(NamedTuple):
    limit: float | None
    row: int | None  # of the score's sweep. None if no threshold meets both the rule and the limit
    gap: float


def gaps_along(sweep: Sweep, found: Subgroups, key: str) -> Floats:
    """At each row of the sweep, among the subgroups that are compared now. It is NaN where one has no such rate."""
    share = SHARES[key]
    sign = 1 if sweep.lower else -1
    lowest = np.full(len(sweep), np.inf)
    highest = np.full(len(sweep), -np.inf)
    for group in found.compared(key):
        own = group.sweep
        cells = np.array(own.counts())
        with np.errstate(invalid="ignore"):
            rates = share.above @ cells / (share.below @ cells)
        rows = np.append(0, np.searchsorted(sign * own.thresholds[1:], sign * sweep.thresholds[1:], "right"))
        lowest = np.minimum(lowest, rates[rows])
        highest = np.maximum(highest, rates[rows])
    return highest - lowest


def best_within(sweep: Sweep, gaps: Floats, rule: Criterion, assumptions: Assumptions) -> list[Limited]:
    """The rule's choice without a limit, and then under some round limits that it breaks. Every threshold is tried."""
    counts = sweep.counts()
    values = rule.metric(counts, assumptions)
    gains = values if rule.metric.better == "higher" else -values
    can_win = rule.allows(counts, assumptions) & ~np.isnan(gains)

    def best(limit: float | None) -> Limited:
        rows = np.flatnonzero(can_win if limit is None else can_win & (gaps <= limit + _ROUNDING))
        if not len(rows):
            return Limited(limit, None, np.nan)
        rows = rows[np.isclose(gains[rows], gains[rows].max(), rtol=1e-14, atol=1e-14)]
        row = int(rows[sweep.fp[rows] == sweep.fp[rows[0]]][-1])  # the fewest false alarms, and then the fewest misses
        return Limited(limit, row, float(gaps[row]))

    free = best(None)
    broken = [limit for limit in _LIMITS if not free.gap <= limit + _ROUNDING]
    return [free, *map(best, broken[:_MOST_LIMITS])]
