"""The scores over all thresholds, beside each other, and in parts of the data."""

from rarity_core.inference.leader import auc_answer
from rarity_core.ui import curves, parts, shell, text, widgets
from rarity_core.ui.browser_tab import workspace
from rarity_core.ui.heading import show_scored_heading
from rarity_core.ui.published import show_published

shell.guard()
opened = workspace().scored()
show_scored_heading(opened)
result = opened.evaluation()
answer = auc_answer(result)
text.answer(answer.headline, answer.detail)
text.notes((note for note in result.notes if note.code in ("auc_below_half", "data_differ")), most=2)
views = {
    "ROC": lambda: curves.show_roc(opened, result),
    "By threshold": lambda: curves.show_by_threshold(opened, result),
    "Precision-recall": lambda: curves.show_precision(result),
    "Hull": lambda: curves.show_hull(result),
    "Cost": lambda: curves.show_cost(result),
    "Gain and lift": lambda: curves.show_gain(result),
}
if curves.has_probabilities(result):
    views["Calibration"] = lambda: curves.show_calibration(result)
    views["Decision curve"] = lambda: curves.show_decision(result)
views["Subgroups"] = lambda: parts.show_subgroups(opened)
if len(result.analysis.data.labels.classes.names) > 2:
    views["All classes"] = lambda: parts.show_classes(opened)
views["Typed-in classifiers"] = lambda: show_published(opened)
widgets.tabs("curve", views)

text.notes(note for note in result.notes if note.code in ("different_rows", "limits_unmet"))
decision = opened.project.decision
assumed = ""
if decision.assumptions.prevalence:
    assumed = f", as does the assumed prevalence of {100 * decision.assumptions.prevalence:g}%"
text.caption(
    f"Intervals are at {decision.intervals.percent}. The active score and its threshold ({result.scores[0].rule}) "
    f"come from the Threshold page{assumed}."
)
