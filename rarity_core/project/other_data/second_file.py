"""A second file, on which the first one's thresholds are tested."""

from collections.abc import Collection
from dataclasses import replace

from rarity_core.data.labels import Classes, Positive, classes_of, require_two
from rarity_core.data.limits import NoMemoryError
from rarity_core.data.multilabel.rows import with_pairs
from rarity_core.data.reshaping import ClassColumns, stacked, stacked_names
from rarity_core.data.scores import Roles
from rarity_core.data.table import ReadOptions, Table
from rarity_core.evaluation.proposal import propose_count
from rarity_core.messages import InputError, Note, listed, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Project, SecondFile, Source

_STACKED = "value"  # what the measurements of two such columns are called together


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
    order = tuple((name, words) for column, words in first.order for name in _columns_for(project, column))
    if not second.reads_as_first:
        return replace(second.source.reading, order=order)
    reading = replace(first, sheet=second.source.reading.sheet, missing_in=(), order=order)
    if not first.missing_in:
        return reading
    try:
        table = file.table(replace(second.source, reading=reading))
    except NoMemoryError:
        raise
    except InputError:
        return reading
    renamed = [(name, value) for column, value in first.missing_in for name in _columns_for(project, column)]
    return replace(reading, missing_in=tuple((column, value) for column, value in renamed if table.has(column)))


def _columns_for(project: Project, column: str) -> tuple[str, ...]:
    """Where the second file has the values of a column of the first: in one column, or in one for each class."""
    second = project.second_file
    assert second
    name = column_for(second, project.columns, column)
    classes = second.source.classes
    return (classes.cases, classes.controls) if classes and name == _STACKED else (name,)


def unstacked_table(project: Project, file: DataFile) -> Table:
    """With the file's own columns."""
    assert project.second_file
    return file.table(replace(project.second_file.source, reading=second_reading(project, file)))


def class_columns(project: Project, table: Table) -> ClassColumns | None:
    """The second file's column for each class: those that the user named, or the same as the first file's."""
    second = project.second_file
    assert second
    first = project.source.classes
    if second.source.classes or not first:
        return second.source.classes
    cases, controls = (heading_for(second, project.columns, table, name) for name in (first.cases, first.controls))
    return ClassColumns(cases, controls, first.are_counts) if cases and controls else None


def second_table(project: Project, file: DataFile, reading: ReadOptions | None = None) -> Table:
    assert project.second_file
    source = replace(project.second_file.source, reading=reading or second_reading(project, file))
    table = file.table(source)
    classes = class_columns(project, table)
    return file.shapes("shaped", (table, classes), lambda: stacked(table, classes), keep=2) if classes else table


def with_class_columns(project: Project, file: DataFile, cases: str, controls: str) -> SecondFile:
    """The two columns hold counts if the file has the first one's score beside them, and else that score's values."""
    second = project.second_file
    assert second
    table = unstacked_table(project, file)
    first = project.columns
    score = project.decision.active if project.decision.active in first.scores else first.scores[0]
    names = (table.real_name(cases), table.real_name(controls))
    classes = ClassColumns(*names, are_counts=heading_for(second, first, table, score) not in (None, *names))
    label, value = stacked_names(table, classes)
    second = replace(second, source=replace(second.source, classes=classes), label=label, positive=classes.cases)
    return replace(second, count=value) if classes.are_counts else replace(second, count="", scores=((score, value),))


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


def with_present_class(roles: Roles, classes: Classes) -> Roles:
    """Among several classes the positive one is only the one in view, so another can stand in for it."""
    positive = present_positive(classes, roles.positive)
    if positive is None or (isinstance(positive, tuple) and len(positive) == len(classes.names)):
        positive = classes.proposed_positive()
    own = [column for name, column in roles.class_scores if classes.find(name) == classes.find(positive)]
    return replace(roles, positive=positive, scores=tuple(own) or roles.scores)


def with_judged_labels(roles: Roles) -> Roles:
    """`roles` are an analysis's. A label that it could not judge has no threshold to test."""
    return with_pairs(roles, tuple(pair for pair in roles.label_scores if pair[1] in roles.scores))


def second_positive(second: SecondFile, first: Roles, table: Table) -> Positive | None:
    wanted = first.positive and second.mapping(first).positive_of(first.positive)
    if first.label_scores:  # each label finds its own
        return second.positive or wanted
    classes = require_two(classes_of(table, column_for(second, first, first.label)))
    if cases := table.made_by("cases"):
        return cases[0]
    if first.decides_classes:
        return with_present_class(replace(first, positive=wanted), classes).positive
    chosen = present_positive(classes, wanted) or present_positive(classes, first.positive)
    return chosen or classes.known_positive


def second_censored(second: SecondFile, first: Roles, table: Table) -> Positive | None:
    """Those of the first file's values for censoring that it has. Where it is coded otherwise, it needs its own."""
    if second.censored or not first.censored:
        return second.censored
    classes = classes_of(table, column_for(second, first, first.label))
    values = (first.censored,) if isinstance(first.censored, str) else first.censored
    found = tuple(value for value in values if classes.find(value) is not None)
    if not found:
        raise InputError(
            f"Its {quoted(classes.column)} holds {listed(classes.names)}, and not {listed(values)}. "
            "Say which of them is censoring.",
            {"second": {"censored": "VALUE"}},
        )
    return found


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

    def needed(name: str | None, by: str = "the follow-up time") -> str | None:
        if name and not heading(name):
            text = f"It has no column {quoted(name)}, which {by} needs. Say what it is called."
            raise InputError(text, {"renamed": {name: "NAME"}})
        return heading(name)

    mapping = second.mapping(first)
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
        reader=heading(first.reader) or first.reader,  # a file without it is refused
        censored=second_censored(second, first, table),
        time=needed(first.time),
        time_start=needed(first.time_start),
        segment=needed(first.segment, "a threshold for each segment"),
        class_scores=tuple(
            (mapping.class_name(name), needed(column, "the decision") or column) for name, column in first.class_scores
        ),
        label_scores=tuple(
            (needed(name, "the test") or name, needed(column, "the rule") or column)
            for name, column in with_judged_labels(first).label_scores
        )
        if first.label_scores
        else (),
        stages=tuple(map(mapping.stage_name, first.stages)),
        run=tuple(filter(None, map(heading, first.run))),
        confidence_in=tuple(
            (column, column_for(second, first, predicted))
            for name, predicted in first.confidence_in
            if (column := heading(name))
        ),
    )
    if roles.class_scores:
        roles = with_present_class(roles, classes_of(table, label))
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
