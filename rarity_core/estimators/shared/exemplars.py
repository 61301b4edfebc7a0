"""The base of the models in which each row proposes a box or a fuzzy rule, and CHC then selects or tunes them."""

from abc import abstractmethod

import numpy as np

from rarity_core.estimators.shared.base import MarginClassifier, Mask, Matrix, Random
from rarity_core.estimators.shared.genetic_search import Fitness, Genomes, chc, evolve
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note

MOST_ROWS = 2000
TINY = 1e-12


class FromRows(MarginClassifier):
    population: int
    evaluations: int

    def _prepared(self, x: Matrix, is_rare: Mask, rng: Random) -> tuple[Matrix, Mask]:
        """As many rows as can be compared in pairs, with each feature's range noted."""
        if len(x) > MOST_ROWS:
            rare = rng.permutation(np.flatnonzero(is_rare))[: MOST_ROWS // 2]
            common = rng.permutation(np.flatnonzero(~is_rare))[: MOST_ROWS - len(rare)]
            rows = np.concatenate((rare, common))
            x = x[rows]
            is_rare = is_rare[rows]
            self.notes_.append(Note("budget_reached", f"learned from a sample of {MOST_ROWS:,} rows"))
        spans = np.ptp(x, axis=0)
        self._low = x.min(axis=0)
        self._span = np.where(spans > 0, spans, np.inf)  # so that a constant feature scales to 0
        return x, is_rare

    def _scaled(self, x: Matrix) -> Matrix:
        return (x - self._low) / self._span

    def _searched(self, first: Genomes, fitness: Fitness, rng: Random) -> Genomes:
        generations = max(0, self.evaluations // self.population - 1)
        found = evolve(chc(first, fitness, rng), generations, patience=30)
        self.notes_ += found.notes
        self.fitness_ = found.score
        return found.best

    def _margin(self, x: Matrix) -> Floats:
        blocks = [x[start : start + MOST_ROWS] for start in range(0, len(x), MOST_ROWS)]
        return np.concatenate([self._block_margin(self._scaled(block)) for block in blocks])

    @abstractmethod
    def _block_margin(self, z: Matrix) -> Floats: ...


def balanced_shares(is_rare: Mask) -> Floats:
    """Each row's part in balanced accuracy."""
    return 0.5 / np.where(is_rare, is_rare.sum(), (~is_rare).sum())
