"""RareBoost: boosting with one vote strength for "rare" and another for "common"."""

import numpy as np

from rarity_core.estimators.shared.base import Estimator, MarginClassifier, Matrix, Target
from rarity_core.estimators.shared.boosting_loop import BoostingRule, Step, TwoClassBooster, vote_strength
from rarity_core.evaluation.sweep import Floats


class RareBoostRule(BoostingRule):
    def step(self, weights: Floats, credit: Floats) -> Step:
        predicted = np.where(credit, self.y, 1 - self.y)
        # Half an average row in each cell, or one small pure leaf would outvote all the other rounds.
        smoothing = 0.5 / len(predicted)
        right = np.bincount(predicted, weights=weights * credit, minlength=2) + smoothing
        wrong = np.bincount(predicted, weights=weights * (1 - credit), minlength=2) + smoothing
        alphas = vote_strength(right, wrong)
        return alphas, np.exp(alphas[predicted] * (1 - 2 * credit))


class RareBoost(TwoClassBooster, MarginClassifier):
    """RareBoost-1: each member has one vote strength for "rare" and another for "common".

    Parameters
    ----------
    estimator : classifier or None, default=None
        The learner of each round, whose `fit` must take `sample_weight`. None is a tree of depth 1.
    rounds : int, default=50
        The most members. Boosting stops early at one that makes no error or is no better than chance.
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

    def __init__(self, estimator: Estimator = None, rounds: int = 50, random_state: int | None = None):
        self.estimator = estimator
        self.rounds = rounds
        self.random_state = random_state

    def _rule(self, x: Matrix, y: Target) -> BoostingRule:
        return RareBoostRule(x, y)
