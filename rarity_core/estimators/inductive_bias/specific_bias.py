"""A decision tree whose small leaves are made as specific as their rows allow."""

import numpy as np

from rarity_core.estimators.shared.base import Mask, Matrix, Random
from rarity_core.estimators.shared.conditions import Rule, box_rule, leaf_rules, rule_of
from rarity_core.estimators.shared.disjuncts import SMALL
from rarity_core.estimators.shared.leaf_counts import OneTree
from rarity_core.evaluation.sweep import Floats


class SpecificBiasTree(OneTree):
    """A leaf of at most `small` rows shrinks to the box around them. Rows that it loses get the overall risk.

    A range is added only if at most `selectivity` of the other class lies in it: 1 adds all, and the paper's
    selective variant is 0.25. Leaves score their Laplace rate.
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
        leaves, rules = self.decision_tree_.apply(x), leaf_rules(self.decision_tree_)
        is_flag = ((x == 0) | (x == 1)).all(axis=0)
        others = {True: np.sort(x[~is_rare].T), False: np.sort(x[is_rare].T)}
        self.boxes_: dict[int, Rule] = {}
        for leaf, rule in rules.items():
            if self.sizes_[leaf] <= self.small:
                self.boxes_[leaf] = self._box(x[leaves == leaf], is_flag, others[bool(rule.for_rare)])
                rules[leaf] = rule_of(rule.conditions + self.boxes_[leaf].conditions, rule.for_rare)
        self.rules_ = [rules[leaf] for leaf in sorted(rules, key=lambda at: (not rules[at].for_rare, -self.sizes_[at]))]

    def _box(self, rows: Matrix, is_flag: Mask, others: Matrix) -> Rule:
        """`others` has each column's values in the other class, sorted."""
        least, most = rows.min(axis=0), rows.max(axis=0)
        low = np.where(is_flag, np.where(least == 1, 0.5, -np.inf), np.nextafter(least, -np.inf))
        high = np.where(is_flag, np.where(most == 0, 0.5, np.inf), most)
        ends = [values.searchsorted(pair, "right") for values, *pair in zip(others, low, high, strict=True)]
        is_added = np.diff(ends).ravel() <= self.selectivity * others.shape[1]
        return box_rule(np.where(is_added, low, -np.inf), np.where(is_added, high, np.inf))

    def _risk(self, x: Matrix) -> Floats:
        leaves = self.decision_tree_.apply(x)
        risks = self._laplace_rates(leaves)
        for leaf in self.boxes_.keys() & set(leaves.tolist()):
            rows = np.flatnonzero(leaves == leaf)
            risks[rows[~self.boxes_[leaf].covers(x[rows])]] = self.prior_
        return risks
