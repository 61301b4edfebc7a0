"""The rule's choice at each budget of alerts, and at each limit on a gap, for a drag to follow.

Both are worked out with less effort than the choice itself. On a large table a point can fall a little short of it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.parity import Parity
from rarity_core.evaluation.rules import Criterion, NoThresholdError
from rarity_core.evaluation.segments.parts import Parts
from rarity_core.evaluation.segments.problem import Problem, sums_at
from rarity_core.evaluation.segments.search import FULL, QUICK, Optimum, Search, Windows, best_rows
from rarity_core.evaluation.sweep import Floats, Rows

GAPS = (0.0, 0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1.0)
_WINDOWS = 64


@dataclass(frozen=True, eq=False)
class Frontier:
    """The choice for a budget is the last point whose `alerts` are within it. Before the first, none meets the rule."""

    alerts: Floats  # rising, as the metric "flagged" counts them
    values: Floats  # of the objective
    rows: Rows  # a line for each point, with a row of each part's sweep
    is_exact: bool  # whether that is the rule's own best total at every budget


def _windows(limits: tuple[Parity, ...]) -> list[Windows]:
    """Closer together at the ends of the range, where small budgets put the rates."""
    each = round(_WINDOWS ** (1 / len(limits))) if limits else 1
    places = (1 - np.cos(np.linspace(0, np.pi, each))) / 2
    starts = [np.unique(places * (1 - limit.gap)).tolist() for limit in limits]
    return [tuple((at, at + limit.gap) for at, limit in zip(ats, limits, strict=True)) for ats in product(*starts)]


def frontier(parts: Parts, rule: Criterion, assumptions: Assumptions, most_points: int = 1_500) -> Frontier:
    """The budget takes the place of the rule's ceiling on the rows flagged, and of its capacity."""
    others = tuple(item for item in rule.constraints if item.key != "flagged")
    unlimited = Constraint("flagged", False, 1e300)  # so that fewer alerts count as better
    problem = Problem(parts.sweeps, Criterion(rule.objective, (*others, unlimited), parity=rule.parity), assumptions)
    search = Search(problem, QUICK if rule.parity else FULL)

    def improving(sums: Floats) -> Rows:
        """The totals that are better than all with fewer alerts."""
        gains = problem.gains(sums)
        alerts = METRICS["flagged"](problem.counts(sums), assumptions)
        places = np.flatnonzero(problem.meets(sums, others) & ~np.isnan(gains))
        places = places[np.lexsort((-gains[places], alerts[places]))]
        before = np.maximum.accumulate(np.append(-math.inf, gains[places]))[:-1]
        return places[(gains[places] > before) & ~np.isclose(gains[places], before, rtol=1e-12, atol=1e-14)]

    found = [np.zeros((0, len(parts.parts)), dtype=np.intp)]
    is_exact = not rule.parity
    for windows in _windows(rule.parity):
        rows = search.options(windows)
        if not all(map(len, rows)):
            continue
        options = [sums_at(sweep, its) for sweep, its in zip(parts.sweeps, rows, strict=True)]
        sets = problem.totals(options, search.work)
        for _, totals in sets:
            is_exact &= len(sets) == 1 and not totals.slack.any()
            places = totals.options_of(improving(totals.sums))
            found.append(np.column_stack([its[at] for its, at in zip(rows, places.T, strict=True)]))
    choices = np.concatenate(found)
    choices = choices[improving(problem.sums(choices))]
    if len(choices) > most_points:
        is_exact = False
        spread = np.geomspace(1, len(choices), most_points // 2), np.linspace(1, len(choices), most_points // 2)
        choices = choices[np.unique(np.concatenate(spread).round().astype(np.intp)) - 1]
    counts = problem.counts(problem.sums(choices))
    return Frontier(METRICS["flagged"](counts, assumptions), rule.metric(counts, assumptions), choices, is_exact)


def gap_costs(
    parts: Parts, rule: Criterion, assumptions: Assumptions, key: str, gaps: Sequence[float] = GAPS
) -> dict[float, Optimum | None]:
    """The best choice at each limit on the gap in this metric, or None. The rule has no capacity: see `Chosen.rule`."""
    others = tuple(limit for limit in rule.parity if limit.key != key)
    found: dict[float, Optimum | None] = {}
    tighter: list[Rows] = []
    for gap in sorted(gaps):
        problem = Problem(parts.sweeps, replace(rule, parity=(*others, Parity(key, gap))), assumptions)
        try:
            found[gap] = optimum = best_rows(problem, QUICK, tighter)
            tighter = [optimum.rows]
        except NoThresholdError:
            found[gap] = None
    return found
