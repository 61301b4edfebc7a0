"""The days, weeks or months that a table's rows fall into."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rarity_core.cache import Cache
from rarity_core.data.time.dates import Times
from rarity_core.messages import InputError, Note, counted, joined, quoted

Period = Literal["day", "week", "month", "year"]
PERIODS: tuple[Period, ...] = ("day", "week", "month", "year")
MOST_PERIODS = 5_000
_THURSDAY = 3  # the weekday of 1 January 1970, with Monday as 0
_SHORTEST_WIDE_GAP = 31  # days
_AGES = 50 * 365  # days. A date so far from the rest, such as 9999-12-31, stands for "none"
_MOST_PLACEHOLDERS = 3
Days = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Calendar:
    """Every period from the first date to the last, also those without a row."""

    period: Period
    starts: NDArray[np.datetime64]
    of_rows: NDArray[np.int16]  # for each row of the table; -1 without a date, or with a stray one
    is_partial: NDArray[np.bool_]  # the data begin or end inside it

    @property
    def undated(self) -> int:
        return int(np.count_nonzero(self.of_rows < 0))


def period_starts(days: Days, period: Period) -> Days:
    """Weeks start on Monday."""
    if period == "week":
        return days - (days + _THURSDAY) % 7
    unit = {"day": "D", "month": "M", "year": "Y"}[period]
    return days.astype("datetime64[D]").astype(f"datetime64[{unit}]").astype("datetime64[D]").astype(np.int64)


def days_with_rows(
    values: NDArray[np.float64], row_sizes: NDArray[np.float64] | None = None
) -> tuple[Days, NDArray[np.intp]]:
    """Each day that occurs, in order, with its number of rows."""
    days = np.floor(values[~np.isnan(values)]).astype(np.int64)
    weights = None if row_sizes is None else row_sizes[~np.isnan(values)]
    sizes = np.bincount(days - days.min(), weights).astype(np.intp)
    present = np.flatnonzero(sizes)
    return present + days.min(), sizes[present]


def _without_strays(days: Days, sizes: NDArray[np.intp]) -> Days:
    """A stray lies at either end, among the outermost 1% of the rows, beyond a gap ten times any among the others.

    So does a placeholder, however many rows have it.
    """
    gaps = np.diff(days)
    rows_before = sizes.cumsum()[:-1]
    days_before = np.arange(1, len(days))
    few = np.ceil(sizes.sum() / 100) if sizes.sum() >= 20 else 0
    is_early = rows_before <= few
    is_late = sizes.sum() - rows_before <= few
    usual = gaps[~is_early & ~is_late & (gaps < _AGES)]
    is_wide = gaps > max(_SHORTEST_WIDE_GAP, 10 * usual.max(initial=0))
    placeholders = min(_MOST_PLACEHOLDERS, (len(days) - 1) // 2)
    ends_early = (is_early & is_wide) | ((gaps >= _AGES) & (days_before <= placeholders) & ~is_late)
    starts_late = (is_late & is_wide) | ((gaps >= _AGES) & (days_before[::-1] <= placeholders) & ~is_early)
    return days[days_before[ends_early].max(initial=0) : days_before[starts_late].min(initial=len(days))]


@dataclass(frozen=True, eq=False)
class Calendars:
    """Those of one column of dates. A few dates that lie far from all the others are in none of their periods."""

    times: Times
    row_sizes: NDArray[np.float64] | None = None  # if the rows are pools
    cache: Cache = field(default_factory=Cache)

    def _rows(self, chosen: NDArray[np.bool_]) -> int:
        return int(np.count_nonzero(chosen) if self.row_sizes is None else self.row_sizes[chosen].sum())

    @cached_property
    def span(self) -> tuple[int, int]:
        """The first day and the last."""
        days = _without_strays(*days_with_rows(self.times.values, self.row_sizes))
        return int(days[0]), int(days[-1])

    @property
    def proposed_period(self) -> Period:
        first, last = self.span
        if self.times.step != "day":
            return self.times.step
        if last - first <= 62:
            return "day"
        return "week" if last - first <= 730 else "month"

    @cached_property
    def periods(self) -> tuple[Period, ...]:
        """Those that the dates tell apart, and of which there are not too many."""
        days = np.arange(self.span[0], self.span[1] + 1)
        possible = PERIODS[:3] if self.times.step == "day" else (self.times.step,)
        return tuple(each for each in possible if np.count_nonzero(np.diff(period_starts(days, each))) < MOST_PERIODS)

    def of(self, period: Period | None) -> Calendar:
        period = period or self.proposed_period
        return self.cache("calendar", period, lambda: self._calendar(period), keep=len(PERIODS))

    def _refusal(self, period: Period) -> InputError:
        column = self.times.column
        step = self.times.step
        if step == "day" and period == "year":
            return InputError(f"The days in {quoted(column)} are counted by day, week or month.", {"period": "month"})
        if step not in ("day", period):
            return InputError(f"{quoted(column)} holds {step}s, so it cannot be counted by {period}.", {"period": step})
        first, last = map(self.times.text, self.span)
        runs = f"{quoted(column)} runs from {first} to {last}: more than {MOST_PERIODS:,} {period}s."
        if self.periods:
            return InputError(f"{runs} Choose a longer period.", {"period": self.periods[0]})
        advice = "Correct the dates at the ends, or declare them missing."
        return InputError(f"{runs} {advice}", {"missing_in": {column: "DATE"}})

    def _calendar(self, period: Period) -> Calendar:
        if period not in self.periods:
            raise self._refusal(period)
        first, last = self.span
        starts, of_days = np.unique(period_starts(np.arange(first, last + 1), period), return_inverse=True)
        values = self.times.values
        places = np.where((values >= first) & (values < last + 1), values - first, -1).astype(np.int32)
        is_partial = np.zeros(len(starts), dtype=bool)
        if self.times.step == "day":
            is_partial[0] = starts[0] < first
            is_partial[-1] |= period_starts(np.array([last + 1]), period)[0] == starts[-1]
        of_rows = np.append(of_days, -1).astype(np.int16)[places]
        return Calendar(period, starts.astype("datetime64[D]"), of_rows, is_partial)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        values = self.times.values
        counted_so = "Such rows count in the totals, and in no period."
        notes = []
        if undated := self._rows(np.isnan(values)):
            notes.append(Note("undated_rows", f"The date is missing in {counted(undated, 'row')}. {counted_so}"))
        is_stray = (values < self.span[0]) | (values >= self.span[1] + 1)
        strays = values[is_stray]
        if len(strays):
            dates = joined([self.times.text(day) for day in np.unique(np.floor(strays))], 3)
            rows = counted(self._rows(is_stray), "row")
            text = f"In {rows} the date lies far from all the others: {dates}. {counted_so}"
            notes.append(Note("stray_dates", text))
        return tuple(notes)
