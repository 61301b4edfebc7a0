"""A one-class support vector machine around the rare rows."""

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM

from rarity_core.estimators.shared.base import MarginClassifier, Mask, Matrix, Random
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note


class RareClassSVM(MarginClassifier):
    """scikit-learn's OneClassSVM around the rare rows, of which it leaves about the share `nu` outside."""

    def __init__(self, nu: float = 0.1, kernel: str = "rbf"):
        self.nu = nu
        self.kernel = kernel

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        # Not centred: a linear kernel parts the rows from the origin, so they must not surround it.
        self.scaler_ = StandardScaler(with_mean=False)
        rare = self.scaler_.fit_transform(x[is_rare])
        self.svm_ = OneClassSVM(kernel=self.kernel, gamma="auto", nu=self.nu).fit(rare)
        if self.kernel == "linear" and np.linalg.norm(self.svm_.coef_) < 0.01:
            self.notes_.append(Note("no_boundary", "found no flat boundary, as the rare rows surround the origin,"))

    def _margin(self, x: Matrix) -> Floats:
        return self.svm_.decision_function(self.scaler_.transform(x))
