"""Reads one column of cells as numbers or as text, and keeps the cells that the values would not give back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rarity_core.data.reading import missing
from rarity_core.data.reading.cells import (
    LONG,
    Column,
    Mask,
    Text,
    filled,
    holding,
    holding_only,
    matching,
    unmistakable,
    without,
)
from rarity_core.data.reading.numerals import Floats, Numerals
from rarity_core.data.reading.plain_spelling import plainly_spelled
from rarity_core.data.reading.ranks import StandIns, ranked
from rarity_core.data.reading.spellings import MISSING_NUMBER, MISSING_TEXT
from rarity_core.data.scale import Scale
from rarity_core.data.table import ReadOptions, Refusal
from rarity_core.data.text_bytes import spread_out
from rarity_core.data.written import EXACT, number_texts
from rarity_core.messages import Note, quoted


@dataclass(frozen=True)
class ColumnValues:
    """One column, read as numbers or as text."""

    values: Any
    as_numbers: Floats | Refusal | None = None  # for a column of text
    written: pa.Array | None = None  # as in `Table.written`
    rows_declared_missing: int = 0
    notes: tuple[Note, ...] = ()
    notes_if_used: tuple[Note, ...] = ()
    scale: Scale | None = None
    words_as_missing: tuple[str, ...] = ()
    is_category: bool = False
    is_pair: bool = False
    labelled_codes: Mapping[float, str] = field(default_factory=dict)


def _written(cells: Column, differs: Mask) -> pa.Array | None:
    """These cells as text, and null for the others."""
    differs = differs & filled(cells)
    if not differs.any():
        return None
    texts = number_texts(cells[differs]) if isinstance(cells, np.ndarray) else cells.filter(differs).combine_chunks()
    return spread_out(texts, differs)


def from_numbers(cells: NDArray[Any], codes: list[float]) -> ColumnValues:
    """`codes` are the numbers that mean missing."""
    if cells.dtype.kind == "f" and not codes:
        return ColumnValues(cells)
    is_code = np.isin(cells, codes)
    differs = is_code
    if cells.dtype.kind != "f":
        differs = is_code | (cells >= EXACT) | (cells <= -EXACT)  # a gap, here or after a join, makes them floats
    numbers = np.where(is_code, np.nan, cells) if is_code.any() else cells
    return ColumnValues(numbers, written=_written(cells, differs), rows_declared_missing=int(is_code.sum()))


def in_order(name: str, cells: Column, order: tuple[str, ...], declared: list[str], is_stated: bool) -> ColumnValues:
    """`is_stated` says that the order is the file's own, and not the user's."""
    text, ranks, scale = ranked(name, cells, order, declared)
    is_gap = text.isna()
    emptied = int(is_gap.sum() - ranked(name, cells, order, [])[0].isna().sum()) if declared else 0
    note = Note("stated_order", f"Column {quoted(name)} has the file's own order: {' < '.join(order[:30])}.")
    notes = (note,) if is_stated else ()
    return ColumnValues(
        text, ranks, _written(cells, is_gap), emptied, notes_if_used=notes, scale=scale, is_category=True
    )


class TextColumn:
    """A column of text, which `read` makes numbers of if it can, once the decimal mark is known."""

    def __init__(
        self,
        name: str,
        cells: Text,
        rows: "pd.Index[int]",
        declared: list[str],
        options: ReadOptions,
        true_decimals: Mask | None,
    ) -> None:
        self._name = name
        self._cells = cells
        self._declared = declared
        self._rank_limits = options.rank_limits
        self._stand_ins = StandIns(cells, options, declared)
        numerals = cells if true_decimals is None else unmistakable(cells, true_decimals)
        numerals = without(numerals, [*MISSING_NUMBER, *declared, *self._stand_ins.words])
        self._has_words_for_gaps = numerals.null_count > cells.null_count
        self.numerals = Numerals(name, numerals, cells, rows)

    def read(self, mark: str | None, gaps: frozenset[str]) -> ColumnValues:
        """`gaps` are the spellings that mean missing among words."""
        numbers = self.numerals.parse(mark, self._rank_limits, missing.numeric_codes(self._declared, mark))
        if isinstance(numbers, Refusal):
            return self._as_words(numbers, self._gaps_beside(numbers, gaps))
        if self.numerals.cells.null_count == len(self._cells):  # "None" and "-" are missing only among numbers
            words = self._as_words(numbers, gaps)
            if not words.values.isna().all():
                return words
        return self._as_numbers(self._stand_ins.filled_in(numbers), mark or ".")

    def _gaps_beside(self, refusal: Refusal, gaps: frozenset[str]) -> frozenset[str]:
        """A late refusal is asked only if its answer matters."""
        if not self._has_words_for_gaps:
            return frozenset()
        return MISSING_TEXT if gaps == MISSING_TEXT or refusal.mostly_numbers else gaps

    def _as_words(self, numbers: Floats | Refusal, gaps: frozenset[str]) -> ColumnValues:
        notes = missing.notes_on_na_as_code(self._name, self._cells, self._declared) if "na" in gaps else ()
        words = without(self._cells, gaps - {"na"} if notes else gaps) if gaps else self._cells
        text = without(words, self._declared) if self._declared else words
        written = _written(self._cells, ~filled(text))
        emptied = text.null_count - words.null_count
        return ColumnValues(pd.array(text, dtype="str"), numbers, written, emptied, notes_if_used=notes)

    def _as_numbers(self, numbers: Floats, mark: str) -> ColumnValues:
        cells = self._cells
        numerals = self.numerals
        is_gap = np.isnan(numbers)
        emptied = int((is_gap & filled(without(cells, MISSING_NUMBER))).sum()) if self._declared else 0
        uses = missing.doubtful_words(cells, is_gap, self._declared)
        values: Any = numbers
        as_numbers = None
        if numerals.has_limits or _is_code(numerals.cells):  # as classes or IDs, these need their own spelling
            gone = MISSING_TEXT - {word.lower() for word in self._stand_ins.words}
            values = pd.array(without(cells, [*gone, *self._declared]), dtype="str")
            as_numbers = numbers
            differs = values.isna()
        elif holding_only(cells, "0123456789"):  # spares the labels a pattern on every row
            differs = is_gap
        else:
            are_bare = numerals.are_bare and len(cells) >= LONG and not self._stand_ins.words
            differs = is_gap | ~plainly_spelled(cells, mark, are_bare)
        return ColumnValues(
            values,
            as_numbers,
            _written(cells, differs),
            emptied,
            numerals.notes,
            (*numerals.notes_if_used, *missing.notes_on_words(self._name, uses), *self._stand_ins.notes(self._name)),
            self._stand_ins.scale,
            tuple(word for word, _ in uses),
            is_pair=numerals.is_pair,
        )


def _is_code(cells: Text) -> bool:
    """Whether whole numbers would lose leading zeros, or digits, as floats."""
    if holding(cells, ".,eE") or (pc.max(pc.binary_length(cells)).as_py() or 0) < 2:
        return False
    return any(matching(_zero_first_or_long(chunk), "^(?:0[0-9]+|-?[0-9]{16,})$").any() for chunk in cells.chunks)


def _zero_first_or_long(chunk: pa.Array) -> pa.Array:
    return chunk.filter(pc.or_(pc.starts_with(chunk, "0"), pc.greater(pc.binary_length(chunk), 15)))
