"""The live panel for a finished evaluation, as a notebook and the report show it."""

from typing import Any

from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.live.follow_up import why_not_dragged
from rarity_core.live.payload import payload
from rarity_core.project.decision import Decision
from rarity_core.results.evaluation import Evaluation


def decision_of(result: Evaluation) -> Decision:
    request = result.request
    decision = Decision(
        rule=request.rule,
        assumptions=request.assumptions,
        intervals=request.intervals,
        max_fpr=request.max_fpr,
        curve=request.curve,
        job=request.job,
        period=request.period,
        capacity=request.capacity,
        capacity_period=request.capacity_period,
    )
    for ranking, cutoff in zip(result.analysis.rankings, request.cutoffs, strict=True):
        decision = decision.with_cutoff(ranking, cutoff)
    return decision


def can_move_horizon(result: Evaluation) -> bool:
    """In a report that is given each row's follow-up time."""
    return result.analysis.data.follow_up is not None and not why_not_dragged(result.analysis)


def report_panel(result: Evaluation, with_times: bool = False) -> dict[str, Any]:
    """Without a server no rule can act, so each score starts at its reported threshold."""
    decision = decision_of(result)
    for ranking, score in result.ranked:
        decision = decision.with_cutoff(ranking, Cutoff(score.threshold))
    moves = with_times and can_move_horizon(result)
    shown = payload(result.analysis, decision, offline=True, expected=result.scores[0].expected, moves_horizon=moves)
    return shown | {"serial": 0}
