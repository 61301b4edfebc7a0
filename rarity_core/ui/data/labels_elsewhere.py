"""Tables with no column of labels: each class has its own column, or the labels are in another file."""

from dataclasses import replace
from typing import Any

import streamlit as st

from rarity_core.data.hints import likely_class_columns, named_class_columns
from rarity_core.data.reshaping import ClassColumns
from rarity_core.messages import InputError, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.joined_file import join_file
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.inbox import uploader

_CONTENTS = {False: "Measurements", True: "Counts"}


def use_class_columns(draft: Draft) -> None:
    classes = likely_class_columns(draft.unstacked())
    if classes is None:
        raise InputError("The table has only one column. Each of the two classes needs its own.")
    draft.set_class_columns(classes)


def _join(draft: Draft, name: str, content: bytes) -> None:
    try:
        join_file(draft, name, DataFile(content))
    except InputError as error:
        st.session_state["not joined"] = f"{quoted(name)} could not be joined. {error}"


def _class_columns_button(draft: Draft, is_likely: bool) -> None:
    kind: Any = "primary" if is_likely else "secondary"
    st.button("Use a column for each class", type=kind, on_click=widgets.attempt, args=(use_class_columns, draft))


def offer_layouts(draft: Draft) -> None:
    if draft.source.classes is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.plain("Do the cases have one column, and the controls another?")
            _class_columns_button(draft, is_likely=False)
    if draft.source.join is None:
        uploader(
            "Are the labels in another file? Upload it, and its columns are added by an ID that both files have",
            "joined",
            lambda name, content: _join(draft, name, content),
        )
    if problem := st.session_state.pop("not joined", ""):
        text.error(problem)


def ask_for_labels(draft: Draft) -> None:
    """Above a table in which no column looks like a label."""
    if classes := named_class_columns(draft.unstacked()):
        detail = "Their numbers will be read as counts of cases." if classes.are_counts else ""
        text.answer(
            f"{quoted(classes.cases)} and {quoted(classes.controls)} look like a column for each class.", detail
        )
        _class_columns_button(draft, is_likely=True)
    else:
        text.answer("No column looks like a label.", "Choose it on its heading, or say below where the classes are.")


def offer_other_labels(draft: Draft, has_rule: bool) -> None:
    """Below such a table."""
    if named_class_columns(draft.unstacked()):
        return
    way = 'Press "Apply my earlier rule".' if has_rule else "Upload the rule's file, or its project, as well."
    text.plain(f"Are these new rows, which need decisions? {way}")
    offer_layouts(draft)


def choose_class_columns(draft: Draft) -> None:
    classes = draft.source.classes
    assert classes
    names = list(draft.unstacked().frame.columns)

    def editing(field: str) -> dict[str, Any]:
        def change(new: Any) -> None:
            before = draft.source.classes
            if before is None:
                return
            after = replace(before, **{field: new})
            if after.cases == after.controls:
                after = ClassColumns(before.controls, before.cases, before.are_counts)
            draft.set_class_columns(after)

        value = getattr(classes, field)
        if field != "are_counts" and value not in names:
            value = None
        return widgets.bound(f"class-{field}-{draft.opened.key}", value, change)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("Cases (positive)", names, **editing("cases"))
        st.selectbox("Controls (negative)", names, **editing("controls"))
        st.selectbox(
            "These columns hold",
            list(_CONTENTS),
            format_func=_CONTENTS.__getitem__,
            help="Measurements: each cell is one person's value. "
            "Counts: each row is a rating, with how many cases and controls have it.",
            **editing("are_counts"),
        )
        st.button("Use a label instead", type="tertiary", on_click=draft.set_class_columns, args=(None,))
