"""The two steps that every format ends with: naming its columns of cells, and reading their values."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rarity_core.data import limits
from rarity_core.data.reading import decimal_mark, missing
from rarity_core.data.reading.cells import Column, Mask, filled, numbers_or_text, true_decimals
from rarity_core.data.reading.headings import heading_text, named_columns
from rarity_core.data.reading.spellings import is_number
from rarity_core.data.reading.threads import side_by_side
from rarity_core.data.reading.value_labels import Labels, codes_named, with_labels
from rarity_core.data.reading.values import ColumnValues, TextColumn, from_numbers, in_order
from rarity_core.data.table import Exclusion, FileFormat, ReadOptions, Stated, Table
from rarity_core.messages import InputError, Note, listed, quoted


@dataclass(frozen=True)
class Parsed:
    """What a format yields. The frame has any dtypes, the file's own headings, and row numbers as its index."""

    frame: pd.DataFrame
    reading: FileFormat
    notes: tuple[Note, ...] = ()
    decimal: str | None = None  # where the format fixes it
    value_labels: Mapping[str, Labels] = field(default_factory=dict)
    stated: Stated = field(default_factory=Stated)
    nested: tuple[str, ...] = ()  # columns of lists or binary data, which are not in the frame
    exclusions: tuple[Exclusion, ...] = ()
    gaps: frozenset[str] = frozenset()  # the words for a missing text; a format with types needs none


@dataclass(frozen=True)
class Cells:
    """A table's rows of data in named columns, before any value is interpreted."""

    columns: dict[str, Column]
    rows: "pd.Index[int]"
    reading: FileFormat
    notes: tuple[Note, ...] = ()
    decimal: str | None = None
    value_labels: Mapping[str, Labels] = field(default_factory=dict)
    stated: Stated = field(default_factory=Stated)
    unavailable: Mapping[str, str] = field(default_factory=dict)
    exclusions: tuple[Exclusion, ...] = ()
    gaps: frozenset[str] = frozenset()
    true_decimals: Mapping[str, Mask] = field(default_factory=dict)  # cells of a text column that are typed numbers
    common_mark: str | None = None  # the decimal mark that columns which are no longer here agreed on


def cells_of(parsed: Parsed) -> Cells:
    limits.check_shape(*parsed.frame.shape)
    notes = (*parsed.notes, *_notes_on_nested(parsed))
    raw = _columns_of(parsed.frame)
    keep = _filled_rows(raw, len(parsed.frame))
    rows = parsed.frame.index
    if not keep.all():
        raw = [column[keep] if isinstance(column, np.ndarray) else column.filter(keep) for column in raw]
        rows = rows[keep]
    named = named_columns(raw, list(map(heading_text, parsed.frame.columns)), parsed.reading.header_row != 0)
    decimals = {
        name: true_decimals(parsed.frame.iloc[:, named.places[name]])
        for name, column in named.columns.items()
        if not isinstance(column, np.ndarray)
    }
    return Cells(
        named.columns,
        rows,
        parsed.reading,
        (*notes, *named.notes),
        parsed.decimal,
        parsed.value_labels,
        replace(parsed.stated, index=parsed.stated.index.union(named.index), headings=_untidy_headings(parsed)),
        named.ambiguous | {name: _why_nested(name) for name in parsed.nested},
        parsed.exclusions,
        parsed.gaps,
        {name: found[keep] for name, found in decimals.items() if found is not None},
    )


def _columns_of(frame: pd.DataFrame) -> list[Column]:
    """Floats are taken all at once, since pandas is slow to hand out thousands of columns."""
    is_float = (frame.dtypes == np.float64).to_numpy()
    floats = iter(frame.loc[:, is_float].to_numpy().T)
    others = iter(side_by_side(numbers_or_text, (column for _, column in frame.loc[:, ~is_float].items()), len(frame)))
    return [next(floats).copy() if each else next(others) for each in is_float]


def _untidy_headings(parsed: Parsed) -> dict[str, str]:
    """A database knows these columns by them. It too drops the spaces around the headings of a text file."""
    texts = [
        each.strip() if parsed.reading.separator else each for each in parsed.frame.columns if isinstance(each, str)
    ]
    return {heading_text(each): each for each in texts if heading_text(each) != each}


def _notes_on_nested(parsed: Parsed) -> list[Note]:
    if not parsed.nested:
        return []
    if not parsed.frame.shape[1]:
        names = listed(parsed.nested)
        raise InputError(f"Every column holds lists or binary data: {names}. Save one value in each cell.")
    return [Note("nested_columns", f"Columns of lists or binary data are left out: {listed(parsed.nested)}.")]


def _why_nested(name: str) -> str:
    return (
        f"Column {quoted(name)} holds lists or binary data in place of single values. Save one value in each cell. "
        "From a list of probabilities, save that of the positive class."
    )


