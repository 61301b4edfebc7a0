"""Choose a table and say what its columns mean."""

import streamlit as st

from rarity_core import startup
from rarity_core.data.table import Table
from rarity_core.evaluation.proposal import looks_like_features
from rarity_core.messages import InputError, counted
from rarity_core.ui import shell, text, widgets
from rarity_core.ui.browser_tab import workspace
from rarity_core.ui.roles import choose_label, choose_scores
from rarity_core.ui.source import ask_for_data, choose_source
from rarity_core.ui.workspace import has_comparison, has_scores

PREVIEW_ROWS = 100
SCORES = "Scores, to choose a threshold"
FEATURES = "Features, to compare resampling"

shell.guard()
space = workspace()
space.views.pop("confirm first", None)
if space.needs_data:
    with st.container(width=720):
        ask_for_data(space, space.needs_data)
    st.stop()
left, right = st.columns([2, 3], gap="large")
below = st.container()
with left:
    st.header("1. Choose a table", anchor=False)
    choose_source(space)
draft = space.draft()


def as_scores() -> None:
    analysis = choose_scores(draft)
    is_for_lesson = st.session_state.get("back-to-lesson", False)
    if st.button("Use in the lesson" if is_for_lesson else "Explore thresholds", type="primary"):
        space.confirm_scores()
        st.session_state.pop("back-to-lesson", None)
        shell.go_to("learn" if is_for_lesson else "threshold")
    text.notes(analysis.notes)


def as_features() -> None:
    from rarity_core.ui import features  # loads scikit-learn

    startup.workers.start()
    dataset = features.choose_features(draft)
    if st.button("Compare resampling", type="primary"):
        space.confirm_features(draft.features)
        shell.go_to("resampling")
    with below:
        profile = features.profile(draft, dataset)
        features.show_profile(profile)
    text.notes((*profile.leaks, *dataset.notes))


def first_tab(table: Table) -> str:
    if space.views.get("wants features"):
        return FEATURES
    if draft.base:
        return FEATURES if has_comparison(draft.base) and not has_scores(draft.base) else SCORES
    return FEATURES if looks_like_features(table, draft.columns) else SCORES


table = draft.table()
with right:
    st.header("2. Check the columns", anchor=False)
    if table is None:
        text.caption("The columns appear here once the file can be read.")
        st.stop()
    try:
        choose_label(draft)
        key = f"use-{draft.opened.key}"
        space.views.setdefault(key, first_tab(table))
        widgets.tabs(key, {SCORES: as_scores, FEATURES: as_features})
    except InputError as error:
        text.error(str(error))

rows, columns = table.frame.shape
shown = f"; the first {PREVIEW_ROWS} are shown" if rows > PREVIEW_ROWS else ""
text.plain(f"{table.name}: {counted(columns, 'column')}, {counted(rows, 'row')}{shown}")
text.table(table.frame.head(PREVIEW_ROWS), numbered=True, height=260)
