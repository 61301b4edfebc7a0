"""The result on other cases, whether they are test rows or a second file."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from rarity_core.live.charts.validation import tested_chart
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.overlap import NEW_ONLY, NOT_ALL_NEW
from rarity_core.project.other_data.second_doubts import NOT_FILTERED, without_answers_on_test
from rarity_core.project.other_data.tuning import frozen_again, open_tuning, unfrozen, view_of_test
from rarity_core.report.sections import classes, labels, validation
from rarity_core.report.sections.section import Section
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.live_chart import at_threshold, can_be_live
from rarity_core.ui.parts.part_chart import show_part_chart
from rarity_core.ui.parts.sections import show_section
from rarity_core.ui.parts.top import Top

_WARNING = "Once you move the threshold here, these cases are no longer an independent test."


def _take_back(opened: OpenProject) -> None:
    opened.set("new_groups_only", False)
    opened.project = without_answers_on_test(opened.project)
    if opened.project.second_file:
        opened.set("second_file.new_rows_only", False)


def _is_live(opened: OpenProject, result: Evaluation) -> bool:
    ranking = opened.ranking()
    is_in_view = result.tested[0] == ranking.column
    return can_be_live(opened) and is_in_view and not (result.labels or ranking.scores.readers)


def is_unfrozen(opened: OpenProject, result: Evaluation) -> bool:
    return open_tuning(opened.project.decision, opened.ranking(), view_of_test(opened, result)) is not None


def _offer_moving(opened: OpenProject, result: Evaluation) -> None:
    """The buttons have no callbacks, so that a move that arrives together with the click is taken first."""
    is_free = is_unfrozen(opened, result)
    label = "Back to the frozen threshold" if is_free else "Unfreeze the threshold"
    if st.button(label, icon=":material/undo:" if is_free else ":material/lock:"):
        change = frozen_again if is_free else unfrozen
        opened.set("decision", change(opened.project.decision, opened.ranking(), view_of_test(opened, result)))
        st.rerun()


def _show_tables(section: Section) -> None:
    with at_threshold("test tables"):
        for place, table in enumerate(section.tables):
            if len(table):
                text.subject(section.table_title(place))
                text.results(table, is_snug=True)
        text.caption(section.caption)


def show_tested(
    opened: OpenProject, result: Evaluation, at_work: Callable[[], object] = lambda: None, is_work_first: bool = False
) -> None:
    """`at_work` shows what else is done with these cases, above the chart or below it."""
    section = (classes if result.classes else labels if result.labels else validation).test_section(result)
    answer = section.answer
    assert answer
    # The tables show where an interval is lacking, and the sentence may tell of cases that are not new.
    notes = tuple(note for note in section.notes if note.code != "degenerate_interval" and note.text not in answer.text)
    is_live = _is_live(opened, result)
    is_free = is_live and is_unfrozen(opened, result)
    top = Top("test")
    top.answer(
        replace(answer, detail=_WARNING) if is_free and opened.ranking().column not in result.seen_by else answer
    )
    text.notes(notes, most=1 if is_live else 2)

    chart, work = st.container(), st.container()
    if is_work_first or not is_live:
        chart, work = work, chart
    with chart:
        if is_live:
            with top.side:
                _offer_moving(opened, result)
            show_part_chart(opened, "tested", result, tested_chart, 2, is_frozen=not is_free)
            widgets.folded("Every figure of the test", lambda: _show_tables(section))
        else:
            show_section(result, replace(section, answer=None, notes=()), beside=1)
    with work, at_threshold("at work"):
        at_work()
    if any(note.code in (NEW_ONLY, NOT_ALL_NEW, NOT_FILTERED) for note in section.notes):
        st.button("Ask again which cases to test on", on_click=_take_back, args=(opened,))
