"""Ten lessons, one idea a step."""

import streamlit as st

from rarity_core.lessons.lesson import State
from rarity_core.ui import shell
from rarity_core.ui.browser_tab import workspace
from rarity_core.ui.learn.place import current_place
from rarity_core.ui.learn.scene import show_scene
from rarity_core.ui.learn.steps import show_navigation, show_own_data, show_words

shell.guard()
space = workspace()
place = current_place()
own = None
if place.lesson.takes_own and "own" in place.texts and space.scored().project.source.sample is None:
    analysis = space.scored().analysis()
    own = analysis.only([space.scored().project.decision.active_place(analysis)])
state = State(place.texts, not place.step.question or place.guess is not None, own)
show_navigation(place)
left, right = st.columns([3, 7], gap="medium")
with left:
    show_words(place, state)
    show_own_data(place, space)
with right:
    show_scene(place.step.scene(state), state, place)
