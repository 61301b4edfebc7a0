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
from rarity_core.serving.budget import Budget
from rarity_core.ui.resuming.earlier_work import TabChoices
from rarity_core.ui.resuming.steps import choices_of, resumed
from rarity_core.ui.session import privacy
from rarity_core.ui.session.keeper import Keeper, Kept
from rarity_core.ui.session.workspace import Workspace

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
def _started() -> tuple[Keeper, Budget]:
    started = Keeper(startup.minutes_kept(), startup.keep_megabytes)
    threading.Thread(target=_keep_sweeping, args=(started,), daemon=True).start()
    memory = Budget(lambda: 1e6 * startup.megabytes, started)
    limits.free_memory, limits.claim_memory = memory.free, memory.claim
    return started, memory


def keeper() -> Keeper:
    with _starting:
        return _started()[0]


def budget() -> Budget:
    with _starting:
        return _started()[1]


def _new_workspace(tab: dict[str, Any]) -> Workspace:
    """With the choices that the tab has kept, if the server has lost its work."""
    why = keeper().why_gone(str(tab["original"] or tab["token"]), str(tab["server"]))
    if not why or not tab["work"]:
        return Workspace.on_opening()
    from rarity_core.project.storage.json_form import from_json  # slow to import

    try:
        return resumed(from_json(TabChoices, str(tab.get("choices")).encode()), why)
    except ValueError:  # the browser had no room for them, or they do not suit this version
        space = Workspace.on_opening()
        space.notice = (
            f"{why}, so the work that was open in this tab is gone. "
            "To go on, open your saved project or your file on the Data page."
        )
        return space


def _choices_text() -> str:
    choices = choices_of(workspace())
    if not choices.work:
        return ""
    from rarity_core.project.storage.json_form import to_json  # slow to import

    return to_json(choices).decode()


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
    return keeper().add(token, _new_workspace(tab))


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
        _tell_browser({"server": keeper().server, "choices": _choices_text()})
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
    st.html("<script>rarityTab.keep('')</script>", unsafe_allow_javascript=True)
    privacy.forget_now()
