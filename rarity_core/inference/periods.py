"""A threshold by day, week or month: its counts and money, whether they drift, and the periods over a capacity."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.dates import Times
from rarity_core.data.scores import Scores
from rarity_core.evaluation.sweep import Counts, Floats, Rows, money_of, priced, sweep_of
from rarity_core.inference.design import covariance_of_sums, mass_of, sums_by
from rarity_core.inference.estimate import json_number
from rarity_core.inference.paired import holm
from rarity_core.inference.table_intervals import cells_of
from rarity_core.messages import InputError, quoted

Period = Literal["day", "week", "month"]
PERIODS: tuple[Period, ...] = ("day", "week", "month")
MOST_PERIODS = 5_000
_THURSDAY = 3  # the weekday of 1 January 1970, with Monday as 0
_CELLS = ("tp", "fp", "fn", "tn")


@dataclass(frozen=True, eq=False)
class Calendar:
    """Every period from the first date to the last, also those without a row."""

    period: Period
    starts: NDArray[np.datetime64]
    of_rows: NDArray[np.int16]  # for each row of the table; -1 without a date
    is_partial: NDArray[np.bool_]  # the data begin or end inside it

    @property
    def undated(self) -> int:
        return int(np.count_nonzero(self.of_rows < 0))


def proposed_period(times: Times) -> Period:
    days = np.nanmax(times.values) - np.nanmin(times.values)
    if days <= 62:
        return "day"
    return "week" if days <= 730 else "month"


def _starts(days: NDArray[np.int64], period: Period) -> NDArray[np.int64]:
    if period == "week":
        return days - (days + _THURSDAY) % 7
    if period == "month":
        return days.astype("datetime64[D]").astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    return days


def calendar_of(times: Times, period: Period | None) -> Calendar:
    """Weeks start on Monday."""
    period = period or proposed_period(times)
    first = math.floor(np.nanmin(times.values))
    last = math.floor(np.nanmax(times.values))
    starts, of_days = np.unique(_starts(np.arange(first, last + 1), period), return_inverse=True)
    if len(starts) > MOST_PERIODS:
        raise InputError(
            f"{quoted(times.column)} runs from {times.text(first)} to {times.text(last)}: more than {MOST_PERIODS:,} "
            f"{period}s. Choose a longer period, or correct the dates at the ends.",
            "--period month",
        )
    places = np.nan_to_num(times.values - first, nan=-1).astype(np.int32)
    is_partial = np.zeros(len(starts), dtype=bool)
    is_partial[0] = starts[0] < first
    is_partial[-1] |= _starts(np.array([last + 1]), period)[0] == starts[-1]
    return Calendar(period, starts.astype("datetime64[D]"), np.append(of_days, -1).astype(np.int16)[places], is_partial)


def _cell_dict(values: Any) -> dict[str, float]:
    return {
        cell: int(value) if float(value).is_integer() else float(value)
        for cell, value in zip(_CELLS, values, strict=True)
    }


def counts_from(cells: Floats, money: Floats | None) -> Counts:
    """From arrays whose last axis has the four cells."""
    counts = Counts(*cells.T)
    return counts if money is None else priced(counts, money.T[0], money.T[2])


@dataclass(frozen=True)
class Trend:
    """A share in the earliest and in the latest third of the periods, with the test of a straight trend over all."""

    key: str
    early: float
    late: float
    p: float
    holm_p: float = math.nan

    def to_dict(self) -> dict[str, Any]:
        return {name: json_number(getattr(self, name)) for name in ("early", "late", "p", "holm_p")}


@dataclass(frozen=True, eq=False)
class Capacity:
    """The threshold beside flagging the top of each period. A tie at the end of a period's top is left out."""

    reviews: int
    is_over: NDArray[np.bool_]
    excess: float  # alerts beyond the capacity, in all
    top_cells: Floats
    top_amounts: Floats | None
    safe_threshold: float | None  # it flags most without passing the capacity in any period

    @property
    def periods_over(self) -> int:
        return int(self.is_over.sum())

    def to_dict(self) -> dict[str, Any]:
        top = {"counts": _cell_dict(self.top_cells)}
        if self.top_amounts is not None:
            top["amounts"] = _cell_dict(self.top_amounts)
        return {
            "reviews": self.reviews,
            "periods_over": self.periods_over,
            "alerts_over": self.excess,
            "safe_threshold": json_number(self.safe_threshold),
            "top_each_period": top,
        }


@dataclass(frozen=True, eq=False)
class Periods:
    """`cells` and `amounts` have a line for each period, and TP, FP, FN and TN across."""

    calendar: Calendar
    cells: Floats
    amounts: Floats | None
    trends: tuple[Trend, ...]
    capacity: Capacity | None

    @property
    def counts(self) -> Counts:
        return counts_from(self.cells, self.amounts)

    def to_list(self) -> list[dict[str, Any]]:
        rows = []
        for place, start in enumerate(self.calendar.starts):
            row = {"start": str(start), "counts": _cell_dict(self.cells[place])}
            if self.amounts is not None:
                row["amounts"] = _cell_dict(self.amounts[place])
            rows.append(row)
        return rows


