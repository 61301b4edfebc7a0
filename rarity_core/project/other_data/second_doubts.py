"""The second file's rows: filtered as the first file's are, and asked about as those were."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from rarity_core.data.doubts import amounts, classes, repeats, weights, workbooks
from rarity_core.data.doubts.checks import doubts_about_cells
from rarity_core.data.doubts.doubt import Answer, Doubt, Edit, OpenDoubtsError
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.labels import classes_of
from rarity_core.data.multilabel.rows import positive_among, roles_of_label
from rarity_core.data.orders import new_rating_doubt
from rarity_core.data.rows import filtered
from rarity_core.data.scores import Roles
from rarity_core.data.table import ReadOptions, Table
from rarity_core.data.terms import is_categorical
from rarity_core.data.time.dates import date_doubt, for_other_dates
from rarity_core.messages import InputError, Note, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Project
from rarity_core.project.other_data import second_file
from rarity_core.project.other_data.overlap import SAME_GROUPS, SAME_ROWS
from rarity_core.project.tables.in_use import sources_in_use, terms_in_use, with_headings

FILTER = "second_file_filter"
CELLS = "second_file"  # its key goes on with that of the same doubt in a first file
NOT_FILTERED = "test_not_filtered"
_READING = "source.reading."
_ORDER = "source.reading.order"  # both files always have the same
_OF_VALUES = {f"{_READING}{name}" for name in ("missing_in", "lowest", "highest", "zero")}


def without_answers_on_test(project: Project) -> Project:
    """They were about one file, or one choice of test rows, and say nothing of another."""
    codes = (FILTER, CELLS, SAME_ROWS, SAME_GROUPS)
    return replace(project, as_is=tuple(key for key in project.as_is if key.partition("=")[0] not in codes))


def _filtered(table: Table, first: Table, project: Project) -> Table:
    """A filter may name a centre that only the first file has, if the two files spell the column's values alike."""
    assert project.second_file
    for condition in project.rows.where:
        column = second_file.column_for(project.second_file, project.columns, first.real_name(condition.column))
        text = condition.text(first)
        seen = f"The first file is filtered by {text}, but {quoted(table.name)} has no column {quoted(column)}."
        if table.has(column):
            is_alike = table.column(column).drop_duplicates().isin(first.column(condition.column)).any()
            try:
                table = filtered(table, (replace(condition, column=column),), allows_absent=bool(is_alike))
                continue
            except OpenDoubtsError as error:
                raise OpenDoubtsError(for_second(doubt, table, project) for doubt in error.doubts) from None
            except InputError as error:
                seen = f"The first file is filtered by {text}, but {quoted(table.name)} cannot be. {error}"
        doubt = Doubt(FILTER, column, seen, (Answer.as_is("Test without this filter", FILTER, column),))
        if not doubt.is_among(project.as_is):
            raise OpenDoubtsError([doubt])
        table = replace(table, notes=(*table.notes, Note(NOT_FILTERED, f"That file was not filtered by {text}.")))
    return table


def _with_edits(reading: ReadOptions, answer: Answer) -> ReadOptions:
    for edit in (each for each in answer.edits if each.place.startswith(_READING)):
        name = edit.place.removeprefix(_READING)
        value = (*getattr(reading, name), *edit.value) if isinstance(edit.value, tuple) else edit.value
        reading = replace(reading, **{name: value})  # type: ignore[arg-type]
    return reading


def for_second(doubt: Doubt, table: Table, project: Project) -> Doubt:
    """What a value means goes into the reading of both files, unless that would change what the first has given."""
    second = project.second_file
    assert second
    is_shared = second.reads_as_first and not (project.comparison or doubt.is_among(project.as_is))
    is_shared = is_shared and doubt.column not in (second.label, *dict(second.scores).values())
    shared = (_ORDER, *_OF_VALUES) if is_shared else (_ORDER,)
    answers = []
    for answer in doubt.answers:
        edit = answer.edits[0]
        if edit.place == "as_is":
            answer = Answer.as_is(answer.text, CELLS, doubt.key)
        elif edit.place in ("columns.positive", "columns.group", "columns.audit"):
            answer = Answer.of(answer.text, edit.place.replace("columns", "second_file"), edit.value)
        elif edit.place.startswith(_READING) and edit.place not in shared:
            own = Edit("second_file.source.reading", _with_edits(table.options, answer))
            answer = Answer(answer.text, (own, Edit("second_file.reads_as_first", False)))
        answers.append(answer)
    return Doubt(CELLS, doubt.key, f"In {quoted(table.name)}: {doubt.seen}", tuple(answers))


