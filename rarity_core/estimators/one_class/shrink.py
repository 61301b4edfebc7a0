"""SHRINK: one interval for each feature that marks out the rare rows."""

import numpy as np
from sklearn.preprocessing import StandardScaler

from rarity_core.estimators.shared.base import MarginClassifier, Mask, Matrix, Random
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note


def _best_interval(rare: Floats, common: Floats) -> tuple[float, float, float]:
    """The G-mean and the ends of the best interval met while shrinking. Tied rows leave together."""
    values = np.unique(rare)
    rare_below, rare_up_to, common_below, common_up_to = (
        (np.searchsorted(rows, values, side) / len(rows)).tolist()
        for rows in (np.sort(rare), np.sort(common))
        for side in ("left", "right")
    )

    def squared(ends: tuple[int, int]) -> float:
        low, high = ends
        return (rare_up_to[high] - rare_below[low]) * (1 - (common_up_to[high] - common_below[low]))

    series = [(0, len(values) - 1)]
    for _ in values[1:]:
        low, high = series[-1]
        series.append(max((low + 1, high), (low, high - 1), key=squared))
    low, high = max(series, key=squared)
    return squared((low, high)) ** 0.5, values[low], values[high]


class Shrink(MarginClassifier):
    """One interval for each column, in `intervals_`, and a vote by their `weights_`. A useless column weighs 0."""

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        found = np.array([_best_interval(column[is_rare], column[~is_rare]) for column in x.T])
        g_means = np.clip(found[:, 0], 0.5, 0.999)
        self.intervals_, self.weights_ = found[:, 1:], np.log(g_means / (1 - g_means))
        self.scale_ = StandardScaler().fit(x).scale_
        if not self.weights_.any():
            self.notes_.append(Note("no_interval", "found no useful interval, and gave every row the same score"))

    def _margin(self, x: Matrix) -> Floats:
        low, high = self.intervals_.T
        votes = np.where((low <= x) & (x <= high), 1.0, -1.0)
        # Rows with the same votes are ordered by how near they lie to the intervals' middles.
        distances = np.abs(x - (low + high) / 2) / self.scale_
        return (votes - 1e-6 * distances / (1 + distances)) @ self.weights_
