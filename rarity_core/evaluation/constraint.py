"""A floor or a ceiling on a metric, which an operating point must meet."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rarity_core.evaluation.metric import Assumptions, Metric
from rarity_core.evaluation.metrics import metric_named
from rarity_core.evaluation.sweep import Counts
from rarity_core.messages import InputError

_SLACK = 1e-12  # so that 9 of 10 meets a floor of 0.9, however either was rounded


@dataclass(frozen=True)
class Constraint:
    key: str
    at_least: bool
    value: float

    def __post_init__(self) -> None:
        low, high = self.metric.range
        if not (low <= self.value <= high and math.isfinite(self.value)):
            hint = ""
            if high == 1 and 1 < self.value <= 100:
                hint = f" For {self.value:g}%, write {self.value / 100:g}."
            raise InputError(f"{self.metric.name} runs from {low:g} to {high:g}, so {self.text} is no limit.{hint}")

    @property
    def metric(self) -> Metric:
        return metric_named(self.key)

    @property
    def is_demand(self) -> bool:
        """Whether it keeps the metric on its good side, as nearly every limit does."""
        return self.at_least == (self.metric.better == "higher")

    @property
    def text(self) -> str:
        return f"{self.metric.phrase} {'≥' if self.at_least else '≤'} {self.value:,.12g}"

    def holds(self, counts: Counts, assumptions: Assumptions) -> NDArray[np.bool_]:
        values = self.metric(counts, assumptions)
        slack = _SLACK * abs(self.value)
        if self.at_least:
            return values >= self.value - slack
        return values <= self.value + slack
