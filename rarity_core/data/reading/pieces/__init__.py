"""A file of any length in pieces of bounded size, which keep the user's own cells."""

import bz2
import gzip
import hashlib
import io
import lzma
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from rarity_core.data import limits
from rarity_core.data.reading import frame_cells, read_cells
from rarity_core.data.reading.archives import ZIP_SIGNATURES, unpack
from rarity_core.data.reading.delimited import read_delimited
from rarity_core.data.reading.formats import recognise
from rarity_core.data.reading.parquet import read_parquet
from rarity_core.data.reading.parts.agreement import naming, refuse_copy
from rarity_core.data.reading.parts.listing import Part, folder_parts
from rarity_core.data.reading.pieces.piece import Piece
from rarity_core.data.reading.pieces.text import Opener, TextFiles
from rarity_core.data.reading.pieces.typed import frame_columns, parquet_pieces, whole_piece
from rarity_core.data.table import ReadOptions
from rarity_core.messages import InputError, quoted

Rows = Path | bytes | pd.DataFrame

_START = 1_000_000  # bytes, by which a format is recognised


def unpacking(path: Path) -> Opener:
    with path.open("rb") as stream:
        start = stream.read(10)
    if start.startswith(b"\x1f\x8b"):
        return lambda: cast(IO[bytes], gzip.open(path))
    if start.startswith(b"BZh") and start[4:] == b"1AY&SY":
        return lambda: bz2.open(path)
    if start.startswith(b"\xfd7zXZ\x00"):
        return lambda: lzma.open(path)
    return lambda: path.open("rb")


def file_pieces(opener: Opener, options: ReadOptions, texts: TextFiles, is_part: bool = False) -> Iterator[Piece]:
    with opener() as stream:
        start = stream.read(_START)
        if is_part and not start:
            return
        read = None if start.startswith(ZIP_SIGNATURES) else recognise(start).read
        stream.seek(0)
        if read is read_parquet:
            yield from parquet_pieces(stream)
        elif read is read_delimited:
            yield from texts.pieces(opener, is_part)
        else:
            content = stream.read(limits.MAX_BYTES + 1)
            limits.check_bytes(len(content))
            if (unpacked := unpack(content)) is content:
                yield whole_piece(recognise(content).read(content, options))
            else:
                yield from file_pieces(partial(io.BytesIO, unpacked), options, texts)


def _of_part(piece: Piece, part: Part) -> Piece:
    cells = piece.cells
    partition = tuple((name, value) for name, value in part.partition if name not in cells.columns)
    more = {
        name: pa.chunked_array([pa.repeat(pa.scalar(value, pa.string()), len(cells.rows))]) for name, value in partition
    }
    cells = replace(cells, columns=cells.columns | more)
    return replace(piece, cells=cells, part=part.name, partition=partition)


def _part_pieces(folder: Path, part: Part, options: ReadOptions, texts: TextFiles) -> Iterator[Piece]:
    with naming(part):
        for piece in file_pieces(unpacking(folder / part.name), options, texts, is_part=True):
            yield _of_part(piece, part)


def _path_pieces(path: Path, options: ReadOptions) -> Iterator[Piece]:
    texts = TextFiles(options)
    if not path.is_dir():
        yield from file_pieces(unpacking(path), options, texts)
        return
    originals: dict[object, Part] = {}
    for part in folder_parts(path):
        with (path / part.name).open("rb") as stream:
            original = originals.setdefault((part.partition, hashlib.file_digest(stream, "sha256").digest()), part)
        for piece in _part_pieces(path, part, options, texts):
            if original != part:
                columns = piece.cells.columns
                refuse_copy(part, original, pd.DataFrame({name: np.asarray(each) for name, each in columns.items()}))
            yield piece


def rereadable(rows: Rows) -> Rows:
    """A pipe can be read only once, so its bytes are held."""
    if not isinstance(rows, Path) or not (rows.is_fifo() or rows.is_char_device()):
        return rows
    with rows.open("rb") as stream:
        content = stream.read(limits.MAX_BYTES + 1)
    limits.check_bytes(len(content))
    return content


def pieces_of(rows: Rows, options: ReadOptions) -> Iterator[Piece]:
    """Delimited text and Parquet are read bit by bit. Any other format is one piece."""
    if isinstance(rows, pd.DataFrame):
        yield Piece(frame_cells(rows), pd.RangeIndex(1, len(rows) + 1), partial(frame_columns, rows))
    elif isinstance(rows, bytes):
        limits.check_bytes(len(rows))
        if recognise(content := unpack(rows)).read is read_parquet:
            read_cells(content, options)  # an upload must first pass the reader that a damaged file cannot crash
        yield from file_pieces(partial(io.BytesIO, content), options, TextFiles(options))
    else:
        try:
            yield from _path_pieces(rows, options)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            cause = getattr(error, "strerror", None) or "it is damaged or incomplete"
            raise InputError(f"Cannot read {quoted(rows, 200)}: {cause}. Check the path and the file.") from None
