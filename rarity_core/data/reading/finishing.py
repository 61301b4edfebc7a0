"""The step that every format ends with: from raw cells to a table of named, typed columns."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rarity_core.data import limits
from rarity_core.data.reading import decimal_mark, missing
from rarity_core.data.reading.cells import Column, Text, filled, holding, matching, numbers_or_text, without
from rarity_core.data.reading.headings import heading_text, named_columns
from rarity_core.data.reading.numerals import Floats, Numerals
from rarity_core.data.reading.ranks import Ends, ranked
from rarity_core.data.reading.spellings import MISSING_NUMBER, MISSING_TEXT, is_number
from rarity_core.data.reading.value_labels import Labels, codes_named, labelled, words_by_code
from rarity_core.data.scale import Scale
from rarity_core.data.table import Reading, ReadOptions, Refusal, Stated, Table
from rarity_core.messages import InputError, Note, listed, quoted


@dataclass(frozen=True)
class Parsed:
    """What a format yields. The frame has any dtypes, the file's own headings, and row numbers as its index."""

    frame: pd.DataFrame
    reading: Reading
    notes: tuple[Note, ...] = ()
    decimal: str | None = None  # where the format fixes it
    value_labels: Mapping[str, Labels] = field(default_factory=dict)
    stated: Stated = field(default_factory=Stated)
    nested: tuple[str, ...] = ()  # columns of lists or binary data, which are not in the frame


@dataclass(frozen=True)
class _Typed:
    """One column, read as numbers or as text."""

    values: Any
    as_numbers: Floats | Refusal | None = None  # for a column of text
    rows_declared_missing: int = 0
    notes: tuple[Note, ...] = ()
    notes_if_used: tuple[Note, ...] = ()
    scale: Scale | None = None
    words_as_missing: tuple[str, ...] = ()


def finish(parsed: Parsed, name: str, options: ReadOptions, digest: str | None = None) -> Table:
    """Without a digest of the file, the table's own content is digested."""
    if options.decimal not in (None, ".", ","):
        raise InputError('The decimal mark must be "." or ",".', "--decimal . or --decimal ,")
    limits.check_shape(*parsed.frame.shape)
    notes = [*parsed.notes, *_notes_on_nested(parsed)]
    raw = [numbers_or_text(column, options.decimal) for _, column in parsed.frame.items()]
    raw, rows = _without_empty_rows(raw, parsed.frame.index)
    named = named_columns(raw, list(map(heading_text, parsed.frame.columns)), parsed.reading.header_row != 0)
    notes += named.notes
    unavailable = named.ambiguous | {key: _why_nested(key) for key in parsed.nested}

    declared = missing.declared_missing(options, list(named.columns), unavailable)
    typed, common_mark = _typed_columns(named.columns, rows, declared, parsed, options)
    notes += (note for column in typed.values() for note in column.notes)
    notes += missing.notes_on_declared(options, {key: column.rows_declared_missing for key, column in typed.items()})

    values = {key: column.values for key, column in typed.items()}
    text_as_numbers = {key: column.as_numbers for key, column in typed.items() if column.as_numbers is not None}
    categories = set(parsed.stated.categories)
    scales = {key: column.scale for key, column in typed.items() if column.scale}
    for key in values:
        if key in parsed.value_labels:
            shown, remarks = labelled(key, values[key], parsed.value_labels[key])
            notes += remarks
            if shown is not None:
                if key not in text_as_numbers:
                    text_as_numbers[key] = values[key]
                    scales[key] = Scale(words=words_by_code(values[key], shown))
                values[key] = shown
                categories.add(key)
            if order := options.order_of(key):
                cells = pa.chunked_array([pa.array(pd.array(values[key], dtype="str"))])
                values[key], text_as_numbers[key], scales[key] = ranked(key, cells, order, [])
    categories.update(key for key, scale in scales.items() if scale.is_ordinal)
    stated = Stated(
        frozenset(categories), parsed.stated.index.union(named.index), parsed.stated.weight, parsed.stated.orders
    )
    return Table(
        name,
        pd.DataFrame(values, index=rows, copy=False),
        digest or _digest(named.columns, options, stated),
        replace(parsed.reading, decimal=common_mark if parsed.reading.separator else options.decimal),
        options,
        tuple(notes),
        text_as_numbers,
        stated=stated,
        column_notes={key: column.notes_if_used for key, column in typed.items() if column.notes_if_used},
        unavailable=unavailable,
        scales=scales,
        words_as_missing={key: column.words_as_missing for key, column in typed.items() if column.words_as_missing},
    )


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


def _without_empty_rows(columns: list[Column], rows: "pd.Index[int]") -> tuple[list[Column], "pd.Index[int]"]:
    keep = np.zeros(len(rows), dtype=bool)
    for column in columns:
        keep |= filled(column)
    if not keep.any():
        raise InputError("The table has no rows of data, only a header. Add the rows under it.")
    if keep.all():
        return columns, rows
    return [column[keep] if isinstance(column, np.ndarray) else column.filter(keep) for column in columns], rows[keep]


