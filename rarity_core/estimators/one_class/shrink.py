"""SHRINK: one interval for each feature that marks out the rare rows."""

import numpy as np
from sklearn.preprocessing import StandardScaler

from rarity_core.estimators.shared.base import MarginClassifier, Mask, Matrix, Random
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note


def _shares_below(rows: Floats, values: Floats) -> tuple[list[float], list[float]]:
    """For each value, the share of the rows that is below it, and the share that is at most as large."""
    rows = np.sort(rows)
    below = np.searchsorted(rows, values, side="left") / len(rows)
    up_to = np.searchsorted(rows, values, side="right") / len(rows)
    return below.tolist(), up_to.tolist()


def _best_interval(rare: Floats, common: Floats) -> tuple[float, float, float]:
    """The G-mean and the ends of the best interval met while shrinking. Tied rows leave together."""
    values = np.unique(rare)
    rare_below, rare_up_to = _shares_below(rare, values)
    common_below, common_up_to = _shares_below(common, values)

    def squared_g_mean(ends: tuple[int, int]) -> float:
        low, high = ends
        sensitivity = rare_up_to[high] - rare_below[low]
        specificity = 1 - (common_up_to[high] - common_below[low])
        return sensitivity * specificity

    intervals = [(0, len(values) - 1)]
    for _ in values[1:]:
        low, high = intervals[-1]
        intervals.append(max((low + 1, high), (low, high - 1), key=squared_g_mean))
    low, high = max(intervals, key=squared_g_mean)
    return squared_g_mean((low, high)) ** 0.5, values[low], values[high]


class Shrink(MarginClassifier):
    """One interval for each column, and a weighted vote among them. It has no parameters.

    Attributes
    ----------
    intervals_ : ndarray of shape (n_features, 2)
        The lowest and the highest value of each column's interval.
    weights_ : ndarray of shape (n_features,)
        Each column's vote: the log-odds of its interval's G-mean. A useless column weighs 0.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
    """

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        found = np.array([_best_interval(column[is_rare], column[~is_rare]) for column in x.T])
        g_means = np.clip(found[:, 0], 0.5, 0.999)
        self.intervals_ = found[:, 1:]
        self.weights_ = np.log(g_means / (1 - g_means))
        self.scale_ = StandardScaler().fit(x).scale_
        if not self.weights_.any():
            self.notes_.append(Note("no_interval", "found no useful interval, and gave every row the same score"))

    def _margin(self, x: Matrix) -> Floats:
        low, high = self.intervals_.T
        votes = np.where((low <= x) & (x <= high), 1.0, -1.0)
        # Rows with the same votes are ordered by how near they lie to the intervals' middles.
        distances = np.abs(x - (low + high) / 2) / self.scale_
        return (votes - 1e-6 * distances / (1 + distances)) @ self.weights_
