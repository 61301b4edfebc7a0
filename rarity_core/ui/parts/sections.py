"""A section of the results on a page."""

from collections.abc import Callable

import streamlit as st

from rarity_core.figures.curves import FIGURES
from rarity_core.project.open_project import OpenProject
from rarity_core.report.figure_kinds import KINDS
from rarity_core.report.sections.section import Section
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import text, widgets


def show_figure(result: Evaluation, section: Section, key: str) -> None:
    draw = FIGURES.get(key) or KINDS[key].draw
    assert draw
    figure = draw(result)
    widgets.chart(figure, f"{section.title}-{key}", f"A chart of this section's figures: {key.replace('_', ' ')}")


def show_section(
    result: Evaluation, section: Section, beside: int = 2, extra: Callable[[], object] | None = None
) -> None:
    """Its answer, and then its figure with the first tables `beside` it. Any others follow below."""
    if section.answer:
        text.answer(section.answer.headline, section.answer.detail)
    text.notes(section.notes, most=2)
    side = st.container()
    if section.figures:
        left, side = st.columns(2, gap="medium")
        with left:
            show_figure(result, section, section.figures[0])
    elif section.drawings:
        left, side = st.columns(2, gap="medium")
        with left:
            widgets.chart(section.drawings[0].figure(), section.key, section.drawings[0].caption)
    with side:
        for table in section.tables[:beside]:
            text.results(table)
    for place, table in enumerate(section.tables[beside:], beside):
        if len(table):
            text.subject(section.table_title(place))
            text.results(table, is_snug=True)
    with side if len(section.tables) <= beside else st.container():
        if section.caption:
            text.caption(section.caption)
        if extra:
            extra()


def offer_for_report(opened: OpenProject, setting: str) -> None:
    st.checkbox("Put this in the report", **widgets.editing(opened, f"report.{setting}"))
