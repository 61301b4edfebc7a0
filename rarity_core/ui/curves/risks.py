"""The Curves page's views of predicted risks: their calibration, their net benefit, and their updated equations."""

from collections.abc import Callable

import streamlit as st

from rarity_core.evaluation.analysis import Ranking
from rarity_core.frozen.equations import equation_of
from rarity_core.project.edits import with_score
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.trying import with_any_test
from rarity_core.project.risk_models import with_equation, with_stated_risks
from rarity_core.report.sections import risks
from rarity_core.report.sections.section import Section
from rarity_core.results.cautions import not_probability_notes
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.curves.calibrating import show_calibrating
from rarity_core.ui.curves.live_risks import show_calibration, show_net_benefit
from rarity_core.ui.data.risk_model import possible_risks
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.live_chart import can_be_live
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


def _show_making_risks(opened: OpenProject, result: Evaluation) -> None:
    if not any(score.scale.risk_out_of for score in result.scores):
        _offer_risks(opened, result)
    show_calibrating(opened, result)


def _show_tables(result: Evaluation, section: Section) -> None:
    if section.answer and section.key == "calibration":
        text.plain(section.answer.text)
    for table in section.tables:
        text.results(table, is_snug=True)
    text.caption(section.caption)
    text.notes(not_probability_notes(result.analysis.rankings))


def _show_more(opened: OpenProject, result: Evaluation, section: Callable[[], Section]) -> None:
    views = {"All the figures": lambda: _show_tables(result, section())}
    if not opened.project.columns.label_scores:
        if risks.updatable(result):
            views["Update the equation"] = lambda: _show_updates(opened, result)
        views[CALIBRATE] = lambda: _show_making_risks(opened, result)
    first = CALIBRATE if result.mappings and CALIBRATE in views else "All the figures"
    views[widgets.segments("more of risks", list(views), first) if len(views) > 1 else first]()


def _offer_known_risk(opened: OpenProject, risk: Ranking) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.plain(f"{opened.ranking().name} is not a risk, so its threshold has no place in this chart.")
        arguments = (opened.set, "decision.active", risk.column)
        st.button(f"Switch to {text.label(risk.name)}", on_click=widgets.attempt, args=arguments)


def _show_without_risks(opened: OpenProject, result: Evaluation) -> None:
    if can_be_live(opened):
        show_net_benefit(opened, result)
    if opened.project.columns.label_scores:
        text.caption("This score is no risk from 0 to 1. To turn it into one, study its label by itself.")
    elif can_be_live(opened):
        widgets.folded("Check calibration", lambda: _show_making_risks(opened, result))
    else:
        _show_making_risks(opened, result)


def show_risks(opened: OpenProject, result: Evaluation) -> None:
    known = risks.known_risks(result)
    if not known:
        _show_without_risks(opened, result)
        return
    sections = {
        "Calibration": lambda: risks.calibration_section(with_any_test(opened, result), known),
        "Net benefit": lambda: risks.benefit_section(result, known),
    }
    is_risk_in_view = known[0] is result.analysis.rankings[0]
    view = widgets.segments("risks", list(sections), "Calibration" if is_risk_in_view else "Net benefit")
    if can_be_live(opened) and view == "Net benefit":
        show_net_benefit(opened, result)
    elif can_be_live(opened) and is_risk_in_view:
        show_calibration(opened, result)
    elif can_be_live(opened):
        _offer_known_risk(opened, known[0])
        show_section(result, sections[view]())
    else:
        show_section(result, sections[view]())
    widgets.folded("More figures and tools", lambda: _show_more(opened, result, sections[view]))
