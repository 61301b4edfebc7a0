"""A large file's cells, a batch at a time and only in the columns that are asked for."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from rarity_core.data import limits
from rarity_core.data.large.parts import READ_ERRORS, LargeParts, Stretch
from rarity_core.data.reading import Cells
from rarity_core.data.reading.cells import Column
from rarity_core.data.reading.headings import heading_text
from rarity_core.data.reading.parts.agreement import check_same_columns, naming
from rarity_core.data.reading.parts.listing import Part
from rarity_core.data.reading.pieces import file_pieces, unpacking
from rarity_core.data.reading.pieces.text import TextFiles
from rarity_core.data.reading.pieces.typed import parquet_piece
from rarity_core.data.table import ReadOptions
from rarity_core.messages import InputError, quoted

BATCH_ROWS = 1_000_000
SAMPLE_ROWS = 200_000
_SAMPLE_CELLS = 2_000_000
_PLACES = 10  # in the file, from which the sample is taken
_ROW_NUMBERS = ("__index_level_0__", "__null_dask_index__")  # pandas saves them only in some parts


@dataclass(frozen=True)
class Layout:
    """How the parts are read, and what the first one says of the others."""

    options: ReadOptions
    first: Part | None = None
    columns: tuple[str, ...] = ()
    heading: str | None = None  # the line of headings, which later parts of text may lack

    def check(self, stretch: Stretch, columns: Sequence[str]) -> None:
        if stretch.part and self.first:
            check_same_columns(stretch.part, _compared(columns), self.first, _compared(self.columns))


@dataclass(frozen=True)
class Batch:
    """Parquet's columns keep their types, and those of text are cells."""

    columns: dict[str, pa.ChunkedArray]
    rows: "pd.Index[int]"  # their numbers in the part


def _compared(columns: Sequence[str]) -> list[str]:
    return [name for name in columns if name not in _ROW_NUMBERS]


@contextmanager
def reading(stretch: Stretch) -> Iterator[None]:
    """A refusal names the part."""
    with ExitStack() as stack:
        if stretch.part:
            stack.enter_context(naming(stretch.part))
        try:
            stretch.require_unchanged()
            yield
        except READ_ERRORS as error:
            cause = getattr(error, "strerror", None) or "it is damaged or incomplete"
            raise InputError(
                f"Cannot read {quoted(stretch.path, 200)}: {cause}. Check the path and the file."
            ) from None


def _flat(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return table


def _parquet_tables(
    stretch: Stretch, layout: Layout, names: Sequence[str] | None, size: int
) -> Iterator[tuple[pa.Table, int]]:
    """Each with the number of its first row."""
    import pyarrow.parquet as pq

    with pq.ParquetFile(stretch.path, pre_buffer=False, buffer_size=1 << 20) as file:
        fields = _flat(file.schema_arrow.empty_table()).column_names
        layout.check(stretch, fields)
        wanted = None if names is None else [field for field in fields if heading_text(field) in names]
        first = stretch.first_row
        for batch in file.iter_batches(min(size, limits.MAX_ROWS), stretch.row_groups, wanted, use_threads=False):
            yield _flat(pa.Table.from_batches([batch])), first
            first += len(batch)


def _text_cells(stretch: Stretch, layout: Layout) -> Iterator[Cells]:
    texts = TextFiles(layout.options, layout.heading)
    for piece in file_pieces(unpacking(stretch.path), layout.options, texts, is_part=True):
        layout.check(stretch, list(piece.cells.columns))
        yield piece.cells


def _partition(stretch: Stretch, rows: int) -> dict[str, pa.ChunkedArray]:
    """The columns that the names of its folders give."""
    zeros = pa.array(np.zeros(rows, dtype=np.int8))
    return {
        name: pa.chunked_array([pa.DictionaryArray.from_arrays(zeros, pa.array([value], pa.string()))])
        for name, value in (stretch.part.partition if stretch.part else ())
    }


def _arrow(column: Column) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(column, from_pandas=True)]) if isinstance(column, np.ndarray) else column


