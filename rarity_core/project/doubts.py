"""A project's open doubts, and the edits that answer them. Every way in asks here before it gives a figure."""

from collections.abc import Iterable
from dataclasses import replace

from rarity_core.data.doubts import readers, repeats, runs, weights, workbooks
from rarity_core.data.doubts.checks import CODES, doubts_about, doubts_about_cells
from rarity_core.data.doubts.classes import UNSURE
from rarity_core.data.doubts.doubt import ALL, Answer, Doubt
from rarity_core.data.doubts.follow_up import time_among_features
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.limits import NoMemoryError, unless_refused
from rarity_core.data.markers import narrowed
from rarity_core.data.orders import new_rating_doubt
from rarity_core.data.rows import filtered, split
from rarity_core.data.scores import Roles, with_real_names
from rarity_core.data.table import Table, folded, unknown_name
from rarity_core.data.terms import is_categorical
from rarity_core.messages import InputError, Note
from rarity_core.project.description import Features, Project
from rarity_core.project.edits import value_at, with_class_columns, with_value
from rarity_core.project.labels import label_doubts
from rarity_core.project.large.doubts import large_doubts
from rarity_core.project.large.file import LargeFile
from rarity_core.project.open_project import OpenProject
from rarity_core.project.reader_study import with_modality_column
from rarity_core.project.screen_doubts import screen_doubts
from rarity_core.project.tables.in_use import columns_in_use, derived_names, sources_in_use, terms_in_use
from rarity_core.project.tables.shaping import joined_part, own_part, shaped_table, unshaped_table


def _present(table: Table, names: Iterable[str]) -> tuple[str, ...]:
    """A derived score is in no file, and a wrong name gets its own refusal later."""
    known = set(map(folded, table.frame.columns))
    return table.real_names(name for name in names if folded(name) in known)


def _known_negative(project: Project, roles: Roles) -> str | None:
    outcomes = (rule.outcome for rule in project.frozen if folded(rule.outcome.label) == folded(roles.label))
    return next((outcome.negative for outcome in outcomes), None)


def scores_in_use(table: Table, project: Project, roles: Roles) -> InUse:
    """`table` holds the rows that pass the filters."""
    terms = _present(table, terms_in_use(project))
    scores = _present(table, (*roles.scores, *dict(roles.class_scores).values(), *sources_in_use(project)))
    subgroups = project.checks.subgroup_columns
    return InUse(
        table,
        replace(with_real_names(table, roles), scores=scores),
        terms=tuple(name for name in terms if not is_categorical(table, name)),
        set_apart_by=_present(table, (*(condition.column for condition in project.rows.test_where), *subgroups)),
        merges_groups=project.per_group is not None,
        known_negative=_known_negative(project, roles),
    )


def _features_in_use(table: Table, opened: OpenProject, features: Features) -> InUse:
    columns = opened.project.columns
    roles = Roles(columns.label, (), columns.positive, group=features.group, date=features.date)
    used = InUse(table, with_real_names(table, roles), features=features.roles(columns.label, columns.positive))
    if not opened.has_comparisons:
        return used
    own = opened.comparisons.own
    return replace(used, has_own_learner=own.learner is not None, has_own_folds=own.cv is not None)


def _workbook_doubts(opened: OpenProject) -> list[Doubt]:
    project = opened.project
    source = project.source
    table = own_part(opened.file, source, source.reading)
    named = [project.columns.label, *project.columns.scores]
    if source.classes:
        named = [source.classes.cases, source.classes.controls]
    if source.readings.rating_columns:
        named = [project.columns.label, *source.readings.rating_columns]
    if source.join:
        named = [*source.join.columns, *_present(table, named)]
    computed = {*derived_names(project), *(score.name for score in project.held_out)}
    named = [name for name in named if name and name not in computed]
    hidden = list(workbooks.hidden_rows(table))
    if source.join and source.join.digest in opened.files and not hidden:
        hidden += workbooks.hidden_rows(joined_part(opened.files[source.join.digest], source.join, source.reading))
    return [*workbooks.which_sheet(table, named), *hidden]


