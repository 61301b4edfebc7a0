"""Delimited text in pieces.

Each piece goes to the usual reader between the file's first records and the next piece's first ones. So its own first
and last rows are never taken for a line of units or of totals, unless they really are at an end of the file.
"""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa

from rarity_core.data import limits
from rarity_core.data.reading import dialect, layout
from rarity_core.data.reading.delimited import is_padded, read_delimited, separator_of
from rarity_core.data.reading.finishing import Cells, cells_of
from rarity_core.data.reading.pieces.piece import Lines, OwnColumn, Piece
from rarity_core.data.table import ReadOptions
from rarity_core.messages import InputError

Opener = Callable[[], IO[bytes]]

PIECE_SIZE = 4_000_000  # characters
_SAMPLE = 1 << 20  # bytes, which tell the encoding and the separator
_OVERLAP = 50  # records; more than the reader examines for totals
_BYTE_ORDERS = {"utf-16": codecs.BOM_UTF16_LE, "utf-32": codecs.BOM_UTF32_LE}


class _Block(NamedTuple):
    records: list[str]
    widths: list[int]


@dataclass(frozen=True)
class _Dialect:
    encoding: str
    separator: str
    is_padded: bool

    def cells(self, lines: Iterator[str], strict: bool = False) -> Any:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.is_padded, strict=strict)

    def row(self, record: str, strict: bool = False) -> list[str]:
        return next(self.cells(iter([record.removeprefix("\ufeff")]), strict), [])


def _whole_lines(stream: IO[bytes]) -> bytes:
    block = stream.read(_SAMPLE)
    return block + stream.readline(limits.MAX_LINE)


def _encoding(opener: Opener, given: str | None) -> str:
    """The first accent may be anywhere, so the sample has such lines from all of the file."""
    with opener() as stream:
        sample = _whole_lines(stream)
        if b"\0" in sample:  # UTF-16 or UTF-32, whose lines do not end at a byte 10
            sample = sample[:4096]
        elif not given:
            while len(sample) < 2 * _SAMPLE and (block := _whole_lines(stream)):
                if not block.isascii():
                    sample += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
    name = codecs.lookup(dialect.as_utf8(sample, given)[1]).name
    if name in _BYTE_ORDERS:
        return f"{name}-le" if sample.startswith(_BYTE_ORDERS[name]) else f"{name}-be"
    return "utf-8" if name in ("utf-8-sig", "ascii") else name


def _dialect(opener: Opener, options: ReadOptions) -> _Dialect:
    encoding = _encoding(opener, options.encoding)
    with io.TextIOWrapper(opener(), encoding, newline="") as text:
        start = "".join(text.readlines(_SAMPLE)).removeprefix("\ufeff").encode()
    separator = separator_of(start, options)
    return _Dialect(encoding, separator, is_padded(start, separator))


def _blocks(text: IO[str], found: _Dialect, start: list[str]) -> Iterator[_Block]:
    """Whole records. One with quotation marks may go on over several lines."""

    def further(lines: list[str]) -> Iterator[str]:
        while line := text.readline():
            lines.append(line)
            yield line

    while lines := start + text.readlines(PIECE_SIZE):
        start = []
        if not found.is_padded and '"' not in "".join(lines):
            yield _Block(lines, [line.count(found.separator) + 1 for line in lines])
            continue
        block = _Block([], [])
        taken = 0
        reader = found.cells(chain([lines[0].removeprefix("\ufeff"), *lines[1:]], further(lines)))
        for row in reader:
            block.records.append("".join(lines[taken : reader.line_num]))
            block.widths.append(len(row) or 1)
            taken = reader.line_num
            if taken == len(lines):
                break
        yield block


def _with_enough(blocks: Iterator[_Block], least: int) -> Iterator[_Block]:
    """A short block is joined to its neighbour, and so is one that has only empty rows."""
    held = next(blocks, _Block([], []))
    for block in blocks:
        is_empty = not any(record.strip(" \t\r\n,;|") for record in block.records)
        if is_empty or min(len(held.records), len(block.records)) < least:
            held = _Block(held.records + block.records, held.widths + block.widths)
        else:
            yield held
            held = block
    yield held


