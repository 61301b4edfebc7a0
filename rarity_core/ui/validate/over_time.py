"""The threshold by day, week or month, and the capacity of each."""

from dataclasses import replace
from functools import partial

import streamlit as st

from rarity_core.data.columns import is_date
from rarity_core.data.time.calendars import Period
from rarity_core.live.charts.validation import period_chart
from rarity_core.project.open_project import OpenProject
from rarity_core.report.sections import queue
from rarity_core.report.sections.section import Section
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui import shell
from rarity_core.ui.parts import downloads, text, widgets
from rarity_core.ui.parts.live_chart import at_threshold, can_be_live
from rarity_core.ui.parts.part_chart import show_part_chart
from rarity_core.ui.parts.sections import show_figure
from rarity_core.ui.parts.top import Top
from rarity_core.ui.session.browser_tab import workspace


def has_dates(opened: OpenProject) -> bool:
    table = opened.file_table()
    names = table.frame.columns[:200]
    looks_dated = opened.cache("has dates", opened.project.source, lambda: any(is_date(table, name) for name in names))
    return looks_dated or opened.roles().date is not None


def _ask_for_dates(opened: OpenProject) -> None:
    text.plain("With a column of dates, this shows the alerts, precision, recall and money by day, week or month.")
    if st.button("Choose the column of dates"):
        workspace().edit_columns_of(opened)
        workspace().views["shows more roles"] = True
        shell.go_to("data")


def _keep_within(opened: OpenProject) -> None:
    opened.set("decision", opened.project.decision.within_capacity(opened.analysis(), "always"))


def _capacity(opened: OpenProject, result: Evaluation) -> None:
    capacity = result.scores[0].capacity
    assert capacity
    section = queue.capacity_section(result)
    assert section.answer
    text.answer(section.answer.headline, section.answer.detail)
    text.results(section.tables[0])
    with st.container(horizontal=True, vertical_alignment="center"):
        text.caption(section.caption)
        is_kept_within = opened.point().origin == "rule" and opened.project.decision.rule.within_capacity == "always"
        if capacity.periods_over and capacity.safe_threshold is not None and not is_kept_within:
            st.button("Keep within the capacity", on_click=_keep_within, args=(opened,))


def _periods_on_offer(opened: OpenProject) -> list[Period]:
    analysis = opened.analysis()
    own = opened.project.decision.period_of_capacity(analysis)
    assert analysis.calendars and own
    return list(dict.fromkeys((*analysis.calendars.periods, opened.period(), own)))


def _choose_period(opened: OpenProject) -> None:
    def view_by(period: Period) -> None:
        decision = opened.project.decision.with_settled_capacity(opened.analysis())
        opened.set("decision", replace(decision, period=period))

    keywords = widgets.bound(f"period-{opened.key}", opened.period(), view_by)
    st.selectbox("Show by", _periods_on_offer(opened), format_func=str.capitalize, width=130, **keywords)


def _choose_capacity(opened: OpenProject) -> None:
    own = opened.project.decision.period_of_capacity(opened.analysis())

    def set_reviews(reviews: int | None) -> None:
        opened.set("decision", opened.project.decision.with_capacity(reviews, own))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        keywords = widgets.bound(f"capacity-{opened.key}", opened.project.decision.capacity, set_reviews)
        st.number_input("Capacity, in reviews", 1, value=None, placeholder="No limit", width=200, **keywords)
        keywords = widgets.bound(f"reviews-each-{opened.key}", own, partial(opened.set, "decision.capacity_period"))
        st.selectbox("Each", _periods_on_offer(opened), format_func=str.capitalize, width=130, **keywords)


def _show_table(result: Evaluation, section: Section) -> None:
    with at_threshold("period table"):
        downloads.offer_csv("These periods", "periods.csv", result.periods())
        text.results(section.tables[0])
        text.caption(section.caption)


def show_over_time(opened: OpenProject) -> None:
    if opened.roles().date is None:
        _ask_for_dates(opened)
        return
    top = Top("periods")
    with top.side:
        _choose_period(opened)
    picture = st.container()
    _choose_capacity(opened)  # before any refusal, which its period may be the cause of

    result = opened.evaluation_of_first()
    section = queue.period_section(result)
    periods = result.scores[0].periods
    assert section.answer and periods
    top.answer(section.answer)
    with picture:
        text.notes(note for note in result.notes if note.code in ("undated_rows", "stray_dates"))
        if can_be_live(opened):
            show_part_chart(opened, "periods", result, period_chart, len(periods.cells))
        else:
            for column, key in zip(st.columns(len(section.figures)), section.figures, strict=True):
                with column:
                    show_figure(result, section, key)
        caption = "Labels that are still to come can make the latest periods look different."
        if result.request.assumptions.prevalence:
            caption += " Each period is as observed, not at the assumed prevalence."
        text.caption(caption)
    if result.scores[0].capacity:
        with at_threshold("capacity"):
            _capacity(opened, result)
    widgets.folded("Every period, as a table", lambda: _show_table(result, section))
