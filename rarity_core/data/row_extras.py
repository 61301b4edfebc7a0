"""What else a row of scores can carry: a count, a group, a sampling weight and an amount."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.labels import Labels
from rarity_core.data.table import Table
from rarity_core.messages import InputError, Note, counted, quoted

_LARGEST = 1e15
Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class RowExtras:
    counts: Floats | None
    groups: NDArray[np.intp] | None
    weights: Floats | None
    amounts: Floats | None
    squares: Floats | None = None  # see `Pools`

    def of_rows(self, kept: NDArray[np.bool_]) -> "RowExtras":
        return RowExtras(**{name: None if values is None else values[kept] for name, values in vars(self).items()})


def group_codes(table: Table, column: str) -> tuple[NDArray[np.intp], int]:
    """Each row's group, numbered by value so that the rows' order does not matter, and the rows that have none.

    Each of those is a group of its own.
    """
    codes = pd.factorize(table.ids(column), sort=True)[0]
    is_alone = codes < 0
    codes[is_alone] = codes.max() + 1 + np.arange(is_alone.sum())
    return codes, int(is_alone.sum())


def _refuse(table: Table, column: str, is_wrong: NDArray[np.bool_], rule: str, way_out: str) -> None:
    if len(rows := np.flatnonzero(is_wrong)):
        more = f" and {counted(len(rows) - 1, 'more row')}" if len(rows) > 1 else ""
        raise InputError(
            f"{rule}, but {quoted(column)} has {table.numbers(column)[rows[0]]:g} in row "
            f"{table.frame.index[rows[0]]}{more}. {way_out}"
        )


def _groups(table: Table, column: str, notes: list[Note]) -> NDArray[np.intp]:
    groups, alone = group_codes(table, column)
    if alone:
        text = f"{counted(alone, 'row')} have no {quoted(column)}, and each counts as a group of its own."
        notes.append(Note("groups_missing", text))
    return groups


def check_weights(table: Table, column: str) -> None:
    weights = table.numbers(column)
    is_wrong = (weights < 0) | (weights > _LARGEST) | ((weights > 0) & (weights < 1 / _LARGEST))
    rule = f"A sampling weight is 0, or from {1 / _LARGEST:.0e} to {_LARGEST:.0e}"
    _refuse(table, column, is_wrong, rule, "It says how many cases its row stands for.")


def _weights(table: Table, column: str, notes: list[Note]) -> Floats | None:
    """Weights that are all 1 are no weights."""
    weights = table.numbers(column)
    if (weights == (table.pools.sizes if table.pools else 1)).all():
        return None
    check_weights(table, column)
    text = (
        f"The {counted(table.rows_among(weights > 0), 'row')} stand for {np.nansum(weights):,.0f} cases, by the "
        f"weights in {quoted(column)}. Counts are those cases. The intervals rest on the rows."
    )
    if unweighted := table.rows_among(weights == 0):
        text += f" Left out: {counted(unweighted, 'row')} with a weight of 0."
    notes.append(Note("weighted", text))
    return weights


def _amounts(table: Table, column: str, labels: Labels, if_empty: float | None, notes: list[Note]) -> Floats:
    """Only a positive row's amount can be lost, so a negative row may have a refund or no amount."""
    amounts = table.numbers(column)
    way_out = "If that is a slip or a code, correct it or declare it missing. Otherwise use a larger unit."
    _refuse(table, column, np.abs(amounts) > _LARGEST, f"An amount is at most {_LARGEST:.0e}", way_out)
    rule = "A miss loses a positive row's amount, so that must be from 0 up"
    _refuse(table, column, (amounts < 0) & labels.is_positive, rule, "Give what a miss would lose, or leave it out.")
    if if_empty is not None and not 0 <= if_empty <= _LARGEST:
        raise InputError(f"What a positive row without an amount is worth must be from 0 to {_LARGEST:.0e}.")
    is_missing = np.isnan(amounts)
    if not is_missing.any():
        return amounts
    positives = np.count_nonzero(is_missing & labels.is_positive)
    text = (
        f"{quoted(column)} is empty in {counted(table.rows_among(is_missing), 'row')}, {positives:,} of them positive. "
    )
    if if_empty and positives:
        text += f"The positive ones have an amount of {if_empty:,.2f}."
    else:
        text += "Those rows stay, with an amount of 0."
    notes.append(Note("amounts_missing", text))
    return np.where(is_missing, (if_empty or 0.0) * labels.is_positive, amounts)


def row_extras(
    table: Table,
    labels: Labels,
    counts: Floats | None,
    group: str | None,
    weight: str | None,
    amount: str | None,
    empty_amount: float | None = None,
) -> tuple[RowExtras, tuple[Note, ...]]:
    notes: list[Note] = []
    extras = RowExtras(
        counts=counts,
        groups=_groups(table, group, notes) if group else None,
        weights=_weights(table, weight, notes) if weight else None,
        amounts=_amounts(table, amount, labels, empty_amount, notes) if amount else None,
    )
    if table.pools and extras.weights is not None:
        extras = replace(extras, squares=table.pools.squares)
    return extras, tuple(notes)
