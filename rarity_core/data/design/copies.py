"""Finds rows that were copied, as by oversampling before the split, and keeps each with its copies.

A model that is tested on a copy of a training row is only tested on its memory.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Codes = NDArray[np.intp]

_LEAST_SHARE = 0.1  # of a class. Fewer copies occur in many real data sets, and hardly change a figure
_LEAST_COPIED = 3  # different rows
_UNLIKELY = 0.1  # the number of equal rows that chance would give a row
_TIMES_CHANCE = 5
_MOST_MIXED = 0.1  # the share of repeated rows that also occur with the other class


@dataclass(frozen=True, eq=False)
class Copies:
    groups: Codes  # a row shares its group with its copies, and with the rows of any group that it had
    rows: int  # that repeat an earlier one


def patterns_of(x: NDArray[np.float64]) -> Codes:
    """The same code for rows with the same features."""
    return pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(x), index=False))[0]


def find_copies(x: NDArray[np.float64], y: NDArray[np.int64], groups: Codes | None) -> Copies | None:
    """None, unless so many rows are repeated that chance cannot explain it and the user's groups do not hold them."""
    patterns = patterns_of(x)
    sizes = np.bincount(patterns)
    class_sizes = np.bincount(y)
    if len(y) - len(sizes) < max(_LEAST_COPIED, _LEAST_SHARE * class_sizes.min()):
        return None

    first_rows = np.unique(patterns, return_index=True)[1]
    by_chance = _equal_rows_by_chance(x[first_rows])
    positives = np.bincount(patterns, y)
    is_mixed = (positives > 0) & (positives < sizes)
    is_unlikely = by_chance < _UNLIKELY
    is_repeated = is_unlikely & (sizes > 1)
    if not is_repeated.any() or is_mixed[is_repeated].mean() > _MOST_MIXED:
        return None  # a copy keeps its class, and rows that coincide need not

    def has_copies(label: int) -> bool:
        in_class = ~is_mixed & (y[first_rows] == label)
        copied = is_repeated & in_class
        enough = max(_LEAST_COPIED, _TIMES_CHANCE * by_chance[is_unlikely & in_class].sum() / 2)
        return bool(copied.sum() >= enough and (sizes[copied] - 1).sum() >= _LEAST_SHARE * class_sizes[label])

    if not has_copies(0) and not has_copies(1):
        return None
    rows = np.arange(len(y))
    originals = np.where(by_chance[patterns] < 1, first_rows[patterns], rows)
    copies = int(np.sum(originals != rows))
    if groups is None:
        return Copies(pd.factorize(originals)[0], copies)
    if (groups == groups[originals]).all():
        return None
    from scipy.sparse import coo_array  # here, so that evaluating scores never waits for SciPy
    from scipy.sparse.csgraph import connected_components

    size = int(groups.max()) + 1
    links = coo_array((np.ones(len(y)), (groups, groups[originals])), shape=(size, size))
    return Copies(pd.factorize(connected_components(links, directed=False)[1][groups])[0], copies)


def _equal_rows_by_chance(distinct: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each of these different rows, how many others would equal it if the features were independent."""
    rows = len(distinct)
    expected = np.full(rows, float(rows))
    for column in distinct.T:
        values, places, counts = np.unique(column, return_inverse=True, return_counts=True)
        chances = counts / rows
        # Usual values go together, as the zeros of one-hot columns do, so sharing one is no evidence.
        chances[chances > 0.5] = 1
        steps = np.diff(values[np.isfinite(values)])
        if len(steps):
            # A value that occurs once is less likely still if the column has room for many values between its own.
            chances[counts == 1] *= steps.min() / np.median(steps)
        expected *= chances[places]
    return expected
