"""A self-organising map on the features that a support vector machine leans on."""

from math import ceil

import numpy as np
from sklearn.metrics import pairwise_distances_argmin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils import gen_batches

from rarity_core.estimators.shared.base import Mask, Matrix, Random, RiskClassifier
from rarity_core.evaluation.sweep import Floats

_SCORE_RADIUS = 2.0


def sensitivities(svm: SVC) -> Floats:
    """In proportion to how strongly the squared norm of the SVM's weights reacts to rescaling each feature."""
    if svm.kernel == "linear":
        return svm.coef_[0] ** 2
    x = svm.support_vectors_
    duals = svm.dual_coef_[0]
    total = np.zeros(x.shape[1])
    for part in gen_batches(len(x), 256):
        pairs = duals[part, None] * rbf_kernel(x[part], x, gamma=svm.gamma) * duals
        total += pairs.sum(axis=1) @ x[part] ** 2 - (x[part] * (pairs @ x)).sum(axis=0)
    return np.abs(total)


def smoothed(grid: Matrix, radius: float) -> Matrix:
    """Gaussian-weighted sums over the first two axes, which wrap at their edges."""
    for axis, size in enumerate(grid.shape[:2]):
        gaps = np.abs(np.arange(size) - np.arange(size)[:, None])
        # The floor leaves no unit without weight, however far it is from every row.
        kernel = np.exp(-0.5 * (np.minimum(gaps, size - gaps) / radius) ** 2).clip(1e-100)
        grid = np.moveaxis(np.tensordot(kernel, grid, (1, axis)), 0, axis)
    return grid


def _totals(weights: Matrix, x: Matrix, values: Matrix) -> Matrix:
    """For each unit of the map, the sums of `values` over the rows nearest to it."""
    units = weights.reshape(-1, x.shape[1])
    totals = np.zeros((len(units), values.shape[1]))
    np.add.at(totals, pairwise_distances_argmin(x, units), values)
    return totals.reshape(*weights.shape[:2], -1)


def organised(x: Matrix, shape: tuple[int, int], epochs: int, rng: Random) -> Matrix:
    """The weights of a batch self-organising map on a torus."""
    weights = x[rng.integers(len(x), size=shape)]
    counted = np.column_stack((x, np.ones(len(x))))  # the sum of the last column counts the rows
    for radius in np.geomspace(max(1, min(shape) / 4), 1, epochs):
        sums = smoothed(_totals(weights, x, counted), radius)
        weights = sums[..., :-1] / sums[..., -1:]
    return weights


class SVMESOM(RiskClassifier):
    """An emergent self-organising map of the `share` of the features that an SVM ranks highest.

    In the style of Nguwi and Cho (2010), on standardised features. The map is trained without labels. The risk is the
    class-balanced rare share of the training rows around a row's unit.

    Parameters
    ----------
    share : float, default=0.5
        The share of the features that is kept, rounded up. It is above 0 and at most 1.
    kernel : {"linear", "rbf"}, default="linear"
        The kernel of the SVM that ranks the features.
    shape : tuple of (int, int), default=(20, 30)
        The rows and columns of units in the map, which wraps at its edges.
    epochs : int, default=20
        The passes over the rows that train the map.
    random_state : int or None, default=None
        Seeds the rows that the units start from.

    Attributes
    ----------
    features_ : ndarray of shape (n_kept,)
        The columns that are kept.
    weights_ : ndarray of shape (*shape, n_kept)
        Where each unit lies among the standardised features.
    risks_ : ndarray of shape `shape`
        The risk at each unit.
    classes_ : ndarray of shape (2,)
        The class labels.
    """

    def __init__(
        self,
        share: float = 0.5,
        kernel: str = "linear",
        shape: tuple[int, int] = (20, 30),
        epochs: int = 20,
        random_state: int | None = None,
    ):
        self.share = share
        self.kernel = kernel
        self.shape = shape
        self.epochs = epochs
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        if self.kernel not in ("linear", "rbf") or not 0 < self.share <= 1:
            raise ValueError('kernel must be "linear" or "rbf", and share above 0 and at most 1.')
        self.scaler_ = StandardScaler().fit(x)
        x = self.scaler_.transform(x)
        columns = x.shape[1]
        svm = SVC(kernel=self.kernel, gamma=1 / columns, class_weight="balanced").fit(x, is_rare)
        best_first = np.argsort(-sensitivities(svm), kind="stable")
        self.features_ = np.sort(best_first[: ceil(self.share * columns)])

        x = x[:, self.features_]
        self.weights_ = organised(x, self.shape, self.epochs, rng)
        classes = np.column_stack((is_rare, ~is_rare))
        class_shares = classes / classes.sum(axis=0)
        hits = smoothed(_totals(self.weights_, x, class_shares), _SCORE_RADIUS)
        self.risks_ = hits[..., 0] / hits.sum(axis=-1)

    def _risk(self, x: Matrix) -> Floats:
        x = self.scaler_.transform(x)[:, self.features_]
        units = self.weights_.reshape(-1, x.shape[1])
        return self.risks_.ravel()[pairwise_distances_argmin(x, units)]
