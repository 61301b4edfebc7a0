"""What a page shows while it takes long to draw."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import streamlit as st

from rarity_core.interruption import watcher

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN = 0.3
_STOPPED = "Stopped. Your work is unchanged. Choose a page or a tab to go on."


class PageEnded(Exception):
    """The page has shown all that it can. After `st.stop()`, the line of progress could not be cleared."""


@contextmanager
def showing_progress() -> Iterator[None]:
    """At each update, Streamlit ends the run if its visitor has pressed Stop, moved on or left."""
    line = st.container(key="working").empty()
    start = time.monotonic()
    next_update = start + _QUIET_SECONDS

    def show(words: str) -> None:
        nonlocal next_update
        now = time.monotonic()
        if now >= next_update:
            next_update = now + _SECONDS_BETWEEN
            # A stopped run can draw nothing more, so the style sheet chooses between these two.
            line.html(f'<p class="running">{words}… {now - start:.0f} s</p><p class="stopped">{_STOPPED}</p>')

    token = watcher.set(show)
    try:
        with suppress(PageEnded):
            yield
    finally:
        watcher.reset(token)
        line.empty()


@contextmanager
def quietly() -> Iterator[None]:
    """For work after a page is drawn and in use. It can be ended in the same way, but shows no line over the page."""
    line = st.empty()
    next_update = 0.0

    def yield_to_visitor(_: str) -> None:
        nonlocal next_update
        if (now := time.monotonic()) >= next_update:
            next_update = now + _SECONDS_BETWEEN
            line.empty()

    token = watcher.set(yield_to_visitor)
    try:
        yield
    finally:
        watcher.reset(token)
