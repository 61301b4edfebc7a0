"""Some of a file's rows: as they are read, and as the user wrote them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from rarity_core.data.reading.finishing import Cells

OwnColumn: TypeAlias = tuple[str, pa.ChunkedArray | pa.Array | NDArray[Any]]  # an array of objects can mix types


@dataclass(frozen=True)
class Lines:
    """Records of delimited text, each with its own line ending. Titles, headings and empty lines are among them."""

    records: list[str]
    widths: list[int]  # in cells
    first: int  # the number of the first
    heading: str | None  # the file's record of headings
    width: int  # of a row of data
    encoding: str  # one that neither adds nor removes a byte-order mark


@dataclass(frozen=True)
class Piece:
    cells: Cells
    rows: "pd.Index[int]"  # those of `own`. `cells` may lack the ones that are wholly empty
    own: Callable[[], list[OwnColumn]]
    lines: Lines | None = None
    schema: pa.Schema | None = None  # of Parquet
    part: str = ""  # its file, in a folder
    partition: tuple[tuple[str, str | None], ...] = ()  # the columns that the names of its folders give
