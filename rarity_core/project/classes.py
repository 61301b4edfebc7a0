"""A project that decides among all its classes. Its ordinary score is then one class, or the later stages, in view."""

from dataclasses import replace

from rarity_core.data.classes.matching import matched_columns
from rarity_core.data.classes.rows import check_class_roles, classes_in_stage
from rarity_core.data.labels import classes_of, identity, require_two
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table
from rarity_core.data.terms import calibrated_name
from rarity_core.evaluation.classes.choice import ANY, ClassChoice
from rarity_core.messages import InputError, listed, quoted
from rarity_core.project.description import Project
from rarity_core.project.edits import with_values


def proposed_class_scores(project: Project, table: Table) -> dict[str, str | None]:
    """Each class with the column that the user gave it before or, failing that, the one that its name suggests."""
    earlier = dict(project.columns.class_scores or project.checks.class_columns)
    matched = matched_columns(table, project.columns.label)
    return {name: earlier[name] if table.has(earlier.get(name, "")) else column for name, column in matched.items()}


def _for_classes(choice: ClassChoice, names: list[str]) -> ClassChoice:
    """Without the weights and costs of classes that are gone."""
    known = {ANY, *map(identity, names)}
    weights = tuple(each for each in choice.weights if identity(each[0]) in known)
    return replace(choice, weights=weights, costs=tuple(c for c in choice.costs if known >= set(map(identity, c[:2]))))


def in_view(roles: Roles) -> Roles:
    """With a score for each class, the one score is that of the positive class."""
    if not roles.class_scores or not isinstance(roles.positive, str):
        return roles
    own = [column for name, column in roles.class_scores if identity(name) == identity(roles.positive)]
    return replace(roles, scores=tuple(own) or roles.scores)


def check_class_study(project: Project) -> None:
    """What the roles alone do not show."""
    roles = project.columns
    if not roles.decides_classes:
        return
    if roles.class_scores and project.per_group:
        raise InputError("A group's rows cannot be merged with a score for each class. Keep them as a group.")
    fitted = {*(each.name for each in project.combined), *map(calibrated_name, dict(project.calibrated))}
    if project.screen.is_on or fitted & {*roles.scores, *dict(roles.class_scores).values()}:
        raise InputError(
            "A decision among several classes cannot use a score that is fitted or picked on these rows, since its "
            "figures would be too good. Choose a column of the file."
        )


def with_class_in_view(project: Project, name: str) -> Project:
    """The class that the views of one score speak of, against the rest."""
    column = dict(project.columns.class_scores)[name]
    return with_values(project, {"columns.positive": name, "columns.scores": (column,), "decision.active": None})


def with_class_scores(project: Project, table: Table, pairs: tuple[tuple[str, str], ...]) -> Project:
    """`table` holds the rows in use. The positive class stays in view, or else the rarest comes into view."""
    check_class_roles(replace(project.columns, class_scores=pairs, stages=(), lower=()))
    classes = require_two(classes_of(table, project.columns.label))
    codes = [classes.find(name) for name, _ in pairs]
    pairs = tuple(
        (name if code is None else classes.names[code], table.real_name(column))
        for code, (name, column) in zip(codes, pairs, strict=True)
    )
    with_cases = [classes.names[code] for code in codes if code is not None]
    if not with_cases:
        raise InputError(
            f"No row has the class {listed(dict(pairs))}. {quoted(classes.column)} holds {listed(classes.names)}."
        )
    positive = project.columns.positive
    code = classes.find(positive) if isinstance(positive, str) else None
    wanted = classes.proposed_positive() if code is None else classes.names[code]
    choice = _for_classes(project.decision.classes, [name for name, _ in pairs])
    changes = {"columns.class_scores": pairs, "columns.stages": (), "columns.lower": (), "decision.classes": choice}
    return with_class_in_view(with_values(project, changes), wanted if wanted in with_cases else with_cases[0])


def with_stages(project: Project, table: Table, stages: tuple[str, ...]) -> Project:
    """From first to last. Unless a positive class is named, the views of one threshold take all but the first."""
    classes = require_two(classes_of(table, project.columns.label))
    later = [classes.names[code] for stage in stages[1:] for code in classes_in_stage(classes, stage)]
    if not later:
        raise InputError(
            f"No row has the stage {listed(stages[1:])}. {quoted(classes.column)} holds {listed(classes.names)}."
        )
    positive = project.columns.positive or (later[0] if len(later) == 1 else tuple(dict.fromkeys(later)))
    choice = _for_classes(project.decision.classes, list(stages))
    if stages != project.columns.stages:
        choice = replace(choice, cutoffs=(), cutoffs_on=None)
    changes = {"columns.stages": stages, "columns.class_scores": (), "columns.positive": positive}
    project = with_values(project, {**changes, "decision.classes": choice})
    check_class_roles(project.columns)
    return project


def with_one_threshold(project: Project) -> Project:
    """Back to the class in view against the rest. The classes' columns are remembered."""
    remembered = project.columns.class_scores or project.checks.class_columns
    return with_values(project, {"columns.class_scores": (), "columns.stages": (), "checks.class_columns": remembered})
