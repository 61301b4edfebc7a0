"""Small pieces that several pages use. A widget shows a value that lives elsewhere, and proposes a change to it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rarity_core.data.limits import NoMemoryError
from rarity_core.figures.theme import with_legend_below
from rarity_core.messages import InputError
from rarity_core.project.edits import value_at
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.parts import text
from rarity_core.ui.session.browser_tab import budget, workspace

_MOST_TABS = 5
_TOOLS = {
    "displaylogo": False,
    "modeBarButtons": [["zoom2d", "pan2d", "resetScale2d", "toImage"]],
    "toImageButtonOptions": {"format": "svg", "filename": "figure"},
}


def attempt(action: Callable[..., object], *arguments: object) -> None:
    """For a callback, which cannot draw: a refusal is shown at the top of the page."""
    try:
        action(*arguments)
    except InputError as error:
        st.session_state["refusal"] = str(error)


def bound(key: str, value: object, change: Callable[[Any], object]) -> dict[str, Any]:
    """The keywords for a widget that shows `value`, and hands what the user enters to `change`.

    The value is sent only if it differs, or else it could undo what the user has entered since. A widget in a closed
    `st.popover` misses what is sent, and later reports its default, so use `popover` and `tabs` from this module.
    """
    state = st.session_state
    shown = f"shown {key}"  # two quick actions can reach the server before the answer to the first reaches the page
    if key not in state or state[key] != value or state.get(shown) != value:
        state[key] = value
        state[shown] = value

    def on_change() -> None:
        # Streamlit also calls this when a page that is out of date reports the value of a widget that has since gone.
        if state[key] != state.get(shown):
            state[shown] = state[key]
            attempt(change, state[key])

    return {"key": key, "on_change": on_change}


def editing(opened: OpenProject, path: str) -> dict[str, Any]:
    """The keywords for a widget that edits one field of a project."""
    return bound(f"{path}-{opened.key}", value_at(opened.project, path), lambda new: opened.set(path, new))


def editing_several(opened: OpenProject, path: str, options: Sequence[str]) -> dict[str, Any]:
    """The same for a field that holds several names. Those that are not on offer now stay in it."""

    def change(new: list[str]) -> None:
        hidden = [name for name in value_at(opened.project, path) if name not in options]
        opened.set(path, (*new, *hidden))

    shown = [name for name in value_at(opened.project, path) if name in options]
    return bound(f"{path}-{opened.key}", shown, change)


def remembered(key: str, first: object, options: Sequence[object] | None = None, widget: str = "") -> dict[str, Any]:
    """The keywords for a widget that only chooses what is in view. Its value outlives a reload, but is not saved."""
    views = workspace().views
    value = views.get(key, first)
    if options is not None and isinstance(value, list):
        value = [each for each in value if each in options]
    elif options is not None and value not in options:
        value = first
    return bound(widget or key, value, lambda new: views.__setitem__(key, new))


def chart(figure: go.Figure, key: str, description: str) -> None:
    if "Mobi" in st.context.headers.get("User-Agent", ""):
        figure = with_legend_below(figure)
    st.plotly_chart(figure, key=f"chart-{key}", config=_TOOLS, alt=description, height=figure.layout.height)


def chart_beside(figure: go.Figure, key: str, description: str) -> DeltaGenerator:
    """The chart on the left. It returns the column on its right."""
    left, right = st.columns([6, 5], gap="medium")
    with left:
        chart(figure, key, description)
    return right


def _leave_empty(places: int) -> None:
    for _ in range(places):
        st.empty()


def tabs(key: str, views: Mapping[str, Callable[[], object]], first: str | None = None) -> None:
    """Only the open tab runs, and it is still the open one after a visit to another page, or a reload."""
    names = list(views)
    # Streamlit forgets the open tab when another comes or goes, so each set of tabs is a widget of its own.
    keywords = remembered(key, first or names[0], names, widget=f"{key}: {', '.join(names)}")
    # The browser would also keep the old bar, with the wrong tab marked, unless each size has its own place.
    _leave_empty(len(names))
    bar = st.container(key=f"tabs-{len(names)}-{key}").tabs(names, **keywords)
    _leave_empty(_MOST_TABS - len(names))
    for tab, show in zip(bar, views.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    show()
                except InputError as error:
                    text.error(str(error))


def segments(key: str, names: list[str], first: str | None = None) -> str:
    """A choice among a few views, which outlives a reload."""
    keywords = remembered(key, first or names[0], names)
    return st.segmented_control(key, names, required=True, label_visibility="collapsed", **keywords) or names[0]


def percent_input(label: str, opened: OpenProject, path: str, least: float = 50.0, empty: float | None = None) -> None:
    """A share of a project, typed as a percentage. `empty` is shown while the project has none."""
    share = value_at(opened.project, path) or empty
    assert share is not None
    keywords = bound(f"{path}-{opened.key}", round(100 * share, 8), lambda new: opened.set(path, round(new / 100, 10)))
    st.number_input(label, min(least, 100 * share), 99.9, step=1.0, format="%g", width=230, **keywords)


def popover(label: str, show: Callable[[], object], width: int) -> None:
    """Its content runs only while it is open."""
    box = st.popover(label, key=f"popover-{label}", on_change="rerun")
    if box.open:
        with box, st.container(width=width):
            show()


def folded(label: str, show: Callable[[], object], is_open: bool = False) -> None:
    """A section that runs only while it is open."""
    section = st.expander(label, **remembered(f"open-{label}", is_open))
    if section.open:
        with section:
            try:
                show()
            except InputError as error:
                text.error(str(error))


def download(
    label: str, name: str, make: Callable[[], bytes], primary: bool = False, hint: str | None = None, key: str = ""
) -> None:
    """`make` runs on the click, in another thread, so it must not read the page's state."""
    kind: Any = "primary" if primary else "secondary"
    space = workspace()

    def make_within_budget() -> bytes:
        try:
            return make()
        except NoMemoryError as error:
            space.notice = str(error)  # Streamlit says only that the download failed
            raise
        finally:
            budget().release()  # this thread lives on

    st.download_button(
        label, make_within_budget, name, on_click="ignore", type=kind, key=f"get-{key or label}", help=hint
    )
