"""The one reading path of the dashboard, the command line and the API."""

import hashlib

import pandas as pd
import pyarrow as pa

from rarity_core.data import limits
from rarity_core.data.reading.archives import ARCHIVE_EXTENSIONS, unpack
from rarity_core.data.reading.cells import as_text
from rarity_core.data.reading.finishing import Parsed, finish
from rarity_core.data.reading.formats import FORMATS, recognise
from rarity_core.data.reading.headings import heading_text
from rarity_core.data.table import Reading, ReadOptions, Stated, Table

__all__ = ["EXTENSIONS", "from_frame", "read_table"]

EXTENSIONS = (*(ending for each in FORMATS for ending in each.extensions), *ARCHIVE_EXTENSIONS)
_NO_OVERRIDES = ReadOptions()


def read_table(content: bytes, name: str, options: ReadOptions = _NO_OVERRIDES) -> Table:
    """Read the bytes of a file. The name is only for display: the format is recognised by content."""
    limits.check_bytes(len(content))
    unpacked = unpack(content)
    parsed = recognise(unpacked).read(unpacked, options)
    digest = hashlib.sha256(repr(options).encode())
    digest.update(content)
    table = finish(parsed, name, options, digest.hexdigest())
    del parsed
    pa.default_memory_pool().release_unused()  # Arrow would keep the memory of the cells' text for a while
    return table


def from_frame(frame: pd.DataFrame, name: str = "data", options: ReadOptions = _NO_OVERRIDES) -> Table:
    """Clean a DataFrame as a file is cleaned. Its rows are numbered from 1."""
    numbered = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
    categories = (heading_text(key) for key, dtype in frame.dtypes.items() if isinstance(dtype, pd.CategoricalDtype))
    orders = tuple(
        (heading_text(key), tuple(map(as_text, dtype.categories)))
        for key, dtype in frame.dtypes.items()
        if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered
    )
    stated = Stated(frozenset(categories), orders=orders)
    return finish(Parsed(numbered, Reading("DataFrame"), stated=stated), name, options)
