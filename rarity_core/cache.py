"""A small cache that lives and dies with its owner.

Streamlit's is shared between visitors, and hashes only a sample of a large table.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Value = TypeVar("Value")


class Cache:
    """The last few values of each kind, by their keys. A key need not be hashable."""

    def __init__(self) -> None:
        # A kind's list is replaced and never changed, since several threads can read it.
        self._entries: dict[str, list[tuple[object, Any]]] = {}

    def __call__(self, kind: str, key: object, make: Callable[[], Value], keep: int = 1) -> Value:
        entries = self._entries.get(kind, [])
        entry = next((each for each in entries if each[0] == key), None)
        if entry is None:
            entry = (key, make())
        others = [each for each in entries if each is not entry]
        self._entries[kind] = [entry, *others][:keep]
        return entry[1]

    def has(self, kind: str, key: object) -> bool:
        return any(each[0] == key for each in self._entries.get(kind, []))

    def values(self, kind: str) -> list[Any]:
        return [value for _, value in self._entries.get(kind, [])]

    def forget(self, kind: str) -> None:
        self._entries.pop(kind, None)

    def copy(self) -> "Cache":
        other = Cache()
        other._entries = dict(self._entries)
        return other
