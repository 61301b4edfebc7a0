"""What the values in a rule's columns mean. How a file is laid out, such as its separator, is no part of a rule."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.labels import classes_of
from rarity_core.data.reading.missing import numeric_codes
from rarity_core.data.table import ReadOptions, Table, folded
from rarity_core.messages import InputError, Note, quoted

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
ERROR_OF_32_BITS = 6e-8  # the most by which they change a number, as a share


def has_percent_signs(table: Table, column: str) -> bool:
    start = f"In column {quoted(table.real_name(column))},"
    return any(note.code == "percent" and note.text.startswith(start) for note in (table.whole or table).notes)


def limit_rows(table: Table, column: str) -> tuple[Mask, Mask] | None:
    """The rows with a value such as "<7", and those with one such as ">1000"."""
    if not any(note.code == "limits_ranked" for note in table.notes_on([table.real_name(column)])):
        return None
    first = table.column(column).str.strip().str[:1]
    return first.isin(["<", "≤"]).to_numpy(), first.isin([">", "≥"]).to_numpy()


def predicted_as(table: Table, column: str, positive: str, negative: tuple[str, ...]) -> Floats:
    """1 where the column names the positive class, 0 where it names another known one, and NaN elsewhere."""
    classes = classes_of(table, column)
    sides = np.full(len(classes.names) + 1, np.nan)
    for name, side in (*((name, 0) for name in negative), (positive, 1)):
        if (place := classes.find(name)) is not None:
            sides[place] = side
    return sides[classes.codes]


@dataclass(frozen=True)
class Confidence:
    """The column is the confidence in the class that `predicted` names. It is read as the positive's probability."""

    predicted: str
    positive: str
    negative: tuple[str, ...]
    whole: Literal[1, 100]


@dataclass(frozen=True)
class Column:
    column: str
    missing: tuple[str, ...] = ()
    order: tuple[str, ...] = ()  # of its words, from low to high, unless it is the score's own rating
    below_limit: float | None = None  # what a value such as "<7" stands for
    above_limit: float | None = None
    # "points": 50 was written without a sign, so "50%" is 50 too. "signs": it was written as "50%", which is 0.5.
    percent: Literal["points", "signs"] | None = None
    confidence: Confidence | None = None
    first_of_pair: bool = False  # of a cell with two classes' probabilities, the first is read
    has_codelike_values: bool = False  # such as 999, which the user has called measurements
    read_as: tuple[tuple[float, float], ...] = ()  # a bound as 32 bits hold it, and the number that this stands for
    heading: str | None = None  # as the file writes it, if that has a line break or spare spaces
    decimals: int | None = None  # a 32-bit copy of a number with so many decimals is read as that number

    def on_first_scale(self, table: Table) -> Table:
        """With its percentages, limits and 32-bit copies as the numbers that they were in the rule's own data."""
        name = table.real_name(self.column)
        has_signs = has_percent_signs(table, name)
        if self.percent == "signs" and not has_signs and (table.numbers(name) > 1).any():
            raise InputError(
                f"{quoted(name)} has values above 1, but the rule was made on percentages such as 50%, read as 0.5. "
                "Write them with the sign, or as fractions."
            )
        if self.percent == "points" and has_signs:
            note = Note("percent_points", f"{quoted(name)} is then put on the rule's scale, on which 50% is 50.")
            table = _with_values(table, name, (table.numbers(name) * 100).round(10))
            table = replace(table, notes=(*table.notes, note))
        for held, meant in self.read_as:
            if (rows := table.numbers(name) == held).any():
                table = _with_values(table, name, np.where(rows, meant, table.numbers(name)))
        if self.decimals is not None:
            table = _with_values(table, name, _as_rounded(table.numbers(name), self.decimals))
        limits = limit_rows(table, name)
        if limits is None or (self.below_limit is None and self.above_limit is None):
            return table
        values = table.numbers(name)
        notes = [note for note in table.notes_on([name]) if note.code != "limits_ranked"]
        for rows, stand_in, side in zip(limits, (self.below_limit, self.above_limit), ("<", ">"), strict=True):
            if rows.any():
                values = values if stand_in is None else np.where(rows, stand_in, values)
                text = f'In column {quoted(name)}, values with "{side}" count as {float(values[rows][0])!r}.'
                notes.append(Note("limits_ranked", text))
        return replace(_with_values(table, name, values), column_notes={**table.column_notes, name: tuple(notes)})

    def as_probability(self, table: Table) -> Table:
        name = table.real_name(self.column)
        if self.first_of_pair and name in table.stated.pairs:
            table = _with_values(table, name, (1 - table.numbers(name)).round(15))
        if sure := self.confidence:
            values = table.numbers(name)
            sides = predicted_as(table, sure.predicted, sure.positive, sure.negative)
            risks = np.select((sides == 1, sides == 0), (values, (sure.whole - values).round(12)), np.nan)
            table = _with_values(table, name, risks)
        return table

    def without_missing_codes(self, table: Table) -> Table:
        """For a table that was not read with them."""
        name = table.real_name(self.column)
        codes = numeric_codes(list(self.missing), table.reading.decimal)
        if not codes or name in table.text_as_numbers:
            return table
        values = table.numbers(name)
        return _with_values(table, name, np.where(np.isin(values, codes), np.nan, values))


def _as_rounded(values: Floats, decimals: int) -> Floats:
    with np.errstate(invalid="ignore", over="ignore"):
        rounded = np.rint(values * 10.0**decimals) / 10.0**decimals
        return np.where(np.abs(values - rounded) < ERROR_OF_32_BITS * np.abs(values), rounded, values)


def _with_values(table: Table, name: str, values: Floats) -> Table:
    """A column of text keeps its cells."""
    if name in table.text_as_numbers:
        return replace(table, text_as_numbers={**table.text_as_numbers, name: values})
    return table.with_numbers({name: values})


@dataclass(frozen=True)
class Reading:
    """`columns` lists only those of which there is something to say. The rest is as in `ReadOptions`."""

    columns: tuple[Column, ...] = ()
    rank_limits: bool = False
    lowest: tuple[str, ...] = ()
    highest: tuple[str, ...] = ()
    zero: tuple[str, ...] = ()
    date_order: Literal["dmy", "mdy"] | None = None
    date_format: str | None = None

    def column(self, name: str) -> Column:
        return next((each for each in self.columns if each.column == name), Column(name))

    def options(self, headings: Iterable[str], own: ReadOptions) -> ReadOptions:
        """`own`, with these meanings added for the columns that the file has."""
        present = set(map(folded, headings))
        columns = [each for each in self.columns if folded(each.column) in present]
        stated = set(map(folded, (*own.lowest, *own.highest, *own.zero)))

        def with_own(words: tuple[str, ...], others: tuple[str, ...]) -> tuple[str, ...]:
            return (*(word for word in words if folded(word) not in stated), *others)

        missing = ((each.column, value) for each in columns for value in each.missing)
        return replace(
            own,
            missing_in=tuple(dict.fromkeys((*missing, *own.missing_in))),
            order=(*((each.column, each.order) for each in columns if each.order), *own.order),
            rank_limits=self.rank_limits or own.rank_limits,
            lowest=with_own(self.lowest, own.lowest),
            highest=with_own(self.highest, own.highest),
            zero=with_own(self.zero, own.zero),
            date_order=own.date_order or self.date_order,
            date_format=own.date_format or self.date_format,
        )
