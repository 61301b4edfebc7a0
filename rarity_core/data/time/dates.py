"""A column that says when each row occurred."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.columns import is_date, words
from rarity_core.data.doubts.doubt import Answer, Doubt, OpenDoubtsError
from rarity_core.data.table import Table
from rarity_core.data.time.clock import Floats, split_off_times, without_times
from rarity_core.data.time.date_formats import (
    DAY,
    days_of,
    distinct_days,
    likely_formats,
    may_lack_year,
    order_of,
    possible_formats,
    reading_all,
    sample_of,
)
from rarity_core.messages import InputError, Note, quoted

Step = Literal["day", "month", "year"]
_UNIX_SECONDS = (3e8, 4e9)  # from 1979 to 2096
_UNIX_UNITS = {"seconds": 1, "milliseconds": 1e3, "microseconds": 1e6, "nanoseconds": 1e9}
_SPREADSHEET_DAYS = (29_221, 54_789)  # from 1980 to 2050
_SPREADSHEET_1970 = 25_569
_USUAL_CLOCK = r"(?<=%[dmYy])(?: at)?[ ,:_T]+%[HI]:%M[^dYy]*$"
_HEADING = re.compile(r"\b(date|datetime|day|month|period|time|timestamp|ts|dt|yyyymm(dd)?)\b|\b\w+ed at$")


class UnreadDatesError(InputError):
    """Some cells are not dates in the column's format, or it has none that is known."""


@dataclass(frozen=True, eq=False)
class Times:
    """`values` are days since 1970, or for a plain count such as a step, that count. NaN is a gap."""

    column: str
    values: NDArray[np.float64]
    is_calendar: bool
    step: Step = "day"  # the shortest period that the dates tell apart
    notes: tuple[Note, ...] = ()
    offsets: frozenset[float] = frozenset()  # from UTC, in seconds, of the clock that `values` are on, if it is known

    def text(self, value: float) -> str:
        return str(np.datetime64(int(np.floor(value)), "D")) if self.is_calendar else f"{value:g}"


def _cells(table: Table, column: str) -> pd.Series:
    """The filled cells. Digits are numbers, even where the table keeps them as text."""
    cells = table.column(column).dropna()
    if not pd.api.types.is_numeric_dtype(cells) and sample_of(cells).str.isdigit().all() and cells.str.isdigit().all():
        return cells.astype(float)
    return cells


def _formats(table: Table, column: str) -> tuple[list[str], bool]:
    """The formats that the column may be in, and whether one is clearly right.

    Rows that were filtered or held out still show how the dates are written.
    """
    if table.options.date_format:
        return [table.options.date_format], True
    cells = _cells(table, column)
    formats = possible_formats(cells, table.options.date_order)
    if len(formats) < 2 and all("%Y" in each or "%d" in each for each in formats):
        return formats, True
    days = distinct_days(cells)
    if not (fitting := reading_all(days, formats)):
        return formats[:1], True  # reading the column then names the cell at fault
    if table.whole is not None and column in table.whole.frame:
        all_days = distinct_days(_cells(table.whole, column))
        if shared := reading_all(all_days, fitting):
            days, fitting = all_days, shared
    formats = likely_formats(days, fitting)
    formats = [each for each in formats if not may_lack_year(days, each)] or formats
    return formats, len(formats) == 1 and not may_lack_year(days, formats[0])


def _step(date_format: str) -> Step:
    if re.search("%[djUVW]", date_format):
        return "day"
    return "month" if "m" in order_of(date_format) else "year"


def _in_words(days: float, date_format: str) -> str:
    date = pd.Timestamp(np.datetime64(int(np.floor(days)), "D"))
    parts = (str(date.day), date.month_name(), str(date.year))
    return " ".join(parts[("day", "month", "year").index(_step(date_format)) :])


def _written(table: Table, column: str, place: int) -> str:
    """The cell at this place among the filled ones."""
    return str(table.column(column).dropna().iloc[place]).removesuffix(".0")


