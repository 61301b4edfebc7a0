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


def foil_gain(targets: Floats, others: Floats, targets_before: int, others_before: int) -> Floats:
    precision = targets / (targets + others)
    precision_before = targets_before / (targets_before + others_before)
    return targets * (np.log2(precision) - np.log2(precision_before))


def z_gain(share: float, fewest: float) -> Gain:
    """The rise in a rule's Z against the target's `share` of the rows, while it still covers `fewest` targets."""

    def z_score(targets: Floats | int, others: Floats | int) -> Floats:
        covered = targets + others
        return np.asarray((targets - share * covered) / np.sqrt(covered * share * (1 - share)))

    def gain(targets: Floats, others: Floats, targets_before: int, others_before: int) -> Floats:
        rise = z_score(targets, others) - z_score(targets_before, others_before)
        return np.where(targets >= fewest, rise, 0)

    return gain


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
        while len(path) != longest:
            condition = self._best(rows & target, rows & ~target, gain)
            if condition is None:
                break
            path = (*path, condition)
            rows = rows & condition.holds(self.x)
        return path

    def _counts(self, rows: Mask) -> NDArray[np.intp]:
        """The rows up to each cut and above it, by side, column and cut."""
        cells = np.bincount(self.cells[rows].ravel(), minlength=self.width * len(self.cuts))
        below = cells.reshape(-1, self.width).cumsum(axis=1)
        return np.stack((below, below[:, -1:] - below))

    def _best(self, target_rows: Mask, other_rows: Mask, gain: Gain) -> Condition | None:
        targets_before = int(target_rows.sum())
        others_before = int(other_rows.sum())
        if targets_before == 0 or others_before == 0:
            return None
        targets = self._counts(target_rows)
        others = self._counts(other_rows)
        useful = (targets > 0) & (others < others_before)
        gains = np.zeros(targets.shape)
        gains[useful] = gain(targets[useful].astype(float), others[useful].astype(float), targets_before, others_before)
        side, column, cut = np.unravel_index(gains.argmax(), gains.shape)
        if gains[side, column, cut] <= 1e-9:
            return None
        # Of the cuts that part these rows alike, the middle one leaves room on both sides.
        covered = targets[side, column] + others[side, column]
        alike = np.flatnonzero(covered == covered[cut])
        value = float(self.cuts[column][alike[len(alike) // 2]])
        if side == 0:
            return Condition(int(column), high=value)
        return Condition(int(column), low=value)
