"""Changes to a project. Each gives a new project, and leaves alone whatever it does not name."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from rarity_core.data.reshaping import ClassColumns, stacked_names
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table, folded, unused_name
from rarity_core.data.terms import Combination, MappingMethod, calibrated_name, times_amount_name
from rarity_core.messages import InputError, quoted
from rarity_core.project.description import MAX_SCORES, ColumnName, ComparisonSettings, HeldOutScore, Project

Value = TypeVar("Value")
_TOO_MANY_SCORES = f"At most {MAX_SCORES} scores can be open. Remove some on the Data page first."


def updated(value: Value, **given: Any) -> Value:
    """With those of the fields that are not None."""
    return replace(value, **{name: new for name, new in given.items() if new is not None})  # type: ignore[type-var]


def value_at(value: Any, path: str) -> Any:
    """A field by its path, such as "decision.assumptions.prevalence". None if the part that holds it is absent."""
    for name in filter(None, path.split(".")):
        value = None if value is None else getattr(value, name)
    return value


def with_value(value: Value, path: str, new: object) -> Value:
    """A copy in which the field at this path is `new`."""
    return with_values(value, {path: new})


def with_values(value: Value, new: Mapping[str, object]) -> Value:
    """Several paths at once, so that no part is checked while it holds only some of them."""
    changes = {path: each for path, each in new.items() if "." not in path}
    for name in {path.partition(".")[0] for path in new if "." in path}:
        inside = {path.partition(".")[2]: each for path, each in new.items() if path.startswith(f"{name}.")}
        changes[name] = with_values(getattr(value, name), inside)
    return replace(value, **changes)  # type: ignore[type-var]


def with_both_edits(start: Any, ours: Any, theirs: Any) -> Any:
    """`ours` and `theirs` were each edited from `start`. Where both changed the same choice, ours holds."""
    if ours == start:
        return theirs
    if theirs in (start, ours):
        return ours
    if is_dataclass(ours) and type(start) is type(ours) is type(theirs):
        names = [field.name for field in fields(ours)]
        merged = {name: with_both_edits(*(getattr(each, name) for each in (start, ours, theirs))) for name in names}
        return replace(ours, **merged)  # type: ignore[type-var]  # it is an instance, not a class
    if all(isinstance(each, tuple) for each in (start, ours, theirs)):
        kept = [item for item in ours if item in theirs or item not in start]
        return (*kept, *(item for item in theirs if item not in start and item not in ours))
    return ours


def flipped(project: Project, score: str) -> Project:
    lower = [name for name in project.columns.lower if name != score]
    if score not in project.columns.lower:
        lower.append(score)
    return with_value(project, "columns.lower", tuple(lower))


def with_class_columns(project: Project, table: Table, columns: ClassColumns) -> Project:
    """`table` is the one before its two columns are stacked."""
    label, value = stacked_names(table, columns)
    roles = Roles(label, (value,), columns.cases)
    if columns.are_counts:
        scores = tuple(name for name in project.columns.scores if name not in (columns.cases, columns.controls))
        roles = Roles(label, scores, columns.cases, count=value)
    lower = tuple(name for name in project.columns.lower if name in roles.scores)
    return replace(with_value(project, "source.classes", columns), columns=replace(roles, lower=lower))


def with_column_name(project: Project, column: str, **texts: str) -> Project:
    """`texts` are a `name`, a `unit`, or both. An empty one takes it away."""
    names = {each.column: each for each in project.names}
    names[column] = replace(names.get(column, ColumnName(column)), **{key: text.strip() for key, text in texts.items()})
    return replace(project, names=tuple(each for each in names.values() if each.name or each.unit))


def with_score(project: Project, name: str) -> Project:
    """With this among the scores."""
    scores = tuple(dict.fromkeys((*project.columns.scores, name)))
    if len(scores) > max(MAX_SCORES, len(project.columns.scores)):
        raise InputError(_TOO_MANY_SCORES)
    return with_value(project, "columns.scores", scores)


def with_times_amount(project: Project, scores: Iterable[str]) -> Project:
    """With these probabilities, and no others, also ranked times the amount."""
    scores = tuple(scores)
    dropped = [times_amount_name(name) for name in project.times_amount if name not in scores]
    kept = tuple(name for name in project.columns.scores if name not in dropped)
    project = with_value(replace(project, times_amount=scores), "columns.scores", kept)
    for name in scores:
        project = with_score(project, times_amount_name(name))
    return project


def with_combination(project: Project, combination: Combination) -> Project:
    """As one more score, and in view. It takes the place of an earlier one with its name."""
    combined = {each.name: each for each in project.combined} | {combination.name: combination}
    project = with_score(replace(project, combined=tuple(combined.values())), combination.name)
    return with_value(project, "decision.active", combination.name)


def with_calibrated_score(project: Project, score: str, method: MappingMethod) -> Project:
    """A new risk goes just before its score, and takes that one's place in view."""
    name = calibrated_name(score)
    project = replace(project, calibrated=tuple((dict(project.calibrated) | {score: method}).items()))
    scores = list(project.columns.scores or (score,))
    headings = list(map(folded, scores))
    if folded(name) in headings or folded(times_amount_name(name)) in headings:
        return project
    scores.insert(headings.index(folded(score)) if folded(score) in headings else len(scores), name)
    active = name if project.decision.active == score else project.decision.active
    return with_values(project, {"columns.scores": tuple(scores), "decision.active": active})


