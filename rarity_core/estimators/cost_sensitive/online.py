"""A logistic model that learns row by row, and decides by the costs of its errors."""

from typing import Any, Self

import numpy as np
from sklearn.linear_model import SGDClassifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from rarity_core.estimators.shared.base import Binary, Matrix, generator, two_classes
from rarity_core.evaluation.sweep import Floats


class OnlineCostSensitive(Binary):
    """In the style of STOCS: a logistic model learned row by row, which flags a row when that is the cheaper bet.

    `fit` makes shuffled passes over the rows, and `partial_fit` one in the order given. Standardise the features first.

    Parameters
    ----------
    cost_ratio : float or None, default=None
        A missed rare row's cost over a false alarm's. None takes the common rows seen so far for each rare one.
    epochs : int, default=5
        The passes that `fit` makes.
    random_state : int, RandomState instance or None, default=None
        Seeds the order of the rows in each pass of `fit`.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The class labels.
    rare_ : int
        The smaller class's place in `classes_`, by the rows seen so far.
    model_ : SGDClassifier
        The logistic model, which is fitted without weights.
    threshold_ : float
        The probability of `classes_[1]` above which that class is predicted.
    """

    def __init__(self, cost_ratio: float | None = None, epochs: int = 5, random_state: int | None = None):
        self.cost_ratio = cost_ratio
        self.epochs = epochs
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, y = two_classes(self, X, y)
        self._begin()
        rng = generator(self.random_state)
        for _ in range(self.epochs):
            order = rng.permutation(len(y))
            self._learn(X[order], y[order])
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """The first call needs `classes`, unless both are in `y`."""
        is_first = not hasattr(self, "model_")
        X, y = validate_data(self, X, y, reset=is_first, dtype=np.float64)
        check_classification_targets(y)
        if is_first:
            self.classes_ = np.unique(y if classes is None else classes)
            if len(self.classes_) != 2:
                raise ValueError("Only binary classification is supported. Name the two classes in `classes`.")
            self._begin()
        self._learn(X, y)
        return self

    def _begin(self) -> None:
        if self.cost_ratio is not None and self.cost_ratio <= 0:
            raise ValueError(f"cost_ratio must be above 0, not {self.cost_ratio}.")
        self.model_ = SGDClassifier(
            loss="log_loss", learning_rate="invscaling", eta0=0.1, power_t=0.25, shuffle=False, random_state=0
        )
        self._seen = np.zeros(2)

    def _learn(self, x: Matrix, y: Any) -> None:
        self.model_.partial_fit(x, y, classes=self.classes_)
        self._seen += (y[:, None] == self.classes_).sum(axis=0)
        self.rare_ = int(self._seen[1] <= self._seen[0])
        ratio = self.cost_ratio
        if not ratio:
            ratio = self._seen.max() / max(self._seen.min(), 1)
        if self.rare_ == 1:
            self.threshold_ = 1 / (1 + ratio)
        else:
            self.threshold_ = ratio / (1 + ratio)

    def decision_function(self, X: Any) -> Floats:
        """How far the probability of `classes_[1]` is above `threshold_`."""
        rows = self._rows(X)
        return np.asarray(self.model_.predict_proba(rows)[:, 1] - self.threshold_)

    def predict(self, X: Any) -> Any:
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(int)]
