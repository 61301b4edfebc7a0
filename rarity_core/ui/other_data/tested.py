"""The result on other cases, whether they are test rows or a second file."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.overlap import NEW_ONLY, NOT_ALL_NEW
from rarity_core.project.other_data.second_doubts import NOT_FILTERED, without_answers_on_test
from rarity_core.report.sections import classes, labels, validation
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import text
from rarity_core.ui.parts.sections import show_section


def _take_back(opened: OpenProject) -> None:
    opened.set("new_groups_only", False)
    opened.project = without_answers_on_test(opened.project)
    if opened.project.second_file:
        opened.set("second_file.new_rows_only", False)


def show_tested(opened: OpenProject, result: Evaluation, below_answer: Callable[[], object] = lambda: None) -> None:
    section = (classes if result.classes else labels if result.labels else validation).test_section(result)
    assert section.answer
    # The tables show where an interval is lacking, and the sentence may tell of cases that are not new.
    told = section.answer.text
    notes = tuple(note for note in section.notes if note.code != "degenerate_interval" and note.text not in told)
    text.answer(section.answer.headline, section.answer.detail)
    text.notes(notes, most=2)
    below_answer()
    show_section(result, replace(section, answer=None, notes=()), beside=1)
    if any(note.code in (NEW_ONLY, NOT_ALL_NEW, NOT_FILTERED) for note in section.notes):
        st.button("Ask again which cases to test on", on_click=_take_back, args=(opened,))
