"""A lesson's navigation, words, question and controls."""

from typing import Any

import streamlit as st

from rarity_core.lessons.course import LESSONS
from rarity_core.lessons.lesson import Control, Question, State
from rarity_core.ui import shell, text
from rarity_core.ui.learn.place import Place, change, move_to
from rarity_core.ui.workspace import Workspace, has_comparison

_LARGE = """<style>
html { font-size: 20px !important; }
[data-testid=stHeader] { display: none; }
[data-testid=stMainBlockContainer] { padding-top: 0.6rem !important; }
.rl { --around: 16.5em; }
</style>"""


def show_navigation(place: Place) -> None:
    lessons = list(LESSONS.values())
    course = [(lesson, number) for lesson in lessons for number in range(len(lesson.steps))]
    at = course.index((place.lesson, place.number))
    state = st.session_state
    state["lesson-choice"] = place.lesson.key
    state["lesson-large"] = "large" in place.texts
    with st.container(horizontal=True, vertical_alignment="center"):
        st.selectbox(
            "Lesson",
            list(LESSONS),
            format_func=lambda key: f"{list(LESSONS).index(key) + 1}. {LESSONS[key].title}",
            key="lesson-choice",
            on_change=lambda: move_to(place, LESSONS[state["lesson-choice"]], 0),
            label_visibility="collapsed",
            width=400 if state["lesson-large"] else 320,
        )
        st.button("Back", key="back", disabled=at == 0, on_click=move_to, args=(place, *course[at - 1]))
        is_last = at == len(course) - 1
        following = course[(at + 1) % len(course)]
        label = "Next" if following[1] else "Next lesson"
        st.button(label, key="next", type="primary", disabled=is_last, on_click=move_to, args=(place, *following))
        text.caption(f"Step {place.number + 1} of {len(place.lesson.steps)}")
        st.toggle(
            "Large type", key="lesson-large", on_change=lambda: change(large=1 if state["lesson-large"] else None)
        )
    if state["lesson-large"]:
        st.html(_LARGE)


def _control(control: Control, state: State) -> None:
    key = f"lesson-{control.key}"
    st.session_state[key] = state[control]
    widget: Any = st.select_slider if control.is_scale else st.selectbox
    widget(
        control.label,
        control.values,
        format_func=control.name,
        key=key,
        on_change=lambda: change(**{control.key: st.session_state[key]}),
    )


def _question(question: Question, place: Place, state: State) -> None:
    st.markdown(f"**Predict:** {question.prompt}")
    with st.container(horizontal=True, gap="xsmall"):
        for number, option in enumerate(question.options):
            label = f"▸ **{option}**" if number == place.guess else option
            st.button(label, key=f"guess-{number}", on_click=change, kwargs={"guess": number + 1})
    if place.guess is not None:
        right, why = question.judge(state)
        text.answer("Right." if right == place.guess else f'Here it is "{question.options[right]}".', why)


def show_words(place: Place, state: State) -> None:
    with st.container(key="lesson-words"):
        text.title(place.step.title)
        text.plain(place.step.text)
    if place.step.question:
        _question(place.step.question, place, state)
    for control in place.step.controls:
        if not (state.own and control.key == "ill"):  # it shapes the made-up scores only
            _control(control, state)


def show_own_data(place: Place, space: Workspace) -> None:
    lesson = place.lesson
    has_own = space.scored().project.source.sample is None
    if lesson.takes_own and has_own:
        st.session_state["lesson-own"] = "own" in place.texts
        st.toggle(
            "Try this on my data",
            key="lesson-own",
            on_change=lambda: change(own=1 if st.session_state["lesson-own"] else None, threshold=None),
        )
        if "own" in place.texts:
            text.caption(f"The figures are of {space.scored().ranking().name}; the words describe the example.")
    elif (lesson.takes_own or lesson.leads_to) and st.button("Try this on my data"):
        page, tabs, tab = lesson.leads_to or ("data", "", "")
        space.views["wants features"] = bool(lesson.leads_to) and page in ("data", "resampling")
        if lesson.takes_own:
            st.session_state["last-lesson"]["own"] = "1"
            st.session_state["last-lesson"].pop("threshold", None)
            st.session_state["back-to-lesson"] = True
        if tabs:
            space.views[tabs] = tab
        is_ready = has_own
        if page == "resampling":
            is_ready = any(has_comparison(each) and each.has_own_data for each in space.projects)
        shell.go_to(page if is_ready else "data")