def _read(before: list[str], own: list[str], after: list[str], first: int, options: ReadOptions) -> Cells:
    """The cells of the records `own`, of which the first has the number `first` in the file."""
    shift = first - 1 - len(before)
    try:
        cells = cells_of(read_delimited("".join(chain(before, own, after)).encode(), options))
    except InputError as error:
        message = re.sub(r"^Row (\d+)", lambda found: f"Row {int(found[1]) + shift}", str(error))
        raise InputError(message, *error.ways_out) from None
    inside = slice(*cells.rows.searchsorted([len(before) + 1, len(before) + len(own) + 1]))
    columns = {name: column[inside] for name, column in cells.columns.items()}
    return replace(cells, columns=columns, rows=cells.rows[inside] + shift)


def _own_cells(lines: Lines, found: _Dialect, headings: list[str], rows: np.typing.NDArray[np.intp]) -> list[OwnColumn]:
    records = [found.row(lines.records[row - lines.first]) for row in rows.tolist()]
    return [
        (heading, pa.array([(row[place] or None) if place < len(row) else None for row in records], pa.string()))
        for place, heading in enumerate(headings)
    ]


class TextFiles:
    """One file, or the parts of a folder. Of those, only the first need have the headings."""

    def __init__(self, options: ReadOptions, heading: str | None = None) -> None:
        self._options = options
        self._heading = heading

    def pieces(self, opener: Opener, is_part: bool) -> Iterator[Piece]:
        try:
            found = _dialect(opener, self._options)
            with io.TextIOWrapper(opener(), found.encoding, newline="") as text:
                start = text.readlines(1)
                if is_part and not (start := self._with_heading([*start, *text.readlines(1)], found)):
                    return
                yield from self._pieces(_blocks(text, found, start), found)
        except UnicodeError:
            raise InputError("The file is not all in one encoding. Choose it, or save as UTF-8.", "encoding") from None
        except csv.Error:
            message = (
                "The text cannot be split into cells: a quotation mark is never closed, or a cell is far too long."
            )
            raise InputError(message, "separator") from None

    def _with_heading(self, start: list[str], found: _Dialect) -> list[str]:
        """A part's first two lines, under the first part's headings if it has none. Nothing, if it has no rows."""
        if not start or self._options.header_row == 0:
            return start
        self._heading = self._heading or start[0]
        if set(filter(None, found.row(start[0]))).isdisjoint(found.row(self._heading)):
            return [self._heading, *start]
        return start if start[1:] else []

    def _pieces(self, blocks: Iterator[_Block], found: _Dialect) -> Iterator[Piece]:
        options = replace(self._options, encoding="utf-8", separator=found.separator)
        head_length = layout.head_length(options) + _OVERLAP
        blocks = _with_enough(blocks, head_length)
        block: _Block | None = next(blocks)
        head: list[str] = []
        first = 1
        while block:
            following = next(blocks, None)
            if following is None and block.records and block.records[-1].count('"') % 2:
                found.row(block.records[-1], strict=True)  # a file that was cut off inside quotation marks
            cells = _read(head, block.records, following.records[:_OVERLAP] if following else [], first, options)
            if not head:
                head = block.records[:head_length]
                header_row = cells.reading.header_row
                heading = block.records[header_row - 1] if header_row else None
                headings = found.row(heading) if heading else []
                if any(note.code == "row_names" for note in cells.notes):
                    headings.insert(0, "")
                headings = headings or [f"Column {place + 1}" for place in range(max(block.widths))]
            lines = Lines(block.records, block.widths, first, heading, len(headings), found.encoding)
            yield Piece(cells, cells.rows, partial(_own_cells, lines, found, headings, cells.rows.to_numpy()), lines)
            first += len(block.records)
            block = following
