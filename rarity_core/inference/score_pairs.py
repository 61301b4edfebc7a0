"""Each pair of scores: DeLong's test or, for nested models, the likelihood ratio; and McNemar's at the thresholds."""

import math
from dataclasses import replace
from itertools import combinations

from rarity_core.data.segments import Cut
from rarity_core.data.terms import Combination, Term
from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.inference.follow_up.concordance import concordance_difference
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.models.combined import Model, likelihood_ratio
from rarity_core.inference.shared_rows import have_same_rows, on_shared_rows, shared_mask
from rarity_core.inference.tests.delong import ScorePair, compare_scores, with_holm
from rarity_core.inference.tests.findings import LikelihoodRatio
from rarity_core.inference.tests.head_to_head import disagreement
from rarity_core.messages import InputError


def _nested_in(larger: Model, other: Ranking, models: dict[str, Model]) -> Combination | None:
    """The other score as a model of some of these terms. A plain column is nested in a model that holds it."""
    terms = set(larger.combination.terms)
    if other.column in models:
        smaller = models[other.column].combination
        return smaller if set(smaller.terms) < terms else None
    for term in (Term(other.column), Term(other.column, is_log=True)):
        if term in terms and len(terms) > 1:
            return Combination(other.column, (term,))
    return None


def _likelihood_ratio(analysis: Analysis, a: Ranking, b: Ranking, models: dict[str, Model]) -> LikelihoodRatio | None:
    for one, other in ((a, b), (b, a)):
        if one.column in models and (smaller := _nested_in(models[one.column], other, models)):
            try:
                return likelihood_ratio(models[one.column], smaller, analysis.data.table, analysis.roles)
            except InputError:  # the smaller model is constant on these rows
                return None
    return None


def compared(analysis: Analysis) -> tuple[Ranking, ...]:
    """A calibrated score ranks no better than the score that it comes from, which is compared in its place."""
    return tuple(each for each in analysis.rankings if each.scores.scale.calibrated_from not in analysis.roles.scores)


def _of_whole_curves(analysis: Analysis, models: tuple[Model, ...], intervals: Intervals) -> tuple[ScorePair, ...]:
    """DeLong's test does not hold for nested models on the rows that they were fitted on (Demler and others 2012)."""
    by_name = {model.name: model for model in models}
    rankings = compared(analysis)
    pairs = []
    for pair, (a, b) in zip(compare_scores(rankings, intervals), combinations(rankings, 2), strict=True):
        if ratio := _likelihood_ratio(analysis, a, b, by_name):
            difference = Estimate(pair.difference.value)
            pair = replace(pair, difference=difference, z=math.nan, p=ratio.p, likelihood_ratio=ratio)
        elif a.scores.followed and pair.difference.is_defined:
            first, second = on_shared_rows((a, b))
            pair = replace(pair, concordance=concordance_difference(first.scores, second.scores, intervals))
        pairs.append(pair)
    return with_holm(pairs)


def pairs_of(
    analysis: Analysis, thresholds: list[Cut], models: tuple[Model, ...], intervals: Intervals
) -> tuple[ScorePair, ...]:
    rankings = compared(analysis)
    if len(rankings) == 1:
        return ()
    whole = analysis.cache("pairs", (intervals, models), lambda: _of_whole_curves(analysis, models, intervals))
    flags = {ranking: ranking.scores.flagged(each) for ranking, each in zip(analysis.rankings, thresholds, strict=True)}
    pairs = []
    for pair, (a, b) in zip(whole, combinations(rankings, 2), strict=True):
        scores = a.scores
        by_a = flags[a]
        by_b = flags[b]
        if not have_same_rows((a, b)):
            shared = shared_mask((a, b))
            scores = scores.among(shared)
            by_a = by_a[shared[a.scores.rows]]
            by_b = by_b[shared[b.scores.rows]]
        positives, negatives = (disagreement(scores, by_a, by_b, side) for side in (scores.labels, ~scores.labels))
        pairs.append(replace(pair, positives=positives, negatives=negatives))
    return tuple(pairs)
