"""imbalanced-learn's cleaning samplers, faster and with the same rows kept.

The library finds the neighbours of every row. Only rows near the other class can be removed, so these first rule out
the rest with cheap bounds, and put the library's own question to the few that remain. Sparse rows, and more than
two classes, are left to the library.
"""

from typing import Any

import numpy as np
from imblearn.under_sampling import EditedNearestNeighbours, OneSidedSelection, TomekLinks
from scipy import sparse, spatial
from sklearn.neighbors import KDTree, KNeighborsClassifier, NearestNeighbors
from sklearn.utils import check_random_state

from rarity_core.estimators.shared.base import Matrix, Target
from rarity_core.estimators.shared.long_tables import TREE_COLUMNS
from rarity_core.evaluation.sweep import Rows


def _exposed(own: Matrix, other: Matrix, kept: int, foreign: int) -> Rows:
    """The rows of `own` that may have `foreign` rows of `other` nearer than their `kept`-th nearest in `own`."""
    if own.shape[1] > TREE_COLUMNS:
        return np.arange(len(own))
    # An approximate search can only overstate a distance, so it gives a safe radius.
    distances, _ = spatial.KDTree(own, leafsize=32).query(own, k=[kept + 1], eps=2)
    radii = distances[:, 0] * (1 + 1e-9) + 1e-12
    others_within = KDTree(other).query_radius(own, radii, count_only=True)
    return np.flatnonzero(others_within >= foreign)


def _neighbours(search: NearestNeighbors, x: Matrix, rows: Rows) -> Any:
    """The neighbours of each of the rows, without the first, which is the row itself."""
    if len(rows) == 0:
        return np.zeros((0, search.n_neighbors - 1), dtype=int)
    return search.kneighbors(x[rows], return_distance=False)[:, 1:]


def tomek_links(x: Matrix, y: Target) -> Rows:
    """A row for each link: its end in the class 1, and that in the class 0."""
    rare_label, common_label = np.bincount(y).argsort()
    rows = np.flatnonzero(y == rare_label)
    if len(rows) >= 2_000:
        rows = rows[_exposed(x[rows], x[y == common_label], kept=1, foreign=1)]
    search = NearestNeighbors(n_neighbors=2).fit(x)
    nearest = _neighbours(search, x, rows)[:, 0]
    pairs = np.column_stack((rows, nearest))[y[nearest] != y[rows]]
    is_mutual = _neighbours(search, x, pairs[:, 1])[:, 0] == pairs[:, 0]
    links = pairs[is_mutual]
    return links if rare_label == 1 else links[:, ::-1]


def _unlinked(x: Matrix, y: Target, cleaned: Any) -> Rows:
    ends = tomek_links(x, y).ravel()
    return np.delete(np.arange(len(y)), ends[np.isin(y[ends], list(cleaned))])


def _is_for_the_library(x: Matrix, y: Target) -> bool:
    return bool(sparse.issparse(x) or y.max() > 1)


class QuickTomekLinks(TomekLinks):
    def _fit_resample(self, X: Matrix, y: Target) -> tuple[Matrix, Target]:
        if _is_for_the_library(X, y):
            return super()._fit_resample(X, y)
        self.sample_indices_ = _unlinked(X, y, self.sampling_strategy_)
        return X[self.sample_indices_], y[self.sample_indices_]


class QuickOneSidedSelection(OneSidedSelection):
    def _fit_resample(self, X: Matrix, y: Target) -> tuple[Matrix, Target]:
        if _is_for_the_library(X, y):
            return super()._fit_resample(X, y)
        (common_label,) = self.sampling_strategy_
        common = np.flatnonzero(y == common_label)
        rare = np.flatnonzero(y != common_label)
        seeds = common[check_random_state(self.random_state).randint(len(common), size=self.n_seeds_S)]
        known = np.concatenate((rare, seeds))
        rest = np.setdiff1d(common, seeds)
        if len(rest) > 0:
            judge = KNeighborsClassifier(n_neighbors=1).fit(X[known], y[known])
            misjudged = rest[judge.predict(X[rest]) != common_label]
        else:
            misjudged = rest
        # The class 0 comes first, as in the library.
        parts = (seeds, misjudged, rare) if common_label == 0 else (rare, seeds, misjudged)
        rows = np.concatenate(parts)
        self.sample_indices_ = rows[_unlinked(X[rows], y[rows], cleaned=[common_label])]
        return X[self.sample_indices_], y[self.sample_indices_]


class QuickEditedNeighbours(EditedNearestNeighbours):
    def _fit_resample(self, X: Matrix, y: Target) -> tuple[Matrix, Target]:
        if _is_for_the_library(X, y):
            return super()._fit_resample(X, y)
        search = NearestNeighbors(n_neighbors=self.n_neighbors + 1).fit(X)
        kept = []
        for label in (0, 1):
            rows = np.flatnonzero(y == label)
            if label in self.sampling_strategy_:
                fatal = self._fatal_votes(label)
                exposed = rows[_exposed(X[rows], X[y != label], kept=self.n_neighbors - fatal + 1, foreign=fatal)]
                votes_against = (y[_neighbours(search, X, exposed)] != label).sum(axis=1)
                rows = np.setdiff1d(rows, exposed[votes_against >= fatal])
            kept.append(rows)
        self.sample_indices_ = np.concatenate(kept)
        return X[self.sample_indices_], y[self.sample_indices_]

    def _fatal_votes(self, label: int) -> int:
        """How many neighbours of the other class remove a row. A tied vote goes to the class 0."""
        if self.kind_sel == "all":
            return 1
        if label == 0:
            return self.n_neighbors // 2 + 1
        return (self.n_neighbors + 1) // 2
