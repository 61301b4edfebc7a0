"""Which rows were in view when a threshold was set, and whether the test rows were among them."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.conditions import Condition
from rarity_core.data.rows import RowChoices, split
from rarity_core.data.table import Table
from rarity_core.messages import InputError, Note, joined
from rarity_core.results.evaluation import Evaluation, Exposure

TEST_SEEN = "test_seen"
_WORDS: dict[Exposure, str] = {
    "all": "chosen after {cases} had been seen, so they are not an independent test.",
    "some": "chosen after some of {cases} had been seen, so they are not an independent test.",
    "unknown": "set earlier, and the project does not record whether {cases} had been seen by then.",
}


@dataclass(frozen=True)
class Seen:
    """The rows of a file that passed its filter and were not held out. Without a file's name, nothing is known.

    A second file is known by its `digest` and its `sheet`, since its name may change.
    """

    file: str = ""
    rows: RowChoices = field(default_factory=RowChoices)
    digest: str = ""
    sheet: str | None = None

    @classmethod
    def of_second(cls, digest: str, table: Table) -> "Seen":
        return cls(table.name, digest=digest, sheet=table.reading.sheet)

    @classmethod
    def of(cls, table: Table | None) -> "Seen":
        if table is None:
            return cls()
        where, test_where = (tuple(map(Condition.parse, table.made_by(step))) for step in ("where", "test-where"))
        return cls(table.name, RowChoices(where, test_where))


def _places(part: Table) -> NDArray[np.intp]:
    return np.arange(len(part.frame)) if part.origins is None else part.origins


def exposure_of(whole: Table, rows: RowChoices, views: tuple[Seen, ...]) -> Exposure | None:
    """How many of the test rows were in any of these views. None if no test row was."""
    _, test = split(whole, rows)
    assert test
    was_seen = np.zeros(len(test.frame), dtype=bool)
    is_unknown = False
    for view in (each for each in views if not each.digest):
        try:
            inside = np.isin(_places(test), _places(split(whole, view.rows)[0]))
        except InputError:  # its conditions do not fit these data
            is_unknown = True
            continue
        if view.file == whole.name:
            was_seen |= inside
        elif inside.any():
            is_unknown = True
    if was_seen.any():
        return "all" if was_seen.all() else "some"
    return "unknown" if is_unknown else None


def exposure_of_second(second: Seen, views: tuple[Seen, ...]) -> Exposure | None:
    """Another file of the same name may be a corrected copy, or next month's."""
    of_sheet = [view for view in views if view.digest and view.sheet == second.sheet]
    if any(view.digest == second.digest for view in of_sheet):
        return "all"
    return "unknown" if any(view.file == second.file for view in of_sheet) else None


def seen_text(result: Evaluation) -> str:
    """Which thresholds are not independent of the test rows. Empty if all are."""
    sentences = []
    is_second = result.test and not result.test.analysis.data.table.part
    for exposure, pattern in _WORDS.items():
        words = pattern.format(cases="the second file's cases" if is_second else "the test rows")
        names = [score.name for score in result.scores if result.seen_by.get(score.column) == exposure]
        if names and result.classes:
            sentences.append(f"The decision among the classes was {words}")
        elif len(names) == 1:
            sentences.append(f"The threshold of {names[0]} was {words}")
        elif names:
            sentences.append(f"The thresholds of {joined(names, 99)} were {words}")
    return " ".join(sentences)


def with_exposures(result: Evaluation, exposures: list[tuple[str, Exposure | None]]) -> Evaluation:
    """`result` has a test, which gains a note if a threshold saw its rows."""
    found = tuple((column, exposure) for column, exposure in exposures if exposure and column in result.tested)
    if not (found and result.test):
        return result
    note = Note(TEST_SEEN, seen_text(replace(result, exposures=found)))
    return replace(result, exposures=found, test=replace(result.test, notes=(note, *result.test.notes)))
