"""Classifiers that charge more for an error on a rare row."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import balanced_accuracy_score, f1_score, matthews_corrcoef
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note
from rarity_core.methods.base import Binary, MarginClassifier, Mask, Random, generator, two_classes
from rarity_core.methods.learners import Estimator
from rarity_core.methods.pipeline import Matrix, inner_folds
from rarity_core.methods.wrappers import ClassWeighted, _Wrapper

OBJECTIVES = {"f1": f1_score, "youden": partial(balanced_accuracy_score, adjusted=True), "mcc": matthews_corrcoef}
DISTANCES = ("own_centre", "overall_centre", "hyperplane")
DECAYS = ("linear", "exponential")


def _check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


class CostRatioSearch(_Wrapper):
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
        _check_choice("metric", self.metric, list(OBJECTIVES))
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


class OnlineCostSensitive(Binary):
    """In the style of STOCS: a logistic model learned row by row, which flags a row when that is the cheaper bet.

    `cost_ratio` is a missed rare row's cost over a false alarm's: by default, the imbalance seen so far.
    `fit` makes `epochs` shuffled passes, and `partial_fit` one in the order given. Standardise the features first.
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
            "log_loss", learning_rate="invscaling", eta0=0.1, power_t=0.25, shuffle=False, random_state=0
        )
        self._seen = np.zeros(2)

    def _learn(self, x: Matrix, y: Any) -> None:
        self.model_.partial_fit(x, y, classes=self.classes_)
        self._seen += (y[:, None] == self.classes_).sum(axis=0)
        self.rare_ = int(self._seen[1] <= self._seen[0])
        ratio = self.cost_ratio or self._seen.max() / max(self._seen.min(), 1)
        self.threshold_ = (1 if self.rare_ else ratio) / (1 + ratio)

    def decision_function(self, X: Any) -> Floats:
        """How far the probability of `classes_[1]` is above `threshold_`."""
        rows = self._rows(X)
        return np.asarray(self.model_.predict_proba(rows)[:, 1] - self.threshold_)

    def predict(self, X: Any) -> Any:
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(int)]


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
        _check_choice("distance", self.distance, DISTANCES)
        _check_choice("decay", self.decay, DECAYS)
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
