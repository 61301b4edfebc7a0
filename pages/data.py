"""The user's table, with each column's role on its heading."""

from contextlib import suppress

import streamlit as st

from rarity_core.data.dataset import Dataset
from rarity_core.data.samples import sample
from rarity_core.data.table import Table
from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.proposal import looks_like_features
from rarity_core.messages import InputError
from rarity_core.ui import shell
from rarity_core.ui.data import classes, labels_elsewhere, many_labels, more_options, scores, sentence
from rarity_core.ui.data.answers import show_answers
from rarity_core.ui.data.checking import Checked, check_columns, headings_of
from rarity_core.ui.data.confirming import confirm_features, confirm_scores
from rarity_core.ui.data.headings.payload import Headings
from rarity_core.ui.data.headings.view import show_table
from rarity_core.ui.data.joined_file import show_join
from rarity_core.ui.data.screening import has_many_markers, offer_screen
from rarity_core.ui.data.source import ask_for_data, choose_source, show_file, show_origin
from rarity_core.ui.data.uploads import project_to_apply
from rarity_core.ui.other_data.rule_file import show_rule_file
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.large_file import end_page_if_large
from rarity_core.ui.parts.working import PageEnded
from rarity_core.ui.session.browser_tab import workspace
from rarity_core.ui.session.workspace import has_comparison, has_scores

SCORES = "Scores for a threshold"
FEATURES = "Features for resampling"
_MANY_COLUMNS = 250  # of markers, however many rows there are

shell.guard()
space = workspace()
space.views.pop("confirm first", None)
if space.needs_data:
    with st.container(width=720):
        ask_for_data(space, space.needs_data)
    raise PageEnded
with st.container():
    choose_source(space)
draft = space.draft()
end_page_if_large(draft.opened, "To change its columns or filters, start the server again with other flags.")
job_key = f"use-{draft.opened.key}"


def first_job(table: Table) -> str:
    if space.views.get("wants features"):
        return FEATURES
    if draft.base:
        return FEATURES if has_comparison(draft.base) and not has_scores(draft.base) else SCORES
    if draft.source.sample:
        return SCORES if sample(draft.source.sample).roles.scores else FEATURES
    with suppress(InputError):  # the label's refusal is shown below
        if classes.plain_columns(draft):
            return SCORES
    if has_many_markers(draft) and table.frame.shape[1] > min(len(table.frame) / 2, _MANY_COLUMNS):
        return SCORES
    return FEATURES if looks_like_features(table, draft.columns) else SCORES


def choose_job() -> str:
    table = draft.table()
    if table is None:
        return SCORES
    many_labels.offer_many_labels(draft)
    if draft.columns.label_scores or not draft.columns.label:
        return SCORES
    if job_key not in space.views:
        space.views[job_key] = first_job(table)
    keywords = widgets.remembered(job_key, SCORES)
    names = [SCORES, FEATURES]
    st.space("stretch")
    return st.segmented_control("The table holds", names, required=True, label_visibility="collapsed", **keywords)


def offer_thresholds(analysis: Analysis) -> None:
    text.answer(sentence.about_scores(draft, analysis))
    may_screen = not (analysis.classes or analysis.of_labels) and has_many_markers(draft)
    if may_screen:
        offer_screen(space, draft)
    is_for_lesson = st.session_state.get("back-to-lesson", False) and not analysis.of_labels
    label = "Use in the lesson" if is_for_lesson else "Explore thresholds"
    if st.button(label, type="secondary" if may_screen else "primary"):
        confirm_scores(space)
        st.session_state.pop("back-to-lesson", None)
        if is_for_lesson:
            space.views["lesson takes samples"] = True
        shell.go_to("learn" if is_for_lesson else "threshold")


def offer_resampling(dataset: Dataset) -> None:
    text.answer(sentence.about_features(draft, dataset))
    if st.button("Compare resampling", type="primary"):
        confirm_features(space)
        shell.go_to("resampling")


def offer_next_step(checked: Checked) -> None:
    if checked.analysis:
        offer_thresholds(checked.analysis)
    elif checked.dataset:
        offer_resampling(checked.dataset)
    elif size := len(checked.questions):
        text.answer(f"Answer {'the question' if size == 1 else f'the {size} questions'} below to go on.")
    elif lacks_label:
        labels_elsewhere.ask_for_labels(draft)
    if asks_for_dates:
        text.plain('Choose "Date" on the heading of the column of dates.')


def show_notes(checked: Checked) -> None:
    if checked.analysis and checked.analysis.of_labels:
        text.notes(many_labels.pair_notes(checked.analysis), most=3)
    elif checked.analysis:
        text.notes(scores.notes_on(checked.analysis), most=3)
    elif checked.dataset:
        text.notes(checked.dataset.notes, most=3)


def show_rare_class(dataset: Dataset) -> None:
    from rarity_core.ui.data import features  # loads scikit-learn

    widgets.folded("In what way the class is rare", lambda: features.show_profile(features.profile(draft, dataset)))


for wish, wanted in (("shows scores", SCORES), ("shows features", FEATURES)):
    if space.views.pop(wish, False):
        space.views[job_key] = wanted
if asks_for_dates := space.views.pop("shows more roles", False):
    space.views[job_key] = SCORES
table = draft.furthest_table()
with st.container(horizontal=True, vertical_alignment="center"):
    show_file(space, draft, table)
    job = SCORES if space.rule or table is None else choose_job()
if table is None:
    show_origin(draft)
    raise PageEnded
if space.rule:
    with st.container(width=900):
        st.header("Apply the rule", anchor=False)
        show_rule_file(space, space.rule)
    show_table(draft, table, Headings())
    show_origin(draft)
    raise PageEnded

# Each part keeps its container while it is empty, so that the table keeps its place, its focus and its scrolling.
for_training = job == FEATURES
checked = Checked()
has_label = bool(draft.columns.label) and not draft.has_broken_join
lacks_label = not (draft.columns.label or draft.has_broken_join)
next_step = st.container(key="data-next-step", horizontal=True, vertical_alignment="center")
with st.container(key="data-study", width=1000):
    if draft.source.join:
        show_join(draft)
    if has_label:
        checked = check_columns(draft, table, for_training)
with next_step:
    try:
        offer_next_step(checked)
    except InputError as error:
        text.error(str(error))
show_table(draft, draft.kept_rows() if draft.table() else table, headings_of(draft, checked, for_training), job)
with st.container(key="data-notes", gap="small"):
    show_answers(draft, checked.as_is)
    show_notes(checked)
if has_label:
    more_options.show_options(draft, is_for_scores=not for_training)
elif lacks_label:
    with st.container(width=720):
        labels_elsewhere.offer_other_labels(draft, has_rule=project_to_apply(space) is not None)
show_origin(draft)
if checked.dataset:
    show_rare_class(checked.dataset)
