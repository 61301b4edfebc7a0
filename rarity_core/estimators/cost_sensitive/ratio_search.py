"""A search for the best cost of an error on a rare row."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.metrics import balanced_accuracy_score, f1_score, matthews_corrcoef
from sklearn.model_selection import cross_val_predict
from sklearn.utils.metaestimators import available_if

from rarity_core.estimators.cost_sensitive.class_weights import ClassWeighted
from rarity_core.estimators.shared.base import Estimator, Matrix, check_choice
from rarity_core.estimators.shared.tuning import inner_folds
from rarity_core.estimators.shared.wrapper import Wrapper
from rarity_core.messages import Note

OBJECTIVES = {"f1": f1_score, "youden": partial(balanced_accuracy_score, adjusted=True), "mcc": matthews_corrcoef}


class CostRatioSearch(Wrapper):
    """The learner with a weight on rare rows, `ratio_`, that is best for `metric` on `cv` folds of the training rows.

    `ratios` are tried from the smallest, until one reaches `target`; `scores_` has those tried. By default they are
    1, 2, 4 and so on up to twice the imbalance, and the imbalance itself.
    """

    def __init__(
        self,
        estimator: Estimator,
        ratios: Sequence[float] | None = None,
        metric: str = "f1",
        target: float = 1.0,
        cv: int = 5,
        random_state: int | None = None,
    ):
        self.estimator = estimator
        self.ratios = ratios
        self.metric = metric
        self.target = target
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        check_choice("metric", self.metric, list(OBJECTIVES))
        X, y = self._training_data(X, y)
        rare, common = self.classes_[[self.rare_, 1 - self.rare_]]
        imbalance, folds = np.sum(y == common) / np.sum(y == rare), inner_folds(y, self.cv, self.random_state, groups)
        ratios = [*2.0 ** np.arange(int(np.log2(imbalance)) + 2), imbalance] if self.ratios is None else self.ratios
        self.scores_: dict[float, float] = {}
        for ratio in np.unique(ratios).tolist():
            said = cross_val_predict(ClassWeighted(self.estimator, {rare: ratio, common: 1}), X, y, cv=folds)
            self.scores_[ratio] = float(OBJECTIVES[self.metric](y == rare, said == rare))
            if self.scores_[ratio] >= self.target:
                break
        self.ratio_ = max(self.scores_, key=self.scores_.__getitem__)
        self.notes_ = [Note("unweighted", "chose equal costs, which is the untreated model,")] * (self.ratio_ == 1)
        self.estimator_ = ClassWeighted(self.estimator, {rare: self.ratio_, common: 1}).fit(X, y)
        return self

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Matrix:
        rows = self._rows(X)
        return self.estimator_.decision_function(rows)
