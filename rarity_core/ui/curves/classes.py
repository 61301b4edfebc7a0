"""The Curves page for many classes or for stages."""

import math

import pandas as pd

from rarity_core.figures.classes import class_roc, coverage_figure, stage_figure
from rarity_core.figures.most_drawn import drawn_classes
from rarity_core.project.open_project import OpenProject
from rarity_core.report.sections.classes import class_sections
from rarity_core.results.classes import ClassResult
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import text, widgets


def _show_answer(found: ClassResult) -> None:
    totals = found.totals
    if not found.rows_used.are_stages:
        text.answer(
            f"Hand and Till's AUC is {totals['auc'].text()}.",
            "It is the mean over all pairs of classes, whatever their sizes. The mean of each class's AUC against "
            f"the rest is {totals['macro_auc'].text()}.",
        )
    elif totals["vus"].is_defined:
        text.answer(
            f"The volume under the surface is {totals['vus'].text()}.",
            "It is the chance that the score puts one case from each stage in the right order. "
            f"A useless score gives 1 in {math.factorial(len(found.names)):,}.",
        )
    else:
        text.answer("The volume under the surface needs cases of every stage.")


def _show_roc(found: ClassResult) -> None:
    names = found.names
    aucs = [each["auc"] for each in found.of_classes]
    if found.rows_used.are_stages:
        title = "Each stage against the one before"
        lines = [(f"{names[code]} against {names[code - 1]}", aucs[code].text()) for code in range(1, len(names))]
    else:
        title = "Each class against the rest"
        lines = [(name, auc.text()) for name, auc in zip(names, aucs, strict=True)]
    with widgets.chart_beside(class_roc(found), "classes", title):
        text.results(pd.DataFrame(lines, columns=[title, "AUC"]))
        if (drawn := len(drawn_classes(found))) < sum(auc.is_defined for auc in aucs):
            text.caption(f"The {drawn} with the lowest AUCs are drawn. The Threshold page shows any class's curve.")


def _show_coverage(result: Evaluation, found: ClassResult) -> None:
    section = next(each for each in class_sections(result) if each.key == "coverage")
    with widgets.chart_beside(coverage_figure(found), "coverage", section.title):
        text.results(section.tables[0])
        text.caption(section.caption)


def show_class_curves(opened: OpenProject) -> None:
    result = opened.evaluation()
    found = result.classes
    assert found
    _show_answer(found)
    text.notes((note for note in result.notes if note.code in ("auc_below_half", "data_differ")), most=2)
    views = {"ROC": lambda: _show_roc(found)}
    if found.rows_used.are_stages:
        about = "The share of each stage that reaches each value"
        views["By cut-off"] = lambda: widgets.chart(stage_figure(found), "stages", about)
    else:
        views["Accuracy against coverage"] = lambda: _show_coverage(result, found)
    widgets.tabs("class curves", views)
    text.caption(
        f"Intervals are at {found.intervals.percent}. For calibration, precision-recall and the other curves, choose "
        '"One class against the rest" on the Data page.'
    )
