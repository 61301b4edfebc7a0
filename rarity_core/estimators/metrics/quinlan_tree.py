"""A decision tree with Quinlan's estimates of the risk in its leaves."""

import numpy as np

from rarity_core.estimators.shared.base import Mask, Matrix, Random
from rarity_core.estimators.shared.leaf_counts import OneTree
from rarity_core.evaluation.sweep import Floats


class QuinlanTree(OneTree):
    """A leaf's risk is drawn towards that of its context: the rows that break at most one of its conditions.

    The context counts as `context_weight` rows. All the tests on one column are one condition.
    """

    def __init__(self, context_weight: float = 2.0, min_samples_leaf: int = 2, random_state: int | None = None):
        self.context_weight = context_weight
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        self._grow(x, is_rare, rng)
        nodes, x = self.decision_tree_.tree_, x.astype(np.float32)  # as the tree sees it
        shares = np.empty(nodes.node_count)
        waiting = [(0, np.arange(len(x)), np.full(len(x), -1))]  # a node, its context, and the column each row broke
        while waiting:
            node, rows, broken = waiting.pop()
            shares[node] = is_rare[rows].mean()
            if nodes.children_left[node] >= 0:
                column = nodes.feature[node]
                left = x[rows, column] <= nodes.threshold[node]
                for child, obeys in ((nodes.children_left[node], left), (nodes.children_right[node], ~left)):
                    stays = obeys | (broken < 0) | (broken == column)
                    waiting.append((child, rows[stays], np.where(obeys, broken, column)[stays]))
        self.risks_ = (self.hits_ + self.context_weight * shares) / (self.sizes_ + self.context_weight)

    def _risk(self, x: Matrix) -> Floats:
        return self.risks_[self.decision_tree_.apply(x)]
