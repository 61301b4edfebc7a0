"""Reads JSON records: one after another, as in JSON Lines, or in an array.

Arrow's reader is not used, because it refuses a column of numbers with one "NA" in it and rounds long identifiers.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from rarity_core.data import limits
from rarity_core.data.reading import dialect, lists
from rarity_core.data.reading.finishing import Parsed
from rarity_core.data.table import FileFormat, ReadOptions
from rarity_core.messages import InputError, quoted

Record = tuple[tuple[str, Any], ...]

REMARK = rb"(?:```|//|#)[^\r\n]*+"  # a comment, or the fence of a Markdown block
_GAP = re.compile(r"[\s,]*")
_WAY_OUT = 'Write one record for each row, such as {"label": 1, "score": 0.5}, or save the data as CSV.'
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=lambda text: float(text) if len(text) < 16 else text)


def read_records(content: bytes, options: ReadOptions) -> Parsed:
    content, encoding = dialect.as_utf8(content, options.encoding)
    content = re.sub(rb"(?m)^" + REMARK, b"", content)
    is_array = re.match(rb"\s*\[", content) is not None
    if not is_array:
        limits.check_shape(content.count(b"\n{"), 1)
    columns: dict[str, list[Any]] = {}
    nested: dict[str, None] = {}
    rows: list[int] = []
    starts: dict[str, int] = {}  # the empty cells before a name's first value, which take no memory until the end

    def add(record: Record, prefix: str) -> None:
        for key, value in record:
            name = prefix + key
            if type(value) is tuple:
                add(value, f"{name}.")
            elif type(value) is list and len(value) > 2:
                nested[name] = None
            else:
                if name not in columns:
                    limits.check_shape(len(rows), len(columns) + 1)
                    columns[name] = []
                    starts[name] = len(rows) - 1
                cells = columns[name]
                if gap := len(rows) - 1 - starts[name] - len(cells):
                    if gap < 0:
                        raise InputError(f"Row {rows[-1]} has the name {quoted(name)} twice. Give each value its own.")
                    cells += [None] * gap
                cells.append(value)

    try:
        for line, record in _records(content.decode(), is_array):
            rows.append(len(rows) + 1 if is_array else line)
            if not len(rows) % 1000:
                limits.check_shape(len(rows), len(columns))
            add(record, "")
    except RecursionError:
        raise InputError(f"The JSON is nested too deeply to be a table. {_WAY_OUT}") from None
    if len(rows) < 2 or not (columns or nested):
        raise InputError(f"The JSON holds {'a single object' if len(rows) == 1 else 'no values'}. {_WAY_OUT}")
    values = {}
    for name, cells in columns.items():
        after = len(rows) - starts[name] - len(cells)
        if name in nested or (column := _column([None] * starts[name] + cells + [None] * after)) is None:
            nested[name] = None
        else:
            values[name] = column
    frame = pd.DataFrame(dict(enumerate(values.values())), pd.RangeIndex(len(rows))).set_axis(rows)
    frame = lists.with_vectors_named(frame.set_axis(pd.Index(list(values), dtype=object), axis="columns"))
    reading = FileFormat("JSON" if is_array else "JSON Lines", encoding)
    return Parsed(frame, reading, nested=tuple(nested))


def _column(cells: list[Any]) -> pd.Series | None:
    """None for lists that are not scores."""
    if list not in set(map(type, cells)):
        return pd.Series(cells, dtype=object)
    try:
        text = lists.as_text_cells(pa.chunked_array([cells], pa.list_(pa.float64())))
    except (pa.ArrowException, UnicodeError):
        return None
    return None if text is None else pd.Series(pd.arrays.ArrowExtensionArray(text))


def _records(text: str, is_array: bool) -> Iterator[tuple[int, Record]]:
    """Each record with its line."""
    at = text.index("[") + 1 if is_array else 0
    end = text.rfind("]") if is_array else len(text)
    if is_array and (end < 0 or text[end + 1 :].strip()):
        raise InputError("The JSON array is never closed. Save or download the file again.")
    line = 1
    counted_to = 0
    while (at := _GAP.match(text, at).end()) < end:  # type: ignore[union-attr]
        line = line + text.count("\n", counted_to, at)
        counted_to = at
        if text[at] != "{":
            raise InputError(f"Line {line} holds {quoted(text[at : at + 31], 30)} in place of a record. {_WAY_OUT}")
        try:
            record, at = _DECODER.raw_decode(text, at)
        except json.JSONDecodeError:
            shown = quoted(text[at : at + 61].partition("\n")[0])
            message = f"The record that starts in line {line} is not valid JSON: {shown}. Correct or remove it."
            raise InputError(message) from None
        yield line, record
