"""The Curves page's views of predicted risks: their calibration, their net benefit, and their updated equations."""

import streamlit as st

from rarity_core.frozen.equations import equation_of
from rarity_core.project.edits import with_score
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.trying import with_any_test
from rarity_core.project.risk_models import with_equation, with_stated_risks
from rarity_core.report.sections import risks
from rarity_core.results.cautions import not_probability_notes
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.curves.calibrating import show_calibrating
from rarity_core.ui.data.risk_model import possible_risks
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.sections import show_section

CALIBRATE = "Turn a score into a risk"


def _state_risk(opened: OpenProject, column: str) -> None:
    trial = opened.copy()
    trial.project = with_stated_risks(opened.project, (*opened.project.columns.risks, column))
    trial.analysis()
    opened.project = trial.project


def _offer_risks(opened: OpenProject, result: Evaluation) -> None:
    """For the scores whose values could be risks, and that are not stated to be."""
    columns = [name for name in possible_risks(result.analysis) if name not in opened.project.columns.risks]
    if not columns or opened.project.columns.label_scores:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = st.selectbox(
            "Is a score a predicted risk, from 0 to 1 or in per cent?",
            columns,
            format_func=opened.table().title,
            width=400,
            **widgets.remembered("score that is a risk", columns[0], columns),
        )
        st.button("Validate it as a risk", on_click=widgets.attempt, args=(_state_risk, opened, column))


def _show_calibration(opened: OpenProject, result: Evaluation) -> None:
    show_section(result, risks.calibration_section(with_any_test(opened, result), risks.known_risks(result)))
    text.notes(not_probability_notes(result.analysis.rankings))
    if not any(score.scale.risk_out_of for score in result.scores):
        _offer_risks(opened, result)


def _show_benefit(result: Evaluation) -> None:
    show_section(result, risks.benefit_section(result, risks.known_risks(result)))
    text.plain(
        "Acting from a risk of 10% on says that one find is worth nine false alarms. A model is useful where it runs "
        "above both grey lines."
    )
    text.notes(not_probability_notes(result.analysis.rankings))


def _add_equation(opened: OpenProject, typed: str) -> None:
    equation = equation_of(typed, opened.all_rows())
    opened.project = with_score(with_equation(opened.project, equation), equation.name)


def _show_updates(opened: OpenProject, result: Evaluation) -> None:
    found = risks.updatable(result)[0]
    answer = risks.update_answer(found)
    text.answer(answer.headline, answer.detail)
    for key, update in found.updated.items():
        text.subject(risks.UPDATES[key])
        with st.container(horizontal=True, vertical_alignment="center"):
            st.code(update.equation, language=None, wrap_lines=True)
            is_there = any(each.typed == update.equation for each in opened.project.equations)
            arguments = (_add_equation, opened, update.equation)
            st.button("Add as a score", key=f"add-{key}", disabled=is_there, on_click=widgets.attempt, args=arguments)
    text.caption(f"{risks.updating_section([found]).caption} To do so, paste it on the Data page with another file.")


def show_risks(opened: OpenProject, result: Evaluation) -> None:
    has_many_labels = bool(opened.project.columns.label_scores)
    if has_many_labels and not risks.known_risks(result):
        text.plain("This score is no risk from 0 to 1. To turn it into one, study its label by itself.")
        return
    if not risks.known_risks(result):
        _offer_risks(opened, result)
        show_calibrating(opened, result)
        return
    views = {
        "Calibration": lambda: _show_calibration(opened, result),
        "Net benefit (decision curve)": lambda: _show_benefit(result),
    }
    if risks.updatable(result) and not has_many_labels:
        views["Update the equation"] = lambda: _show_updates(opened, result)
    if not has_many_labels:
        views[CALIBRATE] = lambda: show_calibrating(opened, result)
    views[widgets.segments("risks", list(views), CALIBRATE if result.mappings else None)]()