def _ordered_columns(
    columns: dict[str, Column], declared: dict[str, list[str]], parsed: Parsed, options: ReadOptions
) -> dict[str, _Typed]:
    """Those with an order from the user, or words with an order that the file states."""
    stated = dict(parsed.stated.orders)
    ordered = {}
    for key, cells in columns.items():
        order = options.order_of(key)
        notes: tuple[Note, ...] = ()
        if order is None and key in stated and not all(map(is_number, stated[key])):
            order = stated[key]
            notes = (Note("stated_order", f"Column {quoted(key)} has the file's own order: {' < '.join(order[:30])}."),)
        if order and key not in parsed.value_labels:
            text, ranks, scale = ranked(key, cells, order, declared[key])
            ordered[key] = _Typed(text, ranks, notes_if_used=notes, scale=scale)
    return ordered


def _typed_columns(
    columns: dict[str, Column],
    rows: "pd.Index[int]",
    declared: dict[str, list[str]],
    parsed: Parsed,
    options: ReadOptions,
) -> tuple[dict[str, _Typed], str | None]:
    """Each column as numbers or as text, and the decimal mark that the columns share."""
    declared = {key: words + codes_named(words, parsed.value_labels.get(key, {})) for key, words in declared.items()}
    ordered = _ordered_columns(columns, declared, parsed, options)
    ends = {
        key: Ends(cells, options)
        for key, cells in columns.items()
        if not isinstance(cells, np.ndarray) and key not in ordered
    }
    texts = {
        key: Numerals(key, without(ends[key].others(columns[key]), [*MISSING_NUMBER, *declared[key]]), rows)
        for key in ends
    }
    given = options.decimal or parsed.decimal
    proven = {key: given or decimal_mark.proven_mark(numerals.cells) for key, numerals in texts.items()}
    common = given or decimal_mark.common_mark((texts[key].cells, proven[key]) for key in texts)

    typed = {}
    for key, cells in columns.items():
        if key in ordered:
            typed[key] = ordered[key]
            continue
        if isinstance(cells, np.ndarray):
            numbers = missing.without_codes(cells, missing.numeric_codes(declared[key], options.decimal))
            emptied = 0 if numbers is cells else int(filled(cells).sum() - filled(numbers).sum())
            typed[key] = _Typed(numbers, rows_declared_missing=emptied)
            continue
        numerals = texts.pop(key)
        mark = proven[key] or decimal_mark.borrowed_mark(numerals.cells, common, parsed.reading.separator)
        gaps = MISSING_TEXT - {code.lower() for code in parsed.value_labels.get(key, ())}
        has_ends = ends[key] and numerals.cells.null_count < len(cells)
        column = _from_text(
            ends[key].others(cells) if has_ends else cells, numerals, mark, declared[key], gaps, options.rank_limits
        )
        if has_ends and column.as_numbers is None:
            notes = (*column.notes_if_used, *ends[key].notes(key))
            column = replace(
                column, values=ends[key].filled_in(column.values), notes_if_used=notes, scale=ends[key].scale
            )
        elif has_ends:  # the column stays text, and keeps those words
            column = replace(column, values=pd.array(without(cells, [*gaps, *declared[key]]), dtype="str"))
        if proven[key] is None and column.as_numbers is None:
            doubts = decimal_mark.notes_on_borrowed_mark(key, numerals.cells, mark)
            column = replace(column, notes_if_used=column.notes_if_used + doubts)
        if mark is None and isinstance(column.as_numbers, Refusal) and column.as_numbers.mostly_numbers:
            column = replace(column, notes=decimal_mark.notes_on_unknown_mark(key, numerals.cells))
        typed[key] = column
    return typed, common


def _from_text(
    cells: Text, numerals: Numerals, mark: str | None, declared: list[str], gaps: frozenset[str], rank_limits: bool
) -> _Typed:
    """`gaps` are the spellings that mean missing if the column stays text."""
    numbers = numerals.parse(mark, rank_limits, missing.numeric_codes(declared, mark))
    notes = () if isinstance(numbers, Refusal) else numerals.notes
    if isinstance(numbers, Refusal) or _is_code(numerals.cells) or _is_only_words(numerals.cells, cells):
        text = without(cells, [*gaps, *declared])
        emptied = text.null_count - without(cells, gaps).null_count if declared else 0
        return _Typed(pd.array(text, dtype="str"), numbers, emptied, notes)
    emptied = int(np.isnan(numbers).sum()) - without(cells, MISSING_NUMBER).null_count if declared else 0
    uses = missing.doubtful_words(cells, numerals.cells, declared)
    words = tuple(word for word, _ in uses)
    return _Typed(numbers, None, emptied, notes, missing.notes_on_words(numerals.name, uses), words_as_missing=words)


def _is_code(cells: Text) -> bool:
    """Whether whole numbers would lose leading zeros, or digits, as floats."""
    if holding(cells, ".,eE") or (pc.max(pc.binary_length(cells)).as_py() or 0) < 2:
        return False
    return bool(matching(cells, "^(?:0[0-9]+|[0-9]{16,})$").any())


def _is_only_words(numerals: Text, cells: Text) -> bool:
    """Whether a column has no numbers, but has values such as "None" that count as missing only among numbers."""
    return numerals.null_count == len(cells) and without(cells, MISSING_TEXT).null_count < len(cells)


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
