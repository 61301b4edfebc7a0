"""imbalanced-learn's cleaning samplers, faster and with the same rows kept.

The library finds the neighbours of every row. Only rows near the other class can be removed, so these first rule out
the rest with cheap bounds, and put the library's own question to the few that remain. They are for two classes.
"""

from typing import Any

import numpy as np
from imblearn.under_sampling import EditedNearestNeighbours, OneSidedSelection, TomekLinks
from scipy import spatial
from sklearn.neighbors import KDTree, KNeighborsClassifier, NearestNeighbors
from sklearn.utils import check_random_state

from rarity_core.estimators.shared.base import Matrix, Target
from rarity_core.evaluation.sweep import Rows

_TREE_COLUMNS = 15  # beyond this a tree prunes too little, and scikit-learn too compares all pairs


def _exposed(own: Matrix, other: Matrix, kept: int, foreign: int) -> Rows:
    """The rows of `own` that may have `foreign` rows of `other` nearer than their `kept`-th nearest in `own`."""
    if own.shape[1] > _TREE_COLUMNS:
        return np.arange(len(own))
    # An approximate search can only overstate a distance, so it gives a safe radius.
    radii = spatial.KDTree(own, 32).query(own, [kept + 1], eps=2)[0][:, 0] * (1 + 1e-9) + 1e-12
    return np.flatnonzero(KDTree(other).query_radius(own, radii, count_only=True) >= foreign)


def _neighbours(search: NearestNeighbors, x: Matrix, rows: Rows) -> Any:
    return (
        search.kneighbors(x[rows], return_distance=False)[:, 1:]
        if len(rows)
        else np.zeros((0, search.n_neighbors - 1), int)
    )


def tomek_links(x: Matrix, y: Target) -> Rows:
    """A row for each link: its end in the class 1, and that in the class 0."""
    rare, common = (np.flatnonzero(y == label) for label in np.bincount(y).argsort())
    rows = rare if len(rare) < 2_000 else rare[_exposed(x[rare], x[common], 1, 1)]
    search = NearestNeighbors(n_neighbors=2).fit(x)
    nearest = _neighbours(search, x, rows)[:, 0]
    pairs = np.column_stack((rows, nearest))[y[nearest] != y[rows]]
    pairs = pairs[_neighbours(search, x, pairs[:, 1])[:, 0] == pairs[:, 0]]
    return pairs if y[rare[0]] else pairs[:, ::-1]


def _unlinked(x: Matrix, y: Target, cleaned: Any) -> Rows:
    ends = tomek_links(x, y).ravel()
    return np.delete(np.arange(len(y)), ends[np.isin(y[ends], list(cleaned))])


class QuickTomekLinks(TomekLinks):
    def _fit_resample(self, X: Matrix, y: Target) -> tuple[Matrix, Target]:
        self.sample_indices_ = _unlinked(X, y, self.sampling_strategy_)
        return X[self.sample_indices_], y[self.sample_indices_]


class QuickOneSidedSelection(OneSidedSelection):
    def _fit_resample(self, X: Matrix, y: Target) -> tuple[Matrix, Target]:
        (label,) = self.sampling_strategy_
        common, rare = np.flatnonzero(y == label), np.flatnonzero(y != label)
        seeds = common[check_random_state(self.random_state).randint(len(common), size=self.n_seeds_S)]
        known, rest = np.concatenate((rare, seeds)), np.setdiff1d(common, seeds)
        misjudged = (
            rest[KNeighborsClassifier(1).fit(X[known], y[known]).predict(X[rest]) != label] if len(rest) else rest
        )
        rows = np.concatenate((rare, seeds, misjudged) if label else (seeds, misjudged, rare))
        self.sample_indices_ = rows[_unlinked(X[rows], y[rows], [label])]
        return X[self.sample_indices_], y[self.sample_indices_]


class QuickEditedNeighbours(EditedNearestNeighbours):
    def _fit_resample(self, X: Matrix, y: Target) -> tuple[Matrix, Target]:
        voters, kept = self.n_neighbors, []
        search = NearestNeighbors(n_neighbors=voters + 1).fit(X)
        for label in (0, 1):
            rows = np.flatnonzero(y == label)
            if label in self.sampling_strategy_:
                fatal = 1 if self.kind_sel == "all" else (voters + 2 - label) // 2  # a tied vote goes to the class 0
                exposed = rows[_exposed(X[rows], X[y != label], voters - fatal + 1, fatal)]
                rows = np.setdiff1d(rows, exposed[(y[_neighbours(search, X, exposed)] != label).sum(axis=1) >= fatal])
            kept.append(rows)
        self.sample_indices_ = np.concatenate(kept)
        return X[self.sample_indices_], y[self.sample_indices_]
