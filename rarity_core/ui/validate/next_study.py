"""The sample size of the next study."""

from dataclasses import replace
from typing import Any

import streamlit as st

from rarity_core.project.description import NextStudy
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.trying import with_any_test
from rarity_core.report.sections.validation import expected_figures, rival_figures, sample_size_section
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.sections import offer_for_report, show_section

_GOALS = {
    "margin": "Measure sensitivity and specificity closely",
    "auc": "Show that the AUC beats chance",
    "paired": "Compare two AUCs in the same cases",
    "unpaired": "Compare two AUCs in different cases",
}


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
        st.number_input(label, least, 0.99, step=0.01, width=180 if has_rival else 210, **keywords, **more)

    def percent(label: str, name: str, least: float = 1.0) -> None:
        widgets.percent_input(label, opened, f"checks.next_study.{name}", least, figures.get(name))

    keywords = widgets.editing(opened, "checks.next_study.goal")
    st.radio("The next study should", list(_GOALS), format_func=_GOALS.__getitem__, horizontal=True, **keywords)
    with st.container(horizontal=True):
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
    show_section(result, sample_size_section(in_percent, study))
    from_this_study = replace(
        NextStudy(), goal=study.goal, margin=study.margin, power=study.power, auc_margin=study.auc_margin
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        offer_for_report(opened, "with_sample_size")
        if study == from_this_study:
            text.caption("The expected figures are this study's. They tend to be hopeful, so try lower ones too.")
        else:
            st.button("Fill in from this study", on_click=opened.set, args=("checks.next_study", from_this_study))
