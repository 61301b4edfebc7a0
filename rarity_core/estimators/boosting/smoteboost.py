"""SMOTEBoost: boosting with fresh SMOTE rows in every round."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from rarity_core.estimators.shared.base import Estimator, FitError, Matrix, Random, RiskClassifier, Target
from rarity_core.estimators.shared.boosting_loop import BoostingRule, Sample, TwoClassBooster
from rarity_core.evaluation.sweep import Floats


class SMOTEBoostRule(BoostingRule):
    """For two classes, AdaBoost.M2 is M1's step with probabilities for credit."""

    soft = True

    def __init__(self, x: Matrix, y: Target, amount: float, neighbours: int):
        super().__init__(x, y)
        self.rare = x[y == 1]
        if len(self.rare) < 2:
            raise FitError("It needs two rare rows to draw new ones between, and found only 1 sample.")
        self.count = int(np.ceil(amount * len(self.rare)))
        # Found once, where imbalanced-learn's SMOTE would search again in every round.
        search = NearestNeighbors(n_neighbors=min(neighbours, len(self.rare) - 1))
        self.near = search.fit(self.rare).kneighbors(return_distance=False)

    def sample(self, weights: Floats, rng: Random) -> Sample:
        seeds = np.resize(rng.permutation(len(self.rare)), self.count)
        starts, ends = self.rare[seeds], self.rare[self.near[seeds, rng.integers(self.near.shape[1], size=self.count)]]
        x = np.vstack((self.x, starts + rng.random((self.count, 1)) * (ends - starts)))
        y = np.pad(self.y, (0, self.count), constant_values=1)
        return x, y, np.pad(weights * len(self.y), (0, self.count), constant_values=1) / len(y)


class SMOTEBoost(TwoClassBooster, RiskClassifier):
    """AdaBoost.M2 with `amount` fresh SMOTE rows for each rare one in every round. Depth-3 trees by default."""

    def __init__(
        self,
        estimator: Estimator = None,
        rounds: int = 50,
        amount: float = 1.0,
        neighbours: int = 5,
        random_state: int | None = None,
    ):
        self.estimator = estimator
        self.rounds = rounds
        self.amount = amount
        self.neighbours = neighbours
        self.random_state = random_state

    def _rule(self, x: Matrix, y: Target) -> BoostingRule:
        return SMOTEBoostRule(x, y, self.amount, self.neighbours)
