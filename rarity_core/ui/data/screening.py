"""Offering a screen of markers for a wide table."""

import streamlit as st

from rarity_core.data.markers import MANY_MARKERS, columns_with_roles, numeric_columns
from rarity_core.project.screening import obstacle_to_screen, with_marker, with_screen
from rarity_core.ui.curves.markers import open_screen
from rarity_core.ui.data.answers import open_questions
from rarity_core.ui.data.confirming import confirm_scores
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.session.workspace import Workspace


def has_many_markers(draft: Draft) -> bool:
    table = draft.opened.file_table()
    if table.frame.shape[1] < MANY_MARKERS or obstacle_to_screen(draft.opened.project):
        return False
    taken = columns_with_roles(draft.columns)
    return (
        len(draft.opened.cache("numeric columns", (table, taken), lambda: numeric_columns(table, taken)))
        >= MANY_MARKERS
    )


def offer_screen(space: Workspace, draft: Draft) -> None:
    """The scores that were proposed give way to the best marker. Any question about the markers comes first."""
    opened = draft.opened
    if not has_many_markers(draft) or opened.project.frozen_now:
        return
    hint = "For a table this wide: rank all its columns by AUC, and pick from the best."
    if not st.button("Screen every marker", type="primary", help=hint):
        return
    was_on = opened.project.screen.is_on
    opened.project = with_screen(opened.project, opened.file_table())
    with st.spinner("Screening the markers…"):
        if open_questions(draft, for_training=False):
            st.rerun()
        if not (was_on and draft.base):
            opened.project = with_marker(opened.project, opened.screen(), opened.screen().best(1)[0])
        confirm_scores(space)
    open_screen()
