"""The rare-itemset miners as classifiers."""

import numpy as np
from sklearn.metrics import roc_curve

from rarity_core.estimators.shared import levelwise
from rarity_core.estimators.shared.base import MarginClassifier, Mask, Matrix, Random
from rarity_core.estimators.shared.levelwise import Bits, Found, item_counts, least_count, matches, size
from rarity_core.estimators.shared.transactions import BUDGET, NO_PATTERNS, items_of
from rarity_core.evaluation.sweep import Floats

_BELOW_A_CEILING = {
    "apriori_inverse": levelwise.sporadic,
    "apriori_rare": levelwise.minimal_rare,
    "apriori_infrequent": levelwise.infrequent,
}
_VOTERS = 10
_SMOOTHING = 10  # imagined rows at the prevalence, so that 3 of 3 does not outrank 40 of 42


class RareRuleClassifier(MarginClassifier):
    """Association rules "conditions → rare class" that hold for at least `min_count` rare rows.

    `miner` is "ms_apriori" (with `beta`; the label is an item with a minimum support of its own), or else
    "apriori_inverse", "apriori_rare" or "apriori_infrequent" (with `max_support`, which only the conditions must
    stay below, so that a label that is not rare still gets rules).

    Chosen here: a row scores the mean smoothed confidence of the ten best rules that it matches, with the prevalence
    for any that it lacks, and is flagged above the cut with the best Youden's J in training. `rules_` lists the best.
    """

    def __init__(
        self,
        miner: str = "ms_apriori",
        *,
        beta: float = 0.1,
        max_support: float = 0.25,
        min_count: int = 3,
        bins: int = 5,
        max_length: int = 3,
        evaluations: int = BUDGET,
    ) -> None:
        self.miner = miner
        self.beta = beta
        self.max_support = max_support
        self.min_count = min_count
        self.bins = bins
        self.max_length = max_length
        self.evaluations = evaluations

    def _mined(self, bits: Bits, rare: Bits) -> Found:
        floor = max(1, self.min_count)
        if self.miner == "ms_apriori":
            # The label is in every itemset, so its minimum support caps that of the others.
            floors = [least_count(self.beta, min(count, size(rare))) for count in item_counts(bits)]
            return levelwise.mine(bits, np.maximum(floors, floor), self.max_length, self.evaluations, rare)
        if self.miner not in _BELOW_A_CEILING:
            raise ValueError(f"miner must be one of ms_apriori, {', '.join(_BELOW_A_CEILING)}, not {self.miner!r}.")
        ceiling = least_count(self.max_support, size(bits))
        return _BELOW_A_CEILING[self.miner](bits, floor, ceiling, self.max_length, self.evaluations, rare)

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        self._items, self._prior = items_of(x, self.bins), is_rare.mean()
        bits = self._items.bits(x)
        found = self._mined(bits, self._items.bits(x[is_rare]))
        found = found.where(found.hits * len(x) > found.counts * is_rare.sum())
        confidence = (found.hits + _SMOOTHING * self._prior) / (found.counts + _SMOOTHING)
        order = np.argsort(-confidence, kind="stable")
        self._sets, self._gains = found.sets[order], confidence[order] - self._prior
        self.rules_ = self._items.rules(self._sets)
        self.notes_ += found.notes if self.rules_ else (*found.notes, NO_PATTERNS)
        false_alarms, recall, cuts = roc_curve(is_rare, self._confidence(bits), drop_intermediate=False)
        best = np.argmax(recall - false_alarms)
        self.threshold_ = float(cuts[best : best + 2].mean() if best else cuts[1])

    def _confidence(self, bits: Bits) -> Floats:
        gain, voters = np.zeros(size(bits)), np.zeros(size(bits), dtype=int)
        for part, matched in matches(bits, self._sets):
            rows = np.flatnonzero(voters < _VOTERS)
            if not len(rows):
                break
            places, rules = np.nonzero(matched.T[rows])
            row = rows[places]
            counts = voters[row] + np.arange(len(row)) - np.searchsorted(row, row) < _VOTERS
            np.add.at(gain, row[counts], self._gains[part][rules[counts]])
            voters += np.bincount(row, minlength=len(voters))
        return self._prior + gain / _VOTERS

    def _margin(self, x: Matrix) -> Floats:
        return self._confidence(self._items.bits(x)) - self.threshold_
