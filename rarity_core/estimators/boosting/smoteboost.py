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
        partners = self.near[seeds, rng.integers(self.near.shape[1], size=self.count)]
        starts = self.rare[seeds]
        new_rows = starts + rng.random((self.count, 1)) * (self.rare[partners] - starts)
        x = np.vstack((self.x, new_rows))
        y = np.pad(self.y, (0, self.count), constant_values=1)
        # A new row weighs as much as the average real one.
        all_weights = np.concatenate((weights * len(self.y), np.ones(self.count)))
        return x, y, all_weights / len(y)


class SMOTEBoost(TwoClassBooster, RiskClassifier):
    """AdaBoost.M2 with fresh SMOTE rows in every round.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The learner of each round, which needs `predict_proba` and a `fit` that takes `sample_weight`. None is a tree
        of depth 3.
    rounds : int, default=50
        The most members. Boosting stops early at one that makes no error or is no better than chance.
    amount : float, default=1.0
        The new rows in each round, for each rare row.
    neighbours : int, default=5
        How many of a rare row's nearest rare rows a new one may be drawn towards. Fewer are used if there are fewer.
    random_state : int, RandomState instance or None, default=None
        Seeds the new rows and the members.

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
        return SMOTEBoostRule(x, y, amount=self.amount, neighbours=self.neighbours)
