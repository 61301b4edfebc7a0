"""The label and its positive classes."""

import streamlit as st

from rarity_core.data.doubts.classes import unmatched_rows
from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.labels import Classes, Positive, classes_of, require_two
from rarity_core.data.scores import counts_of
from rarity_core.messages import InputError, counted
from rarity_core.project.other_data.second_file import present_positive
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.parts import widgets


def class_sizes(draft: Draft, classes: Classes) -> dict[str, str]:
    """Of classes in the kept rows: in cases if a count column is chosen and can be used, and otherwise in rows."""
    try:
        counts = counts_of(draft.kept_rows(), draft.columns.count)
    except InputError:
        counts = None
    unit = "row" if counts is None else "case"
    return {name: counted(size, unit) for name, size in zip(classes.names, classes.sizes(counts), strict=True)}


def _choose_positive(draft: Draft, classes: Classes, positive: Positive) -> None:
    kept = classes_of(draft.kept_rows(), classes.column)
    sizes = class_sizes(draft, kept)
    titles = {name: f"{name} ({sizes.get(name, 'no rows')})" for name in classes.names}
    key = f"positive-{draft.opened.key}-{classes.column}-{hash(tuple(titles.values()))}"
    if len(classes.names) == 2:
        st.selectbox(
            "Positive class",
            classes.names,
            format_func=titles.__getitem__,
            help="The class that you want to find, such as the disease or the fraud.",
            **widgets.bound(key, positive, draft.set_positive),
        )
        return

    def change(chosen: list[str]) -> None:
        draft.set_positive(tuple(name for name in classes.names if name in chosen))

    st.multiselect(
        "Positive class, or several",
        classes.names,
        format_func=titles.__getitem__,
        select_all=False,
        placeholder="Choose one or more",
        help="The classes that you want to find, such as the two latest stages. All the others are negative.",
        **widgets.bound(key, [positive] if isinstance(positive, str) else list(positive), change),
    )


def choose_label(draft: Draft, has_positive: bool = True) -> None:
    """A decision among all the classes has no positive one to choose."""
    table = draft.opened.file_table()
    label = draft.columns.label
    left, right = st.columns(2)
    left.selectbox(
        "True class (the label)",
        list(table.frame.columns),
        0 if label else None,
        placeholder="Choose a column",
        help="The column that says what each case really is.",
        **widgets.bound(f"label-{draft.opened.key}-{bool(label)}", label or None, draft.set_label),
    )
    if not label:
        return
    if doubts := list(unmatched_rows(InUse(table, draft.columns))) if draft.source.join else []:
        raise OpenDoubtsError(doubts)
    classes = require_two(classes_of(table, label))
    if not has_positive and draft.columns.positive:
        return
    is_emptied = draft.columns.positive == () and len(classes.names) > 2
    positive = () if is_emptied else present_positive(classes, draft.columns.positive) or classes.proposed_positive()
    if len(classes.names) == 2 and isinstance(positive, tuple):
        positive = classes.proposed_positive()
    draft.opened.set("columns.positive", positive)
    with right:
        _choose_positive(draft, classes, positive)
    if is_emptied:
        raise InputError("Choose the positive class: the one that you want to find.")
