"""The best row of each part's sweep, for a rule on the total.

A limit on a gap is met by branch and bound. Every part's metric must lie in one window as wide as the gap, so the
search splits the range in which that window can start, and solves each range as if the window spanned all of it.
"""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarity_core.evaluation.rules import BREAK_EVEN, Criterion, NoThresholdError
from rarity_core.evaluation.segments.problem import Problem, sums_at
from rarity_core.evaluation.sweep import Counts, Floats, Rows

# Work is counted in sums tried, and not in seconds, so that every machine gives the same result.
FULL = 2e8
QUICK = 5e6
_FOR_A_GAP = 10  # times as much, for all the windows together
_FOR_A_PART = 1e5  # whatever its size
_FOR_A_ROW = 4
_ROUNDING = 1e-12
_SUMS_OVER_PARTS = (
    *("sensitivity", "specificity", "fpr", "fnr", "accuracy", "flagged", "cost", "net_saving"),
    *("youden", "balanced_accuracy", "sor"),
)

Windows = tuple[tuple[float, float], ...]  # the lowest and the highest value, for each limit on a gap


class Found(NamedTuple):
    """`rank` orders choices: by the objective, then by the fewest false alarms, then by the most finds."""

    rank: tuple[float, float, float]
    rows: Rows


@dataclass(frozen=True, eq=False)
class Optimum:
    rows: Rows  # one of each part's sweep
    value: float  # of the objective
    bound: float  # by how much another choice could be better. It is 0 if this one is known to be the best


def check_rule(rule: Criterion) -> None:
    """The search passes over any choice that only adds false alarms, so the rule must never want those."""
    if rule.metric is BREAK_EVEN:
        raise NoThresholdError("Many sets of thresholds break even, so that picks none for segments. Choose a metric.")
    for item in rule.constraints:
        if not item.is_demand:
            raise NoThresholdError(
                f"With segments, a limit must keep a metric on its good side, and {item.text} does not. Leave it out."
            )


def _rounded(gain: float) -> float:
    """Equal fractions can differ in their last bits."""
    return float(f"{gain:.12g}") if abs(gain) > _ROUNDING else 0.0


def best_place(problem: Problem, sums: Floats, is_allowed: NDArray[np.bool_]) -> int | None:
    gains = problem.gains(sums)
    places = np.flatnonzero(is_allowed & ~np.isnan(gains))
    if not len(places):
        return None
    best = gains[places].max()
    places = places[gains[places] >= best - (0 if np.isinf(best) else _ROUNDING * max(1, abs(best)))]
    return int(places[np.lexsort((-sums[0, places], sums[1, places]))[0]])


class Search:
    def __init__(self, problem: Problem, work: float) -> None:
        check_rule(problem.rule)
        self.problem = problem
        self.work = work
        self.spent = 0.0
        self.limits = problem.rule.parity
        self.rows: list[Rows] = []
        self.values: list[Floats] = []  # for each part: a line for each limit on a gap, and a column for each row
        can_want_alarms = any(limit.key not in ("sensitivity", "fnr") for limit in self.limits)
        for sweep in problem.sweeps:
            rows = np.arange(len(sweep)) if can_want_alarms else np.append(0, sweep.rises)
            rows = rows[problem.can_fit(sums_at(sweep, rows))]
            self.rows.append(rows)
            values = [limit.values(sweep.counts(rows)) for limit in self.limits]
            self.values.append(np.reshape(values, (len(self.limits), len(rows))))

    def options(self, windows: Windows) -> list[Rows]:
        """Of each part's rows in the windows, the first for each number of finds."""
        found = []
        for sweep, rows, values in zip(self.problem.sweeps, self.rows, self.values, strict=True):
            self.spent += _FOR_A_PART + _FOR_A_ROW * len(rows)
            is_inside = np.ones(len(rows), dtype=bool)
            for (low, high), line in zip(windows, values, strict=True):
                is_inside &= (line >= low) & (line <= high + _ROUNDING)
            inside = rows[is_inside]
            found.append(inside[np.diff(sweep.tp[inside], prepend=-1) > 0])
        return found

    def judged(self, rows: Rows) -> Found | None:
        """None unless this choice meets the limits on the total."""
        problem = self.problem
        sums = problem.sums(rows[None])
        gain = float(problem.gains(sums)[0])
        if math.isnan(gain) or not problem.meets(sums, problem.rule.constraints)[0]:
            return None
        return Found((_rounded(gain), -_rounded(sums[1, 0]), _rounded(sums[0, 0])), rows)

    def best_within(self, windows: Windows) -> tuple[Found | None, float]:
        """With a gain that no choice in these windows can pass."""
        problem = self.problem
        rows = self.options(windows)
        if not all(map(len, rows)):
            return None, -math.inf
        options = [sums_at(sweep, its) for sweep, its in zip(problem.sweeps, rows, strict=True)]

        def chosen(places: Sequence[int | None] | Rows) -> Found | None:
            return self.judged(np.array([its[place or 0] for its, place in zip(rows, places, strict=True)]))

        is_a_sum = problem.rule.objective in _SUMS_OVER_PARTS
        if is_a_sum and (apart := chosen([best_place(problem, part, np.array(True)) for part in options])):
            return apart, apart.rank[0]
        found = [chosen([-1] * len(rows))]
        ceiling = math.inf
        for axes, totals in problem.totals(options, self.work):
            self.spent += totals.work
            ceiling = min(ceiling, problem.ceiling(axes, totals))
            place = best_place(problem, totals.sums, problem.meets(totals.sums, problem.rule.constraints))
            if place is not None:
                found.append(chosen(totals.options_of(np.array([place]))[0]))
        return max(filter(None, found), key=lambda each: each.rank, default=None), _rounded(ceiling)

    def spans(self, rows: Rows) -> Floats:
        """For each limit on a gap, the lowest and the highest value among the parts."""
        cells = np.array([sweep.counts(row) for sweep, row in zip(self.problem.sweeps, rows, strict=True)])
        values = np.reshape([limit.values(Counts(*cells.T)) for limit in self.limits], (-1, len(rows)))
        return np.column_stack((values.min(axis=1), values.max(axis=1)))

    def excess(self, rows: Rows) -> Floats:
        """How far each gap is over its limit."""
        lowest, highest = self.spans(rows).T
        return np.nan_to_num(highest - (lowest + [limit.gap for limit in self.limits] + _ROUNDING), nan=1)


