"""Under the panel: ways to test a cut-off before relying on it."""

from functools import partial

import pandas as pd
import streamlit as st

from rarity_core.figures.parts import cut_offs
from rarity_core.inference.guarantee import guarantee_answer
from rarity_core.inference.operating_point import Cutoff
from rarity_core.inference.stability import CHOICES
from rarity_core.inference.zones import zones_of
from rarity_core.project.open_project import OpenProject
from rarity_core.report import tables
from rarity_core.ui import text, widgets
from rarity_core.ui.browser_tab import workspace
from rarity_core.ui.second_file import show_second_file


def _share(label: str, opened: OpenProject, path: str) -> None:
    st.number_input(label, 0.5, 0.999, step=0.01, format="%g", width=230, **widgets.editing(opened, path))


def _stability(opened: OpenProject) -> None:
    decision = opened.project.decision
    if opened.point().origin != "rule":
        text.plain(
            'This repeats the choice itself, so it needs a rule that can be met. Choose one under "Pick for me".'
        )
        return
    views = workspace().views
    question = (opened.key, opened.ranking().name, decision.rule, decision.assumptions, decision.intervals)
    if views.get("bootstrapped") != question:
        text.plain(
            "A cut-off looks best in the data that chose it. "
            f"Choose {decision.rule.text} again in {CHOICES:,} resamples."
        )
        st.button("Bootstrap the choice", on_click=views.update, kwargs={"bootstrapped": question})
        return
    ranking, score = opened.evaluation(stability=True).ranked[0]
    if not score.stability:
        text.plain("A class with a single row cannot be resampled.")
        return
    figure = cut_offs(score.stability, ranking, score)
    with widgets.chart_beside(figure, "cut-offs", "The thresholds that resamples chose"):
        answer = tables.stability_answer(score.stability, decision.intervals.percent)
        text.answer(answer.headline, answer.detail)
        text.results(tables.stability_table(score.stability, decision.intervals.percent))
        text.caption(
            "Apparent: in the rows that chose the threshold. Out of bag: in the rows that a resample left out, which "
            "is nearer to what new data will give. Its range is wide also because those rows are few."
        )


def _guarantee(opened: OpenProject) -> None:
    with st.container(horizontal=True):
        _share("Least sensitivity in new data", opened, "checks.guarantee.sensitivity")
        _share("Confidence", opened, "checks.guarantee.confidence")
    guarantee = opened.project.checks.guarantee
    answer, threshold = guarantee_answer(opened.ranking(), guarantee)
    text.answer(answer.headline, answer.detail)
    if threshold is None:
        return
    if opened.point().guarantee == guarantee:
        text.caption("This threshold is now in use, above and in the report.")
    elif st.button("Use this threshold"):
        opened.set_cutoff(Cutoff(threshold, "guarantee", guarantee))
        st.rerun()


def _zones(opened: OpenProject) -> None:
    with st.container(horizontal=True):
        _share("Sensitivity to rule out", opened, "checks.rule_out_sensitivity")
        _share("Specificity to rule in", opened, "checks.rule_in_specificity")
    checks = opened.project.checks
    zones = zones_of(opened.ranking(), checks.rule_out_sensitivity, checks.rule_in_specificity)
    text.answer(zones.answer.headline, zones.answer.detail)
    rows = zones.positives + zones.negatives
    table = {
        "Zone": ("Ruled in", "Between", "Ruled out"),
        "Rows": [f"{count:,.0f}" for count in rows],
        "Positives": [f"{count:,.0f}" for count in zones.positives],
        "Negatives": [f"{count:,.0f}" for count in zones.negatives],
        "Share of rows": [f"{share:.1%}" for share in rows / rows.sum()],
    }
    text.results(pd.DataFrame(table))


def show_checks(opened: OpenProject) -> None:
    st.subheader("Test this cut-off", anchor=False)
    views = {
        "Will it hold?": _stability,
        "A floor that holds": _guarantee,
        "Rule out and rule in": _zones,
        "On a second file": show_second_file,
    }
    with st.container(key="checks"):
        widgets.tabs("check", {name: partial(show, opened) for name, show in views.items()})
