"""The views of a whole comparison."""

import streamlit as st

from rarity_core.comparison.method_result import MEASURES, MethodResult
from rarity_core.comparison.results import Comparison
from rarity_core.figures import comparison as figures
from rarity_core.project.comparisons import Finished
from rarity_core.project.open_project import OpenProject
from rarity_core.report.comparison_tables import difference_table, judged_table, summary_table
from rarity_core.report.spreadsheet import csv_bytes
from rarity_core.ui import text, widgets
from rarity_core.ui.resampling.opening import open_in_threshold
from rarity_core.ui.resampling.space import show_space
from rarity_core.ui.workspace import Workspace

_CURVES = {"Precision-recall": figures.precision_recall, "ROC": figures.roc_space, "Log ROC": figures.log_roc_space}


def with_results(found: Finished[Comparison] | None) -> Comparison | None:
    """The comparison, or None after saying that it has nothing to show."""
    if found and found.result.fitted:
        return found.result
    text.plain("No method has a result yet.")
    return None


def pick_method(method_results: list[MethodResult], label: str, key: str) -> MethodResult:
    by_key = {result.key: result for result in method_results}
    keywords = widgets.remembered(key, method_results[0].key, list(by_key))
    return by_key[st.selectbox(label, list(by_key), format_func=lambda each: by_key[each].name, width=300, **keywords)]


def _curves(comparison: Comparison) -> list[str] | None:
    """Which methods get a curve, once there are too many for all to have one."""
    if len(comparison.fitted) <= figures.MOST_CURVES:
        return None
    names = {result.key: result.name for result in comparison.fitted[1:]}
    return st.multiselect(
        "Curves to draw",
        list(names),
        format_func=names.__getitem__,
        select_all=False,
        **widgets.remembered("curves", [], list(names)),
    )


def _judged(opened: OpenProject, comparison: Comparison) -> None:
    if not comparison.rivals:
        text.caption("No method that changes the model has a result yet.")
        return
    text.results(judged_table(comparison, opened.project.judge), text_columns=2)
    text.caption(
        "A method that finds more positives also raises more false alarms. So its sensitivity is set against the "
        "untreated model's with the threshold moved to the same false alarms, fold by fold. The p-values allow for "
        "the number of methods (Holm); the intervals do not. Choose what judges under Settings."
    )


def _every_metric(comparison: Comparison) -> None:
    keys = st.multiselect(
        "Metrics",
        list(MEASURES),
        format_func=lambda key: MEASURES[key].name,
        select_all=False,
        **widgets.remembered("measures", ["auc", "average_precision"]),
    )
    table = difference_table(comparison, tuple(keys))
    formats = {
        str(name): st.column_config.NumberColumn(format="%+.3f" if str(name).startswith("Δ") else "%.3f")
        for name in table.select_dtypes("number")
    }
    config = {"Method": st.column_config.Column(pinned=True), **formats}
    st.dataframe(table, hide_index=True, column_config=config, placeholder="–", height="content")
    text.caption(
        f"Means over {comparison.protocol.text}, with each model at its default threshold. Δ is the difference from "
        "the untreated model. A dash means undefined in a fold, as PPV is where nothing was flagged. "
        "Choose a heading to sort."
    )


def _other_curves(comparison: Comparison) -> None:
    left, right = st.columns([6, 5], gap="medium")
    with right:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            kind = st.selectbox("Curve", list(_CURVES), width=170, **widgets.remembered("space", "Precision-recall"))
            chosen = pick_method(comparison.fitted, "Show the folds of", "focus")
        curves = _curves(comparison)
        text.results(summary_table(comparison, ("auc", "average_precision", "sensitivity", "specificity")))
        text.caption("The band runs from the lowest fold to the highest. Each dot is a model at its default threshold.")
    with left:
        figure = _CURVES[kind](comparison, curves, chosen.key)
        widgets.chart(figure, "space", "Each method's curve and operating point, over the untreated model's curve")


def show_results(space: Workspace, opened: OpenProject, found: Finished[Comparison] | None) -> None:
    comparison = with_results(found)
    if not (found and comparison):
        return
    show_space(comparison, f"space-{opened.key}", lambda key: open_in_threshold(space, opened, found, key))
    text.notes(comparison.method_notes, most=2)
    widgets.folded("The figures behind the verdict", lambda: _judged(opened, comparison))
    widgets.folded("Every metric", lambda: _every_metric(comparison))
    widgets.folded("Precision-recall curves, and the spread of the folds", lambda: _other_curves(comparison))
    every_repeat = found.question.settings.repeats is not None
    with st.container(horizontal=True):
        widgets.download("Results (CSV)", "results.csv", lambda: csv_bytes(comparison.table()))
        widgets.download(
            "Held-out scores (CSV)", "held_out_scores.csv", lambda: csv_bytes(comparison.held_out(every_repeat))
        )


def show_risks(found: Finished[Comparison] | None) -> None:
    comparison = with_results(found)
    if not comparison:
        return
    if not any(result.is_probability for result in comparison.fitted):
        text.plain("This learner gives scores, not probabilities, so it has no calibration to check.")
        return
    left, right = st.columns([6, 5], gap="medium")
    with right:
        curves = _curves(comparison)
        text.plain(
            f"The share of positives is {comparison.protocol.dataset.y.mean():.3g}. A model whose mean predicted risk "
            "is far above that overstates risks, and its curve runs under the diagonal."
        )
        text.results(summary_table(comparison, ("mean_risk", "brier")))
    with left:
        widgets.chart(figures.calibration(comparison, curves), "calibration", "Observed against predicted risk")
