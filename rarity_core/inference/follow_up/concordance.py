"""Uno's concordance up to the horizon: how often the row with the earlier event has the more suspect score.

A row with a competing event can no longer have the event, so it also pairs with every later case (Wolbers 2014).
"""

import math

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.follow_up.cohort import CENSORED, Floats
from rarity_core.data.scores import Scores
from rarity_core.inference.intervals.auc_difference import AucDifference, auc_difference
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.score_intervals import Auc
from rarity_core.inference.intervals.settings import Intervals

Ranks = NDArray[np.intp]


def _outranked(ranks: Ranks, weights: Floats, asked: Ranks, lengths: Ranks) -> Floats:
    """For each asked rank, the weight of the lower ones among the first `lengths` rows. A tie counts half.

    The rows are split by one binary digit of their rank at a time, and each question follows its own rows.
    """
    found = np.zeros(len(asked))
    starts, ends = np.zeros_like(lengths), lengths
    for digit in reversed(range(int(max(ranks.max(initial=0), asked.max(initial=0))).bit_length())):
        is_low = (ranks >> digit) & 1 == 0
        low_rows, low_weight = np.append(0, is_low.cumsum()), np.append(0, (weights * is_low).cumsum())
        is_high = (asked >> digit) & 1 == 1
        found += is_high * (low_weight[ends] - low_weight[starts])
        starts = np.where(is_high, low_rows[-1] + starts - low_rows[starts], low_rows[starts])
        ends = np.where(is_high, low_rows[-1] + ends - low_rows[ends], low_rows[ends])
        ranks, weights = (np.append(each[is_low], each[~is_low]) for each in (ranks, weights))
    tied = np.append(0, weights.cumsum())
    return found + (tied[ends] - tied[starts]) / 2


def _with_later(turns: Ranks, ranks: Ranks, own: Floats, others: Floats) -> Floats:
    """Two lines. For each row: the weight of its pairs with later rows in which it ranks higher, and of all those."""
    asking, answering = np.flatnonzero(own), np.flatnonzero(others)
    answering = answering[np.argsort(-turns[answering], kind="stable")]
    lengths = np.searchsorted(-turns[answering], -turns[asking])
    sums = np.zeros((2, len(turns)))
    sums[0, asking] = _outranked(ranks[answering], others[answering], ranks[asking], lengths)
    sums[1, asking] = np.append(0, others[answering].cumsum())[lengths]
    return sums * own


def _concordance(scores: Scores) -> tuple[float, Floats]:
    """With how much each row of the cohort moves it."""
    assert scores.followed
    cohort = scores.followed.cohort
    ranks = np.unique(-cohort.values if scores.lower else cohort.values, return_inverse=True)[1]
    reverse = ranks.max() - ranks
    moments = np.unique(cohort.times, return_inverse=True)[1]
    turns = 2 * moments + (cohort.endings == CENSORED)
    weights = cohort.mass * cohort.censoring_weights

    # Both rows of a pair had to stay uncensored until the earlier event, so it has the case's weight twice.
    twice = cohort.is_case * weights * cohort.censoring_weights
    as_case = _with_later(turns, ranks, twice, cohort.mass)
    as_later = _with_later(-turns, reverse, cohort.mass, twice)
    # A pair with an earlier competing event has each row's own weight.
    turns = 2 * moments + cohort.is_case
    cases, competing = cohort.is_case * weights, cohort.is_competing * weights
    after_competing = _with_later(-turns, ranks, cases, competing)
    as_competing = _with_later(turns, reverse, competing, cases)

    agreeing, pairs = (as_case + after_competing).sum(axis=1)
    if not pairs:
        return math.nan, np.full(len(cohort), np.nan)
    value = float(agreeing / pairs)
    slopes = np.array([1, -value]) / pairs
    directly = slopes @ (as_case + as_later + after_competing + as_competing)
    return value, directly + cohort.through_weights(slopes @ (2 * as_case + after_competing + as_competing))


def _as_auc(scores: Scores, value: float, influences: Floats) -> Auc:
    """It is a share of pairs as an AUC is, and gets the same kind of interval."""
    assert scores.followed
    has_spread = min(scores.units.in_classes) > 1
    variance = scores.followed.cohort.variance(influences) if has_spread else math.nan
    return Auc(value, variance, scores.units.effective_in_classes)


def concordance_of(scores: Scores, intervals: Intervals) -> Estimate:
    return _as_auc(scores, *_concordance(scores)).estimate(intervals)


def concordance_difference(a: Scores, b: Scores, intervals: Intervals) -> AucDifference:
    """Of two scores of the same rows."""
    assert a.followed
    first, second = _concordance(a), _concordance(b)
    variance = a.followed.cohort.variance(first[1] - second[1]) if min(a.units.in_classes) > 1 else math.nan
    return auc_difference(_as_auc(a, *first), _as_auc(b, *second), variance, intervals)
