"""Classifiers known only by their 2×2 table or their two rates: single points in ROC space."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rarity_core.evaluation.curves import hull_of_points, hull_rows, joined_area
from rarity_core.evaluation.sweep import Floats, Sweep
from rarity_core.messages import InputError, joined, quoted


@dataclass(frozen=True)
class Point:
    name: str
    fpr: float
    tpr: float

    def dominates(self, other: "Point") -> bool:
        return self.fpr <= other.fpr and self.tpr >= other.tpr and (self.fpr, self.tpr) != (other.fpr, other.tpr)


def point_of(name: str, cells: Sequence[float], rates: Sequence[float]) -> Point:
    """From TP, FP, FN and TN, or from FPR and TPR. What was not given is NaN."""
    has_cells = not all(math.isnan(cell) for cell in cells)
    has_rates = not all(math.isnan(rate) for rate in rates)
    given = cells if has_cells else rates
    if has_cells == has_rates or any(math.isnan(number) for number in given):
        raise InputError(f"For {quoted(name)}, fill in either all four counts or both rates.")
    if has_rates:
        if not all(0 <= rate <= 1 for rate in rates):
            raise InputError(f"The rates of {quoted(name)} must be from 0 to 1: 80% is 0.8.")
        return Point(name, *rates)
    tp, fp, fn, tn = cells
    if min(cells) < 0 or not (0 < tp + fn < math.inf and 0 < fp + tn < math.inf):
        raise InputError(f"The counts of {quoted(name)} must be from 0 up, and hold both positives and negatives.")
    return Point(name, fp / (fp + tn), tp / (tp + fn))


@dataclass(frozen=True)
class RocPoints:
    points: tuple[Point, ...]

    @property
    def rates(self) -> tuple[Floats, Floats]:
        return np.array([point.fpr for point in self.points]), np.array([point.tpr for point in self.points])

    @property
    def hull(self) -> tuple[Floats, Floats]:
        return hull_of_points(*self.rates)

    @property
    def area(self) -> float:
        return joined_area(*self.rates)

    @property
    def hull_area(self) -> float:
        return joined_area(*self.hull)

    def standing(self, point: Point, curves: Mapping[str, Sweep] | None = None) -> str:
        """`curves` are the scores that are drawn beside the points, by name."""
        if math.isclose(point.tpr, point.fpr, abs_tol=1e-9):
            return "On the diagonal: no better than chance"
        if point.tpr < point.fpr:
            return f"Worse than chance; inverted, it would be at ({1 - point.fpr:.3g}, {1 - point.tpr:.3g})"
        if better := [other.name for other in self.points if other.dominates(point)]:
            return f"Dominated by {joined(better)}"
        curves = curves or {}
        if higher := [name for name, sweep in curves.items() if _is_under(point, sweep)]:
            return f"Under the curve of {joined(higher)}"
        if point.tpr >= np.interp(point.fpr, *self._hull_with(curves.values())) - 1e-9:
            return "On the hull: the best for some costs"
        return "Under the hull: a mix of others does better"

    def _hull_with(self, sweeps: Iterable[Sweep]) -> tuple[Floats, Floats]:
        fpr, tpr = self.rates
        for sweep in sweeps:
            rows = hull_rows(sweep)
            fpr = np.append(fpr, sweep.fp[rows] / sweep.negatives)
            tpr = np.append(tpr, sweep.tp[rows] / sweep.positives)
        return hull_of_points(fpr, tpr)


def _is_under(point: Point, sweep: Sweep) -> bool:
    """Whether some threshold of the score finds more with no more false alarms, or as many with fewer."""
    last = int(np.searchsorted(sweep.fp, point.fpr * sweep.negatives + 1e-9, "right")) - 1
    best = int(np.searchsorted(sweep.tp, sweep.tp[last]))
    more_found = sweep.tp[best] / sweep.positives - point.tpr
    fewer_alarms = point.fpr - sweep.fp[best] / sweep.negatives
    return bool(more_found > 1e-9 or (more_found > -1e-9 and fewer_alarms > 1e-9))