def _found(stretch: Stretch, layout: Layout, names: Sequence[str]) -> Iterator[Batch]:
    if stretch.row_groups is None:
        for cells in _text_cells(stretch, layout):
            yield Batch({name: _arrow(cells.columns[name]) for name in names if name in cells.columns}, cells.rows)
        return
    for table, first in _parquet_tables(stretch, layout, names, BATCH_ROWS):
        columns = dict(zip(map(heading_text, table.column_names), table.columns, strict=True))
        yield Batch(columns, pd.RangeIndex(first, first + table.num_rows))


def batches(stretch: Stretch, layout: Layout, names: Sequence[str]) -> Iterator[Batch]:
    for batch in _found(stretch, layout, names):
        columns = _partition(stretch, len(batch.rows)) | batch.columns
        if lacking := [name for name in names if name not in columns]:
            raise InputError(f"In a file so large, the column {quoted(lacking[0])} needs a heading of its own.")
        if len(batch.rows):
            yield Batch(columns, batch.rows)


def whole_rows(stretch: Stretch, layout: Layout, size: int) -> Iterator[Cells]:
    """With all their columns. Text comes in pieces of its own size."""
    if stretch.row_groups is None:
        found = _text_cells(stretch, layout)
    else:
        found = (parquet_piece(*each).cells for each in _parquet_tables(stretch, layout, None, size))
    for cells in found:
        partition = _partition(stretch, len(cells.rows))
        more = {name: column.cast(pa.string()) for name, column in partition.items() if name not in cells.columns}
        yield replace(cells, columns={**cells.columns, **more})


def joined_column(columns: Sequence[Column]) -> Column:
    if all(isinstance(each, np.ndarray) for each in columns):
        return np.concatenate(columns)
    return pa.chunked_array([chunk for each in columns for chunk in _arrow(each).cast(pa.string()).chunks], pa.string())


def cells_at(cells: Cells, places: np.typing.NDArray[np.intp]) -> Cells:
    columns = {name: column.take(places) for name, column in cells.columns.items()}
    return replace(cells, columns=columns, rows=cells.rows[places], true_decimals={})


def joined_cells(pieces: Sequence[Cells]) -> Cells:
    names = [name for name in pieces[0].columns if all(name in each.columns for each in pieces)]
    columns = {name: joined_column([each.columns[name] for each in pieces]) for name in names}
    rows = pd.Index(np.concatenate([each.rows for each in pieces]))
    return replace(pieces[0], columns=columns, rows=rows, notes=(), exclusions=(), true_decimals={})


def layout_of(parts: LargeParts, options: ReadOptions) -> Layout:
    for stretch in parts.stretches:
        with reading(stretch):
            if stretch.row_groups is not None:
                table, _ = next(_parquet_tables(stretch, Layout(options), None, 1))
                return Layout(options, stretch.part, tuple(table.column_names))
            for piece in file_pieces(unpacking(stretch.path), options, TextFiles(options), is_part=True):
                heading = piece.lines.heading if piece.lines else None
                return Layout(options, stretch.part, tuple(piece.cells.columns), heading)
    raise InputError("No part has any rows.")


def sample_size(layout: Layout) -> int:
    return min(SAMPLE_ROWS, limits.MAX_ROWS, _SAMPLE_CELLS // len(layout.columns))


def sample_cells(parts: LargeParts, layout: Layout) -> Cells:
    """Runs of rows from several places, the first and the last stretch among them."""
    places = np.unique(np.linspace(0, len(parts.stretches) - 1, _PLACES).round().astype(int))
    size = max(1, sample_size(layout) // len(places))
    pieces = []
    for place in places:
        with reading(parts.stretches[place]):
            following = (whole_rows(each, layout, size) for each in parts.stretches[place:])  # a part may be empty
            if cells := next((cells for each in following for cells in each), None):
                pieces.append(cells_at(cells, np.arange(min(size, len(cells.rows)))))
    return joined_cells(pieces)


def as_batch(cells: Cells) -> Batch:
    return Batch({name: _arrow(column) for name, column in cells.columns.items()}, cells.rows)
