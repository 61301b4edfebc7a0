"""The table of the patients' characteristics, beside the choice of its columns."""

import streamlit as st

from rarity_core.project.open_project import OpenProject
from rarity_core.report.characteristics.columns import possible_columns
from rarity_core.report.characteristics.section import listed_columns
from rarity_core.report.contents import Report
from rarity_core.ui.parts import text, widgets

_MOST_OFFERED = 300


def show_characteristics(opened: OpenProject, report: Report) -> None:
    result = report.evaluation
    assert result
    chosen = listed_columns(result, report.checks.characteristics) if report.settings.with_characteristics else []
    possible = opened.cache("characteristics", result.analysis, lambda: possible_columns(result, _MOST_OFFERED))

    def choose(columns: list[str]) -> None:
        opened.set("report.with_characteristics", bool(columns))
        opened.set("checks.characteristics", tuple(columns) or None)

    left, right = st.columns([1, 2], gap="large")
    with left:
        st.multiselect(
            "Columns that describe the patients",
            list(dict.fromkeys((*possible, *chosen))),
            format_func=result.analysis.data.table.title,
            placeholder="None, and no such table",
            **widgets.bound(f"characteristics-{opened.key}", chosen, choose),
        )
        text.caption(
            "Add age, sex and whatever else readers need. A saved project then holds those columns too. IDs, names, "
            "dates and free text are not offered."
        )
    with right:
        for section in (each for each in report.sections if each.key == "characteristics"):
            for table in section.tables:
                text.results(table)
            text.caption(section.caption)
