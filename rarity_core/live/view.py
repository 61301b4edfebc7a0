"""A decision as the browser holds it, and the browser's messages as changes to it.

In the browser a score is named by its place. Thresholds are values, so they outlive any list of rows.
"""

from dataclasses import asdict, replace
from typing import Any, get_args

from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.capacity import WITHIN
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.job import JOBS, Curve
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.parity import Parity
from rarity_core.evaluation.rules import Criterion
from rarity_core.inference.intervals.estimate import json_number
from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.live.workload import periods_on_offer
from rarity_core.project.decision import Decision
from rarity_core.project.saved_cutoffs import Direction, Pin

_MOST_LIMITS = 9


def view_of(analysis: Analysis, decision: Decision) -> dict[str, Any]:
    points = [decision.point_of(analysis, ranking) for ranking in analysis.rankings]
    names = analysis.roles.scores
    return {
        "score": decision.active_place(analysis),
        "thresholds": [None if point.is_by_segment else json_number(point.threshold) for point in points],
        "follows": [point.follows_rule for point in points],
        "horizon": analysis.roles.horizon,
        "rule": asdict(decision.rule),
        "curve": decision.curve,
        "job": decision.job_of(analysis),
        "capacity_period": decision.period_of_capacity(analysis),
        "capacity": decision.capacity,
        "assumptions": asdict(decision.assumptions),
        "pins": [[names.index(pin.on.score), json_number(pin.threshold)] for pin in decision.shown_pins(analysis)],
        "intervals": asdict(decision.intervals),
    }


def threshold_in(value: Any) -> float | None:
    return Cutoff(None if value is None else float(value)).threshold


def rule_in(state: dict[str, Any]) -> Criterion:
    limits = state["constraints"][:_MOST_LIMITS]
    constraints = [Constraint(limit["key"], bool(limit["at_least"]), float(limit["value"])) for limit in limits]
    within = state.get("within_capacity")
    if within not in (None, *WITHIN):
        raise ValueError("there is no such way to keep within a capacity")
    parity = tuple(Parity(limit["key"], float(limit["gap"])) for limit in state.get("parity", ())[:_MOST_LIMITS])
    return Criterion(state["objective"], tuple(constraints), within, parity=parity)


def assumptions_in(view: dict[str, Any]) -> Assumptions:
    return Assumptions(**{key: float(value) for key, value in view["assumptions"].items() if value is not None})


def _with_thresholds(decision: Decision, analysis: Analysis, view: dict[str, Any]) -> Decision:
    following = []
    for ranking, follows, given in zip(analysis.rankings, view["follows"], view["thresholds"], strict=True):
        if follows:
            following.append(ranking)
            continue
        before = decision.point_of(analysis, ranking)
        if before.follows_rule or before.threshold != threshold_in(given):  # or else it keeps its origin
            decision = decision.with_cutoff(ranking, Cutoff(threshold_in(given)))
    return decision.with_rule(analysis, rule_in(view["rule"]), assumptions_in(view), also=tuple(following))


def with_job(decision: Decision, analysis: Analysis, view: dict[str, Any]) -> Decision:
    """The job and the period stay those that the data suggest, until the user changes them."""
    if view["job"] != decision.job_of(analysis):
        if view["job"] not in JOBS:
            raise ValueError("there is no such job")
        decision = decision.with_job(analysis, view["job"])
    period = view["capacity_period"]
    if (period, view["capacity"]) != (decision.period_of_capacity(analysis), decision.capacity):
        if period not in periods_on_offer(analysis):
            raise ValueError("there is no such period")
        decision = decision.with_capacity(view["capacity"], period)
    return decision.with_settled_capacity(analysis)


def with_view(decision: Decision, analysis: Analysis, view: dict[str, Any]) -> Decision:
    """`view` comes from outside: a malformed one raises ValueError, LookupError or TypeError."""
    rankings = analysis.rankings
    if view["curve"] not in (None, *get_args(Curve)):
        raise ValueError("there is no such curve")
    if view["score"] != decision.active_place(analysis):
        decision = replace(decision, active=rankings[view["score"]].column)
    chosen = view["intervals"]
    intervals = replace(decision.intervals, method=chosen["method"], level=float(chosen["level"]), auc=chosen["auc"])
    decision = replace(decision, curve=view["curve"], intervals=intervals)
    decision = with_job(decision, analysis, view)
    pins = [Pin(Direction.of(rankings[place]), threshold_in(threshold)) for place, threshold in view["pins"]]
    return _with_thresholds(decision, analysis, view).with_pins(analysis, pins)


def with_request(decision: Decision, analysis: Analysis, request: dict[str, Any]) -> Decision:
    """With what the browser could not count itself. A request may arrive twice, and then changes nothing more."""
    if "score" not in request:
        return decision
    ranking = analysis.rankings[request["score"]]
    sweep = ranking.sweep
    if "threshold" in request:
        decision = decision.with_cutoff(ranking, Cutoff(threshold_in(request["threshold"])))
    elif "row" in request:
        row = min(max(int(request["row"]), 0), len(sweep) - 1)
        decision = decision.with_cutoff(ranking, Cutoff(sweep.threshold(row)))
    elif request.get("within_capacity") in WITHIN and decision.capacity:
        decision = decision.within_capacity(analysis, request["within_capacity"])
    elif "flagged" in request:
        row = sweep.row_flagging(float(request["flagged"]))
        decision = decision.with_cutoff(ranking, Cutoff(sweep.threshold(row)))

    pin = Pin(Direction.of(ranking), decision.point_of(analysis, ranking).threshold)
    if request.get("pin") and pin not in decision.shown_pins(analysis):
        decision = decision.with_pins(analysis, [*decision.shown_pins(analysis), pin])
    return decision
