"""The sample size of the next study."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rarity_core.figures.checks import sample_sizes
from rarity_core.messages import Conclusion, InputError
from rarity_core.project.description import NextStudy
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.trying import with_any_test
from rarity_core.report.sections.validation import expected_figures, next_study_size, rival_figures, sample_size_section
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.sections import offer_for_report
from rarity_core.ui.parts.top import Top

_GOALS = {
    "margin": "Measure sensitivity and specificity closely",
    "auc": "Show that the AUC beats chance",
    "paired": "Compare two AUCs in the same cases",
    "unpaired": "Compare two AUCs in different cases",
}


def _advice(result: Evaluation) -> str:
    advice = "Recruit more if some may drop out."
    if result.analysis.roles.group:
        advice += " Count patients, not rows."
    return advice


def _show_sizes(place: DeltaGenerator, result: Evaluation, study: NextStudy) -> bool:
    """The cases that other margins or powers would need. False if there is no size to show."""
    field, title = ("margin", "Margin, ± points") if study.goal == "margin" else ("power", "Power, %")
    own = getattr(study, field)
    others = own * np.linspace(0.6, 2, 15) if field == "margin" else np.linspace(0.5, 0.99, 15)
    sizes = {}
    for value in sorted({own, *others.tolist()}):
        with suppress(InputError):
            sizes[100 * value] = next_study_size(result, replace(study, **{field: value})).total
    if 100 * own not in sizes:
        return False
    with place:
        widgets.chart(sample_sizes(sizes, 100 * own, title), "sample sizes", "The cases needed, by what is asked for")
    return True


def show_next_study(opened: OpenProject) -> None:
    study = opened.project.checks.next_study
    has_rival = study.goal in ("paired", "unpaired")
    result = with_any_test(opened, opened.evaluation() if has_rival else opened.evaluation_of_first())
    figures = expected_figures(result) | (rival_figures(result) if has_rival else {})

    def number(label: str, name: str, least: float, **more: Any) -> None:
        keywords = widgets.bound(
            f"next-{name}-{opened.key}",
            getattr(study, name) or figures.get(name),
            lambda new: opened.set(f"checks.next_study.{name}", new),
        )
        st.number_input(label, least, 0.99, step=0.01, width=230, **keywords, **more)

    def percent(label: str, name: str, least: float = 1.0) -> None:
        widgets.percent_input(label, opened, f"checks.next_study.{name}", least, figures.get(name))

    top = Top("sample size")
    keywords = widgets.editing(opened, "checks.next_study.goal")
    top.side.selectbox("The next study should", list(_GOALS), format_func=_GOALS.__getitem__, width=340, **keywords)
    picture, side = st.columns([6, 5], gap="medium")
    with side, st.container(horizontal=True):
        if study.goal != "margin":
            number("Expected AUC", "auc", 0.51)
            if has_rival:
                number("The other score's AUC", "against", 0.5)
                number("Non-inferiority margin", "auc_margin", 0.001, value=None, placeholder="None", format="%g")
            if study.goal == "paired":
                number("Correlation", "correlation", 0.01, help="Of the two scores, among cases of the same class.")
            percent("Power, %", "power", least=50.0)
        else:
            percent("Expected sensitivity, %", "sensitivity")
            percent("Expected specificity, %", "specificity")
            percent("Margin, ± points", "margin", least=0.1)
        percent("Prevalence, %", "prevalence", least=0.0001)
    in_percent = replace(result, request=replace(result.request, as_percent=True))  # as the boxes above are
    answer = sample_size_section(in_percent, study).answer
    assert answer
    top.answer(Conclusion(answer.headline) if _show_sizes(picture, result, study) else answer)
    from_this_study = replace(
        NextStudy(), goal=study.goal, margin=study.margin, power=study.power, auc_margin=study.auc_margin
    )
    with side:
        text.caption(_advice(result))
        if study == from_this_study:
            text.caption("These figures are this study's. Try lower ones too.")
        else:
            st.button("Fill in from this study", on_click=opened.set, args=("checks.next_study", from_this_study))
        offer_for_report(opened, "with_sample_size")
