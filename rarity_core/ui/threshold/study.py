"""The live view of a study with several thresholds, on a Streamlit page."""

from dataclasses import replace

import streamlit as st

from rarity_core.live import bundle
from rarity_core.live.study_view import Message, StudyView
from rarity_core.messages import InputError
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.session.workspace import Workspace


def _apply(opened: OpenProject, view: StudyView, message: Message) -> None:
    """A change that is refused leaves the project as it was."""
    before = opened.project
    try:
        opened.set("decision", view.with_message(before.decision, opened.whole_analysis(), message))
        opened.whole_evaluation()
    except InputError as error:
        opened.project = before
        st.session_state["panel refusal"] = str(error)


def show_study(space: Workspace, opened: OpenProject, view: StudyView) -> Message:
    """Returns the message that has just been taken, if any, for what it asks of the page, such as a cell's rows."""
    if st.query_params:  # a link cannot describe these choices, and a reload must not go back to its own
        st.query_params.clear()
    name = view.module.partition("/")[0]
    key = f"{name}-{opened.key}"

    def receive() -> bool:
        message = (st.session_state.get(key) or {}).get("message")
        if not message or int(message["serial"]) <= space.views.get(f"serial-{key}", 0):
            return False
        space.views[f"serial-{key}"] = int(message["serial"])
        _apply(opened, view, message)
        st.session_state["study message"] = message
        return True

    def on_message() -> None:
        receive()

    data = view.payload(replace(opened.whole_evaluation(), project=opened.project), False) | {
        "serial": space.views.get(f"serial-{key}", 0),
        "message": st.session_state.pop("panel refusal", ""),
        "lists_rows": True,
    }
    component = st.components.v2.component(
        f"rarity_{name}", js=bundle.hosted(view.module, "inStreamlit"), css=bundle.styles(), isolate_styles=False
    )
    with st.container(key="panel"):
        component(key=key, data=data, on_message_change=on_message)
    if receive():  # the first message on a new connection comes without a callback
        st.rerun()
    taken: Message = st.session_state.pop("study message", {})
    return taken
