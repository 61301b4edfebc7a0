"""A method's whole pipeline as one classifier for rows as the user has them."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from imblearn.pipeline import Pipeline
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from rarity_core.data.labels import identity
from rarity_core.data.reading import from_frame
from rarity_core.data.table import ReadOptions, Table, folded, unused_name
from rarity_core.estimators.metrics.recalibrated import Recalibrated
from rarity_core.estimators.metrics.threshold_moving import ThresholdMoving
from rarity_core.estimators.shared.base import Estimator, Matrix
from rarity_core.estimators.shared.best_of import BestOf
from rarity_core.estimators.shared.inner_pipeline import fit_steps
from rarity_core.estimators.shared.tuning import class_scores_of
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import InputError, listed


def _own_threshold(model: Estimator) -> float:
    """The score from which a fitted model flags a row by itself."""
    if isinstance(model, Pipeline):
        return _own_threshold(model[-1])
    if isinstance(model, BestOf):
        return _own_threshold(model.estimator_)
    if isinstance(model, Recalibrated):
        return float(model.risks_of(np.array([_own_threshold(model.estimator_)]))[0])
    if hasattr(model, "predict_proba"):
        tuned = model.threshold_ if isinstance(model, ThresholdMoving) else getattr(model, "best_threshold_", 0.5)
        return float(tuned)
    return 0.0


def _identities(column: pd.Series) -> pd.Series:
    """Spellings of one category, such as "Red" and "red ", get one identity. A gap's is ""."""
    codes, values = pd.factorize(column)
    return pd.Series(np.array([*map(identity, values.tolist()), ""], dtype=object)[codes])


class FinalModel(ClassifierMixin, BaseEstimator):
    """It reads raw rows as the comparison read them, runs the method's pipeline, and answers in the user's own labels.

    Parameters
    ----------
    pipeline : imblearn.pipeline.Pipeline
        It is trained on the numbers and then the categories' codes, with 1 for the positive class.
    positive : object or None, default=None
        The label of the positive class. None trains on every class.
    numeric : sequence of str, default=()
        The names of the numeric features.
    categorical : sequence of str, default=()
        The names of the categorical features. A category that was not seen in training counts as none of those that
        were. If neither kind is named, the pipeline gets the columns as they are.
    columns : sequence of str, default=()
        The names to give the columns of an array. For a pipeline that gets raw columns, those to pass on.
    threshold : float or None, default=None
        Flag a row when its `score_samples` is at least this. None leaves the decision to the pipeline.
    reading : ReadOptions or None, default=None
        Codes for missing values, and the decimal mark.

    Attributes
    ----------
    pipeline_ : imblearn.pipeline.Pipeline
        The fitted pipeline.
    threshold_ : float or None
        The score from which a row is flagged. None if the model has more than two classes.
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. With one class against several others, those others are called "not" that class.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        positive: object = None,
        numeric: tuple[str, ...] = (),
        categorical: tuple[str, ...] = (),
        columns: tuple[str, ...] = (),
        threshold: float | None = None,
        reading: ReadOptions | None = None,
    ):
        self.pipeline = pipeline
        self.positive = positive
        self.numeric = numeric
        self.categorical = categorical
        self.columns = columns
        self.threshold = threshold
        self.reading = reading

    def _features(self, X: Any) -> tuple[Table, pd.Index]:
        frame = X.to_pandas() if hasattr(X, "to_pandas") else X
        features = (*self.numeric, *self.categorical)
        if not isinstance(frame, pd.DataFrame):
            frame = pd.DataFrame(frame).infer_objects()
            names = self.columns or features
            if frame.shape[1] != len(names):
                raise InputError(f"The model takes {len(names)} columns, and these rows have {frame.shape[1]}.")
            frame = frame.set_axis(list(names), axis=1)
        places = {folded(str(name)): place for place, name in enumerate(frame.columns)}
        places |= {str(name): place for place, name in enumerate(frame.columns)}
        if absent := [name for name in features if name not in places and folded(name) not in places]:
            raise InputError(f"The model needs the columns {listed(absent)}, which these rows lack.")
        frame = frame.iloc[:, [places.get(name, places.get(folded(name), 0)) for name in features]]
        frame = frame.set_axis(list(features), axis=1).assign(**{unused_name("kept", features): 0})  # even if empty
        options = self.reading or ReadOptions()
        options = replace(options, missing_in=tuple(pair for pair in options.missing_in if pair[0] in features))
        return from_frame(frame, options=options), frame.index

    def _raw_rows(self, X: Any) -> Any:
        if not self.columns:
            return X
        if not hasattr(X, "columns"):
            return pd.DataFrame(X, columns=list(self.columns)).infer_objects()
        return X[list(self.columns)] if set(self.columns) <= set(X.columns) else X

    def _rows(self, X: Any, is_training: bool = False) -> Any:
        if not (self.numeric or self.categorical):
            return self._raw_rows(X)
        table, _ = self._features(X)
        identities = {name: _identities(table.column(name)) for name in self.categorical}
        if is_training:
            self.categories_ = {name: pd.Index(values.unique()) for name, values in identities.items()}
        codes = [self.categories_[name].get_indexer(values) for name, values in identities.items()]
        return np.column_stack([*(table.numbers(name) for name in self.numeric), *codes]).astype(float)

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` keep rows together in any inner folds."""
        y = np.asarray(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        self._order = np.arange(len(self.classes_))  # for each class here, the pipeline's code
        if self.positive is not None:
            codes = (y == self.positive).astype(int)
            if not codes.any():
                raise InputError(f"No row has the label {self.positive!r}.")
            if len(self.classes_) > 2:
                self.classes_ = np.unique([str(self.positive), f"not {self.positive}"])
            self._order = np.array([label in (self.positive, str(self.positive)) for label in self.classes_], dtype=int)
        self.pipeline_ = clone(self.pipeline)
        fit_steps(self.pipeline_, self._rows(X, is_training=True), codes, groups)
        self.threshold_ = self.threshold
        if self.threshold is None and len(self.classes_) == 2:
            self.threshold_ = _own_threshold(self.pipeline_)
        return self

    def _class_scores(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return class_scores_of(self.pipeline_, self._rows(X))

    def score_samples(self, X: Any) -> Floats:
        """The positive class's score, as in the comparison: its probability if there is one."""
        return self._class_scores(X)[:, 1]

    @available_if(lambda self: hasattr(self.pipeline, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Matrix:
        return self._class_scores(X)[:, self._order]

    @available_if(lambda self: not hasattr(self.pipeline, "predict_proba"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Matrix:
        scores = self._class_scores(X)[:, self._order]
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> Any:
        check_is_fitted(self)
        if self.threshold is None:
            codes = np.asarray(self.pipeline_.predict(self._rows(X)))
        else:
            codes = self.score_samples(X) >= self.threshold
        return self.classes_[np.argsort(self._order)[codes.astype(int)]]
