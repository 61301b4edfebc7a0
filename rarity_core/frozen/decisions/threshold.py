"""One threshold for all rows."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np

from rarity_core.data.scale import Scale
from rarity_core.data.table import Table
from rarity_core.evaluation.rules import rule_text
from rarity_core.frozen.decisions.kind import Cutoff, DecisionKind
from rarity_core.frozen.reading import Floats
from rarity_core.frozen.stored import Unbounded

Direction = Literal["higher", "lower"]


def flags(scores: Floats, thresholds: Floats | Cutoff, lower: bool) -> Floats:
    """1 or 0, and NaN for a row without a score. A threshold of None or NaN flags nothing."""
    bounds = np.asarray(thresholds, dtype=float)
    return np.where(np.isnan(scores), np.nan, scores <= bounds if lower else scores >= bounds)


@dataclass(frozen=True)
class Threshold(DecisionKind):
    """A row is flagged at this score or beyond it. A threshold of None flags nothing."""

    kind: Literal["threshold"] = field(default="threshold", kw_only=True)
    direction: Direction
    threshold: Unbounded | None
    word: str | None = None  # that the threshold stands for, as a rating does

    @property
    def lower(self) -> bool:
        return self.direction == "lower"

    @property
    def cutoffs(self) -> tuple[Cutoff, ...]:
        return (self.threshold,)

    def moved(self, move: Callable[[Cutoff], Cutoff]) -> Self:
        return replace(self, threshold=move(self.threshold))

    def decide(self, values: Floats, table: Table) -> Floats:
        return flags(values[:, 0], self.threshold, self.lower)

    def text(self, name: str, unit: str = "") -> str:
        words = {self.threshold: self.word} if self.word and self.threshold is not None else {}
        return rule_text(name, self.lower, self.threshold, Scale(unit=unit, words=words))
