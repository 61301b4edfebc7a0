"""The two ways in which a row gets one of several classes."""

from dataclasses import dataclass

import numpy as np

from rarity_core.data.classes.rows import Codes
from rarity_core.data.design.units import Floats

ABSTAINED = -1


@dataclass(frozen=True)
class HighestScore:
    """The class with the highest score times its weight. Of classes that tie, the one that is listed first.

    There is no decision if the highest score, before any weights, is under `abstain_below`.
    """

    weights: tuple[float, ...]
    abstain_below: float | None = None

    @property
    def has_weights(self) -> bool:
        return any(weight != 1 for weight in self.weights)

    def decide(self, values: Floats) -> Codes:
        """`values` has a column for each class."""
        decided = np.zeros(len(values), dtype=np.intp)
        best = values[:, 0] * self.weights[0]
        for code, weight in enumerate(self.weights[1:], 1):
            weighted = values[:, code] * weight
            decided[weighted > best] = code
            np.maximum(best, weighted, out=best)
        if self.abstain_below is not None:
            decided[values.max(axis=1) < self.abstain_below] = ABSTAINED
        return decided


@dataclass(frozen=True)
class StageCutoffs:
    """The last stage whose cut-off the score reaches: score ≥ cut-off or, if `lower`, score ≤ cut-off.

    The first stage has no cut-off, and None is never reached. Two equal cut-offs skip a stage.
    """

    cutoffs: tuple[float | None, ...]
    lower: bool = False

    def decide(self, values: Floats) -> Codes:
        """`values` has the score as its only column."""
        score = values[:, 0]
        decided = np.zeros(len(score), dtype=np.intp)
        for stage, cutoff in enumerate(self.cutoffs, 1):
            if cutoff is not None:
                decided[score <= cutoff if self.lower else score >= cutoff] = stage
        return decided


Decider = HighestScore | StageCutoffs
