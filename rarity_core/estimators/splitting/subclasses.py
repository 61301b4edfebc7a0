"""Classifiers that cluster a class into subclasses, and learn to tell all of those apart."""

import numpy as np
from sklearn.cluster import KMeans

from rarity_core.estimators.shared.base import Estimator, MarginClassifier, Mask, Matrix, Random, RiskClassifier, seeded
from rarity_core.evaluation.sweep import Floats, Rows
from rarity_core.messages import Note

_FEWER = Note("clusters_reduced", "used fewer clusters, for want of distinct rows in a class")


def _subclasses(x: Matrix, is_rare: Mask, rare: int, common: int, rng: Random) -> Rows:
    """Labels from up to so many k-means clusters in each class: below 0 for the common one, from 0 for the rare."""
    labels = np.empty(len(x), dtype=np.intp)
    for own, wanted in ((is_rare, rare), (~is_rare, common)):
        clusters = min(wanted, len(np.unique(x[own], axis=0)))
        labels[own] = 0 if clusters == 1 else seeded(KMeans(clusters), rng).fit_predict(x[own])
    return np.where(is_rare, labels, -1 - labels)


class OutputSeparation(RiskClassifier):
    """Both classes are split by k-means, once for each count in `clusters` (Japkowicz 2002).

    The risk is the summed probability of the rare subclasses, averaged over the models.
    """

    def __init__(self, estimator: Estimator, clusters: tuple[int, ...] = (2, 3, 4), random_state: int | None = None):
        self.estimator = estimator
        self.clusters = clusters
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        labellings = [_subclasses(x, is_rare, count, count, rng) for count in self.clusters]
        self.estimators_ = [seeded(self.estimator, rng).fit(x, labels) for labels in labellings]
        if sum(len(model.classes_) for model in self.estimators_) < 2 * sum(self.clusters):
            self.notes_.append(_FEWER)

    def _risk(self, x: Matrix) -> Floats:
        risks = [model.predict_proba(x)[:, model.classes_ >= 0].sum(axis=1) for model in self.estimators_]
        return np.mean(risks, axis=0).clip(0, 1)


class COG(MarginClassifier):
    """Only the common class is split by k-means (Wu et al. 2007). With `oversample`, this is COG-OS.

    By default there are as many `clusters` as common rows for each rare one, from 2 to 8. The margin is the rare
    class's score less that of the best common subclass.
    """

    def __init__(
        self,
        estimator: Estimator,
        clusters: int | None = None,
        oversample: bool = False,
        random_state: int | None = None,
    ):
        self.estimator = estimator
        self.clusters = clusters
        self.oversample = oversample
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        rare, common = np.flatnonzero(is_rare), int(np.sum(~is_rare))
        wanted = self.clusters or min(8, max(2, round(common / len(rare))))
        labels, rows = _subclasses(x, is_rare, 1, wanted, rng), np.arange(len(x))
        if (found := len(np.unique(labels)) - 1) < wanted:
            self.notes_.append(_FEWER)
        if self.oversample:
            copies = max(0, round(common / found) - len(rare))
            rows = np.concatenate((rows, np.resize(rng.permutation(rare), copies)))
            if not copies:
                self.notes_.append(Note("nothing_copied", "needed no copies, so was the same as COG"))
        self.estimator_ = seeded(self.estimator, rng).fit(x[rows], labels[rows])

    def _margin(self, x: Matrix) -> Floats:
        model = self.estimator_
        scores = model.decision_function(x) if hasattr(model, "decision_function") else model.predict_proba(x)
        return scores if scores.ndim == 1 else scores[:, -1] - scores[:, :-1].max(axis=1)
