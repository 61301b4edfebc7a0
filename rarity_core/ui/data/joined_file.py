"""A second file, whose columns are added to the draft's table by an ID."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from rarity_core.data.hints import likely_id, shared_columns
from rarity_core.messages import InputError, listed, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Join
from rarity_core.project.tables.shaping import joined_part
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.parts import text, widgets

JOIN_NOTES = ("join_unmatched", "join_unused", "join_repeated", "join_renamed")


def join_file(draft: Draft, name: str, file: DataFile) -> None:
    """By the likeliest ID. A file that cannot be read, or that shares no heading, changes nothing."""
    if file.digest == draft.source.digest and len(draft.own_table().reading.sheets or ()) < 2:
        raise InputError("That is the same file again. Choose the one with the labels.")
    sheet = None
    if file.digest == draft.source.digest:
        reading = draft.own_table().reading
        sheet = next(each for each in reading.sheets or () if each != reading.sheet)
    _join(draft, Join(name, file.digest, "", sheet), file)


def set_joined_sheet(draft: Draft, sheet: str) -> None:
    assert draft.source.join
    _join(draft, replace(draft.source.join, sheet=sheet), draft.opened.files[draft.source.join.digest])


def _join(draft: Draft, join: Join, file: DataFile) -> None:
    own = draft.own_table()
    other = joined_part(file, join, draft.source.reading)
    shared = shared_columns(own, other)
    if not shared and len(other.reading.sheets or ()) < 2:
        raise InputError(
            f"The two files share no heading. {quoted(own.name)} has {listed(own.frame.columns)}, and "
            f"{quoted(other.name)} has {listed(other.frame.columns)}. Give the ID the same heading in both."
        )
    draft.opened.join(join.name, file, likely_id(other, shared) if shared else str(own.frame.columns[0]))
    draft.opened.set("source.join.sheet", join.sheet)
    draft.fill_in(may_change_label=True)


def set_join_id(draft: Draft, on: Sequence[str]) -> None:
    if not on:
        raise InputError("A join needs an ID. Add the new column before you remove the old one.")
    draft.opened.set("source.join.on", on[0] if len(on) == 1 else tuple(on))
    draft.fill_in(may_change_label=True)


def remove_join(draft: Draft) -> None:
    own = draft.own_table().options
    draft.opened.remove_join()
    draft.set_reading(own)


def show_join(draft: Draft) -> None:
    join = draft.source.join
    assert join
    key = draft.opened.key
    with st.container(border=True):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        with row:
            text.subject(join.name, "is joined to this table.")
        try:
            other = joined_part(draft.opened.files[join.digest], join, draft.source.reading)
            sheets = other.reading.sheets or ()
            if len(sheets) > 1:
                keywords = widgets.bound(f"joined-sheet-{key}", other.reading.sheet, partial(set_joined_sheet, draft))
                row.selectbox("Its sheet", sheets, width=160, **keywords)
            shared = list(dict.fromkeys((*shared_columns(draft.own_table(), other), *join.columns)))
            keywords = widgets.bound(f"on-{key}", list(join.columns), partial(set_join_id, draft))
            hint = "One column, or several that together name a row, such as the patient and the visit."
            row.multiselect("By the ID", shared, width=240, select_all=False, help=hint, **keywords)
            notes = [note for note in draft.unstacked().notes if note.code in JOIN_NOTES]
            if not notes:
                text.caption("Every row found its match.")
            text.notes(notes)
        except InputError as error:
            text.error(str(error))
        row.button("Remove this file", on_click=widgets.attempt, args=(remove_join, draft))
