"""The values of a batch's columns. The usual reader interprets them, and each batch as it does the sample."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rarity_core.cache import Cache
from rarity_core.data.large.batches import Batch, joined_column
from rarity_core.data.reading import Cells, finish
from rarity_core.data.reading.cells import Column, as_typed, filled, without
from rarity_core.data.reading.missing import declared_missing, numeric_codes
from rarity_core.data.reading.pieces.typed import parquet_piece
from rarity_core.data.reading.spellings import MISSING_NUMBER
from rarity_core.data.table import ReadOptions, Table, folded
from rarity_core.messages import InputError, listed, quoted

_EXAMPLES = 500  # different cells of a column


def _encoded(column: pa.ChunkedArray) -> tuple[pa.Array, NDArray[np.integer]]:
    """The different cells, and each row's place among them."""
    cells = column.combine_chunks() if column.num_chunks != 1 else column.chunk(0)
    if pa.types.is_integer(cells.type) and not cells.null_count:
        numbers = cells.to_numpy()
        if numbers.min() == 0 and numbers.max() == 1:  # the usual label
            return pa.array([0, 1]), numbers
    if not pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_encode()
    distinct, codes = cells.dictionary, cells.indices
    if codes.null_count:
        codes = codes.cast(pa.int32()).fill_null(len(distinct))
        distinct = pa.concat_arrays([distinct, pa.nulls(1, distinct.type)])
    if not 2 < len(distinct) <= _EXAMPLES or pa.types.is_nested(distinct.type):
        return distinct, codes.to_numpy()
    order = pc.sort_indices(distinct).to_numpy()  # the next batch may then have the very same
    return distinct.take(order), order.argsort().astype(np.int16).take(codes.to_numpy())


def as_days(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Times of Parquet without their hours, which leaves few different cells to read."""
    if not pa.types.is_timestamp(column.type):
        return column
    if column.type.tz:
        column = pa.chunked_array([pa.array(column.to_pandas().dt.tz_localize(None))])
    in_a_day = np.timedelta64(1, "D") // np.timedelta64(1, column.type.unit)
    days = column.cast(pa.int64()).fill_null(0).to_numpy() // in_a_day
    is_gap = column.is_null().to_numpy() if column.null_count else None
    return pa.chunked_array([pa.array(days.astype(np.int32), pa.date32(), mask=is_gap)])


def as_cells(name: str, values: pa.Array | pa.ChunkedArray) -> Column:
    return parquet_piece(pa.table({name: values}), 1).cells.columns[name]


@dataclass(frozen=True, eq=False)
class Columns:
    """`examples` are cells from the sample. They are read beside a batch's own, which alone might leave the order of
    a date open."""

    form: Cells  # without rows
    options: ReadOptions
    examples: dict[str, tuple[Column, NDArray[np.intp]]]
    missing_words: dict[str, tuple[str, ...]]  # such as a dash, which the user has been asked about
    _tables: Cache = field(default_factory=Cache)  # most batches have the same few labels

    @classmethod
    def of(cls, cells: Cells, sample: Table, names: Sequence[str]) -> "Columns":
        examples = {}
        for name in names:
            firsts = np.flatnonzero(~sample.column(name).duplicated().to_numpy())
            places = firsts[:: 1 + len(firsts) // _EXAMPLES]
            examples[name] = (cells.columns[name].take(places), cells.rows.to_numpy()[places])
        form = replace(cells, columns={}, rows=cells.rows[:0], common_mark=sample.reading.decimal)
        return cls(form, sample.options, examples, {name: sample.words_as_missing.get(name, ()) for name in names})

    def _own_options(self, name: str) -> ReadOptions:
        own = tuple(pair for pair in self.options.missing_in if folded(pair[0]) == folded(name))
        return replace(self.options, missing_in=own)

    def declared_missing(self, name: str) -> list[str]:
        return declared_missing(self._own_options(name), [name], {})[name]

    def table(self, name: str, column: Column, rows: NDArray[Any]) -> Table:
        """These cells, and after them the examples."""
        examples, their_rows = self.examples[name]
        numbers: pd.Index[Any] = pd.Index(np.append(rows, their_rows))
        cells = replace(self.form, columns={name: joined_column([column, examples])}, rows=numbers)
        return finish(cells, "", self._own_options(name), digest="batch")

    def ids(self, name: str, column: Column) -> pd.Series:
        """Of any column, since IDs need no examples."""
        rows = pd.RangeIndex(1, len(column) + 1)
        cells = replace(self.form, columns={name: column}, rows=rows)
        return finish(cells, "", self._own_options(name), digest="ids").ids(name)

    def emptied(self, name: str, batch: Batch, is_gap: NDArray[np.bool_]) -> int:
        """Of these gaps, the cells that hold a value which the user has declared missing."""
        column = batch.columns[name].filter(pa.array(is_gap))
        if not len(column):
            return 0
        cells = as_cells(name, column)
        if isinstance(cells, np.ndarray):
            return int(np.count_nonzero(~pd.isna(cells)))
        return int(np.count_nonzero(filled(without(cells, MISSING_NUMBER))))

    def distinct(self, name: str, column: pa.ChunkedArray, rows: "pd.Index[int]") -> tuple[Table, NDArray[np.integer]]:
        """A table of the different values, and each row's place in it."""
        if pa.types.is_floating(column.type) and len(column[:1000].unique()) > _EXAMPLES:
            return self.table(name, as_typed(column.to_numpy()), rows.to_numpy()), np.arange(len(rows))
        values, codes = _encoded(column)

        def table() -> Table:
            in_row = np.zeros(len(values), dtype=np.intp)
            in_row[codes] = rows  # a refusal names a row that has the value
            return self.table(name, as_cells(name, values), in_row)

        return (table() if len(values) > _EXAMPLES else self._tables(name, values, table, keep=8)), codes

    def numbers(self, name: str, batch: Batch) -> NDArray[np.floating]:
        """32-bit floats stay so, since `as_typed` is slow."""
        column = batch.columns[name]
        if pa.types.is_integer(column.type) or column.type in (pa.float32(), pa.float64()):
            values = column.to_numpy()
            values = values if values.dtype.kind == "f" else values.astype(np.float64)
            if not (declared := self.declared_missing(name)):
                return values
            codes = np.array(numeric_codes(declared, self.options.decimal))
            codes = codes[as_typed(codes.astype(values.dtype)) == codes].astype(values.dtype)
            return np.where(np.isin(values, codes), values.dtype.type("nan"), values)
        cells = column if self.form.reading.separator else as_cells(name, column)
        table = self.table(name, cells, batch.rows.to_numpy())
        values = table.numbers(name)
        require_plain_numbers(table, name)
        if words := [each for each in table.words_as_missing.get(name, ()) if each not in self.missing_words[name]]:
            raise InputError(
                f"{quoted(name)} holds {listed(words)} among its numbers. Say whether that is a missing value or zero.",
                {"missing_in": {name: words[0]}},
                {"zero": words[0]},
            )
        return values[: len(batch.rows)]


def require_plain_numbers(table: Table, name: str) -> None:
    """The numbers that words and limits stand for depend on all the other rows."""
    has_limits = any(note.code == "limits_ranked" for note in table.notes_on([name]))
    if table.scale(name).words or has_limits or name in table.stated.pairs:
        raise InputError(
            f'In a file so large, {quoted(name)} must hold plain numbers, and no ratings, lists or limits such as "<5".'
        )
