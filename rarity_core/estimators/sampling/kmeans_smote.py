"""K-means SMOTE that can use clusters with few rare rows."""

from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.over_sampling.base import BaseOverSampler
from scipy.spatial.distance import pdist
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.utils import check_array

from rarity_core.estimators.shared.base import FitError, Mask, Matrix, Random, generator, seeded
from rarity_core.evaluation.sweep import Rows
from rarity_core.messages import Note


class SmallClusterSMOTE(BaseOverSampler):
    """K-means SMOTE (Douzas, Bacao and Last 2018), with fewer `neighbours` in a cluster that has too few rare rows.

    The authors' code reduces the neighbours in the same way, where imbalanced-learn's leaves such a cluster out.

    Parameters
    ----------
    sampling_strategy : float, str, dict or callable, default="auto"
        How many rows each class should have, as in imbalanced-learn. "auto" raises each to the size of the largest.
    clusters : int, default=8
        The number of k-means clusters, if there are that many distinct rows.
    enrichment : float, default=1.0
        A cluster is used if it has two rare rows, and if their share of it is at least this many times their share of
        all the rows. A cluster of rare rows alone is always rich enough.
    neighbours : int, default=5
        SMOTE's neighbours within a cluster.
    random_state : int or None, default=None
        Seeds k-means and SMOTE.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Each original row's cluster.
    sampling_strategy_ : dict
        The number of rows added to each class.
    notes_ : list of Note
        What a user should know of this fit.
    """

    def __init__(
        self,
        sampling_strategy: Any = "auto",
        clusters: int = 8,
        enrichment: float = 1.0,
        neighbours: int = 5,
        random_state: int | None = None,
    ):
        super().__init__(sampling_strategy=sampling_strategy)
        self.clusters = clusters
        self.enrichment = enrichment
        self.neighbours = neighbours
        self.random_state = random_state

    def _fit_resample(self, X: Any, y: Any) -> tuple[Matrix, Any]:
        x = check_array(X, dtype=np.float64)
        rng = generator(self.random_state)
        distinct_rows = len(np.unique(x, axis=0))
        self.labels_ = seeded(KMeans(min(self.clusters, distinct_rows)), rng).fit_predict(x)
        self.notes_: list[Note] = []
        rows = [x]
        labels = [y]
        for label, wanted in self.sampling_strategy_.items():
            if wanted == 0:
                continue
            clusters = self._rich_clusters(x, y == label)
            for rare, count in zip(clusters, _shared_out(wanted, clusters), strict=True):
                if count > 0:
                    rows.append(self._new_rows(rare, count, rng))
            labels.append(np.full(wanted, label, dtype=y.dtype))
        return np.vstack(rows), np.concatenate(labels)

    def _rich_clusters(self, x: Matrix, is_rare: Mask) -> list[Matrix]:
        """The rare rows of each cluster that is used."""
        least_share = min(1.0, self.enrichment * is_rare.mean())
        found = []
        for cluster in np.unique(self.labels_):
            inside = self.labels_ == cluster
            if is_rare[inside].sum() >= 2 and is_rare[inside].mean() >= least_share:
                found.append(x[inside & is_rare])
        if not found:
            raise FitError("No cluster with two rare rows is rich enough in them. Lower the enrichment, down to 0.")
        return found

    def _new_rows(self, rare: Matrix, count: int, rng: Random) -> Matrix:
        neighbours = min(self.neighbours, len(rare) - 1)
        if neighbours < self.neighbours:
            self.notes_ = [Note("neighbours_reduced", "used fewer neighbours in a cluster with few rare rows,")]
        smote = seeded(SMOTE(sampling_strategy={1: len(rare) + count}, k_neighbors=neighbours), rng)
        # SMOTE insists on a second class, which it never looks at.
        x = np.vstack((rare, rare[:1]))
        y = np.append(np.ones(len(rare), dtype=int), 0)
        resampled, _ = smote.fit_resample(x, y)
        return resampled[len(x) :]


def _shared_out(wanted: int, clusters: list[Matrix]) -> Rows:
    """The new rows for each cluster, in proportion to its sparsity: mean distance ** features / rows."""
    features = clusters[0].shape[1]
    distances = np.array([pdist(rare).mean() for rare in clusters]).clip(min=np.finfo(float).tiny)
    shares = softmax(features * np.log(distances) - np.log([len(rare) for rare in clusters]))
    return np.diff(np.rint(wanted * shares.cumsum()).astype(np.intp), prepend=0)
