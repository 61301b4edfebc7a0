"""A wide table's plain columns of numbers, read all at once. One by one, thousands of them would take a minute."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rarity_core.data.reading.cells import Mask, holding, mask, matching
from rarity_core.data.reading.threads import side_by_side
from rarity_core.data.table import ReadOptions

_FEWEST_COLUMNS = 1_000
_AT_THE_EDGES = 20  # columns, where IDs and labels lie. They are read as usual, and so keep their spelling
_GAPS = ("NA", "NaN", "nan", "N/A")
_WHOLE = r"-?(?:0|[1-9][0-9]{0,14})"
_DECIMALS = r"(?:MARK[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?"
_NO_THOUSANDS = r"^-?(?:0MARK[0-9]+|[0-9]+MARK(?:[0-9]{1,2}|[0-9]{4,}))$"
_CELLS_EXAMINED = 200_000
_COLUMNS_AT_ONCE = 500


def _shows(cells: pa.ChunkedArray, mark: str) -> bool:
    pattern = _NO_THOUSANDS.replace("MARK", f"[{mark}]")
    return bool(matching(cells[:1000], pattern).any() or matching(cells, pattern).any())


def _decimal_mark(cells: pa.ChunkedArray, given: str | None) -> str | None:
    """The one that the cells show, if there is only one."""
    if given in (".", ","):
        return given
    first = cells[:_CELLS_EXAMINED]
    shown = [mark for mark in ".," if holding(first, mark) and _shows(first, mark)]
    return shown[0] if len(shown) == 1 else None


def _plain_columns(cells: pa.Array, rows: int, mark: str | None) -> Mask:
    """`cells` holds one column after another. A pattern is far quicker on a column's joined cells than on each."""
    number = _WHOLE + (_DECIMALS.replace("MARK", f"[{mark}]") if mark else "")
    cell = f"(?:{'|'.join((number, *_GAPS))})"
    columns = pa.ListArray.from_arrays(np.arange(0, len(cells) + 1, rows, dtype=np.int32), cells.fill_null(_GAPS[0]))
    return matching(pc.binary_join(columns, "\0"), rf"^{cell}(?:\x00{cell})*$")  # no text file has that character


def _as_numbers(cells: pa.Array, mark: str | None) -> NDArray[np.float64]:
    if mark != "," and not holding(cells, "Nn"):  # each word for a gap has one
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    is_number = ~mask(pc.is_in(cells, pa.array([*_GAPS, None], cells.type)))
    numerals = cells if is_number.all() else cells.filter(is_number)
    if mark == ",":
        numerals = pc.replace_substring(numerals, ",", ".")
    values = np.full(len(cells), np.nan)
    values[is_number] = numerals.cast(pa.float64()).to_numpy()
    return values


def is_wide(table: pa.Table, options: ReadOptions) -> bool:
    """And has no word for a gap that the user has given another meaning."""
    stand_ins = {word.lower() for word in (*options.lowest, *options.highest, *options.zero)}
    return table.num_columns >= _FEWEST_COLUMNS and len(table) > 0 and stand_ins.isdisjoint(map(str.lower, _GAPS))


def with_plain_numbers(table: pa.Table, options: ReadOptions) -> pd.DataFrame:
    """`table` holds text. A column stays text if any of its cells needs more thought."""
    rows = len(table)
    inner = table.columns[_AT_THE_EDGES:-_AT_THE_EDGES]
    parts = (inner[start : start + _COLUMNS_AT_ONCE] for start in range(0, len(inner), _COLUMNS_AT_ONCE))
    blocks = [pa.concat_arrays([chunk for column in part for chunk in column.chunks]) for part in parts]
    mark = _decimal_mark(pa.chunked_array(blocks), options.decimal)

    def read(block: pa.Array) -> tuple[Mask, NDArray[np.float64]]:
        kept = _plain_columns(block, rows, mark)
        return kept, _as_numbers(block if kept.all() else block.filter(kept.repeat(rows)), mark)

    plain, values = zip(*side_by_side(read, blocks, len(blocks[0])), strict=True)
    is_plain = np.pad(np.concatenate(plain), _AT_THE_EDGES)
    names = pd.Index(table.column_names)
    numbers = pd.DataFrame(np.concatenate(values).reshape(-1, rows).T, columns=names[is_plain], copy=False)
    texts = table.select(np.flatnonzero(~is_plain).tolist()).to_pandas(types_mapper=pd.ArrowDtype)
    return pd.concat([numbers, texts], axis="columns")[names]
