"""Edits that say which scores are predicted risks, and that add or remove an equation."""

from collections.abc import Iterable
from dataclasses import replace

from rarity_core.data.table import folded
from rarity_core.data.terms import calibrated_name, times_amount_name
from rarity_core.frozen.scores import Equation
from rarity_core.messages import InputError, quoted
from rarity_core.project.description import Project
from rarity_core.project.edits import with_values


def with_stated_risks(project: Project, names: Iterable[str]) -> Project:
    """With these columns, and no others, as predicted risks. Each is also a score."""
    names = tuple(names)
    known = set(map(folded, project.columns.scores))
    return with_values(
        project,
        {
            "columns.scores": (*project.columns.scores, *(name for name in names if folded(name) not in known)),
            "columns.risks": names,
            "columns.risks_in_percent": tuple(name for name in project.columns.risks_in_percent if name in names),
        },
    )


def with_equation(project: Project, equation: Equation) -> Project:
    """It takes the place of an earlier one with its name, and of the rules that were frozen with that one."""
    name = equation.name
    taken = [each.name for each in project.combined] + [each.name for each in project.held_out]
    if folded(name) in map(folded, taken):
        raise InputError(f"There is already a score {quoted(name)}. Give the equation another name.")
    equations = {each.name: each for each in project.equations} | {name: equation}
    frozen = (rule for rule in project.frozen if all(each.heading != name or each == equation for each in rule.scores))
    return replace(project, equations=tuple(equations.values()), frozen=tuple(frozen))


def without_equation(project: Project, name: str) -> Project:
    """And without the scores that are made from it."""
    gone = {name, calibrated_name(name)}
    gone |= set(map(times_amount_name, gone))
    return replace(
        project,
        columns=replace(project.columns, scores=tuple(each for each in project.columns.scores if each not in gone)),
        equations=tuple(each for each in project.equations if each.name != name),
        calibrated=tuple(pair for pair in project.calibrated if pair[0] != name),
        times_amount=tuple(each for each in project.times_amount if each not in gone),
    )
