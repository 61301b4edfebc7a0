"""A one-class support vector machine around the rare rows."""

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM

from rarity_core.estimators.shared.base import MarginClassifier, Mask, Matrix, Random
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note


class RareClassSVM(MarginClassifier):
    """scikit-learn's OneClassSVM around the rare rows.

    Parameters
    ----------
    nu : float, default=0.1
        About the share of the rare rows that is left outside the boundary.
    kernel : str, default="rbf"
        One of OneClassSVM's kernels, such as "rbf" or "linear".

    Attributes
    ----------
    svm_ : OneClassSVM
        The machine, which works on the output of `scaler_`.
    scaler_ : StandardScaler
        Divides by the rare rows' standard deviations, and does not centre.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
    """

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