def _doubt(table: Table, column: str, formats: list[str]) -> Doubt:
    cells = _cells(table, column)
    readings = np.array([_read(column, cells, each).values for each in formats])
    is_read = ~np.isnan(readings).any(axis=0)
    place = int(np.argmax(is_read.astype(int) + (is_read & (readings[0] != readings[-1]))))
    cell = quoted(_written(table, column, place))
    meanings = [_in_words(days, each) for days, each in zip(readings[:, place], formats, strict=True)]
    orders = list(map(order_of, formats))
    if sorted(orders) == ["dmy", "mdy"]:
        answers = [
            Answer.of(f"{'Day' if order == 'dmy' else 'Month'} first: {meaning}", "source.reading.date_order", order)
            for order, meaning in zip(orders, meanings, strict=True)
        ]
        seen = f"In {quoted(column)}, a date such as {cell} can have its day or its month first."
        return Doubt("date_order", column, seen, tuple(answers))
    answers = [
        Answer.of(f"It is {meaning}", "source.reading.date_format", each)
        for each, meaning in zip(formats, meanings, strict=True)
    ]
    seen = f"In {quoted(column)}, a date such as {cell} can be read in more than one way."
    if all("d" not in order for order in orders):
        seen += " If it is a day and a month, add the year to the dates in the file."
    return Doubt("date_format", column, seen, tuple(answers))


def date_doubt(table: Table, column: str) -> Doubt | None:
    column = table.real_name(column)
    if not table.column(column).count():
        return None
    formats, is_clear = _formats(table, column)
    return None if is_clear else _doubt(table, column, formats)


def _read(column: str, cells: pd.Series, date_format: str) -> Times:
    """Where many rows share a date, it is read once."""
    sample = sample_of(cells)
    if len(sample) == len(cells) or sample.nunique() > 0.98 * len(sample):
        return _read_each(column, cells, date_format)
    codes, distinct = pd.factorize(cells)
    times = _read_each(column, pd.Series(distinct), date_format)
    return replace(times, values=times.values[codes])


def _read_each(column: str, cells: pd.Series, date_format: str) -> Times:
    """Times of one place stay as its clock shows them. Those of several places are all turned into UTC."""
    day_format = re.sub(_USUAL_CLOCK, "", date_format)
    if not re.search("%[YyG]", day_format) or re.search("%[zZ]", day_format):
        raise UnreadDatesError(
            f"{quoted(date_format)} cannot be the format of the dates. It needs a year, as in %d/%m/%Y, "
            "and a zone can only follow a time such as %H:%M.",
            "date_format",
        )
    is_whole = pd.api.types.is_numeric_dtype(cells) or re.search("%[HI]", day_format)
    clocks = without_times(cells) if is_whole else split_off_times(cells)
    days = days_of(clocks.days, day_format)
    times = Times(column, days + clocks.seconds / DAY, True, _step(date_format))
    if clocks.is_one_place or np.isnan(times.values).any():
        return replace(times, offsets=frozenset(zone.offset for zone in clocks.zones if zone.offset is not None))
    try:
        seconds = clocks.seconds_in_utc()
    except InputError as error:
        raise InputError(f"{quoted(column)} cannot be used as dates. {error}") from None
    note = Note("dates_in_utc", f"The times in {quoted(column)} are in several zones, so all are turned into UTC.")
    return replace(times, values=(np.round(days * DAY) + seconds) / DAY, notes=(note,), offsets=frozenset([0]))


def _counted(column: str, numbers: Floats) -> Times:
    """Numbers that count time from some start."""
    least = numbers.min()
    most = numbers.max()
    for unit, per_second in _UNIX_UNITS.items():
        if least >= _UNIX_SECONDS[0] * per_second and most <= _UNIX_SECONDS[1] * per_second:
            note = Note("dates_in_utc", f"{quoted(column)} is read as Unix {unit}, with days in UTC.")
            return Times(column, numbers / per_second / DAY, True, notes=(note,), offsets=frozenset([0]))
    if least >= _SPREADSHEET_DAYS[0] and most <= _SPREADSHEET_DAYS[1]:
        return Times(column, numbers - _SPREADSHEET_1970, True)
    return Times(column, numbers, False)


def _unread(table: Table, column: str, is_read: NDArray[np.bool_]) -> InputError:
    place = int(np.argmin(is_read))
    row = table.column(column).dropna().index[place]
    found = f"Column {quoted(column)} has {quoted(_written(table, column, place))} in row {row}, which is not a date"
    if stated := table.options.date_format:
        way_out = "Correct the format, or declare that value missing."
        return UnreadDatesError(f"{found} in the format {quoted(stated)}. {way_out}", "date_format")
    if is_read.any():
        like = quoted(_written(table, column, int(np.argmax(is_read))))
        return InputError(f"{found} like {like}. Write every date in one way, or declare that value missing.")
    way_out = "State how the dates are written, such as %d/%m/%Y for 14/03/2025."
    return UnreadDatesError(f"{found} in any usual format. {way_out}", "date_format")


