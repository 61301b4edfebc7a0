"""A second file, on which the first one's thresholds are tested."""

from collections.abc import Collection
from dataclasses import replace

from rarity_core.data.labels import Classes, Positive, classes_of, require_two
from rarity_core.data.scores import Roles
from rarity_core.data.table import ReadOptions, Table
from rarity_core.evaluation.proposal import propose_count
from rarity_core.messages import InputError, Note, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Project, SecondFile, Source


def column_for(second: SecondFile, first: Roles, name: str) -> str:
    """What a column of the first file is called in the second."""
    return second.mapping(first).heading(name)


def heading_for(second: SecondFile, first: Roles, table: Table, name: str | None) -> str | None:
    """The same, as the second file spells it. None if it has no such column."""
    column = name and column_for(second, first, name)
    return table.real_name(column) if column and table.has(column) else None


def second_reading(project: Project, file: DataFile) -> ReadOptions:
    """The first file's options, less the missing values of columns that this one lacks; or else its own.

    Ratings always have the first file's order, so that a threshold means the same in both.
    """
    second = project.second_file
    assert second
    first = project.source.reading
    order = tuple((column_for(second, project.columns, column), words) for column, words in first.order)
    if not second.reads_as_first:
        return replace(second.source.reading, order=order)
    reading = replace(first, sheet=second.source.reading.sheet, missing_in=(), order=order)
    if not first.missing_in:
        return reading
    try:
        table = file.table(replace(second.source, reading=reading))
    except InputError:
        return reading
    renamed = [(column_for(second, project.columns, column), value) for column, value in first.missing_in]
    return replace(reading, missing_in=tuple((column, value) for column, value in renamed if table.has(column)))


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


def positive_among(classes: Classes, wanted: Positive | None) -> Positive | None:
    """What another file calls the positive class: the same if it can, and else the "yes" of a pair such as 1 and 0."""
    return present_positive(classes, wanted) or classes.known_positive


def second_positive(second: SecondFile, first: Roles, table: Table) -> Positive | None:
    classes = require_two(classes_of(table, column_for(second, first, first.label)))
    return present_positive(classes, second.positive) or positive_among(classes, first.positive)


def second_count(second: SecondFile, first: Roles, table: Table) -> str | None:
    if second.count is not None:
        return second.count or None
    own = heading_for(second, first, table, first.count)
    return own or propose_count(table, table.real_name(column_for(second, first, first.label)))


def second_roles(
    second: SecondFile, first: Roles, table: Table, derived: Collection[str]
) -> tuple[Roles, tuple[str, ...]]:
    """The second file's roles, and the first file's name for each of its scores. Scores that it lacks are left out.

    `derived` are the scores that can be computed from its columns.
    """

    def heading(name: str | None) -> str | None:
        return name if name in derived else heading_for(second, first, table, name)

    label = heading(first.label)
    if label is None:
        raise InputError(f"It has no column {quoted(column_for(second, first, first.label))}. Choose its label.")
    tested: dict[str, str] = {}  # the first file's name, by the column here
    for name in first.scores:
        if column := heading(name):
            tested.setdefault(column, name)
    if not tested:
        raise InputError(f"It has no column {quoted(first.scores[0])}. Choose its score.")
    roles = replace(
        first,
        label=label,
        scores=tuple(tested),
        positive=second_positive(second, first, table),
        lower=tuple(column for column, name in tested.items() if name in first.lower),
        count=second_count(second, first, table),
        group=heading(first.group),
        weight=heading(first.weight),
        amount=heading(first.amount),
        date=heading(first.date),
        audit=heading(first.audit),
        confidence_in=tuple(
            (column, column_for(second, first, predicted))
            for name, predicted in first.confidence_in
            if (column := heading(name))
        ),
    )
    return roles, tuple(tested.values())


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
