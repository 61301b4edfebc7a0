"""A value with its interval, and its form in strict JSON."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from rarity_core.display import html_block, html_paragraph
from rarity_core.evaluation.metric import number_text


def json_number(value: float | None) -> float | str | None:
    if value is None or math.isnan(value):
        return None
    if math.isinf(value):
        return "inf" if value > 0 else "-inf"
    return float(value)


@dataclass(frozen=True)
class Estimate:
    """NaN stands for an undefined value, and for the bounds where there is no interval."""

    value: float
    low: float = math.nan
    high: float = math.nan

    @property
    def is_defined(self) -> bool:
        return not math.isnan(self.value)

    @property
    def has_interval(self) -> bool:
        return not (math.isnan(self.low) or math.isnan(self.high))

    def text(self, number: Callable[[float], str] = number_text) -> str:
        if not self.has_interval:
            return number(self.value)
        return f"{number(self.value)} ({number(self.low)} to {number(self.high)})"

    def to_dict(self) -> dict[str, float | str | None]:
        return {"value": json_number(self.value), "low": json_number(self.low), "high": json_number(self.high)}

    def __repr__(self) -> str:
        return f"Estimate(value={self.value:.6g}, low={self.low:.6g}, high={self.high:.6g})"

    def _repr_html_(self) -> str:
        return html_block(html_paragraph(self.text()))
