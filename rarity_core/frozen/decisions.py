"""The kinds of decision that a rule can hold. Each is one class, listed in `Decision`."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from rarity_core.data.scale import Scale
from rarity_core.data.table import Table
from rarity_core.evaluation.rules import rule_text
from rarity_core.frozen.reading import Floats
from rarity_core.frozen.stored import Unbounded


@dataclass(frozen=True)
class Threshold:
    """A row is flagged at this score or beyond it. A threshold of None flags nothing."""

    kind: Literal["threshold"] = field(default="threshold", kw_only=True)
    direction: Literal["higher", "lower"]
    threshold: Unbounded | None
    word: str | None = None  # that the threshold stands for, as a rating does

    @property
    def lower(self) -> bool:
        return self.direction == "lower"

    @property
    def columns(self) -> tuple[str, ...]:
        """Those of a file that it needs besides the score."""
        return ()

    def flagged(self, scores: Floats, table: Table) -> Floats:
        """1 or 0, and NaN for a row without a score."""
        if self.threshold is None:
            return np.where(np.isnan(scores), np.nan, 0.0)
        is_flagged = scores <= self.threshold if self.lower else scores >= self.threshold
        return np.where(np.isnan(scores), np.nan, is_flagged)

    def text(self, name: str, unit: str = "") -> str:
        words = {self.threshold: self.word} if self.word and self.threshold is not None else {}
        return rule_text(name, self.lower, self.threshold, Scale(unit=unit, words=words))


Decision: TypeAlias = Threshold
