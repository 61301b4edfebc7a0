"""Visitors who act at the same instant are served one after another.

Python runs one thread at a time. If thirty runs share it, all thirty end late; in a line, half have ended at half time.
"""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_TURN = 0.25  # seconds


class Turns:
    """A run that outlasts its turn goes on beside the next one, so slow work never holds up the line."""

    def __init__(self, longest_turn: float = LONGEST_TURN) -> None:
        self._longest_turn = longest_turn
        self._changed = threading.Condition()
        self._line: deque[threading.Thread] = deque()
        self._running: threading.Thread | None = None
        self._visitor: object = None
        self._ends = 0.0

    @property
    def waiting(self) -> int:
        return len(self._line)

    def _seconds_to_wait(self, visitor: object) -> float:
        """A visitor's new run replaces their last one, so it does not wait for that."""
        if self._running is None or self._visitor is visitor:
            return 0
        return self._ends - time.monotonic()

    def _take(self, visitor: object) -> None:
        thread = threading.current_thread()
        with self._changed:
            self._line.append(thread)
            self._changed.wait_for(lambda: self._line[0] is thread)
            while (seconds := self._seconds_to_wait(visitor)) > 0:
                self._changed.wait(seconds)
            self._running, self._visitor = self._line.popleft(), visitor
            self._ends = time.monotonic() + self._longest_turn
            self._changed.notify_all()

    def _leave(self) -> None:
        with self._changed:
            if self._running is threading.current_thread():
                self._running = None
                self._changed.notify_all()

    @contextmanager
    def of(self, visitor: object) -> Iterator[None]:
        self._take(visitor)
        try:
            yield
        finally:
            self._leave()

    def give_way(self) -> None:
        """Within a turn, before work that is less urgent: go to the end of the line."""
        self._leave()
        self._take(None)


turns = Turns()
