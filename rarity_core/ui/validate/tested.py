"""The result on other cases, whether they are test rows or a second file."""

from dataclasses import replace

from rarity_core.inference.results import Evaluation
from rarity_core.project.second_file import REPEATS_ROWS
from rarity_core.report.sections.validation import test_section
from rarity_core.ui.sections import show_section


def show_tested(result: Evaluation) -> None:
    section = test_section(result)
    assert section.answer
    answer = section.answer
    if any(note.code == REPEATS_ROWS for note in section.notes):
        answer = replace(answer, detail="This may not be a fair test: see the note below.")
    notes = tuple(note for note in section.notes if note.code != "degenerate_interval")  # the tables show that
    show_section(result, replace(section, answer=answer, notes=notes), beside=1)