def _filled_rows(columns: list[Column], rows: int) -> Mask:
    keep = np.zeros(rows, dtype=bool)
    for column in columns:
        keep |= filled(column)
        if keep.all():
            break
    if not keep.any():
        raise InputError("The table has no rows of data, only a header. Add the rows under it.")
    return keep


def finish(cells: Cells, name: str, options: ReadOptions, digest: str | None = None) -> Table:
    """Without a digest of the file, the table's own content is digested."""
    if options.decimal not in (None, ".", ","):
        raise InputError('The decimal mark must be "." or ",".', {"decimal": "."}, {"decimal": ","})
    declared = missing.declared_missing(options, list(cells.columns), cells.unavailable)
    declared = {key: words + codes_named(words, cells.value_labels.get(key, {})) for key, words in declared.items()}
    read, common_mark = _values(cells, declared, options)
    for key, labels in cells.value_labels.items():
        if key in read:
            read[key] = with_labels(key, read[key], labels, options.order_of(key), declared[key])
    notes = [*cells.notes, *(note for column in read.values() for note in column.notes)]
    column_notes = {
        key: (*column.notes_if_used, *missing.notes_on_declared(key, declared[key], column.rows_declared_missing))
        for key, column in read.items()
    }
    stated = replace(
        cells.stated,
        categories=cells.stated.categories.union(key for key, column in read.items() if column.is_category),
        pairs=frozenset(key for key, column in read.items() if column.is_pair),
        labelled_codes={key: column.labelled_codes for key, column in read.items() if column.labelled_codes},
    )
    is_wide = len(read) > 100  # pandas is then far quicker with its own copy, in one block
    return Table(
        name,
        pd.DataFrame({key: column.values for key, column in read.items()}, index=cells.rows, copy=is_wide),
        digest or _digest(cells.columns, options, stated),
        replace(cells.reading, decimal=common_mark if cells.reading.separator else options.decimal),
        options,
        tuple(notes),
        {key: column.as_numbers for key, column in read.items() if column.as_numbers is not None},
        stated=stated,
        column_notes={key: found for key, found in column_notes.items() if found},
        unavailable=cells.unavailable,
        scales={key: column.scale for key, column in read.items() if column.scale},
        words_as_missing={key: column.words_as_missing for key, column in read.items() if column.words_as_missing},
        exclusions=cells.exclusions,
        written={key: column.written for key, column in read.items() if column.written is not None},
    )


def _values(
    cells: Cells, declared: dict[str, list[str]], options: ReadOptions
) -> tuple[dict[str, ColumnValues], str | None]:
    """Each column as numbers or as text, and the decimal mark that the columns share."""
    stated = {key: words for key, words in cells.stated.orders if not all(map(is_number, words))}
    read: dict[str, ColumnValues] = {}
    for key, column in cells.columns.items():
        chosen = options.order_of(key)
        order = chosen or stated.get(key)
        if order and key not in cells.value_labels:
            read[key] = in_order(key, column, order, declared[key], is_stated=chosen is None)
        elif isinstance(column, np.ndarray):
            read[key] = from_numbers(column, missing.numeric_codes(declared[key], options.decimal))

    def text_column(key: str) -> TextColumn:
        return TextColumn(key, cells.columns[key], cells.rows, declared[key], options, cells.true_decimals.get(key))

    keys = [key for key in cells.columns if key not in read]
    texts = dict(zip(keys, side_by_side(text_column, keys, len(cells.rows)), strict=True))

    given = options.decimal or cells.decimal
    separator = cells.reading.separator
    own = {
        key: text.numerals.mark or decimal_mark.own_mark(text.numerals.cells, given, separator)
        for key, text in texts.items()
    }
    common = given or cells.common_mark
    common = common or decimal_mark.common_mark((texts[key].numerals.cells, own[key]) for key in texts)

    def values_of(key: str) -> ColumnValues:
        text = texts.pop(key)
        return text.read(own[key] or decimal_mark.borrowed_mark(text.numerals.cells, common, separator), cells.gaps)

    read.update(zip(keys, side_by_side(values_of, keys, len(cells.rows)), strict=True))
    return {key: read[key] for key in cells.columns}, common


def _digest(columns: dict[str, Column], options: ReadOptions, stated: Stated) -> str:
    digest = hashlib.sha256(repr((options, list(columns), sorted(stated.categories), stated.orders)).encode())
    for column in columns.values():
        if isinstance(column, np.ndarray):
            parts = [column.dtype.str.encode(), column.tobytes()]
        else:
            text = pc.fill_null(column, "").cast(pa.large_string()).combine_chunks()
            parts = [pc.binary_length(text).to_numpy().tobytes(), text.buffers()[2] or b""]
        for part in parts:
            digest.update(hashlib.sha256(part).digest())
    return digest.hexdigest()
