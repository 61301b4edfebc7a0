"""The score in view against another, case by case."""

import streamlit as st

from rarity_core.figures import checks as figures
from rarity_core.inference.tests.head_to_head import MATCHES
from rarity_core.messages import counted
from rarity_core.project.open_project import OpenProject
from rarity_core.report.sections.markers import disagreement_frame, head_to_head_section
from rarity_core.ui.parts import downloads, text, widgets
from rarity_core.ui.parts.sections import offer_for_report

_MOST_LISTED = 1_000


def show_head_to_head(opened: OpenProject) -> None:
    rankings = opened.rankings_in_view()
    names = {ranking.column: ranking.name for ranking in opened.analysis().rankings}
    others = [ranking.column for ranking in rankings[1:]]
    checks = opened.project.checks
    rival = checks.rival if checks.rival in others else others[0]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        keywords = widgets.bound(
            f"first-{opened.key}", rankings[0].column, lambda new: opened.set("decision.active", new)
        )
        st.selectbox("Score, at its threshold", list(names), format_func=names.__getitem__, width=240, **keywords)
        keywords = widgets.bound(f"rival-{opened.key}", rival, lambda new: opened.set("checks.rival", new))
        st.selectbox("Against", others, format_func=names.__getitem__, width=240, **keywords)
        if not opened.point().is_by_segment:  # several thresholds cannot be moved to match
            keywords = widgets.editing(opened, "checks.match")
            st.selectbox("At", list(MATCHES), format_func=MATCHES.__getitem__, width=220, **keywords)
        offer_for_report(opened, "with_head_to_head")
    result = opened.evaluation(rival=rival, match=checks.match)
    found = result.head_to_head
    assert found
    if found.thresholds[0] is None:
        text.plain(f"{found.a.name} flags nothing. Give it a threshold on the Threshold page, or choose another score.")
        return
    section = head_to_head_section(result)
    assert section.answer
    text.answer(section.answer.headline, section.answer.detail)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        widgets.chart(figures.head_to_head(found), "head-to-head", "The cases that one score flags, or both")
    with right:
        text.results(section.tables[0])
        text.caption(section.caption)
    frame = disagreement_frame(result, found)
    if frame.empty:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        cut = f" The first {_MOST_LISTED:,} are listed." if len(frame) > _MOST_LISTED else ""
        text.plain(f"They disagree on {counted(len(frame), 'row')}, the positives first.{cut}")
        downloads.offer_rows("These rows", "disagreements", frame)
    text.table(frame.head(_MOST_LISTED), numbered=True, height=250)
