"""Classifiers built on emerging patterns: itemsets far more frequent in one class than in the other."""

import math
from dataclasses import dataclass

import numpy as np

from rarity_core.estimators.shared.base import Mask, Matrix, Random, RiskClassifier, seeded
from rarity_core.estimators.shared.laplace_tree import LaplaceTree
from rarity_core.estimators.shared.levelwise import Bits, Sets, counted, item_counts, least_count, matches, mine, size
from rarity_core.estimators.shared.transactions import BUDGET, NO_PATTERNS, items_of
from rarity_core.evaluation.sweep import Floats

_MOST_PARTS = 10
_JOINED = 30  # the strongest patterns, from which new rows are built


@dataclass(frozen=True, eq=False)
class _Patterns:
    sets: Sets
    supports: Floats
    strengths: Floats

    def at(self, places: Mask | Sets) -> "_Patterns":
        return _Patterns(self.sets[places], self.supports[places], self.strengths[places])

    def strongest_first(self) -> "_Patterns":
        return self.at(np.argsort(-self.strengths, kind="stable"))

    def totals(self, bits: Bits) -> Floats:
        """For each row, the summed strength of the patterns that it contains."""
        totals = np.zeros(size(bits))
        for part, matched in matches(bits, self.sets):
            totals += np.einsum("p,pr->r", self.strengths[part], matched)
        return totals


class _Emerging(RiskClassifier):
    bins: int
    max_length: int
    min_support: float
    min_growth: float
    evaluations: int

    def _patterns(self, x: Matrix, own: Mask, parts: list[Sets] | None = None) -> _Patterns:
        """Those of the rows `own`, with their mean strength against each part of the other rows."""
        floor = least_count(self.min_support, int(own.sum()))
        found = mine(self._items.bits(x), floor, self.max_length, self.evaluations, self._items.bits(x[own]))
        self.notes_ += [note for note in found.notes if note not in self.notes_]
        supports = found.hits / own.sum()
        if parts is None:
            rivals = [(found.counts - found.hits) / (~own).sum()]
        else:
            rivals = [counted(self._items.bits(x[part]), found.sets) / len(part) for part in parts]
        # This is support × g / (g + 1) for the growth rate g, which may be infinite.
        strengths = [
            (supports >= self.min_growth * rival - 1e-12) * supports**2 / (supports + rival) for rival in rivals
        ]
        patterns = _Patterns(found.sets, supports, np.mean(strengths, axis=0))
        return patterns.at(patterns.strengths > 0).strongest_first()

    def _rare_patterns(self, x: Matrix, is_rare: Mask, parts: list[Sets] | None = None) -> _Patterns:
        self._items = items_of(x, self.bins)
        patterns = self._patterns(x, is_rare, parts)
        if not len(patterns.sets):
            self.notes_.append(NO_PATTERNS)
        return patterns

    def _best_values(self, x: Matrix, is_rare: Mask) -> Sets:
        """For each item, the item of its column with the highest growth rate into the rare class."""
        rare, rows = item_counts(self._items.bits(x[is_rare])), item_counts(self._items.bits(x))
        columns = self._items.columns
        return np.lexsort((-rare, -rare / rows, columns))[np.searchsorted(columns, columns)]


class _Voting(_Emerging):
    def _keep(self, rare: _Patterns, common: _Patterns, is_rare: Mask, weight: float = 1) -> None:
        self._rare, self._common, self._prior, self._weight = rare, common, is_rare.mean(), weight
        self.rules_ = self._items.rules(rare.sets) + self._items.rules(common.sets, for_rare=False)

    def _risk(self, x: Matrix) -> Floats:
        bits = self._items.bits(x)
        rare = self._weight * self._rare.totals(bits)
        both = rare + self._common.totals(bits)
        return np.divide(rare, both, out=np.full(len(x), self._prior), where=both > 0)


class EPRCClassifier(_Voting):
    """EPRC (Alhammady and Ramamohanarao 2004): emerging patterns vote, after three changes that help the rare class.

    `create` adds rare-class patterns by swapping an item for its column's best value, `prune` drops each class's
    patterns of below-median support, and `rare_weight` multiplies the rare class's votes. Chosen here: a created
    pattern inherits from its strongest parent, and the score is the rare class's share of the votes (the prevalence
    if there are none). `rules_` lists each class's strongest patterns.
    """

    def __init__(
        self,
        *,
        rare_weight: float = 2.0,
        create: bool = True,
        prune: bool = True,
        min_support: float = 0.05,
        min_growth: float = 2.0,
        bins: int = 5,
        max_length: int = 3,
        evaluations: int = BUDGET,
    ) -> None:
        self.rare_weight = rare_weight
        self.create = create
        self.prune = prune
        self.min_support = min_support
        self.min_growth = min_growth
        self.bins = bins
        self.max_length = max_length
        self.evaluations = evaluations

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        rare, common = self._rare_patterns(x, is_rare), self._patterns(x, ~is_rare)
        if self.create:
            rare = _with_swaps(rare, self._best_values(x, is_rare))
        if self.prune:
            rare, common = _pruned(rare), _pruned(common)
        self._keep(rare, common, is_rare, self.rare_weight)


