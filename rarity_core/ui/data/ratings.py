"""Results in words: putting ratings in order."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from rarity_core.data.doubts.doubt import Doubt
from rarity_core.data.labels import identity
from rarity_core.data.orders import MOST_RATINGS, new_rating_doubt, proposed_order, ratings_of
from rarity_core.data.reading.spellings import is_number
from rarity_core.data.table import NotNumbersError, Refusal, folded
from rarity_core.messages import InputError, listed, quoted
from rarity_core.project.doubts import open_doubts
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.session.browser_tab import workspace


def _sharing_a_scale(draft: Draft, column: str) -> tuple[str, ...]:
    """The measurements of the cases and of the controls need one order."""
    classes = draft.source.classes
    if classes and not classes.are_counts and column in (classes.cases, classes.controls):
        return classes.cases, classes.controls
    return (column,)


def set_order(draft: Draft, columns: Sequence[str], words: Sequence[str]) -> None:
    """No words take the order away."""
    orders = [pair for pair in draft.source.reading.order if folded(pair[0]) not in map(folded, columns)]
    if words:
        orders += [(column, tuple(words)) for column in columns]
    draft.set_reading(replace(draft.source.reading, order=tuple(orders)))


def _edit_order(draft: Draft, column: str, place: str) -> None:
    table = draft.unstacked()
    columns = _sharing_a_scale(draft, column)
    values = ratings_of(table, *columns)
    if values is None:
        raise InputError(f"{quoted(column)} has more than {MOST_RATINGS} different values, too many for a rating.")
    in_use = tuple(table.scale(column).words.values()) if draft.source.reading.order_of(column) else ()
    options = [*in_use, *(word for word in values if identity(word) not in map(identity, in_use))]
    key = f"order-{place}-{draft.opened.key}-{column}-{hash(tuple(options))}"

    def lacking() -> list[str]:
        return [word for word in values if identity(word) not in map(identity, st.session_state[key])]

    def use(rest_is_missing: bool) -> None:
        rest = lacking()
        if rest and not rest_is_missing:
            st.session_state[f"{key}-refusal"] = f"The order lacks {listed(rest)}. Add every value that is a result."
            return
        set_order(draft, columns, st.session_state[key])
        if rest:
            reading = draft.source.reading
            added = ((name, word) for name in columns for word in rest)
            draft.set_reading(replace(reading, missing_in=(*reading.missing_in, *added)))
        workspace().views.pop(key, None)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.multiselect(
            "From lowest to highest",
            options,
            select_all=False,
            placeholder="Pick the lowest value first",
            help="To move a value, remove it and pick it again. It then goes to the end.",
            **widgets.remembered(key, list(in_use or proposed_order(table, *columns) or ()), options),
        )
        kind: Any = "primary" if place == "cure" else "secondary"
        st.button("Use this order", key=f"{key}-use", type=kind, on_click=widgets.attempt, args=(use, False))
    if len(st.session_state[key]) > 1 and lacking():
        with st.container(horizontal=True, vertical_alignment="center"):
            text.plain(f"Not in the order: {listed(lacking())}.")
            label = "Use the order, and treat the rest as missing"
            st.button(label, key=f"{key}-missing", on_click=widgets.attempt, args=(use, True))
    if refusal := st.session_state.pop(f"{key}-refusal", ""):
        text.error(refusal)


def offer_cure(draft: Draft, error: NotNumbersError) -> list[Doubt]:
    """Show the error with the controls that mend it, unless it comes down to questions. Those are returned."""
    table = draft.unstacked()
    column = error.column
    if draft.source.classes and (doubts := [doubt for doubt in open_doubts(draft.opened) if doubt.column == column]):
        return doubts  # the two columns cannot be stacked until these are answered
    refusal = table.text_as_numbers.get(column)
    is_scale = column in draft.columns.scores or len(_sharing_a_scale(draft, column)) > 1
    if column not in table.frame.columns or (isinstance(refusal, Refusal) and refusal.needs_decimal_mark):
        text.error(str(error))
        return []
    if _sharing_a_scale(draft, column) == (column,) and (doubt := new_rating_doubt(table, column, column)):
        return [doubt]
    values = ratings_of(table, *_sharing_a_scale(draft, column))
    if is_scale and values and not (isinstance(refusal, Refusal) and all(map(is_number, values))):
        is_proposed = proposed_order(table, *_sharing_a_scale(draft, column)) is not None
        if table.scale(column).is_ordinal:
            text.error(str(error))
        elif is_proposed:
            text.answer(f"{quoted(column)} holds ratings.", "Check their order, and confirm it.")
        else:
            text.answer(f"{quoted(column)} holds words.", "If they are ratings, put them in order.")
        _edit_order(draft, column, "cure")
    else:
        text.error(str(error))
    return []


def _show_ends(draft: Draft) -> None:
    reading = draft.source.reading
    for end in ("lowest", "highest"):
        if words := getattr(reading, end):
            with st.container(horizontal=True, vertical_alignment="center"):
                text.plain(f"The {end} value, in every column of numbers: {listed(words)}")
                st.button("Undo", key=f"undo-{end}", on_click=_forget_end, args=(draft, end))


def _forget_end(draft: Draft, end: str) -> None:
    draft.set_reading(replace(draft.source.reading, **{end: ()}))  # type: ignore[arg-type]


def choose_orders(draft: Draft) -> None:
    """For any column, and to change or undo what was chosen."""
    table = draft.unstacked()
    _show_ends(draft)
    ordered = [name for name in table.frame.columns if draft.source.reading.order_of(name)]
    names = list(dict.fromkeys((*ordered, *(name for name in table.frame.columns if name != draft.columns.label))))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = st.selectbox(
            "Put in order the values of",
            names,
            None,
            placeholder="Choose a column",
            width=260,
            **widgets.remembered(f"ordered-{draft.opened.key}", ordered[0] if ordered else None, names),
        )
        if column in ordered:
            st.button("Remove its order", on_click=set_order, args=(draft, _sharing_a_scale(draft, column), ()))
    if column:
        _edit_order(draft, column, "options")
    else:
        text.caption("For ratings such as BI-RADS categories, 1+ to 3+, or titres. A rule can then read “≥ 4b”.")
