"""A column that says when each row occurred."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.table import Table
from rarity_core.messages import InputError, quoted

_DAY = 86_400  # seconds
_IN_NUMBERS = (
    r"^(?P<first>\d{1,2})(?P<mark>[-/.])(?P<second>\d{1,2})[-/.](?P<year>\d{4}|\d{2})(?!\d)[ ,T]*(?P<time>.*)$"
)
_ZONE = r"(?<=\d:\d\d)(\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d|[+-]\d\d)$"
_HAS_YEAR = r"\d{4}|[A-Za-z]{3}[-/ ]\d\d\b"
_UNIX_SECONDS = (3e8, 4e9)  # from 1979 to 2096
_SPREADSHEET_DAYS = (29_221, 54_789)  # from 1980 to 2050
_SPREADSHEET_1970 = 25_569


class AmbiguousDatesError(InputError):
    """Only the user can say whether the day or the month comes first."""


@dataclass(frozen=True, eq=False)
class Times:
    """`values` are days since 1970, or for a plain count such as a step or a year, that count. NaN is a gap."""

    column: str
    values: NDArray[np.float64]
    is_calendar: bool

    def text(self, value: float) -> str:
        return str(np.datetime64(int(np.floor(value)), "D")) if self.is_calendar else f"{value:g}"


def _days(stamps: pd.Series) -> NDArray[np.float64]:
    seconds = stamps.to_numpy(dtype="datetime64[s]")
    return np.where(np.isnat(seconds), np.nan, seconds.astype(np.int64) / _DAY)


def _from_numbers(column: str, numbers: NDArray[np.float64]) -> Times:
    least = np.nanmin(numbers)
    most = np.nanmax(numbers)
    if least >= 19_000_101 and most <= 21_001_231:
        codes, distinct = pd.factorize(numbers)
        days = _days(pd.to_datetime(pd.Series(distinct).map("{:.0f}".format), format="%Y%m%d", errors="coerce"))
        if not np.isnan(days).any():
            return Times(column, np.append(days, np.nan)[codes], True)
    for per_second in (1, 1000):
        if least >= _UNIX_SECONDS[0] * per_second and most <= _UNIX_SECONDS[1] * per_second:
            return Times(column, numbers / per_second / _DAY, True)
    if least >= _SPREADSHEET_DAYS[0] and most <= _SPREADSHEET_DAYS[1]:
        return Times(column, numbers - _SPREADSHEET_1970, True)
    return Times(column, numbers, False)


def _is_day_first(column: str, texts: pd.Series, parts: pd.DataFrame, order: str | None) -> bool:
    if order:
        return order == "dmy"
    first = parts["first"].astype(int)
    second = parts["second"].astype(int)
    texts = texts[parts.index]
    if (first > 12).any() and (second > 12).any():
        raise InputError(
            f"Column {quoted(column)} mixes two orders of day and month: {quoted(texts[first > 12].iloc[0])} and "
            f"{quoted(texts[second > 12].iloc[0])}. Write every date in one way, such as 2025-03-14."
        )
    if (second > 12).any():
        return False
    if (first > 12).any() or (first == second).all() or (parts["mark"] == ".").all():
        return True
    raise AmbiguousDatesError(
        f"In column {quoted(column)}, a date such as {quoted(texts[first != second].iloc[0])} can have its day "
        "or its month first. Say which.",
        "--date-order dmy, or --date-order mdy",
    )


def _from_text(column: str, texts: pd.Series, order: str | None) -> NDArray[np.float64]:
    """NaN for what is no date. A time zone is dropped, so that a day is the day on the clock."""
    if texts.iloc[:1000].str.contains(r"Z$|UTC$|:\d\d(?:\.\d+)? ?[+-]\d\d").any():
        texts = texts.str.replace(_ZONE, "", regex=True)
    days = _days(pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True).dt.tz_localize(None))
    others = texts[np.isnan(days)]
    parts = others.str.extract(_IN_NUMBERS).dropna()
    if len(parts):
        day, month = ("first", "second") if _is_day_first(column, others, parts, order) else ("second", "first")
        year = parts["year"].astype(int)
        year = year.where(year > 99, year + np.where(year < 69, 2000, 1900))
        rewritten = year.astype(str) + "-" + parts[month] + "-" + parts[day] + " " + parts["time"]
        rewritten = rewritten[parts[month].astype(int) <= 12].str.strip()
        days[rewritten.index] = _days(pd.to_datetime(rewritten, format="ISO8601", errors="coerce"))
        others = pd.concat((others.drop(parts.index), rewritten[np.isnan(days[rewritten.index])]))
    others = others[others.str.contains(_HAS_YEAR)]
    if len(others):
        with warnings.catch_warnings(action="ignore"):
            stamps = pd.to_datetime(others, format="mixed", errors="coerce", utc=True)
        days[others.index] = _days(stamps.dt.tz_localize(None))
    return days


def times_of(table: Table, column: str) -> Times:
    column = table.real_name(column)
    values = table.column(column)
    if not values.count():
        raise InputError(f"Column {quoted(column)} is empty, so it holds no dates.")
    if pd.api.types.is_numeric_dtype(values):
        return _from_numbers(column, table.numbers(column))
    codes, distinct = pd.factorize(values)
    days = _from_text(column, pd.Series(distinct, dtype="str"), table.options.date_order)
    if len(wrong := np.flatnonzero(np.isnan(days))):
        row = table.frame.index[int(np.argmax(codes == wrong[0]))]
        raise InputError(
            f"Column {quoted(column)} has {quoted(distinct[wrong[0]])} in row {row}, which is not a date. "
            "Write dates as 2025-03-14 or 14/03/2025, or declare that value missing."
        )
    return Times(column, np.append(days, np.nan)[codes], True)
