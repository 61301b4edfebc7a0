"""Macro and micro F1, precision and recall over many labels, with intervals that keep a row's labels together.

Each total is linearised. A row's terms are added up over its labels, and a group's over its rows, before they are
squared, so labels that err on the same cases widen the interval as they should.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rarity_core.data.design.units import Units
from rarity_core.data.row_extras import RowExtras
from rarity_core.data.scores import Scores
from rarity_core.evaluation.sweep import Floats, Rows
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.shares import share_interval
from rarity_core.inference.intervals.table import cells_of

# What a true positive, a false positive and a miss add above and below the line. True negatives play no part.
RATIOS = {
    "f1": (np.array([2.0, 0, 0]), np.array([2.0, 1, 1])),
    "precision": (np.array([1.0, 0, 0]), np.array([1.0, 1, 0])),
    "recall": (np.array([1.0, 0, 0]), np.array([1.0, 0, 1])),
}
TOTALS = tuple(f"{average}_{key}" for key in RATIOS for average in ("macro", "micro"))
# The bootstrap finds about two thirds of a threshold's optimism. In one label, chance hides the rest, but chance
# averages out over many labels and that shortfall does not. So a total takes this multiple of each correction.
MULTIPLE = 1.5
MULTIPLES = (1.0, 2.0)  # its interval spans those for these


class LabelCells(NamedTuple):
    """One label at its threshold: the table's rows that are no true negative, their cells, and the cases in each."""

    rows: Rows
    cells: Rows
    counts: Floats  # TP, FP and FN


def label_cells(scores: Scores, threshold: float | None) -> LabelCells:
    cells = cells_of(scores, threshold)
    inside = np.flatnonzero(cells < 3)
    counts = np.bincount(cells[inside], None if scores.mass is None else scores.mass[inside], 3)
    return LabelCells(scores.rows[inside], cells[inside], counts.astype(float))


def total_of(key: str, counts: Floats) -> float:
    """`counts` have a line for each label. A macro total is the mean over the labels for which it is defined."""
    average, _, ratio = key.partition("_")
    above, below = (counts @ each for each in RATIOS[ratio])
    if not below.any():
        return math.nan
    if average == "micro":
        return float(above.sum() / below.sum())
    return float(np.mean(above[below > 0] / below[below > 0]))


@dataclass(frozen=True, eq=False)
class Totals:
    labels: Sequence[LabelCells]
    extras: RowExtras  # of all the table's rows
    size: int  # of the table
    intervals: Intervals

    @property
    def counts(self) -> Floats:
        return np.array([each.counts for each in self.labels])

    def _units(self) -> Units:
        extras = self.extras
        counts, weights = (None if each is None else np.nan_to_num(each) for each in (extras.counts, extras.weights))
        return Units(np.zeros(self.size, dtype=bool), counts, weights, extras.groups)

    def _number(self, rows: Rows) -> float:
        """Of the units that have any of these rows."""
        if self.extras.groups is not None:
            return len(np.unique(self.extras.groups[rows]))
        return len(rows) if self.extras.counts is None else float(self.extras.counts[rows].sum())

    def _terms(self, key: str) -> tuple[Floats, Floats]:
        """For each row, how one such case moves the total, and its part of all that the total is a share of."""
        average, _, ratio = key.partition("_")
        above, below = RATIOS[ratio]
        counts = self.counts
        used = [each for each in self.labels if each.counts @ below > 0]
        terms, parts = np.zeros(self.size), np.zeros(self.size)
        for label in used:
            table = counts.sum(axis=0) if average == "micro" else label.counts
            whole = table @ below * (1 if average == "micro" else len(used))
            slopes = (above - below * (table @ above) / (table @ below)) / whole
            if average == "macro":  # a label's own variance comes from few units, and about their own mean
                units = self._number(label.rows[below[label.cells] > 0])
                slopes *= math.sqrt(units / max(units - 1, 1))
            terms[label.rows] += slopes[label.cells]
            parts[label.rows] += below[label.cells] / whole
        return terms, parts

    def _effective_size(self, key: str, value: float) -> float:
        """The independent cases that would give a proportion this variance, as in `Cells.size`.

        A quarter of a typical unit is added, so that a total of 0 or 1 has an interval too.
        """
        units = self._units()
        terms, parts = self._terms(key)
        among = parts > 0
        df = units.df(among)
        if df < 1:
            return 0
        variance = float(units.covariance(terms[:, None], among)[0, 0])
        part = 1 / units.effective_size(values=parts)
        size = (value * (1 - value) + 0.25 * part) / (variance + 0.25 * part**2)
        return size * (self.intervals.z / self.intervals.t(df)) ** 2

    def estimates(self, corrected: Floats | None = None) -> dict[str, Estimate]:
        """As observed or, with each label's `corrected` counts, as expected in new cases."""
        counts = self.counts
        tables = [counts]
        if corrected is not None:
            tables = [_moved(counts, corrected, multiple) for multiple in (MULTIPLE, *MULTIPLES)]
        found = {}
        for key in TOTALS:
            observed = total_of(key, counts)
            size = 0 if math.isnan(observed) else self._effective_size(key, observed)
            each = [share_interval(total_of(key, table), size, self.intervals) for table in tables]
            found[key] = Estimate(each[0].value)
            if bounds := [bound for end in each if end.has_interval for bound in (end.low, end.high)]:
                found[key] = Estimate(each[0].value, min(bounds), max(bounds))
        return found


def _moved(counts: Floats, corrected: Floats, multiple: float) -> Floats:
    """With this multiple of the correction. Each label keeps its positives."""
    tp, fp, _ = (counts + multiple * (corrected - counts)).T
    positives = counts[:, 0] + counts[:, 2]
    tp = tp.clip(0, positives)
    return np.column_stack([tp, fp.clip(0), positives - tp])
