"""A method's curves, fold by fold on one grid, so that they can be averaged though folds need not share a scale."""

import numpy as np

from rarity_core.comparison.method_result import MethodResult
from rarity_core.evaluation.curves import true_positives_at
from rarity_core.evaluation.sweep import Floats

FPR = np.union1d(np.linspace(0, 1, 201), np.geomspace(1e-5, 0.1, 100))
RECALL = np.linspace(0, 1, 201)


def fold_sensitivities(result: MethodResult) -> Floats:
    """A row for each fold: the height of its ROC curve over `FPR` (Fawcett's vertical averaging takes their mean)."""
    return np.array([true_positives_at(sweep, FPR * sweep.negatives)[1] / sweep.positives for sweep in result.sweeps])


def fold_precisions(result: MethodResult) -> Floats:
    """A row for each fold: its precision at the first threshold that reaches each `RECALL`."""
    rows = []
    for sweep in result.sweeps:
        tp, fp = sweep.tp[sweep.rises], sweep.fp[sweep.rises]
        rows.append((tp / (tp + fp))[np.searchsorted(tp, RECALL * sweep.positives - 1e-9)])
    return np.array(rows)
