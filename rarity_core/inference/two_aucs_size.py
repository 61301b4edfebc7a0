"""The variance behind the size of a study that compares two AUCs.

Both scores are taken to be normal in each class, with equal spreads, after some change of scale. The variance is
then that of the empirical AUCs in a large sample, which is what DeLong's test estimates.
"""

import math
from statistics import NormalDist

import numpy as np
import pandas as pd

from rarity_core.data.scores import Scores


def _covariance(auc_a: float, auc_b: float, correlation: float) -> float:
    """Of one case's placements under the two scores: Plackett's integral for the bivariate normal."""
    a, b = NormalDist().inv_cdf(auc_a), NormalDist().inv_cdf(auc_b)
    nodes, weights = np.polynomial.legendre.leggauss(24)
    r = (nodes + 1) * correlation / 4
    density = np.exp(-(a * a - 2 * r * a * b + b * b) / (2 * (1 - r * r))) / (2 * math.pi * np.sqrt(1 - r * r))
    return float(weights @ density * correlation / 4)


def variance_of_gap(auc_a: float, auc_b: float, correlation: float) -> float:
    """Times 1 / positives + 1 / negatives. `correlation` is that of the two scores within a class."""
    return _covariance(auc_a, auc_a, 1) + _covariance(auc_b, auc_b, 1) - 2 * _covariance(auc_a, auc_b, correlation)


def correlation_within_classes(a: Scores, b: Scores) -> float:
    """Of two scores on the same rows, from Spearman's. The rarer class counts for more, as it does in the variance."""

    sides = (a.labels, ~a.labels)
    ranks = [pd.DataFrame({"a": a.values[side], "b": b.values[side]}).corr("spearman").iloc[0, 1] for side in sides]
    mean = float(np.average(np.nan_to_num(np.array(ranks, float)), weights=[1 / side.sum() for side in sides]))
    return 2 * math.sin(math.pi * mean / 6) * (1 if a.lower == b.lower else -1)
