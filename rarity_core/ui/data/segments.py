"""What goes with a segment column: where to cut it into bands, and how small a segment may be."""

import streamlit as st

from rarity_core.data.scale import plain_number
from rarity_core.messages import quoted
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.parts import text, widgets


def edges_in(typed: str) -> tuple[float, ...]:
    """Such as "40, 65". Where spaces or semicolons part the numbers, a comma inside one is a decimal comma."""
    words = [word.rstrip(",") for word in typed.replace(";", " ").split()]
    if len(words) == 1 and ";" not in typed:
        words = words[0].split(",")
    return tuple(sorted({float(word.replace(",", ".")) for word in words if word}))


def _choose_bands(draft: Draft) -> None:
    opened = draft.opened
    refusal = f"bands refusal-{opened.key}"

    def change(typed: str) -> None:
        try:
            opened.set("columns.bands", edges_in(typed))
        except ValueError:
            st.session_state[refusal] = f"{quoted(typed)} is not a list of numbers, such as 40, 65."

    st.text_input(
        "Cut it into bands at",
        placeholder="Such as 40, 65",
        width=260,
        help="Each number is the first of its band. Without any, each value is a segment.",
        **widgets.bound(f"bands-{opened.key}", ", ".join(map(plain_number, draft.columns.bands)), change),
    )
    if refusal in st.session_state:
        text.error(st.session_state.pop(refusal))


def _choose_smallest(draft: Draft) -> None:
    st.number_input(
        "Positives that a segment needs",
        min_value=1,
        step=1,
        width=260,
        help="Segments with fewer positives than this, or fewer negatives, share one threshold.",
        **widgets.editing(draft.opened, "columns.min_segment"),
    )


def choose_segments(draft: Draft) -> None:
    """Nothing without a segment column."""
    if draft.columns.segment is None:
        return
    with st.container(horizontal=True):
        if draft.opened.file_table().looks_numeric(draft.columns.segment):
            _choose_bands(draft)
        _choose_smallest(draft)
