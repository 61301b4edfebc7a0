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

    Scores are log-odds above the cut, since tiny risks would round to ties.

    Parameters
    ----------
    beta : float, default=1.0
        The β of the F-measure. Above 1, recall counts for more than precision.
    smoothing : float, default=1.0
        Multiplies Scott's bandwidth on standardised features.
    max_kernels : int, default=3000
        The most rows of a class that become kernels. A larger class is sampled.
    random_state : int or None, default=None
        Seeds that sample.

    Attributes
    ----------
    threshold_ : float
        The cut, as a risk.
    cut_ : float
        The cut, as log-odds.
    bandwidth_ : float
        The width of a kernel, in standard deviations.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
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
        samples = [rng.permutation(rows)[: self.max_kernels] for rows in classes]
        if max(map(len, classes)) > self.max_kernels:
            self.notes_.append(Note("budget_reached", f"used a sample of {self.max_kernels:,} rows of a larger class"))
        self.kernels_ = [self.scaler_.transform(x[rows]) for rows in samples]
        self.weights_ = np.array([len(rows) / len(sample) for rows, sample in zip(classes, samples, strict=True)])
        n_kernels = sum(map(len, samples))
        self.bandwidth_ = self.smoothing * n_kernels ** (-1 / (x.shape[1] + 4))
        self.cut_ = self._best_cut()
        self.threshold_ = float(expit(self.cut_))

    def _best_cut(self) -> float:
        """Midway between the lowest left-out score that is flagged at the best Fβ, and the next one."""
        left_out = np.concatenate([self._log_odds(rows, own=label) for label, rows in enumerate(self.kernels_)])
        labels = np.repeat([0, 1], [len(rows) for rows in self.kernels_])
        weights = self.weights_[labels]
        # Negated, so that the highest score comes first.
        levels, places = np.unique(-left_out, return_inverse=True)
        hits = np.bincount(places, weights=weights * labels).cumsum()
        flagged = np.bincount(places, weights=weights).cumsum()
        best = int(np.argmax(hits / (self.beta**2 * hits[-1] + flagged)))
        next_levels = np.append(levels[1:], levels[-1] + 2)
        return -(levels[best] + next_levels[best]) / 2

    def _log_odds(self, scaled: Matrix, own: int | None = None) -> Floats:
        """`own` names the class whose kernels these rows are. Each then leaves itself out, unless it is alone."""
        log_mass = np.empty((2, len(scaled)))
        for label, kernels in enumerate(self.kernels_):
            for batch in gen_batches(len(scaled), 500):
                logs = euclidean_distances(scaled[batch], kernels, squared=True) / (-2 * self.bandwidth_**2)
                if label == own and len(kernels) > 1:
                    np.fill_diagonal(logs[:, batch], -np.inf)
                log_mass[label, batch] = logsumexp(logs, axis=1) + np.log(self.weights_[label])
        return log_mass[1] - log_mass[0]

    def _margin(self, x: Matrix) -> Floats:
        return self._log_odds(self.scaler_.transform(x)) - self.cut_
