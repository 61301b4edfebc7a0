"""Combining columns into one score, and whether a further marker adds anything."""

import streamlit as st

from rarity_core.data.columns import kind_of
from rarity_core.data.markers import narrowed
from rarity_core.data.scores import OPTIONAL_ROLES
from rarity_core.data.table import unused_name
from rarity_core.data.terms import Combination, Term, is_categorical
from rarity_core.figures.curves import FIGURES
from rarity_core.live.charts.curves import plain_chart
from rarity_core.messages import InputError
from rarity_core.project.edits import with_combination, without_combination
from rarity_core.project.open_project import OpenProject
from rarity_core.project.screening import is_screened
from rarity_core.report.sections.markers import model_section, nested_section
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.curves.kinds import auc_table
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.live_chart import can_be_live, show_live_chart
from rarity_core.ui.parts.sections import show_section

_HOW_TO_TEST = "Does a marker add anything? Make one model without it, and one with it."


def _usable_columns(opened: OpenProject) -> list[str]:
    table = opened.file_table()
    roles = opened.project.columns
    taken = (roles.label, *(getattr(roles, role) for role in OPTIONAL_ROLES if role != "amount"))

    def kinds_of_columns() -> dict[str, str]:
        examined = {name: kind_of(table, name) for name in narrowed(table).frame.columns}
        return dict.fromkeys(table.frame.columns, "number") | examined

    kinds = opened.cache("kinds", opened.project.source, kinds_of_columns)
    ranks = opened.screen().rank_of if is_screened(opened.project) else {}
    kinds = {name: kinds[name] for name in (*ranks, *kinds)}  # the best markers first
    return [
        name
        for name, kind in kinds.items()
        if name not in taken and (kind in ("number", "category") or name in roles.scores)
    ]


def _add(opened: OpenProject, key: str) -> None:
    """It is tried on a copy first, so that a model that cannot be fitted changes nothing."""
    state = st.session_state
    logged = state.get(f"{key}-logs") or ()
    terms = tuple(Term(column, column in logged) for column in state[f"{key}-columns"])
    taken = [*opened.all_rows().frame.columns, *(each.name for each in opened.project.combined)]
    name = state.get(f"{key}-name", "").strip() or unused_name(f"Model {len(opened.project.combined) + 1}", taken)
    trial = opened.copy()
    try:
        if not terms:
            raise InputError("Choose the columns to combine first.")
        trial.project = with_combination(opened.project, Combination(name.replace("=", " "), terms))
        trial.analysis()
    except InputError as error:
        state[f"{key}-refusal"] = str(error)
        return
    opened.project = trial.project
    opened.cache = trial.cache
    state[f"{key}-name"] = ""


def _builder(opened: OpenProject) -> None:
    key = f"combine-{opened.key}"
    table = opened.table()
    columns = st.multiselect(
        "Columns to combine", _usable_columns(opened), format_func=table.title, select_all=False, key=f"{key}-columns"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if columns:
            st.multiselect(
                "Take the logarithm of",
                [name for name in columns if not is_categorical(table, name)],
                format_func=table.title,
                select_all=False,
                key=f"{key}-logs",
                placeholder="None",
                width=230,
                help="For a skewed marker whose values are all above 0.",
            )
            name = f"Model {len(opened.project.combined) + 1}"
            st.text_input("Name", key=f"{key}-name", placeholder=name, width=140)
        st.button("Add as a score", type="primary", on_click=_add, args=(opened, key))
    if refusal := st.session_state.pop(f"{key}-refusal", ""):
        text.error(refusal)


def _remove(opened: OpenProject, name: str) -> None:
    opened.project = without_combination(opened.project, name)


def _show_curves(opened: OpenProject, result: Evaluation) -> None:
    """A new model's curve joins those of the other scores."""
    if can_be_live(opened):
        show_live_chart(opened, "curve_alone", plain_chart("roc"), figures=())
    else:
        widgets.chart(FIGURES["roc"](result), "roc", "ROC curves")


def show_combining(opened: OpenProject) -> None:
    result = opened.evaluation()
    nested = [pair for pair in result.comparisons if pair.likelihood_ratio]
    names = [model.name for model in result.models]
    of_models = [pair for pair in nested if pair.a in names and pair.b in names]
    tests = [nested_section(result, pair) for pair in of_models or nested]
    if tests:
        text.answer(" ".join(section.answer.headline for section in tests if section.answer))
    elif result.models:
        text.answer(f"{names[-1]} has an AUC of {result.scores[names[-1]].auc_text()}.", _HOW_TO_TEST)
    else:
        text.answer("Combine several columns into one score.", _HOW_TO_TEST)
    left, right = st.columns([6, 5], gap="medium")
    with left:
        _show_curves(opened, result)
    with right:
        _builder(opened)
        text.results(auc_table(result))
    for section in tests:
        show_section(result, section)
    for place, model in enumerate(result.models):
        with st.container(border=True):
            show_section(result, model_section(result, model))
            st.button(
                "Remove this model",
                key=f"remove-model-{place}",
                on_click=widgets.attempt,
                args=(_remove, opened, model.model.name),
            )
