"""RUSBoost: boosting with a fresh random undersample in every round."""

import numpy as np

from rarity_core.estimators.shared.base import Estimator, Matrix, Random, RiskClassifier, Target
from rarity_core.estimators.shared.boosting_loop import BoostingRule, Sample, TwoClassBooster
from rarity_core.evaluation.sweep import Floats


class RUSBoostRule(BoostingRule):
    """AdaBoost.M2, whose members see every rare row and a draw of common ones, and are judged on all the rows."""

    soft = True
    redraws = True

    def __init__(self, x: Matrix, y: Target, ratio: float):
        super().__init__(x, y)
        if not 0 < ratio <= 1:
            raise ValueError(f"ratio must be above 0 and at most 1, not {ratio}.")
        self.rare = np.flatnonzero(y == 1)
        self.common = np.flatnonzero(y == 0)
        self.count = min(round(len(self.rare) / ratio), len(self.common))

    def sample(self, weights: Floats, rng: Random) -> Sample:
        drawn = rng.choice(self.common, self.count, replace=False)
        rows = np.concatenate((self.rare, drawn))
        return self.x[rows], self.y[rows], weights[rows] / weights[rows].sum()


class RUSBoost(TwoClassBooster, RiskClassifier):
    """AdaBoost.M2 with a fresh random undersample in every round (Seiffert et al. 2010).

    A small draw often gives a member that is no better than chance on all the weighted rows. That member is discarded
    and the next round draws again, where imbalanced-learn's `RUSBoostClassifier` stops for good.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The learner of each round, which needs `predict_proba` and a `fit` that takes `sample_weight`. None is a tree
        of depth 3.
    rounds : int, default=50
        The number of draws, and so the most members. Boosting stops early at one that makes no error.
    ratio : float, default=1.0
        The rare rows for each common one in a draw. If there are too few common rows for that, all are taken.
    random_state : int, RandomState instance or None, default=None
        Seeds the draws and the members.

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
        self, estimator: Estimator = None, rounds: int = 50, ratio: float = 1.0, random_state: int | None = None
    ):
        self.estimator = estimator
        self.rounds = rounds
        self.ratio = ratio
        self.random_state = random_state

    def _rule(self, x: Matrix, y: Target) -> BoostingRule:
        return RUSBoostRule(x, y, ratio=self.ratio)
