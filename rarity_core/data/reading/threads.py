"""Works on the parts of a large table side by side. Arrow and NumPy let other threads run meanwhile."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

Part = TypeVar("Part")
Result = TypeVar("Result")

_MOST_THREADS = 4  # each needs memory for its own part
_FEWEST_CELLS = 100_000  # in a part; with fewer, the threads only wait for each other


def side_by_side(work: Callable[[Part], Result], parts: Iterable[Part], cells_in_each: int) -> list[Result]:
    """The results, and any error, are those of a plain loop."""
    threads = min(pa.cpu_count(), _MOST_THREADS)
    if threads == 1 or cells_in_each < _FEWEST_CELLS:
        return list(map(work, parts))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, parts))
