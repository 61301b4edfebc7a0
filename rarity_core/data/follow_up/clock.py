"""The length of each row's follow-up, from a column of durations or from two columns of dates, and its unit."""

import re
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.columns import is_date, words
from rarity_core.data.table import Table
from rarity_core.data.time.dates import times_of
from rarity_core.messages import InputError, Note, counted, quoted

TimeUnit = Literal["hours", "days", "weeks", "months", "years"]
TIME_UNITS: tuple[TimeUnit, ...] = get_args(TimeUnit)
DAYS_IN: dict[str, float] = {"hours": 1 / 24, "days": 1, "weeks": 7, "months": 365.25 / 12, "years": 365.25}
_IN_HEADING: dict[TimeUnit, str] = {
    "hours": "hours?|hrs",
    "days": "days?",
    "weeks": "weeks?|wks",
    "months": "months?|mos|mths",
    "years": "years?|yrs?",
}


def unit_in_heading(heading: str) -> TimeUnit | None:
    """As in "OS_months" or "Follow-up (days)"."""
    found = [unit for unit, pattern in _IN_HEADING.items() if re.search(rf"\b({pattern})\b", words(heading))]
    return found[0] if len(found) == 1 else None


def time_text(time: float, unit: str | None) -> str:
    """Such as "5 years", or "time 60" without a unit. Days that make whole years are given as years."""
    years = round(time / DAYS_IN["years"])
    if unit == "days" and years and abs(time - years * DAYS_IN["years"]) < 1:
        return counted(years, "year")
    number = f"{time:,.6g}" if time < 1e6 else f"{time:,.0f}"
    if unit is None:
        return f"time {number}"
    return f"{number} {unit.removesuffix('s') if time == 1 else unit}"


def _refuse_rows(table: Table, is_wrong: NDArray[np.bool_], problem: str) -> None:
    if len(rows := np.flatnonzero(is_wrong)):
        more = f" and {counted(len(rows) - 1, 'more row')}" if len(rows) > 1 else ""
        raise InputError(
            f"{problem} in row {table.frame.index[rows[0]]}{more}. Correct that or, if it is a code, declare it "
            "missing.",
            "missing_in",
        )


def _between_dates(table: Table, start: str, end: str, unit: str) -> tuple[NDArray[np.float64], tuple[Note, ...]]:
    first, last = times_of(table, start), times_of(table, end)
    for dates in (first, last):
        if not dates.is_calendar:
            raise InputError(
                f"With a start of follow-up, both columns must hold dates, but {quoted(dates.column)} holds plain "
                "numbers. If those are the length of follow-up, leave out the start. Or state how they are written.",
                "date_format",
            )
    days = last.values - first.values
    _refuse_rows(table, days < 0, f"Follow-up cannot be negative, but {quoted(end)} is before {quoted(start)}")
    return days / DAYS_IN[unit], (*first.notes, *last.notes)


def durations(
    table: Table, column: str, start: str | None, unit: str | None
) -> tuple[NDArray[np.float64], tuple[Note, ...]]:
    """With notes on how they were read. NaN is a gap."""
    if start:
        return _between_dates(table, start, column, unit or "days")
    if is_date(table, column):
        raise InputError(
            f"{quoted(column)} holds dates. Name the column of dates on which follow-up started, too.", "time_start"
        )
    notes = table.notes_on([column])
    if any(note.code == "limits_ranked" for note in notes):
        raise InputError(
            f'{quoted(column)} holds limits such as ">60". Give each time as a number, and let the label say whether '
            "it was censored."
        )
    times = table.numbers(column)
    _refuse_rows(table, times < 0, f"Follow-up cannot be negative, but {quoted(column)} is below 0")
    _refuse_rows(table, np.isinf(times), f"{quoted(column)} is infinite")
    return times, notes
