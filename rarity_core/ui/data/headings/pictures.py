"""The small picture of a column's values, with the positive rows above its line and the others below."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.columns import is_date, is_identifier
from rarity_core.data.labels import labels_of, spelling
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table
from rarity_core.data.time.dates import times_of
from rarity_core.messages import InputError

Picture = dict[str, Any]
Places = NDArray[np.intp]

_MOST_ROWS = 5_000  # of each class
_BARS = 16
_LONGEST_WORD = 40


@dataclass(frozen=True, eq=False)
class Drawn:
    """The rows that are drawn. `sides` has what each row weighs in each class, or in all if there is no label."""

    places: Places
    sides: tuple[NDArray[np.float64], ...]


def drawn_rows(table: Table, roles: Roles) -> Drawn:
    """A long table is drawn from a sample of each class, so that a rare one stays visible."""
    classes = [np.arange(len(table.frame))]
    mass = None
    with suppress(InputError):
        if roles.label and roles.positive:
            labels = labels_of(table, roles.label, roles.positive)
            classes = [np.flatnonzero(labels.is_positive), np.flatnonzero(labels.known & ~labels.is_positive)]
        if column := roles.count or roles.weight:
            mass = table.numbers(column)
    random = np.random.default_rng(0)
    classes = [random.choice(rows, _MOST_ROWS, replace=False) if len(rows) > _MOST_ROWS else rows for rows in classes]
    places = np.sort(np.concatenate(classes))
    weights = np.ones(len(places)) if mass is None else np.nan_to_num(mass[places], posinf=0).clip(0, 1e100)
    return Drawn(places, tuple(weights * np.isin(places, rows) for rows in classes))


def _bars(drawn: Drawn, bars: Places, size: int) -> list[list[float]]:
    """`bars` gives each row's bar, or -1. Each class has its own scale, on which its tallest bar is 1."""
    totals = [np.bincount(bars + 1, weights, size + 1)[1:] for weights in drawn.sides]
    return [(np.ceil(100 * each / (each.max() or 1)) / 100).tolist() for each in totals]


def _short(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"


def _of_numbers(drawn: Drawn, values: NDArray[np.float64], low: float, high: float) -> Picture:
    """`values` are those of the drawn rows, and `low` and `high` the ends of all rows."""
    is_known = np.isfinite(values)
    known = values[is_known]
    steps = (known / 2 - low / 2) / ((high / 2 - low / 2) or 1)  # halved, so that no difference overflows
    size = _BARS
    is_logarithmic = False
    if high - low < 2 * _BARS and (known == np.floor(known)).all():
        size = int(high - low) + 1
    elif low >= 0 and (known > 0).any() and np.quantile(steps, 0.75) < 1 / _BARS:
        least = known[known > 0].min()
        steps = (np.log(known.clip(least)) - np.log(least)) / ((np.log(high) - np.log(least)) or 1)
        is_logarithmic = True
    bars = np.full(len(values), -1)
    bars[is_known] = (steps * size).astype(int).clip(0, size - 1)
    ends = [_short(low), "log scale", _short(high)] if is_logarithmic else [_short(low), _short(high)]
    return {"bars": _bars(drawn, bars, size), "ends": ends}


def _of_words(drawn: Drawn, cells: pd.Series) -> Picture:
    """The commonest value comes first."""
    codes, values = pd.factorize(cells)
    if len(values) == 0:
        return {"words": "No values"}
    if len(values) > 2 * _BARS:
        return {"words": "Many different values"}
    order = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")
    names = [spelling(values[place])[:_LONGEST_WORD] for place in order]
    bars = np.append(np.argsort(order), -1)[codes]
    ends = names if len(names) <= 3 else [names[0], "…", names[-1]]
    return {"bars": _bars(drawn, bars, len(names)), "ends": ends, "names": names}


def _of_dates(drawn: Drawn, table: Table, column: str) -> Picture:
    """The ends of a sample are not those of all rows, so they are named only if all are drawn."""
    times = times_of(table.rows(drawn.places, "drawn"), column)
    low, high = np.nanmin(times.values), np.nanmax(times.values)
    is_whole = len(drawn.places) == len(table.frame)
    ends = [times.text(low), times.text(high)] if is_whole else ["earlier", "later"]
    return _of_numbers(drawn, times.values, low, high) | {"ends": ends}


def picture_of(table: Table, column: str, drawn: Drawn) -> Picture:
    if len(drawn.places) == 0:
        return {"words": "No values"}
    if is_identifier(table, column):
        return {"words": "IDs"}
    with suppress(InputError):
        if is_date(table, column):
            return _of_dates(drawn, table, column)
        values = table.numbers(column)
        is_known = np.isfinite(values)
        if is_known.any():
            low, high = values.min(initial=np.inf, where=is_known), values.max(initial=-np.inf, where=is_known)
            picture = _of_numbers(drawn, values[drawn.places], float(low), float(high))
            words = table.scale(column).words
            if low in words or high in words:
                picture["ends"] = [words.get(end, _short(end))[:_LONGEST_WORD] for end in (low, high)]
            return picture
    return _of_words(drawn, table.column(column).iloc[drawn.places])
