"""Choosing the scores, with the cure for each doubt beside it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from rarity_core.data.columns import repeated_id
from rarity_core.data.counts import likely_count
from rarity_core.data.hints import likely_weight
from rarity_core.data.scores import OPTIONAL_ROLES
from rarity_core.data.table import NotNumbersError
from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.metric import number_text
from rarity_core.inference.shared_rows import case_count, have_same_rows
from rarity_core.messages import InputError, Note, quoted
from rarity_core.project.description import MAX_SCORES
from rarity_core.project.edits import flipped
from rarity_core.ui import text, widgets
from rarity_core.ui.data import words
from rarity_core.ui.data.filters import conditions_text
from rarity_core.ui.data.layout import JOIN_NOTES, use_class_columns
from rarity_core.ui.data.roles import ROLE_NAMES
from rarity_core.ui.dates import ask_date_order
from rarity_core.ui.draft import Draft

# These notes are shown beside their cures, or beside the joined file.
_SHOWN_ELSEWHERE = ("repeated_ids", "undeclared_counts", "none_as_missing", *JOIN_NOTES)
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
        rows = "" if have_same_rows(analysis.rankings) else f" on {case_count(ranking.scores):,} rows"
        parts.append(f"{ranking.name}: AUC {number_text(ranking.sweep.auc)}{rows}")
    return " · ".join(parts)


def _choices_caption(draft: Draft) -> str:
    """What the fold holds, so that nothing in it acts unseen."""
    project = draft.opened.project
    parts = [f"{ROLE_NAMES[role]}: {name}" for role in OPTIONAL_ROLES if (name := getattr(draft.columns, role))]
    if project.rows.where:
        parts.append(f"Only the rows with {conditions_text(project.rows.where)}")
    for name in draft.columns.scores:
        if order := draft.source.reading.order_of(name):
            parts.append(f"{name}: {' < '.join(order)}")
    return " · ".join(parts)


def _offer(note: Note, label: str, cure: Callable[[], object], key: str | None = None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.notes([note])
        st.button(label, key=key, on_click=widgets.attempt, args=(cure,))


def _reversed_scores(analysis: Analysis) -> dict[Note, str]:
    """The column of each score that plainly runs the wrong way, by its note."""
    return {
        note: ranking.column
        for ranking in analysis.rankings
        for note in analysis.notes_of(ranking)
        if note.code == "auc_below_half" and ranking.auc < _PLAINLY_REVERSED
    }


def _flip(draft: Draft, column: str) -> None:
    draft.opened.project = flipped(draft.opened.project, column)


def _offer_cures(draft: Draft, analysis: Analysis) -> None:
    table = analysis.data.table
    roles = analysis.roles
    for note in analysis.notes:
        if note.code == "repeated_ids":
            group = draft.opened.cache("repeated", analysis, lambda: repeated_id(table, analysis.data.used_rows))
            _offer(note, "Use it as the group", partial(draft.set_role, "group", group))
        elif note.code == "undeclared_counts":
            if count := likely_count(table, (roles.label, *roles.scores, *filter(None, [roles.amount]))):
                role = "count" if (table.numbers(count) % 1 > 0).sum() == 0 else "weight"
                _offer(note, f"Use it as the {role}", partial(draft.set_role, role, count))
            else:
                _offer(note, "Use these as counts", partial(use_class_columns, draft))
    for place, (note, column) in enumerate(_reversed_scores(analysis).items()):
        _offer(note, "Flip direction", partial(_flip, draft, column), key=f"flip-{place}")
    used = [roles.label, *(getattr(draft.columns, role) or "" for role in OPTIONAL_ROLES)]
    if not (roles.count or roles.weight) and (weight := likely_weight(table, used, roles.amount is not None)):
        note = Note("unused_weights", f"{quoted(weight)} may hold sampling weights. So far each row counts once.")
        _offer(note, "Use these weights", partial(draft.set_role, "weight", weight))
    text.notes(note for note in analysis.notes if note.code == "none_as_missing")
    classes = draft.source.classes
    measured = (classes.cases, classes.controls) if classes and not classes.are_counts else roles.scores
    asked = {word: name for name in measured for word in draft.unstacked().words_as_missing.get(name, ())}
    for word, name in asked.items():
        words.ask_about_word(draft, name, word)


def choose_scores(draft: Draft) -> Analysis | None:
    """None while the choices cannot be used. The page then says why."""
    _score_boxes(draft)
    if draft.columns.date:
        ask_date_order(draft, draft.columns.date, "scores")
    analysis = None
    try:
        analysis = draft.opened.analysis()
    except NotNumbersError as error:
        words.offer_cure(draft, error)
    except InputError as error:
        text.error(str(error))
    lines = [_auc_caption(analysis) if analysis and not analysis.may_be_counts else "", _choices_caption(draft)]
    if any(lines):
        text.caption("\n".join(filter(None, lines)))
    if analysis:
        _offer_cures(draft, analysis)
    return analysis


def show_notes(analysis: Analysis) -> None:
    with_cure = _reversed_scores(analysis)
    text.notes(note for note in analysis.notes if note.code not in _SHOWN_ELSEWHERE and note not in with_cure)
