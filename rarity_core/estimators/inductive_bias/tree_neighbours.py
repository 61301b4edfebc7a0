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
    """The tree answers in large leaves, and the nearest training row in small ones.

    There the risk is d- / (d- + d+), from the distances to the nearest common and rare rows on range-scaled features.
    Large leaves score their Laplace rate.

    Parameters
    ----------
    small : int, default=5
        The most training rows in a leaf that counts as small.
    weighted : bool, default=False
        Whether to weight each feature's squared distance by its information gain.
    min_samples_leaf : int, default=2
        The fewest training rows in a leaf.
    random_state : int or None, default=None
        Seeds the tree's choice among equally good splits.

    Attributes
    ----------
    decision_tree_ : DecisionTreeClassifier
        The fitted tree.
    sizes_ : ndarray of shape (n_nodes,)
        The training rows at each node.
    hits_ : ndarray of shape (n_nodes,)
        The rare training rows at each node.
    stretch_ : ndarray of shape (n_features,)
        What each range-scaled feature is multiplied by before distances are measured.
    classes_ : ndarray of shape (2,)
        The class labels.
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
        if self.weighted:
            self.stretch_ = np.sqrt(info_gain(x, is_rare, bins=10).clip(0))
        else:
            self.stretch_ = np.ones(x.shape[1])
        self.neighbours_ = [NearestNeighbors(n_neighbors=1).fit(self._scaled(x[rows])) for rows in (~is_rare, is_rare)]

    def _scaled(self, x: Matrix) -> Matrix:
        return self.scaler_.transform(x) * self.stretch_

    def _nearest_distances(self, search: NearestNeighbors, x: Matrix) -> Floats:
        distances, _ = search.kneighbors(self._scaled(x))
        return distances[:, 0]

    def _risk(self, x: Matrix) -> Floats:
        leaves = self.decision_tree_.apply(x)
        risks = self._laplace_rates(leaves)
        is_small = self.sizes_[leaves] <= self.small
        if is_small.any():
            common_search, rare_search = self.neighbours_
            to_common = self._nearest_distances(common_search, x[is_small])
            to_rare = self._nearest_distances(rare_search, x[is_small])
            total = to_common + to_rare
            # A row with a twin in each class keeps its leaf's rate.
            risks[is_small] = np.divide(to_common, total, out=risks[is_small], where=total > 0)
        return risks
