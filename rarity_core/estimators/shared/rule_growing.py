"""Growing a rule one condition at a time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rarity_core.estimators.shared.base import Mask, Matrix
from rarity_core.estimators.shared.bins import binned, cut_points
from rarity_core.estimators.shared.conditions import Condition, Rule
from rarity_core.evaluation.sweep import Floats

BINS = 256  # fine enough to cut off a tail that holds a class of under 1%
Path = tuple[Condition, ...]  # in the order in which they were added
Gain = Callable[[Floats, Floats, int, int], Floats]  # from targets and others covered after a condition, and before it


def foil_gain(p: Floats, n: Floats, p0: int, n0: int) -> Floats:
    return p * (np.log2(p / (p + n)) - np.log2(p0 / (p0 + n0)))


def z_gain(share: float, fewest: float) -> Gain:
    """The rise in a rule's Z against the target's `share` of the rows, while it still covers `fewest` targets."""

    def z(p: Floats | int, n: Floats | int) -> Floats:
        return np.asarray((p - share * (p + n)) / np.sqrt((p + n) * share * (1 - share)))

    return lambda p, n, p0, n0: np.where(p >= fewest, z(p, n) - z(p0, n0), 0)


class Grower:
    """The training rows, binned once, so that one count judges every cut of every column."""

    def __init__(self, x: Matrix):
        self.x = np.asfortranarray(x)
        self.cuts = cut_points(self.x, BINS)
        self.n_conditions = 2 * sum(map(len, self.cuts))
        self.width = max(map(len, self.cuts)) + 1
        self.cells = (binned(self.x, self.cuts) + self.width * np.arange(x.shape[1])).astype(np.int32)

    def covers(self, path: Path) -> Mask:
        return Rule(path).covers(self.x)

    def grow(self, rows: Mask, target: Mask, gain: Gain, path: Path = (), longest: int | None = None) -> Path:
        """Add to `path` the condition that gains most on `rows`, for as long as one gains."""
        rows = rows & self.covers(path)
        while len(path) != longest and (condition := self._best(rows & target, rows & ~target, gain)):
            path, rows = (*path, condition), rows & condition.holds(self.x)
        return path

    def _counts(self, rows: Mask) -> NDArray[np.intp]:
        """The rows up to each cut and above it, by side, column and cut."""
        cells = np.bincount(self.cells[rows].ravel(), minlength=self.width * len(self.cuts))
        below = cells.reshape(-1, self.width).cumsum(axis=1)
        return np.stack((below, below[:, -1:] - below))

    def _best(self, targets: Mask, others: Mask, gain: Gain) -> Condition | None:
        p0, n0 = int(targets.sum()), int(others.sum())
        if not (p0 and n0):
            return None
        p, n = self._counts(targets), self._counts(others)
        useful, gains = (p > 0) & (n < n0), np.zeros(p.shape)
        gains[useful] = gain(p[useful].astype(float), n[useful].astype(float), p0, n0)
        side, column, cut = np.unravel_index(gains.argmax(), gains.shape)
        if gains[side, column, cut] <= 1e-9:
            return None
        # Of the cuts that part these rows alike, the middle one leaves room on both sides.
        covered = p[side, column] + n[side, column]
        alike = np.flatnonzero(covered == covered[cut])
        value = float(self.cuts[column][alike[len(alike) // 2]])
        return Condition(int(column), low=value) if side else Condition(int(column), high=value)
