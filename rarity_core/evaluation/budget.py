"""What a review budget buys, when errors have costs."""

import math
from dataclasses import replace

import numpy as np

from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.metric import Assumptions, total_text
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.rules import Criterion, optima
from rarity_core.evaluation.sweep import Sweep
from rarity_core.messages import Note, counted, quoted

MORE_REVIEWS = 100
MORE_CAPACITY = 0.25  # as a share of it
NEAR = 0.05


def _flat_stretch(sweep: Sweep, rule: Criterion, assumptions: Assumptions, row: int) -> tuple[int, int]:
    """The unbroken run of allowed rows around `row` whose cost is within NEAR of its own."""
    cost = METRICS["cost"]
    highest = (1 + NEAR) * cost(sweep.counts(row), assumptions)

    def end(step: int) -> int:
        at = row
        while True:
            stop = np.clip(at + step * 50_000, -1, len(sweep))
            rows = np.arange(at + step, stop, step)
            if len(rows) == 0:
                return at
            counts = sweep.counts(rows)
            near = (cost(counts, assumptions) <= highest) & rule.allows(counts, assumptions)
            if not near.all():
                return int(rows[near.argmin()]) - step
            at = int(rows[-1])

    return end(-1), end(1)


def more_reviews(capacity: int) -> int:
    return math.ceil(MORE_CAPACITY * capacity)


def _loosened(rule: Criterion) -> tuple[Criterion, Criterion, str, str] | None:
    """The rule without its limit on the alerts, and with a wider one; what that adds, and the limit, in words."""
    if capacity := rule.capacity:
        more = more_reviews(capacity.reviews)
        wider = replace(rule, capacity=replace(capacity, reviews=capacity.reviews + more))
        added = f"{counted(more, 'more review')} a {capacity.period}"
        return Criterion(rule.objective, rule.constraints), wider, added, f"alerts, within {capacity.text}"
    others = tuple(item for item in rule.constraints if item.key != "flagged" or item.at_least)
    caps = [item for item in rule.constraints if item not in others]
    if not caps:
        return None
    cap = min(caps, key=lambda item: item.value)
    wider = replace(rule, constraints=(*others, replace(cap, value=cap.value + MORE_REVIEWS)))
    free = replace(rule, constraints=others)
    return free, wider, f"{MORE_REVIEWS} more reviews", f"of the {total_text(cap.value)} alerts"


def budget_notes(ranking: Ranking, rule: Criterion, assumptions: Assumptions, row: int) -> list[Note]:
    """For the least cost: whether capacity binds, what more of it is worth, and how flat the optimum is."""
    if not rule.is_by_cost:
        return []
    name = quoted(ranking.name)
    sweep = ranking.sweep

    def at(key: str, where: int) -> float:
        return float(METRICS[key](sweep.counts(where), assumptions))

    notes = []
    if loosened := _loosened(rule):
        *rules, added, limit = loosened
        free, more = (int(optima(sweep, ranking.limited(each), assumptions)[0]) for each in rules)
        if at("cost", free) < at("cost", row):
            found = assumptions.weighted(sweep.counts(more)).tp - assumptions.weighted(sweep.counts(row)).tp
            text = (
                f"{name}: capacity binds. {added} would find {total_text(float(found))} "
                f"more and save {total_text(at('cost', row) - at('cost', more))} of the cost of "
                f"{total_text(at('cost', row))}. With no limit, {total_text(at('flagged', free))} alerts would cost "
                f"least: {total_text(at('cost', free))}."
            )
            notes.append(Note("capacity_binds", text))
        else:
            text = (
                f"{name}: the costs bind, not capacity. The least cost takes {total_text(at('flagged', row))} "
                f"{limit}, so {added} would save nothing."
            )
            notes.append(Note("costs_bind", text))
    first, last = _flat_stretch(sweep, ranking.limited(rule), assumptions, row)
    spans = sweep.scale.spans
    if spans and last + 1 < len(sweep) and spans.are_pools(sweep.thresholds[last + 1], sweep.lower):
        return notes  # the stretch may end anywhere inside that pool of a large file's rows
    fewest = total_text(at("flagged", first))
    most = total_text(at("flagged", last))
    text = f"from {fewest} to {most} alerts" if fewest != most else "at this threshold only, not at its neighbours"
    notes.append(Note("flat_optimum", f"{name}: the cost is within {NEAR:.0%} of this optimum {text}."))
    return notes
