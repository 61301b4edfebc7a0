"""Cleaning and resampling in spheres around the rare rows (Koziarski, Woźniak and Krawczyk 2020)."""

from typing import Any

import numpy as np
from imblearn.over_sampling.base import BaseOverSampler
from scipy.spatial.distance import cdist
from sklearn.utils import check_array

from rarity_core.estimators.shared.base import Matrix, Random, generator
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note


class MCCCR(BaseOverSampler):
    """Pushes larger classes out of a sphere around each row of a smaller one, and fills the spheres with new rows.

    It takes any number of classes. The original rows come first and in their order, moved or not. `energy` is in the
    features' own units, by Manhattan distance. A row on a sphere's very centre is pushed in a random direction.
    """

    def __init__(self, sampling_strategy: Any = "auto", energy: float = 0.25, random_state: int | None = None):
        super().__init__(sampling_strategy=sampling_strategy)
        self.energy = energy
        self.random_state = random_state

    def _fit_resample(self, X: Any, y: Any) -> tuple[Matrix, Any]:
        if self.energy <= 0:
            raise ValueError("energy must be above 0.")
        x, rng = check_array(X, dtype=np.float64, copy=True), generator(self.random_state)
        classes, sizes = np.unique(y, return_counts=True)
        classes = classes[np.argsort(-sizes, kind="stable")]
        for place, label in enumerate(classes[1:], 1):
            larger = [rng.permutation(np.flatnonzero(y == other))[: sizes.max() // place] for other in classes[:place]]
            others, centres = np.concatenate(larger), x[y == label]
            radii, pushes = _spheres(centres, x[others], self.energy, rng)
            x[others] += pushes
            new = _inside(centres, radii, self.sampling_strategy_.get(label, 0), rng)
            x, y = np.vstack((x, new)), np.concatenate((y, np.full(len(new), label, dtype=y.dtype)))
        idle = Note("nothing_moved", "had too little energy to reach any common row, so only added jittered copies")
        self.notes_ = [idle] if np.array_equal(x[: len(X)], X) else []
        return x, y


def _directions(count: int, columns: int, rng: Random) -> Matrix:
    steps = rng.uniform(-1, 1, (count, columns))
    return steps / np.abs(steps).sum(axis=1, keepdims=True)


def _spheres(centres: Matrix, others: Matrix, energy: float, rng: Random) -> tuple[Floats, Matrix]:
    """Each sphere's radius, and the sum of the pushes on each of the other rows."""
    radii, pushes = np.empty(len(centres)), np.zeros_like(others)
    for place, centre in enumerate(centres):
        distances = cdist(centre[None], others, "cityblock")[0]
        # With the nearest m rows inside, the energy lasts to (energy + their distances) / (m + 1). The least holds.
        budgets = np.cumsum(np.r_[energy, np.sort(distances[distances < energy])])
        radii[place] = radius = (budgets / np.arange(1, len(budgets) + 1)).min()
        inside, coincident = (distances > 0) & (distances < radius), distances == 0
        pushes[inside] += (others[inside] - centre) * (radius / distances[inside, None] - 1)
        pushes[coincident] += radius * _directions(coincident.sum(), len(centre), rng)
    return radii, pushes


def _inside(centres: Matrix, radii: Floats, wanted: int, rng: Random) -> Matrix:
    """New rows, shared among the spheres in proportion to 1 / radius and rounded by largest remainder."""
    shares = wanted / radii / np.sum(1 / radii)
    counts = shares.astype(int)
    counts[np.lexsort((rng.random(len(radii)), counts - shares))[: wanted - counts.sum()]] += 1
    lengths = np.repeat(radii, counts) * rng.random(wanted)
    return np.repeat(centres, counts, axis=0) + lengths[:, None] * _directions(wanted, centres.shape[1], rng)
