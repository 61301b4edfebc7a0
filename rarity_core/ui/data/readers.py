"""A reader study whose file has a column for each reader, or a column that names the modality."""

from collections.abc import Callable

import streamlit as st

from rarity_core.data.readers.hints import shares_a_scale, wide_readings
from rarity_core.data.readers.layouts import Wide
from rarity_core.messages import joined, quoted
from rarity_core.project.reader_study import with_modality_column, with_wide_readings, without_layout
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.parts import text, widgets

_MOST_MODALITIES = 4


def _use_wide(draft: Draft, wide: Wide) -> None:
    table = draft.unstacked()
    draft.opened.project = with_wide_readings(draft.opened.project, table, wide)
    draft.opened.set("columns.date", None)  # it was only proposed, and cannot go with readers


def _undo(draft: Draft) -> None:
    draft.opened.project = without_layout(draft.opened.project, draft.unstacked())
    draft.fill_in()


def _line(words: str, button: str, action: Callable[..., object], *arguments: object) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.caption(words)
        st.button(button, key=f"readers-{button}", on_click=widgets.attempt, args=(action, *arguments))


def show_layout(draft: Draft) -> None:
    """What was made of the file; or else an offer, if its headings name readers."""
    layout = draft.source.readings
    if layout.columns:
        modalities = joined([quoted(name) for name, _ in layout.columns])
        _line(f"A reader study: the readers' columns became {modalities}.", "Undo", _undo, draft)
    elif layout.rating_columns:
        words = f"A reader study: each value of {quoted(layout.modality or '')} became a score."
        _line(words, "Undo", _undo, draft)
    elif not (draft.columns.reader or draft.source.classes) and (wide := wide_readings(draft.unstacked())):
        found = joined([f"{len(columns)} for {quoted(name)}" for name, columns in wide])
        _line(f"These look like readers' columns: {found}.", "Analyse as a reader study", _use_wide, draft, wide)


def _ask_for_columns(draft: Draft, names: list[str]) -> None:
    text.caption("With a row for each case: name each modality, and pick its readers' columns in the same order.")
    key = draft.opened.key
    wide: list[tuple[str, tuple[str, ...]]] = []
    for place in range(_MOST_MODALITIES):
        left, right = st.columns([1, 3])
        name = left.text_input("Modality", **widgets.remembered(f"modality-{place}-{key}", f"modality {place + 1}"))
        keywords = widgets.remembered(f"readings-{place}-{key}", [], names)
        columns = right.multiselect("Its readers' columns", names, select_all=False, **keywords)
        if not columns:
            break
        wide.append((name.strip() or f"modality {place + 1}", tuple(columns)))
    st.button("Use these columns", disabled=not wide, on_click=widgets.attempt, args=(_use_wide, draft, tuple(wide)))


def may_have_readers(draft: Draft) -> bool:
    if draft.source.sample or draft.source.classes:
        return False
    return bool(draft.columns.reader) or shares_a_scale(draft.unstacked(), draft.columns.label)


def choose_layout(draft: Draft) -> None:
    if draft.source.readings.rating_columns:
        text.caption('The file is laid out as a reader study. To lay it out in another way, press "Undo" above.')
        return
    table = draft.unstacked()
    names = [name for name in table.frame.columns if name != draft.columns.label]
    if not draft.columns.reader:
        text.caption('With a row for each reader and case, choose "Patient or group" and "Reader" on their headings.')
        _ask_for_columns(draft, names)
        return

    def change(column: str | None) -> None:
        if column:
            draft.opened.project = with_modality_column(draft.opened.project, table, column, None)

    st.selectbox(
        "Modality column",
        [None, *names],
        format_func=lambda name: "None" if name is None else name,
        placeholder="None",
        help="If a reader has several rows for a case, such as with and without an aid. The first score is the rating.",
        **widgets.bound(f"modality-{draft.opened.key}", None, change),
    )
