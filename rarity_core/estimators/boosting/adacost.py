"""Boosting with a cost for each row, in the style of AdaCost."""

import numpy as np

from rarity_core.estimators.shared.base import Estimator, MarginClassifier, Matrix, Target
from rarity_core.estimators.shared.boosting_loop import TINY, BoostingRule, Step, TwoClassBooster, vote_strength
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note


class AdaCostRule(BoostingRule):
    def __init__(self, x: Matrix, y: Target, cost_ratio: float, top_cost: float):
        super().__init__(x, y)
        self.costs = top_cost * np.where(y, cost_ratio, 1) / max(cost_ratio, 1)

    def start(self) -> Floats:
        return self.costs

    def step(self, weights: Floats, credit: Floats) -> Step:
        signs = 2 * credit - 1
        adjusted = signs * (1 - signs * self.costs) / 2
        edge = weights @ adjusted
        strengths = np.full(2, vote_strength(1 + edge, 1 - edge))
        if strengths[0] < TINY:  # as it can be even for a useful member
            text = "took AdaBoost's step for rounds in which its own vote strength was not positive"
            self.notes.append(Note("plain_strength", text))
            return super().step(weights, credit)
        return strengths, np.exp(-strengths[0] * adjusted)


class AdaCost(TwoClassBooster, MarginClassifier):
    """In the style of AdaCost: a costly row starts with more weight, gains more when wrong and loses less when right.

    At the default `top_cost`, nearly all of the effect is the starting weights'. A round whose own vote strength is
    not positive takes AdaBoost's step. That step and `top_cost` are choices made here.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The learner of each round, whose `fit` must take `sample_weight`. None is a tree of depth 1.
    rounds : int, default=50
        The most members. Boosting stops early at one that makes no error or is no better than chance.
    cost_ratio : float or None, default=None
        A rare row's cost over a common one's. None takes the number of common rows for each rare one.
    top_cost : float, default=0.05
        The larger cost, above 0 and up to 1. Near 1, a right rare row earns a member nothing, and boosting stalls.
    random_state : int, RandomState instance or None, default=None
        Seeds the members.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The class labels.
    rare_ : int
        The smaller class's place in `classes_`.
    committee_ : Committee
        The fitted `members`, and the `strengths` of their votes for the common class and for the rare one.
    notes_ : list of Note
        What a user should know about this fit.
    """

    _depth = 1

    def __init__(
        self,
        estimator: Estimator = None,
        rounds: int = 50,
        cost_ratio: float | None = None,
        top_cost: float = 0.05,
        random_state: int | None = None,
    ):
        self.estimator = estimator
        self.rounds = rounds
        self.cost_ratio = cost_ratio
        self.top_cost = top_cost
        self.random_state = random_state

    def _rule(self, x: Matrix, y: Target) -> BoostingRule:
        if self.cost_ratio is not None and self.cost_ratio <= 0:
            raise ValueError(f"cost_ratio must be above 0, not {self.cost_ratio}.")
        if not 0 < self.top_cost <= 1:
            raise ValueError(f"top_cost must be above 0 and at most 1, not {self.top_cost}.")
        cost_ratio = self.cost_ratio
        if cost_ratio is None:
            cost_ratio = len(y) / y.sum() - 1
        return AdaCostRule(x, y, cost_ratio=cost_ratio, top_cost=self.top_cost)
