"""A limit on how far segments may differ in one metric."""

from dataclasses import dataclass

import numpy as np

from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.sweep import Counts, Floats
from rarity_core.messages import InputError, quoted

# Here "flagged" is the share of a segment that is flagged, since segments differ in size.
PARITY_KEYS = ("sensitivity", "specificity", "fpr", "fnr", "ppv", "npv", "flagged")


@dataclass(frozen=True)
class Parity:
    key: str
    gap: float

    def __post_init__(self) -> None:
        example = {"parity": {"sensitivity": 0.05}}
        if self.key not in PARITY_KEYS:
            raise InputError(f"A gap can be limited in {', '.join(PARITY_KEYS)}, not in {quoted(self.key)}.", example)
        if not 0 <= self.gap <= 1:
            raise InputError(f"A gap is from 0 to 1 (5 points are 0.05), not {self.gap:g}.", example)

    @property
    def phrase(self) -> str:
        return "the share flagged" if self.key == "flagged" else METRICS[self.key].phrase

    @property
    def text(self) -> str:
        return f"a gap between segments in {self.phrase} ≤ {self.gap:.12g}"

    def values(self, counts: Counts) -> Floats:
        """Of one segment, at its own prevalence."""
        if self.key == "flagged":
            with np.errstate(invalid="ignore"):
                return (counts.tp + counts.fp) / sum(counts)
        return METRICS[self.key](Counts(*counts), Assumptions())
