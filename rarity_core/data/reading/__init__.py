"""The one reading path of the dashboard, the command line and the API."""

import hashlib

import pandas as pd
import pyarrow as pa

from rarity_core.data import limits
from rarity_core.data.reading.archives import ARCHIVE_EXTENSIONS, unpack
from rarity_core.data.reading.cells import as_text
from rarity_core.data.reading.finishing import Cells, Parsed, cells_of, finish
from rarity_core.data.reading.formats import FORMATS, recognise
from rarity_core.data.reading.headings import heading_text
from rarity_core.data.reading.parts.joining import is_zip_of_parts, read_parts
from rarity_core.data.table import FileFormat, ReadOptions, Stated, Table

__all__ = ["EXTENSIONS", "Cells", "finish", "frame_cells", "from_frame", "read_cells", "read_table"]

EXTENSIONS = (*(ending for each in FORMATS for ending in each.extensions), *ARCHIVE_EXTENSIONS)
_NO_OVERRIDES = ReadOptions()


def read_cells(content: bytes, options: ReadOptions) -> Cells:
    limits.check_bytes(len(content))
    if is_zip_of_parts(content):
        return cells_of(read_parts(content, options))
    unpacked = unpack(content)
    return cells_of(recognise(unpacked).read(unpacked, options))


def frame_cells(frame: pd.DataFrame) -> Cells:
    """Its rows are numbered from 1."""
    numbered = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
    categories = (heading_text(key) for key, dtype in frame.dtypes.items() if isinstance(dtype, pd.CategoricalDtype))
    orders = tuple(
        (heading_text(key), tuple(map(as_text, dtype.categories)))
        for key, dtype in frame.dtypes.items()
        if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered
    )
    return cells_of(Parsed(numbered, FileFormat("DataFrame"), stated=Stated(frozenset(categories), orders=orders)))


def read_table(content: bytes, name: str, options: ReadOptions = _NO_OVERRIDES, sha256: str | None = None) -> Table:
    """Read the bytes of a file. The name is only for display: the format is recognised by content.

    `sha256` is the content's digest, if that is known already.
    """
    digest = hashlib.sha256(repr((options, sha256 or hashlib.sha256(content).hexdigest())).encode())
    cells = read_cells(content, options)
    del content  # this frees it, unless the caller keeps it
    table = finish(cells, name, options, digest.hexdigest())
    del cells
    pa.default_memory_pool().release_unused()  # Arrow would keep the memory of the cells' text for a while
    return table


def from_frame(frame: pd.DataFrame, name: str = "data", options: ReadOptions = _NO_OVERRIDES) -> Table:
    """Clean a DataFrame as a file is cleaned."""
    return finish(frame_cells(frame), name, options)
