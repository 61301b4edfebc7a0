"""Medians with their quartiles, and counts with their shares, for several sets of cases side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.scores import ScoredTable, counts_of
from rarity_core.data.table import Refusal, Table, folded
from rarity_core.report.characteristics.columns import is_measured

FEWEST_FOR_QUARTILES = 5  # with fewer values, they would list the cases
NOTHING = "–"
INDENT = "\u2003"
_DIGITS = 3


@dataclass(frozen=True, eq=False)
class Cases:
    """One column of the table: some rows, and what their file calls each characteristic."""

    data: ScoredTable
    rows: NDArray[np.intp]
    outcomes: NDArray[np.intp]  # for each row, a place in `sizes.outcomes_of`
    heading: Callable[[str], str] = str

    @property
    def table(self) -> Table:
        return self.data.table

    @cached_property
    def counts(self) -> NDArray[np.float64]:
        counts = counts_of(self.table, self.data.roles.count)
        return np.ones(len(self.rows)) if counts is None else counts[self.rows]

    @property
    def size(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def groups(self) -> NDArray[np.intp]:
        """Without a column of groups, each row is its own."""
        if not self.data.roles.group:
            return np.arange(len(self.rows))
        codes = pd.factorize(self.table.ids(self.data.roles.group).iloc[self.rows])[0]
        return np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)

    def with_outcome(self, place: int) -> "Cases":
        inside = self.outcomes == place
        return replace(self, rows=self.rows[inside], outcomes=self.outcomes[inside])

    def has(self, column: str) -> bool:
        return self.table.has(self.heading(column))

    def varies_in_groups(self, column: str) -> bool:
        if not self.has(column):
            return False
        cells = self.table.column(self.heading(column)).iloc[self.rows]
        return bool((cells.groupby(self.groups).nunique() > 1).any())

    def one_for_each_group(self, column: str | None = None) -> "Cases":
        """A group is positive if any of its rows is. A row that has this column filled in stands for it."""
        if not self.data.roles.group:
            return self
        is_empty = np.zeros(len(self.rows), dtype=bool)
        if column and self.has(column):
            is_empty = self.table.column(self.heading(column)).iloc[self.rows].isna().to_numpy()
        order = np.lexsort((is_empty, self.groups))
        firsts = order[np.flatnonzero(np.diff(self.groups[order], prepend=-1))]
        outcomes = pd.Series(self.outcomes).groupby(self.groups).min().to_numpy()
        data = replace(self.data, roles=replace(self.data.roles, count=None))
        return Cases(data, self.rows[firsts], outcomes, self.heading)


def quartiles(values: NDArray[np.float64], counts: NDArray[np.float64]) -> list[float]:
    """The lower quartile, the median and the upper one, as NumPy and R give them for the values repeated."""
    order = values.argsort()
    values, ends = values[order], counts[order].cumsum()
    found = []
    for place in np.array([0.25, 0.5, 0.75]) * (ends[-1] - 1):
        low, high = values[ends.searchsorted([np.floor(place), np.ceil(place)], side="right")].tolist()
        found.append(low if low == high else low + (high - low) * float(place % 1))
    return found


def share_text(count: float, total: float) -> str:
    return f"{count:,.0f} ({100 * count / total:.1f})" if total else NOTHING


def _decimals(values: NDArray[np.float64], figures: list[float]) -> int:
    """As many as the values have, but no more than a few significant digits."""
    sizes = [abs(each) for each in figures if each and np.isfinite(each)]
    most = max(0, _DIGITS - 1 - int(np.floor(np.log10(min(sizes))))) if sizes else 0
    return next((places for places in range(most) if np.array_equal(values.round(places), values)), most)


def _numbers(cases: Cases, column: str) -> NDArray[np.float64] | None:
    if not cases.has(column):
        return None
    name = cases.table.real_name(cases.heading(column))
    return None if isinstance(cases.table.text_as_numbers.get(name), Refusal) else cases.table.numbers(name)[cases.rows]


def _missing_row(sets: Sequence[Cases], gaps: Sequence[NDArray[np.bool_] | None]) -> list[list[str]]:
    if not any(each is not None and each.any() for each in gaps):
        return []
    cells = (
        NOTHING if is_gap is None else f"{cases.counts[is_gap].sum():,.0f}"
        for cases, is_gap in zip(sets, gaps, strict=True)
    )
    return [[f"{INDENT}Missing, n", *cells]]


def _median_rows(sets: Sequence[Cases], column: str) -> list[list[str]]:
    """A quartile that falls on a limit such as "<5" is given as that limit."""
    scale = sets[0].table.scale(column)
    columns = [_numbers(cases, column) for cases in sets]
    found: list[list[float]] = []
    for cases, values in zip(sets, columns, strict=True):
        is_known = np.zeros(len(cases.rows), dtype=bool) if values is None else ~np.isnan(values)
        is_enough = values is not None and cases.counts[is_known].sum() >= FEWEST_FOR_QUARTILES
        found.append(quartiles(values[is_known], cases.counts[is_known]) if values is not None and is_enough else [])
    known = np.concatenate([values[np.isfinite(values)] for values in columns if values is not None])
    decimals = _decimals(known, [figure for each in found for figure in each])

    def number(figure: float) -> str:
        """A quartile between two whole numbers keeps its fraction."""
        if not np.isfinite(figure):
            return NOTHING
        return f"{figure:g}" if not decimals and abs(figure) < 100 else f"{figure:,.{decimals}f}"

    cells = []
    for cases, figures in zip(sets, found, strict=True):
        words = cases.table.scale(cases.heading(column)).words if figures else {}
        texts = [words.get(each) or number(each) for each in figures]
        cells.append(f"{texts[1]} ({texts[0]} to {texts[2]})" if texts else NOTHING)
    name = ", ".join(filter(None, (sets[0].table.title(column), scale.unit, "median (IQR)")))
    return [[name, *cells], *_missing_row(sets, [None if each is None else np.isnan(each) for each in columns])]


def _categories(cases: Cases, column: str) -> "pd.Series[str] | None":
    if not cases.has(column):
        return None
    name = cases.heading(column)
    numbers = _numbers(cases, column)
    if numbers is None:
        return cases.table.column(name).iloc[cases.rows].str.strip()
    words = cases.table.scale(name).words
    return pd.Series(numbers).map(
        {each: words.get(each, f"{each:g}") for each in np.unique(numbers[~np.isnan(numbers)])}
    )


def _category_rows(sets: Sequence[Cases], column: str) -> list[list[str]]:
    """Ratings and numbers are in their order, and other words in that of the alphabet."""
    columns = [_categories(cases, column) for cases in sets]
    totals: list[dict[str, float]] = []
    shown: dict[str, tuple[float, str]] = {}  # by its folded text: a category's place, and its spelling
    for cases, texts in zip(sets, columns, strict=True):
        totals.append({})
        if texts is None:
            continue
        numbers = _numbers(cases, column)
        frame = pd.DataFrame({"count": cases.counts, "place": 0.0 if numbers is None else numbers})
        parts = frame.groupby(texts.to_numpy()).agg({"count": "sum", "place": "min"})
        for text, count, place in parts.itertuples():
            totals[-1][folded(text)] = totals[-1].get(folded(text), 0) + count
            shown.setdefault(folded(text), (place, text))
    rows = [[f"{sets[0].table.title(column)}, n (%)", *[""] * len(sets)]]
    for key in sorted(shown, key=lambda key: (shown[key][0], key)):
        rows.append([INDENT + shown[key][1], *(share_text(each.get(key, 0), sum(each.values())) for each in totals)])
    return rows + _missing_row(sets, [None if each is None else each.isna().to_numpy() for each in columns])


def summary_rows(sets: Sequence[Cases], column: str) -> list[list[str]]:
    """The first set's table decides whether the column is a measurement."""
    return _median_rows(sets, column) if is_measured(sets[0].table, column) else _category_rows(sets, column)
