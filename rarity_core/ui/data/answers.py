"""The Data page's open questions, and the answers so far with a way to take each back."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import streamlit as st

from rarity_core.data.doubts.doubt import Answer, Doubt, Edit
from rarity_core.messages import listed, quoted
from rarity_core.project.doubts import is_given, open_doubts
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.headings.heading import Card, Choice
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


def ask_here(draft: Draft, questions: Sequence[Doubt]) -> None:
    """For those that have no column to stand beside."""
    for doubt in questions:
        ask([doubt], partial(draft.answer, doubt))


def card_of(draft: Draft, doubt: Doubt) -> Card:
    choices = (Choice(answer.text, partial(draft.answer, doubt, answer)) for answer in doubt.answers)
    return Card(doubt.column or "", doubt.seen, tuple(choices))


def _in_the_project(draft: Draft) -> Iterator[tuple[str, Edit]]:
    """In words, the answers that no heading shows. They may have been given on an earlier visit."""
    columns = draft.columns
    reading = draft.source.reading
    if columns.confidence_in:
        words = f"{quoted(columns.confidence_in[0][0])} holds the confidence in the predicted class."
        yield words, Edit("columns.confidence_in", columns.confidence_in)
    for name in columns.risks_in_percent:
        yield f"The risks in {quoted(name)} are in per cent.", Edit("columns.risks_in_percent", (name,))
    if columns.amount and columns.empty_amount is not None:
        words = f"A positive row without an amount is worth {columns.empty_amount:,.2f}."
        yield words, Edit("columns.empty_amount", columns.empty_amount)
    for word in reading.zero:
        yield f"{quoted(word)} stands for zero.", Edit("source.reading.zero", (word,))
    for word in reading.missing:
        yield f"{quoted(word)} means missing.", Edit("source.reading.missing", (word,))
    for word in dict.fromkeys(word for _, word in reading.missing_in):
        pairs = tuple(pair for pair in reading.missing_in if pair[1] == word)
        yield f"{quoted(word)} means missing in {listed(dict(pairs), 3)}.", Edit("source.reading.missing_in", pairs)
    for column, value in draft.source.join.unmatched if draft.source.join else ():
        words = f"The rows that the joined file lacks have {quoted(value)} in {quoted(column)}."
        yield words, Edit("source.join.unmatched", ((column, value),))


def _is_part_of(edit: Edit, other: Edit) -> bool:
    if isinstance(edit.value, tuple) and isinstance(other.value, tuple):
        return edit.place == other.place and set(edit.value) <= set(other.value)
    return edit == other


def held_answers(draft: Draft, as_is: Sequence[Doubt]) -> dict[str, Undo]:
    """Each answer that holds now, once, with what takes it back. `as_is` are the doubts that were answered so."""
    project = draft.opened.project
    held: dict[str, Undo] = {}
    told: list[Edit] = []
    answered = [given for given in draft.given if given.holds_in(project)]
    for doubt in draft.taken:
        if is_given(project, doubt.answers[0]) and all(given.answer != doubt.answers[0] for given in answered):
            held[doubt.taken] = partial(draft.take_back, doubt.answers[0])
            told += doubt.answers[0].edits
    for given in answered:
        held[f"{given.doubt.seen} Your answer: {given.answer.text}."] = partial(draft.undo, given)
        told += given.answer.edits
    for words, edit in _in_the_project(draft):
        if not any(_is_part_of(edit, other) for other in told):
            held[words] = partial(draft.take_back, Answer(words, (edit,)))
    for doubt in as_is:
        if all(given.doubt.key != doubt.key for given in answered):
            others = tuple(entry for entry in project.as_is if not doubt.is_among([entry]))
            held[f"{doubt.seen} Your answer: {doubt.answers[-1].text}."] = partial(draft.opened.set, "as_is", others)
    return held


def show_answers(draft: Draft, as_is: Sequence[Doubt]) -> None:
    for words, undo in held_answers(draft, as_is).items():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.caption(words)
            st.button("Change", key=f"change-{hash(words)}", type="tertiary", on_click=widgets.attempt, args=(undo,))