def with_calibration(project: Project, score: str, method: MappingMethod) -> Project:
    """As one more score, and in view. It takes the place of an earlier calibration of that score."""
    project = with_score(project, calibrated_name(score))
    return with_value(with_calibrated_score(project, score, method), "decision.active", calibrated_name(score))


def without_calibration(project: Project, score: str) -> Project:
    """The score itself comes back, if no other is left."""
    name = calibrated_name(score)
    project = with_times_amount(project, (each for each in project.times_amount if each != name))
    scores = tuple(each for each in project.columns.scores if each != name) or (score,)
    calibrated = tuple(pair for pair in project.calibrated if pair[0] != score)
    return replace(project, columns=replace(project.columns, scores=scores), calibrated=calibrated)


def without_combination(project: Project, name: str) -> Project:
    if name in dict(project.calibrated):
        project = without_calibration(project, name)
    scores = tuple(each for each in project.columns.scores if each not in (name, f"{name} × amount"))
    if not scores:
        raise InputError(f"{quoted(name)} is the only score. Choose another on the Data page first.")
    columns = replace(project.columns, scores=scores)
    return replace(project, columns=columns, combined=tuple(each for each in project.combined if each.name != name))


def with_comparison(project: Project) -> Project:
    """With the default comparison, unless it has one."""
    if project.comparison:
        return project
    return replace(project, comparison=ComparisonSettings())


def with_setting(project: Project, name: str, value: int | float | str) -> Project:
    assert project.comparison
    settings = dict(project.comparison.settings) | {name: value}
    return with_value(project, "comparison.settings", tuple(sorted(settings.items())))


def with_held_out(project: Project, wanted: list[HeldOutScore], columns: list[str]) -> Project:
    """With these among the scores, the first of them in view, and their rows in the groups that the folds kept whole.

    `columns` are the names that the file has taken.
    """
    held_out = list(project.held_out)
    names = []
    for score in wanted:
        same = [each for each in held_out if (each.method, each.comparison) == (score.method, score.comparison)]
        if same:
            names.append(same[0].name)
            continue
        taken = [*columns, *(each.name for each in held_out)]
        name = score.name
        if name in taken:
            name = unused_name(f"{name}, {score.comparison.learner}", taken)
        held_out.append(replace(score, name=name))
        names.append(name)

    scores = list(dict.fromkeys((*project.columns.scores, *names)))
    earlier = [each.name for each in held_out if each.name in scores and each.name not in names]
    while len(scores) > MAX_SCORES and earlier:
        scores.remove(earlier.pop(0))
    if len(scores) > MAX_SCORES:
        raise InputError(_TOO_MANY_SCORES)
    group = project.columns.group or wanted[0].comparison.features.group
    roles = replace(project.columns, scores=tuple(scores), group=group)
    project = replace(project, columns=roles, held_out=tuple(each for each in held_out if each.name in scores))
    return with_value(project, "decision.active", names[0])
