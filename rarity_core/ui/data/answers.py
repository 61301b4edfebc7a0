"""The Data page's open questions, and the answers so far with a way to take each back."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from rarity_core.data.doubts.doubt import Doubt
from rarity_core.messages import quoted
from rarity_core.project.doubts import doubts_taken_as_is, is_given, open_doubts
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.doubts import ask

Undo = Callable[[], object]


def open_questions(draft: Draft, for_training: bool) -> list[Doubt]:
    """A clearly right answer is taken once. If the user takes it back, they are asked."""
    while found := open_doubts(draft.opened, draft.features if for_training else None):
        earlier = [doubt.answers[0] for doubt in draft.taken]
        if questions := [doubt for doubt in found if not doubt.taken or doubt.answers[0] in earlier]:
            return questions
        draft.taken = (*draft.taken, found[0])
        draft.give_answer(found[0].answers[0])
    return []


def _held_answers(draft: Draft) -> dict[str, Undo]:
    """In words, the answers that no other control on the page shows."""
    opened = draft.opened
    columns = draft.columns
    held: dict[str, Undo] = {}
    for doubt in draft.taken:
        if is_given(opened.project, doubt.answers[0]):
            held[doubt.taken] = partial(draft.take_back, doubt.answers[0])
    if columns.confidence_in and not any(doubt.code == "confidence_score" for doubt in draft.taken):
        words = f"{quoted(columns.confidence_in[0][0])} holds the confidence in the predicted class."
        held[words] = partial(opened.set, "columns.confidence_in", ())
    if columns.audit:
        words = f"The labels are weighted up as a random audit, by {quoted(columns.audit)}."
        held[words] = partial(opened.set, "columns.audit", None)
    if columns.risks_in_percent:
        words = f"The risks in {quoted(columns.risks_in_percent[0])} are in per cent."
        held[words] = partial(opened.set, "columns.risks_in_percent", ())
    if columns.amount and columns.empty_amount is not None:
        words = f"A positive row without an amount is worth {columns.empty_amount:,.2f}."
        held[words] = partial(opened.set, "columns.empty_amount", None)
    for word in draft.source.reading.zero:
        held[f"{quoted(word)} stands for zero."] = partial(opened.set, "source.reading.zero", ())
    for column, value in draft.source.join.unmatched if draft.source.join else ():
        words = f"The rows that the joined file lacks have {quoted(value)} in {quoted(column)}."
        held[words] = partial(opened.set, "source.join.unmatched", ())
    return held


def show_answers(draft: Draft, questions: list[Doubt], for_training: bool = False) -> None:
    held = _held_answers(draft)
    as_is = draft.opened.project.as_is
    for doubt in doubts_taken_as_is(draft.opened, draft.features if for_training else None):
        others = tuple(entry for entry in as_is if not doubt.is_among([entry]))
        held[f"{doubt.seen} Your answer: {doubt.answers[-1].text}."] = partial(draft.opened.set, "as_is", others)
    for words, undo in held.items():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.caption(words)
            st.button("Change", key=f"change-{hash(words)}", type="tertiary", on_click=widgets.attempt, args=(undo,))
    ask(questions, draft.give_answer)
