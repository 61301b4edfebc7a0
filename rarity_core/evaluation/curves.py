"""Geometry of a sweep: its convex hull, and a few of its rows that draw the same picture as all."""

from collections.abc import Sequence

import numpy as np

from rarity_core.evaluation.sweep import Floats, Rows, Sweep


def upper_hull(x: Floats, y: Floats) -> Rows:
    """The corners of the hull over a path of distinct points that never goes left or down."""
    from scipy.optimize import isotonic_regression  # slow to import, and the first screen rarely needs it

    # The hull's slopes are the path's slopes, pooled until they only fall (Fawcett and Niculescu-Mizil 2007).
    steps = np.diff(x) + np.diff(y)
    return isotonic_regression(np.diff(y) / steps, weights=steps, increasing=False).blocks


def hull_rows(sweep: Sweep) -> Rows:
    rows = sweep.corners
    return rows[upper_hull(sweep.fp[rows], sweep.tp[rows])]


def least_costs(sweep: Sweep, shares: Floats) -> Floats:
    """Drummond and Holte's lower envelope: the least normalised cost where misses carry each share of the stakes."""
    rows = hull_rows(sweep)
    fnr = 1 - sweep.tp[rows] / sweep.positives
    fpr = sweep.fp[rows] / sweep.negatives
    return np.min(np.outer(shares, fnr) + np.outer(1 - shares, fpr), axis=1)


def outline_rows(sweep: Sweep, detail: int = 250) -> Rows:
    """At most about 8 × `detail` exact rows that keep the curve's shape on linear and logarithmic axes."""
    last = len(sweep) - 1
    if last <= 8 * detail:
        return np.arange(last + 1)
    even = np.linspace(0, 1, detail)
    by_positives = np.searchsorted(sweep.tp, even * sweep.positives)
    rows = np.concatenate(
        (
            np.arange(detail),
            last - np.arange(detail // 2),
            by_positives,
            by_positives - 1,
            np.searchsorted(sweep.fp, even * sweep.negatives),
            np.searchsorted(sweep.fp, sweep.negatives**even),
            sweep.corners[: 2 * detail],
        )
    )
    return np.unique(rows.clip(0, last))


def true_positives_at(sweep: Sweep, false_positives: Floats) -> tuple[Floats, Floats]:
    """The lowest and highest point of the ROC curve over each number of false alarms. A tie is a straight line."""
    tp = sweep.tp[sweep.corners]
    fp = sweep.fp[sweep.corners]
    first = np.searchsorted(fp, false_positives, "left")
    last = np.searchsorted(fp, false_positives, "right") - 1
    on_corner = first <= last
    width = np.where(on_corner, 1, fp[first] - fp[last])
    between = tp[last] + (tp[first] - tp[last]) * (false_positives - fp[last]) / width
    return np.where(on_corner, tp[first], between), between


def joined_area(fpr: Floats, tpr: Floats) -> float:
    """The area under operating points that are joined, with both corners, by straight lines."""
    order = np.lexsort((tpr, fpr))
    return float(np.trapezoid([0, *tpr[order], 1], [0, *fpr[order], 1]))


def hull_of_points(fpr: Floats, tpr: Floats) -> tuple[Floats, Floats]:
    """The corners of the upper hull of any points in ROC space, from (0, 0) to (1, 1)."""
    x = np.array([0, *fpr, 1])
    y = np.array([0, *tpr, 1])
    order = np.lexsort((y, x))
    x, y = np.unique([x[order], np.maximum.accumulate(y[order])], axis=1)
    corners = upper_hull(x, y)
    return x[corners], y[corners]


def hull_of_sweeps(sweeps: Sequence[Sweep]) -> tuple[Floats, Floats]:
    """The best that any of them offers, or any random mix of two of their thresholds."""
    fpr = np.concatenate([sweep.fp[hull_rows(sweep)] / sweep.negatives for sweep in sweeps])
    tpr = np.concatenate([sweep.tp[hull_rows(sweep)] / sweep.positives for sweep in sweeps])
    return hull_of_points(fpr, tpr)
