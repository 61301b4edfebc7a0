"""A decision tree whose leaves give smoothed risks."""

from typing import Any, Self

import numpy as np
from sklearn.tree import DecisionTreeClassifier


class LaplaceTree(DecisionTreeClassifier):
    """scikit-learn's tree, with one more row of each class counted in every leaf (Provost and Domingos 2003).

    A plain tree gives all its pure leaves the same risk, so it ranks badly. Here the larger of two pure leaves is the
    surer one. The splits are the plain tree's, and so are the decisions, unless `monotonic_cst` bounds a leaf's risk.

    Parameters
    ----------
    criterion : {"gini", "entropy", "log_loss"}, default="gini"
        The measure of a split's quality.
    splitter : {"best", "random"}, default="best"
        Whether a node takes the best split, or the best of one random split for each feature.
    max_depth : int or None, default=None
        The greatest depth of the tree. None sets no limit.
    min_samples_split : int or float, default=2
        The fewest rows that a node needs to be split. A float is a share of the training rows.
    min_samples_leaf : int or float, default=1
        The fewest rows in a leaf. A float is a share of the training rows.
    min_weight_fraction_leaf : float, default=0.0
        The least share of the rows' total weight in a leaf.
    max_features : int, float, {"sqrt", "log2"} or None, default=None
        How many features are tried at each split. A float is a share of them, and None tries them all.
    random_state : int, RandomState instance or None, default=None
        Seeds the order in which features are tried, and any random splits.
    max_leaf_nodes : int or None, default=None
        The most leaves, which are then grown best first. None sets no limit.
    min_impurity_decrease : float, default=0.0
        The least weighted fall in impurity for which a node is split.
    class_weight : dict, "balanced" or None, default=None
        Each class's weight. None weighs them alike.
    ccp_alpha : float, default=0.0
        The strength of cost-complexity pruning. 0 prunes nothing.
    monotonic_cst : array-like of shape (n_features,) or None, default=None
        For each feature, whether the probability of `classes_[1]` may only rise with it (1), only fall (-1), or is
        free (0). For two classes only.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels.
    tree_ : sklearn.tree._tree.Tree
        The fitted tree. Its `value` holds the smoothed shares of the classes.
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
