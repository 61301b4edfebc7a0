"""Every marker's AUC, interval, direction, p-value and false-discovery rate."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.cache import Cache
from rarity_core.data.design.units import Units
from rarity_core.data.markers import Markers
from rarity_core.evaluation.sweep import Floats
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.score_intervals import Auc
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.markers.ranks import best_first, blocks_of, wins_of

DISCOVERY_RATE = 0.05


@dataclass(frozen=True)
class MarkerRow:
    name: str
    direction: str
    auc: Estimate  # in that direction
    p: float
    q: float
    positives: float  # the cases that have a value
    negatives: float

    def to_dict(self) -> dict[str, Any]:
        figures = {key: json_number(getattr(self, key)) for key in ("p", "q", "positives", "negatives")}
        return {"name": self.name, "direction": self.direction, "auc": self.auc.to_dict(), **figures}


def _unit_sums(units: Units, terms: Floats) -> Floats:
    """`Units.sums` for a line of terms for each marker."""
    if units.groups is None:
        return units.sums(terms.T).T
    order = units.groups.argsort(kind="stable")
    starts = np.flatnonzero(np.diff(units.groups[order], prepend=-1))
    return np.add.reduceat((terms * units.mass)[:, order], starts, axis=1)


def _unit_count(units: Units, present: Floats) -> Floats:
    if units.groups is not None:
        return (_unit_sums(units, present) > 0).sum(axis=1)
    return present.sum(axis=1) if units.counts is None else present @ units.counts


def _correction(count: Floats) -> Floats:
    return count / np.where(count > 1, count - 1, np.nan)


def _chance_of_table(values: Floats, units: Units) -> float:
    """Of exactly this table of values by classes, if the labels were dealt at random. No exact p is smaller."""
    from scipy.special import gammaln

    present = ~np.isnan(values)
    places = np.unique(values[present], return_inverse=True)[1]
    cases = np.bincount(places, units.mass[present])
    positives = np.bincount(places, (units.mass * units.labels)[present])

    def log_ways(total: Any, chosen: Any) -> Any:
        return gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)

    return math.exp(log_ways(cases, positives).sum() - log_ways(cases.sum(), positives.sum()))


def false_discovery_rates(p: Floats) -> Floats:
    """Benjamini and Hochberg's (1995), among the p-values that exist."""
    order = np.flatnonzero(~np.isnan(p))
    order = order[p[order].argsort()]
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate((p[order] * len(order) / np.arange(1, len(order) + 1))[::-1])[::-1]
    return q


class Screen:
    """Its arrays are in the order of `markers.names`, and `aucs` are for higher-is-positive."""

    def __init__(self, markers: Markers) -> None:
        self.markers = markers
        self.cache = Cache()
        units = markers.units
        self.wins = wins = wins_of(markers.values, units.labels, units.mass)
        self.aucs = (wins.of_cells @ (units.mass * units.labels) / (wins.positives * wins.negatives)).clip(0, 1)
        self.is_sparse = (2 * wins.positives < wins.positives.max()) | (2 * wins.negatives < wins.negatives.max())
        self.order = best_first(self.aucs, self.is_sparse)
        self.rank_of = {markers.names[place]: rank for rank, place in enumerate(self.order)}  # from 0, the best first

    def __len__(self) -> int:
        return len(self.order)

    def best(self, count: int) -> list[str]:
        return [self.markers.names[place] for place in self.order[:count]]

    def is_lower(self, name: str) -> bool:
        return bool(self.aucs[self.order[self.rank_of[name]]] < 0.5)

    def _spreads(self, block: slice) -> Floats:
        """Four lines: DeLong's variance as `Units.class_covariance` gives it, the two `class_sizes`, and the units."""
        units = self.markers.units
        present = ~np.isnan(self.markers.values[block])
        totals = (self.wins.positives[block], self.wins.negatives[block])
        sums, sizes = [], []
        variance = np.zeros(len(present))
        for side, own, other in zip((units.labels, ~units.labels), totals, totals[::-1], strict=True):
            inside = (present & side).astype(float)
            centred = self.wins.of_cells[block] / other[:, None] - self.aucs[block, None]
            sums.append(_unit_sums(units, inside * centred / own[:, None]))
            variance += (sums[-1] ** 2).sum(axis=1) * _correction(_unit_count(units, inside))
            sizes.append(own if units.are_plain else own**2 / (_unit_sums(units, inside) ** 2).sum(axis=1))
        count = _unit_count(units, present.astype(float))
        variance += 2 * (sums[0] * sums[1]).sum(axis=1) * _correction(count)
        return np.array([variance, *sizes, count])

    @cached_property
    def _figures(self) -> tuple[list[Auc], Floats]:
        """Each marker's AUC in its own direction, and its two-sided p-value."""
        from scipy.special import ndtr, stdtr

        units = self.markers.units
        *spreads, count = np.hstack([self._spreads(block) for block in blocks_of(self.markers.values)])
        values = np.maximum(self.aucs, 1 - self.aucs)
        aucs = [Auc(auc, variance, (m, n)) for auc, variance, m, n in np.array([values, *spreads]).T.tolist()]
        if not units.are_plain:  # the score test that Newcombe's interval inverts
            variances = np.array([math.nan if math.isnan(each.variance) else each.variance_at(0.5) for each in aucs])
            return aucs, 2 * stdtr(count - 1, (0.5 - values) / np.sqrt(variances))
        positives, negatives = self.wins.positives, self.wins.negatives
        cases = positives + negatives
        p = 2 * ndtr((0.5 - values) / np.sqrt(self.wins.rank_squares / (cases * (cases - 1) * positives * negatives)))
        for place in np.flatnonzero(p < 0.2):  # the normal law is far too bold for a marker that is nearly constant
            p[place] = max(p[place], _chance_of_table(self.markers.values[place], units))
        return aucs, p

    def rows(self, intervals: Intervals) -> tuple[MarkerRow, ...]:
        """The best first."""

        def make() -> tuple[MarkerRow, ...]:
            aucs, p = self._figures
            q = false_discovery_rates(p)
            return tuple(
                MarkerRow(
                    self.markers.names[place],
                    "lower" if self.aucs[place] < 0.5 else "higher",
                    aucs[place].estimate(intervals),
                    float(p[place]),
                    float(q[place]),
                    float(self.wins.positives[place]),
                    float(self.wins.negatives[place]),
                )
                for place in self.order.tolist()
            )

        return self.cache("rows", replace(intervals, seed=0), make, keep=2)

    def table(self, intervals: Intervals) -> pd.DataFrame:
        """A row for each marker, the best first."""
        rows = (
            (rank, row.name, row.direction, *vars(row.auc).values(), row.p, row.q, row.positives, row.negatives)
            for rank, row in enumerate(self.rows(intervals), 1)
        )
        columns = ["rank", "marker", "direction", "auc", "low", "high", "p", "q", "positives", "negatives"]
        return self.cache("table", intervals, lambda: pd.DataFrame(rows, columns=columns)).copy()