def times_of(table: Table, column: str) -> Times:
    column = table.real_name(column)
    is_filled = table.column(column).notna().to_numpy()
    cells = _cells(table, column)
    if cells.empty:
        raise InputError(f"Column {quoted(column)} is empty, so it holds no dates.")
    formats, is_clear = _formats(table, column)
    if not is_clear:
        raise OpenDoubtsError([_doubt(table, column, formats)])
    if formats:
        times = _read(column, cells, formats[0])
    elif pd.api.types.is_numeric_dtype(cells):
        times = _counted(column, cells.to_numpy(dtype=float))
    elif table.looks_numeric(column):
        times = _counted(column, table.numbers(column)[is_filled])  # or a refusal, which names the cell at fault
    else:
        raise _unread(table, column, np.zeros(len(cells), dtype=bool))
    if np.isnan(times.values).any():
        raise _unread(table, column, ~np.isnan(times.values))
    if formats and not table.options.date_format and not formats[0].startswith("%Y-"):
        times = replace(times, notes=(_note_on_format(table, times, formats[0]), *times.notes))
    values = np.full(len(table.frame), np.nan)
    values[is_filled] = times.values
    return replace(times, values=values)


def times_for_folds(table: Table, column: str) -> Times:
    """For putting rows in order. A column of years stays a count, so that a gap of 1 is one year."""
    times = times_of(table, column)
    if times.step != "year":
        return times
    return Times(times.column, 1970 + np.round(times.values / 365.25), False)


def _note_on_format(table: Table, times: Times, date_format: str) -> Note:
    """Of the latest date, so that the order of the rows does not matter."""
    place = int(np.argmax(times.values))
    cell = quoted(_written(table, times.column, place))
    meaning = _in_words(times.values[place], date_format)
    return Note("dates_read", f"In {quoted(times.column)}, {cell} is read as {meaning}.")


def _is_in_stated_format(table: Table, column: str) -> bool:
    stated = table.options.date_format
    sample = sample_of(_cells(table, column))
    return bool(stated and len(sample) and not np.isnan(_read(column, sample, stated).values).all())


def for_other_dates(table: Table, column: str) -> Table:
    """The stated format is that of the rows' own date. A date of birth, say, may be written in another."""
    if table.options.date_format is None or _is_in_stated_format(table, column):
        return table
    return replace(table, options=replace(table.options, date_format=None))


def holds_dates(table: Table, column: str) -> bool:
    """Numbers such as 202410 count only under a heading that speaks of time, or in the stated format."""
    column = table.real_name(column)
    if is_date(table, column) or (table.options.date_format and _is_in_stated_format(table, column)):
        return True
    if not _HEADING.search(words(column)):
        return False
    sample = sample_of(_cells(table, column))
    if sample.empty:
        return False
    is_numeric = pd.api.types.is_numeric_dtype(sample)
    return bool(possible_formats(sample, None)) or (is_numeric and _counted(column, sample.to_numpy()).is_calendar)


def typed_span(table: Table, times: Times, typed: str) -> tuple[float, float] | None:
    """The first moment and the last that a typed date covers: a time, a day, a month or a year.

    It is written as the column's cells are, or in any way that leaves no doubt. None if it is no date.
    """
    is_number = re.fullmatch(r"\d+(\.\d+)?", typed) is not None
    cells = pd.Series([float(typed) if is_number else typed])
    day = distinct_days(cells)
    alone = likely_formats(day, possible_formats(day, table.options.date_order))
    is_clear = len(alone) == 1 and not may_lack_year(day, alone[0])
    for date_format in (*_formats(table, times.column)[0], *(alone if is_clear else ())):
        limit = _read(times.column, cells, date_format)
        if not np.isnan(limit.values[0]):
            has_time = ":" in typed or (is_number and "%H" in date_format)
            break
    else:
        if not (is_number and (limit := _counted(times.column, cells.to_numpy())).is_calendar):
            return None
        has_time = bool(limit.offsets) or limit.values[0] % 1 != 0
    start = float(limit.values[0])
    if not limit.offsets <= times.offsets:
        if len(times.offsets) != 1:
            raise InputError(
                f"Write {quoted(typed)} without its zone, as the clock in {quoted(times.column)} shows it."
            )
        start += (min(times.offsets) - min(limit.offsets)) / DAY
    if has_time or start % 1:
        end = start + 1 / DAY
    else:
        period = np.datetime64(int(start), "D").astype(f"datetime64[{limit.step[0].upper()}]")
        end = float((period + 1).astype("datetime64[D]").astype(np.int64))
    margin = 0.00001 / DAY  # for the rounding of a time to a fraction of a day
    return start - margin, end - margin
