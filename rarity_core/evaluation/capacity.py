"""The reviews that a team can do in each day, week or month, and how far down a score's ranking they reach."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rarity_core.cache import Cache
from rarity_core.data.scores import Scores
from rarity_core.data.segments import Cut
from rarity_core.data.time.calendars import Calendar, Calendars, Period, days_with_rows, period_starts
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.sweep import Counts, Floats, Sweep, sweep_of
from rarity_core.messages import counted

Within = Literal["always", "average"]
WITHIN: tuple[Within, ...] = ("always", "average")
ROUNDING = 1 + 1e-12  # a sum of weights may pass a capacity by this factor, and still be within it
_IDLE = 0.01  # a period with no more than this share of a usual one's cases was not worked


@dataclass(frozen=True)
class Capacity:
    reviews: int
    period: Period

    @property
    def text(self) -> str:
        return f"{counted(self.reviews, 'review')} a {self.period}"

    def limit_text(self, within: Within) -> str:
        alerts = f"at most {counted(self.reviews, 'alert')}"
        if within == "average":
            return f"{alerts} a {self.period} on average"
        return f"{alerts} {'on' if self.period == 'day' else 'in'} any {self.period}"


@dataclass(frozen=True)
class CapacityLimit(Constraint):
    """A capacity as a limit on one score's alerts in all. It counts those observed, whatever prevalence is assumed."""

    words: str = ""

    @property
    def text(self) -> str:
        return self.words

    def holds(self, counts: Counts, assumptions: Assumptions) -> NDArray[np.bool_]:
        return counts.tp + counts.fp <= self.value


def _first_left_out(keys: Floats, mass: Floats | None, reviews: int) -> float:
    """Of one period: the best key that does not fit. Keys fall as the suspicion rises, and NaN says that all fit."""
    if mass is None or not len(keys):
        return float(np.partition(keys, reviews)[reviews]) if len(keys) > reviews else math.nan
    sweep = sweep_of(Scores("", keys, np.zeros(len(keys), dtype=bool), lower=True, counts=mass))
    row = sweep.row_flagging(reviews * ROUNDING) + 1
    return float(sweep.thresholds[row]) if row < len(sweep) else math.nan


@dataclass(frozen=True, eq=False)
class Workload:
    """One score's rows, by day, week or month."""

    all_scores: Scores
    calendars: Calendars
    calendar: Calendar
    cache: Cache = field(default_factory=Cache)

    @cached_property
    def _dated(self) -> NDArray[np.bool_]:
        """Which of the table's rows have both the score and a period."""
        has_period = self.calendar.of_rows >= 0
        return has_period if self.all_scores.kept is None else has_period & self.all_scores.kept

    @cached_property
    def scores(self) -> Scores:
        """The rows that lie in a period."""
        return self.all_scores.among(self._dated) if self.calendar.undated else self.all_scores

    @cached_property
    def of_rows(self) -> NDArray[np.int16]:
        """The period of each of `scores`."""
        return self.calendar.of_rows if self._dated.all() else self.calendar.of_rows[self._dated]

    def sums(self, rows: NDArray[np.bool_] | slice, values: Floats | None) -> Floats:
        """For each period, the sum of the values in these rows. Without values, each row counts as 1."""
        values = None if values is None else values[rows]
        return np.bincount(self.of_rows[rows], values, len(self.calendar.starts)).astype(float)

    def at(self, threshold: Cut, reviews: int | None = None) -> "Workload":
        """One whose rows tell what this threshold flags, and the `top`. Those of a large file are counted again."""
        return self

    def alerts(self, threshold: Cut) -> Floats:
        return self.sums(self.scores.flagged(threshold), self.scores.mass)

    @cached_property
    def cases(self) -> Floats:
        return self.sums(slice(None), self.scores.mass)

    @cached_property
    def is_worked(self) -> NDArray[np.bool_]:
        """Not a weekend without rows, a day whose labels are still to come, or one with only a misdated row."""
        rising = np.sort(self.cases)
        usual = rising[np.searchsorted(rising.cumsum(), rising.sum() / 2)]  # that of the middle case
        return self.cases > _IDLE * usual

    @property
    def worked(self) -> int:
        return int(self.is_worked.sum())

    @cached_property
    def length(self) -> float:
        """The time that was worked, in periods. The first and the last count by their share of a whole one's days."""
        if self.worked < 3 or self.calendar.period == "day":
            return self.worked
        days, _ = days_with_rows(self.calendars.times.values[self._dated])
        places = np.searchsorted(self.calendar.starts.astype(np.int64), period_starts(days, self.calendar.period))
        first, *inner, last = np.bincount(places, minlength=len(self.cases))[self.is_worked].tolist()
        return float(len(inner) + min(1, first / min(inner)) + min(1, last / min(inner)))

    @property
    def _keys(self) -> Floats:
        return self.scores.values if self.scores.lower else -self.scores.values

    def limits(self, reviews: int) -> Floats:
        """For each period, the best key that does not fit."""

        def limits() -> Floats:
            keys = self._keys
            mass = self.scores.mass
            ends = self.sums(slice(None), None).astype(np.intp).cumsum()
            parts = np.split(np.argsort(self.of_rows, kind="stable"), ends[:-1])
            found = [_first_left_out(keys[rows], None if mass is None else mass[rows], reviews) for rows in parts]
            return np.array(found)

        return self.cache("limits", reviews, limits, keep=3)

    def top(self, reviews: int) -> NDArray[np.bool_]:
        """The most suspect rows of each period. A tie at the end of a period's top is left out."""
        return ~(self._keys >= self.limits(reviews)[self.of_rows])

    def last_row(self, sweep: Sweep, reviews: int, within: Within) -> int:
        """The row of the score's sweep that flags most within the capacity. Every earlier row is within it too."""
        if within == "average":
            return sweep.row_flagging(reviews * self.length * ROUNDING)
        too_many = float(np.fmin.reduce(self.limits(reviews)))
        if math.isnan(too_many):
            return len(sweep) - 1
        return sweep.row_at(too_many if sweep.lower else -too_many) - 1

    def limit(self, sweep: Sweep, capacity: Capacity, within: Within) -> CapacityLimit:
        row = self.last_row(sweep, capacity.reviews, within)
        return CapacityLimit("flagged", False, float(sweep.tp[row] + sweep.fp[row]), capacity.limit_text(within))
