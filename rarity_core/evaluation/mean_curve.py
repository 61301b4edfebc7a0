"""The mean of several readers' ROC curves, whose area is the mean of their AUCs."""

from collections.abc import Iterable

import numpy as np

from rarity_core.evaluation.curves import outline_rows
from rarity_core.evaluation.sweep import Floats, Sweep

Curve = tuple[Floats, Floats]  # false-positive rates, and sensitivities


def curve_of(sweep: Sweep) -> Curve:
    rows = outline_rows(sweep)
    return sweep.fp[rows] / sweep.negatives, sweep.tp[rows] / sweep.positives


def mean_curve(sweeps: Iterable[Sweep]) -> Curve:
    """Averaged at right angles to the line of chance, which treats both rates alike (Chen and Samuelson 2014)."""
    turned = [(tpr + fpr, tpr - fpr) for fpr, tpr in map(curve_of, sweeps)]
    along = np.unique(np.concatenate([each for each, _ in turned]))
    above = np.mean([np.interp(along, *each) for each in turned], axis=0)
    return ((along - above) / 2).clip(0, 1), ((along + above) / 2).clip(0, 1)
