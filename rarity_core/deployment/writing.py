"""The user's own rows with some columns added, as delimited text, Parquet or a workbook.

No cell is changed. So a text such as "=A1" gets no apostrophe here, as it does in the tables of `report`: these cells
go back to whoever they came from. In a workbook, text always stays text.
"""

import datetime
import io
import json
import math
import zlib
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import xlsxwriter

from rarity_core.data import limits
from rarity_core.data.reading.cells import as_text
from rarity_core.data.reading.pieces.piece import OwnColumn, Piece
from rarity_core.messages import InputError, listed, quoted

Added = dict[str, pa.Array]  # with a value for each of a piece's `rows`
Pieces = Iterable[tuple[Piece, Added]]

_WIDTH = 19  # of a column, so that a date with its time shows
_SHEET_ROWS = 1_048_576
_SHEET_TEXT = 32_767  # characters in a cell
_SHEET_WHOLE = 10**15  # Excel keeps 15 digits
_MEMORY_FOR_A_CELL = 300  # of a workbook that is being written
_SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"  # Spark would see only the columns that this lists


def _columns(pieces: Pieces) -> Iterator[tuple[Piece, list[OwnColumn]]]:
    """Each piece's columns, in the order of the first's."""
    headings: list[str] = []
    for piece, added in pieces:
        folders = [(name, piece.cells.columns[name]) for name, _ in piece.partition]
        columns = [*piece.own(), *folders, *added.items()]
        names = [name for name, _ in columns]
        headings = headings or names
        if sorted(names) != sorted(headings):
            odd = listed(sorted(set(names) ^ set(headings)) or names)
            raise InputError(f"The part {quoted(piece.part)} differs from the first in the columns {odd}.")
        yield piece, columns if names == headings else sorted(columns, key=lambda each: headings.index(each[0]))


def _as_text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list | dict):
        return json.dumps(value, default=str, ensure_ascii=False)
    return value.hex() if isinstance(value, bytes) else as_text(value)


def _texts(column: Any) -> Any:
    if not isinstance(column, np.ndarray):
        try:
            return column.cast(pa.string())
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # lists, records and binary data
            column = column.to_pylist()
    return pa.array(map(_as_text, column), pa.string())


def _quoted(texts: Any, separator: str) -> Any:
    in_quotes = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    needs_quotes = pc.or_(pc.match_substring_regex(texts, '["\r\n]'), pc.match_substring(texts, separator))
    return pc.fill_null(pc.if_else(needs_quotes, in_quotes, texts), "")


def _added_texts(column: pa.Array, piece: Piece) -> Any:
    """A score is written with the file's own decimal mark."""
    texts = column.cast(pa.string())
    return pc.replace_substring(texts, ".", ",") if piece.cells.common_mark == "," else texts


def _record(cells: Iterable[str], separator: str) -> str:
    return separator.join(_quoted(pa.array(list(cells), pa.string()), separator).to_pylist())


def _own_lines(piece: Piece, added: Added) -> bytes:
    """Each record as it was, with the new cells before its line ending."""
    lines = piece.lines
    separator = piece.cells.reading.separator
    assert lines and separator
    cells = [_quoted(_added_texts(column, piece), separator) for column in added.values()]
    if separator == " ":  # there an empty cell cannot be seen
        cells = [pc.replace_substring_regex(each, "^$", "NA") for each in cells]
    new = dict(zip(piece.rows.tolist(), pc.binary_join_element_wise(*cells, separator).to_pylist(), strict=True))
    heading = lines.heading and lines.heading.removeprefix("\ufeff").rstrip("\r\n")
    written = []
    for number, (record, width) in enumerate(zip(lines.records, lines.widths, strict=True), lines.first):
        body = record.rstrip("\r\n\x1a")
        ending = record[len(body) :]
        if (more := new.get(number)) is not None:
            if width != lines.width:  # it lacks empty cells at its end, or has spare ones
                body = (body + separator * (lines.width - width)).rsplit(separator, max(width - lines.width, 0))[0]
            record = f"{body}{separator}{more}{ending}"
        elif body.removeprefix("\ufeff") == heading:
            record = f"{body}{separator}{_record(added, separator)}{ending}"
        elif body and width == lines.width and number > (piece.cells.reading.header_row or 0):
            record = f"{body}{separator * len(added)}{ending}"
        written.append(record)
    try:
        return "".join(written).encode(lines.encoding)
    except UnicodeError:
        raise InputError(f"{listed(added)} cannot be written in {lines.encoding}. Save the file as UTF-8.") from None


def _new_lines(pieces: Pieces, separator: str) -> Iterator[bytes]:
    def with_decimal_marks() -> Pieces:
        for piece, added in pieces:
            yield piece, {name: _added_texts(column, piece) for name, column in added.items()}

    for place, (_, columns) in enumerate(_columns(with_decimal_marks())):
        if place == 0:
            yield f"{_record((name for name, _ in columns), separator)}\n".encode()
        lines = pc.binary_join_element_wise(*(_quoted(_texts(column), separator) for _, column in columns), separator)
        yield "".join(f"{line}\n" for line in lines.to_pylist()).encode()


