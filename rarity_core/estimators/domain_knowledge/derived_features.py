"""New features, computed from the others by formulas."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from rarity_core.estimators.shared.base import Matrix
from rarity_core.evaluation.formula import compute, parse


class DerivedFeatures(TransformerMixin, BaseEstimator):
    """Puts a column for each formula before the others. A formula calls the columns c0, c1, …; it learns nothing."""

    def __init__(self, formulas: tuple[str, ...] = ()):
        self.formulas = formulas

    def fit(self, X: Any, y: Any = None) -> Self:
        self.n_features_in_ = np.shape(X)[1]
        return self

    def transform(self, X: Any) -> Matrix:
        x = np.asarray(X, dtype=float)
        columns = {f"c{place}": column for place, column in enumerate(x.T)}
        derived = (np.broadcast_to(compute(parse(formula), columns), len(x)) for formula in self.formulas)
        return np.column_stack([*(np.where(np.abs(values) < 1e30, values, np.nan) for values in derived), x])
