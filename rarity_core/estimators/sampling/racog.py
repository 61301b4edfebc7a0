"""New rare rows from Gibbs chains over a Chow-Liu tree (Das, Krishnan and Cook 2015)."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from imblearn.over_sampling.base import BaseOverSampler
from scipy.special import entr
from sklearn.utils import check_array

from rarity_core.estimators.shared.base import Estimator, FitError, Matrix, Random, generator, seeded
from rarity_core.estimators.shared.bins import binned, cut_points
from rarity_core.evaluation.sweep import Rows
from rarity_core.messages import Note


def chow_liu(codes: Rows) -> list[tuple[int, int]]:
    """The parent and child of each edge in the spanning tree of most mutual information, grown from column 0."""
    (rows, columns), size = codes.shape, codes.max() + 1

    def entropies(cells: Rows) -> Matrix:
        counts = np.bincount((cells + np.arange(columns) * size**2).ravel(), minlength=columns * size**2)
        return entr(counts.reshape(columns, -1) / rows).sum(axis=1)

    alone, edges, newest = entropies(codes), [], 0
    best, parents, outside = np.full(columns, -np.inf), np.zeros(columns, dtype=int), np.arange(columns) > 0
    while outside.any():
        information = alone + alone[newest] - entropies(codes * size + codes[:, [newest]])
        parents[information > best] = newest
        best = np.maximum(best, information)
        newest = int(np.where(outside, best, -np.inf).argmax())
        outside[newest] = False
        edges.append((int(parents[newest]), newest))
    return edges


class _Chains:
    """One chain from each of the rows."""

    def __init__(self, rows: Matrix, bins: int, rng: Random):
        self.rng, self.sorted = rng, np.sort(rows, axis=0)
        self.start = binned(rows, cut_points(rows, bins))
        self.size = size = self.start.max() + 1
        self.counts = np.array([np.bincount(column, minlength=size) for column in self.start.T])
        # For each feature: the features beside it, each with a table of log weights by that one's bin and its own.
        self.factors: list[list[tuple[int, Matrix]]] = [[] for _ in self.counts]
        with np.errstate(divide="ignore"):
            self.factors[0].append((0, np.tile(np.log(self.counts[0]), (size, 1))))
            for parent, child in chow_liu(self.start):
                joint = np.bincount(self.start[:, parent] * size + self.start[:, child], minlength=size**2)
                table = np.log(joint.reshape(size, size) / self.counts[parent].clip(1)[:, None])
                self.factors[child].append((parent, table))
                self.factors[parent].append((child, table.T))

    def __iter__(self) -> Iterator[Rows]:
        """The chains' bins after each sweep."""
        state = self.start.copy()
        while True:
            for feature, factors in enumerate(self.factors):
                # The largest of the log weights plus Gumbel noise is a draw in proportion to the weights.
                weights = self.rng.gumbel(size=(len(state), self.size))
                for other, table in factors:
                    weights += table[state[:, other]]
                state[:, feature] = weights.argmax(axis=1)
            yield state.copy()

    def values(self, states: Rows) -> Matrix:
        """For each bin, a value that was observed in it."""
        features, ends = np.arange(states.shape[1]), self.counts.cumsum(axis=1)
        places = self.rng.integers((ends - self.counts)[features, states], ends[features, states])
        return self.sorted[places, features]


class RACOG(BaseOverSampler):
    """Every `lag`-th state of the chains after `burn_in` sweeps, until the classes meet `sampling_strategy`.

    Features are cut at the rare rows' quantiles, and a bin is decoded as one of the values observed in it.
    """

    def __init__(
        self,
        sampling_strategy: Any = "auto",
        bins: int = 10,
        burn_in: int = 100,
        lag: int = 20,
        random_state: int | None = None,
    ):
        super().__init__(sampling_strategy=sampling_strategy)
        self.bins = bins
        self.burn_in = burn_in
        self.lag = lag
        self.random_state = random_state

    def _fit_resample(self, X: Any, y: Any) -> tuple[Matrix, Any]:
        x, rng = check_array(X), generator(self.random_state)
        rows, labels = [x], [y]
        for label, wanted in self.sampling_strategy_.items():
            if wanted:
                chains = _Chains(x[y == label], self.bins, rng)
                sweeps = self.burn_in + self.lag * -(-wanted // len(chains.start))
                kept = np.vstack(list(islice(chains, self.burn_in + self.lag - 1, sweeps, self.lag)))
                rows.append(chains.values(rng.choice(kept, wanted, replace=False)))
                labels.append(np.full(wanted, label, dtype=y.dtype))
        return np.vstack(rows), np.concatenate(labels)


class WRACOG(BaseOverSampler):
    """Adds only the chains' states that `estimator` gets wrong, until its sensitivity settles. For two classes.

    `sensitivities_` is measured on 30% of the rare rows. It has settled when the last `window` values have a standard
    deviation under `tolerance`.
    """

    def __init__(
        self,
        estimator: Estimator,
        bins: int = 10,
        window: int = 10,
        tolerance: float = 0.02,
        rounds: int = 100,
        random_state: int | None = None,
    ):
        super().__init__()
        self.estimator = estimator
        self.bins = bins
        self.window = window
        self.tolerance = tolerance
        self.rounds = rounds
        self.random_state = random_state

    def _fit_resample(self, X: Any, y: Any) -> tuple[Matrix, Any]:
        x, rng = check_array(X), generator(self.random_state)
        classes, sizes = np.unique(y, return_counts=True)
        if len(classes) != 2 or sizes.min() < 2:
            raise FitError("It needs exactly two classes, with at least two rows of each.")
        label = classes[int(sizes[1] <= sizes[0])]
        is_rare, held = y == label, np.zeros(len(y), dtype=bool)
        for own in (is_rare, ~is_rare):
            held[rng.choice(np.flatnonzero(own), round(0.3 * own.sum()), replace=False)] = True

        chains, new = _Chains(x[is_rare & ~held], self.bins, rng), x[:0]
        model = seeded(self.estimator, rng).fit(x[~held], is_rare[~held])
        self.notes_: list[Note] = []
        self.sensitivities_: list[float] = []
        for candidates in map(chains.values, islice(chains, self.rounds)):
            if (missed := model.predict(candidates) == 0).any():
                new = np.vstack((new, candidates[missed]))
                model.fit(np.vstack((x[~held], new)), np.pad(is_rare[~held], (0, len(new)), constant_values=True))
            self.sensitivities_.append(float(np.mean(model.predict(x[is_rare & held]))))
            recent = self.sensitivities_[-self.window :]
            if len(recent) == self.window and np.std(recent, ddof=1) < self.tolerance:
                break
        else:
            self.notes_.append(Note("budget_reached", f"stopped at {self.rounds} rounds, before sensitivity settled"))
        if not len(new):
            self.notes_.append(Note("nothing_missed", "found no candidate that the learner missed, so added no rows"))
        return np.vstack((x, new)), np.concatenate((y, np.full(len(new), label, dtype=y.dtype)))
