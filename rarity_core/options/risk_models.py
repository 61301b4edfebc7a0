"""The options that validate a risk model."""

from rarity_core.data.table import folded, name_among
from rarity_core.frozen.equations import equation_of
from rarity_core.messages import InputError, listed
from rarity_core.options.option import Given
from rarity_core.project.open_project import OpenProject
from rarity_core.project.risk_models import with_equation, with_stated_risks
from rarity_core.project.tables.in_use import derived_names


def _real_names(opened: OpenProject, names: tuple[str, ...]) -> tuple[str, ...]:
    table = opened.all_rows()
    known = [*table.frame.columns, *derived_names(opened.project)]
    return tuple(dict.fromkeys(name_among(name, known, table.unavailable) for name in names))


def risk(opened: OpenProject, names: tuple[str, ...], given: Given) -> None:
    names = _real_names(opened, names)
    if reversed_ones := [name for name in names if folded(name) in map(folded, opened.project.columns.lower)]:
        raise InputError(f"{listed(reversed_ones)} is a risk of the positive class, so low cannot mean positive.")
    opened.project = with_stated_risks(opened.project, names)


def risk_in_percent(opened: OpenProject, names: tuple[str, ...], given: Given) -> None:
    names = _real_names(opened, names)
    risk(opened, (*opened.project.columns.risks, *names), given)
    opened.set("columns.risks_in_percent", names)


def equation(opened: OpenProject, texts: tuple[str, ...], given: Given) -> None:
    """The new equations join the scores, unless those are named too."""
    equations = [equation_of(text, opened.all_rows()) for text in texts]
    names = [each.name for each in equations]
    if len(set(names)) < len(names):
        raise InputError("Two equations have the same name. Begin each with its own, as in m1 = and m2 =.")
    for each in equations:
        opened.project = with_equation(opened.project, each)
    if "scores" not in given:
        opened.set("columns.scores", tuple(dict.fromkeys((*opened.project.columns.scores, *names))))
