"""A tree learner that is held to stated directions of risk."""

from typing import Any, Self

import numpy as np
from sklearn.base import clone

from rarity_core.estimators.shared.base import Estimator
from rarity_core.estimators.shared.wrapper import Wrapper


class Monotone(Wrapper):
    """A tree learner whose risk may only rise (1) or fall (-1) with each of the first features, or is free (0)."""

    def __init__(self, estimator: Estimator, signs: tuple[int, ...] = ()):
        self.estimator = estimator
        self.signs = signs

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        features = np.shape(X)[1]
        signs = [*self.signs, *[0] * features][:features]
        self.estimator_ = clone(self.estimator).set_params(monotonic_cst=signs).fit(X, y)
        return self
