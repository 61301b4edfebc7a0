"""Resampled rows on a plane, for drawing: two of the user's features, or a projection of them all."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import clone
from sklearn.decomposition import PCA

from rarity_core.comparison.inspection.resampled import Resampled
from rarity_core.evaluation.sweep import Floats
from rarity_core.methods.learners import Estimator
from rarity_core.methods.pipeline import Matrix, scores_of

_GRID = 70


@dataclass(frozen=True, eq=False)
class Boundary:
    """Over a grid, how far a learner leans to the positive class. It changes its mind at 0."""

    x: Floats
    y: Floats
    before: Matrix
    after: Matrix


@dataclass(frozen=True, eq=False)
class Plane:
    axes: tuple[str, str]
    before: Matrix
    after: Matrix
    links: Matrix | None
    boundary: Boundary | None = None


def projection(resampled: Resampled) -> Plane:
    def widened(x: Matrix) -> Matrix:
        return np.pad(x, [(0, 0)] * (x.ndim - 1) + [(0, max(0, 2 - x.shape[-1]))])

    pca = PCA(2, random_state=0).fit(widened(resampled.before.x))

    def place(x: Matrix) -> Matrix:
        return (widened(x) - pca.mean_) @ pca.components_.T

    first, second = (f"{share:.0%} of the variance" for share in pca.explained_variance_ratio_)
    return Plane(
        (f"First principal component ({first})", f"Second ({second})"),
        place(resampled.before.x),
        place(resampled.after.x),
        None if resampled.links is None else place(resampled.links),
    )


def two_features(resampled: Resampled, features: dict[int, str], learner: Estimator) -> Plane:
    """Numeric features by their place, in the user's units, with the boundary of a learner that sees only these."""
    columns, (first, second) = list(features), features.values()

    def place(x: Matrix) -> Matrix:
        return x[..., columns] * resampled.spread[columns] + resampled.centre[columns]

    scaled = resampled.after.x[:, columns], resampled.before.x[:, columns]
    low, high = np.vstack(scaled).min(axis=0), np.vstack(scaled).max(axis=0)
    ticks = np.linspace(low, high, _GRID)
    grid = np.stack(np.meshgrid(*ticks.T), axis=-1).reshape(-1, 2)
    middle = 0.5 if hasattr(learner, "predict_proba") else 0
    before, after = (
        scores_of(clone(learner).fit(stage.x[:, columns], stage.y), grid).reshape(_GRID, _GRID) - middle
        for stage in (resampled.before, resampled.after)
    )
    x, y = (ticks * resampled.spread[columns] + resampled.centre[columns]).T
    return Plane(
        (first, second),
        place(resampled.before.x),
        place(resampled.after.x),
        None if resampled.links is None else place(resampled.links),
        Boundary(x, y, before, after),
    )
