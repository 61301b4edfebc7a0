"""How a column's dates are written: asked only if the dates do not say, and shown once the user has said it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from rarity_core.cache import Cache
from rarity_core.data.doubts.doubt import Doubt
from rarity_core.data.table import Table
from rarity_core.data.time.dates import UnreadDatesError, date_doubt, for_other_dates, times_of
from rarity_core.messages import InputError
from rarity_core.project.doubts import give_answer
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.parts import widgets
from rarity_core.ui.parts.doubts import ask

_ORDERS = {"dmy": "Day first: 03/04 is 3 April", "mdy": "Month first: 03/04 is March 4"}
_CODES = (
    "`%Y` is the year, as in 2025, and `%y` as in 25. `%m` is the month's number, and `%b` its name. `%d` is the day, "
    "`%H` the hour and `%M` the minute. Type other signs as they stand. An empty box has the format recognised."
)


def _lacks_format(table: Table, column: str, takes_counts: bool) -> bool:
    try:
        return not (times_of(table, column).is_calendar or takes_counts)
    except InputError as error:
        return isinstance(error, UnreadDatesError)


def ask_date_order(draft: Draft, column: str, place: str = "features") -> None:
    """`place` tells apart two of these controls on one page."""
    reading = draft.source.reading
    table = draft.opened.file_table()
    key = f"{place}-{draft.opened.key}"

    def change(**fields: str | None) -> None:
        draft.set_reading(replace(draft.source.reading, **fields))  # type: ignore[arg-type]

    def look() -> tuple[Doubt | None, bool]:
        if place != "filter":
            return None, _lacks_format(table, column, takes_counts=place == "features")
        dated = for_other_dates(table, column)
        return date_doubt(dated, column), _lacks_format(dated, column, takes_counts=True)

    doubt, lacks_format = draft.opened.cache("dates lack", (draft.source, column, place), look, keep=2)
    if doubt:  # a column that is only being picked for a filter is not yet among the page's questions
        ask([replace(doubt, code="filter")], partial(give_answer, draft.opened))
    if reading.date_order:
        keywords = widgets.bound(f"date-order-{key}", reading.date_order, lambda new: change(date_order=new))
        st.radio("In these dates", list(_ORDERS), None, _ORDERS.__getitem__, horizontal=True, **keywords)
    if reading.date_format or lacks_format:
        _format_box(key, reading.date_format, lambda new: change(date_format=new))


def _format_box(key: str, stated: str | None, change: Callable[[str | None], object]) -> None:
    keywords = widgets.bound(f"date-format-{key}", stated or "", lambda new: change(new.strip() or None))
    st.text_input(
        "Format of the dates", placeholder="Such as %d/%m/%Y for 14/03/2025", help=_CODES, width=320, **keywords
    )


def ask_date_format(key: str, table: Table, column: str, change: Callable[[str | None], object], cache: Cache) -> None:
    """Of a second file."""

    def lacks_format() -> bool:
        return _lacks_format(for_other_dates(table, column), column, takes_counts=True)

    if table.options.date_format or cache("second dates lack", (table, column), lacks_format):
        _format_box(key, table.options.date_format, change)
