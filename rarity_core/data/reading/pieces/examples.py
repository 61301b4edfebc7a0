"""A few rows that stand for a whole file, so that each piece is read as the whole file would be.

How a column of text is read depends on the forms of its cells: a decimal comma, a percent sign, a limit, a word. Two
cells have the same form if they differ only in their digits. The lowest and the highest of each form are kept.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rarity_core.data.reading.cells import Column, Text, mask
from rarity_core.data.reading.finishing import Cells
from rarity_core.data.written import number_texts

_ALL_NINES = bytes.maketrans(b"012345678", b"9" * 9)
_MOST = 10_000  # rows; only a column of free text has more forms
_PIECE, _ROW = "\0piece", "\0row"  # no heading has such a byte


def _ends_of_forms(cells: Text) -> pa.Array:
    """Their places."""
    texts = pa.concat_arrays(cells.chunks)
    validity, offsets, data = texts.buffers()
    nines = pa.py_buffer((data.to_pybytes() if data else b"").translate(_ALL_NINES))
    forms = pa.Array.from_buffers(texts.type, len(texts), [validity, offsets, nines])
    ends = pa.table({"form": forms, "cell": texts}).group_by("form").aggregate([("cell", "min"), ("cell", "max")])
    return pc.index_in(pa.concat_arrays(ends["cell_min"].chunks + ends["cell_max"].chunks), texts)


class Examples:
    def __init__(self) -> None:
        self._rows = pa.table({_PIECE: pa.array([], pa.int64()), _ROW: pa.array([], pa.int64())})

    def learn(self, piece: int, cells: Cells) -> None:
        texts = {name: column for name, column in cells.columns.items() if not isinstance(column, np.ndarray)}
        if not texts or cells.rows.empty:
            return
        new = pa.table({_PIECE: np.full(len(cells.rows), piece, np.int64), _ROW: np.asarray(cells.rows), **texts})
        rows = pa.concat_tables([self._rows, new], promote_options="permissive")
        places = np.concatenate([_ends_of_forms(column).to_numpy() for column in rows.columns[2:]])
        self._rows = rows.take(np.unique(places)[:_MOST])

    def after(self, piece: int, cells: Cells) -> Cells:
        """The cells, followed by the examples from the other pieces."""
        others = self._rows.filter(~mask(pc.equal(self._rows[_PIECE], piece)))

        def longer(name: str, column: Column) -> Column:
            if isinstance(column, np.ndarray):
                return np.append(column, np.repeat(column[:1], len(others)))
            more = others[name].chunks if name in others.column_names else [pa.nulls(len(others), column.type)]
            return pa.chunked_array([*column.chunks, *more], column.type)

        if not len(others):
            return cells
        return replace(
            cells,
            columns={name: longer(name, column) for name, column in cells.columns.items()},
            rows=cells.rows.append(pd.Index(others[_ROW].to_numpy())),
            true_decimals={name: np.pad(found, (0, len(others))) for name, found in cells.true_decimals.items()},
        )


def one_after_another(pieces: list[Cells]) -> Cells:
    """For work that needs whole columns. A column is text if any piece has it as text."""

    def whole(columns: list[Column]) -> Column:
        if all(isinstance(column, np.ndarray) for column in columns):
            return np.concatenate(columns)
        texts = [[number_texts(each)] if isinstance(each, np.ndarray) else each.chunks for each in columns]
        return pa.chunked_array([chunk.cast(pa.string()) for chunks in texts for chunk in chunks], pa.string())

    first = pieces[0]
    if len(pieces) == 1:
        return first
    shared = [name for name in first.columns if all(name in each.columns for each in pieces)]
    columns = {name: whole([each.columns[name] for each in pieces]) for name in shared}
    rows = pd.Index(np.concatenate([each.rows for each in pieces]))
    return replace(first, columns=columns, rows=rows, notes=(), true_decimals={})
