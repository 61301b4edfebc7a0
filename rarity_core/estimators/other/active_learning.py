"""Active learners, which ask for one label at a time. In `fit`, y answers them."""

from collections.abc import Hashable, Iterator
from math import log
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit, logsumexp, softmax
from sklearn.svm import SVC
from sklearn.utils import check_array, gen_batches

from rarity_core.estimators.shared.base import MarginClassifier, Mask, Matrix, Random, RiskClassifier, generator
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note

_STAGES = 15
_FIRST_ROWS = 2  # of each class
_PATIENCE = 10
_REFERENCE_ROWS = 1000
_DRAWS = 128


def _stages(first: int, last: int) -> list[int]:
    """Counts of labels, closer together at the start, where most is learned."""
    return sorted({round(count) for count in np.geomspace(min(first, last), last, _STAGES)})


def _budget_note(labels: int) -> Note:
    return Note("budget_reached", f"stopped at its budget of {labels} labels")


class ActiveSVM(MarginClassifier):
    """An SVM that asks for the row nearest its boundary among `candidates` random ones (Ertekin, Huang and Giles 2007).

    It is given two rows of each class, and is refitted after each label. It stops when ten picks in a row lie outside
    the margin, or at `steps` labels.

    Parameters
    ----------
    steps : int, default=300
        The most labels that it asks for, counting the rows that it is given at the start.
    candidates : int, default=59
        How many unlabelled rows are drawn for each pick.
    balanced : bool, default=True
        Whether to weight the labelled rows by class. The paper does not, but overlapping classes then flatten the SVM
        into "always common", and its margin no longer guides the picks.
    random_state : int or None, default=None
        Seeds the first rows and the candidates.

    Attributes
    ----------
    queried_ : ndarray of shape (n_labels,)
        The labelled rows, in order.
    estimator_ : SVC
        The machine fitted on those rows.
    gamma_ : float
        The coefficient of its RBF kernel.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
    """

    def __init__(
        self,
        steps: int = 300,
        candidates: int = 59,
        balanced: bool = True,
        random_state: int | None = None,
    ):
        self.steps = steps
        self.candidates = candidates
        self.balanced = balanced
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        # From all the rows, so that the kernel stays the same as labels arrive.
        variance = x.var(axis=0).sum()
        self.gamma_ = 1 / variance if variance > 0 else 1.0

        rows: list[int] = []
        for own in (is_rare, ~is_rare):
            rows.extend(rng.permutation(np.flatnonzero(own))[:_FIRST_ROWS])
        self._first = len(rows)
        self.estimator_ = self._svm(x[rows], is_rare[rows])

        unused = np.setdiff1d(np.arange(len(x)), rows)
        picks_outside_margin = 0
        while len(unused) > 0 and picks_outside_margin < _PATIENCE:
            if len(rows) >= self.steps:
                self.notes_.append(_budget_note(len(rows)))
                break
            drawn = rng.choice(unused, min(self.candidates, len(unused)), replace=False)
            distances = np.abs(self.estimator_.decision_function(x[drawn]))
            pick = drawn[distances.argmin()]
            rows.append(pick)
            unused = unused[unused != pick]
            if distances.min() >= 1:
                picks_outside_margin += 1
            else:
                picks_outside_margin = 0
            self.estimator_ = self._svm(x[rows], is_rare[rows])
        self.queried_ = np.array(rows)
        self._known = x[rows]
        self._answers = is_rare[rows]

    def _svm(self, x: Matrix, is_rare: Mask) -> SVC:
        class_weight = "balanced" if self.balanced else None
        return SVC(gamma=self.gamma_, class_weight=class_weight, random_state=0).fit(x, is_rare)

    def _margin(self, x: Matrix) -> Floats:
        return self.estimator_.decision_function(x)

    def staged_scores(self, X: Any) -> Iterator[tuple[int, Floats]]:
        """The labels used and the rare class's scores, as learning went on."""
        x = self._rows(X)
        for count in _stages(self._first, len(self.queried_)):
            yield count, self._svm(self._known[:count], self._answers[:count]).decision_function(x)


def _log_density(x: Matrix, centres: Matrix) -> Floats:
    """Of unit Gaussian kernels, without their common constant."""
    parts = [logsumexp(-cdist(x[part], centres, "sqeuclidean") / 2, axis=1) for part in gen_batches(len(x), 1024)]
    return np.concatenate(parts) - log(len(centres))


def concentration(classes: int, labels: int, rng: Random) -> float:
    """The posterior mean of a Dirichlet process's alpha under a Gamma(1, 1) prior (Escobar and West 1995)."""
    alphas = [1.0]
    for chance in rng.random(2 * _DRAWS).tolist():
        rate = 1 - log(rng.beta(alphas[-1] + 1, labels))
        shape = classes
        if chance < classes / (classes + labels * rate):
            shape += 1
        alphas.append(rng.standard_gamma(shape) / rate)
    return sum(alphas[-_DRAWS:]) / _DRAWS


