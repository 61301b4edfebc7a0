"""How far a command has come in a large file."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rarity_core.interruption import READING, watcher

_SECONDS_BETWEEN_LINES = 5  # in a log; a terminal has one line, which is written over


@contextmanager
def showing_progress() -> Iterator[None]:
    """On the standard error."""
    is_terminal = sys.stderr.isatty()
    shown = ""
    next_line = 0.0

    def show(words: str) -> None:
        nonlocal shown, next_line
        if words == shown or not words.startswith(READING):
            return
        if is_terminal:
            print(f"\r{words:{len(shown)}}", end="", file=sys.stderr, flush=True)
        elif time.monotonic() >= next_line:
            next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
            print(words, file=sys.stderr, flush=True)
        shown = words

    token = watcher.set(show)
    try:
        yield
    finally:
        watcher.reset(token)
        if is_terminal and shown:
            print(f"\r{'':{len(shown)}}\r", end="", file=sys.stderr, flush=True)
