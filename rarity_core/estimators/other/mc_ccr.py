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

    It takes any number of classes. The original rows come first and in their order, moved or not. A row on a sphere's
    very centre is pushed in a random direction.

    Parameters
    ----------
    sampling_strategy : float, str, dict or callable, default="auto"
        How many rows each class should have, as in imbalanced-learn. "auto" raises each to the size of the largest.
    energy : float, default=0.25
        What each sphere may spend on growing, and so its largest radius. It is in the features' own units, by Manhattan
        distance.
    random_state : int or None, default=None
        Seeds the samples of the larger classes, the random pushes and the new rows.

    Attributes
    ----------
    sampling_strategy_ : dict
        The number of rows added to each class.
    notes_ : list of Note
        What a user should know of this fit.
    """

    def __init__(self, sampling_strategy: Any = "auto", energy: float = 0.25, random_state: int | None = None):
        super().__init__(sampling_strategy=sampling_strategy)
        self.energy = energy
        self.random_state = random_state

    def _fit_resample(self, X: Any, y: Any) -> tuple[Matrix, Any]:
        if self.energy <= 0:
            raise ValueError("energy must be above 0.")
        x = check_array(X, dtype=np.float64, copy=True)
        rng = generator(self.random_state)
        classes, sizes = np.unique(y, return_counts=True)
        largest_first = classes[np.argsort(-sizes, kind="stable")]
        for n_larger, label in enumerate(largest_first[1:], start=1):
            quota = sizes.max() // n_larger
            samples = [rng.permutation(np.flatnonzero(y == larger))[:quota] for larger in largest_first[:n_larger]]
            others = np.concatenate(samples)
            centres = x[y == label]
            radii, pushes = _spheres(centres, x[others], self.energy, rng)
            x[others] += pushes
            new = _inside(centres, radii, wanted=self.sampling_strategy_.get(label, 0), rng=rng)
            x = np.vstack((x, new))
            y = np.concatenate((y, np.full(len(new), label, dtype=y.dtype)))
        self.notes_: list[Note] = []
        if np.array_equal(x[: len(X)], X):
            text = "had too little energy to reach any common row, so only added jittered copies"
            self.notes_.append(Note("nothing_moved", text))
        return x, y


def _directions(count: int, columns: int, rng: Random) -> Matrix:
    steps = rng.uniform(-1, 1, (count, columns))
    return steps / np.abs(steps).sum(axis=1, keepdims=True)


def _spheres(centres: Matrix, others: Matrix, energy: float, rng: Random) -> tuple[Floats, Matrix]:
    """Each sphere's radius, and the sum of the pushes on each of the other rows."""
    radii = np.empty(len(centres))
    pushes = np.zeros_like(others)
    for place, centre in enumerate(centres):
        distances = cdist(centre[None], others, "cityblock")[0]
        # With the nearest m rows inside, the energy lasts to (energy + their distances) / (m + 1). The least holds.
        budgets = np.cumsum(np.r_[energy, np.sort(distances[distances < energy])])
        radius = (budgets / np.arange(1, len(budgets) + 1)).min()
        radii[place] = radius
        inside = (distances > 0) & (distances < radius)
        coincident = distances == 0
        pushes[inside] += (others[inside] - centre) * (radius / distances[inside, None] - 1)
        pushes[coincident] += radius * _directions(coincident.sum(), len(centre), rng)
    return radii, pushes


def _inside(centres: Matrix, radii: Floats, wanted: int, rng: Random) -> Matrix:
    """New rows, shared among the spheres in proportion to 1 / radius and rounded by largest remainder."""
    shares = wanted / radii / np.sum(1 / radii)
    counts = shares.astype(int)
    tie_breaks = rng.random(len(radii))
    by_remainder = np.lexsort((tie_breaks, counts - shares))
    counts[by_remainder[: wanted - counts.sum()]] += 1
    lengths = np.repeat(radii, counts) * rng.random(wanted)
    return np.repeat(centres, counts, axis=0) + lengths[:, None] * _directions(wanted, centres.shape[1], rng)
