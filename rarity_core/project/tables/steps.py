"""The steps that the first file, its test rows and a second file all go through."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from rarity_core.data.rows import one_row_each, require_one_value_each
from rarity_core.data.scale import PLAIN
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table, folded
from rarity_core.data.terms import is_categorical
from rarity_core.frozen.scores import CalibratedRisk, Equation, Score
from rarity_core.messages import InputError
from rarity_core.project.description import ColumnName, Project
from rarity_core.project.tables.in_use import derived_names, sources_in_use, terms_in_use


def with_names(table: Table, names: tuple[ColumnName, ...]) -> Table:
    """Names of columns that this table lacks do not act."""
    scales = dict(table.scales)
    for each in (each for each in names if table.has(each.column)):
        column = table.real_name(each.column)
        scales[column] = replace(scales.get(column, PLAIN), title=each.name, unit=each.unit)
    return replace(table, scales=scales) if names else table


def merged(table: Table, project: Project, roles: Roles) -> Table:
    """With one row for each group, if the project asks for that."""
    if not (project.per_group and roles.group):
        return table
    if roles.reader:
        raise InputError("A reader study cannot go with one result for each group, which would merge its readers.")
    if roles.run:
        raise InputError(
            "One result for each group would merge the runs into an ensemble, which flatters a single model. "
            "Leave out one of the two."
        )
    derived = set(map(folded, derived_names(project)))
    scores = [name for name in (*roles.scores, *sources_in_use(project)) if folded(name) not in derived]
    terms = list(filter(table.has, terms_in_use(project)))
    measured = [name for name in terms if not is_categorical(table, name)]
    frozen_lower = (name for rule in project.frozen_now if rule.per_group for name in rule.per_group.lower)
    lower = table.real_names(
        name for name in (*roles.lower, *filter(table.has, frozen_lower)) if folded(name) not in derived
    )
    summarised = list(table.real_names((*scores, *measured)))
    others = [roles.weight] if roles.weight and table.has(roles.weight) else []
    table = one_row_each(table, replace(roles, lower=lower), summarised, project.per_group, others)
    for name in terms:
        require_one_value_each(table, name, "a term of a model")
    if roles.segment and table.has(roles.segment):
        require_one_value_each(table, roles.segment, "the segment column")
    return table


def formulas_in(table: Table) -> dict[str, Score]:
    """Of its computed scores, by name."""
    return {name: cast(Score, scale.formula) for name, scale in table.scales.items() if scale.formula}


def with_computed(table: Table, formulas: Mapping[str, Score]) -> Table:
    """With each of these scores, if the table has the columns for it."""
    for name, formula in formulas.items():
        if not all(map(table.has, formula.columns)):
            continue
        values, notes = formula.values_to_evaluate(table)
        source = formula.score.heading if isinstance(formula, CalibratedRisk) else ""
        scales = {**table.scales, name: replace(table.scales.get(name, PLAIN), formula=formula, calibrated_from=source)}
        if isinstance(formula, Equation):
            scales[name] = replace(scales[name], risk_out_of=1)
        new_notes = (note for note in notes if note not in table.notes)
        table = replace(table.with_numbers({name: values}), scales=scales, notes=(*table.notes, *new_notes))
    return table
