"""How a column's numbers are shown: its display name, its unit, and the words that some of them stand for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.design.units import Units
from rarity_core.data.pools import Spans

_FEWEST_DIGITS = 4
LONGEST_OWN = 12  # characters; a file's own number with no more than these is shown as it is


def plain_number(value: float) -> str:
    """With all its digits, so that it selects exactly the same rows when it is copied."""
    return repr(float(value)).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Computed:
    """The values of a score that nobody typed, such as a model's risks. They have 17 digits, and need only a few."""

    values: NDArray[np.float64]  # in every row, the test rows too
    lower: bool

    @cached_property
    def _sorted(self) -> NDArray[np.float64]:
        return np.sort(self.values)

    def flags_alike(self, first: float, second: float) -> bool:
        places = self._sorted.searchsorted((first, second), side="right" if self.lower else "left")
        return bool(places[0] == places[1])

    def shortened(self, threshold: float) -> float:
        """The number with the fewest digits that flags exactly the same rows."""
        for digits in range(_FEWEST_DIGITS, 16):
            rounding = Context(digits, ROUND_CEILING if self.lower else ROUND_FLOOR)
            short = float(rounding.plus(Decimal(repr(float(threshold)))))
            if self.flags_alike(short, threshold):
                return short
        return threshold

    def as_fitted_now(self, threshold: float) -> float:
        """A threshold that was one row's value in an earlier fit, as that row's value in this one.

        Another version or machine may fit a model to other last bits, and the row would then drop out.
        A number that was typed or shortened stays as it is, and so does one with several values close by.
        """
        if float(f"{threshold:.12g}") == threshold:
            return threshold
        reach = 1e-10 * abs(threshold)
        first, last = self._sorted.searchsorted((threshold - reach, threshold + reach))
        close = np.unique(self._sorted[first:last])
        if len(close) == 1 and abs(close[0] - threshold) <= 1e-12 * abs(threshold):
            return float(close[0])
        return threshold


@dataclass(frozen=True, eq=False)
class LeftOut:
    """What each row of a model would score in a fit without its unit. It is NaN if the classes are separated."""

    values: NDArray[np.float64]
    units: Units


@dataclass(frozen=True, eq=False)
class Scale:
    title: str = ""  # in place of the column's heading
    unit: str = ""
    words: Mapping[float, str] = field(default_factory=dict)
    is_ordinal: bool = False  # its numbers are only the ranks of its words
    corrected_auc: float | None = None  # for the risks of a model that was fitted on these same rows
    computed: Computed | None = None
    long_risks: Computed | None = None  # for a file's own risks. Only what is shown is shortened, and no rule
    formula: object = None  # for a computed score: the frozen `Score` that works it out from a file's columns
    is_held_out: bool = False  # scores from a comparison
    is_held_out_risk: bool = False  # the same, and probabilities
    left_out: LeftOut | None = None  # for a score that comes from a model fitted on these same rows
    risk_out_of: int = 0  # 1 or 100, for a column that the user has stated to be a risk, and for an equation
    picked: object = None  # for a score that comes from a screen of these same rows: its `Picked`
    calibrated_from: str = ""  # for the risks of a mapping, the column of its score
    spans: Spans | None = None  # for a large file, where only some of the scores are thresholds

    def text(self, value: float) -> str:
        if value in self.words:
            return self.words[value]
        if self.computed:
            value = self.computed.shortened(value)
        elif self.long_risks and len(plain_number(value)) > LONGEST_OWN:
            value = self.long_risks.shortened(value)
        return f"{plain_number(value)} {self.unit}".strip()


PLAIN = Scale()
