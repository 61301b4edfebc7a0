"""What a check demands."""

import math
from dataclasses import dataclass
from typing import Literal

from rarity_core.evaluation.analysis import CELLS
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.metric_names import metric_key
from rarity_core.evaluation.metrics import METRICS, metric_named
from rarity_core.evaluation.parity import Parity
from rarity_core.evaluation.summaries import SUMMARIES
from rarity_core.messages import InputError

JudgedBy = Literal["estimate", "bound"]
UNDECIDED = "undecided"
EACH = "*"
GAP = "_gap"  # ends the key of a gap between segments
TOTALS = {  # that only many classes or labels have
    **{
        f"{mean}_{key}": f"{mean.title()} {name}"
        for mean in ("macro", "micro")
        for key, name in (("f1", "F1"), ("precision", "precision"), ("recall", "recall"))
    },
    "macro_auc": "Macro AUC",
    "coverage": "Coverage",
    "vus": "Volume under the surface",
}
COUNTS = {
    **dict(zip(CELLS, ("True positives", "False positives", "False negatives", "True negatives"), strict=True)),
    "positives": "Positives",
    "negatives": "Negatives",
}
_OF_CURVE = {
    name.casefold().replace(" ", "_"): each.key for each in SUMMARIES for name in (each.key, each.name, *each.synonyms)
} | {"roc_auc": "auc"}
_SHARES = (*(each.key for each in SUMMARIES), *TOTALS, UNDECIDED)
_SLACK = 1e-12  # so that 9 of 10 meets a floor of 0.9


def figure_key(name: str) -> str:
    """Of a metric, a figure of the whole curve, a total, a gap or a count, by any of its names."""
    key = metric_key(name)
    if key in METRICS:
        return key
    plain = name.strip().casefold().replace(" ", "_")
    if plain.endswith(GAP):
        return Parity(metric_key(plain.removesuffix(GAP)), 0).key + GAP
    key = _OF_CURVE.get(plain, plain)
    return key if key in (*_SHARES, *COUNTS) else metric_named(name, also=(*_SHARES, *COUNTS)).key


@dataclass(frozen=True)
class Limit:
    key: str  # from `figure_key`
    at_least: bool
    value: float
    of: str | None = None  # one class, label or segment, or `EACH`. None stands for the total

    @classmethod
    def named(cls, name: str, at_least: bool, value: float) -> "Limit":
        """As in "recall", or "recall:spam"."""
        figure, colon, part = name.partition(":")
        return cls(figure_key(figure), at_least, value, part.strip() if colon else None)

    def __post_init__(self) -> None:
        if self.key in METRICS:
            Constraint(self.key, self.at_least, self.value)  # checks the range
        elif (self.key in _SHARES or self.key.endswith(GAP)) and not 0 <= self.value <= 1:
            hint = f" For {self.value:g}%, write {self.value / 100:g}." if 1 < self.value <= 100 else ""
            raise InputError(f"{self.key} runs from 0 to 1, so {self.value:g} is no limit.{hint}")
        elif not 0 <= self.value < math.inf:
            raise InputError(f"{self.key} is a count, so {self.value:g} is no limit.")

    @property
    def typed(self) -> str:
        return self.key if self.of is None else f"{self.key}:{self.of}"

    @property
    def text(self) -> str:
        return f"{'≥' if self.at_least else '≤'} {self.value:,.12g}"

    def is_met_by(self, value: float) -> bool:
        """Never by an undefined one."""
        slack = _SLACK * abs(self.value)
        return bool(value >= self.value - slack if self.at_least else value <= self.value + slack)
