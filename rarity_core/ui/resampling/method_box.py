"""Choosing among the methods that have a result."""

import streamlit as st

from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.figures.comparison import MOST_CURVES
from rarity_core.methods.choice import MethodChoice
from rarity_core.project.fits.finished import Finished
from rarity_core.ui.parts import text, widgets


def with_results(found: Finished[FittedMethods] | None) -> FittedMethods | None:
    """The comparison, or None after saying that it has nothing to show."""
    if found and found.result.fitted:
        return found.result
    text.plain("No method has a result yet.")
    return None


def pick_method(choices: list[MethodChoice], label: str, key: str) -> str:
    names = {choice.key: choice.method.name for choice in choices}
    keywords = widgets.remembered(key, choices[0].key, list(names))
    # The box leaves the page when a run starts. If it misses its value on its return, it reports this default.
    index = list(names).index(st.session_state[keywords["key"]])
    return st.selectbox(label, list(names), index, format_func=names.__getitem__, width=300, **keywords)


def pick_curves(comparison: FittedMethods, key: str, first: list[str]) -> list[str] | None:
    """Which methods get a curve, once there are too many for all to have one."""
    if len(comparison.fitted) <= MOST_CURVES:
        return None
    names = {result.key: result.name for result in comparison.fitted[1:]}
    chosen = st.multiselect(
        "Curves to draw",
        list(names),
        format_func=names.__getitem__,
        select_all=False,
        **widgets.remembered(key, first, list(names)),
    )
    return chosen or first  # a box that has left the page during a run can come back empty
