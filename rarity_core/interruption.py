"""Lets the dashboard show what a long calculation is doing, and stop it when its visitor no longer waits."""

from collections.abc import Callable
from contextvars import ContextVar

READING = "Reading the file"  # so starts every report from a pass over a large file

# It raises an exception if the work should stop. Outside a page of the dashboard there is none.
watcher: ContextVar[Callable[[str], object] | None] = ContextVar("watcher", default=None)


def report_step(words: str) -> None:
    """Call this in each step of a long loop that can be left without harm. The words hold no text of the user's."""
    if watch := watcher.get():
        watch(words)
