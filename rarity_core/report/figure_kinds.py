"""The figures that a user can choose for print, and what each needs."""

from collections.abc import Callable
from dataclasses import dataclass

import plotly.graph_objects as go

from rarity_core.evaluation.risks import is_probability
from rarity_core.figures.follow_up import auc_over_time_figure, incidence_figure
from rarity_core.figures.risks import risks_in
from rarity_core.figures.segments import segment_curves
from rarity_core.messages import InputError, listed, quoted
from rarity_core.report.prose.follow_up import curve_method
from rarity_core.report.sections.queue import has_money
from rarity_core.results.evaluation import Evaluation


@dataclass(frozen=True)
class FigureKind:
    """`subject` begins a caption, with the scores' names in place of {}. `remark` explains the marks."""

    name: str
    subject: str
    remark: str = ""
    has_curves: bool = False  # one for each score; or else it shows the first score alone
    draw: Callable[[Evaluation], go.Figure] | None = None  # unless it is in `figures.curves.FIGURES`
    applies: Callable[[Evaluation], bool] = lambda result: True
    explain: Callable[[Evaluation], str] = lambda result: ""  # more of the caption, such as a horizon


KINDS = {
    "roc": FigureKind("ROC curve", "The ROC curve of {}", has_curves=True),
    "test_roc": FigureKind("ROC curve in the test", "The ROC curve of {}", has_curves=True),
    "log_roc": FigureKind("ROC curve, logarithmic", "The ROC curve of {}, on a logarithmic axis", has_curves=True),
    "precision_recall": FigureKind(
        "Precision-recall", "The precision-recall curve of {}", "AP is the average precision.", has_curves=True
    ),
    "distributions": FigureKind(
        "Scores by class",
        "The values of {} in each class",
        "TP, FP, FN and TN are the true and false positives and negatives.",
    ),
    "hull": FigureKind("Convex hull", "The ROC curve of {}, with the convex hull", has_curves=True),
    "by_threshold": FigureKind("Metrics by threshold", "The metrics of {} at each threshold"),
    "cost": FigureKind("Cost curve", "The cost curve of {}", has_curves=True),
    "gain": FigureKind("Gain", "The gain curve of {}", has_curves=True),
    "lift": FigureKind("Lift", "The lift of {}", has_curves=True),
    "calibration": FigureKind(
        "Calibration",
        "The calibration of {}",
        "The curve is the observed risk, smoothed. Each dot is a group of cases "
        "with similar risks, and the grey bars show how the risks are spread.",
        has_curves=True,
    ),
    "decision": FigureKind("Decision curve", "The decision curve of {}", has_curves=True),
    "saving": FigureKind("Net saving", "The net saving of {}, against the number of alerts", has_curves=True),
    "stability": FigureKind("Thresholds in resamples", "The thresholds of {} that the rule chose in the resamples"),
    "test": FigureKind(
        "First result and test",
        "The ROC curve of {}",
        "The dots mark the same decision in both.",
    ),
    "subgroups": FigureKind(
        "Subgroups",
        "The ROC curve of {} in each subgroup",
        "The symbols mark the decision in each, and the bars the intervals of its sensitivity and specificity.",
    ),
    "segments": FigureKind(
        "Segments",
        "The ROC curve of {} in each segment",
        "The symbols mark each segment's threshold, and the star their total.",
        draw=segment_curves,
        applies=lambda result: bool(result.scores[0].segments),
    ),
    "coverage": FigureKind("Accuracy against coverage", "", applies=lambda result: False),  # see `available_kinds`
    "stages": FigureKind("Scores by stage", "", applies=lambda result: False),
    "runs": FigureKind("Folds or seeds", "The ROC curve of {} in each run, and in all runs together"),
    "alerts_by_period": FigureKind("Alerts over time", "The alerts of {} in each period"),
    "shares_by_period": FigureKind("Precision and recall over time", "The precision and recall of {} in each period"),
    "saving_by_period": FigureKind("Net saving over time", "The net saving of {} in each period"),
    "incidence": FigureKind(
        "Events over follow-up",
        "The course of the cases on each side of the threshold of {}",
        "The dotted line is the horizon.",
        draw=incidence_figure,
        applies=lambda result: bool(result.by),
        explain=lambda result: f"The curves are {curve_method(result)} estimates.",
    ),
    "auc_over_time": FigureKind(
        "AUC over time",
        "The AUC of {} at each horizon",
        "The vertical line is the horizon of the other results.",
        has_curves=True,
        draw=auc_over_time_figure,
        applies=lambda result: bool(result.by),
    ),
    "flow": FigureKind("Flow diagram", "The flow of cases, by the result of {} and the outcome"),
    "test_flow": FigureKind("Flow diagram of the test", "The flow of cases, by the result of {} and the outcome"),
}
FLOWS = ("flow", "test_flow")
OF_THE_TEST = ("test_roc", "test_flow")
ON_SHARED_ROWS = ("hull", "cost", "decision", "saving")
OF_ONE_THRESHOLD = ("distributions", "by_threshold")
WITH_A_POINT = ("roc", "test_roc", "log_roc", "precision_recall", "hull", "gain", "lift", "saving", "test")
OFF_THE_CURVE = (
    "A curve is that of one threshold for all segments. The point is the total of their own thresholds, so it need "
    "not lie on the curve."
)
OF_RISKS = ("calibration", "decision")


def available_kinds(result: Evaluation) -> list[str]:
    if rows := result.analysis.classes:  # `figures/classes.py` draws these
        return ["roc", "stages" if rows.are_stages else "coverage"]
    first = result.scores[0]
    has_risks = any(is_probability(ranking.sweep) for ranking in result.analysis.rankings)
    needs = {
        **dict.fromkeys(OF_RISKS, has_risks),
        **dict.fromkeys(("test", *OF_THE_TEST), result.test is not None),
        **dict.fromkeys(("alerts_by_period", "shares_by_period"), first.periods is not None),
        "saving": has_money(result),
        "saving_by_period": has_money(result) and first.periods is not None,
        **dict.fromkeys(OF_ONE_THRESHOLD, not first.point.is_by_segment),
        "stability": first.stability is not None,
        "hull": not result.analysis.roles.reader,
        "runs": first.runs is not None and bool(first.runs.sweeps),
        "subgroups": first.subgroups is not None,
    }
    return [kind for kind in KINDS if needs.get(kind, True) and KINDS[kind].applies(result)]


def require_kind(result: Evaluation, kind: str) -> None:
    kinds = available_kinds(result)
    if kind not in kinds:
        raise InputError(f"This analysis has no figure {quoted(kind)}. Its figures are {listed(kinds, 30)}.")


def curve_columns(result: Evaluation, kind: str) -> list[str]:
    """The scores that this figure can show."""
    if kind == "test_roc":
        return list(result.tested)
    if not KINDS[kind].has_curves:
        return [result.tested[0] if kind in ("test", "test_flow") else result.scores[0].column]
    return [each.column for each in (risks_in(result) if kind in OF_RISKS else result.analysis.rankings)]


def panel_kinds(result: Evaluation, main: str) -> list[str]:
    """The figures that can share a file with this one."""
    return [] if main in FLOWS else [kind for kind in available_kinds(result) if kind not in (main, *FLOWS)]
