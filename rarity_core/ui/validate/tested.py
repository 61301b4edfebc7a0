"""The result on other cases, whether they are test rows or a second file."""

from dataclasses import replace

from rarity_core.inference.results import Evaluation
from rarity_core.report.sections.validation import test_section
from rarity_core.ui.sections import show_section


def show_tested(result: Evaluation) -> None:
    section = test_section(result)
    notes = tuple(note for note in section.notes if note.code != "degenerate_interval")  # the tables show that
    show_section(result, replace(section, notes=notes), beside=1)
