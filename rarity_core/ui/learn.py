"""The Learn page. The course runs in the browser; the server adds only the student's own score and the downloads."""

from typing import Any

import streamlit as st

from rarity_core.lessons import course
from rarity_core.lessons.own import own_score
from rarity_core.lessons.prose import lessons
from rarity_core.messages import InputError
from rarity_core.ui import shell
from rarity_core.ui.parts import widgets
from rarity_core.ui.session.workspace import Workspace, has_comparison, has_scores


def _own_score(space: Workspace) -> dict[str, Any] | None:
    opened = space.latest(has_scores)
    if opened is None:
        return None
    if opened.project.source.sample is not None and not space.views.get("lesson takes samples"):
        return None  # it is the sample that every visitor starts with, and nobody chose it for a lesson
    try:
        return own_score(opened.ranking()) | {"is_weighted": bool(opened.project.columns.weight)}
    except InputError:  # the other pages say what is wrong with the file, and the lessons work without it
        return None


def _try_own_data(space: Workspace, address: dict[str, str]) -> None:
    """Go to the page that does the lesson's job, or to the Data page if it has no file of the student's yet."""
    lesson = lessons()[address["lesson"]]
    target = lesson.get("leads_to", {"page": "data"})
    wants_features = target.get("wants_features", False)
    space.views["wants features"] = wants_features
    if lesson.get("takes_own"):
        st.session_state["back-to-lesson"] = True
        st.session_state["lesson-address"] = address
    if "tabs" in target:
        space.views[target["tabs"]] = target["tab"]
    opened = space.latest(has_comparison if wants_features else has_scores)
    page = target["page"] if opened and opened.has_own_data else "data"
    if page == "data":
        space.views["shows features" if wants_features else "shows scores"] = True
    shell.go_to(page)


def show_course(space: Workspace) -> None:
    component = st.components.v2.component(
        "rarity_course", js=course.script("streamlit.js"), css=course.styles(), isolate_styles=False
    )
    data = {
        "course": course.course(),
        "solutions": course.solutions(),
        "own": _own_score(space),
        "return_to": st.session_state.pop("lesson-address", None),
    }
    with st.container(key="course"):
        asked = component(key="player", data=data, on_try_own_change=lambda: None)
        with st.container(key="course-file"):
            widgets.download("Download the course", "course.html", lambda: course.offline_page().encode(), key="course")
            widgets.download(
                "Download without keys",
                "course-students.html",
                lambda: course.offline_page(with_keys=False).encode(),
                key="course-students",
            )
    if asked.try_own:
        _try_own_data(space, asked.try_own)
