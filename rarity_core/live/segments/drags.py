"""The choices that a drag passes through: the best at each budget, and at each limit on a gap.

A choice is a line of rows, one of each part's sweep.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.parity import Parity
from rarity_core.evaluation.rules import BREAK_EVEN, Criterion, NoThresholdError
from rarity_core.evaluation.segments.frontier import frontier, gap_costs
from rarity_core.evaluation.sweep import Floats, Rows

_ALL_UP_TO = 8_000  # choices times parts. With more, only those at the slider's stops are sent
_LEADING_DIGITS = np.concatenate((np.arange(100, 200, 2), np.arange(200, 500, 5), np.arange(500, 1000, 10)))
_GAP_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05)
_MOST_GAPS = 20


@dataclass(frozen=True, eq=False)
class Budgets:
    """A choice is the best for each budget from its `alerts` up to, but not at, its `until`."""

    rule: Criterion  # without the budget
    stops: list[int]
    alerts: Floats
    until: Floats
    choices: Rows
    is_exact: bool


@dataclass(frozen=True, eq=False)
class Gaps:
    gaps: list[float]  # the limits that can be met
    choices: Rows
    unlimited: Rows  # the choice without this limit
    is_exact: bool


def budget_stops(cases: float) -> list[int]:
    """Every budget below 100, and then round ones, up to all the cases."""
    most = math.ceil(cases)
    stops = [*range(100), *(int(digits) * 10**power for power in range(len(str(most))) for digits in _LEADING_DIGITS)]
    return [*(stop for stop in stops if stop < most), most]


def rule_for_budgets(ranking: Ranking, rule: Criterion, assumptions: Assumptions) -> Criterion:
    """What a budget is spent on. A rule that has one keeps its aim and its other limits."""
    others = tuple(item for item in rule.constraints if item.key != "flagged" and item.is_demand)
    has_budget = any(item.key == "flagged" and item.is_demand for item in rule.constraints)
    if rule.is_by_cost or (has_budget and rule.metric is not BREAK_EVEN):
        return Criterion(rule.objective, others, parity=rule.parity)
    is_about_money = ranking.scores.amounts is not None or assumptions.has_costs
    return Criterion("net_saving" if is_about_money else "sensitivity", parity=rule.parity)


def budgets_of(ranking: Ranking, rule: Criterion, assumptions: Assumptions) -> Budgets:
    rule = rule_for_budgets(ranking, rule, assumptions)

    def find() -> Budgets:
        found = frontier(ranking.parts, rule, assumptions, most_points=len(ranking.scores.values) ** 2)
        stops = budget_stops(ranking.sweep.positives + ranking.sweep.negatives)
        kept = np.arange(len(found.alerts))
        if found.rows.size > _ALL_UP_TO:
            kept = np.unique((np.searchsorted(found.alerts, np.array(stops) * (1 + 1e-12), "right") - 1).clip(0))
        until = np.append(found.alerts[1:], math.inf)
        return Budgets(rule, stops, found.alerts[kept], until[kept], found.rows[kept], found.is_exact)

    return ranking.cache("budgets", (rule, assumptions), find, keep=4)


def _gap_stops(widest: float) -> list[float]:
    """From 0 to the first limit that binds nothing. The cost changes fastest near 0, so there they are closer."""
    step = next(step for step in _GAP_STEPS if widest <= step * _MOST_GAPS)
    even = [round(step * place, 3) for place in range(max(math.ceil(widest / step), 1) + 1)]
    return sorted({*even, *(gap for gap in (0.01, 0.02, 0.03) if gap < widest)})


def gaps_of(ranking: Ranking, rule: Criterion, assumptions: Assumptions) -> Gaps | None:
    """For the rule's first limit on a gap. None without one, or if the rule cannot be met at any gap."""
    if not (rule.parity and ranking.is_segmented):
        return None
    key = rule.parity[0].key
    free = replace(rule, parity=rule.parity[1:])

    def find() -> Gaps | None:
        try:
            chosen = ranking.by_segment(free, assumptions)
        except NoThresholdError:
            return None
        unlimited = chosen.optimum.rows
        counts = [sweep.counts(row) for sweep, row in zip(ranking.parts.sweeps, unlimited, strict=True)]
        widest = float(np.nan_to_num(np.ptp([Parity(key, 1).values(each) for each in counts]), nan=1))
        costs = gap_costs(ranking.parts, chosen.rule, assumptions, key, _gap_stops(widest))
        met = {gap: optimum for gap, optimum in costs.items() if optimum}
        if not met:
            return None
        is_exact = not rule.capacity and not any(optimum.bound for optimum in met.values())
        return Gaps(list(met), np.array([optimum.rows for optimum in met.values()]), unlimited, is_exact)

    return ranking.cache("gaps", (free, key, assumptions), find, keep=4)
