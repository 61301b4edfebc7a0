"""Parquet in pieces, and the formats that can only be read whole."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from rarity_core.data.reading.finishing import Parsed, cells_of
from rarity_core.data.reading.parquet import parsed_table
from rarity_core.data.reading.pieces.piece import OwnColumn, Piece
from rarity_core.data.table import unused_name
from rarity_core.messages import InputError, listed

PIECE_CELLS = 1_000_000


def _own_columns(table: pa.Table) -> list[OwnColumn]:
    return list(zip(table.column_names, table.columns, strict=True))


def parquet_piece(table: pa.Table, first: int) -> Piece:
    flat = table
    while any(pa.types.is_struct(kind) for kind in flat.schema.types):
        flat = flat.flatten()
    ordered = [field.name for field in flat.schema if getattr(field.type, "ordered", False)]
    parsed = parsed_table(flat, [], (table.schema.metadata or {}).get(b"pandas", b""), ordered)
    rows = pd.RangeIndex(first, first + len(table))
    numbers = unused_name("row", flat.column_names)  # with this column, even an empty row is a row
    cells = cells_of(replace(parsed, frame=parsed.frame.reindex(rows - first + 1).assign(**{numbers: rows})))
    columns = {name: column for name, column in cells.columns.items() if name != numbers}
    cells = replace(cells, columns=columns, rows=rows, notes=())
    return Piece(cells, rows, partial(_own_columns, table), schema=table.schema)


def parquet_pieces(stream: IO[bytes]) -> Iterator[Piece]:
    try:
        file = pq.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 20)
        first = 1
        for batch in file.iter_batches(max(PIECE_CELLS // max(file.metadata.num_columns, 4), 1), use_threads=False):
            yield parquet_piece(pa.Table.from_batches([batch]), first)
            first += len(batch)
    except (pa.ArrowException, OSError):
        raise InputError("The Parquet file is damaged or incomplete. Save or download it again.") from None


def whole_piece(parsed: Parsed) -> Piece:
    if parsed.nested:
        raise InputError(
            f"The lists in {listed(parsed.nested)} could not be written out again. Save the rows as Parquet or CSV."
        )
    cells = cells_of(parsed)
    frame = parsed.frame.loc[cells.rows] if parsed.reading.sheet else parsed.frame
    return Piece(cells, frame.index, partial(frame_columns, frame))


def frame_columns(frame: pd.DataFrame) -> list[OwnColumn]:
    return [
        (str(heading), np.where(column.isna(), np.array(None), column) if column.dtype == object else pa.array(column))
        for heading, column in frame.items()
    ]
