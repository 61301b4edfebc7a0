"""The live panel on a Streamlit page."""

from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qs

import streamlit as st

from rarity_core.evaluation.analysis import CELLS
from rarity_core.live import bundle
from rarity_core.live.address import to_query
from rarity_core.live.follow_up import horizon_in
from rarity_core.live.payload import payload
from rarity_core.live.view import with_job, with_request, with_view
from rarity_core.messages import InputError
from rarity_core.project.edits import flipped
from rarity_core.project.large.file import LargeFile
from rarity_core.project.open_project import OpenProject
from rarity_core.serving.turns import turns
from rarity_core.ui.session.workspace import Workspace

_MANY_ROWS = 20_000


def follow_address(space: Workspace) -> None:
    is_entered = st.session_state.pop("address entered", False)
    if "sample" not in st.query_params:
        return
    space.views.pop("confirm first", None)
    query = {key: st.query_params.get_all(key) for key in st.query_params}
    if is_entered or query != st.session_state.get("followed address"):
        st.session_state["followed address"] = query
        try:
            space.follow_link(query, is_entered)
        except InputError as error:
            st.session_state["panel refusal"] = f"The link could not be followed. {error}"


def _move_horizon(opened: OpenProject, horizon: float | None) -> None:
    """One that is refused leaves the project as it was."""
    before = opened.project
    if horizon == before.columns.horizon:
        return
    opened.set("columns.horizon", horizon)
    try:
        opened.analysis()
    except InputError:
        opened.project = before
        raise


def _apply(opened: OpenProject, message: dict[str, Any]) -> None:
    _move_horizon(opened, horizon_in(message["view"]))
    request = message["request"]
    analysis = opened.analysis()
    decision = with_view(opened.project.decision, analysis, message["view"])
    opened.set("decision", with_request(decision, analysis, request))
    if "lower" in request:
        ranking = analysis.rankings[request["score"]]
        if ranking.scores.lower != request["lower"]:
            opened.project = flipped(opened.project, ranking.column)


def _apply_to_large_file(opened: OpenProject, message: dict[str, Any]) -> None:
    """It may take another pass. If that is refused or stopped, the project stays as it was."""
    trial = opened.copy()
    trial.set("decision", with_job(trial.project.decision, trial.analysis(), message["view"]))  # with any capacity
    if isinstance(trial.file, LargeFile) and "flagged" in message["request"]:
        trial.file.count_around(trial.project, trial.ranking(), float(message["request"]["flagged"]))
    _apply(trial, message)
    payload(trial.analysis(), trial.project.decision)
    opened.project = trial.project
    opened.adopt(trial)


def receive(space: Workspace, opened: OpenProject, key: str) -> bool:
    """Take the browser's last message. False if that has been done already."""
    message = (st.session_state.get(key) or {}).get("message")
    if not message or int(message["serial"]) <= space.views.get(f"serial-{key}", 0):
        return False
    space.views[f"serial-{key}"] = int(message["serial"])
    try:
        apply = _apply_to_large_file if opened.is_large else _apply
        apply(opened, message)
    except InputError as error:
        st.session_state["panel refusal"] = str(error)
    if message["cell"] in CELLS:
        st.session_state["cell"] = message["cell"]
    return True


def receive_early(space: Workspace, opened: OpenProject, key: str) -> None:
    """In a callback. That shows no progress and cannot be stopped, so a large file waits for the page."""
    if not opened.is_large:
        receive(space, opened, key)


def exchanged(space: Workspace, key: str) -> dict[str, Any]:
    """Which of the browser's messages is being answered, and why it was refused, if it was."""
    return {"serial": space.views.get(f"serial-{key}", 0), "message": st.session_state.pop("panel refusal", "")}


def expected_can_wait(opened: OpenProject) -> bool:
    """Whether the panel is sent before the figures for new cases are found. That pays if they keep anyone waiting.

    It takes a second run, which would end what is shown for one run only.
    """
    if any(st.session_state.get(key) for key in ("cell", "panel refusal", "shown refusal")):
        return False
    if st.session_state.get("expected for") == (opened.key, opened.project) or not opened.point().is_chosen_here:
        return False
    ranking = opened.ranking()
    resamples_rows = bool(ranking.sweep.design or opened.prepared().fits)  # and not only the curve's steps
    return turns.waiting > 0 or (resamples_rows and len(ranking.scores.values) >= _MANY_ROWS)


def find_expected(opened: OpenProject) -> None:
    """After the visitors who still wait for their thresholds."""
    turns.give_way()
    opened.expected()
    st.session_state["expected for"] = (opened.key, opened.project)


def show_panel(space: Workspace, opened: OpenProject, awaits_expected: bool = False) -> None:
    key = f"panel-{opened.key}"
    query = to_query(opened)
    if query:
        space.remember_link(parse_qs(query), opened)
    data = payload(opened.analysis(), opened.project.decision, expected=None if awaits_expected else opened.expected())
    data |= exchanged(space, key) | {"query": query, "awaits_expected": awaits_expected}
    data["lists_rows"] = not opened.is_large
    mount_panel(key, data, lambda: receive_early(space, opened, key))
    if receive(space, opened, key):  # the first message on a new connection comes without a callback
        st.rerun()


def mount_panel(key: str, data: dict[str, Any], on_message: Callable[[], Any]) -> None:
    component = st.components.v2.component(
        "rarity_panel", js=bundle.script("panel/streamlit.js"), css=bundle.styles(), isolate_styles=False
    )
    with st.container(key="panel"):
        component(key=key, data=data, on_message_change=on_message)
