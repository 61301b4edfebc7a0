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
    the margin, or at `steps` labels. `queried_` lists the labelled rows in order.

    `balanced` weights the labelled rows by class. The paper does not, but overlapping classes then flatten the SVM into
    "always common", and its margin no longer guides the picks.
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
        self.gamma_ = 1 / (x.var(axis=0).sum() or 1)
        rows = [row for own in (is_rare, ~is_rare) for row in rng.permutation(np.flatnonzero(own))[:_FIRST_ROWS]]
        self._first, unused, idle = len(rows), np.setdiff1d(np.arange(len(x)), rows), 0
        self.estimator_ = self._svm(x[rows], is_rare[rows])
        while len(unused) and idle < _PATIENCE:
            if len(rows) >= self.steps:
                self.notes_.append(_budget_note(len(rows)))
                break
            drawn = rng.choice(unused, min(self.candidates, len(unused)), replace=False)
            distances = np.abs(self.estimator_.decision_function(x[drawn]))
            rows.append(drawn[distances.argmin()])
            unused, idle = unused[unused != rows[-1]], idle + 1 if distances.min() >= 1 else 0
            self.estimator_ = self._svm(x[rows], is_rare[rows])
        self.queried_, self._known, self._answers = np.array(rows), x[rows], is_rare[rows]

    def _svm(self, x: Matrix, is_rare: Mask) -> SVC:
        return SVC(gamma=self.gamma_, class_weight="balanced" if self.balanced else None, random_state=0).fit(
            x, is_rare
        )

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
        alphas.append(rng.standard_gamma(classes + (chance < classes / (classes + labels * rate))) / rate)
    return sum(alphas[-_DRAWS:]) / _DRAWS


class DiscoveryPool:
    """Unlabelled rows in which any number of classes may hide: `query` for a row, then `teach` its label.

    Densities are Gaussian kernels, `bandwidth` standard deviations wide. That of the whole pool uses up to 1,000 rows.
    """

    def __init__(self, X: Any, bandwidth: float = 0.5, random_state: int | None = None):
        if not bandwidth > 0:
            raise ValueError("bandwidth must be above 0.")
        x, self._rng = check_array(X, dtype=np.float64), generator(random_state)
        self.widths = bandwidth * np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1)
        self._x = x / self.widths
        self.reference = self._x[self._rng.permutation(len(x))[:_REFERENCE_ROWS]]
        self.labels: dict[int, Hashable] = {}
        self._anywhere, self._alpha = _log_density(self._x, self.reference), 1.0
        self._masses: dict[Hashable, Floats] = {}  # log(rows of the class * its density), at every row

    def teach(self, row: int, label: Hashable) -> None:
        if row in self.labels or not 0 <= row < len(self._x):
            raise ValueError(f"Row {row} is not one of the unlabelled rows.")
        kernel = -cdist(self._x, self._x[[row]], "sqeuclidean")[:, 0] / 2
        self.labels[row], self._masses[label] = label, np.logaddexp(self._masses.get(label, -np.inf), kernel)
        self._alpha = concentration(len(self._masses), len(self.labels), self._rng)

    def chances_wrong(self) -> Floats:
        """For each row, the chance that it is not of the known class that fits it best: it may be of a new one."""
        if not self.labels:
            return np.ones(len(self._x))
        masses, answers = np.array(list(self._masses.values())), list(self.labels.values())
        picks = (masses - np.log([[answers.count(label)] for label in self._masses])).argmax(axis=0)
        chances = softmax(np.vstack((masses, log(self._alpha) + self._anywhere)), axis=0)
        return 1 - chances[picks, np.arange(len(picks))]

    def query(self, greedy: bool = False) -> int:
        """An unlabelled row, drawn in proportion to its chance of being misjudged, or the likeliest if `greedy`."""
        if len(self.labels) == len(self._x):
            raise ValueError("Every row has a label already.")
        chances = self.chances_wrong() + np.finfo(float).eps
        chances[list(self.labels)] = 0
        return int(chances.argmax() if greedy else self._rng.choice(len(chances), p=chances / chances.sum()))


class ActiveDiscovery(RiskClassifier):
    """Kernel densities of the `steps` rows that a `DiscoveryPool` asks about (Haines and Xiang 2014).

    The bandwidth is Scott's for that many rows, and the classes have equal priors. Until a class is found, the density
    of the whole pool stands in for it. `queried_` lists the labelled rows in order.
    """

    def __init__(self, steps: int = 100, greedy: bool = False, random_state: int | None = None):
        self.steps = steps
        self.greedy = greedy
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        if self.steps < 1:
            raise ValueError("steps must be at least 1.")
        labels = min(self.steps, len(x))
        pool = DiscoveryPool(x, labels ** (-1 / (x.shape[1] + 4)), self.random_state)
        for _ in range(labels):
            row = pool.query(self.greedy)
            pool.teach(row, is_rare[row])
        self.queried_, self.widths_, self._reference = np.array(list(pool.labels)), pool.widths, pool.reference
        self._known, self._answers = x[self.queried_] / pool.widths, is_rare[self.queried_]
        if labels < len(x):
            self.notes_.append(_budget_note(labels))
        if self._answers.all() or not self._answers.any():
            text = "met only one class, so could only score rows by how unlike that class they are"
            self.notes_.append(Note("class_not_found", text))

    def _risk_after(self, count: int, x: Matrix) -> Floats:
        known, answers, x = self._known[:count], self._answers[:count], x / self.widths_
        rare, common = (_log_density(x, known[own] if own.any() else self._reference) for own in (answers, ~answers))
        return expit(rare - common)

    def _risk(self, x: Matrix) -> Floats:
        return self._risk_after(len(self.queried_), x)

    def staged_scores(self, X: Any) -> Iterator[tuple[int, Floats]]:
        """The labels used and the rare class's scores, as learning went on."""
        x = self._rows(X)
        for count in _stages(2 * _FIRST_ROWS, len(self.queried_)):
            yield count, self._risk_after(count, x)
