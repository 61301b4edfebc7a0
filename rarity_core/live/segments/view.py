"""The browser's messages about segments, as changes to a decision."""

from dataclasses import replace
from typing import Any

from rarity_core.data.labels import identity
from rarity_core.data.segments import Cut, SegmentThresholds
from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.evaluation.capacity import WITHIN
from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.live.segments.payload import payload
from rarity_core.live.segments.tiles import tiles_of
from rarity_core.live.study_view import Message, StudyView
from rarity_core.live.view import assumptions_in, rule_in, threshold_in, with_job
from rarity_core.project.decision import Decision
from rarity_core.results.request import Request


def _by_hand(ranking: Ranking, before: Cut, view: dict[str, Any]) -> Cut:
    """`tiles` has the segment of each threshold, and None for the shared one. Absent segments keep theirs."""
    given = dict(zip(view["tiles"], map(threshold_in, view["own"]), strict=True))
    if list(given.values()) == [tile.threshold(before) for tile in tiles_of(ranking, before)]:
        return before
    earlier = before if isinstance(before, SegmentThresholds) else ranking.parts.everywhere(before)
    shared = given.pop(None, earlier.shared)
    here = set(map(identity, given))
    absent = {name: threshold for name, threshold in earlier.own if identity(name) not in here}
    return replace(earlier, own=tuple((given | absent).items()), shared=shared)


def with_message(decision: Decision, analysis: Analysis, message: Message) -> Decision:
    """`message` comes from outside: a malformed one raises ValueError, LookupError or TypeError."""
    view = message["view"]
    ranking = analysis.rankings[analysis.roles.scores.index(view["active"])]
    if ranking is not decision.active_ranking(analysis):
        decision = replace(decision, active=ranking.column)
    decision = with_job(decision, analysis, view)
    follows = view["follows"] == [True]
    if view["own"] is not None and not follows:
        before = decision.point_of(analysis, ranking)
        cut = _by_hand(ranking, before.cut, view)
        if cut != before.cut or before.follows_rule:  # or else it keeps its origin
            decision = decision.with_cutoff(ranking, Cutoff(None).at(cut))
    also = (ranking,) if follows else ()
    decision = decision.with_rule(analysis, rule_in(view["rule"]), assumptions_in(view), also)
    within = message["request"].get("within_capacity")
    return decision.within_capacity(analysis, within) if within in WITHIN and decision.capacity else decision


def _request(earlier: Request, decision: Decision, analysis: Analysis) -> Request:
    return replace(
        earlier,
        cutoffs=tuple(decision.cutoff_of(ranking) for ranking in analysis.rankings),
        rule=decision.rule,
        assumptions=decision.assumptions,
        capacity=decision.capacity,
        capacity_period=decision.capacity_period,
        job=decision.job_of(analysis),
    )


SEGMENTS = StudyView(
    module="segments/segments.js",
    suits=lambda analysis: analysis.roles.segment is not None,
    payload=payload,
    with_message=with_message,
    request=_request,
    invitation="Drag the budget, and each segment's point moves along its own curve.",
)
