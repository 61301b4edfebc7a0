"""A decision tree whose small leaves are made as specific as their rows allow."""

import numpy as np

from rarity_core.estimators.shared.base import Mask, Matrix, Random
from rarity_core.estimators.shared.conditions import Rule, box_rule, leaf_rules, rule_of
from rarity_core.estimators.shared.disjuncts import SMALL
from rarity_core.estimators.shared.leaf_counts import OneTree
from rarity_core.evaluation.sweep import Floats


class SpecificBiasTree(OneTree):
    """A tree whose small leaves shrink to the box around their rows. Rows that a leaf loses get the overall risk.

    Leaves score their Laplace rate.

    Parameters
    ----------
    small : int, default=5
        The most training rows in a leaf that counts as small.
    selectivity : float, default=1.0
        A column's range is added to a box only if at most this share of the other class lies in it. 1 adds all, and
        the paper's selective variant is 0.25.
    min_samples_leaf : int, default=2
        The fewest training rows in a leaf.
    random_state : int or None, default=None
        Seeds the tree's choice among equally good splits.

    Attributes
    ----------
    rules_ : list of Rule
        A rule for each leaf, with its box: the rare class's first, and larger leaves before smaller ones.
    boxes_ : dict of int to Rule
        The box of each small leaf, by its node.
    prior_ : float
        The rare class's share of the training rows.
    decision_tree_ : DecisionTreeClassifier
        The fitted tree.
    sizes_ : ndarray of shape (n_nodes,)
        The training rows at each node.
    hits_ : ndarray of shape (n_nodes,)
        The rare training rows at each node.
    classes_ : ndarray of shape (2,)
        The class labels.
    """

    def __init__(
        self, small: int = SMALL, selectivity: float = 1.0, min_samples_leaf: int = 2, random_state: int | None = None
    ):
        self.small = small
        self.selectivity = selectivity
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        self._grow(x, is_rare, rng)
        self.prior_ = float(is_rare.mean())
        leaves = self.decision_tree_.apply(x)
        rules = leaf_rules(self.decision_tree_)
        is_flag = ((x == 0) | (x == 1)).all(axis=0)
        common_values = np.sort(x[~is_rare].T)
        rare_values = np.sort(x[is_rare].T)
        self.boxes_: dict[int, Rule] = {}
        for leaf, rule in rules.items():
            if self.sizes_[leaf] <= self.small:
                others = common_values if rule.for_rare else rare_values
                self.boxes_[leaf] = self._box(x[leaves == leaf], is_flag, others)
                rules[leaf] = rule_of(rule.conditions + self.boxes_[leaf].conditions, rule.for_rare)
        order = sorted(rules, key=lambda leaf: (not rules[leaf].for_rare, -self.sizes_[leaf]))
        self.rules_ = [rules[leaf] for leaf in order]

    def _box(self, rows: Matrix, is_flag: Mask, others: Matrix) -> Rule:
        """`others` has each column's values in the other class, sorted."""
        least = rows.min(axis=0)
        most = rows.max(axis=0)
        flag_low = np.where(least == 1, 0.5, -np.inf)
        flag_high = np.where(most == 0, 0.5, np.inf)
        low = np.where(is_flag, flag_low, np.nextafter(least, -np.inf))
        high = np.where(is_flag, flag_high, most)
        for column, values in enumerate(others):
            start, stop = values.searchsorted([low[column], high[column]], side="right")
            if stop - start > self.selectivity * len(values):
                low[column] = -np.inf
                high[column] = np.inf
        return box_rule(low, high)

    def _risk(self, x: Matrix) -> Floats:
        leaves = self.decision_tree_.apply(x)
        risks = self._laplace_rates(leaves)
        for leaf in self.boxes_.keys() & set(leaves.tolist()):
            rows = np.flatnonzero(leaves == leaf)
            in_box = self.boxes_[leaf].covers(x[rows])
            risks[rows[~in_box]] = self.prior_
        return risks
