"""Figures of a whole curve, from its cumulative counts. The last axis runs along the curve; any other, over resamples.

`weight` is what a negative counts for, which an assumed prevalence changes.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.divide(above, below, out=np.zeros_like(below), where=below > 0)


def auc(tp: Floats, fp: Floats) -> Floats:
    """A tie counts half."""
    return np.sum(np.diff(fp) * (tp[..., 1:] + tp[..., :-1]), axis=-1) / (2 * tp[..., -1] * fp[..., -1])


def partial_auc(tp: Floats, fp: Floats, max_fpr: float) -> Floats:
    steps = np.diff(fp)
    inside = _ratio(max_fpr * fp[..., -1:] - fp[..., :-1], steps).clip(0, 1)
    heights = tp[..., :-1] + np.diff(tp) * inside / 2
    return np.sum(steps * inside * heights, axis=-1) / (tp[..., -1] * fp[..., -1])


def standardised(area: float, max_fpr: float) -> float:
    """McClish's scale for a partial area: 0.5 for chance and 1 for a perfect score."""
    least = max_fpr**2 / 2
    return (1 + (area - least) / (max_fpr - least)) / 2


def average_precision(tp: Floats, fp: Floats, weight: float = 1) -> Floats:
    return np.sum(np.diff(tp) * _ratio(tp, tp + weight * fp)[..., 1:], axis=-1) / tp[..., -1]


def break_even(tp: Floats, fp: Floats, weight: float = 1) -> Floats:
    """Precision and recall where they meet: as many cases are flagged as there are positives."""
    flagged = tp + weight * fp
    inside = _ratio(tp[..., -1:] - flagged[..., :-1], np.diff(flagged)).clip(0, 1)
    return np.sum(np.diff(tp) * inside, axis=-1) / tp[..., -1]
