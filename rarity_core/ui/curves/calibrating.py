"""Turning the score in view into a risk."""

import streamlit as st

from rarity_core.data.terms import MappingMethod, times_amount_name
from rarity_core.project.edits import with_calibration, without_calibration
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.trying import with_any_test
from rarity_core.report.sections.calibrated import calibrated_section
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.sections import show_section

_METHODS: dict[MappingMethod, str] = {"platt": "Platt (a smooth curve)", "isotonic": "Isotonic (steps)"}


def _add(opened: OpenProject, score: str, method: MappingMethod) -> None:
    """It is tried on a copy first, so that a score that cannot be calibrated changes nothing."""
    trial = opened.copy()
    trial.project = with_calibration(opened.project, score, method)
    trial.analysis()
    opened.project = trial.project
    opened.cache = trial.cache


def _remove(opened: OpenProject, score: str) -> None:
    opened.project = without_calibration(opened.project, score)


def show_calibrating(opened: OpenProject, result: Evaluation) -> None:
    products = set(map(times_amount_name, opened.project.times_amount))
    columns = [score.scale.calibrated_from or score.column for score in result.scores if score.column not in products]
    scores = list(dict.fromkeys(columns))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        keywords = widgets.remembered("score to calibrate", scores[0] if scores else None, scores)
        score = st.selectbox("Score", scores, format_func=opened.table().title, width=240, **keywords)
        method = st.selectbox(
            "Method",
            list(_METHODS),
            format_func=_METHODS.__getitem__,
            width=240,
            help="Platt's method suits few positives. Isotonic regression can follow any shape, but needs hundreds.",
            **widgets.remembered("calibration method", "platt", list(_METHODS)),
        )
        st.button(
            "Turn it into a risk",
            type="primary",
            disabled=score is None,
            on_click=widgets.attempt,
            args=(_add, opened, score, method),
        )
    if not result.mappings:
        text.plain(
            "A score ranks cases, and a risk says how likely each is to be positive. Calibrating fits a mapping from "
            "one to the other, checks it on cases that it was not fitted on, and adds the risk as another score."
        )
    for place, found in enumerate(with_any_test(opened, result).mappings):
        show_section(result, calibrated_section(with_any_test(opened, result), found))
        arguments = (_remove, opened, found.fitted.source)
        st.button("Remove this risk", key=f"remove-risk-{place}", on_click=widgets.attempt, args=arguments)
