"""Has Arrow split delimited text into cells of text. A long text is cut into blocks, which are split side by side."""

import re
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from rarity_core.data.reading.threads import side_by_side

_LINE_END = re.compile(rb"\n(?!\xef\xbb\xbf)")  # Arrow would drop a byte-order mark that starts a block


class OddRow(NamedTuple):
    number: int  # from 1
    width: int
    text: str


class Split(NamedTuple):
    table: pa.Table  # the rows that have the usual width
    odd: list[OddRow]


def count_lines(text: bytes) -> int:
    data = np.frombuffer(text, np.uint8)
    blocks = np.array_split(data, 1 + len(data) // (1 << 18))
    endings = [sum(np.count_nonzero(block == end) for block in blocks) for end in b"\n\r" if end in text]
    return int(max(endings, default=0)) + (not text.endswith((b"\n", b"\r")))


def _block_size(width: int) -> int:
    """In bytes. A wide table needs large blocks, or its chunks are tiny."""
    return max(1 << 22, width << 12)


def split(text: bytes, separator: str, width: int, quotes_na: bool) -> Split:
    """`quotes_na` says that NA is a gap, and "NA" is text."""
    size = _block_size(width)
    whole = pa.py_buffer(text)
    cuts = [0]
    while (found := _LINE_END.search(text, cuts[-1] + size)) and found.end() < len(text):
        cuts.append(found.end())
    if len(cuts) > 1:
        blocks = [whole[start:end] for start, end in pairwise([*cuts, len(text)])]
        with suppress(pa.ArrowInvalid):  # a cut within quotation marks can be the cause
            parts = side_by_side(lambda block: _split_block(block, separator, width, quotes_na), blocks, size)
            if b'"' not in text or all(map(_ends_outside_quotes, parts[:-1])):
                return _joined(parts)
    return _split_block(whole, separator, width, quotes_na)


def _split_block(block: pa.Buffer, separator: str, width: int, quotes_na: bool) -> Split:
    odd = []

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd.append(OddRow(row.number, row.actual_columns, row.text))
        return "skip"

    names = [str(place) for place in range(width)]
    table = arrow_csv.read_csv(
        pa.BufferReader(block),
        # Arrow knows the rows' numbers only without threads of its own.
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=max(5 << 20, width << 14)),
        arrow_csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        arrow_csv.ConvertOptions(
            check_utf8=False,  # `dialect.as_utf8` has
            column_types=dict.fromkeys(names, pa.string()),
            strings_can_be_null=True,
            null_values=["", "NA"] if quotes_na else [""],
            quoted_strings_can_be_null=not quotes_na,
        ),
    )
    return Split(table, odd)


def _ends_outside_quotes(part: Split) -> bool:
    """Otherwise the block's last row would be short, or its last cell would have swallowed the line's end."""
    table, odd = part
    if not len(table) or (odd and odd[-1].number == len(table) + len(odd)):
        return False
    return not (table.column(table.num_columns - 1)[-1].as_py() or "").endswith("\n")


def _joined(parts: list[Split]) -> Split:
    odd = []
    before = 0
    for part in parts:
        odd += [row._replace(number=before + row.number) for row in part.odd]
        before += len(part.table) + len(part.odd)
    return Split(pa.concat_tables(part.table for part in parts), odd)
