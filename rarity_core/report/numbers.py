"""Figures that stand in one column, with one number of decimals."""

import math
from collections.abc import Iterable, Sequence

from rarity_core.evaluation.metric import decimals_of, fixed_text
from rarity_core.inference.intervals.estimate import Estimate

_USUAL_DECIMALS = 3
_NOISE = 1e-6  # of an interval's reach: what is left of a fit that has converged


def _decimals_needed(estimate: Estimate) -> int:
    """A figure near 0 or 1 needs more, unless its interval lies on both sides of that."""
    for end in (0, 1):
        if estimate.low < end < estimate.high:
            farther = max(estimate.low, estimate.high, key=lambda bound: abs(bound - end))
            is_noise = abs(estimate.value - end) < _NOISE * abs(farther - end)
            own = _USUAL_DECIMALS if is_noise else max(_USUAL_DECIMALS, decimals_of(estimate.value))
            return min(decimals_of(farther), own)
    if estimate.has_interval and estimate.value in (0, 1):
        return max(decimals_of(estimate.low), decimals_of(estimate.high))
    return decimals_of(estimate.value)


def common_decimals(estimates: Iterable[Estimate]) -> int:
    """As many as the finest of them needs."""
    finite = (
        each if math.isfinite(each.low + each.high) else Estimate(each.value)
        for each in estimates
        if math.isfinite(each.value)
    )
    return max(map(_decimals_needed, finite), default=_USUAL_DECIMALS)


def fixed_estimate(estimate: Estimate, decimals: int, as_percent: bool = False) -> str:
    """`decimals` are those of the proportion, so a percentage has two fewer."""
    if not estimate.is_defined:
        return fixed_text(estimate.value, 0)
    figures = (estimate.value, estimate.low, estimate.high)
    if as_percent:
        value, low, high = (fixed_text(round(100 * each, 12), max(0, decimals - 2)) for each in figures)
        value += "%"
    else:
        value, low, high = (fixed_text(each, decimals) for each in figures)
    return f"{value} ({low} to {high})" if estimate.has_interval else value


def column_of(estimates: Sequence[Estimate], as_percent: bool = False) -> list[str]:
    decimals = common_decimals(estimates)
    return [fixed_estimate(each, decimals, as_percent) for each in estimates]


def total_column(values: Sequence[float]) -> list[str]:
    """Counts or money: whole numbers, unless all are small and some have a fraction."""
    finite = [value for value in values if math.isfinite(value)]
    largest = max(map(abs, finite), default=0)
    decimals = 0
    if largest < 1000 and any(abs(value - round(value)) > 1e-9 for value in finite):
        decimals = 1 if largest >= 10 else _USUAL_DECIMALS
    return [fixed_text(value, decimals) for value in values]
