"""The live view of many labels: their table and totals, above the ordinary panel of the label in view."""

from dataclasses import replace
from typing import Any

import numpy as np

from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.live.of_result import decision_of, report_panel
from rarity_core.live.payload import payload
from rarity_core.live.study_view import Message, StudyView
from rarity_core.live.view import with_request, with_view
from rarity_core.project.decision import Decision
from rarity_core.project.labels import NO_PREVALENCE, refusal
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.request import Request
from rarity_core.results.score_result import ScoreResult

MOST_IN_A_REPORT = 30  # labels that can be opened without a server. Each adds its sweep to the file
_CURVE_STEPS = 16


def _small_curve(ranking: Ranking) -> list[list[float]]:
    """A few exact points of the ROC curve, at even steps along each axis."""
    sweep = ranking.sweep
    steps = np.linspace(0, 1, _CURVE_STEPS)
    by_axis = (np.searchsorted(sweep.tp, steps * sweep.positives), np.searchsorted(sweep.fp, steps * sweep.negatives))
    rows = np.union1d(np.concatenate(by_axis).clip(0, len(sweep) - 1), [len(sweep) - 1])
    points: list[list[float]] = (
        np.column_stack([sweep.fp[rows] / sweep.negatives, sweep.tp[rows] / sweep.positives]).round(3).tolist()
    )
    return points


def _label(ranking: Ranking, score: ScoreResult) -> dict[str, Any]:
    return {
        "name": score.label,
        "column": score.column,
        "rule": score.rule,
        "threshold": json_number(score.threshold),
        "origin": score.point.origin,
        "counts": score.counts,
        "auc": json_number(score.auc.value),
        "expected": json_number(score.expected["f1"].value) if score.expected else None,
        "curve": ranking.cache("small curve", None, lambda: _small_curve(ranking)),
    }


def _texts(estimates: dict[str, Estimate] | None) -> dict[str, str] | None:
    return {key: each.text() for key, each in estimates.items()} if estimates else None


def _payload(result: Evaluation, offline: bool) -> dict[str, Any]:
    labels = result.labels
    assert labels
    if offline:
        chosen = result.scores[0]
        panels = {each.scores[0].column: report_panel(each) for each in labels.evaluations[:MOST_IN_A_REPORT]}
    else:
        decision = result.project.decision if result.project else decision_of(result)
        place = decision.active_place(result.analysis)
        chosen = result.scores[place]
        panels = {chosen.column: payload(result.analysis.of_labels[place], decision, expected=chosen.expected)}
    return {
        "labels": [_label(ranking, score) for ranking, score in result.ranked],
        "unjudged": [{"name": each.label, "reason": each.reason} for each in labels.unjudged],
        "totals": _texts(labels.totals),
        "expected": _texts(labels.expected),
        "rule": labels.rule_text,
        "notes": [note.text for note in labels.notes],
        "chosen": chosen.column,
        "panels": {column: panel | {"query": ""} for column, panel in panels.items()},
    }


def _with_message(decision: Decision, analysis: Analysis, message: Message) -> Decision:
    """The panel's own message is about `label`. `open` names the label to show next."""
    columns = analysis.roles.scores
    own = analysis.of_labels[columns.index(message["label"])]
    decision = with_request(with_view(decision, own, message["view"]), own, message["request"])
    if decision.assumptions.prevalence is not None:
        raise refusal(NO_PREVALENCE)
    if message["request"].get("all_follow_rule"):
        for ranking in analysis.rankings:
            decision = decision.with_cutoff(ranking, None)
    return replace(decision, active=columns[columns.index(message["open"])])


def _request(request: Request, decision: Decision, analysis: Analysis) -> Request:
    cutoffs = tuple(map(decision.cutoff_of, analysis.rankings))
    return replace(
        request, cutoffs=cutoffs, rule=decision.rule, assumptions=decision.assumptions, intervals=decision.intervals
    )


LABELS = StudyView(
    module="labels/labels.js",
    suits=lambda analysis: bool(analysis.of_labels),
    payload=_payload,
    with_message=_with_message,
    request=_request,
    invitation="Choose a label, and drag its threshold. The totals follow.",
)
