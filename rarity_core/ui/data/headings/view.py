"""The table on the page. The browser draws it, and sends back which choice was made about what."""

from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from rarity_core.data.table import Table
from rarity_core.live import bundle
from rarity_core.palette import OUTCOMES
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.headings.payload import COLUMNS_SHOWN, Headings, matching, ordered, table_payload
from rarity_core.ui.parts import widgets
from rarity_core.ui.session.browser_tab import workspace

_ASSETS = Path(__file__).parent / "assets"
_STYLES = f".rl-table {{ --positive: {OUTCOMES['tp']}; --negative: {OUTCOMES['tn']}; }}\n"
_STYLES += (_ASSETS / "table.css").read_text(encoding="utf-8")
_IN_VIEW = "columns in view"
_FEW_COLUMNS = 12  # these need no search


@dataclass
class _InView:
    """The columns keep their order while roles are set, so that none moves away from under the pointer."""

    about: object
    order: list[str] = field(default_factory=list)
    search: str = ""
    start: int = 0


def _in_view(draft: Draft, table: Table, headings: Headings, job: str) -> _InView:
    columns = draft.columns
    asked = [card.column for card in headings.cards if card.is_question]
    study = (job, columns.label, columns.decides_classes, bool(columns.label_scores))
    about = (draft.opened.key, study, asked, hash((*table.frame.columns, *headings.computed)))
    view: _InView | None = st.session_state.get(_IN_VIEW)
    if view is None or view.about != about:
        view = st.session_state[_IN_VIEW] = _InView(about, ordered(table, headings))
    return view


def _receive(draft: Draft, key: str) -> bool:
    """Take the browser's moves, each once. False if there is no new one."""
    views = workspace().views
    moves = (st.session_state.get(key) or {}).get("moves") or []
    moves = [move for move in moves if int(move["serial"]) > views.get(f"serial-{key}", 0)]
    for move in moves:
        views[f"serial-{key}"] = int(move["serial"])
        if "choice" in move:
            if act := draft.offered.get((move["about"], move["choice"])):  # a late click may find it gone
                widgets.attempt(act)
        elif view := st.session_state.get(_IN_VIEW):
            view.search = str(move["search"])
            view.start = max(0, int(move["start"]))
    return bool(moves)


def show_table(draft: Draft, table: Table, headings: Headings, job: str = "") -> None:
    """A change of `job` puts the columns in order again."""
    key = f"columns-{draft.opened.key}"
    view = _in_view(draft, table, headings, job)
    found = matching(view.order, view.search)
    start = view.start if view.start < len(found) else 0
    data = table_payload(draft, table, found[start : start + COLUMNS_SHOWN], headings) | {
        "serial": workspace().views.get(f"serial-{key}", 0),
        "hasSearch": len(view.order) > _FEW_COLUMNS,
        "search": view.search,
        "start": start,
        "found": len(found),
        "step": COLUMNS_SHOWN,
    }
    component = st.components.v2.component(
        "rarity_table", js=bundle.script("streamlit.js", _ASSETS), css=_STYLES, isolate_styles=False
    )

    def receive() -> None:
        _receive(draft, key)

    with st.container(key="data-table"):
        component(key=key, data=data, on_moves_change=receive)
    if _receive(draft, key):  # the first message on a new connection comes without a callback
        st.rerun()
