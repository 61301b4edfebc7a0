"""The thresholds, frozen, on cases that had no part in choosing them: test rows, or a second file."""

from dataclasses import replace

from rarity_core.data.labels import classes_of
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table
from rarity_core.evaluation.analysis import Analysis, analyse
from rarity_core.inference.evaluate import evaluate_analysis
from rarity_core.inference.head_to_head import Match
from rarity_core.inference.operating_point import Cutoff
from rarity_core.inference.results import Evaluation
from rarity_core.messages import InputError, Note, listed
from rarity_core.project import second_file
from rarity_core.project.description import Project
from rarity_core.project.tables import Prepared, merged, with_derived

Tested = tuple[Analysis, tuple[str, ...]]  # with the first table's column for each of its scores


def of_test_rows(test: Table, roles: Roles) -> Tested:
    """A comparison's held-out scores have no value in the test rows, and are left out."""
    classes = classes_of(test, roles.label)
    positive = second_file.present_positive(classes, roles.positive)
    if positive is None or len(classes.names) < 2:
        raise InputError(f"The test rows ({test.part}) do not hold both classes. Hold out other rows, or more.")
    scores = tuple(name for name in roles.scores if test.column(name).notna().any())
    if not scores:
        raise InputError(f"The test rows ({test.part}) have no value in {listed(roles.scores)}.")
    if untested := [name for name in roles.scores if name not in scores]:
        note = Note("untested_scores", f"The test rows have no value in {listed(untested)}.")
        test = replace(test, notes=(*test.notes, note))
    lower = tuple(name for name in roles.lower if name in scores)
    return analyse(test, replace(roles, scores=scores, lower=lower, positive=positive)), scores


def of_second_file(project: Project, table: Table, prepared: Prepared, first: Roles) -> Tested:
    """It is merged and scored as the first file was, with the models that were fitted there. It is not filtered."""
    second = project.second_file
    assert second
    first = replace(first, group=project.columns.group)
    amount = first.amount if first.amount in table.frame else None
    if amount is None:
        project = replace(project, times_amount=())
    roles, tested = second_file.second_roles(second, first, with_derived(table, project, prepared.models, amount))
    notes = second_file.lacking_notes(first, roles)
    if first.count is None:
        renamed = {first.label: roles.label, **dict(zip(tested, roles.scores, strict=True))}
        notes += second_file.repeated_rows_notes(prepared.table, table, renamed)
    if conditions := [condition.text(prepared.table) for condition in project.rows.where]:
        notes.append(
            Note("test_not_filtered", f"All of this file's rows are used, also without {' and '.join(conditions)}.")
        )
    table = with_derived(merged(table, project, roles), project, prepared.models, amount)
    if project.per_group:
        roles = replace(roles, group=None)
    return analyse(replace(table, notes=(*notes, *table.notes)), roles), tested


def with_test(result: Evaluation, tested: Tested) -> Evaluation:
    analysis, columns = tested
    thresholds = {score.column: score.threshold for score in result.scores}
    cutoffs = tuple(Cutoff(thresholds[column], "prespecified") for column in columns)
    subgroup = result.request.subgroup if result.request.subgroup in analysis.frame else None
    match: Match | None = "own" if result.request.match else None
    request = replace(
        result.request, cutoffs=cutoffs, stability=False, models=(), subgroup=subgroup, match=match, lists_cutoffs=False
    )

    def evaluated() -> Evaluation:
        """Without the note on a better threshold of another score, which would be chosen on the test's own cases."""
        test = evaluate_analysis(analysis, request)
        return replace(test, notes=tuple(note for note in test.notes if note.code != "dominated"))

    test = analysis.cache("evaluation", request, evaluated, keep=2)
    return replace(result, test=test, tested=columns)
