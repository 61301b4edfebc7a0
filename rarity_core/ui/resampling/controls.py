"""Choosing the methods, the learner and the protocol."""

from typing import Any

import streamlit as st

from rarity_core import startup
from rarity_core.comparison.protocol import MAX_FOLDS, MAX_REPEATS
from rarity_core.comparison.run import slow_notes
from rarity_core.evaluation.metrics import METRICS
from rarity_core.messages import MAX_SEED, InputError
from rarity_core.methods.catalogue import SHARED
from rarity_core.methods.choice import parts_of
from rarity_core.methods.learners import LEARNERS
from rarity_core.methods.method import Parameter
from rarity_core.project.edits import with_setting
from rarity_core.project.open_project import OpenProject
from rarity_core.project.question import comparison_question
from rarity_core.ui import text, widgets
from rarity_core.ui.resampling.picker import choose_methods, chosen_methods, more_methods


def _parameter(opened: OpenProject, parameter: Parameter, name: str) -> None:
    def change(new: int | float | str) -> None:
        opened.project = with_setting(opened.project, name, new)

    settings = dict(comparison_question(opened.project).settings.settings)
    value = parameter.checked(settings.get(name, parameter.default))
    keywords: dict[str, Any] = {"help": parameter.help or None, **widgets.bound(f"{name}-{opened.key}", value, change)}
    if parameter.choices:
        names = {option: METRICS[option].name if option in METRICS else option for option in parameter.choices}
        st.selectbox(parameter.name, parameter.choices, format_func=names.__getitem__, **keywords)
    elif isinstance(parameter.default, int):
        low, high = map(int, parameter.limits)
        st.number_input(parameter.name, low, high, **keywords)
    else:
        least, most = map(float, parameter.limits)
        st.number_input(parameter.name, least, most, step=0.1, format="%g", **keywords)


def _settings(opened: OpenProject) -> None:
    with st.container(horizontal=True):
        st.number_input("Folds", 2, MAX_FOLDS, width=140, **widgets.editing(opened, "comparison.folds"))
        st.number_input("Repeats", 1, MAX_REPEATS, width=140, **widgets.editing(opened, "comparison.repeats"))
        st.number_input("Seed", 0, MAX_SEED, width=140, **widgets.editing(opened, "comparison.seed"))
    with st.container(horizontal=True):
        for parameter in SHARED:
            _parameter(opened, parameter, parameter.key)
    methods = {part.key: part for key in chosen_methods(opened) for part in parts_of(key)}
    for method in methods.values():
        own = [parameter for parameter in method.parameters if parameter not in SHARED]
        if not own:
            continue
        st.markdown(f"**{method.name}**")
        with st.container(horizontal=True):
            for parameter in own:
                _parameter(opened, parameter, f"{method.key}.{parameter.key}")


def show_controls(opened: OpenProject) -> None:
    """Run is never disabled: a click can arrive together with the change that makes it useful."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choose_methods(opened)
        more_methods(opened)
        st.selectbox(
            "Learner",
            list(LEARNERS),
            format_func=lambda key: LEARNERS[key].name,
            width=175,
            **widgets.editing(opened, "comparison.learner"),
        )
        with st.popover("Settings"):
            _settings(opened)
        is_pressed = st.button("Run", type="primary")

    comparisons = opened.comparisons
    question = comparison_question(opened.project)
    protocol = comparisons.protocol(question)
    try:
        choices = comparisons.choices(question)
    except InputError as error:
        text.error(f"Your knowledge cannot be used yet. {error}")
        return
    running = comparisons.running()
    if running and comparisons.is_current(opened.project, running):
        return
    if is_pressed:
        comparisons.start(opened.project, startup.workers)
    elif not comparisons.answer(opened.project):
        text.notes(slow_notes(protocol, choices))
