"""A decision tree whose small leaves are answered by the nearest training row."""

import numpy as np
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MinMaxScaler

from rarity_core.estimators.shared.base import Mask, Matrix, Random
from rarity_core.estimators.shared.disjuncts import SMALL
from rarity_core.estimators.shared.feature_measures import info_gain
from rarity_core.estimators.shared.leaf_counts import OneTree
from rarity_core.evaluation.sweep import Floats


class TreeNeighbours(OneTree):
    """The tree answers in large leaves, and the nearest training row in those of at most `small` rows.

    There the risk is d- / (d- + d+), from the distances to the nearest common and rare rows on range-scaled features.
    `weighted` weights each feature's squared distance by its information gain. Large leaves score their Laplace rate.
    """

    def __init__(
        self, small: int = SMALL, weighted: bool = False, min_samples_leaf: int = 2, random_state: int | None = None
    ):
        self.small = small
        self.weighted = weighted
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        self._grow(x, is_rare, rng)
        self.scaler_ = MinMaxScaler().fit(x)
        self.stretch_ = np.sqrt(info_gain(x, is_rare, 10).clip(0)) if self.weighted else np.ones(x.shape[1])
        self.neighbours_ = [NearestNeighbors(n_neighbors=1).fit(self._scaled(x[rows])) for rows in (~is_rare, is_rare)]

    def _scaled(self, x: Matrix) -> Matrix:
        return self.scaler_.transform(x) * self.stretch_

    def _risk(self, x: Matrix) -> Floats:
        leaves = self.decision_tree_.apply(x)
        risks = self._laplace_rates(leaves)
        if (is_small := self.sizes_[leaves] <= self.small).any():
            common, rare = (index.kneighbors(self._scaled(x[is_small]))[0][:, 0] for index in self.neighbours_)
            # A row with a twin in each class keeps its leaf's rate.
            risks[is_small] = np.divide(common, common + rare, out=risks[is_small], where=common + rare > 0)
        return risks
