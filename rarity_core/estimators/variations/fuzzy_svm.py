"""A support vector machine in which rare rows count for more and outliers for less."""

import numpy as np
from scipy.special import expit
from sklearn.svm import SVC

from rarity_core.estimators.shared.base import MarginClassifier, Mask, Matrix, Random, check_choice
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note

DISTANCES = ("own_centre", "overall_centre", "hyperplane")
DECAYS = ("linear", "exponential")


class FuzzySVM(MarginClassifier):
    """FSVM-CIL: an RBF machine whose penalty for a row, `C` times `memberships_`, falls with its class's size and its
    `distance` (own_centre, overall_centre or hyperplane).

    `decay` is linear, to nothing at the farthest row of each class, or exponential at the rate `beta`.
    """

    def __init__(self, distance: str = "own_centre", decay: str = "linear", beta: float = 0.1, C: float = 1.0):
        self.distance = distance
        self.decay = decay
        self.beta = beta
        self.C = C

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        check_choice("distance", self.distance, DISTANCES)
        check_choice("decay", self.decay, DECAYS)
        weights = np.where(is_rare, 1, is_rare.sum() / (~is_rare).sum())
        distances = self._distances(x, is_rare, weights)
        for own in (is_rare, ~is_rare):
            far = distances[own]
            nearness = 1 - far / (far.max() + 1e-6) if self.decay == "linear" else 2 * expit(-self.beta * far)
            if nearness.max() > 1e-3:
                weights[own] *= nearness
            else:  # as with two rows, which are equally far from their centre
                self.notes_ = [Note("not_fuzzy", "weighed one class's rows alike, as all of them counted as outliers,")]
        self.memberships_ = weights
        self.model_ = SVC(C=self.C).fit(x, is_rare, sample_weight=weights)

    def _distances(self, x: Matrix, is_rare: Mask, weights: Floats) -> Floats:
        if self.distance == "hyperplane":
            return np.asarray(np.abs(SVC(C=self.C).fit(x, is_rare, sample_weight=weights).decision_function(x)))
        centres = x.mean(axis=0)
        if self.distance == "own_centre":
            centres = np.where(is_rare[:, None], x[is_rare].mean(axis=0), x[~is_rare].mean(axis=0))
        return np.asarray(np.linalg.norm(x - centres, axis=1))

    def _margin(self, x: Matrix) -> Floats:
        return np.asarray(self.model_.decision_function(x))