def _new_ratings(table: Table, project: Project, among: Collection[str]) -> Iterator[Doubt]:
    assert project.second_file
    for name, _ in project.source.reading.order:
        column = second_file.heading_for(project.second_file, project.columns, table, name)
        if column and column in among and (doubt := new_rating_doubt(table, column, name)):
            yield doubt


def require_answers_to_apply(project: Project, table: Table, first: Table, names: Collection[str]) -> None:
    """Rows without labels are asked about the filter, and about new ratings in these columns of the first file."""
    assert project.second_file
    _filtered(table, first, project)
    columns = [second_file.heading_for(project.second_file, project.columns, table, name) or "" for name in names]
    if doubts := [for_second(doubt, table, project) for doubt in _new_ratings(table, project, columns)]:
        raise OpenDoubtsError(doubts)


def _doubts(table: Table, project: Project, roles: Roles, file: DataFile) -> list[Doubt]:
    assert project.second_file
    own = file.table(replace(project.second_file.source, reading=table.options))
    if pair := second_file.class_columns(project, own):  # an answer must name the file's own columns
        measured = roles.scores if pair.are_counts else (pair.cases, pair.controls)
        used = InUse(own, Roles("", measured, count=pair.cases if pair.are_counts else None))
        return [*workbooks.hidden_rows(own), *doubts_about_cells(used)]
    here = with_headings(project, project.second_file.mapping(project.columns).heading)
    columns = terms_in_use(here)
    terms = [name for name in table.real_names(filter(table.has, columns)) if not is_categorical(table, name)]
    scores = table.real_names(
        filter(table.has, (*roles.scores, *dict(roles.class_scores).values(), *sources_in_use(here)))
    )
    used = InUse(table, replace(roles, scores=scores), tuple(terms))
    doubts = [*workbooks.hidden_rows(table), *doubts_about_cells(used)]
    doubts += _new_ratings(table, project, used.measured)
    if roles.label_scores:
        for label, score in roles.label_scores:
            if positive := positive_among(classes_of(table, label), roles.positive):
                doubts += classes.unsure_labels(InUse(table, roles_of_label(roles, label, score, positive)))
    elif roles.positive:
        doubts += [*classes.unsure_labels(used), *amounts.empty_amounts(used), *repeats.repeated_ids(used)]
        doubts += weights.partly_labelled(used)
    else:
        doubts += classes.positive_class(used)
    if roles.date and (doubt := date_doubt(for_other_dates(table, roles.date), roles.date)):
        doubts.append(doubt)
    return doubts


def settled_rows(project: Project, file: DataFile, first: Table, roles: Roles) -> tuple[Table, Roles]:
    """`roles` are the second file's. An answer that is clearly right is taken, and any other doubt is raised."""
    assert project.second_file
    table = _filtered(second_file.second_table(project, file), first, project)
    if project.second_file.group:
        roles = replace(roles, group=table.real_name(project.second_file.group))
    if project.second_file.audit:
        roles = replace(roles, audit=table.real_name(project.second_file.audit))
    doubts = _doubts(table, project, roles, file)
    reading = table.options
    group = roles.group
    notes = []
    for doubt in doubts:
        is_as_is = for_second(doubt, table, project).is_among(project.as_is)
        if doubt.code == repeats.REPEATED_IDS:
            if doubt.taken and not is_as_is:
                group = doubt.column
                notes.append(Note(doubt.code, doubt.taken))
        elif doubt.taken:
            reading = _with_edits(reading, doubt.answers[0])
            notes.append(Note(doubt.code, doubt.taken))
        elif doubt.as_written and is_as_is:
            reading = _with_edits(reading, doubt.as_written)
    if (reading, group) != (table.options, roles.group):
        roles = replace(roles, group=group)
        table = _filtered(second_file.second_table(project, file, reading), first, project)
        doubts = _doubts(table, project, roles, file)
    asked = [for_second(doubt, table, project) for doubt in doubts]
    asked = [doubt for doubt in asked if not doubt.is_among(project.as_is)]
    if asked:
        raise OpenDoubtsError(asked)
    table = replace(table, notes=(*table.notes, *notes))
    return for_other_dates(table, roles.date) if roles.date else table, roles
