"""A second file, on which the first one's thresholds are tested."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd

from rarity_core.data.labels import Classes, Positive, classes_of, require_two
from rarity_core.data.scores import Roles
from rarity_core.data.table import ReadOptions, Table
from rarity_core.evaluation.proposal import propose_count
from rarity_core.messages import InputError, Note, listed, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Project, SecondFile, Source

REPEATS_ROWS = "test_repeats_rows"
_FEWEST_REPEATS = 5
_MOST_COMPARED = 10  # columns


def column_for(second: SecondFile, first: Roles, name: str) -> str:
    """What a column of the first file is called in the second."""
    if name == first.label and second.label:
        return second.label
    return dict(second.scores).get(name, name)


def second_reading(project: Project, file: DataFile) -> ReadOptions:
    """The first file's options, less the missing values of columns that this one lacks; or else its own."""
    second = project.second_file
    assert second
    if not second.reads_as_first:
        return second.source.reading
    first = project.source.reading
    reading = replace(first, sheet=second.source.reading.sheet, missing_in=())
    if not first.missing_in:
        return reading
    try:
        columns = file.table(replace(second.source, reading=reading)).frame.columns
    except InputError:
        return reading
    renamed = [(column_for(second, project.columns, column), value) for column, value in first.missing_in]
    return replace(reading, missing_in=tuple((column, value) for column, value in renamed if column in columns))


def second_table(project: Project, file: DataFile) -> Table:
    assert project.second_file
    return file.table(replace(project.second_file.source, reading=second_reading(project, file)))


def proposed_second_file(project: Project, first: Table, name: str, file: DataFile) -> SecondFile:
    """A file that comes back keeps its choices. The first file's own workbook opens on another sheet."""
    earlier = project.second_file
    if earlier and earlier.source.digest == file.digest:
        return earlier
    sheet = None
    if file.digest == project.source.digest:
        sheet = next((each for each in first.reading.sheets or () if each != first.reading.sheet), None)
    return SecondFile(Source(name, file.digest, ReadOptions(sheet=sheet)))


def present_positive(classes: Classes, wanted: Positive | None) -> Positive | None:
    """Those of the positive classes that occur here."""
    places = [classes.find(name) for name in (wanted if isinstance(wanted, tuple) else filter(None, [wanted]))]
    names = tuple(classes.names[place] for place in places if place is not None)
    return names[0] if len(names) == 1 else names or None


def second_positive(second: SecondFile, first: Roles, table: Table) -> Positive | None:
    classes = require_two(classes_of(table, column_for(second, first, first.label)))
    chosen = present_positive(classes, second.positive) or present_positive(classes, first.positive)
    return chosen or classes.known_positive


def second_count(second: SecondFile, first: Roles, table: Table) -> str | None:
    if second.count is not None:
        return second.count or None
    if first.count in table.frame.columns:
        return first.count
    return propose_count(table, column_for(second, first, first.label))


def second_roles(second: SecondFile, first: Roles, table: Table) -> tuple[Roles, tuple[str, ...]]:
    """The second file's roles, and the first file's name for each of its scores. Scores that it lacks are left out."""
    label = column_for(second, first, first.label)
    if label not in table.frame.columns:
        raise InputError(f"It has no column {quoted(label)}. Choose its label.")
    tested: dict[str, str] = {}  # the first file's name, by the column here
    for name in first.scores:
        column = column_for(second, first, name)
        if column in table.frame.columns:
            tested.setdefault(column, name)
    if not tested:
        raise InputError(f"It has no column {quoted(first.scores[0])}. Choose its score.")
    lower = tuple(column for column, name in tested.items() if name in first.lower)
    positive = second_positive(second, first, table)
    count = second_count(second, first, table)
    shared = {
        role: name for role in ("group", "weight", "amount", "date") if (name := getattr(first, role)) in table.frame
    }
    return Roles(label, tuple(tested), positive, lower, count, **shared), tuple(tested.values())


def lacking_notes(first: Roles, second: Roles) -> list[Note]:
    effects = {
        "group": "its rows count as independent",
        "weight": "each of its rows counts once",
        "amount": "each miss in it costs the same",
    }
    return [
        Note("test_lacks_column", f"This file has no column {quoted(getattr(first, role))}, so {effect}.")
        for role, effect in effects.items()
        if getattr(first, role) and not getattr(second, role)
    ]


def require_other_rows(first: Table, second: Table) -> None:
    names = [name for name in second.frame.columns if name in first.frame.columns]
    if len(names) < 2 or len(first.frame) != len(second.frame):
        return
    if first.frame[names].reset_index(drop=True).equals(second.frame[names].reset_index(drop=True)):
        raise InputError(
            "It holds the same rows as the first file, so it cannot test the threshold. Choose another sheet or file."
        )


def _fingerprints(table: Table, names: Iterable[str]) -> pd.Series:
    """One number for each row. A whole number counts as its decimal, since a gap turns one into the other."""
    columns = [table.frame[name] for name in names]
    alike = [each.astype(float if pd.api.types.is_numeric_dtype(each) else str) for each in columns]
    return pd.util.hash_pandas_object(pd.concat(alike, axis=1, ignore_index=True), index=False)


def repeated_rows_notes(first: Table, second: Table, renamed: Mapping[str, str]) -> list[Note]:
    """Whether far more of the second file's rows equal a row of the first than chance would give.

    A new case matches by chance about as often as the first file's rows match each other.
    `renamed` gives the second file's heading for the first file's label and scores.
    """
    pairs = {name: renamed.get(name, name) for name in (*renamed, *first.frame.columns) if name in first.frame.columns}
    shared = [(name, other) for name, other in pairs.items() if other in second.frame.columns][:_MOST_COMPARED]
    if len(shared) < 2:
        return []
    own = _fingerprints(first, (name for name, _ in shared))
    repeats = int(_fingerprints(second, (other for _, other in shared)).isin(own).sum())
    by_chance = (own.duplicated(keep=False).sum() + _FEWEST_REPEATS) / len(own)
    if repeats < _FEWEST_REPEATS or repeats / len(second.frame) <= 2 * by_chance:
        return []
    text = (
        f"{repeats:,} of this file's {len(second.frame):,} rows equal a row of the first file in "
        f"{listed([name for name, _ in shared])}. If they are the same cases, they helped to choose the threshold, "
        "and the result is too good. Test on a file without them."
    )
    return [Note(REPEATS_ROWS, text)]