def _delimited(pieces: Pieces, separator: str | None = None) -> Iterator[bytes]:
    """Without a `separator`, delimited text keeps its own."""
    pieces = iter(pieces)
    for piece, added in pieces:
        own = piece.cells.reading.separator
        if piece.lines and not piece.part and separator in (None, own):
            yield _own_lines(piece, added)
        else:
            yield from _new_lines(chain([(piece, added)], pieces), separator or own or ",")


def _compressed(pieces: Pieces) -> Iterator[bytes]:
    compressor = zlib.compressobj(wbits=31)  # as gzip
    yield from map(compressor.compress, _delimited(pieces))
    yield compressor.flush()


def _typed(column: Any) -> Any:
    """A column of a workbook that mixes numbers and words becomes text."""
    if isinstance(column, np.ndarray):
        return pa.array(column) if len(set(map(type, column)) - {type(None)}) == 1 else _texts(column)
    return column


def _parquet(pieces: Pieces) -> Iterator[bytes]:
    written = io.BytesIO()
    writer = None
    for piece, columns in _columns(pieces):
        table = pa.table([_typed(column) for _, column in columns], [name for name, _ in columns])
        if writer is None:
            own = piece.schema or pa.schema([])
            metadata = {key: value for key, value in (own.metadata or {}).items() if key != _SPARK_SCHEMA}
            writer = pq.ParquetWriter(written, pa.schema([*own, *list(table.schema)[len(own) :]], metadata))
        try:
            writer.write_table(table if table.schema == writer.schema else table.cast(writer.schema))
        except (pa.ArrowException, ValueError):
            message = f"The columns of the part {quoted(piece.part)} have other types than the first's. Write a CSV."
            raise InputError(message) from None
        yield written.getvalue()
        written.seek(0)
        written.truncate()
    if writer:
        writer.close()
    yield written.getvalue()


def _sheet_cell(value: object) -> object:
    """As it is if a workbook can hold it exactly, and otherwise as text."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None if math.isnan(value) else str(value)
    if isinstance(value, int):
        return value if abs(value) < _SHEET_WHOLE else str(value)
    if isinstance(value, datetime.date | datetime.time) and not getattr(value, "tzinfo", None):
        return value
    text = str(value) if isinstance(value, Decimal) else _as_text(value)
    if text and len(text) > _SHEET_TEXT:
        raise InputError(f"A workbook's cell holds at most {_SHEET_TEXT:,} characters. Write a CSV or Parquet file.")
    return text


def _sheet_cells(column: Any) -> Iterator[object]:
    if isinstance(column, np.ndarray):
        return map(_sheet_cell, column)
    if pa.types.is_float32(column.type):
        column = column.cast(pa.string()).cast(pa.float64())  # 1.3, and not 1.29999995
    return map(_sheet_cell, column.to_pylist())


def _workbook(pieces: Pieces) -> Iterator[bytes]:
    content = io.BytesIO()
    book = xlsxwriter.Workbook(content, {"in_memory": True})
    formats = {datetime.datetime: "yyyy-mm-dd hh:mm:ss", datetime.date: "yyyy-mm-dd", datetime.time: "hh:mm:ss"}
    looks = {kind: book.add_format({"num_format": text}) for kind, text in formats.items()}
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    rows = 1
    for piece, columns in _columns(pieces):
        if rows + len(piece.rows) > _SHEET_ROWS:
            raise InputError(f"A workbook holds at most {_SHEET_ROWS - 1:,} rows. Write a CSV or Parquet file.")
        limits.check_memory((rows + len(piece.rows)) * len(columns) * _MEMORY_FOR_A_CELL, "The workbook")
        for place, (name, column) in enumerate(columns):
            sheet.write_string(0, place, name)
            sheet.set_column(place, place, min(max(len(name) + 2, _WIDTH), 40))
            for row, value in enumerate(_sheet_cells(column), rows):
                if isinstance(value, str):
                    sheet.write_string(row, place, value)
                elif value is not None:
                    sheet.write(
                        row, place, value, next((looks[kind] for kind in looks if isinstance(value, kind)), None)
                    )
        rows += len(piece.rows)
    book.close()
    yield content.getvalue()


_TABBED = (".tsv", ".tab")
_WRITERS: dict[str, Callable[[Pieces], Iterator[bytes]]] = {
    **dict.fromkeys((".csv", ".txt", ""), _delimited),
    **dict.fromkeys(_TABBED, partial(_delimited, separator="\t")),
    ".gz": _compressed,
    **dict.fromkeys((".parquet", ".pq"), _parquet),
    ".xlsx": _workbook,
}


def writer_for(suffix: str, source: str) -> Callable[[Pieces], Iterator[bytes]]:
    """`source` is the name of the file that the rows come from."""
    if suffix.lower() == ".csv" and source.lower().endswith(_TABBED):
        return partial(_delimited, separator=",")
    if suffix.lower() not in _WRITERS:
        raise InputError(
            f"Rows cannot be written as {quoted(suffix)}. End the name in .csv, .csv.gz, .parquet or .xlsx."
        )
    return _WRITERS[suffix.lower()]
