"""The base of the classifiers that grow one decision tree, count its leaves' rows, and distrust the small leaves."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from rarity_core.estimators.shared.base import Mask, Matrix, Random, RiskClassifier, seeded
from rarity_core.evaluation.sweep import Floats, Rows


class OneTree(RiskClassifier):
    min_samples_leaf: int

    def _grow(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        """Fit the tree, and count the rows and the rare rows at each node."""
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=self.min_samples_leaf)
        self.decision_tree_ = seeded(tree, rng).fit(x, is_rare)
        self.sizes_ = self.decision_tree_.tree_.n_node_samples.copy()
        self.hits_ = np.rint(self.decision_tree_.tree_.value[:, 0, 1] * self.sizes_)

    def _laplace_rates(self, leaves: Rows) -> Floats:
        return (self.hits_[leaves] + 1) / (self.sizes_[leaves] + 2)
