"""Boosted stumps within clusters that are divided until pure and merged until large enough."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.metrics import pairwise_distances_argmin
from sklearn.utils.class_weight import compute_sample_weight

from rarity_core.estimators.shared.base import Estimator, Mask, Matrix, Random, RiskClassifier, seeded
from rarity_core.evaluation.sweep import Floats, Rows
from rarity_core.messages import Note


def _split(x: Matrix, rows: Rows, count: int, rng: Random) -> list[Rows]:
    count = min(count, len(np.unique(x[rows], axis=0)))
    labels = seeded(KMeans(count), rng).fit_predict(x[rows])
    return [rows[labels == label] for label in np.unique(labels)]


def _merged(x: Matrix, centres: Matrix, min_rows: int) -> tuple[Matrix, Rows]:
    """The centres that remain, and each row's, once the small clusters have given their rows to the nearest others."""
    labels = pairwise_distances_argmin(x, centres)
    while len(centres) > 1:
        sizes = np.bincount(labels, minlength=len(centres))
        if sizes.min() >= min_rows:
            break
        smallest = sizes.argmin()
        centres = np.delete(centres, smallest, axis=0)
        orphans = labels == smallest
        labels[labels > smallest] -= 1
        if orphans.any():
            labels[orphans] = pairwise_distances_argmin(x[orphans], centres)
    return centres, labels


class ClusterEnsemble(RiskClassifier):
    """Gradient-boosted stumps in each k-means cluster, in the style of Wankhade, Jondhale and Thool (2017).

    The classes are weighted over all the rows, not within a cluster, so that risks compare across clusters.

    Parameters
    ----------
    clusters : int, default=8
        The number of clusters to start from.
    purity : float, default=0.9
        A cluster is split in two while its larger class has a smaller share than this.
    min_rows : int, default=20
        A cluster with fewer rows is merged away, and one with fewer than twice as many is not split.
    rounds : int, default=25
        The number of stumps in each cluster's model.
    random_state : int or None, default=None
        Seeds k-means and the boosting.

    Attributes
    ----------
    centres_ : ndarray of shape (n_clusters, n_features)
        The centres of the final clusters.
    labels_ : ndarray of shape (n_samples,)
        Each training row's cluster.
    estimators_ : list of GradientBoostingClassifier or float
        Each cluster's model, or its one risk if it holds only one class.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
    """

    def __init__(
        self,
        clusters: int = 8,
        purity: float = 0.9,
        min_rows: int = 20,
        rounds: int = 25,
        random_state: int | None = None,
    ):
        self.clusters = clusters
        self.purity = purity
        self.min_rows = min_rows
        self.rounds = rounds
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        centres = self._divided(x, is_rare, rng)
        self.centres_, self.labels_ = _merged(x, centres, min_rows=max(1, self.min_rows))
        if len(self.centres_) == 1:
            self.notes_.append(Note("one_cluster", "ended with one cluster, so was plain class-weighted boosting"))
        weights = compute_sample_weight("balanced", is_rare)
        stumps = GradientBoostingClassifier(max_depth=1, n_estimators=self.rounds)
        self.estimators_: list[Estimator | float] = []
        for cluster in range(len(self.centres_)):
            own = self.labels_ == cluster
            if is_rare[own].any() and not is_rare[own].all():
                self.estimators_.append(seeded(stumps, rng).fit(x[own], is_rare[own], sample_weight=weights[own]))
            else:  # Laplace's estimate, so that a larger pure cluster is the surer one
                self.estimators_.append(float((weights[own] @ is_rare[own] + 1) / (weights[own].sum() + 2)))

    def _divided(self, x: Matrix, is_rare: Mask, rng: Random) -> Matrix:
        """The centres of the clusters, once each is pure enough or cannot be split."""
        waiting = _split(x, np.arange(len(x)), count=self.clusters, rng=rng)
        centres = []
        while waiting:
            rows = waiting.pop()
            share = is_rare[rows].mean()
            if max(share, 1 - share) < self.purity and len(rows) >= 2 * self.min_rows:
                halves = _split(x, rows, count=2, rng=rng)
                if len(halves) == 2:
                    waiting += halves
                    continue
            centres.append(x[rows].mean(axis=0))
        return np.array(centres)

    def _risk(self, x: Matrix) -> Floats:
        labels = pairwise_distances_argmin(x, self.centres_)
        risks = np.empty(len(x))
        for cluster in np.unique(labels):
            model = self.estimators_[cluster]
            own = labels == cluster
            if isinstance(model, float):
                risks[own] = model
            else:
                risks[own] = model.predict_proba(x[own])[:, 1]
        return risks