class DiscoveryPool:
    """Unlabelled rows in which any number of classes may hide: `query` for a row, then `teach` its label.

    Densities are Gaussian kernels. That of the whole pool uses up to 1,000 rows.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        The rows.
    bandwidth : float, default=0.5
        The width of a kernel, in standard deviations of each feature.
    random_state : int or None, default=None
        Seeds the reference rows, the queries, and the estimate of how readily new classes appear.

    Attributes
    ----------
    labels : dict of int to hashable
        The label of each row that was taught, in order.
    widths : ndarray of shape (n_features,)
        The width of a kernel, in each feature's own units.
    reference : ndarray of shape (n_reference_rows, n_features)
        The rows that give the density of the whole pool, divided by `widths`.
    """

    def __init__(self, X: Any, bandwidth: float = 0.5, random_state: int | None = None):
        if not bandwidth > 0:
            raise ValueError("bandwidth must be above 0.")
        x = check_array(X, dtype=np.float64)
        self._rng = generator(random_state)
        self.widths = bandwidth * np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1)
        self._x = x / self.widths
        self.reference = self._x[self._rng.permutation(len(x))[:_REFERENCE_ROWS]]
        self.labels: dict[int, Hashable] = {}
        self._anywhere = _log_density(self._x, self.reference)
        self._alpha = 1.0
        self._masses: dict[Hashable, Floats] = {}  # log(rows of the class * its density), at every row

    def teach(self, row: int, label: Hashable) -> None:
        if row in self.labels or not 0 <= row < len(self._x):
            raise ValueError(f"Row {row} is not one of the unlabelled rows.")
        kernel = -cdist(self._x, self._x[[row]], "sqeuclidean")[:, 0] / 2
        self._masses[label] = np.logaddexp(self._masses.get(label, -np.inf), kernel)
        self.labels[row] = label
        self._alpha = concentration(len(self._masses), len(self.labels), self._rng)

    def chances_wrong(self) -> Floats:
        """For each row, the chance that it is not of the known class that fits it best: it may be of a new one."""
        if not self.labels:
            return np.ones(len(self._x))
        masses = np.array(list(self._masses.values()))
        answers = list(self.labels.values())
        class_sizes = [answers.count(label) for label in self._masses]
        log_densities = masses - np.log(class_sizes)[:, None]
        best_class = log_densities.argmax(axis=0)
        new_class_mass = log(self._alpha) + self._anywhere
        chances = softmax(np.vstack((masses, new_class_mass)), axis=0)
        return 1 - chances[best_class, np.arange(len(best_class))]

    def query(self, greedy: bool = False) -> int:
        """An unlabelled row, drawn in proportion to its chance of being misjudged, or the likeliest if `greedy`."""
        if len(self.labels) == len(self._x):
            raise ValueError("Every row has a label already.")
        chances = self.chances_wrong() + np.finfo(float).eps
        chances[list(self.labels)] = 0
        if greedy:
            return int(chances.argmax())
        return int(self._rng.choice(len(chances), p=chances / chances.sum()))


class ActiveDiscovery(RiskClassifier):
    """Kernel densities of the rows that a `DiscoveryPool` asks about (Haines and Xiang 2014).

    The bandwidth is Scott's for that many rows, and the classes have equal priors. Until a class is found, the density
    of the whole pool stands in for it.

    Parameters
    ----------
    steps : int, default=100
        How many labels it asks for, if there are that many rows.
    greedy : bool, default=False
        Whether to ask for the row that is likeliest to be misjudged, instead of drawing in proportion to that chance.
    random_state : int or None, default=None
        Seeds the pool.

    Attributes
    ----------
    queried_ : ndarray of shape (n_labels,)
        The labelled rows, in order.
    widths_ : ndarray of shape (n_features,)
        The width of a kernel, in each feature's own units.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
    """

    def __init__(self, steps: int = 100, greedy: bool = False, random_state: int | None = None):
        self.steps = steps
        self.greedy = greedy
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        if self.steps < 1:
            raise ValueError("steps must be at least 1.")
        labels = min(self.steps, len(x))
        scotts_bandwidth = labels ** (-1 / (x.shape[1] + 4))
        pool = DiscoveryPool(x, bandwidth=scotts_bandwidth, random_state=self.random_state)
        for _ in range(labels):
            row = pool.query(self.greedy)
            pool.teach(row, is_rare[row])
        self.queried_ = np.array(list(pool.labels))
        self.widths_ = pool.widths
        self._reference = pool.reference
        self._known = x[self.queried_] / pool.widths
        self._answers = is_rare[self.queried_]
        if labels < len(x):
            self.notes_.append(_budget_note(labels))
        if self._answers.all() or not self._answers.any():
            text = "met only one class, so could only score rows by how unlike that class they are"
            self.notes_.append(Note("class_not_found", text))

    def _risk_after(self, count: int, x: Matrix) -> Floats:
        """The risk from only the first `count` labels."""
        known = self._known[:count]
        is_rare = self._answers[:count]
        rare_centres = known[is_rare] if is_rare.any() else self._reference
        common_centres = self._reference if is_rare.all() else known[~is_rare]
        scaled = x / self.widths_
        return expit(_log_density(scaled, rare_centres) - _log_density(scaled, common_centres))

    def _risk(self, x: Matrix) -> Floats:
        return self._risk_after(len(self.queried_), x)

    def staged_scores(self, X: Any) -> Iterator[tuple[int, Floats]]:
        """The labels used and the rare class's scores, as learning went on."""
        x = self._rows(X)
        for count in _stages(2 * _FIRST_ROWS, len(self.queried_)):
            yield count, self._risk_after(count, x)
