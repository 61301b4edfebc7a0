"""The region of kernel density estimates that has the best F-measure."""

import numpy as np
from scipy.special import expit, logsumexp
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import StandardScaler
from sklearn.utils import gen_batches

from rarity_core.estimators.shared.base import MarginClassifier, Mask, Matrix, Random
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note

MAX_KERNELS = 3000


class OptimalFMeasure(MarginClassifier):
    """Gaussian kernel densities of both classes, cut where Fβ is best when each training row is left out in turn.

    `smoothing` multiplies Scott's bandwidth on standardised features. A class with more than `max_kernels` rows is
    sampled. `threshold_` is the cut as a risk. Scores are log-odds above it, since tiny risks would round to ties.
    """

    def __init__(
        self, beta: float = 1.0, smoothing: float = 1.0, max_kernels: int = MAX_KERNELS, random_state: int | None = None
    ):
        self.beta = beta
        self.smoothing = smoothing
        self.max_kernels = max_kernels
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        self.scaler_ = StandardScaler().fit(x)
        classes = [np.flatnonzero(~is_rare), np.flatnonzero(is_rare)]
        kept = [rng.permutation(rows)[: self.max_kernels] for rows in classes]
        if max(map(len, classes)) > self.max_kernels:
            self.notes_.append(Note("budget_reached", f"used a sample of {self.max_kernels:,} rows of a larger class"))
        self.kernels_ = [self.scaler_.transform(x[rows]) for rows in kept]
        self.weights_ = np.array([len(rows) / len(sample) for rows, sample in zip(classes, kept, strict=True)])
        self.bandwidth_ = self.smoothing * sum(map(len, kept)) ** (-1 / (x.shape[1] + 4))

        left_out = np.concatenate([self._log_odds(rows, own) for own, rows in enumerate(self.kernels_)])
        labels = np.repeat([0, 1], list(map(len, kept)))
        levels, places = np.unique(-left_out, return_inverse=True)
        hits, flagged = (np.bincount(places, self.weights_[labels] * counted).cumsum() for counted in (labels, 1))
        best = int(np.argmax(hits / (self.beta**2 * hits[-1] + flagged)))
        self.cut_ = -(levels[best] + np.append(levels, levels[-1] + 2)[best + 1]) / 2
        self.threshold_ = float(expit(self.cut_))

    def _log_odds(self, z: Matrix, own: int | None = None) -> Floats:
        """`own` names the class whose kernels z is, so that each leaves itself out, unless it is the only one."""
        mass = np.empty((2, len(z)))
        for label, kernels in enumerate(self.kernels_):
            for batch in gen_batches(len(z), 500):
                logs = euclidean_distances(z[batch], kernels, squared=True) / (-2 * self.bandwidth_**2)
                if label == own and len(kernels) > 1:
                    np.fill_diagonal(logs[:, batch], -np.inf)
                mass[label, batch] = logsumexp(logs, axis=1) + np.log(self.weights_[label])
        return mass[1] - mass[0]

    def _margin(self, x: Matrix) -> Floats:
        return self._log_odds(self.scaler_.transform(x)) - self.cut_
