"""What else a row of scores can carry: a count, a group, a sampling weight and an amount."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.labels import Labels
from rarity_core.data.table import Table
from rarity_core.messages import InputError, Note, counted, quoted

_LARGEST = 1e15
_FEW_GROUPS = 30
Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class RowExtras:
    counts: Floats | None
    groups: NDArray[np.intp] | None
    weights: Floats | None
    amounts: Floats | None

    def of_rows(self, kept: NDArray[np.bool_]) -> "RowExtras":
        return RowExtras(**{name: None if values is None else values[kept] for name, values in vars(self).items()})


def group_codes(table: Table, column: str) -> tuple[NDArray[np.intp], int]:
    """Each row's group, numbered by value so that the rows' order does not matter, and the rows that have none.

    Each of those is a group of its own.
    """
    codes = pd.factorize(table.column(column), sort=True)[0]
    is_alone = codes < 0
    codes[is_alone] = codes.max() + 1 + np.arange(is_alone.sum())
    return codes, int(is_alone.sum())


def _from_zero_up(table: Table, column: str, what: str, way_out: str) -> Floats:
    values = table.numbers(column)
    if len(bad := np.flatnonzero((values < 0) | (values > _LARGEST))):
        more = f" and {counted(len(bad) - 1, 'more row')}" if len(bad) > 1 else ""
        raise InputError(
            f"{what} must be from 0 to {_LARGEST:.0e}, but {quoted(column)} has {values[bad[0]]:g} in row "
            f"{table.frame.index[bad[0]]}{more}. {way_out}"
        )
    return values


def _groups(table: Table, column: str, labels: Labels, notes: list[Note]) -> NDArray[np.intp]:
    groups, alone = group_codes(table, column)
    if alone:
        text = f"{counted(alone, 'row')} have no {quoted(column)}, and each counts as a group of its own."
        notes.append(Note("groups_missing", text))
    sides = (labels.is_positive, labels.known & ~labels.is_positive)
    fewest = min(np.count_nonzero(np.bincount(groups[side])) for side in sides)
    if fewest < _FEW_GROUPS:
        text = (
            f"One class occurs in only {counted(fewest, 'group')} of {quoted(column)}. "
            "With so few, intervals that allow for groups are still somewhat too narrow."
        )
        notes.append(Note("few_groups", text))
    return groups


def _weights(table: Table, column: str, notes: list[Note]) -> Floats:
    weights = _from_zero_up(table, column, "A sampling weight", "It says how many cases its row stands for.")
    text = (
        f"The {counted(np.count_nonzero(weights > 0), 'row')} stand for {np.nansum(weights):,.0f} cases, by the "
        f"weights in {quoted(column)}. Counts are those cases. The intervals rest on the rows."
    )
    if unweighted := np.count_nonzero(weights == 0):
        text += f" Left out: {counted(unweighted, 'row')} with a weight of 0."
    notes.append(Note("weighted", text))
    return weights


def _amounts(table: Table, column: str, labels: Labels, notes: list[Note]) -> Floats:
    way_out = f"Use what a miss would lose, or keep only the rows with {column} ≥ 0."
    amounts = _from_zero_up(table, column, "An amount", way_out)
    is_missing = np.isnan(amounts)
    if not is_missing.any():
        return amounts
    positives = np.count_nonzero(is_missing & labels.is_positive)
    text = (
        f"{quoted(column)} is empty in {counted(is_missing.sum(), 'row')}, {positives:,} of them positive. "
        "Those rows stay, with an amount of 0."
    )
    if positives:
        text += " So costs and savings are understated."
    notes.append(Note("amounts_missing", text))
    return np.where(is_missing, 0.0, amounts)


def row_extras(
    table: Table, labels: Labels, counts: Floats | None, group: str | None, weight: str | None, amount: str | None
) -> tuple[RowExtras, tuple[Note, ...]]:
    notes: list[Note] = []
    extras = RowExtras(
        counts=counts,
        groups=_groups(table, group, labels, notes) if group else None,
        weights=_weights(table, weight, notes) if weight else None,
        amounts=_amounts(table, amount, labels, notes) if amount else None,
    )
    return extras, tuple(notes)
