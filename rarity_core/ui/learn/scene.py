"""Showing an experiment."""

from dataclasses import asdict

import streamlit as st

from rarity_core.lessons.lesson import Board, Chart, Live, Scene, State
from rarity_core.lessons.tables import RARITIES
from rarity_core.live import bundle
from rarity_core.live.payload import payload
from rarity_core.live.view import with_request, with_view
from rarity_core.project.decision import Decision
from rarity_core.ui import text, widgets
from rarity_core.ui.learn.place import Place, change
from rarity_core.ui.panel import mount_panel


def _live(live: Live, state: State, place: Place) -> None:
    key = f"live-{place.key}-{state.revealed}-{state.own is not None}"

    def receive() -> None:
        message = st.session_state[key]["message"]
        decision = with_view(Decision(), live.analysis, message["view"])
        decision = with_request(decision, live.analysis, message["request"])
        st.session_state["lesson-serial"] = int(message["serial"])
        if "lesson" in st.query_params and st.session_state.get("lesson-live") == key:
            threshold = decision.point_of(live.analysis.rankings[0]).threshold
            change(threshold="none" if threshold is None else threshold, prevalence=decision.assumptions.prevalence)

    st.session_state["lesson-live"] = key
    below = ("headline", *live.below) if live.metrics else live.below
    layout = {"top": live.top, "views": live.views, "below": below, "metrics": live.metrics, "rarities": RARITIES}
    data = payload(live.analysis, state.decision(live.analysis))
    mount_panel(key, data | {"layout": layout, "serial": st.session_state.get("lesson-serial", 0)}, receive)


def _boards(boards: list[Board], place: Place) -> None:
    key = f"boards-{place.key}"

    def receive() -> None:
        places = st.session_state[key]["places"] or {}
        moved = [name for name in boards[0].handles if name in places]
        change(**{f"{name}.{axis}": at for name in moved for axis, at in zip("xy", places[name], strict=True)})

    component = st.components.v2.component(
        "rarity_boards", js=bundle.script("boards.js"), css=bundle.styles(), isolate_styles=False
    )
    with st.container(key="panel"):
        component(key=key, data=[asdict(board) for board in boards], on_places_change=receive)


def show_scene(scene: Scene, state: State, place: Place) -> None:
    if scene.warning:
        text.error(scene.warning)
    picture = scene.picture
    has_words = scene.facts or scene.table is not None
    left, right = st.columns([9, 5] if isinstance(picture, Chart) else [3, 2]) if has_words else (st.container(), None)
    with left:
        if isinstance(picture, Live):
            _live(picture, state, place)
        elif isinstance(picture, Chart):
            size = 17 if "large" in place.texts else 13
            legend = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "font_size": size}
            figure = picture.figure.update_layout(height=500, legend=legend, margin_b=120, showlegend=True)
            axis = {"title_font_size": size + 1, "tickfont_size": size}
            widgets.chart(figure.update_xaxes(axis).update_yaxes(axis), "lesson", picture.description)
        elif picture:
            _boards(list(picture), place)
    if right:
        with right, st.container(key="lesson-facts"):
            if scene.facts:
                text.facts(scene.facts)
            if scene.table is not None:
                text.results(scene.table, text_columns=1 + ("It is" in scene.table))
