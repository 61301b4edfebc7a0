"""A tree learner that is held to stated directions of risk."""

from typing import Any, Self

import numpy as np
from sklearn.base import clone

from rarity_core.estimators.shared.base import Estimator
from rarity_core.estimators.shared.wrapper import Wrapper


class Monotone(Wrapper):
    """A tree learner whose risk may only rise, or only fall, with some of the features.

    Parameters
    ----------
    estimator : classifier
        A learner that takes `monotonic_cst`, as scikit-learn's trees, forests and histogram boosting do.
    signs : tuple of int, default=()
        For each of the first features, whether the probability of `classes_[1]` may only rise with it (1), only fall
        (-1), or is free (0). Any further features are free.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The class labels.
    rare_ : int
        The smaller class's place in `classes_`.
    estimator_ : classifier
        The fitted, constrained copy of `estimator`.
    """

    def __init__(self, estimator: Estimator, signs: tuple[int, ...] = ()):
        self.estimator = estimator
        self.signs = signs

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        n_features = np.shape(X)[1]
        signs = list(self.signs)[:n_features]
        signs += [0] * (n_features - len(signs))
        self.estimator_ = clone(self.estimator).set_params(monotonic_cst=signs).fit(X, y)
        return self