def _with_swaps(patterns: _Patterns, best: Sets) -> _Patterns:
    count, width = patterns.sets.shape
    swaps = np.where(np.eye(width, dtype=bool), np.append(best, -1)[patterns.sets][:, None], patterns.sets[:, None])
    sets = np.vstack((patterns.sets, swaps.reshape(-1, width)))
    parents = np.concatenate((np.arange(count), np.repeat(np.arange(count), width)))
    # The first of equal itemsets is the mined one if there is one, and otherwise the strongest parent's.
    first = np.sort(np.unique(sets, axis=0, return_index=True)[1])
    return _Patterns(sets, patterns.supports[parents], patterns.strengths[parents]).at(first).strongest_first()


def _pruned(patterns: _Patterns) -> _Patterns:
    return patterns.at(patterns.supports >= np.median(patterns.supports)) if len(patterns.sets) else patterns


class DEPClassifier(_Voting):
    """In the style of DEP (Alhammady 2007): rare-class patterns are rated against random parts of the common class.

    Chosen here: a pattern votes with its mean strength over the parts, counting 0 where it does not emerge. With
    `parts=None` each is about as large as the rare class, up to ten. The score and `rules_` are as in EPRC.
    """

    def __init__(
        self,
        *,
        parts: int | None = None,
        min_support: float = 0.05,
        min_growth: float = 2.0,
        bins: int = 5,
        max_length: int = 3,
        evaluations: int = BUDGET,
        random_state: int | None = None,
    ) -> None:
        self.parts = parts
        self.min_support = min_support
        self.min_growth = min_growth
        self.bins = bins
        self.max_length = max_length
        self.evaluations = evaluations
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        others = rng.permutation(np.flatnonzero(~is_rare))
        self.parts_ = min(self.parts or min(math.ceil(len(others) / is_rare.sum()), _MOST_PARTS), len(others))
        rare = self._rare_patterns(x, is_rare, np.array_split(others, self.parts_))
        self._keep(rare, self._patterns(x, ~is_rare), is_rare)


class EPDTClassifier(_Emerging):
    """EPDT (Alhammady and Ramamohanarao 2004): a decision tree on data enlarged by rare-class emerging patterns.

    Chosen here: up to one new row for each rare one (`generated_`), whose values are drawn from the training values
    in its bins, and two more copies of the half of the rare rows with the most pattern strength (`duplicated_`).
    Leaves score their Laplace rate.
    """

    def __init__(
        self,
        *,
        min_support: float = 0.05,
        min_growth: float = 2.0,
        bins: int = 5,
        max_length: int = 3,
        evaluations: int = BUDGET,
        random_state: int | None = None,
    ) -> None:
        self.min_support = min_support
        self.min_growth = min_growth
        self.bins = bins
        self.max_length = max_length
        self.evaluations = evaluations
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        patterns, rare = self._rare_patterns(x, is_rare), np.flatnonzero(is_rare)
        self.generated_, self.duplicated_ = x[:0].copy(), rare[:0]
        if len(patterns.sets):
            ranked = np.argsort(-patterns.totals(self._items.bits(x[rare])), kind="stable")
            self.duplicated_ = rare[ranked[: math.ceil(len(rare) / 2)]]
            self.generated_ = self._new_rows(x, is_rare, patterns.sets[:_JOINED], rng)
        enlarged = np.vstack((x, self.generated_, x[self.duplicated_], x[self.duplicated_]))
        labels = np.pad(is_rare, (0, len(enlarged) - len(x)), constant_values=True)
        self.decision_tree_ = seeded(LaplaceTree(min_samples_leaf=5), rng).fit(enlarged, labels)

    def _new_rows(self, x: Matrix, is_rare: Mask, strong: Sets, rng: Random) -> Matrix:
        columns, rows = self._items.columns, x[is_rare]
        chosen = np.full(rows.shape, -1)
        for turn in rng.permuted(np.tile(np.arange(len(strong)), (len(rows), 1)), axis=1).T:
            for place, padded in enumerate(strong):
                items, takers = padded[padded >= 0], np.flatnonzero(turn == place)
                free = takers[(chosen[np.ix_(takers, columns[items])] < 0).all(axis=1)]
                chosen[np.ix_(free, columns[items])] = items
        best = self._best_values(x, is_rare)
        for item, condition in enumerate(self._items.conditions):
            own = chosen[:, condition.column]
            takes = (own == item) | ((own < 0) & (best[item] == item))
            rows[takes, condition.column] = rng.choice(x[condition.holds(x), condition.column], takes.sum())
        new = {row.tobytes(): row for row in rows}
        for row in x:
            new.pop(row.tobytes(), None)
        return np.array(list(new.values())).reshape(-1, x.shape[1])

    def _risk(self, x: Matrix) -> Floats:
        return self.decision_tree_.predict_proba(x)[:, 1]