def _thirds(hits: Floats, sizes: Floats) -> tuple[float, float]:
    third = max(1, len(sizes) // 3)
    with np.errstate(invalid="ignore"):
        return float(hits[:third].sum() / sizes[:third].sum()), float(hits[-third:].sum() / sizes[-third:].sum())


def _trend(key: str, part: Scores, periods: Any, is_hit: Any, count: int, value: Floats | float = 1.0) -> Trend:
    """Cochran and Armitage's test, by linearisation. `value` makes it a share of the money.

    If the periods scatter about the line by more than their rows explain, the variance grows by that much.
    """
    from scipy.special import stdtr

    mass = mass_of(part) * value
    sizes = sums_by(periods, mass, count)
    hits = sums_by(periods, mass * is_hit, count)
    early, late = _thirds(hits, sizes)
    filled = np.count_nonzero(sizes)
    if filled < 2 or not 0 < hits.sum() < sizes.sum():
        return Trend(key, early, late, math.nan)
    share = hits.sum() / sizes.sum()
    steps = np.arange(count) - sizes @ np.arange(count) / sizes.sum()
    statistic = float(steps @ (hits - share * sizes))
    if part.has_design or not np.isscalar(value):
        variance = float(covariance_of_sums(part, ((is_hit - share) * steps[periods] * value)[:, None])[0, 0])
    else:
        variance = share * (1 - share) * float(sizes @ steps**2)
    if not variance > 0:
        return Trend(key, early, late, math.nan)
    p = math.erfc(abs(statistic) / math.sqrt(2 * variance))
    if filled > 3:
        slope = statistic / (sizes @ steps**2)
        scatter = (hits - (share + slope * steps) * sizes)[sizes > 0] ** 2 / sizes[sizes > 0]
        from_periods = float(scatter.sum() / (filled - 2) * (sizes @ steps**2))
        if from_periods > variance:
            p = 2 * float(stdtr(filled - 2, -abs(statistic) / math.sqrt(from_periods)))
    return Trend(key, early, late, p)


def _trends(scores: Scores, periods: Any, flagged: NDArray[np.bool_], count: int) -> tuple[Trend, ...]:
    positives = scores.part(scores.labels)
    found = flagged[scores.labels]
    trends = [
        _trend("sensitivity", positives, periods[scores.labels], found, count),
        _trend("ppv", scores.part(flagged), periods[flagged], scores.labels[flagged], count),
        _trend("alert_rate", scores, periods, flagged, count),
    ]
    if positives.amounts is not None:
        trends.append(_trend("amount_caught", positives, periods[scores.labels], found, count, positives.amounts))
    adjusted = holm([trend.p for trend in trends])
    return tuple(replace(trend, holm_p=p) for trend, p in zip(trends, adjusted, strict=True))


def _first_left_out(keys: Floats, mass: Floats | None, reviews: int) -> float:
    """Of one period: the best key that does not fit. Keys fall as the suspicion rises, and NaN says that all fit."""
    if mass is None:
        return float(np.partition(keys, reviews)[reviews]) if len(keys) > reviews else math.nan
    sweep = sweep_of(Scores("", keys, np.zeros(len(keys), dtype=bool), lower=True, counts=mass))
    row = sweep.row_flagging(reviews) + 1
    return float(sweep.thresholds[row]) if row < len(sweep) else math.nan


def _capacity(scores: Scores, periods: Any, cells: Floats, reviews: int) -> Capacity:
    keys = scores.values if scores.lower else -scores.values
    order = np.argsort(periods, kind="stable")
    parts: list[Rows] = np.split(order, np.bincount(periods, minlength=len(cells)).cumsum()[:-1])
    mass = scores.mass
    limits = np.array([
        _first_left_out(keys[rows], None if mass is None else mass[rows], reviews) if len(rows) else math.nan
        for rows in parts
    ])  # fmt: skip
    top = 2 * (keys >= limits[periods]) + ~scores.labels
    safe = keys[~(keys >= np.fmin.reduce(limits))]
    alerts = cells[:, 0] + cells[:, 1]
    return Capacity(
        reviews=reviews,
        is_over=alerts > reviews * (1 + 1e-12),
        excess=float(np.maximum(alerts - reviews, 0).sum()),
        top_cells=sums_by(top, mass, 4),
        top_amounts=None if scores.amounts is None else sums_by(top, money_of(scores), 4),
        safe_threshold=float(safe.max() * (1 if scores.lower else -1)) + 0.0 if len(safe) else None,
    )


def periods_of(scores: Scores, threshold: float | None, calendar: Calendar, reviews: int | None) -> Periods:
    periods = calendar.of_rows if scores.kept is None or scores.kept.all() else calendar.of_rows[scores.kept]
    if calendar.undated:
        scores = scores.part(periods >= 0)
        periods = periods[periods >= 0]
    count = len(calendar.starts)
    places = cells_of(scores, threshold)
    flagged = places < 2
    places += 4 * periods
    cells = sums_by(places, scores.mass, 4 * count).reshape(count, 4)
    amounts = None if scores.amounts is None else sums_by(places, money_of(scores), 4 * count).reshape(count, 4)
    capacity = _capacity(scores, periods, cells, reviews) if reviews else None
    return Periods(calendar, cells, amounts, _trends(scores, periods, flagged, count), capacity)
