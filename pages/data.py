"""Choose a table and say what its columns mean."""

import streamlit as st

from rarity_core import startup
from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.data.samples import sample
from rarity_core.data.table import NotNumbersError, Table
from rarity_core.evaluation.proposal import looks_like_features
from rarity_core.messages import InputError, counted
from rarity_core.ui import shell
from rarity_core.ui.data import classes, labels_elsewhere, many_labels, more_options, ratings, scores
from rarity_core.ui.data.confirming import confirm_features, confirm_scores
from rarity_core.ui.data.joined_file import show_join
from rarity_core.ui.data.label import choose_label
from rarity_core.ui.data.screening import has_many_markers, offer_screen
from rarity_core.ui.data.source import ask_for_data, choose_source
from rarity_core.ui.data.uploads import project_to_apply
from rarity_core.ui.other_data.rule_file import show_rule_file
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.doubts import ask
from rarity_core.ui.parts.working import PageEnded
from rarity_core.ui.session.browser_tab import workspace
from rarity_core.ui.session.workspace import has_comparison, has_scores

PREVIEW_ROWS = 100
PREVIEW_COLUMNS = 500
SCORES = "Scores, to choose a threshold"
FEATURES = "Features, to compare resampling"

shell.guard()
space = workspace()
space.views.pop("confirm first", None)
if space.needs_data:
    with st.container(width=720):
        ask_for_data(space, space.needs_data)
    raise PageEnded
left, right = st.columns([2, 3], gap="large")
below = st.container()
with left:
    st.header("1. Choose a table", anchor=False)
    choose_source(space)
draft = space.draft()
tab_key = f"use-{draft.opened.key}"


def as_scores() -> None:
    analysis = scores.choose_scores(draft)
    if analysis is None:
        return
    is_for_lesson = st.session_state.get("back-to-lesson", False)
    if not analysis.classes:
        offer_screen(space, draft)
    label = "Use in the lesson" if is_for_lesson else "Explore thresholds"
    if st.button(label, type="secondary" if has_many_markers(draft) and not analysis.classes else "primary"):
        confirm_scores(space)
        st.session_state.pop("back-to-lesson", None)
        shell.go_to("learn" if is_for_lesson else "threshold")
    scores.show_notes(analysis)


def as_many_labels() -> None:
    space.views[tab_key] = SCORES
    analysis = many_labels.show_pairs(draft)
    if analysis is None:
        return
    if st.button("Explore thresholds", type="primary"):
        confirm_scores(space)
        shell.go_to("threshold")
    text.notes(many_labels.pair_notes(analysis), most=3)


def as_features() -> None:
    from rarity_core.ui.data import features  # loads scikit-learn

    startup.workers.start()
    dataset = features.choose_features(draft)
    if dataset is None:
        return
    if st.button("Compare resampling", type="primary"):
        confirm_features(space)
        shell.go_to("resampling")
    with below:
        profile = features.profile(draft, dataset)
        features.show_profile(profile)
    text.notes(dataset.notes)


def first_tab(table: Table) -> str:
    if space.views.get("wants features"):
        return FEATURES
    if draft.base:
        return FEATURES if has_comparison(draft.base) and not has_scores(draft.base) else SCORES
    if draft.source.sample:
        return SCORES if sample(draft.source.sample).roles.scores else FEATURES
    if classes.plain_columns(draft):
        return SCORES
    if has_many_markers(draft) and table.frame.shape[1] > min(len(table.frame), PREVIEW_COLUMNS) / 2:
        return SCORES
    return FEATURES if looks_like_features(table, draft.columns) else SCORES


def check_columns() -> None:
    if many_labels.offer_many_labels(draft):
        as_many_labels()
        return
    if draft.source.classes:
        labels_elsewhere.choose_class_columns(draft)
    else:
        choose_label(draft, space.views.get(tab_key) == FEATURES or not classes.is_about_all_classes(draft))
    if not draft.columns.label:
        labels_elsewhere.ask_for_labels(draft, has_rule=project_to_apply(space) is not None)
        return
    table = draft.opened.all_rows()
    if tab_key not in space.views:
        space.views[tab_key] = first_tab(table)
    widgets.tabs(tab_key, {SCORES: as_scores, FEATURES: as_features})


def show_preview(table: Table) -> None:
    kept = draft.kept_rows() if draft.table() else table
    size = f"{counted(table.frame.shape[1], 'column')}, {counted(len(table.frame), 'row')}"
    if len(kept.frame) < len(table.frame):
        size += f", of which the filter keeps {len(kept.frame):,}"
    shown = f"; the first {PREVIEW_ROWS} are shown" if len(kept.frame) > PREVIEW_ROWS else ""
    if table.frame.shape[1] > PREVIEW_COLUMNS:
        shown += f"; only the first {PREVIEW_COLUMNS} columns are shown"
    text.plain(f"{table.name}: {size}{shown}")
    text.table(kept.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS], numbered=True, height=260)


if space.views.pop("shows scores", False):
    space.views[tab_key] = SCORES
if space.views.pop("shows more roles", False):
    space.views[tab_key] = SCORES
    more_options.open_roles(draft)
table = draft.furthest_table()
if space.rule and table is not None:
    with right:
        st.header("2. Apply the rule", anchor=False)
        show_rule_file(space, space.rule)
    show_preview(table)
    raise PageEnded
with right:
    st.header("2. Check the columns", anchor=False)
    if table is None:
        text.caption("The columns appear here once the file can be read.")
        raise PageEnded
    with st.container():
        if draft.source.join:
            show_join(draft)
        try:
            if not draft.has_broken_join:
                check_columns()
        except OpenDoubtsError as error:
            ask(error.doubts, draft.give_answer)
        except NotNumbersError as error:
            ratings.offer_cure(draft, error)
        except InputError as error:
            text.error(str(error))
    if draft.columns.label and not draft.has_broken_join:
        more_options.show_options(draft, is_for_scores=space.views.get(tab_key) != FEATURES)
show_preview(table)
