"""Each score in each subgroup."""

from dataclasses import replace

import streamlit as st

from rarity_core.figures.parts import subgroups
from rarity_core.inference.tests.subgroups import MAX_GROUPS
from rarity_core.live.charts.validation import subgroup_chart
from rarity_core.messages import Conclusion
from rarity_core.project.open_project import OpenProject
from rarity_core.report import tables
from rarity_core.report.sections.section import Section
from rarity_core.report.sections.validation import OF_SMALL_SUBGROUPS, subgroup_section
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.live_chart import at_threshold, can_be_live
from rarity_core.ui.parts.part_chart import show_part_chart
from rarity_core.ui.parts.top import Top
from rarity_core.ui.validate.gaps import show_gaps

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


def _choose(opened: OpenProject, first: str, second: str | None) -> None:
    second = None if second == first else second
    opened.set("checks", replace(opened.project.checks, subgroup=first, crossed_with=second))


def _crossed(opened: OpenProject, columns: list[str], column: str) -> str | None:
    crossed = opened.project.checks.crossed_with
    return crossed if crossed in columns and crossed != column else None


def _choose_first(opened: OpenProject, columns: list[str], column: str) -> None:
    crossed = _crossed(opened, columns, column)
    keywords = widgets.bound(f"split-{opened.key}", column, lambda new: _choose(opened, new, crossed))
    st.selectbox("Split by", columns, format_func=opened.table().title, width=220, **keywords)


def _choose_second(opened: OpenProject, columns: list[str], column: str) -> None:
    if others := [name for name in columns if name != column]:
        crossed = _crossed(opened, columns, column)
        keywords = widgets.bound(f"crossed-{opened.key}", crossed, lambda new: _choose(opened, column, new))
        st.selectbox("And by", others, None, opened.table().title, placeholder="None", width=220, **keywords)


def choose_columns(opened: OpenProject, columns: list[str], column: str) -> None:
    """The boxes for a column of subgroups, and for one to cross it with."""
    _choose_first(opened, columns, column)
    _choose_second(opened, columns, column)


def _offer_more(opened: OpenProject, columns: list[str], column: str) -> None:
    def report(is_wanted: bool) -> None:
        opened.set("checks.subgroup", column)
        opened.set("report.with_subgroups", is_wanted)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        _choose_second(opened, columns, column)
        is_reported = opened.project.report.with_subgroups and opened.project.checks.subgroup == column
        st.checkbox("Put this in the report", **widgets.bound(f"report-subgroups-{opened.key}", is_reported, report))


def _plain_answer(result: Evaluation, answer: Conclusion) -> Conclusion:
    """The chart also shows the PPV, which differs wherever the prevalence does, and is not tested."""
    if OF_SMALL_SUBGROUPS not in answer.detail:
        return Conclusion(answer.headline)
    sensitivity, ppv = (tables.phrase_of(key, result) for key in ("sensitivity", "ppv"))
    headline = f"{answer.headline.removesuffix('.')} in AUC, {sensitivity} or specificity."
    return Conclusion(headline, f"Their {ppv} is not tested. {OF_SMALL_SUBGROUPS}")


def _show_tables(section: Section) -> None:
    assert section.answer
    with at_threshold("subgroup tables"):
        for table in section.tables:
            text.results(table, is_snug=True)
        text.caption(f"{section.caption} {section.answer.detail}")


def show_subgroups(opened: OpenProject) -> None:
    columns = subgroup_columns(opened)
    if not columns:
        text.plain(f"This table has no other column with from 2 to {MAX_GROUPS} values, such as sex or site.")
        return
    checks = opened.project.checks
    column = checks.subgroup if checks.subgroup in columns else columns[0]
    crossed = _crossed(opened, columns, column)
    top = Top("subgroups")
    with top.side:
        _choose_first(opened, columns, column)
    picture = st.container()
    _offer_more(opened, columns, column)  # before any refusal, which a second column may be the cause of

    result = opened.evaluation(subgroup=column, crossed_with=crossed)
    found = result.scores[0].subgroups
    section = subgroup_section(result)
    assert found and section.answer
    top.answer(_plain_answer(result, section.answer))
    with picture:
        if can_be_live(opened):
            show_part_chart(opened, "subgroups", result, subgroup_chart, len(found.groups) + 1)
        else:
            widgets.chart(subgroups(result), "subgroups", f"The ROC curve of {found.score} in each subgroup")
    widgets.folded("AUCs, counts and p-values", lambda: _show_tables(section), not can_be_live(opened))

    def show_own_gaps() -> None:
        with at_threshold("gaps"):
            show_gaps(opened, opened.evaluation_of_first(subgroup=column, crossed_with=crossed))

    widgets.folded(_GAPS, show_own_gaps, bool(opened.roles().segment))
