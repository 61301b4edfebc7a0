"""Classifiers that wrap a learner and change only its threshold, its weights or its shape."""

from typing import Any, Self

import numpy as np
from sklearn.base import MetaEstimatorMixin, clone
from sklearn.utils import _safe_indexing
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.metaestimators import available_if

from rarity_core.data.scores import Scores
from rarity_core.evaluation.metric import Conditions
from rarity_core.evaluation.rules import Rule, optima
from rarity_core.evaluation.sweep import sweep_of
from rarity_core.methods.base import PassesRowsOn
from rarity_core.methods.learners import Estimator
from rarity_core.methods.pipeline import Matrix, inner_folds, scores_of


class _Wrapper(MetaEstimatorMixin, PassesRowsOn):
    estimator_: Estimator

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Matrix:
        rows = self._rows(X)
        return self.estimator_.predict_proba(rows)

    def predict(self, X: Any) -> Any:
        rows = self._rows(X)
        return self.estimator_.predict(rows)


class ThresholdMoving(_Wrapper):
    """The learner as it is, with the threshold that is best for `metric` on `cv` folds of the training rows.

    Every observed score is tried, where TunedThresholdClassifierCV's even grid steps over a rare event's small risks.
    """

    def __init__(self, estimator: Estimator, metric: str = "youden", cv: int = 5, random_state: int | None = None):
        self.estimator = estimator
        self.metric = metric
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        X, y = self._training_data(X, y)
        held_out = np.empty(len(y))
        for train, test in inner_folds(y, self.cv, self.random_state, groups):
            model = clone(self.estimator).fit(_safe_indexing(X, train), y[train])
            held_out[test] = scores_of(model, _safe_indexing(X, test))
        sweep = sweep_of(Scores("", held_out, y == self.classes_[1]))
        threshold = sweep.threshold(optima(sweep, Rule(self.metric), Conditions())[0])
        self.threshold_ = np.finfo(np.float32).max if threshold is None else threshold
        self.estimator_ = clone(self.estimator).fit(X, y)
        return self

    def decision_function(self, X: Any) -> Matrix:
        """How far each score is above the threshold."""
        rows = self._rows(X)
        return scores_of(self.estimator_, rows) - np.nextafter(self.threshold_, -np.inf)

    def predict(self, X: Any) -> Any:
        flagged = self.decision_function(X) > 0
        return self.classes_[flagged.astype(int)]


class ClassWeighted(_Wrapper):
    """`class_weight` for a learner that takes only `sample_weight`."""

    def __init__(self, estimator: Estimator, class_weight: str | dict[Any, float] = "balanced"):
        self.estimator = estimator
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        self.estimator_ = clone(self.estimator).fit(X, y, sample_weight=compute_sample_weight(self.class_weight, y))
        return self

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Matrix:
        rows = self._rows(X)
        return self.estimator_.decision_function(rows)


class Monotone(_Wrapper):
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
