"""A server's memory budget. What visitors hold is measured, and work that is under way counts by its estimate."""

import threading
from collections.abc import Callable
from typing import Protocol

import psutil

from rarity_core import container


class Visitors(Protocol):
    def bytes_in_use(self) -> int: ...

    def bytes_for_fits(self) -> int: ...


class Budget:
    """Work claims its memory before it starts, so that two visitors who start together cannot both count on it.

    A claim belongs to a thread, and lasts until that ends or releases it. `most` gives the budget in bytes.
    """

    def __init__(self, most: Callable[[], float], visitors: Visitors) -> None:
        self._most = most
        self._visitors = visitors
        self._claims: dict[threading.Thread, float] = {}
        self._lock = threading.RLock()

    def _free_beside(self, held: int) -> float:
        """A thread's own claim does not count against it, since its steps follow each other."""
        own = threading.current_thread()
        self._claims = {thread: size for thread, size in self._claims.items() if thread.is_alive()}
        claimed = sum(size for thread, size in self._claims.items() if thread is not own)
        return min(self._most() - held, container.memory_left()) - claimed - self._visitors.bytes_for_fits()

    def free(self) -> float:
        """In bytes."""
        with self._lock:
            return self._free_beside(self._visitors.bytes_in_use())

    def claim(self, needed: float) -> bool:
        """False if it does not fit."""
        with self._lock:
            whole_process = psutil.Process().memory_info().rss  # more than the visitors hold, and far quicker to find
            if needed > self._free_beside(whole_process) and needed > self.free():
                return False
            own = threading.current_thread()
            self._claims[own] = max(needed, self._claims.get(own, 0))
            return True

    def release(self) -> None:
        """Call when the work has ended. What it has left in a workspace is measured from then on."""
        with self._lock:
            self._claims.pop(threading.current_thread(), None)
