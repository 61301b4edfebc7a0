"""Cutting numeric columns into bins of about equal size."""

import numpy as np
from numpy.typing import NDArray

from rarity_core.evaluation.sweep import Floats


def cut_points(x: Floats, bins: int) -> list[Floats]:
    """For each column, its distinct quantile cut points, midway between observed values.

    A column with at most `bins` distinct values gets a bin for each; a constant one gets no cuts.
    """
    return [_column_cuts(column, bins) for column in np.asarray(x, dtype=float).T]


def binned(x: Floats, cuts: list[Floats]) -> NDArray[np.intp]:
    """The bin of every value: bin i holds cuts[i - 1] < value <= cuts[i]."""
    result = np.empty(x.shape, dtype=np.intp)
    for column, points in enumerate(cuts):
        result[:, column] = np.searchsorted(points, x[:, column])
    return result


def _column_cuts(column: Floats, bins: int) -> Floats:
    values, counts = np.unique(column, return_counts=True)
    gaps = np.arange(len(values) - 1)
    if len(values) > bins:
        # Tied values cannot be split, so each quantile takes the gap that comes nearest to it.
        below = np.cumsum(counts)[:-1]
        wanted = np.arange(1, bins) * len(column) / bins
        gaps = np.unique(np.searchsorted((below[:-1] + below[1:]) / 2, wanted))
    low = values[gaps]
    high = values[gaps + 1]
    middle = low / 2 + high / 2
    # Between adjacent floats the middle can round up, which would put both in one bin.
    return np.where(middle < high, middle, low)