def _doubts_about_class_columns(opened: OpenProject) -> list[Doubt]:
    """They are checked before they are stacked, since an answer names the file's own columns."""
    project = opened.project
    classes = project.source.classes
    assert classes
    table = shaped_table(opened.files, replace(project.source, classes=None))
    measured = project.columns.scores if classes.are_counts else (classes.cases, classes.controls)
    count = classes.cases if classes.are_counts else None
    return doubts_about_cells(InUse(table, Roles("", _present(table, measured), count=count)))


def _of_readers(opened: OpenProject, doubts: list[Doubt]) -> list[Doubt]:
    """The question about readers comes before others about repeats. Ratings are checked in the file's own columns."""
    project = opened.project
    if any(doubt.code == readers.READERS and not doubt.is_among(project.as_is) for doubt in doubts):
        doubts = [doubt for doubt in doubts if doubt.code not in (repeats.REPEATED_IDS, repeats.STACKED, runs.RUNS)]
    if not project.source.readings.rating_columns:
        return doubts
    table = unshaped_table(opened.files, project.source)
    label = table.real_name(project.columns.label)
    ratings = table.real_names(project.source.readings.rating_columns)
    own = InUse(table, Roles(label, ratings, project.columns.positive))
    doubts = [
        doubt
        for doubt in doubts
        if not doubt.answers[0].edits[0].place.startswith("source.reading.") or table.has(doubt.column or "")
    ]
    if project.source.readings.columns and not table.has(project.columns.group or ""):
        doubts += repeats.repeated_ids(own)
    return [*doubts_about_cells(own), *doubts]


def _audit_of_test_rows(opened: OpenProject) -> list[Doubt]:
    """Among many rows with labels, the gaps in a few test rows do not show."""
    project = opened.project
    try:
        _, test = split(opened.file_table(), project.rows)
        return list(weights.partly_labelled(scores_in_use(test, project, project.columns))) if test else []
    except NoMemoryError:
        raise
    except InputError:  # the refusal comes again when the test is made
        return []


def _doubts(opened: OpenProject, features: Features | None) -> list[Doubt]:
    project = opened.project
    if isinstance(opened.file, LargeFile):
        return large_doubts(opened.file, project, lambda table: scores_in_use(table, project, project.columns))
    doubts = _workbook_doubts(opened)
    if any(doubt.code == workbooks.SHEET and not doubt.is_among(project.as_is) for doubt in doubts):
        return doubts  # all else depends on the sheet
    if project.source.classes:
        return [*doubts, *_doubts_about_class_columns(opened)]
    table = filtered(opened.file_table(), project.rows.where)
    if features:
        used = _features_in_use(table, opened, features)
        return [*doubts, *time_among_features(used, project.columns.time), *doubts_about(used)]
    if project.columns.label_scores:
        return [*doubts, *label_doubts(table, project)]
    used = scores_in_use(table, project, project.columns)
    if opened.has_other_data or project.frozen:  # an order that was given for another file may lack a word
        doubts += filter(None, (new_rating_doubt(table, name, name) for name in used.roles.scores))
    in_use = (*used.taken, *used.set_apart_by, *columns_in_use(project), project.columns.audit)
    doubts += _of_readers(opened, doubts_about(replace(used, table=narrowed(table, in_use))))
    doubts += screen_doubts(opened.file_table(), table, project, used, opened.cache)
    if project.rows.test_where and not any(doubt.code == weights.AUDIT for doubt in doubts):
        doubts += _audit_of_test_rows(opened)
    return doubts


def _all_doubts(opened: OpenProject, features: Features | None) -> list[Doubt]:
    project = opened.project
    derived = (project.screen, project.combined, project.equations, project.calibrated, project.times_amount)
    key = (project.source, replace(project.columns, lower=()), project.rows, derived, project.checks.subgroup_columns)
    return opened.cache(
        "doubts", (key, project.per_group, project.as_is, features), lambda: _doubts(opened, features), keep=4
    )


def doubts_taken_as_is(opened: OpenProject, features: Features | None = None) -> list[Doubt]:
    """The last answer of each says what that means."""
    return [doubt for doubt in _all_doubts(opened, features) if doubt.is_among(opened.project.as_is)]


