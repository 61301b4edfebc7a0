"""What a table records if some of its rows are pools: many rows of a large file, counted as one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rarity_core.messages import InputError

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Pools:
    """For each row of the table. Its count and its weight are sums over its pool, and its amount is a mean."""

    sizes: Floats  # rows of the file
    squares: Floats | None = None  # the sum of their squared weights
    has_counts: bool = False  # the file has a column of counts of its own


@dataclass(frozen=True, eq=False)
class Spans:
    """The lowest and the highest score of each pool that has several. A pool goes by the one that flags it whole."""

    lows: Floats
    highs: Floats

    def splits(self, threshold: float, lower: bool) -> bool:
        """Whether this threshold flags only a part of some pool."""
        if lower:
            return bool(((self.lows <= threshold) & (threshold < self.highs)).any())
        return bool(((self.lows < threshold) & (threshold <= self.highs)).any())

    def require_exact(self, threshold: float, lower: bool) -> None:
        if self.splits(threshold, lower):
            raise InputError(f"The rows of this large file have not been counted at {threshold!r}.", "threshold")

    def are_pools(self, scores: Floats, lower: bool) -> NDArray[np.bool_]:
        return np.isin(scores, self.highs if lower else self.lows)

    def highest(self, scores: Floats) -> Floats:
        """For each score, the highest in its pool. The pools must not overlap."""
        highs = dict(zip(self.lows.tolist(), self.highs.tolist(), strict=True))
        return np.array([highs.get(score, score) for score in scores.tolist()])
