"""A user's table, with the record of how it was read."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from rarity_core.cache import Cache
from rarity_core.data.pools import Pools
from rarity_core.data.scale import PLAIN, Scale
from rarity_core.data.written import identifiers, with_cells
from rarity_core.messages import InputError, Note, WayOut, listed, quoted

IN_ORDER: WayOut = {"order": {"COL": ["low", "medium", "high"]}}


@dataclass(frozen=True)
class ReadOptions:
    """The user's overrides. Whatever is None is recognised from the file."""

    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # counted from 1; 0 says that there is no header
    missing: tuple[str, ...] = ()
    missing_in: tuple[tuple[str, str], ...] = ()  # (column, value)
    rank_limits: bool = False
    date_order: str | None = None  # "dmy" or "mdy", for dates such as 03/04/2025
    order: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a column, and its words from low to high
    lowest: tuple[str, ...] = ()  # words or signs that rank below every number
    highest: tuple[str, ...] = ()
    date_format: str | None = None  # as in `strptime`
    visible_rows: bool = False  # only the rows that a workbook shows
    zero: tuple[str, ...] = ()  # words or signs that stand for 0 among numbers

    def __post_init__(self) -> None:
        if self.date_order not in (None, "dmy", "mdy"):
            raise InputError("The order of a date is dmy (day first) or mdy (month first).", {"date_order": "dmy"})
        object.__setattr__(self, "missing", _texts(self.missing))
        object.__setattr__(self, "missing_in", _pairs(self.missing_in))
        object.__setattr__(self, "order", _orders(self.order))
        object.__setattr__(self, "lowest", _texts(self.lowest))
        object.__setattr__(self, "highest", _texts(self.highest))
        object.__setattr__(self, "zero", _texts(self.zero))
        ends = [folded(word) for word in (*self.lowest, *self.highest, *self.zero)]
        if len(set(ends)) < len(ends) or any(word.lstrip("+-").replace(".", "", 1).isdigit() for word in ends):
            raise InputError(
                "The lowest value, the highest and zero are each a different word or sign, and not a number."
            )

    def order_of(self, column: str) -> tuple[str, ...] | None:
        return next((words for name, words in self.order if folded(name) == folded(column)), None)


def _orders(given: Any) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """From such pairs, or from a dictionary. A column's last order holds, in whatever case it is named."""
    pairs = given.items() if isinstance(given, Mapping) else given or ()
    orders = {str(column): tuple(word.strip() for word in _texts(words)) for column, words in pairs}
    for column, words in orders.items():
        if len(words) < 2 or len(set(map(folded, words))) < len(words) or "" in words:
            raise InputError(
                f"The order of {quoted(column)} needs two values or more, from low to high, and each only once.",
                IN_ORDER,
            )
    return tuple({folded(column): (column, words) for column, words in orders.items()}.values())


def _texts(values: Any) -> tuple[str, ...]:
    """One value or several, as text. A single "99" is one value, and not two nines."""
    if values is None:
        return ()
    if isinstance(values, str) or not isinstance(values, Iterable):
        return (str(values),)
    return tuple(map(str, values))


def _pairs(given: Any) -> tuple[tuple[str, str], ...]:
    """Pairs of a column and a value, from such pairs, from a single one, or from a dictionary."""
    items = list(given.items()) if isinstance(given, Mapping) else list(given or ())
    if not isinstance(given, str) and len(items) == 2 and isinstance(items[0], str) and "=" not in items[0]:
        items = [items]
    if not all(isinstance(item, tuple | list) and len(item) == 2 for item in items):
        raise InputError('missing_in takes pairs of a column and a value, such as [("age", "999")].')
    return tuple((str(column), value) for column, values in items for value in _texts(values))


@dataclass(frozen=True)
class FileFormat:
    """What the reader found, where `ReadOptions` are what the user asked for. None stands for what does not apply."""

    format: str
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] | None = None
    hidden_rows: int = 0  # rows of data in the table that the workbook hides or has filtered away
    other_sheets: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each other visible sheet with data, and its headings


@dataclass(frozen=True)
class Refusal:
    """Why a text column cannot be used as numbers."""

    message: str
    ways_out: tuple[WayOut, ...]
    mostly_numbers: bool
    needs_decimal_mark: bool = False
    needs_rank_limits: bool = False  # values such as "<5" have no certain place among the others


class NotNumbersError(InputError):
    """A column of text was used as numbers."""

    def __init__(self, message: str, *ways_out: WayOut, column: str) -> None:
        super().__init__(message, *ways_out)
        self.column = column


@dataclass(frozen=True)
class Stated:
    """What a file or a DataFrame itself says about its columns."""

    categories: frozenset[str] = frozenset()  # even if they are written as numbers
    index: frozenset[str] = frozenset()  # saved with the table to name its rows
    weight: str | None = None  # SPSS's "Weight Cases"
    orders: tuple[tuple[str, tuple[str, ...]], ...] = ()  # of ordered categories, from low to high
    pairs: frozenset[str] = frozenset()  # each cell lists two classes' probabilities, and the second is read
    labelled_codes: Mapping[str, Mapping[float, str]] = field(default_factory=dict)  # among measurements, as 999 can be
    headings: Mapping[str, str] = field(default_factory=dict)  # as written, where a name has lost breaks or spaces


