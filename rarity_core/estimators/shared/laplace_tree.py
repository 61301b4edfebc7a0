"""A decision tree whose leaves give smoothed risks."""

from typing import Any, Self

import numpy as np
from sklearn.tree import DecisionTreeClassifier


class LaplaceTree(DecisionTreeClassifier):
    """scikit-learn's tree, with one more row of each class counted in every leaf (Provost and Domingos 2003).

    A plain tree gives all its pure leaves the same risk, so it ranks badly. Here the larger of two pure leaves is the
    surer one. The splits are the plain tree's, and so are the decisions, unless `monotonic_cst` bounds a leaf's risk.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None, check_input: bool = True) -> Self:
        super().fit(X, y, sample_weight=sample_weight, check_input=check_input)
        if self.n_outputs_ != 1:
            raise ValueError("y must have one column.")
        shares = self.tree_.value[:, 0, :]  # a view, so the tree predicts what is written to it
        rows = self.tree_.n_node_samples[:, None]
        shares[:] = (shares * rows + 1) / (rows + self.n_classes_)
        if self.monotonic_cst is not None and self.n_classes_ == 2:
            self._restore_directions()
        return self

    def _restore_directions(self) -> None:
        """Smoothing can reorder leaves. So the two sides of a constrained split are kept apart at their midpoint."""
        nodes = self.tree_
        shares = nodes.value[:, 0, :]
        waiting = [(0, 0.0, 1.0)]  # a node, and the least and the most that its risk may be
        while waiting:
            node, least, most = waiting.pop()
            risk = np.clip(shares[node, 1], least, most)
            shares[node] = (1 - risk, risk)
            children = [nodes.children_left[node], nodes.children_right[node]]
            if children[0] < 0:
                continue
            direction = self.monotonic_cst[nodes.feature[node]]
            if direction == 0:
                waiting += [(child, least, most) for child in children]
                continue
            middle = np.clip(shares[children, 1].mean(), least, most)
            safer, riskier = children if direction > 0 else reversed(children)
            waiting += [(safer, least, middle), (riskier, middle, most)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = False
        tags.classifier_tags.multi_label = False
        return tags
