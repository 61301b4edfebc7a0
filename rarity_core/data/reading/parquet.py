"""Reads a Parquet file."""

import json
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rarity_core.data import limits
from rarity_core.data.reading import isolated, lists
from rarity_core.data.reading.cells import as_text
from rarity_core.data.reading.finishing import Parsed
from rarity_core.data.table import FileFormat, ReadOptions, Stated
from rarity_core.data.written import EXACT
from rarity_core.messages import InputError, quoted

PROBLEMS = {
    "damaged": "The Parquet file is damaged or incomplete. Save or download it again.",
    "large": "The Parquet file is damaged, or needs far more memory than it states. Save it again, with fewer columns.",
    "slow": "The Parquet file takes too long to open. Keep only the rows and columns that you need.",
}


def read_parquet(content: bytes, options: ReadOptions) -> Parsed:
    memory = len(content) + 4 * limits.MAX_BYTES
    sizes, table, *rest = isolated.call("row_groups", content, memory, PROBLEMS, most=largest_sizes())
    check_sizes(sizes, [table])
    return parsed_table(table, *rest)


def largest_sizes() -> tuple[int, ...]:
    return limits.MAX_ROWS, limits.MAX_COLUMNS, limits.MAX_CELLS, limits.MAX_BYTES


def check_sizes(stated: tuple[int, ...], tables: list[pa.Table]) -> None:
    rows, width, _, size = stated
    limits.check_shape(rows, width)
    limits.check_bytes(size)
    chunks = (chunk for table in tables for column in table.columns for chunk in column.chunks)
    limits.check_bytes(sum(map(_expanded_size, chunks)))


def parsed_table(table: pa.Table, left_out: list[str], metadata: bytes, ordered: list[str]) -> Parsed:
    columns = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_nested(column.type) and column.null_count == len(column):
            continue
        if (cells := _cells(column)) is None:
            left_out.append(name)
        else:
            columns.append(("" if name.startswith("__index_level_") else name, cells))
    columns.sort(key=lambda each: each[0] != "")  # pandas puts its index last here, and first in a CSV file
    frame = pd.DataFrame({place: cells for place, (_, cells) in enumerate(columns)}, copy=False)
    frame.columns = pd.Index([name for name, _ in columns])
    frame.index += 1
    stated = replace(_stated_by_pandas(metadata), orders=_orders(table, ordered))
    return Parsed(lists.with_vectors_named(frame), FileFormat("Parquet"), stated=stated, nested=tuple(left_out))


def _orders(table: pa.Table, ordered: list[str]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Of pandas' ordered categories and R's ordered factors."""
    orders = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        if name in ordered and pa.types.is_dictionary(column.type) and column.num_chunks:
            words = column.chunks[0].dictionary
            if 1 < len(words) <= limits.MAX_CATEGORIES:
                orders.append((name, tuple(map(as_text, words.to_pylist()))))
    return tuple(orders)


def _stated_by_pandas(metadata: bytes) -> Stated:
    """pandas records which columns were its index, and which were categories."""
    try:
        saved = json.loads(metadata)
        categories = frozenset(each["field_name"] for each in saved["columns"] if each["pandas_type"] == "categorical")
        return Stated(categories, frozenset(name for name in saved["index_columns"] if isinstance(name, str)))
    except (ValueError, KeyError, TypeError):  # another program wrote the file
        return Stated()


def _expanded_size(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type) or pa.types.is_primitive(chunk.type.value_type):
        return int(chunk.nbytes)
    return pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0


def _on_the_clock(times: pa.ChunkedArray) -> pa.ChunkedArray:
    """Times as the clock shows them in their own zone. Arrow alone lacks the zones on Windows."""
    try:
        return pa.chunked_array([pa.array(times.to_pandas().dt.tz_localize(None))])
    except (KeyError, ValueError):
        raise InputError(f"The time zone {quoted(times.type.tz)} is not known. Save the times without it.") from None


def _cells(column: pa.ChunkedArray) -> Any | None:
    """Numbers or text for pandas, or None for a column that is neither."""
    kind = column.type
    if pa.types.is_floating(kind):
        return column.to_numpy()
    if pa.types.is_integer(kind):
        ends = pc.min_max(column).as_py().values() if column.null_count else ()
        if all(abs(end or 0) < EXACT for end in ends):
            return column.to_numpy()
    elif pa.types.is_boolean(kind):
        column = pc.if_else(column, "True", "False")
    elif pa.types.is_decimal(kind) and kind.scale:
        return column.cast(pa.string()).cast(pa.float64()).to_numpy()  # the direct cast does not round to nearest
    elif pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        scores = lists.as_text_cells(column)
        return None if scores is None else pd.arrays.ArrowExtensionArray(scores)
    elif pa.types.is_timestamp(kind):
        column = _on_the_clock(column).cast(pa.string())
        column = pc.replace_substring_regex(column, r"( 00:00:00)?(\.0+)?$", "", max_replacements=1)
    elif isinstance(kind, pa.UuidType):
        column = pa.chunked_array([[value and str(value) for value in column.to_pylist()]], pa.string())
    try:
        text = column.cast(pa.string())
        text.validate(full=True)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None
    return pd.arrays.ArrowExtensionArray(text)
