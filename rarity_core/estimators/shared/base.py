"""What the estimators written here share: validation, seeding, and which class is the rare one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import check_random_state, get_tags, indexable
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import MAX_SEED, Note

Estimator = Any  # scikit-learn ships no types
Matrix = NDArray[np.float64]
Target = NDArray[np.int64]
Mask = NDArray[np.bool_]
Random = np.random.Generator

SCIKIT_LEARN = tuple(int(part) for part in sklearn.__version__.split(".")[:2])  # its version, such as (1, 8)


class FitError(ValueError):
    """A fit that cannot go on. The message is for the user."""


def check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def generator(random_state: Any) -> Random:
    return np.random.default_rng(check_random_state(random_state).randint(MAX_SEED))


def seeded(estimator: Estimator, rng: Random) -> Estimator:
    """An unfitted copy with a seed of its own, if it takes one."""
    copy = clone(estimator)
    if "random_state" in copy.get_params():
        copy.set_params(random_state=int(rng.integers(MAX_SEED)))
    return copy


def two_classes(estimator: Estimator, X: Any, y: Any) -> tuple[Matrix, Any]:
    """Validate the data as finite numbers, and set `classes_` and `rare_`."""
    X, y = validate_data(estimator, X, y, dtype=np.float64)
    _set_classes(estimator, y)
    return X, y


def _set_classes(estimator: Estimator, y: Any) -> None:
    """`rare_` is the smaller class's place in `classes_`, or 1 for even classes."""
    check_classification_targets(y)
    estimator.classes_, sizes = np.unique(y, return_counts=True)
    if len(sizes) != 2:
        found = "one class" if len(sizes) == 1 else f"{len(sizes)} classes"
        raise ValueError(f"Only binary classification is supported. y has {found}.")
    estimator.rare_ = int(sizes[1] <= sizes[0])


class Binary(ClassifierMixin, BaseEstimator):
    classes_: Any
    rare_: int

    def _training_data(self, X: Any, y: Any) -> tuple[Matrix, Any]:
        return two_classes(self, X, y)

    def _rows(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=np.float64)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class PassesRowsOn(Binary):
    """A classifier that never reads the features. It accepts whatever its `estimator` does, such as gaps or text."""

    estimator: Estimator

    def _training_data(self, X: Any, y: Any) -> tuple[Any, Any]:
        y = validate_data(self, y=y)
        X, y = indexable(X, y)
        validate_data(self, X, skip_check_array=True)
        _set_classes(self, y)
        return X, y

    def _rows(self, X: Any) -> Any:
        check_is_fitted(self)
        return X

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = replace(get_tags(self.estimator).input_tags, pairwise=False)
        return tags


class _OfTheRare(Binary, ABC):
    """A subclass sees only "rare or not". The scores that come out are for `classes_[1]`, as scikit-learn has them."""

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` keep rows together in any inner folds. `notes_` then holds what a user should know of this fit."""
        X, y = self._training_data(X, y)
        self.notes_: list[Note] = []
        self._groups = groups
        is_rare = y == self.classes_[self.rare_]
        rng = generator(getattr(self, "random_state", 0))
        self._fit(X, is_rare, rng)
        del self._groups
        return self

    @abstractmethod
    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None: ...


class MarginClassifier(_OfTheRare):
    @abstractmethod
    def _margin(self, x: Matrix) -> Floats:
        """Higher for the rare class, which is predicted above 0."""

    def decision_function(self, X: Any) -> Floats:
        margins = self._margin(self._rows(X))
        if self.rare_ == 1:
            return margins
        # Mirrored, a margin of exactly 0 must still go to the common class.
        return np.where(margins == 0, np.finfo(float).tiny, -margins)

    def predict(self, X: Any) -> Any:
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(int)]


class RiskClassifier(_OfTheRare):
    @abstractmethod
    def _risk(self, x: Matrix) -> Floats:
        """The rare class's probability."""

    def predict_proba(self, X: Any) -> Matrix:
        risks = self._risk(self._rows(X))
        if self.rare_ == 1:
            return np.column_stack((1 - risks, risks))
        return np.column_stack((risks, 1 - risks))

    def predict(self, X: Any) -> Any:
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]
