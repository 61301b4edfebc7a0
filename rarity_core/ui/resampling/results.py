"""The views of a comparison that need no further fitting."""

import pandas as pd
import streamlit as st

from rarity_core.comparison.method_result import MEASURES, MethodResult
from rarity_core.comparison.results import Comparison
from rarity_core.figures import comparison as figures
from rarity_core.messages import InputError
from rarity_core.methods.method import Method
from rarity_core.project.comparisons import Finished
from rarity_core.project.description import HeldOutScore
from rarity_core.project.edits import with_held_out
from rarity_core.project.open_project import OpenProject
from rarity_core.report.comparison_tables import difference_table, key_question_table, summary_table
from rarity_core.report.reference import FIDELITIES
from rarity_core.report.script import script_archive
from rarity_core.report.spreadsheet import csv_bytes
from rarity_core.ui import shell, text, widgets
from rarity_core.ui.workspace import Workspace

_SPACES = {"ROC": figures.roc_space, "Log ROC": figures.log_roc_space, "Precision-recall": figures.precision_recall}


def pick_method(method_results: list[MethodResult], label: str, key: str) -> MethodResult:
    by_key = {result.key: result for result in method_results}
    keywords = widgets.remembered(key, method_results[0].key, list(by_key))
    return by_key[st.selectbox(label, list(by_key), format_func=lambda each: by_key[each].name, **keywords)]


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


def _open_in_threshold(
    space: Workspace, opened: OpenProject, found: Finished[Comparison], chosen: MethodResult
) -> None:
    method_results = dict.fromkeys(filter(None, (chosen, found.result.baseline)))
    wanted = [HeldOutScore(result.name, result.key, found.question.settings) for result in method_results]
    if not opened.comparisons.held_out(opened.project, wanted[0]):
        raise InputError("These scores can be opened once a run on the present data has ended. Wait, or press Run.")
    opened.project = with_held_out(opened.project, wanted, list(opened.file_table().frame.columns))
    space.add(opened)
    shell.go_to("threshold")


def show_space(space: Workspace, opened: OpenProject, found: Finished[Comparison]) -> None:
    comparison = found.result
    left, right = st.columns([6, 5], gap="medium")
    with right:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            kind = st.selectbox("Curve", list(_SPACES), width=150, **widgets.remembered("space", "ROC"))
            chosen = pick_method(comparison.fitted, "Show the folds of", "focus")
            if st.button("Open in Threshold", help="Drag a threshold over this method's held-out scores."):
                _open_in_threshold(space, opened, found, chosen)
        curves = _curves(comparison)
        text.results(summary_table(comparison, ("auc", "average_precision", "sensitivity", "specificity")))
        text.caption(
            f"Means over {comparison.protocol.text}. A marker is where a model decides by itself. "
            "One that lies on the grey curve gains nothing that moving the untreated model's threshold would not."
        )
    with left:
        figure = _SPACES[kind](comparison, curves, chosen.key).update_layout(height=400)
        widgets.chart(figure, "space", "Each method's curve and operating point, over the untreated model's curve")


def show_key_question(comparison: Comparison) -> None:
    text.plain(
        "A method that finds more positives also raises more false alarms. So each is set against the untreated "
        "model with its threshold moved to the same false-positive rate (FPR), fold by fold."
    )
    if comparison.rivals:
        widgets.chart(figures.gains(comparison), "gains", "Each method's gain in sensitivity, with its interval")
        text.results(key_question_table(comparison))
        text.caption("Corrected resampled t. A gain that was the same in every fold has no interval.")
    else:
        text.caption("No method that changes the model has a result yet.")


def show_table(comparison: Comparison) -> None:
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
        "Choose a heading to sort. Values are means over the folds, at each model's own decisions. Δ is the difference "
        "from the untreated model, paired by fold, by the corrected resampled t; only p is Holm-adjusted. "
        "More repeats, under Settings, make the tests sharper. "
        "A dash: undefined in a fold, as PPV is where nothing was flagged."
    )


def show_calibration(comparison: Comparison) -> None:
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
        widgets.chart(
            figures.calibration(comparison, curves).update_layout(height=400),
            "calibration",
            "Observed against predicted risk",
        )


def _about(method: Method) -> str:
    learner = method.own_learner and f"It trains {method.own_learner}, not the chosen learner."
    return " ".join(filter(None, (method.explanation, learner, method.choices and f"Chosen here: {method.choices}")))


def show_methods(comparison: Comparison) -> None:
    rows = (
        {
            "Method": result.name,
            "What it does": _about(result.choice.method),
            "Source": result.choice.method.citation,
            "Fidelity": result.choice.method.fidelity,
            "Settings": ", ".join(f"{name} {value or '–'}" for name, value in result.choice.settings.items()),
            "Training rows": " / ".join(f"{size:,.0f}" for size in result.trained_on.values() if size) or result.status,
        }
        for result in comparison.method_results
    )
    text.results(pd.DataFrame(rows), text_columns=5)
    text.caption(f"Training rows are positives / negatives in a fold, after any resampling. {FIDELITIES}")


def show_downloads(comparison: Comparison) -> None:
    with st.container(horizontal=True):
        widgets.download("Results (CSV)", "results.csv", lambda: csv_bytes(comparison.table()))
        widgets.download("Held-out scores (CSV)", "held_out_scores.csv", lambda: csv_bytes(comparison.held_out()))
    with st.container(horizontal=True, vertical_alignment="bottom", width=640):
        chosen = pick_method(comparison.fitted, "Reproduce in scikit-learn", "scripted")
        widgets.download("Script and its data (ZIP)", f"{chosen.key}.zip", lambda: script_archive(chosen))
    text.caption('The resampled data are under "What the sampler did".')
