"""What an estimator needs to tune itself inside a training fold."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from rarity_core.estimators.shared.base import Estimator, FitError, Matrix


def inner_folds(y: Any, folds: int, seed: Any, groups: Any = None) -> list[tuple[Any, Any]]:
    """Splits for tuning inside a training fold. They keep groups together, as the outer ones do."""
    units = np.arange(len(y)) if groups is None else np.asarray(groups)
    units_per_class = [len(np.unique(units[y == label])) for label in np.unique(y)]
    folds = min(folds, *units_per_class)
    if folds < 2:
        raise FitError(
            "Tuning needs two rows of each class in a training fold, from different groups if there are any."
        )
    splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
    return list(splitter(folds, shuffle=True, random_state=seed).split(y, y, groups))


def scores_of(model: Estimator, x: Matrix) -> NDArray[np.float64]:
    """Probabilities where the model has them, otherwise its decision values."""
    if hasattr(model, "predict_proba"):
        return model.predict_proba(x)[:, 1]
    return model.decision_function(x)
