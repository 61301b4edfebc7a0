"""Tables that need another shape first: a column for each class, and labels that lie in another file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from rarity_core.data.labels import identity
from rarity_core.data.table import NotNumbersError, Table, unused_name
from rarity_core.messages import InputError, Note, counted, listed, quoted

Value = TypeVar("Value")


@dataclass(frozen=True)
class ClassColumns:
    """The positives' column and the negatives'. They hold measurements, or how many of each have the row's score."""

    cases: str
    controls: str
    are_counts: bool = False


def stacked_names(table: Table, columns: ClassColumns) -> tuple[str, str]:
    """Of the new columns: the class, and the value or the count."""
    taken = table.frame.columns if columns.are_counts else ()
    return unused_name("class", taken), unused_name("count" if columns.are_counts else "value", taken)


def _require_one_order(table: Table, names: tuple[str, str]) -> None:
    """Ranks from two different orders cannot be compared."""
    first, second = (table.scale(name) for name in names)
    if (first.is_ordinal or second.is_ordinal) and first.words != second.words:
        raise NotNumbersError(
            f"{quoted(names[0])} and {quoted(names[1])} must have the same order of ratings. Give one order to both.",
            "--order COL=low,medium,high, for each of the two",
            names[0],
        )


def stacked(table: Table, columns: ClassColumns) -> Table:
    """A row for each filled cell of the two columns. Measurements lose the other columns, which need not be theirs."""
    names = (table.real_name(columns.cases), table.real_name(columns.controls))
    if names[0] == names[1]:
        raise InputError(f"{quoted(names[0])} cannot hold both the cases and the controls. Choose two columns.")
    cases, controls = (table.numbers(name) for name in names)
    _require_one_order(table, names)
    values = np.concatenate((cases, controls))
    is_filled = ~np.isnan(values)
    places = np.tile(np.arange(len(cases)), 2)[is_filled]
    label, value = stacked_names(table, columns)
    rows = table.rows(places, repr(columns))
    kept = rows.frame.drop(columns=list(names)) if columns.are_counts else rows.frame[[]]
    classes = pd.array(np.repeat(names, len(cases))[is_filled], dtype="str")
    scales = dict(rows.scales)
    if not columns.are_counts:
        scales = {
            value: replace(table.scale(names[0]), words={**table.scale(names[0]).words, **table.scale(names[1]).words})
        }
    frame = kept.copy(deep=False)
    frame[label] = classes
    frame[value] = values[is_filled]
    stack = replace(
        rows,
        frame=frame,
        text_as_numbers={name: numbers for name, numbers in rows.text_as_numbers.items() if name in kept},
        scales=scales,
        origins=None,
        notes=(*rows.notes, *table.notes_on(names)),
    )
    return stack.made_with("cases", names[0]).made_with("controls", names[1])


def _keys(table: Table, other: Table, on: str) -> tuple[pd.Index, pd.Index]:
    """IDs that are numbers in one file and text in the other still match."""
    columns = (table.column(on), other.column(on))
    if len({pd.api.types.is_numeric_dtype(column) for column in columns}) == 1:
        return pd.Index(columns[0]), pd.Index(columns[1])
    ours, theirs = (pd.Index(column.map(identity, na_action="ignore")) for column in columns)
    return ours, theirs


def _examples(keys: pd.Index) -> str:
    return listed(map(identity, keys.dropna().unique()[:4]), 3)


def _join_notes(table: Table, other: Table, on: str, ours: pd.Index, theirs: pd.Index) -> list[Note]:
    notes = []
    if len(lone := ours[~ours.isin(theirs) | ours.isna()]):
        text = f"{counted(len(lone), 'row')} of {quoted(table.name)} found no match in {quoted(other.name)}"
        such = f", such as {_examples(lone)}" if lone.notna().any() else ""
        notes.append(Note("join_unmatched", f"{text}{such}. Their added columns are empty."))
    if len(unused := theirs[~theirs.isin(ours)]):
        text = f"{counted(len(unused), 'ID')} of {quoted(other.name)} found no match in {quoted(table.name)}"
        notes.append(Note("join_unused", f"{text}, such as {_examples(unused)}. Their rows are left out."))
    if len(repeated := ours[ours.duplicated() & ours.notna()]):
        text = f"In {quoted(table.name)}, {counted(len(repeated), 'row')} repeat an earlier {quoted(on)}"
        notes.append(Note("join_repeated", f"{text}, such as {_examples(repeated)}. Each gets the same added values."))
    return notes


def _renamed(by_column: Mapping[str, Value], names: Mapping[str, str]) -> dict[str, Value]:
    return {names[name]: value for name, value in by_column.items() if name in names}


def joined_table(table: Table, other: Table, on: str) -> Table:
    """Every row of `table`, with the columns of the row of `other` that has its ID."""
    for each in (table, other):
        try:
            each.real_name(on)
        except InputError as error:
            raise InputError(f"{quoted(each.name)} cannot be joined. {error}", "--on COL") from None
    ours, theirs = _keys(table, other, on)
    is_copy = other.frame.duplicated().to_numpy() if theirs.has_duplicates else np.zeros(len(theirs), dtype=bool)
    usable = np.flatnonzero(~is_copy & theirs.notna())
    theirs = theirs[usable]
    if theirs.has_duplicates:
        raise InputError(
            f"In {quoted(other.name)}, {quoted(on)} is repeated with different values: "
            f"{_examples(theirs[theirs.duplicated()])}. Keep one row for each ID."
        )
    found = theirs.get_indexer(ours)
    if (found < 0).all():
        raise InputError(
            f"No {quoted(on)} is in both files. {quoted(table.name)} has {_examples(ours)}, and {quoted(other.name)} "
            f"has {_examples(theirs)}.",
            "--on COL",
        )
    notes = [*table.notes, *other.notes, *_join_notes(table, other, on, ours, theirs)]
    if is_copy.any():
        text = f"In {quoted(other.name)}, {counted(is_copy.sum(), 'row')} only repeat an earlier row, and count once."
        notes.append(Note("join_repeated", text))

    places = np.where(found < 0, -1, usable[found])
    added = other.frame.drop(columns=other.real_name(on)).reset_index(drop=True).reindex(places)
    names = {
        name: unused_name(f"{name} (joined)", table.frame.columns) if name in table.frame else name
        for name in added.columns
    }
    if renamed := [new for name, new in names.items() if new != name]:
        notes.append(
            Note("join_renamed", f"Both files have some of the same headings, so these were added: {listed(renamed)}.")
        )
    numbers = dict(table.text_as_numbers)
    for name, values in other.text_as_numbers.items():
        if name in names:
            numbers[names[name]] = np.append(values, np.nan)[places] if isinstance(values, np.ndarray) else values
    joined = replace(
        table,
        frame=pd.concat((table.frame, added.rename(columns=names).set_axis(table.frame.index)), axis=1),
        digest=f"{table.digest} joined {other.digest} on {on}",
        notes=tuple(notes),
        text_as_numbers=numbers,
        scales={**_renamed(other.scales, names), **table.scales},
        column_notes={**_renamed(other.column_notes, names), **table.column_notes},
        words_as_missing={**_renamed(other.words_as_missing, names), **table.words_as_missing},
    )
    return joined.made_with("join", other.file or other.name).made_with("on", table.real_name(on))
