"""The totals that can be reached by taking one option from each part: a multiple-choice knapsack.

An option, and a total, is a column of three sums: TP, FP and the amount caught. Parts are added one at a time, and a
total is dropped when another is as good on every axis. An axis is a vector of three prices.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rarity_core.evaluation.sweep import Floats, Rows

_CELLS_AT_ONCE = 250_000
SORTING = 100  # a sum that is sorted takes about this many times the work of one in a table


@dataclass(frozen=True, eq=False)
class Totals:
    """Any total that is not among the `sums` is no better than one of them plus `slack`."""

    sums: Floats
    steps: list[tuple[Rows, Rows]]  # for each part: the earlier total that each total builds on, and the option
    work: float
    slack: Floats = field(default_factory=lambda: np.zeros(3))

    def options_of(self, totals: Rows) -> Rows:
        """A line for each of these totals, with its option in each part."""
        found = []
        for earlier, options in reversed(self.steps):
            found.append(options[totals])
            totals = earlier[totals]
        return np.column_stack(found[::-1])


def front(gains: Floats, loads: Floats, within: Floats | None = None) -> Rows:
    """Those that no other beats with as much gain and no more load. `within` keeps to those with an equal value."""
    if within is None:
        order = np.lexsort((-gains, loads))
        ranks = gains[order]
    else:
        order = np.lexsort((-gains, loads, within))
        sets, places = (np.unique(values[order], return_inverse=True)[1] for values in (within, gains))
        ranks = (sets * len(order) + places).astype(float)
    return order[np.append(True, ranks[1:] > np.maximum.accumulate(ranks)[:-1])]


def by_fronts(options: list[Floats], kept: Callable[[Floats], Rows], most_work: float) -> Totals | None:
    """Exact for any numbers. It gives up, with None, when the totals become too many."""
    sums = np.zeros((3, 1))
    steps = []
    work = 0.0
    for done, part in enumerate(options):
        step = SORTING * sums.shape[1] * part.shape[1]
        if work + step * (len(options) - done) > most_work:
            return None
        work += step
        reached = (sums[:, :, None] + part[:, None, :]).reshape(3, -1)
        places = kept(reached)
        steps.append(np.divmod(places, part.shape[1]))
        sums = reached[:, places]
    return Totals(sums, steps, work)


def table_work(keys: list[Floats], top: float) -> float:
    """What `by_table` would take for these keys."""
    widths = np.array([min(np.ptp(each), top) + 1 for each in keys])
    return float(np.minimum(widths.cumsum(), top + 1) @ widths)


def _cheapest_ways(least: Floats, own: Floats, size: int) -> Rows:
    """For each total key below `size`, the part's own key that reaches it at the least value."""
    edge = np.full(len(own) - 1, np.inf)
    windows = sliding_window_view(np.concatenate((edge, least, edge)), len(own))[:size]
    backwards = own[::-1].copy()
    lines = max(1, _CELLS_AT_ONCE // len(own))
    found = [(windows[start : start + lines] + backwards).argmin(axis=1) for start in range(0, size, lines)]
    return len(own) - 1 - np.concatenate(found)


def by_table(options: list[Floats], keys: list[Floats], value: Floats, top: float) -> Totals:
    """For each sum of the options' whole `keys`, the total with the least `value`.

    Sums of keys more than `top` above the lowest are left out.
    """
    sums = np.zeros((3, 1))
    least = np.zeros(1)
    steps = []
    for part, its_keys in zip(options, keys, strict=True):
        values = value @ part
        order = np.lexsort((values, its_keys))
        distinct, firsts = np.unique((its_keys - its_keys.min())[order].astype(np.intp), return_index=True)
        distinct, firsts = distinct[distinct <= top], firsts[distinct <= top]
        option_at = np.zeros(distinct[-1] + 1, dtype=np.intp)
        option_at[distinct] = order[firsts]
        own = np.full(len(option_at), np.inf)
        own[distinct] = values[order[firsts]]
        size = int(min(len(least) + len(own) - 1, top + 1))
        taken = _cheapest_ways(least, own, size)
        wanted = np.arange(size) - taken
        earlier = wanted.clip(0, len(least) - 1)
        least = np.where(earlier == wanted, least[earlier] + own[taken], np.inf)
        sums = sums[:, earlier] + part[:, option_at[taken]]
        steps.append((earlier, option_at[taken]))
    is_reached = np.isfinite(least)
    steps[-1] = (steps[-1][0][is_reached], steps[-1][1][is_reached])
    return Totals(sums[:, is_reached], steps, table_work(keys, top))
