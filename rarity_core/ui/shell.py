"""The frame around every page: settings, styles and navigation."""

import logging
from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from rarity_core.messages import InputError
from rarity_core.paths import APP_ROOT
from rarity_core.serving.turns import turns
from rarity_core.ui.parts import download_clicks, text
from rarity_core.ui.parts.working import showing_progress
from rarity_core.ui.resuming.page import ask_for_files
from rarity_core.ui.session import browser_tab, privacy
from rarity_core.ui.session.workspace import Workspace

PAGES = {
    "data": "Data",
    "threshold": "Threshold",
    "curves": "Curves",
    "validate": "Validate",
    "resampling": "Resampling",
    "report": "Report",
    "learn": "Learn",
    "reference": "Reference",
}

_WITHOUT_DATA = ("Learn", "Reference")
_HERE = Path(__file__).parent
_inside = ContextVar("inside_shell", default=False)


def page(name: str) -> st.Page:
    return st.Page(APP_ROOT / "pages" / f"{name}.py", title=PAGES[name], url_path=name)


def _refusal(is_for_download: bool) -> str:
    """It is shown for one run. The run that a download asks for does not count, or nobody could read it."""
    earlier = st.session_state.get("shown refusal", "") if is_for_download else ""
    st.session_state["shown refusal"] = st.session_state.pop("refusal", earlier)
    return str(st.session_state["shown refusal"])


def _show_notices(space: Workspace, refusal: str) -> None:
    """They share one container, which is always there, so that the page below keeps its place and its widgets."""
    with st.container(key="notices"):
        if space.notice:
            with st.container(horizontal=True, vertical_alignment="center"):
                text.error(space.notice)
                st.button("Dismiss", on_click=setattr, args=(space, "notice", ""))
        if refusal:
            text.error(refusal)


def _run_page(current: st.Page) -> None:
    space = browser_tab.workspace()
    if space.earlier.wanted and current.title not in _WITHOUT_DATA:
        with st.container(width=720):
            ask_for_files(space)
    else:
        current.run()


def run() -> None:
    try:
        with turns.of(st.session_state.setdefault("visitor", object())):
            _run_in_turn()
    finally:
        browser_tab.budget().release()
        privacy.garbage_collection.ask()


def _run_in_turn() -> None:
    privacy.forget_on_leaving()
    st.set_page_config("Rarity Lab", _HERE / "icon.svg", layout="wide")
    st.logo(_HERE / "logo.svg", size="medium")
    st.html(_HERE / "page.css")
    home = st.Page(APP_ROOT / "pages" / "threshold.py", title=PAGES["threshold"], url_path="home", default=True)
    pages = [home if name == "threshold" else page(name) for name in PAGES]
    if not browser_tab.is_connected():
        st.navigation(pages, position="hidden")  # first, so that the browser's answer asks for the same page
    if not browser_tab.connect():
        return
    current = st.navigation(pages, position="top")
    is_for_download = download_clicks.answer_clicks()
    _show_notices(browser_tab.workspace(), _refusal(is_for_download))
    token = _inside.set(True)
    try:
        with showing_progress():
            _run_page(current)
    except InputError as error:
        text.error(str(error))
    except Exception:
        logging.getLogger(__name__).exception("A page failed")
        text.error("Something went wrong in Rarity Lab itself. Your data and choices are still here.")
    finally:
        _inside.reset(token)


def guard() -> None:
    """Call first on every page. A cold server runs a file in pages/ directly when its URL is the first asked for."""
    if not _inside.get():
        run()
        st.stop()


def go_to(name: str) -> None:
    st.switch_page(APP_ROOT / "pages" / f"{name}.py")
