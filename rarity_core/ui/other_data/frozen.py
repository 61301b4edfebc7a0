"""Whether a project on other data keeps its frozen rule or chooses again, with the way to the other."""

import streamlit as st

from rarity_core.messages import quoted
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.next_file import frozen_on, set_choosing_again
from rarity_core.ui.parts import text, widgets


def _switch(opened: OpenProject, choose_again: bool) -> None:
    """It is tried on a copy first, since a model may not fit these data."""
    trial = opened.copy()
    set_choosing_again(trial, choose_again)
    trial.analysis()
    set_choosing_again(opened, choose_again)


def show_frozen_state(opened: OpenProject) -> None:
    project = opened.project
    column = opened.ranking().column
    rule = next((each for each in project.frozen if column in (score.heading for score in each.deciding)), None)
    if rule is None:
        return
    origin = quoted(rule.chosen_on.file)
    is_frozen = bool(frozen_on(opened))
    with st.container(horizontal=True, vertical_alignment="center", key="frozen"):
        if is_frozen:
            text.subject("Frozen:", f"{rule.text}, as it was chosen on {origin}. These data test it.")
        else:
            text.subject("Chosen again on these data.", f"The rule from {origin} was {rule.text}.")
        label = "Choose again on these data" if is_frozen else "Back to the frozen rule"
        st.button(label, on_click=widgets.attempt, args=(_switch, opened, is_frozen))
