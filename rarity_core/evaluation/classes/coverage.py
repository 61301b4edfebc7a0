"""Accuracy against coverage: what abstaining below each score buys."""

from typing import NamedTuple

import numpy as np

from rarity_core.data.classes.rows import ClassRows
from rarity_core.data.design.units import Floats, sums_by
from rarity_core.evaluation.classes.deciders import HighestScore


class CoverageCurve(NamedTuple):
    """At each distinct highest score, from high to low, as the score below which to abstain."""

    abstain_below: Floats
    coverage: Floats
    accuracy: Floats


def coverage_curve(rows: ClassRows, weights: tuple[float, ...]) -> CoverageCurve:
    is_right = HighestScore(weights).decide(rows.values) == rows.truth
    levels, places = np.unique(-rows.highest, return_inverse=True)
    covered = sums_by(places, rows.mass).cumsum()
    return CoverageCurve(-levels + 0.0, covered / covered[-1], sums_by(places, rows.mass * is_right).cumsum() / covered)
