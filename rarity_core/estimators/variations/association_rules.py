"""The rare-itemset miners as classifiers."""

import numpy as np
from sklearn.metrics import roc_curve

from rarity_core.estimators.shared import levelwise
from rarity_core.estimators.shared.base import MarginClassifier, Mask, Matrix, Random, check_choice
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
    """Association rules "conditions → rare class", from one of the rare-itemset miners.

    Chosen here: a row scores the mean smoothed confidence of the ten best rules that it matches, with the prevalence
    for any that it lacks, and is flagged above the cut with the best Youden's J in training.

    Parameters
    ----------
    miner : {"ms_apriori", "apriori_inverse", "apriori_rare", "apriori_infrequent"}, default="ms_apriori"
        How the conditions are found. For "ms_apriori", the label is an item with a minimum support of its own.
    beta : float, default=0.1
        For "ms_apriori": an item's minimum support, as a share of its own support.
    max_support : float, default=0.25
        For the other miners: the share of the rows below which an itemset is rare. Only the conditions must stay below
        it, so that a label that is not rare still gets rules.
    min_count : int, default=3
        The fewest rare rows for which a rule must hold.
    bins : int, default=5
        The most bins, of about equal size, that a column is cut into. Each bin is an item.
    max_length : int, default=3
        The most items in an itemset.
    evaluations : int, default=300_000
        The most candidate itemsets of one length that are counted.

    Attributes
    ----------
    rules_ : list of Rule
        Up to 50 of the most confident rules. Those that are not listed count in the score too.
    threshold_ : float
        The mean confidence above which a row is flagged.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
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
        check_choice("miner", self.miner, ("ms_apriori", *_BELOW_A_CEILING))
        floor = max(1, self.min_count)
        if self.miner == "ms_apriori":
            # The label is in every itemset, so its minimum support caps that of the others.
            floors = [least_count(self.beta, min(count, size(rare))) for count in item_counts(bits)]
            return levelwise.mine(
                bits, floors=np.maximum(floors, floor), max_length=self.max_length, budget=self.evaluations, within=rare
            )
        mine = _BELOW_A_CEILING[self.miner]
        ceiling = least_count(self.max_support, size(bits))
        return mine(
            bits, floor=floor, ceiling=ceiling, max_length=self.max_length, budget=self.evaluations, within=rare
        )

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        self._items = items_of(x, self.bins)
        self._prior = is_rare.mean()
        bits = self._items.bits(x)
        found = self._mined(bits, self._items.bits(x[is_rare]))
        raises_risk = found.hits * len(x) > found.counts * is_rare.sum()
        found = found.where(raises_risk)

        confidence = (found.hits + _SMOOTHING * self._prior) / (found.counts + _SMOOTHING)
        order = np.argsort(-confidence, kind="stable")
        self._sets = found.sets[order]
        self._gains = confidence[order] - self._prior
        self.rules_ = self._items.rules(self._sets)
        self.notes_ += found.notes
        if not self.rules_:
            self.notes_.append(NO_PATTERNS)

        false_alarms, recall, cuts = roc_curve(is_rare, self._confidence(bits), drop_intermediate=False)
        best = np.argmax(recall - false_alarms)
        if best == 0:  # it is best to flag nothing, but the first cut is infinite
            self.threshold_ = float(cuts[1])
        else:
            self.threshold_ = float(cuts[best : best + 2].mean())

    def _confidence(self, bits: Bits) -> Floats:
        gain = np.zeros(size(bits))
        voters = np.zeros(size(bits), dtype=int)
        for part, matched in matches(bits, self._sets):
            open_rows = np.flatnonzero(voters < _VOTERS)
            if len(open_rows) == 0:
                break
            # One entry for each match, by row and then with the best rule first.
            places, rules = np.nonzero(matched.T[open_rows])
            rows = open_rows[places]
            rank_in_row = np.arange(len(rows)) - np.searchsorted(rows, rows)
            has_vote = voters[rows] + rank_in_row < _VOTERS
            np.add.at(gain, rows[has_vote], self._gains[part][rules[has_vote]])
            voters += np.bincount(rows, minlength=len(voters))
        return self._prior + gain / _VOTERS

    def _margin(self, x: Matrix) -> Floats:
        return self._confidence(self._items.bits(x)) - self.threshold_