def open_doubts(opened: OpenProject, features: Features | None = None) -> list[Doubt]:
    """About the scores or, with `features`, about training on those. Some may have a clearly right answer."""
    doubts = []
    for doubt in _all_doubts(opened, features):
        if not doubt.is_among(opened.project.as_is):
            doubts.append(doubt)
        elif doubt.as_written:
            doubts.append(replace(doubt, answers=(doubt.as_written,), taken=f"{doubt.as_written.text}."))
    return doubts


def give_answer(opened: OpenProject, answer: Answer) -> None:
    for edit in answer.edits:
        if edit.place == "source.classes":
            opened.project = with_class_columns(opened.project, opened.file_table(), edit.value)  # type: ignore[arg-type]
            continue
        value = edit.value
        earlier = value_at(opened.project, edit.place)
        if edit.adds and isinstance(earlier, tuple) and isinstance(value, tuple):
            value = tuple(dict.fromkeys((*earlier, *value)))
        opened.project = with_value(opened.project, edit.place, value)
    layout = opened.project.source.readings
    if layout.modality and not layout.rating_columns:
        table = unshaped_table(opened.files, opened.project.source)
        opened.project = with_modality_column(opened.project, table, layout.modality, layout.rating)


def take_back(opened: OpenProject, answer: Answer) -> None:
    """Of an answer that filled an empty place, or added to one."""
    for edit in answer.edits:
        held = value_at(opened.project, edit.place)
        if isinstance(held, tuple) and isinstance(edit.value, tuple):
            opened.set(edit.place, tuple(each for each in held if each not in edit.value))
        else:
            opened.set(edit.place, None)


def is_given(project: Project, answer: Answer) -> bool:
    for edit in answer.edits:
        held = value_at(project, edit.place)
        is_among = isinstance(held, tuple) and isinstance(edit.value, tuple) and set(edit.value) <= set(held)
        if held != edit.value and not is_among:
            return False
    return True


def _features_of(project: Project, for_training: bool) -> Features | None:
    if not for_training:
        return None
    return project.comparison.features if project.comparison else Features()


def settle_doubts(opened: OpenProject, for_training: bool = False) -> list[Doubt]:
    """Take each answer that is clearly right, with a note. It returns the questions that only the user can answer."""
    for entry in opened.project.as_is:
        if entry.partition("=")[0] not in (ALL, *CODES):
            raise unknown_name("doubt", entry.partition("=")[0], (ALL, *CODES))
    taken = set()
    while doubts := open_doubts(opened, _features_of(opened.project, for_training)):
        if questions := [doubt for doubt in doubts if not doubt.taken or doubt.key in taken]:
            return questions
        taken.add(doubts[0].key)
        give_answer(opened, doubts[0].answers[0])
        opened.add_notice(Note(doubts[0].code, doubts[0].taken))
    return []


def all_questions(opened: OpenProject, for_training: bool = False) -> list[Doubt]:
    """For a run that stops only once: the open questions, and those that show once the cells are read as proposed."""
    questions = settle_doubts(opened, for_training)
    trial = opened.copy()
    for doubt in questions:
        if doubt.code != workbooks.SHEET and doubt.answers[0].edits[0].place.startswith("source.reading."):
            give_answer(trial, doubt.answers[0])
    if trial.project == opened.project:
        return questions
    asked = {doubt.key for doubt in questions}
    with unless_refused():  # that reading need not be the user's
        questions += [doubt for doubt in settle_doubts(trial, for_training) if doubt.key not in asked]
    return questions


def keep_as_saved(opened: OpenProject) -> None:
    """For a project in format 1, which knew no questions. Its figures stay those that it was saved with."""
    project = opened.project
    doubts = []
    with unless_refused():  # choices that do not fit the data get their own refusal later
        if project.columns.scores:
            doubts += open_doubts(opened)
        if project.comparison:
            doubts += open_doubts(opened, project.comparison.features)
    # Format 1 read a label such as "NA" as missing, and the clear answer to that doubt does the same.
    by_key = {doubt.key: doubt for doubt in doubts if not (doubt.code == UNSURE and doubt.taken)}
    opened.set("as_is", (*project.as_is, *by_key))
    if project.rows.test_where and project.columns.group:
        opened.set("as_is", (*opened.project.as_is, "test_shares_groups"))
    for doubt in by_key.values():
        text = f"{doubt.seen} The project keeps the reading that it was saved with."
        opened.add_notice(Note("kept_as_saved", text))