@dataclass(frozen=True)
class Exclusion:
    """Rows of the file that are not in a table. `reason` continues "12 rows …"."""

    reason: str
    rows: int


@dataclass(frozen=True)
class LeftOut:
    """The columns of a file that a saved project does not hold, since its work did not use them."""

    columns: int
    headings: tuple[str, ...] = ()  # the few that a choice names all the same, as a dropped feature is
    may_be_features: bool = True  # unless the project was saved with a comparison


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of numbers or of text, indexed by the row numbers that the user sees in the file."""

    name: str
    frame: pd.DataFrame = field(repr=False)
    digest: str
    reading: FileFormat
    options: ReadOptions
    notes: tuple[Note, ...]
    text_as_numbers: Mapping[str, NDArray[np.float64] | Refusal] = field(default_factory=dict, repr=False)
    file: str = ""  # what a command would call it, if not by its name
    stated: Stated = Stated()
    column_notes: Mapping[str, tuple[Note, ...]] = field(default_factory=dict)  # these matter only if it is used
    unavailable: Mapping[str, str] = field(default_factory=dict)  # headings that cannot be chosen, each with the reason
    scales: Mapping[str, Scale] = field(default_factory=dict)
    words_as_missing: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # such as a dash among numbers
    exclusions: tuple[Exclusion, ...] = ()  # in the order in which they were made
    part: str = ""  # for test rows: what they have in common
    steps: tuple[tuple[str, str], ...] = ()  # that made it from its file, such as ("where", "age>=60")
    origins: NDArray[np.intp] | None = None  # where its rows lie among all the rows, unless it has them all
    whole: "Table | None" = field(default=None, repr=False)  # with all those rows
    # For a column whose values do not give back every cell, such as 1.10 or NA: those cells, and null in other rows.
    written: Mapping[str, pa.Array] = field(default_factory=dict, repr=False)
    left_out: LeftOut | None = None
    mixed: frozenset[str] = frozenset()  # after groups are merged: the columns in which the rows of a group differed
    pools: Pools | None = field(default=None, repr=False)  # if it stands for a file that is too large to be held

    @property
    def row_sizes(self) -> NDArray[np.float64]:
        """How many of the file's rows each of its own stands for."""
        return np.ones(len(self.frame)) if self.pools is None else self.pools.sizes

    def rows_among(self, chosen: NDArray[np.bool_]) -> int:
        """How many of the file's rows these are."""
        return int(np.count_nonzero(chosen) if self.pools is None else self.pools.sizes[chosen].sum())

    @cached_property
    def cache(self) -> Cache:
        """For what follows from its cells alone. A table that is made from it starts without."""
        return Cache()

    @property
    def headings(self) -> tuple[str, ...]:
        """The names that a new column must avoid."""
        return (*self.frame.columns, *(self.left_out.headings if self.left_out else ()))

    def scale(self, name: str) -> Scale:
        return self.scales.get(self.real_name(name), PLAIN)

    def title(self, name: str) -> str:
        """What a column is called on screen."""
        return self.scale(name).title or self.real_name(name)

    def made_with(self, step: str, value: str) -> "Table":
        return replace(self, steps=(*self.steps, (step, value)))

    def made_by(self, step: str) -> list[str]:
        """The values that this step was taken with, if it was."""
        return [value for name, value in self.steps if name == step]

    def rows(self, places: NDArray[np.intp], how: str) -> "Table":
        """`how` tells these rows from any other choice of them."""
        numbers = {
            name: values[places] if isinstance(values, np.ndarray) else values
            for name, values in self.text_as_numbers.items()
        }
        return replace(
            self,
            frame=self.frame.iloc[places],
            text_as_numbers=numbers,
            digest=f"{self.digest}; {how}",
            origins=places if self.origins is None else self.origins[places],
            whole=self.whole or self,
            written=self.written_at(places),
        )

    def written_at(self, places: NDArray[np.intp]) -> dict[str, pa.Array]:
        """`written` for these rows. A place of -1 gives an empty cell."""
        return {name: cells.take(pa.array(places, mask=places < 0)) for name, cells in self.written.items()}

    def cells(self, places: NDArray[np.intp]) -> pd.DataFrame:
        """These rows as the file writes them, for a download."""
        frame = self.frame.iloc[places]
        for name, written in self.written_at(places).items():
            if name in frame.columns:
                frame[name] = with_cells(frame[name], written)
        return frame

    def with_numbers(self, columns: Mapping[str, NDArray[np.float64]]) -> "Table":
        """With these as further columns, or in place of those that have their names."""
        frame = self.frame.copy(deep=False)
        numbers = dict(self.text_as_numbers)
        for name, values in columns.items():
            if name in numbers:
                words = self.scale(name).words
                numbers[name] = values
                frame[name] = pd.array(
                    [None if math.isnan(each) else words.get(each, str(each)) for each in values], "str"
                )
            else:
                frame[name] = values
        written = {name: cells for name, cells in self.written.items() if name not in columns}
        return replace(self, frame=frame, text_as_numbers=numbers, written=written)

    def number_for(self, name: str, typed: str) -> float:
        """What the user means by a value of this column, which may be one of its words."""
        scale = self.scale(name)
        number = _typed_number(typed.strip().removesuffix(scale.unit))
        if number is not None and not scale.is_ordinal:
            return number
        for value, word in scale.words.items():
            if folded(word) == folded(typed) or (number is not None and _typed_number(word) == number):
                return value
        if scale.is_ordinal:
            words = listed(scale.words.values(), 30)
            raise InputError(f"{quoted(typed)} is not a value of {quoted(name)}. From low to high they are {words}.")
        raise InputError(f"{quoted(typed)} is not a number, as the values of {quoted(name)} are.")

    def has(self, name: str) -> bool:
        """Whether `real_name` finds such a column."""
        columns = self.frame.columns
        return name in columns or sum(folded(column) == folded(name) for column in columns) == 1

    def real_name(self, name: str) -> str:
        """A column's name as the file spells it, given that name in any case."""
        if self.left_out and name not in self.frame.columns:
            require_saved(name, self.frame.columns)
        return name_among(name, self.frame.columns, self.unavailable)

    def real_names(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.real_name, names)))

    def notes_on(self, names: Iterable[str | None]) -> tuple[Note, ...]:
        """The notes on how these columns were read."""
        return tuple(note for name in names if name for note in self.column_notes.get(name, ()))

    def column(self, name: str) -> pd.Series:
        return self.frame[self.real_name(name)]

    def ids(self, name: str) -> pd.Series:
        """The column as identifiers: two rows have the same value only if their cells say the same.

        They are text, unless numbers tell them apart as well. IDs whose last digits are already lost are refused.
        """
        return identifiers(self.column(name), self.written.get(self.real_name(name)))

    def numbers(self, name: str) -> NDArray[np.float64]:
        """The column as floats, with NaN for missing values. The array may be read-only."""
        found = self.text_as_numbers.get(self.real_name(name))
        if isinstance(found, Refusal):
            raise NotNumbersError(found.message, *found.ways_out, column=self.real_name(name))
        return self.column(name).to_numpy(dtype=np.float64) if found is None else found

    def looks_numeric(self, name: str) -> bool:
        """Whether the column is wholly or mostly numbers, even if `numbers` refuses it."""
        found = self.text_as_numbers.get(self.real_name(name))
        return found.mostly_numbers if isinstance(found, Refusal) else not np.isnan(self.numbers(name)).all()


