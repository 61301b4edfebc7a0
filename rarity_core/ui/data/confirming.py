"""From the draft on the Data page to a project that the other pages show."""

from dataclasses import replace

from rarity_core.data.labels import classes_of
from rarity_core.data.limits import unless_refused
from rarity_core.messages import InputError, Note, quoted
from rarity_core.project.edits import with_comparison
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.second_file import present_positive
from rarity_core.ui.data.draft import Draft, new_project
from rarity_core.ui.session.workspace import Workspace, has_scores, start_unless_slow


def _was_queue(earlier: OpenProject) -> bool:
    """In a queue, Youden's J is the user's own choice. Elsewhere it gives way once amounts or dates make a queue."""
    with unless_refused():
        return has_scores(earlier) and (
            bool(earlier.project.columns.label_scores) or earlier.project.decision.job_of(earlier.analysis()) == "queue"
        )
    return False


def confirm_scores(space: Workspace) -> None:
    draft = space.draft()
    draft.opened.settle_columns()
    earlier = _project_of(space, draft)
    has_rule = draft.has_rule or (earlier is not None and _was_queue(earlier))
    confirmed = _confirm(space, draft)
    if not has_rule:
        confirmed.choose_opening_rule()


def confirm_features(space: Workspace) -> None:
    """It starts the comparison, unless that would be slow."""
    draft = space.draft()
    features = draft.features
    draft.opened.settle_label()
    earlier = _project_of(space, draft)
    keeps_scores = has_scores(earlier) if earlier else draft.opened.has_other_data
    if keeps_scores:
        _require_working_scores(draft.opened)
    confirmed = _confirm(space, draft)
    if not keeps_scores:
        confirmed.set("columns.scores", ())  # they were only proposed
    confirmed.project = with_comparison(confirmed.project)
    confirmed.set("comparison.features", features)
    start_unless_slow(confirmed)


def _require_working_scores(opened: OpenProject) -> None:
    try:
        if has_scores(opened):
            opened.settle_columns()
    except InputError as error:
        raise InputError(f"This project also has scores, and they need your attention on their tab. {error}") from None


def _project_of(space: Workspace, draft: Draft) -> OpenProject | None:
    """The open project about the same table and the same class, if there is one."""
    same = [each for each in space.projects if each.project.subject == draft.opened.project.subject]
    return draft.base if draft.base in same else next(iter(same), None)


def _renames_class(draft: Draft) -> bool:
    """Whether the file only has another word for the positive class of the choices that came with it."""
    before = draft.unedited.columns
    if draft.base or not before.label or before.label != draft.columns.label:
        return False
    return present_positive(classes_of(draft.opened.file_table(), before.label), before.positive) is None


def _confirm(space: Workspace, draft: Draft) -> OpenProject:
    """The project that now has the draft's table and columns. Thresholds and comparisons do not pass to a new class."""
    edited = draft.opened
    has_new_class = edited.project.subject != draft.unedited.subject and not _renames_class(draft)
    if edited.project.frozen and not (draft.base or has_new_class):
        confirmed = edited
    elif earlier := _project_of(space, draft):
        confirmed = _with_data_choices_of(edited, earlier)
    elif draft.base or ((edited.has_other_data or edited.project.frozen) and has_new_class):
        confirmed = _with_data_choices_of(edited, OpenProject(new_project(draft.source, draft.columns), []))
    else:
        confirmed = edited
        confirmed.set("comparison", draft.unedited.comparison)  # the features are confirmed on their own tab
    if not confirmed.project.columns.segment:
        confirmed.set("decision.rule.parity", ())  # a gap is between segments
    space.end_draft(confirmed)
    return confirmed


def _with_data_choices_of(edited: OpenProject, target: OpenProject) -> OpenProject:
    """Give `target` the parts of a project that the Data page edits. An edit to any other part is not carried over."""
    project = edited.project
    own = target.project
    foreign = {score.name for score in project.held_out} - {score.name for score in own.held_out}
    scores = tuple(name for name in project.columns.scores if name not in foreign)
    target.project = replace(
        own,
        source=project.source,
        columns=replace(project.columns, scores=scores),
        names=project.names,
        rows=project.rows,
        per_group=project.per_group,
        combined=tuple({each.name: each for each in (*own.combined, *project.combined)}.values()),
        calibrated=tuple(dict((*own.calibrated, *project.calibrated)).items()),
        equations=project.equations,
        times_amount=project.times_amount,
        as_is=project.as_is,
        screen=project.screen,
    )
    target.adopt(edited)
    return target


def unconfirmed(space: Workspace, shown: OpenProject) -> list[Note]:
    """For a page that shows another table than the visitor's last upload, or an earlier reading of it."""
    if space.needs_data:
        name = quoted(space.needs_data.awaited_name)
        return [Note("unconfirmed", f"Your saved project is not open yet. Upload {name} on the Data page.")]
    draft = space.waiting_draft()
    if draft is None or draft.source.sample:
        return []
    if draft.base is shown and draft.source != shown.project.source:
        text = "This is the earlier reading of the file. Confirm the new one on the Data page."
    elif draft.base is shown:
        text = "You changed the columns or rows on the Data page. Confirm them there to use them."
    elif draft.base is None:
        text = f"Your table ({draft.source.name}) is waiting on the Data page: confirm its columns there."
    else:
        return []
    return [Note("unconfirmed", text)]
