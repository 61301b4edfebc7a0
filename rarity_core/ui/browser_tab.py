"""Finding a browser tab's workspace again. Streamlit's own session ends with every reload."""

import threading
import time
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st

from rarity_core import startup
from rarity_core.data import limits
from rarity_core.ui import privacy
from rarity_core.ui.keeper import Keeper, Kept, default_minutes
from rarity_core.ui.workspace import Workspace

_KEY = "browser-tab"
_TOKEN_LENGTH = 64
_LONGEST_SWEEP_SECONDS = 20
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_starting = threading.Lock()


def _keep_sweeping(keeper: Keeper) -> None:
    while True:
        time.sleep(min(max(60 * keeper.minutes / 10, 0.5), _LONGEST_SWEEP_SECONDS))
        if keeper.sweep():
            privacy.release_memory()


@cache
def _started_keeper() -> Keeper:
    minutes = startup.keep_minutes
    if minutes is None:
        minutes = default_minutes(st.get_option("server.address"))
    started = Keeper(minutes, startup.keep_megabytes)
    limits.free_memory = lambda: 1e6 * startup.megabytes - started.bytes_in_use()
    threading.Thread(target=_keep_sweeping, args=(started,), daemon=True).start()
    return started


def keeper() -> Keeper:
    with _starting:
        return _started_keeper()


def _loss_notice(tab: dict[str, Any]) -> str:
    why = keeper().why_gone(str(tab["original"] or tab["token"]), str(tab["server"]))
    is_in_the_link = tab["work"] == "samples" and "sample" in st.query_params
    if not why or not tab["work"] or is_in_the_link:
        return ""
    shown = "the file that the server was started with" if startup.opening else "samples"
    return (
        f"{why}, so the work that was open in this tab is gone. The pages now show {shown}. "
        "To go on, open your saved project or your file on the Data page."
    )


def _claim(tab: dict[str, Any]) -> Kept | None:
    """None until the browser has answered this session's question. An answer from before may be out of date."""
    token = str(tab.get("token", ""))
    if len(token) != _TOKEN_LENGTH:
        return None
    if kept := keeper().find(token):
        return kept
    if tab["question"] != st.session_state.get("tab-question"):
        return None
    if original := keeper().find(str(tab["original"])):
        return keeper().duplicate(token, original)
    space = Workspace.on_opening()
    space.notice = _loss_notice(tab)
    return keeper().add(token, space)


def _tell_browser(data: dict[str, str]) -> dict[str, Any]:
    """It returns what the browser last said of its tab."""
    component = st.components.v2.component("rarity_tab", js=_SCRIPT, isolate_styles=False)
    return component(key=_KEY, data=data, on_tab_change=lambda: None).get("tab") or {}


def _find() -> Kept | None:
    if st.context.url is None:  # there is no browser, as under Streamlit's AppTest
        return Kept(Workspace.on_opening(), time.time())
    tab = _tell_browser({"question": st.session_state.setdefault("tab-question", uuid4().hex)})
    kept = _claim(tab)
    if kept is None:
        return None
    del st.session_state["tab-question"]
    if kept.workspace.views.get("load") != tab["load"]:
        kept.workspace.views["load"] = tab["load"]
        st.session_state["address entered"] = tab["arrival"] == "navigate" and not tab["original"]
    return kept


def is_connected() -> bool:
    kept: Kept | None = st.session_state.get("kept")
    return kept is not None and not kept.is_gone


def connect() -> bool:
    """Call at the start of every run. False means that the browser is being asked, and will cause another run."""
    if is_connected():
        _tell_browser({"server": keeper().server, "work": workspace().work})
    else:
        st.session_state["kept"] = _find()
    if not is_connected():
        return False
    keeper().visit(st.session_state["kept"], privacy.current_visit())
    return True


def workspace() -> Workspace:
    return st.session_state["kept"].workspace


def clear_my_data() -> None:
    keeper().clear(st.session_state["kept"])
    privacy.forget_now()
