"""Choosing a table's rows: filters, rows that are held out as a test, and one row for each patient."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.conditions import Condition
from rarity_core.data.labels import labels_of
from rarity_core.data.row_extras import group_codes
from rarity_core.data.scores import Roles
from rarity_core.data.table import Exclusion, Table
from rarity_core.data.time.dates import times_of
from rarity_core.messages import InputError, Note, conflict, counted, quoted

PerGroup = Literal["highest", "mean"]


@dataclass(frozen=True)
class RowChoices:
    where: tuple[Condition, ...] = ()  # a row is kept if it meets them all
    test_where: tuple[Condition, ...] = ()  # a row that meets them all has no part in any choice or fit


def require_single_rows(table: Table) -> None:
    if table.pools:
        raise InputError(
            "This file is too large to be held in memory, so its rows are counted and cannot be listed. "
            "To flag each of them, export the rule and use the command rarity apply."
        )


def left_out_note(exclusion: Exclusion, code: str) -> Note:
    return Note(code, f"Left out: {counted(exclusion.rows, 'row')} {exclusion.reason}.")


def without(table: Table, is_kept: NDArray[np.bool_], reason: str, code: str) -> Table:
    """`reason` continues "Left out: 12 rows …"."""
    rows = int(np.count_nonzero(~is_kept))
    if not rows:
        return table
    note = left_out_note(Exclusion(reason, rows), code)
    part = table.rows(np.flatnonzero(is_kept), reason)
    return replace(part, exclusions=(*table.exclusions, Exclusion(reason, rows)), notes=(*table.notes, note))


def filtered(table: Table, conditions: tuple[Condition, ...], allows_absent: bool = False) -> Table:
    tested = [condition.holds(table, allows_absent) for condition in conditions]
    is_kept = np.ones(len(table.frame), dtype=bool)
    for condition, (meets, is_known) in zip(conditions, tested, strict=True):
        text = condition.text(table)
        if not (is_kept & meets).any():
            also = "" if is_kept.all() else " together with the earlier conditions"
            raise InputError(f"No row has {text}{also}. Change or remove that condition.")
        table = without(table, is_known[is_kept], f"with no value in {table.title(condition.column)}", "rows_filtered")
        is_kept &= is_known
        table = without(table, meets[is_kept], f"without {text}", "rows_filtered").made_with("where", condition.typed)
        is_kept &= meets
    return table


def split(table: Table, choices: RowChoices) -> tuple[Table, Table | None]:
    """The rows that choices are made on, and any test rows."""
    table = filtered(table, choices.where)
    if not choices.test_where:
        return table, None
    text = " and ".join(condition.text(table) for condition in choices.test_where)
    tested = [condition.holds(table) for condition in choices.test_where]
    is_test = np.all([meets for meets, _ in tested], axis=0)
    is_other = np.any([is_known & ~meets for meets, is_known in tested], axis=0)
    if not is_test.any():
        raise InputError(f"No row has {text}, so there is nothing to test on. Change or remove that condition.")
    if not is_other.any():
        raise InputError(f"Every row has {text}, so none is left to choose a threshold on. Change that condition.")
    is_placed = is_test | is_other
    table = without(table, is_placed, f"for which it is not known whether {text}", "rows_filtered")
    is_test = is_test[is_placed]
    test = replace(table.rows(np.flatnonzero(is_test), text), notes=(), exclusions=(), part=text)
    note = Note("test_rows", f"The {counted(is_test.sum(), 'row')} with {text} are held out, as a test.")
    others = table.rows(np.flatnonzero(~is_test), f"not {text}")
    held_out = Exclusion(f"with {text}, held out as a test", int(is_test.sum()))
    others = replace(others, notes=(*table.notes, note), exclusions=(*table.exclusions, held_out))
    for condition in choices.test_where:
        others = others.made_with("test-where", condition.typed)
    return others, test


def _differs_within(values: pd.Series, one_of_each: NDArray[np.intp], groups: NDArray[np.intp]) -> bool:
    codes = pd.factorize(values)[0]
    return bool((codes != codes[one_of_each][groups]).any())


def require_one_value_each(table: Table, column: str, use: str) -> None:
    """A merged group keeps the cell of a positive row if it has one, so a cell that varies would leak its class."""
    if table.real_name(column) in table.mixed:
        group = quoted(table.made_by("group")[0])
        raise InputError(
            f"The rows of one {group} differ in {quoted(column)}, so with one result for each {group} it cannot be "
            f"{use}: the value of a positive row would give away the class. Fill in the same value in all the rows "
            f"of each {group}, or keep the rows apart."
        )


def one_row_each(table: Table, roles: Roles, summarised: list[str], summary: PerGroup, others: list[str]) -> Table:
    """A group is positive if any of its rows is. Each `summarised` column gets the most suspect value, or the mean.

    Amounts are added up, and other columns keep the value of the group's earliest row with its class. Between rows of
    one date the `others`, which are the remaining columns in use, decide, so that the order of the rows does not.
    Columns in which a group's rows differ are noted as `mixed`, and must not reach a threshold or a model.
    """
    assert roles.group
    if roles.time:
        raise conflict("Follow-up time", "merging each group into one row")
    if roles.count:
        raise InputError("Rows that have counts cannot be merged into one for each group. Leave out one of the two.")
    labels = labels_of(table, roles.label, roles.positive)
    groups, _ = group_codes(table, roles.group)
    standing = np.where(labels.is_positive, 0, np.where(labels.known, 1, 2))
    keys = [groups, standing, *([times_of(table, roles.date).values] if roles.date else [])]
    keys += [pd.factorize(table.column(name), sort=True)[0] for name in others]
    order = np.lexsort(keys[::-1])
    one_of_each = order[np.flatnonzero(np.diff(groups[order], prepend=-1))]
    merged = table.rows(one_of_each, summary)

    columns: dict[str, NDArray[Any]] = {}
    for name in summarised:
        by_group = pd.Series(table.numbers(name)).groupby(groups)
        if summary == "highest":
            columns[name] = (by_group.min() if name in roles.lower else by_group.max()).to_numpy()
        elif table.scale(name).is_ordinal:
            raise InputError(f"{quoted(name)} holds ratings in words, which have no mean. Take the highest instead.")
        else:
            # Equal means must tie, and the last digits of a sum depend on its terms: 0.1 + 0.2 is not 0.3.
            columns[name] = np.array([float(f"{mean:.13g}") for mean in by_group.mean().to_numpy(dtype=float)])
    if roles.amount:
        columns[roles.amount] = pd.Series(table.numbers(roles.amount)).groupby(groups).sum(min_count=1).to_numpy()
    group = table.title(roles.group)
    value = "the mean of its scores" if summary == "mean" else "its most suspect score"
    text = (
        f"The {counted(len(table.frame), 'row')} are merged into one for each {group}: {len(merged.frame):,} in all. "
        f"Each has {value}, and is positive if any of its rows is."
    )
    fewer = Exclusion(f"merged with another row of the same {group}", len(table.frame) - len(merged.frame))
    merged = replace(merged, notes=(*merged.notes, Note("one_row_each", text)), exclusions=(*merged.exclusions, fewer))
    kept = [name for name in table.frame.columns if name not in columns]
    mixed = frozenset(name for name in kept if _differs_within(table.frame[name], one_of_each, groups))
    merged = replace(merged, mixed=mixed)
    return merged.with_numbers(columns).made_with("group", roles.group).made_with("per-group", summary)
