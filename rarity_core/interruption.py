"""Lets the dashboard stop a long calculation that its visitor no longer waits for."""

from collections.abc import Callable
from contextvars import ContextVar

# It raises an exception if the work should stop. Outside a page of the dashboard there is none.
stop_check: ContextVar[Callable[[], object] | None] = ContextVar("stop_check", default=None)


def allow_stop() -> None:
    """Call this in each step of a long loop that can be left without harm."""
    if check := stop_check.get():
        check()
