"""Three ways to distrust the small leaves of one decision tree."""

import numpy as np
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeClassifier

from rarity_core.evaluation.sweep import Floats, Rows
from rarity_core.methods.base import Mask, Random, RiskClassifier, seeded
from rarity_core.methods.conditions import Rule, box_rule, leaf_rules, rule_of
from rarity_core.methods.disjuncts import SMALL
from rarity_core.methods.measures import info_gain
from rarity_core.methods.pipeline import Matrix


class _OneTree(RiskClassifier):
    min_samples_leaf: int

    def _grow(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        """Fit the tree, and count the rows and the rare rows at each node."""
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=self.min_samples_leaf)
        self.decision_tree_ = seeded(tree, rng).fit(x, is_rare)
        self.sizes_ = self.decision_tree_.tree_.n_node_samples.copy()
        self.hits_ = np.rint(self.decision_tree_.tree_.value[:, 0, 1] * self.sizes_)

    def _laplace_rates(self, leaves: Rows) -> Floats:
        return (self.hits_[leaves] + 1) / (self.sizes_[leaves] + 2)


class QuinlanTree(_OneTree):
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


class SpecificBiasTree(_OneTree):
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


class TreeNeighbours(_OneTree):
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
