"""The memory that an object holds, found by following all that it refers to. So a new cache counts by itself."""

import threading
from collections import deque
from collections.abc import Iterable
from types import FunctionType, ModuleType

import numpy as np
import pandas as pd
import pyarrow as pa

from rarity_core.parallel.pool import Workers

Sizes = dict[int, int]  # bytes, by the address of what takes them

_SMALLEST = 200  # bytes; what is smaller is not listed
_A_VALUE = 50  # bytes of a number or a short text in a Python list, with its place there
_PLAIN = (int, float, str, np.generic, type(None))
# The pool leads to other visitors' work, and the rest to the program itself.
_NOT_FOLLOWED = (Workers, type, ModuleType, FunctionType, threading.Thread)


def _parts_of_pandas(thing: pd.DataFrame | pd.Series | pd.Index) -> Iterable[object]:
    if isinstance(thing, pd.DataFrame):
        return [column for _, column in thing.items()]
    if isinstance(thing, pd.RangeIndex):
        return []
    index = [thing.index] if isinstance(thing, pd.Series) else []
    values = thing.array
    if isinstance(values, pd.Categorical):
        return [*index, values.codes, values.categories]
    if isinstance(values, pd.arrays.ArrowExtensionArray):
        return [*index, values.__arrow_array__()]
    return [*index, thing.values]


def _of_collection(items: list[object]) -> tuple[int, Iterable[object]]:
    """A long one of plain values is not gone through."""
    if len(items) > 100 and all(isinstance(item, _PLAIN) for item in items[:: len(items) // 20]):
        return len(items) * _A_VALUE, ()
    return 0, items


def _own_size_and_parts(thing: object) -> tuple[int, Iterable[object]]:
    """Another thread may be changing the thing, so each collection is copied in one step."""
    if isinstance(thing, bytes | str | pa.Buffer):
        return len(thing), ()
    if isinstance(thing, np.ndarray):
        if isinstance(thing.base, np.ndarray | bytes):  # a view keeps all of its base
            return 0, [thing.base]
        return (thing.size * _A_VALUE if thing.dtype == object else thing.nbytes), ()
    if isinstance(thing, pa.Table):
        return 0, thing.columns
    if isinstance(thing, pa.ChunkedArray):
        return 0, thing.chunks
    if isinstance(thing, pa.Array):
        return 0, thing.buffers()
    if isinstance(thing, pd.DataFrame | pd.Series | pd.Index):
        return 0, _parts_of_pandas(thing)
    if isinstance(thing, dict):
        return _of_collection([*list(thing), *list(thing.values())])
    if isinstance(thing, list | tuple | set | frozenset | deque):
        return _of_collection(list(thing))
    return 0, list(getattr(thing, "__dict__", {}).values())


def _address(thing: object) -> int:
    """NumPy and Arrow can wrap the same bytes many times."""
    if isinstance(thing, np.ndarray):
        return int(thing.__array_interface__["data"][0])
    return int(thing.address) if isinstance(thing, pa.Buffer) else id(thing)


def sizes_in(root: object) -> Sizes:
    """What two roots share has the same key in both."""
    seen: dict[int, object] = {}  # it keeps them alive, so that no identity is used twice
    sizes: Sizes = {}
    waiting = [root]
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen or isinstance(thing, _NOT_FOLLOWED):
            continue
        seen[id(thing)] = thing
        size, parts = _own_size_and_parts(thing)
        if size >= _SMALLEST:
            address = _address(thing)
            sizes[address] = max(size, sizes.get(address, 0))
        waiting.extend(parts)
    return sizes
