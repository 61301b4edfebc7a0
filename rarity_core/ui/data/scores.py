"""Choosing the scores and their directions."""

import streamlit as st

from rarity_core.data.scores import OPTIONAL_ROLES
from rarity_core.data.table import NotNumbersError
from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.metric import number_text
from rarity_core.inference.shared_rows import have_same_rows, sample_size
from rarity_core.messages import InputError, Note
from rarity_core.project.description import MAX_SCORES
from rarity_core.project.edits import flipped
from rarity_core.ui.data import classes, ratings
from rarity_core.ui.data.answers import open_questions, show_answers
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.filters import conditions_text
from rarity_core.ui.data.follow_up import choose_follow_up
from rarity_core.ui.data.joined_file import JOIN_NOTES
from rarity_core.ui.data.readers import show_layout
from rarity_core.ui.data.roles import ROLE_NAMES
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.dates import ask_date_order

_PLAINLY_REVERSED = 0.3  # an AUC nearer to 0.5 can be chance, and flipping it would flatter the score


def _score_boxes(draft: Draft) -> None:
    opened = draft.opened
    options = draft.score_options()
    scores = [name for name in opened.roles().scores if name in options]
    left, right = st.columns([3, 2])
    left.multiselect(
        "Scores",
        options,
        max_selections=max(MAX_SCORES, len(scores)),
        select_all=False,
        help="Predicted probabilities, laboratory values, ratings: anything that ranks the cases.",
        **widgets.bound(f"scores-{opened.key}", scores, draft.set_scores),
    )
    right.multiselect(
        "Scores where low means positive",
        scores,
        placeholder="None: high means positive",
        select_all=False,
        **widgets.editing_several(opened, "columns.lower", scores),
    )


def _auc_caption(analysis: Analysis) -> str:
    parts = []
    for ranking in analysis.rankings:
        rows = "" if have_same_rows(analysis.rankings) else f" on {sample_size(ranking.scores):,} rows"
        if ranking.scores.readers:
            rows = rows.replace("rows", "cases")
        parts.append(
            f"{ranking.name}: {'mean ' if ranking.sweep.of_readers else ''}AUC {number_text(ranking.sweep.auc)}{rows}"
        )
    return " · ".join(parts)


def _choices_caption(draft: Draft) -> str:
    """What the fold holds, so that nothing in it acts unseen."""
    project = draft.opened.project
    parts = [f"{ROLE_NAMES[role]}: {name}" for role in OPTIONAL_ROLES if (name := getattr(draft.columns, role))]
    if draft.columns.run:
        parts.append(f"Fold or seed: {', '.join(draft.columns.run)}")
    if risks := [name for name in draft.columns.risks if name in draft.columns.scores]:
        parts.append(f"Predicted risk: {', '.join(risks)}")
    if project.rows.where:
        parts.append(f"Only the rows with {conditions_text(project.rows.where)}")
    for name in draft.columns.scores:
        if order := draft.source.reading.order_of(name):
            parts.append(f"{name}: {' < '.join(order)}")
    return " · ".join(parts)


def _reversed_scores(analysis: Analysis) -> dict[Note, str]:
    """The column of each score that plainly runs the wrong way, by its note."""
    return {
        note: ranking.column
        for ranking in analysis.rankings
        for note in ranking.notes
        if note.code == "auc_below_half" and ranking.auc < _PLAINLY_REVERSED
    }


def _flip(draft: Draft, column: str) -> None:
    draft.opened.project = flipped(draft.opened.project, column)


def _offer_flips(draft: Draft, analysis: Analysis) -> None:
    for place, (note, column) in enumerate(_reversed_scores(analysis).items()):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.notes([note])
            st.button("Flip direction", key=f"flip-{place}", on_click=_flip, args=(draft, column))


def _choose_among_classes(draft: Draft) -> Analysis | None:
    if draft.columns.stages:
        classes.choose_stages(draft)
    else:
        classes.choose_class_columns(draft)
    questions = open_questions(draft, for_training=False)
    if choices := _choices_caption(draft):
        text.caption(choices)
    show_answers(draft, questions)
    return None if questions else draft.opened.analysis()


def choose_scores(draft: Draft) -> Analysis | None:
    """None while the choices cannot be used, or a question is open. The page then says why."""
    classes.choose_kind(draft)
    if classes.is_about_all_classes(draft):
        return _choose_among_classes(draft)
    boxes = st.container()
    analysis = None
    try:
        choose_follow_up(draft)
        questions = open_questions(draft, for_training=False)
    finally:
        with boxes:  # a clearly right answer may have changed what they show
            _score_boxes(draft)
    if draft.columns.date:
        ask_date_order(draft, draft.columns.date, "scores")
    try:
        analysis = None if questions else draft.opened.analysis()
    except NotNumbersError as error:
        ratings.offer_cure(draft, error)
    except InputError as error:
        text.error(str(error))
    lines = [_auc_caption(analysis) if analysis else "", _choices_caption(draft)]
    if any(lines):
        text.caption("\n".join(filter(None, lines)))
    show_layout(draft)
    show_answers(draft, questions)
    if analysis:
        _offer_flips(draft, analysis)
    return analysis


def show_notes(analysis: Analysis) -> None:
    if analysis.classes:
        text.notes(classes.notes_on(analysis))
        return
    with_cure = _reversed_scores(analysis)
    text.notes(note for note in analysis.notes if note.code not in JOIN_NOTES and note not in with_cure)
