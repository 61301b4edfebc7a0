"""Whether one score is worse than another by less than a margin."""

import math
from dataclasses import dataclass
from typing import Literal

from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.messages import InputError

Finding = Literal["non_inferior", "inferior", "inconclusive"]


def check_margin(margin: float, largest: float = math.inf) -> None:
    """`largest` is a margin that any score would meet."""
    if not 0 <= margin < largest:
        hint = f" For {margin:g} points, write {margin / 100:g}." if largest == 1 <= margin <= 100 else ""
        span = "0 or more" if math.isinf(largest) else f"from 0 to under {largest:g}"
        raise InputError(f"This margin must be {span}, not {margin:g}.{hint}")


@dataclass(frozen=True)
class NonInferiority:
    """`difference` is the score's figure minus its rival's, with a paired interval.

    It is judged by the bound on the worse side. With a 95% interval, that is a one-sided test at 2.5%.
    """

    difference: Estimate
    margin: float
    higher_is_better: bool = True

    @property
    def limit(self) -> float:
        return -self.margin if self.higher_is_better else self.margin

    @property
    def finding(self) -> Finding:
        """Without an interval, nothing is shown."""
        low, high = self.difference.low, self.difference.high
        worst, best = (low, high) if self.higher_is_better else (-high, -low)
        if worst > -self.margin:
            return "non_inferior"
        return "inferior" if best < -self.margin else "inconclusive"
