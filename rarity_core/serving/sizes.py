"""The memory that an object holds, found by following all that it refers to. So a new cache counts by itself."""

import sys
import threading
from collections import deque
from collections.abc import Iterable
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType

import numpy as np
import pandas as pd
import pyarrow as pa

from rarity_core.parallel.pool import Workers

_SMALLEST = 1_000  # bytes; what is smaller is not listed
_A_VALUE = 50  # bytes of a number or a short text in a Python list, with its place there
_PLAIN = (int, float, str, bool, np.generic, type(None))
# The pool leads to other visitors' work, and the rest to the program itself.
_NOT_FOLLOWED = (Workers, type, ModuleType, FunctionType, BuiltinFunctionType, threading.Thread)


def _own_size_and_parts(thing: object) -> tuple[int, Iterable[object]]:
    """Another thread may be changing the thing, so each collection is copied in one step."""
    if isinstance(thing, bytes | bytearray | str):
        return sys.getsizeof(thing), ()
    if isinstance(thing, np.ndarray):
        if isinstance(thing.base, np.ndarray | bytes):  # a view keeps all of its base
            return 0, (thing.base,)
        return (thing.size * _A_VALUE if thing.dtype == object else thing.nbytes), ()
    if isinstance(thing, pa.Array | pa.ChunkedArray | pa.Table):
        return thing.get_total_buffer_size(), ()
    if isinstance(thing, pd.DataFrame):
        return 0, (thing.index, *(_values_of(column) for _, column in thing.items()))
    if isinstance(thing, pd.Series):
        return 0, (thing.index, _values_of(thing))
    if isinstance(thing, pd.Index):
        return thing.nbytes, ()
    if isinstance(thing, dict):
        return sys.getsizeof(thing), (list(thing), list(thing.values()))
    if isinstance(thing, list | tuple | set | frozenset | deque):
        items = list(thing)
        if len(items) > 100 and all(isinstance(item, _PLAIN) for item in items[:: len(items) // 20]):
            return len(items) * _A_VALUE, ()
        return 0, items
    if isinstance(thing, MethodType):
        return 0, (thing.__self__,)
    return 0, list(getattr(thing, "__dict__", {}).values())


def _values_of(column: pd.Series) -> object:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def sizes_in(root: object) -> dict[int, int]:
    """The bytes of each large thing, by its identity. So what two roots share has the same key in both."""
    seen: dict[int, object] = {}  # it keeps them alive, so that no identity is used twice
    sizes = {}
    waiting = [root]
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen or isinstance(thing, _NOT_FOLLOWED):
            continue
        seen[id(thing)] = thing
        size, parts = _own_size_and_parts(thing)
        if size >= _SMALLEST:
            sizes[id(thing)] = size
        waiting.extend(parts)
    return sizes
