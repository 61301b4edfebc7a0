"""Asking whether the day or the month comes first, where the dates themselves do not say."""

from dataclasses import replace

import streamlit as st

from rarity_core.data.dates import AmbiguousDatesError, times_of
from rarity_core.messages import InputError
from rarity_core.ui import widgets
from rarity_core.ui.draft import Draft

_ORDERS = {"dmy": "Day first: 03/04 is 3 April", "mdy": "Month first: 03/04 is March 4"}


def _is_ambiguous(draft: Draft, column: str) -> bool:
    try:
        times_of(draft.opened.file_table(), column)
    except InputError as error:
        return isinstance(error, AmbiguousDatesError)
    return False


def ask_date_order(draft: Draft, column: str, place: str = "features") -> None:
    """`place` tells apart two of these questions on one page."""
    order = draft.source.reading.date_order
    if order is None and not draft.opened.cache(
        "is ambiguous", (draft.source, column), lambda: _is_ambiguous(draft, column), keep=2
    ):
        return

    def change(new: str) -> None:
        draft.set_reading(replace(draft.source.reading, date_order=new))

    keywords = widgets.bound(f"date-order-{place}-{draft.opened.key}", order, change)
    st.radio("In these dates", list(_ORDERS), None, _ORDERS.__getitem__, horizontal=True, **keywords)
