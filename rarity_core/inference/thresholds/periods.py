"""A threshold by day, week or month: its counts and money, and whether they drift."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.design.units import sums_by
from rarity_core.data.scores import Scores
from rarity_core.data.segments import Cut
from rarity_core.data.time.calendars import Calendar
from rarity_core.evaluation.capacity import Workload
from rarity_core.evaluation.sweep import Counts, Floats, money_of, priced
from rarity_core.inference.intervals.estimate import json_number
from rarity_core.inference.intervals.table import cells_of
from rarity_core.inference.tests.fold_means import holm
from rarity_core.inference.tests.p_values import two_sided_p

_CELLS = ("tp", "fp", "fn", "tn")


def cell_dict(values: Any) -> dict[str, float]:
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
    """A share in the earliest and in the latest third of the worked periods, with the test of a straight trend."""

    key: str
    early: float
    late: float
    p: float
    holm_p: float = math.nan

    def to_dict(self) -> dict[str, Any]:
        return {name: json_number(getattr(self, name)) for name in ("early", "late", "p", "holm_p")}


@dataclass(frozen=True, eq=False)
class Periods:
    """`cells` and `amounts` have a line for each period, and TP, FP, FN and TN across."""

    calendar: Calendar
    cells: Floats
    amounts: Floats | None
    trends: tuple[Trend, ...]
    worked: int  # the periods that were

    @property
    def counts(self) -> Counts:
        return counts_from(self.cells, self.amounts)

    def to_list(self) -> list[dict[str, Any]]:
        rows = []
        for place, start in enumerate(self.calendar.starts):
            row = {"start": str(start), "counts": cell_dict(self.cells[place])}
            if self.amounts is not None:
                row["amounts"] = cell_dict(self.amounts[place])
            rows.append(row)
        return rows


def _thirds(hits: Floats, sizes: Floats) -> tuple[float, float]:
    third = max(1, len(sizes) // 3)
    with np.errstate(invalid="ignore"):
        return float(hits[:third].sum() / sizes[:third].sum()), float(hits[-third:].sum() / sizes[-third:].sum())


def trend_of(
    key: str, part: Scores, periods: Any, is_hit: Any, is_worked: NDArray[np.bool_], value: Floats | float = 1.0
) -> Trend:
    """Cochran and Armitage's test, by linearisation. `value` makes it a share of the money.

    If the periods scatter about the line by more than their rows explain, the variance grows by that much.
    """
    count = len(is_worked)
    mass = part.units.mass * value
    sizes = sums_by(periods, mass, count)
    hits = sums_by(periods, mass * is_hit, count)
    early, late = _thirds(hits[is_worked], sizes[is_worked])
    filled = np.count_nonzero(sizes)
    if filled < 2 or not 0 < hits.sum() < sizes.sum():
        return Trend(key, early, late, math.nan)
    share = hits.sum() / sizes.sum()
    steps = np.arange(count) - sizes @ np.arange(count) / sizes.sum()
    statistic = float(steps @ (hits - share * sizes))
    if not part.units.are_plain or not np.isscalar(value):
        variance = float(part.units.covariance(((is_hit - share) * steps[periods] * value)[:, None])[0, 0])
    else:
        variance = share * (1 - share) * float(sizes @ steps**2)
    if not variance > 0:
        return Trend(key, early, late, math.nan)
    p = two_sided_p(statistic / math.sqrt(variance))
    if filled > 3:
        slope = statistic / (sizes @ steps**2)
        scatter = (hits - (share + slope * steps) * sizes)[sizes > 0] ** 2 / sizes[sizes > 0]
        from_periods = float(scatter.sum() / (filled - 2) * (sizes @ steps**2))
        if from_periods > variance:
            p = two_sided_p(statistic / math.sqrt(from_periods), int(filled) - 2)
    return Trend(key, early, late, p)


def _trends(load: Workload, flagged: NDArray[np.bool_]) -> tuple[Trend, ...]:
    scores = load.scores
    periods = load.of_rows
    positives = (scores.positives, periods[scores.labels], flagged[scores.labels], load.is_worked)
    trends = [
        trend_of("sensitivity", *positives),
        trend_of("ppv", scores.part(flagged), periods[flagged], scores.labels[flagged], load.is_worked),
        trend_of("alert_rate", scores, periods, flagged, load.is_worked),
    ]
    if scores.positives.amounts is not None:
        trends.append(trend_of("amount_caught", *positives, scores.positives.amounts))
    adjusted = holm([trend.p for trend in trends])
    return tuple(replace(trend, holm_p=p) for trend, p in zip(trends, adjusted, strict=True))


def periods_of(load: Workload, threshold: Cut) -> Periods:
    scores = load.scores
    count = len(load.calendar.starts)
    places = cells_of(scores, threshold)
    flagged = places < 2
    places += 4 * load.of_rows
    cells = sums_by(places, scores.mass, 4 * count).reshape(count, 4)
    amounts = None if scores.amounts is None else sums_by(places, money_of(scores), 4 * count).reshape(count, 4)
    return Periods(load.calendar, cells, amounts, _trends(load, flagged), load.worked)
