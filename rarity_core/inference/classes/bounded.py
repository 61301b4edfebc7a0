"""The interval of a figure from 0 to 1 that rests on several classes, in the style of Wilson's for a proportion."""

import math
from dataclasses import dataclass, replace

import numpy as np

from rarity_core.data.classes.rows import ClassRows
from rarity_core.data.design.units import Floats
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.shares import share_interval

_UNSEEN = 0.5  # of a unit in each class


def unit_weights(rows: ClassRows) -> Floats:
    """The cases that a typical unit has in each class."""

    def find() -> Floats:
        if rows.units.are_plain:
            return np.ones(len(rows.names))
        effective = [rows.units.effective_size(rows.truth == code) or 1 for code in range(len(rows.names))]
        return np.asarray(rows.sizes / np.array(effective))

    return rows.cache("unit weights", None, find)


@dataclass(frozen=True)
class Bounded:
    """`size` is the number of independent cases at which a proportion would vary as much as the figure does."""

    value: float
    size: float
    df: float = math.inf
    even_size: float = math.inf  # the size that it would have if every class did equally well

    @classmethod
    def of(cls, rows: ClassRows, value: float, terms: Floats, steps: Floats) -> "Bounded":
        """`terms` are each row's influence. `steps` say how far one case of each class can move the figure.

        A small class in which every case happens to be right shows no variance. So a part of a unit is added to
        each class, which changes nothing where the classes are alike.
        """
        units = rows.units
        steps = steps * unit_weights(rows)
        steps = steps[steps > 0]
        if math.isnan(value) or not len(steps):
            return cls(value, 0)
        if units.groups is not None and min(units.number(rows.truth == k) for k in np.flatnonzero(rows.sizes)) < 2:
            return cls(value, 0)  # one group shows nothing of how its class varies
        variance = float(units.covariance(terms[:, None])[0, 0])
        added = _UNSEEN * float(steps @ steps)
        size = (value * (1 - value) + added / steps.mean()) / (variance + added)
        return cls(value, size, math.inf if units.groups is None else units.df(), float(1 / steps.mean()))

    def estimate(self, intervals: Intervals, value: float | None = None) -> Estimate:
        """Another `value`, such as a cross-validated one, gets the same size."""
        size = self.size * (intervals.z / intervals.t(self.df)) ** 2
        centre = float(np.clip(self.value if value is None else value, 0, 1))
        return share_interval(centre, size, replace(intervals, method="wilson"))
