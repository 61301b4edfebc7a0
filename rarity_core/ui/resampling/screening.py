"""Screening the whole catalogue."""

import streamlit as st

from rarity_core import startup
from rarity_core.figures.comparison import roc_space
from rarity_core.project.open_project import OpenProject
from rarity_core.project.question import search_question
from rarity_core.report.comparison_tables import SCREENING_CAVEAT, screening_table
from rarity_core.ui import text, widgets
from rarity_core.ui.resampling.progress import watch
from rarity_core.ui.workspace import Workspace

WHAT_WORKS = "What works?"
_BUDGETS: dict[float, str] = {20: "20 seconds", 60: "1 minute", 180: "3 minutes", 600: "10 minutes", 3600: "1 hour"}


def search_button(space: Workspace, opened: OpenProject) -> None:
    if not st.button("What works on my data?", help="Try every method for about a minute, and test the winner fairly."):
        return
    space.views["resampling"] = WHAT_WORKS
    comparisons = opened.comparisons
    earlier = comparisons.search(opened.project)
    job = comparisons.job("search")
    is_answered = earlier and earlier.question == search_question(opened.project)
    if not is_answered and (job is None or job.done):
        comparisons.start_search(opened.project, startup.workers)


def show_screening(opened: OpenProject) -> None:
    comparisons = opened.comparisons
    answer = st.container()
    left, right = st.columns([6, 5], gap="medium")
    with right, st.container(horizontal=True, vertical_alignment="bottom"):
        budgets = {opened.project.search.budget: f"{opened.project.search.budget:g} seconds", **_BUDGETS}
        keywords = widgets.editing(opened, "search.budget")
        st.selectbox("Time to spend", sorted(budgets), format_func=budgets.__getitem__, width=160, **keywords)
        if st.button("Try every method"):
            comparisons.start_search(opened.project, startup.workers)
    if job := comparisons.job("search"):
        with answer:
            watch(job, "screening", "")
    search = comparisons.search(opened.project)
    if search is None:
        with left:
            text.plain(
                "This tries every method that suits your data, the quick ones first. The best of seventy always looks "
                "better than it is, so the winner is then tested on rows that had no part in the choice."
            )
        return
    found = search.result
    with answer:
        if search.question != search_question(opened.project):
            text.caption("Your choices have changed. This is the earlier search.")
        text.answer(found.verdict.headline, found.verdict.detail)
        text.notes(found.notes, most=2)
    with left:
        widgets.chart(roc_space(found.comparison, (), None), "map", "Every method's operating point, by family")
    with right:
        learner, reached = found.protocol.context().learner.name.lower(), "Every method that applies was reached. "
        text.caption(
            f"With the learner {learner}, in {found.seconds:.0f} seconds. {reached * (not found.not_reached)}"
            + SCREENING_CAVEAT
        )
        with st.container(height=330, border=False):
            text.results(screening_table(found), text_columns=2)
