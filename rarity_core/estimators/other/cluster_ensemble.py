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
    while len(centres) > 1 and (sizes := np.bincount(labels, minlength=len(centres))).min() < min_rows:
        smallest = sizes.argmin()
        centres, orphans = np.delete(centres, smallest, axis=0), labels == smallest
        labels -= labels > smallest
        if orphans.any():
            labels[orphans] = pairwise_distances_argmin(x[orphans], centres)
    return centres, labels


class ClusterEnsemble(RiskClassifier):
    """Gradient-boosted stumps in each k-means cluster, in the style of Wankhade, Jondhale and Thool (2017).

    A cluster is halved while its larger class has a share under `purity`, and merged away if it has under `min_rows`.
    The classes are weighted over all the rows, not within a cluster, so that risks compare across clusters.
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
        self.centres_, self.labels_ = _merged(x, self._divided(x, is_rare, rng), max(1, self.min_rows))
        if len(self.centres_) == 1:
            self.notes_.append(Note("one_cluster", "ended with one cluster, so was plain class-weighted boosting"))
        weights, stumps = compute_sample_weight("balanced", is_rare), GradientBoostingClassifier(max_depth=1)
        stumps.set_params(n_estimators=self.rounds)
        self.estimators_: list[Estimator | float] = []
        for cluster in range(len(self.centres_)):
            own = self.labels_ == cluster
            if is_rare[own].any() and not is_rare[own].all():
                self.estimators_.append(seeded(stumps, rng).fit(x[own], is_rare[own], sample_weight=weights[own]))
            else:  # Laplace's estimate, so that a larger pure cluster is the surer one
                self.estimators_.append(float((weights[own] @ is_rare[own] + 1) / (weights[own].sum() + 2)))

    def _divided(self, x: Matrix, is_rare: Mask, rng: Random) -> Matrix:
        waiting, centres = _split(x, np.arange(len(x)), self.clusters, rng), []
        while waiting:
            rows = waiting.pop()
            share = is_rare[rows].mean()
            is_due = max(share, 1 - share) < self.purity and len(rows) >= 2 * self.min_rows
            if is_due and len(halves := _split(x, rows, 2, rng)) == 2:
                waiting += halves
            else:
                centres.append(x[rows].mean(axis=0))
        return np.array(centres)

    def _risk(self, x: Matrix) -> Floats:
        labels, risks = pairwise_distances_argmin(x, self.centres_), np.empty(len(x))
        for cluster in np.unique(labels):
            model, own = self.estimators_[cluster], labels == cluster
            risks[own] = model if isinstance(model, float) else model.predict_proba(x[own])[:, 1]
        return risks
