"""The threshold by day, week or month, and the capacity of each."""

import streamlit as st

from rarity_core.data.columns import is_date
from rarity_core.inference.operating_point import Cutoff
from rarity_core.inference.periods import PERIODS
from rarity_core.inference.results import Evaluation
from rarity_core.project.open_project import OpenProject
from rarity_core.report.sections import queue
from rarity_core.ui import downloads, shell, text, widgets
from rarity_core.ui.browser_tab import workspace
from rarity_core.ui.sections import show_figure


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


def _capacity(opened: OpenProject, result: Evaluation) -> None:
    capacity = result.scores[0].capacity
    assert capacity
    section = queue.capacity_section(result)
    assert section.answer
    text.answer(section.answer.headline, section.answer.detail)
    text.results(section.tables[0])
    with st.container(horizontal=True, vertical_alignment="center"):
        text.caption(section.caption)
        if capacity.periods_over and capacity.safe_threshold is not None:
            cutoff = Cutoff(capacity.safe_threshold)
            st.button("Use the threshold that stays within it", on_click=opened.set_cutoff, args=(cutoff,))


def show_over_time(opened: OpenProject) -> None:
    if opened.roles().date is None:
        _ask_for_dates(opened)
        return
    row = st.container(horizontal=True, vertical_alignment="bottom")
    period = opened.period()
    with row:
        keywords = widgets.bound(f"period-{opened.key}", period, lambda new: opened.set("decision.period", new))
        st.selectbox("By", PERIODS, format_func=str.capitalize, width=130, **keywords)

        def set_capacity(new: int | None) -> None:
            opened.set("decision.period", period)  # the capacity is for this period, whatever dates come later
            opened.set("decision.capacity", new)

        keywords = widgets.bound(f"capacity-{opened.key}", opened.project.decision.capacity, set_capacity)
        st.number_input(f"Reviews each {period}", 1, value=None, placeholder="No limit", width=200, **keywords)
    result = opened.evaluation_of_first()
    section = queue.period_section(result)
    assert section.answer
    with row:
        downloads.offer_csv("These periods", "periods.csv", result.periods())
    text.answer(section.answer.headline, section.answer.detail)
    text.notes(note for note in result.notes if note.code == "undated_rows")
    for column, key in zip(st.columns(len(section.figures)), section.figures, strict=True):
        with column:
            show_figure(result, section, key)
    if result.scores[0].capacity:
        _capacity(opened, result)
    text.caption(section.caption)
    widgets.folded("Every period, as a table", lambda: text.results(section.tables[0]))
