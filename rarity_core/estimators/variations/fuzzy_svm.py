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
    """FSVM-CIL: an RBF machine whose penalty for a row falls with its class's size and with its distance.

    Parameters
    ----------
    distance : {"own_centre", "overall_centre", "hyperplane"}, default="own_centre"
        What a row's distance is measured from: the mean of its class, the mean of all the rows, or the boundary of a
        first, class-weighted machine.
    decay : {"linear", "exponential"}, default="linear"
        How the penalty falls: linearly, to nothing at the farthest row of each class, or exponentially.
    beta : float, default=0.1
        The rate of the exponential decay.
    C : float, default=1.0
        The penalty for an error, which each row's membership multiplies.

    Attributes
    ----------
    memberships_ : ndarray of shape (n_samples,)
        Each training row's weight, from 0 to 1.
    model_ : SVC
        The fitted machine.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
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
            nearness = self._nearness(distances[own])
            if nearness.max() > 1e-3:
                weights[own] *= nearness
            else:  # as with two rows, which are equally far from their centre
                self.notes_ = [Note("not_fuzzy", "weighed one class's rows alike, as all of them counted as outliers,")]
        self.memberships_ = weights
        self.model_ = SVC(C=self.C).fit(x, is_rare, sample_weight=weights)

    def _distances(self, x: Matrix, is_rare: Mask, weights: Floats) -> Floats:
        if self.distance == "hyperplane":
            first_model = SVC(C=self.C).fit(x, is_rare, sample_weight=weights)
            return np.abs(first_model.decision_function(x))
        if self.distance == "own_centre":
            centres = np.where(is_rare[:, None], x[is_rare].mean(axis=0), x[~is_rare].mean(axis=0))
        else:
            centres = x.mean(axis=0)
        return np.linalg.norm(x - centres, axis=1)

    def _nearness(self, distances: Floats) -> Floats:
        if self.decay == "linear":
            return 1 - distances / (distances.max() + 1e-6)
        return 2 * expit(-self.beta * distances)

    def _margin(self, x: Matrix) -> Floats:
        return np.asarray(self.model_.decision_function(x))
