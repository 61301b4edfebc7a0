"""Making Streamlit let go of a visitor's data, so that only their workspace holds them (see keeper.py).

This needs Streamlit's internals, which any version may change. So each use of one, and its import, stands inside
`_attempt`: if it fails, the pages go on working, and the server's log says which clean-up is off.
"""

import asyncio
import ctypes
import gc
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from functools import cache
from typing import TYPE_CHECKING

import pyarrow as pa
import streamlit as st

from rarity_core.data.limits import MAX_BYTES

if TYPE_CHECKING:
    from streamlit.runtime import Runtime
    from streamlit.runtime.app_session import AppSession
    from streamlit.runtime.scriptrunner import ScriptRunContext

SWEEP_SECONDS = 30
RELOAD_SECONDS = 3  # the time that a browser gets to reload, before its old visit is closed


class CleanUp(Enum):
    DISK = "keeping large uploads out of temporary files"
    VISITS = "closing a visit when its visitor has left or has cleared their data"
    UPLOADS = "freeing uploaded files"
    STATE = "freeing the tables and results of a closed visit"
    DOWNLOADS = "removing finished downloads from the server"


_reported: set[CleanUp] = set()


@contextmanager
def _attempt(clean_up: CleanUp) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if clean_up not in _reported:
            _reported.add(clean_up)
            logging.getLogger(__name__).warning(
                "With Streamlit %s, this clean-up is off: %s (%r). Rarity Lab still works, but it may hold visitors' "
                "data for longer. To turn the clean-up on, install the version of Streamlit named in constraints.txt.",
                st.__version__,
                clean_up.value,
                error,
            )


def _server() -> "Runtime":
    from streamlit.runtime import get_instance

    return get_instance()


def _context() -> "ScriptRunContext | None":
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()


def _loop() -> asyncio.AbstractEventLoop:
    """The server's event loop, the only place where a connection may be closed."""
    return asyncio.ensure_future(_server().stopped).get_loop()


def _keep_uploads_off_the_disk() -> None:
    """The web server would put an upload of more than 1 MB in a temporary file."""
    with _attempt(CleanUp.DISK):
        from starlette.formparsers import MultiPartParser

        MultiPartParser.spool_max_size = max(MultiPartParser.spool_max_size, 2 * MAX_BYTES)


def _sweep_downloads() -> None:
    """Streamlit marks a finished download in one sweep and removes it in the next, but it seldom sweeps.

    Leave time between two sweeps, so that another visitor's browser can fetch a download that has just been made.
    """
    with _attempt(CleanUp.DOWNLOADS):
        _server().media_file_mgr.remove_orphaned_files()


def _keep_sweeping(loop: asyncio.AbstractEventLoop) -> None:
    """This also catches a download that was still being made when its visitor left."""
    _sweep_downloads()
    loop.call_later(SWEEP_SECONDS, _keep_sweeping, loop)


@cache  # once for each server
def _prepare_server() -> None:
    _keep_uploads_off_the_disk()
    with _attempt(CleanUp.DOWNLOADS):
        loop = _loop()
        loop.call_soon_threadsafe(_keep_sweeping, loop)


def release_memory() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)  # glibc otherwise keeps freed memory for itself


class _Chore:
    """Work that stops every thread for a moment, so it is done once for all who ask within so many seconds."""

    def __init__(self, work: Callable[[], object], seconds: float) -> None:
        self._work = work
        self._seconds = seconds
        self._is_due = threading.Lock()

    def ask(self) -> None:
        if self._is_due.acquire(blocking=False):
            timer = threading.Timer(self._seconds, self._do)
            timer.daemon = True
            timer.start()

    def _do(self) -> None:
        self._is_due.release()
        self._work()


garbage_collection = _Chore(gc.collect, 10)
_after_a_visit = _Chore(release_memory, 0.5)


class Visit:
    """Streamlit drops an expired visitor only when a later one leaves, and never frees their uploads.

    So this closes the visit itself, shortly before Streamlit would lose track of it.
    """

    def __init__(self, context: "ScriptRunContext") -> None:
        self.context = context
        self.loop = _loop()
        self.last_seen = time.monotonic()
        self.is_closed = False
        self.session: AppSession | None = None
        with _attempt(CleanUp.STATE):
            self.session = _server().get_app_session(context.session_id)

    def watch(self) -> None:
        if self.is_closed:
            return
        with _attempt(CleanUp.VISITS):
            patience = 0.8 * st.get_option("server.disconnectedSessionTTL")
            if _server().is_active_session(self.context.session_id):
                self.last_seen = time.monotonic()
            if time.monotonic() - self.last_seen >= patience:
                self.close()
            else:
                self.loop.call_later(patience / 20, self.watch)

    def is_open(self) -> bool:
        with _attempt(CleanUp.VISITS):
            return not self.is_closed and _server().is_active_session(self.context.session_id)
        return False

    def has_left(self) -> bool:
        """Only if that is certain."""
        with _attempt(CleanUp.VISITS):
            return self.is_closed or not _server().is_active_session(self.context.session_id)
        return False

    def end(self) -> None:
        """Close it from any thread."""
        with _attempt(CleanUp.VISITS):
            self.loop.call_soon_threadsafe(self.close)

    def close(self) -> None:
        if self.is_closed:
            return
        self.is_closed = True
        with _attempt(CleanUp.VISITS):
            _server().close_session(self.context.session_id)
        with _attempt(CleanUp.UPLOADS):
            self.context.uploaded_file_mgr.remove_session_files(self.context.session_id)
        with _attempt(CleanUp.STATE):
            self.context.fragment_storage.clear()
        with _attempt(CleanUp.STATE):
            from streamlit.runtime.state import SessionState

            # Streamlit's loop still refers to the last visitor that it served, and clear() spares widgets' callbacks.
            if self.session:
                SessionState.__init__(self.session.session_state)
        self.session = None
        self.loop.call_later(1, _sweep_downloads)
        self.loop.call_later(2, _sweep_downloads)
        self.loop.call_later(2, _after_a_visit.ask)


def forget_on_leaving() -> None:
    _prepare_server()
    with _attempt(CleanUp.VISITS):
        if "visit" not in st.session_state and (context := _context()):
            visit = Visit(context)
            st.session_state.visit = visit
            visit.loop.call_soon_threadsafe(visit.watch)


def current_visit() -> Visit | None:
    return st.session_state.get("visit")


def drop_uploads() -> None:
    """Free Streamlit's own copies, which outlive the widgets that received them."""
    with _attempt(CleanUp.UPLOADS):
        if context := _context():
            context.uploaded_file_mgr.remove_session_files(context.session_id)


def forget_now() -> None:
    """Old widgets keep hold of whatever they showed, so this reloads the page and closes all that it had."""
    st.html("<script>location.replace(location.pathname)</script>", unsafe_allow_javascript=True)
    with _attempt(CleanUp.VISITS):
        visit = st.session_state.visit
        visit.loop.call_soon_threadsafe(visit.loop.call_later, RELOAD_SECONDS, visit.close)
    st.stop()
