"""Columns that the user states to be predicted risks, and whether they run to 1 or to 100."""

from dataclasses import replace

import numpy as np

from rarity_core.data.scale import Computed
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table
from rarity_core.messages import InputError, quoted


def stated_risks(table: Table, roles: Roles) -> tuple[str, ...]:
    """Those among the scores that are columns of this table."""
    scores = table.real_names(filter(table.has, roles.scores))
    named = table.real_names(filter(table.has, (*roles.risks, *roles.risks_in_percent)))
    return tuple(name for name in named if name in scores)


def is_stated_in_percent(table: Table, roles: Roles, column: str) -> bool:
    return column in table.real_names(filter(table.has, roles.risks_in_percent))


def with_risk_scale(table: Table, column: str, out_of: int) -> Table:
    column = table.real_name(column)
    values = table.numbers(column)
    if table.scale(column).is_ordinal:
        raise InputError(f"{quoted(column)} holds ratings, and a predicted risk is a number. Calibrate it instead.")
    if len(outside := np.flatnonzero((values < 0) | (values > out_of))):
        raise InputError(
            f"{quoted(column)} has {values[outside[0]]:g} in row {table.frame.index[outside[0]]}, so it is no risk "
            f"from 0 to {'1' if out_of == 1 else '100 per cent'}. Correct that cell, or mark its value as missing. "
            "If the column holds log-odds, type it as an equation."
        )
    return replace(table, scales={**table.scales, column: replace(table.scale(column), risk_out_of=out_of)})


def with_risks(table: Table, kept: Table, roles: Roles) -> Table:
    """`kept` has the rows that pass the filters. A column with a value above 1 there is in per cent."""
    for column in stated_risks(table, roles):
        is_percent = is_stated_in_percent(table, roles, column) or bool((kept.numbers(column) > 1).any())
        scale = with_risk_scale(kept, column, 100 if is_percent else 1).scale(column)
        table = replace(table, scales={**table.scales, column: scale})
    return table


def with_short_thresholds(table: Table, roles: Roles) -> Table:
    """A stated risk's long thresholds are then shown with the fewest digits that flag the same rows of this table."""
    lower = table.real_names(filter(table.has, roles.lower))
    scales = {
        name: replace(table.scale(name), long_risks=Computed(table.numbers(name), name in lower))
        for name in stated_risks(table, roles)
    }
    return replace(table, scales={**table.scales, **scales})


def with_scale_of_first(table: Table, column: str, first: Table, first_column: str) -> Table:
    """For a second file, whose risks must be written as those of the first are."""
    out_of = first.scale(first_column).risk_out_of
    if (first.numbers(first_column) > 1).mean() > 0.5 and not (table.numbers(column) > 1).any():
        raise InputError(f"Its {quoted(column)} runs from 0 to 1, but the first file has per cent. Write both alike.")
    return with_risk_scale(table, column, out_of)
