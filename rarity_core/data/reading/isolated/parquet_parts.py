"""Loads all the Parquet parts of a table in one process, since a folder can hold thousands."""

import runpy
from itertools import accumulate, pairwise
from pathlib import Path

import pyarrow as pa

_load_one = runpy.run_path(str(Path(__file__).with_name("row_groups.py")))["load"]


def load(content: bytes, lengths: list[int], most: list[int]) -> object:
    """The sizes of the whole table and, if none exceeds `most`, what `row_groups` gives for each part.

    For a damaged part, it returns that part's place as text.
    """
    whole = pa.py_buffer(content)
    parts = [whole[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
    stated = []
    loaded = []
    try:
        for part in parts:
            stated.append(_load_one(part, [-1] * len(most))[0])
        rows, widths, cells, sizes = zip(*stated, strict=True)
        total = sum(rows), max(widths), sum(cells), sum(sizes)
        if all(size <= limit for size, limit in zip(total, most, strict=True)):
            for part in parts:
                loaded.append(_load_one(part, most))
    except MemoryError:
        raise
    except (OSError, ValueError, pa.ArrowException):
        return str(len(stated) if len(stated) < len(parts) else len(loaded))
    return total, loaded
