"""Each score in each subgroup."""

from dataclasses import replace

import streamlit as st

from rarity_core.figures.parts import subgroups
from rarity_core.inference.tests.subgroups import MAX_GROUPS
from rarity_core.project.open_project import OpenProject
from rarity_core.report.sections.validation import subgroup_section
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.validate.gaps import show_gaps

_ACCURACY = "Accuracy"
_GAPS = "Gaps and fairness"


def subgroup_columns(opened: OpenProject) -> list[str]:
    """Any segment column first, and then those with the fewest values."""
    roles = opened.analysis().roles
    head = opened.analysis().frame.iloc[:10_000]
    unfit = (roles.label, roles.count, *roles.scores, *opened.analysis().data.table.mixed)
    others = [name for name in head.columns if name not in unfit]
    sizes = {name: head[name].nunique() for name in others}
    if roles.segment and opened.project.columns.bands:
        sizes[roles.segment] = len(opened.project.columns.bands) + 1
    columns = [name for name in others if 1 < sizes[name] <= MAX_GROUPS]
    return sorted(columns, key=lambda name: (name != roles.segment, sizes[name]))


def choose_columns(opened: OpenProject, columns: list[str], column: str) -> str | None:
    """The boxes for a column of subgroups, and for one to cross it with. It returns the latter."""
    others = [name for name in columns if name != column]
    crossed = opened.project.checks.crossed_with
    crossed = crossed if crossed in others else None
    title = opened.table().title

    def choose(first: str, second: str | None) -> None:
        second = None if second == first else second
        opened.set("checks", replace(opened.project.checks, subgroup=first, crossed_with=second))

    keywords = widgets.bound(f"split-{opened.key}", column, lambda new: choose(new, crossed))
    st.selectbox("Split by", columns, format_func=title, width=220, **keywords)
    if others:
        keywords = widgets.bound(f"crossed-{opened.key}", crossed, lambda new: choose(column, new))
        st.selectbox("And by", others, None, title, placeholder="No second column", width=220, **keywords)
    return crossed


def show_subgroups(opened: OpenProject) -> None:
    columns = subgroup_columns(opened)
    if not columns:
        text.plain(f"This table has no other column with from 2 to {MAX_GROUPS} values, such as sex or site.")
        return
    chosen = opened.project.checks.subgroup
    column = chosen if chosen in columns else columns[0]

    def report(is_wanted: bool) -> None:
        opened.set("checks.subgroup", column)
        opened.set("report.with_subgroups", is_wanted)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        crossed = choose_columns(opened, columns, column)
        view = widgets.segments("Subgroup view", [_ACCURACY, _GAPS], _GAPS if opened.roles().segment else None)
        is_reported = opened.project.report.with_subgroups and chosen == column
        st.checkbox("Put this in the report", **widgets.bound(f"report-subgroups-{opened.key}", is_reported, report))
    if view == _GAPS:
        show_gaps(opened, opened.evaluation_of_first(subgroup=column, crossed_with=crossed))
    else:
        _show_accuracy(opened.evaluation(subgroup=column, crossed_with=crossed))


def _show_accuracy(result: Evaluation) -> None:
    section = subgroup_section(result)
    assert section.answer
    text.answer(section.answer.headline, section.answer.detail)
    for place, (score, table) in enumerate(zip(result.scores, section.tables, strict=True)):
        left, right = st.columns([1, 2], gap="medium")
        with left:
            figure = subgroups(result, place).update_layout(height=350)
            widgets.chart(figure, f"subgroups-{place}", f"The ROC curve of {score.name} in each subgroup")
        with right:
            text.results(table)
            if place == 0:
                text.caption(section.caption)
