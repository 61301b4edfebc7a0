"""A decision tree with Quinlan's estimates of the risk in its leaves."""

import numpy as np

from rarity_core.estimators.shared.base import Mask, Matrix, Random
from rarity_core.estimators.shared.leaf_counts import OneTree
from rarity_core.evaluation.sweep import Floats


class QuinlanTree(OneTree):
    """A leaf's risk is drawn towards that of its context: the rows that break at most one of its conditions.

    All the tests on one column are one condition.

    Parameters
    ----------
    context_weight : float, default=2.0
        How many rows the context counts as, beside the leaf's own.
    min_samples_leaf : int, default=2
        The fewest training rows in a leaf.
    random_state : int or None, default=None
        Seeds the tree's choice among equally good splits.

    Attributes
    ----------
    risks_ : ndarray of shape (n_nodes,)
        The estimated risk at each node.
    decision_tree_ : DecisionTreeClassifier
        The fitted tree.
    sizes_ : ndarray of shape (n_nodes,)
        The training rows at each node.
    hits_ : ndarray of shape (n_nodes,)
        The rare training rows at each node.
    classes_ : ndarray of shape (2,)
        The class labels.
    """

    def __init__(self, context_weight: float = 2.0, min_samples_leaf: int = 2, random_state: int | None = None):
        self.context_weight = context_weight
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        self._grow(x, is_rare, rng)
        shares = self._context_shares(x, is_rare)
        self.risks_ = (self.hits_ + self.context_weight * shares) / (self.sizes_ + self.context_weight)

    def _context_shares(self, x: Matrix, is_rare: Mask) -> Floats:
        """The rare class's share of each node's context."""
        nodes = self.decision_tree_.tree_
        x = x.astype(np.float32)  # as the tree sees it
        shares = np.empty(nodes.node_count)
        waiting = [(0, np.arange(len(x)), np.full(len(x), -1))]  # a node, its context, and the column each row broke
        while waiting:
            node, rows, broken = waiting.pop()
            shares[node] = is_rare[rows].mean()
            if nodes.children_left[node] < 0:
                continue
            column = nodes.feature[node]
            goes_left = x[rows, column] <= nodes.threshold[node]
            for child, obeys in ((nodes.children_left[node], goes_left), (nodes.children_right[node], ~goes_left)):
                stays = obeys | (broken < 0) | (broken == column)
                now_broken = np.where(obeys, broken, column)
                waiting.append((child, rows[stays], now_broken[stays]))
        return shares

    def _risk(self, x: Matrix) -> Floats:
        return self.risks_[self.decision_tree_.apply(x)]
