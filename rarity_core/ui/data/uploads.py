"""What an uploaded file becomes: a draft, an open project, or the data that a saved project waits for."""

import io
from dataclasses import replace

from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.data.labels import classes_of, require_two
from rarity_core.data.table import NotNumbersError
from rarity_core.frozen.file import is_rule, read_rule
from rarity_core.frozen.mapping import NO_MAPPING, FileMapping
from rarity_core.messages import quoted
from rarity_core.project.data_file import DataFile, ExtractedFile
from rarity_core.project.description import Source
from rarity_core.project.fits.recipe import comparison_recipe
from rarity_core.project.frozen_rules import frozen_rules
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.next_file import CannotFreezeError
from rarity_core.project.other_data.second_file import present_positive
from rarity_core.project.storage.file import (
    SavedProject,
    is_project,
    needed_columns,
    on_other_data,
    read_project,
    with_all_columns,
)
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.session.workspace import Workspace, has_comparison, has_scores

TO_MATCH = "to match"  # the view that names the file whose columns a waiting project asks about


def receive(space: Workspace, name: str, content: bytes) -> str:
    """Take an uploaded file or project. It returns what to tell the user, and a refusal changes nothing."""
    if is_project(name, content):
        return _receive_project(space, name, read_project(io.BytesIO(content)))
    if is_rule(content):
        space.rule = read_rule(content, name)
        space.needs_data = None
        return ""
    file = DataFile(content)
    if space.needs_data:
        if _needs_matching(space.needs_data, name, file):
            space.begin(Draft.of_file(name, file))
            space.views[TO_MATCH] = file.digest
            return ""
        space.views.pop(TO_MATCH, None)
        return receive_awaited(space, space.needs_data, name, file)
    if _complete_projects(space, file):
        return f"The project now has every column of {quoted(name)}."
    earlier = space.latest(lambda each: (each.project.source.name, each.file.digest) == (name, file.digest))
    space.begin(Draft.of_project(earlier) if earlier else Draft.of_file(name, file))
    return ""


def _needs_matching(saved: SavedProject, name: str, file: DataFile) -> bool:
    """Whether a plain table lacks a column of the project that waits for it, by that name."""
    source = saved.project.source
    if source.join or source.classes or file.digest == source.digest:
        return False
    table = file.table(Source(name, file.digest, replace(source.reading, missing_in=(), order=())))
    return not (table.reading.other_sheets or all(map(table.has, needed_columns(saved.project))))


def _complete_projects(space: Workspace, file: DataFile) -> bool:
    """A project that was saved with only some columns of this file gets the others."""
    partial = [each for each in space.projects if _lacks_columns_of(each, file)]
    for opened in reversed(partial):
        whole = with_all_columns(opened, file)
        space.projects.remove(opened)
        space.switch_to(whole)
    return bool(partial)


def _lacks_columns_of(opened: OpenProject, file: DataFile) -> bool:
    source = opened.project.source
    is_its_own = file.digest in (source.digest, source.join and source.join.digest)
    return is_its_own and isinstance(opened.files.get(file.digest), ExtractedFile)


def receive_awaited(
    space: Workspace, saved: SavedProject, name: str, file: DataFile, mapping: FileMapping = NO_MAPPING
) -> str:
    """A project that joins two files asks for one, and then for the other."""
    if saved.has_data:
        _open(space, saved.with_joined_file(name, file).open())
        return f"The project is open, with the columns of {quoted(name)} added."
    if saved.lacks_joined_file:
        space.needs_data = saved.with_first_file(name, file)
        return ""
    try:
        opened = saved.open_on(name, file, mapping)
    except CannotFreezeError:  # its note then says that the choices are made again
        opened = saved.open_on(name, file, mapping, choose_again=True)
    if _has_questions(opened):
        space.needs_data = None
        space.begin(Draft(opened, has_rule=True))
        return ""
    _open(space, opened)
    return f"The project is open, with {quoted(name)} as its data."


def _receive_project(space: Workspace, name: str, saved: SavedProject) -> str:
    digests = {source.digest for source in saved.project.sources.values()}
    at_hand = [file for each in space.everything() for file in each.files.values() if file.digest in digests]
    at_hand = [file for file in at_hand if not isinstance(file, ExtractedFile)]  # it may lack what this one uses
    saved = replace(saved, files=[*at_hand, *saved.files])
    if not saved.has_data or saved.lacks_joined_file:
        space.needs_data = saved
        return ""
    draft = space.waiting_draft()
    _open(space, saved.open())
    if draft and not draft.base and not draft.columns.label and draft.table():
        space.discard_draft()  # back to the rows without labels, which were waiting for a rule
    return f"The project {quoted(name)} is open, on every page."


def _open(space: Workspace, opened: OpenProject) -> None:
    _check(opened)
    space.needs_data = None
    space.notice = ""
    space.switch_to(opened)


def _check(opened: OpenProject) -> None:
    """Refuse a project whose choices do not fit its data, before it takes the place of anything."""
    opened.settle_label()
    if has_scores(opened):
        opened.analysis()
    if has_comparison(opened):
        recipe = comparison_recipe(opened.project)
        opened.comparisons.protocol(recipe)
        opened.comparisons.choices(replace(recipe, settings=replace(recipe.settings, derive=(), rises=(), falls=())))


def _has_questions(opened: OpenProject) -> bool:
    """Whether the Data page must ask first, as about a new rating or new labels. Any other misfit is refused."""
    columns = opened.project.columns
    try:
        if not present_positive(require_two(classes_of(opened.file_table(), columns.label)), columns.positive):
            return True
        _check(opened)
    except (NotNumbersError, OpenDoubtsError):
        return True
    return False


def project_that_fits(space: Workspace) -> OpenProject | None:
    """An earlier project of the user's whose columns the new table has too."""
    draft = space.draft()
    table = draft.table()
    if draft.source.join or draft.source.classes:
        return None
    if draft.base or draft.source.sample or draft.opened.has_other_data or table is None:
        return None

    def fits(opened: OpenProject) -> bool:
        return opened.project.source.sample is None and all(map(table.has, needed_columns(opened.project)))

    return space.latest(fits)


def project_to_apply(space: Workspace) -> OpenProject | None:
    """The user's latest project, if the new table has no label, or has a column that its rule or its model reads."""
    draft = space.draft()
    table = draft.table()
    if draft.base or draft.source.sample or draft.source.join or draft.opened.project.frozen or table is None:
        return None

    def suits(opened: OpenProject) -> bool:
        if opened.project.source.sample or opened.is_large or not has_scores(opened):
            return False
        return (
            not draft.columns.label
            or bool(opened.project.held_out)
            or any(map(table.has, needed_columns(opened.project)))
        )

    return space.latest(suits)


def apply_choices_of(space: Workspace, earlier: OpenProject) -> None:
    draft = space.draft()
    had_results = earlier.has_comparisons and bool(earlier.comparisons.finished)
    files = list(earlier.files.values())
    rules = frozen_rules(earlier)
    moved = on_other_data(earlier.project, files, draft.source.name, draft.opened.file, had_results, rules=rules)
    _has_questions(moved)  # refuses choices that do not fit
    space.begin(Draft(moved, has_rule=True))