def _narrowed(search: Search, starts: Windows, found: Found | None) -> tuple[list[Windows], Windows]:
    """Two ranges of starts that both leave out this choice, and single starts between them that are worth a try."""
    gaps = np.array([limit.gap for limit in search.limits])
    ranges = np.array(starts)
    if found:
        middles = (search.spans(found.rows).sum(axis=1) - gaps) / 2
        place = int(search.excess(found.rows).argmax())
    else:
        middles = ranges.mean(axis=1)
        place = int(np.ptp(ranges, axis=1).argmax())
    middles = middles.clip(*ranges.T).tolist()
    halves = ((starts[place][0], middles[place]), (float(np.nextafter(middles[place], 2)), starts[place][1]))
    children = [(*starts[:place], half, *starts[place + 1 :]) for half in halves if half[0] <= half[1]]
    return children, tuple((middle, middle) for middle in middles)


def best_rows(problem: Problem, work: float = FULL, also: Sequence[Rows] = ()) -> Optimum:
    """`also` are choices that are worth a look if the search cannot be exact."""
    search = Search(problem, work)
    best: Found | None = None
    ceiling = -math.inf  # of the ranges that are closed
    waiting: list[tuple[tuple[float, ...], int, Windows, Found | None]] = []
    serials = count()

    def offer(found: Found | None) -> bool:
        nonlocal best
        if found is None or (search.excess(found.rows) > 0).any():
            return False
        if best is None or found.rank > best.rank:
            best = found
        return True

    def solve(starts: Windows) -> tuple[Found | None, float]:
        pairs = zip(starts, search.limits, strict=True)
        return search.best_within(tuple((first, last + limit.gap) for (first, last), limit in pairs))

    def open_range(starts: Windows) -> None:
        nonlocal ceiling
        found, most = solve(starts)
        if offer(found) or not starts or most == -math.inf:
            ceiling = max(ceiling, most)
            return
        hope = found.rank if found and found.rank[0] >= most else (most, math.inf, math.inf)
        heapq.heappush(waiting, (tuple(-each for each in hope), next(serials), starts, found))

    open_range(tuple((0.0, 1.0) for _ in search.limits))
    if math.isnan(problem.gains(np.zeros((3, 1)))[0]):  # flagging nothing has hidden those with only a false alarm
        also = [*also, *np.eye(len(problem.sweeps), dtype=np.intp)]
    for rows in also:
        offer(search.judged(rows))
    while waiting and search.spent < _FOR_A_GAP * work:
        hope, _, starts, found = heapq.heappop(waiting)
        if best and tuple(-each for each in hope) <= best.rank:
            waiting.clear()
            break
        children, middle = _narrowed(search, starts, found)
        offer(solve(middle)[0])
        for child in children:
            open_range(child)
    ceiling = max([ceiling, *(-entry[0][0] for entry in waiting)])
    if best is None:
        raise _unmet(problem.rule, is_certain=ceiling == -math.inf)
    gain = best.rank[0]
    bound = ceiling - gain if ceiling > gain + 1e-10 * max(1, abs(gain)) else 0.0
    value = problem.rule.metric(problem.counts(problem.sums(best.rows[None])), problem.assumptions)
    return Optimum(best.rows, float(value[0]), bound)


def _unmet(rule: Criterion, is_certain: bool) -> NoThresholdError:
    limits = " and ".join([each.text for each in rule.constraints] + [each.text for each in rule.parity])
    if not limits:
        return NoThresholdError(f"No thresholds give a {rule.metric.phrase}, because {rule.metric.undefined}.")
    if is_certain:
        return NoThresholdError(f"No set of thresholds has {limits}. Loosen a limit.")
    return NoThresholdError(f"The search found no set of thresholds with {limits}, and cannot try all. Loosen a limit.")
