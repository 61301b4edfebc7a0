"""The cells of a table: what a share of them is worth in independent cases, and how such shares vary together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rarity_core.data.design.units import Units
from rarity_core.evaluation.sweep import Floats, Rows
from rarity_core.inference.intervals.settings import Intervals

_ADDED_UNIT = 0.25
_ADDED_IN_AUDIT = 0.5


class Share(NamedTuple):
    """The cells that are counted, and those that they are a share of. Each is marked by a 1."""

    above: Floats
    below: Floats

    def of(self, totals: Floats) -> float:
        whole = totals @ self.below
        return float(totals @ self.above / whole) if whole > 0 else math.nan


@dataclass(frozen=True, eq=False)
class Cells:
    """Cells of positives and of negatives take turns, as TP, FP, FN and TN do. Plain rows need only the totals."""

    totals: Floats
    units: Units | None = None
    of_rows: Rows | None = None

    @property
    def are_plain(self) -> bool:
        return self.units is None or self.units.are_plain

    def class_of(self, cell: int) -> Floats:
        """Marks the cells that hold the same class as this one."""
        return 1.0 * (np.arange(len(self.totals)) % 2 == cell % 2)

    @cached_property
    def _products(self) -> Floats:
        if self.units is None or self.of_rows is None or self.are_plain:
            return np.diag(self.totals)
        return self.units.cell_products(self.of_rows, len(self.totals))

    def _slopes(self, shares: Sequence[Share]) -> Floats:
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.array([(s.above - s.of(self.totals) * s.below) / (self.totals @ s.below) for s in shares])

    def covariance(self, shares: Sequence[Share]) -> Floats:
        """By linearisation."""
        slopes = self._slopes(shares)
        if self.units and self.units.readers is not None:
            lines = self.units.influences(np.nan_to_num(slopes).T[self.of_rows])
            return lines.T @ lines
        found = slopes @ self._products @ slopes.T
        is_rounding = np.diag(found) < 1e-12 * np.diag(np.abs(slopes) @ self._products @ np.abs(slopes).T)
        return found * np.outer(~is_rounding, ~is_rounding)

    def _typical_weight(self, marks: Floats) -> float:
        """The cases that one unit stands for in the classes of these cells, as in Kish's effective size."""
        classes = np.max([self.class_of(cell) for cell in np.flatnonzero(marks).tolist()], axis=0)
        if not self.totals @ classes:
            classes = 1 - classes
        return float(classes @ self._products @ classes / (self.totals @ classes))

    def _unseen_weight(self, marks: Floats) -> float:
        """What one more unit in these cells of an audit would weigh, going by all the rows with such scores."""
        assert self.units and self.units.audited and self.of_rows is not None
        scores = self.units.traits[-1]
        is_beside = np.repeat(marks.reshape(-1, 2).any(axis=1), 2)[self.of_rows]
        if not is_beside.any():
            return self._typical_weight(marks)
        low, high = scores[is_beside].min(), scores[is_beside].max()
        ends = (low if low > scores.min() else -math.inf, high if high < scores.max() else math.inf)
        return self.units.audited.heavy_weight(*ends)

    def size(self, share: Share, intervals: Intervals) -> float:
        """The independent cases that would give the share its variance (Korn and Graubard 1998).

        The variance is too low when the rarer side happens to hold only light units, and 0 when it is empty. So a
        part of a unit of typical weight is added to that side. For plain rows that would change nothing.
        In an audit either side can lack its heavy units, so each gets such a part.
        With readers, the size also shrinks by the ratio of the normal quantile to that of Student's t.
        """
        whole = float(self.totals @ share.below)
        if self.units is None or self.of_rows is None or self.are_plain or not whole:
            return whole
        value = share.of(self.totals)
        typical = self._typical_weight(share.above if value < 0.5 else share.below - share.above)
        df = self.units.df((share.below > 0)[self.of_rows])
        if df < 1:
            return min(1.0, whole / typical)
        observed = float(self.covariance([share])[0, 0]) * (df + 1) / df
        if self.units.readers is not None:
            parts_df = self.units.two_way(self._slopes([share]).T[self.of_rows]).df
            cases = self.units.number((share.below > 0)[self.of_rows])
            observed *= df / (df + 1) * cases / (cases - 1) * (intervals.t(parts_df) / intervals.z) ** 2
        if self.units.audited:
            parts = np.array([self._unseen_weight(share.above), self._unseen_weight(share.below - share.above)]) / whole
            added = _ADDED_IN_AUDIT * np.array([1 - value, value]) ** 2
            return float((value * (1 - value) + added @ parts) / (observed + added @ parts**2))
        part = typical / whole
        return (value * (1 - value) + _ADDED_UNIT * part) / (observed + _ADDED_UNIT * part**2)


def correlation_of(covariance: Floats) -> Floats:
    """What does not vary is taken to be independent of the rest."""
    deviations = np.sqrt(np.diag(covariance))
    with np.errstate(invalid="ignore", divide="ignore"):
        found = np.nan_to_num(covariance / np.outer(deviations, deviations), posinf=0, neginf=0)
    np.fill_diagonal(found, 1)
    return found
