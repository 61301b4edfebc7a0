"""Many labels on the Threshold page, and the choice of one of them on the other pages."""

import streamlit as st

from rarity_core.evaluation.analysis import CELLS
from rarity_core.live.labels import LABELS
from rarity_core.project.edits import flipped
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.session.workspace import Workspace
from rarity_core.ui.threshold.cell_rows import show_cell_rows
from rarity_core.ui.threshold.study import show_study
from rarity_core.ui.validate.holding import show_expectation


def show_labels(space: Workspace, opened: OpenProject) -> None:
    message = show_study(space, opened, LABELS)
    ranking = opened.ranking()
    lower = message.get("request", {}).get("lower", ranking.scores.lower)
    if lower != ranking.scores.lower and message["label"] == ranking.column:
        opened.project = flipped(opened.project, ranking.column)
        st.rerun()
    show_expectation(opened)
    if message.get("cell") in CELLS:
        show_cell_rows(opened, message["cell"])


def choose_label_in_view(opened: OpenProject, but: str = "") -> None:
    """Nothing, unless there are many labels. `but` names a part of the page that is about all of them."""
    whole = opened.whole_analysis()
    if not whole.of_labels:
        return
    names = {ranking.column: ranking.scores.label for ranking in whole.rankings}
    column = opened.ranking().column
    keywords = widgets.bound(f"label-in-view-{opened.key}", column, lambda new: opened.set("decision.active", new))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.selectbox(
            "Label", list(names), format_func=names.__getitem__, width=240, label_visibility="collapsed", **keywords
        )
        exception = f', except under "{but}"' if but else ""
        about = f"This page is about the label {names[column]} alone{exception}."
        text.caption(f"{about} The totals are on the Threshold page.")
