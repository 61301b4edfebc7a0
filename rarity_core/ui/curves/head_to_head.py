"""The score in view against another, case by case."""

import streamlit as st

from rarity_core.figures import checks as figures
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.live.charts.head_to_head import head_to_head_chart
from rarity_core.live.payload import sent_rows
from rarity_core.messages import counted
from rarity_core.project.open_project import OpenProject
from rarity_core.report.sections.markers import disagreement_frame, head_to_head_section
from rarity_core.report.sections.section import Section
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.curves.margin import show_margin
from rarity_core.ui.parts import downloads, text, widgets
from rarity_core.ui.parts.live_chart import CHOICES, at_threshold, can_be_live, show_live_chart
from rarity_core.ui.parts.sections import offer_for_report

_MOST_LISTED = 1_000
_MATCHES = {
    "alerts": "Both flag as many cases",
    "sensitivity": "Both find as many positives",
    "own": "Each keeps its own threshold",
}


def _choose_pair(opened: OpenProject) -> str:
    """It returns the rival. A live chart has its own box for the first score."""
    first, *others = (ranking.column for ranking in opened.rankings_in_view())
    names = {ranking.column: ranking.name for ranking in opened.analysis().rankings}
    rival = opened.project.checks.rival if opened.project.checks.rival in others else others[0]
    with st.container(horizontal=True, vertical_alignment="bottom", key=CHOICES if can_be_live(opened) else None):
        if not can_be_live(opened):
            keywords = widgets.bound(f"first-{opened.key}", first, lambda new: opened.set("decision.active", new))
            st.selectbox("Score", list(names), format_func=names.__getitem__, width=240, **keywords)
        if len(others) > 1:
            keywords = widgets.bound(f"rival-{opened.key}", rival, lambda new: opened.set("checks.rival", new))
            st.selectbox("Against", others, format_func=names.__getitem__, width=240, **keywords)
        if not opened.point().is_by_segment:  # several thresholds cannot be moved to match
            keywords = widgets.editing(opened, "checks.match")
            st.selectbox("How to compare", list(_MATCHES), format_func=_MATCHES.__getitem__, width=240, **keywords)
    return rival


def _show_live(opened: OpenProject, result: Evaluation, section: Section) -> None:
    found, ranking = result.head_to_head, opened.ranking()
    assert found and section.answer
    chart = head_to_head_chart(found, ranking.sweep, sent_rows(opened.analysis(), ranking, opened.project.decision))
    chart["detail"] = "" if found.thresholds[0] is None else section.answer.detail
    pair = [each for each in result.analysis.rankings if each.column in (found.a.column, found.b.column)]
    chart["shared"] = "" if have_same_rows(pair) else f"On the {found.rows:,} cases that have both scores."
    show_live_chart(opened, "head_to_head", chart, figures=())


def _show_disagreements(result: Evaluation) -> None:
    assert result.head_to_head
    frame = disagreement_frame(result, result.head_to_head)
    if frame.empty:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        cut = f" The first {_MOST_LISTED:,} are listed." if len(frame) > _MOST_LISTED else ""
        text.plain(f"They disagree on {counted(len(frame), 'row')}, the positives first.{cut}")
        downloads.offer_rows("These rows", "disagreements", frame)
    text.table(frame.head(_MOST_LISTED), numbered=True, height=250)


def _show_more(opened: OpenProject, result: Evaluation, section: Section) -> None:
    with at_threshold("head-to-head"):
        text.results(section.tables[0])
        text.caption(section.caption)
        _show_disagreements(result)
        show_margin(opened, result)
    offer_for_report(opened, "with_head_to_head")


def show_head_to_head(opened: OpenProject) -> None:
    result = opened.evaluation(rival=_choose_pair(opened), match=opened.project.checks.match)
    section = head_to_head_section(result)
    assert result.head_to_head and section.answer
    if can_be_live(opened):
        _show_live(opened, result, section)
    else:
        text.answer(section.answer.headline, section.answer.detail)
        widgets.chart(figures.head_to_head(result.head_to_head), "head-to-head", "The cases that each score flags")
    widgets.folded("Intervals, cases and non-inferiority", lambda: _show_more(opened, result, section))
