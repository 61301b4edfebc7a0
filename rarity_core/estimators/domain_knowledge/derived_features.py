"""New features, computed from the others by formulas."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from rarity_core.estimators.shared.base import Matrix
from rarity_core.evaluation.formula import compute, parse


class DerivedFeatures(TransformerMixin, BaseEstimator):
    """Puts a column for each formula before the others. It learns nothing.

    Parameters
    ----------
    formulas : tuple of str, default=()
        Arithmetic on the columns, which are called c0, c1 and so on, such as "c0 / c1**2". A result that is undefined,
        or 1e30 or more in size, becomes NaN.

    Attributes
    ----------
    n_features_in_ : int
        The number of columns seen in `fit`.
    """

    def __init__(self, formulas: tuple[str, ...] = ()):
        self.formulas = formulas

    def fit(self, X: Any, y: Any = None) -> Self:
        self.n_features_in_ = np.shape(X)[1]
        return self

    def transform(self, X: Any) -> Matrix:
        x = np.asarray(X, dtype=float)
        columns = {f"c{place}": column for place, column in enumerate(x.T)}
        derived = []
        for formula in self.formulas:
            values = np.broadcast_to(compute(parse(formula), columns), len(x))
            derived.append(np.where(np.abs(values) < 1e30, values, np.nan))
        return np.column_stack([*derived, x])