def _typed_number(text: str) -> float | None:
    text = text.strip()
    try:
        number = float(f"{text[:-1].strip()}e-2" if text.endswith("%") else text)
    except ValueError:
        return None
    return None if math.isnan(number) else number


def folded(text: str) -> str:
    """Text without its case and its spare spaces."""
    # Turkish has a dotted and a dotless i, and casefold() pairs neither with its capital.
    return " ".join(text.split()).casefold().replace("ı", "i").replace("\u0307", "")


def name_among(name: str, columns: Collection[str], unavailable: Mapping[str, str]) -> str:
    """The column with exactly this name, or else the only one that has it in another case."""
    if name in columns:
        return name
    wanted = folded(str(name))
    for heading, reason in unavailable.items():
        if folded(heading) == wanted:
            raise InputError(reason)
    matches = [column for column in columns if folded(column) == wanted]
    if len(matches) != 1:
        raise unknown_name("column", name, columns)
    return matches[0]


def needs_original(cause: str) -> InputError:
    """For whatever a saved project cannot do with the columns that it holds."""
    way_out = "Open the project with its original file. In the dashboard, upload that file on the Data page."
    return InputError(f"{cause} {way_out}", "with_data")


def require_saved(name: str, columns: Collection[str]) -> None:
    if folded(str(name)) not in map(folded, columns):
        raise needs_original(
            f"The project has no column {quoted(name)}. It was saved with only the columns in use, "
            f"{listed(columns, 20)}, and the others were left out."
        )


def unknown_name(noun: str, name: str, known: Iterable[str], *ways_out: WayOut) -> InputError:
    names = list(known)
    similar = get_close_matches(folded(str(name)), set(map(folded, names)))
    close = [each for match in similar for each in names if folded(each) == match]
    hint = f"Did you mean {' or '.join(map(quoted, close))}? " if close else ""
    return InputError(f"There is no {noun} {quoted(name)}. {hint}The {noun}s are {listed(names, 20)}.", *ways_out)


def unused_name(name: str, taken: Iterable[str]) -> str:
    names = set(taken)
    while name in names:
        name += "_"
    return name
