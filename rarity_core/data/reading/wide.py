"""A wide table's plain columns of numbers, read all at once. One by one, thousands of them would take a minute."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rarity_core.data.reading.cells import matching
from rarity_core.data.table import ReadOptions

_FEWEST_COLUMNS = 1_000
_AT_THE_EDGES = 20  # columns, where IDs and labels lie. They are read as usual, and so keep their spelling
_GAPS = ("NA", "NaN", "nan", "N/A")
_PLAIN = r"^-?(?:0|[1-9][0-9]{0,14})(?:MARK[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?$"
_NO_THOUSANDS = r"^-?(?:0MARK[0-9]+|[0-9]+MARK(?:[0-9]{1,2}|[0-9]{4,}))$"
_CELLS_EXAMINED = 200_000


def _decimal_mark(cells: pa.ChunkedArray, given: str | None) -> str | None:
    """The one that the cells show, if there is only one."""
    if given in (".", ","):
        return given
    first = cells[:_CELLS_EXAMINED]
    shown = [mark for mark in ".," if matching(first, _NO_THOUSANDS.replace("MARK", f"[{mark}]")).any()]
    return shown[0] if len(shown) == 1 else None


def with_plain_numbers(frame: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    """`frame` holds text. A column stays text if any of its cells needs more thought, and so do narrow tables."""
    rows, width = frame.shape
    stand_ins = {word.lower() for word in (*options.lowest, *options.highest, *options.zero)}
    if width < _FEWEST_COLUMNS or not rows or stand_ins & {gap.lower() for gap in _GAPS}:
        return frame
    inner = frame.iloc[:, _AT_THE_EDGES:-_AT_THE_EDGES]
    chunks = [chunk for _, column in inner.items() for chunk in column.array.__arrow_array__().chunks]
    cells = pa.chunked_array([pa.concat_arrays(chunks[start : start + 500]) for start in range(0, len(chunks), 500)])
    mark = _decimal_mark(cells, options.decimal)
    is_number = matching(cells, _PLAIN.replace("MARK", f"[{mark}]") if mark else r"^-?(?:0|[1-9][0-9]{0,14})$")
    is_plain = is_number.copy()
    others = cells.filter(~is_number)
    is_plain[~is_number] = pc.is_in(others, pa.array([*_GAPS, None], cells.type)).to_numpy()
    numerals = cells if is_number.all() else cells.filter(is_number)
    if mark == ",":
        numerals = pc.replace_substring(numerals, ",", ".")
    values = np.full(len(cells), np.nan)
    values[is_number] = numerals.cast(pa.float64()).to_numpy()
    plain = np.flatnonzero(is_plain.reshape(-1, rows).all(axis=1))
    numbers = pd.DataFrame(values.reshape(-1, rows)[plain].T, frame.index, inner.columns[plain], copy=False)
    return pd.concat([numbers, frame.drop(columns=numbers.columns)], axis="columns")[frame.columns]
