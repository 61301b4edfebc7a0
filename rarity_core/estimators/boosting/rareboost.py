"""RareBoost: boosting with one vote strength for "rare" and another for "common"."""

import numpy as np

from rarity_core.estimators.shared.base import Estimator, MarginClassifier, Matrix, Target
from rarity_core.estimators.shared.boosting_loop import BoostingRule, Step, TwoClassBooster, vote_strength
from rarity_core.evaluation.sweep import Floats


class RareBoostRule(BoostingRule):
    def step(self, weights: Floats, credit: Floats) -> Step:
        said = np.where(credit, self.y, 1 - self.y)
        # Half an average row in each cell, or one small pure leaf would outvote all the other rounds.
        right, wrong = (np.bincount(said, weights * part, 2) + 0.5 / len(said) for part in (credit, 1 - credit))
        alphas = vote_strength(right, wrong)
        return alphas, np.exp(alphas[said] * (1 - 2 * credit))


class RareBoost(TwoClassBooster, MarginClassifier):
    """RareBoost-1: each member has one vote strength for "rare" and another for "common". Stumps by default."""

    _depth = 1

    def __init__(self, estimator: Estimator = None, rounds: int = 50, random_state: int | None = None):
        self.estimator = estimator
        self.rounds = rounds
        self.random_state = random_state

    def _rule(self, x: Matrix, y: Target) -> BoostingRule:
        return RareBoostRule(x, y)
