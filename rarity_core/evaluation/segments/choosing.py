"""A rule's thresholds for one score's segments."""

from dataclasses import dataclass, replace

import numpy as np

from rarity_core.data.segments import SegmentThresholds
from rarity_core.evaluation.capacity import ROUNDING, CapacityLimit, Workload
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import Criterion, NoThresholdError
from rarity_core.evaluation.segments.parts import Parts
from rarity_core.evaluation.segments.problem import Problem
from rarity_core.evaluation.segments.search import FULL, QUICK, Optimum, best_rows

_HALVINGS = 12


@dataclass(frozen=True, eq=False)
class Chosen:
    thresholds: SegmentThresholds
    optimum: Optimum
    rule: Criterion  # in which any capacity has become a limit on the alerts in all


def _with_alerts(rule: Criterion, most: float) -> Criterion:
    assert rule.capacity and rule.within_capacity
    limit = CapacityLimit("flagged", False, most * ROUNDING, rule.capacity.limit_text(rule.within_capacity))
    return Criterion(rule.objective, (*rule.constraints, limit), parity=rule.parity)


def choose(
    parts: Parts, rule: Criterion, assumptions: Assumptions, single: float | None, load: Workload | None
) -> Chosen:
    """`single` is the best threshold for all rows. A rule within a capacity needs the `load`."""
    everywhere = np.array([sweep.row_at(single) for sweep in parts.sweeps])

    def solved(limited: Criterion, work: float = FULL) -> Chosen:
        optimum = best_rows(Problem(parts.sweeps, limited, assumptions), work, [everywhere])
        return Chosen(parts.thresholds(optimum.rows, single), optimum, limited)

    if not (load and rule.capacity):
        return solved(rule)
    reviews = rule.capacity.reviews
    if rule.within_capacity == "average":
        return solved(_with_alerts(rule, reviews * load.length))

    # A limit for each period is too many to be exact. So the limit on all the alerts is lowered until every period
    # fits, and the bound comes from the most alerts that could ever fit.
    def fits(chosen: Chosen) -> bool:
        return bool(load.alerts(chosen.thresholds).max() <= reviews * ROUNDING)

    undated = parts.scores.units.mass.sum() - load.cases.sum()
    low, high = 0.0, float(np.minimum(load.cases, reviews).sum() + max(0, undated))
    loosest = solved(_with_alerts(rule, high))
    if fits(loosest):
        return loosest
    trials = [float(parts.scores.units.mass @ parts.scores.flagged(single))]
    fitting = []
    for _ in range(_HALVINGS):
        most = trials.pop() if trials else (low + high) / 2
        try:
            chosen = solved(_with_alerts(rule, most), QUICK)
        except NoThresholdError:
            low = most
            continue
        low, high = (most, high) if fits(chosen) else (low, most)
        fitting += [chosen] if fits(chosen) else []
    if not fitting:
        raise NoThresholdError(f"The search found no set of thresholds for {rule.text}. Loosen a limit.")
    sign = 1 if rule.metric.better == "higher" else -1
    best = max(fitting, key=lambda each: sign * each.optimum.value)
    bound = max(0.0, sign * (loosest.optimum.value - best.optimum.value)) + loosest.optimum.bound
    return replace(best, optimum=replace(best.optimum, bound=bound))
