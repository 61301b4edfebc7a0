"""The test of a difference between two models that were cross-validated on the same folds.

A jackknife over the held-out rows gives the variance that the difference would have if the models were fixed. They are
not: each row also trains the models that score the other rows. A pair of rows then acts twice, once in each role, and
by the Cauchy-Schwarz inequality the two effects together have at most twice the variance of one. So the jackknife's
variance is doubled. Where the folds disagree by more than the rows explain, as they do when fitting is itself random,
the added half is their spread. docs/benchmarks.md has the measured error rates.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rarity_core.evaluation.sweep import Floats, Rows
from rarity_core.inference.estimate import Estimate
from rarity_core.inference.paired import Difference, t_test

MOST_BLOCKS = 50


def blocks_of(is_rare: NDArray[np.bool_], groups: Rows | None, seed: int) -> Rows:
    """For each row, the block with which it is left out. A group stays whole, and rare cases are spread evenly."""
    units = np.arange(len(is_rare)) if groups is None else np.unique(groups, return_inverse=True)[1]
    has_rare = np.bincount(units, is_rare) > 0
    shuffled = np.random.default_rng(seed).permutation(len(has_rare))
    order = np.concatenate((shuffled[has_rare[shuffled]], shuffled[~has_rare[shuffled]]))
    block_of_unit = np.empty(len(order), dtype=np.intp)
    block_of_unit[order] = np.arange(len(order)) % MOST_BLOCKS
    return block_of_unit[units]


def cross_validated_error(per_fold: Floats, left_out: Floats) -> Floats:
    """The standard error of the mean over folds. The first axis is that of the folds, or of the blocks."""
    blocks = len(left_out)
    from_rows = (blocks - 1) * np.var(left_out, axis=0)
    from_folds = np.var(per_fold, axis=0, ddof=1) / len(per_fold)
    return np.sqrt(from_rows + np.maximum(from_rows, from_folds))


def cross_validated_test(per_fold: Floats, left_out: Floats, freedom: int, limits: tuple[float, float]) -> Difference:
    """`left_out` holds the mean over folds without each block of rows."""
    with np.errstate(invalid="ignore"):
        mean = float(np.mean(per_fold))
    if not math.isfinite(mean):
        return Difference(Estimate(mean), math.nan)
    return t_test(mean, float(cross_validated_error(per_fold, left_out)), freedom, limits)
