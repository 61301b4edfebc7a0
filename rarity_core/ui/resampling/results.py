"""The views of a whole comparison."""

from functools import partial

import streamlit as st

from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.comparison.method_result import measures_of
from rarity_core.figures import comparison as figures
from rarity_core.project.fits.finished import Finished
from rarity_core.project.open_project import OpenProject
from rarity_core.report.comparison_tables import difference_table, judged_table, summary_table
from rarity_core.report.row_files import held_out_file
from rarity_core.ui.parts import downloads, text, widgets
from rarity_core.ui.resampling.classes import one_class, show_every_class
from rarity_core.ui.resampling.method_box import pick_curves, pick_method, with_results
from rarity_core.ui.resampling.opening import open_in_threshold
from rarity_core.ui.resampling.space import show_space
from rarity_core.ui.session.workspace import Workspace

_CURVES = {"Precision-recall": figures.precision_recall, "ROC": figures.roc_space, "Log ROC": figures.log_roc_space}


def _judged(opened: OpenProject, comparison: FittedMethods) -> None:
    if not comparison.rivals:
        text.caption("No method that changes the model has a result yet.")
        return
    text.results(judged_table(comparison, opened.project.judge), text_columns=2)
    caption = "The p-values allow for the number of methods (Holm); the intervals do not."
    if comparison.protocol.dataset.classes is None:
        caption += (
            " A method that finds more positives also raises more false alarms. So its sensitivity is set against the "
            "untreated model's with the threshold moved to the same false alarms. Choose what judges under Settings."
        )
    text.caption(caption)


def _every_metric(comparison: FittedMethods) -> None:
    measures = measures_of(comparison.protocol)
    if comparison.protocol.dataset.classes is not None:
        positive = comparison.protocol.dataset.labels.positive
        text.caption(f"All but Hand and Till's AUC and the G-mean are for the class {positive} against the rest.")
    keys = st.multiselect(
        "Metrics",
        list(measures),
        format_func=lambda key: measures[key].name,
        select_all=False,
        **widgets.remembered("measures", ["auc", "average_precision"], list(measures)),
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


def _other_curves(comparison: FittedMethods) -> None:
    left, right = st.columns([6, 5], gap="medium")
    with right:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            kind = st.selectbox("Curve", list(_CURVES), width=170, **widgets.remembered("space", "Precision-recall"))
            chosen = pick_method([result.choice for result in comparison.fitted], "Show the folds of", "focus")
        curves = pick_curves(comparison, "curves", [])
        text.results(summary_table(comparison, ("auc", "average_precision", "sensitivity", "specificity")))
        text.caption("The band runs from the lowest fold to the highest. Each dot is a model at its default threshold.")
    with left:
        figure = _CURVES[kind](comparison, curves, chosen)
        widgets.chart(figure, "space", "Each method's curve and operating point, over the untreated model's curve")


def show_results(space: Workspace, opened: OpenProject, found: Finished[FittedMethods] | None) -> None:
    comparison = with_results(found)
    if not (found and comparison):
        return
    in_view = one_class(comparison)
    labels = in_view.protocol.dataset.labels
    is_positive = labels.code == comparison.protocol.dataset.labels.code  # the class that Threshold looks for
    on_open = partial(open_in_threshold, space, opened, found) if is_positive else None
    show_space(in_view, f"space-{opened.key}-{labels.code}", on_open)
    if in_view is not comparison:
        show_every_class(comparison)
    text.notes(comparison.method_notes, most=2)
    widgets.folded("The figures behind the verdict", lambda: _judged(opened, comparison))
    widgets.folded("Every metric", lambda: _every_metric(comparison))
    widgets.folded("Precision-recall curves, and the spread of the folds", lambda: _other_curves(in_view))
    with st.container(horizontal=True):
        downloads.offer_csv("Results", "results.csv", comparison.table())
        command = "rarity compare PROJECT.rarity --scores-out held_out_scores.csv"
        downloads.offer_csv("Held-out scores", "held_out_scores.csv", held_out_file(comparison), command)
