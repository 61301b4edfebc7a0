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
        found = mine(
            self._items.bits(x),
            floors=least_count(self.min_support, int(own.sum())),
            max_length=self.max_length,
            budget=self.evaluations,
            within=self._items.bits(x[own]),
        )
        self.notes_ += [note for note in found.notes if note not in self.notes_]
        supports = found.hits / own.sum()
        if parts is None:
            rival_supports = [(found.counts - found.hits) / (~own).sum()]
        else:
            rival_supports = [counted(self._items.bits(x[part]), found.sets) / len(part) for part in parts]
        strengths = []
        for rival in rival_supports:
            emerges = supports >= self.min_growth * rival - 1e-12
            # This is support × g / (g + 1) for the growth rate g, which may be infinite.
            strengths.append(np.where(emerges, supports**2 / (supports + rival), 0))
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
        rare_counts = item_counts(self._items.bits(x[is_rare]))
        counts = item_counts(self._items.bits(x))
        columns = self._items.columns
        best_first_by_column = np.lexsort((-rare_counts, -rare_counts / counts, columns))
        column_starts = np.searchsorted(columns, columns)
        return best_first_by_column[column_starts]


class _Voting(_Emerging):
    def _keep(self, rare: _Patterns, common: _Patterns, is_rare: Mask, weight: float = 1) -> None:
        self._rare = rare
        self._common = common
        self._prior = is_rare.mean()
        self._weight = weight
        self.rules_ = self._items.rules(rare.sets) + self._items.rules(common.sets, for_rare=False)

    def _risk(self, x: Matrix) -> Floats:
        bits = self._items.bits(x)
        rare = self._weight * self._rare.totals(bits)
        both = rare + self._common.totals(bits)
        return np.divide(rare, both, out=np.full(len(x), self._prior), where=both > 0)


class EPRCClassifier(_Voting):
    """EPRC (Alhammady and Ramamohanarao 2004): emerging patterns vote, after three changes that help the rare class.

    Chosen here: a created pattern inherits from its strongest parent, and the score is the rare class's share of the
    votes (the prevalence if there are none).

    Parameters
    ----------
    rare_weight : float, default=2.0
        Multiplies the rare class's votes.
    create : bool, default=True
        Whether to add rare-class patterns by swapping an item for its column's best value.
    prune : bool, default=True
        Whether to drop each class's patterns of below-median support.
    min_support : float, default=0.05
        The least share of its own class's rows that a pattern must match.
    min_growth : float, default=2.0
        The least ratio of a pattern's support in its own class to its support in the other.
    bins : int, default=5
        The most bins, of about equal size, that a column is cut into. Each bin is an item.
    max_length : int, default=3
        The most items in an itemset.
    evaluations : int, default=300_000
        The most candidate itemsets of one length that are counted.

    Attributes
    ----------
    rules_ : list of Rule
        Up to 50 of each class's strongest patterns, the rare class's first. The patterns that are not listed vote too.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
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
        rare = self._rare_patterns(x, is_rare)
        common = self._patterns(x, ~is_rare)
        if self.create:
            rare = _with_swaps(rare, self._best_values(x, is_rare))
        if self.prune:
            rare = _pruned(rare)
            common = _pruned(common)
        self._keep(rare, common, is_rare, weight=self.rare_weight)


def _with_swaps(patterns: _Patterns, best: Sets) -> _Patterns:
    """The patterns, and every copy of one in which one item has given way to the `best` of its column."""
    count, width = patterns.sets.shape
    best_items = np.append(best, -1)[patterns.sets]  # the padding, -1, stays as it is
    swaps = np.where(np.eye(width, dtype=bool), best_items[:, None], patterns.sets[:, None])
    sets = np.vstack((patterns.sets, swaps.reshape(-1, width)))
    parents = np.concatenate((np.arange(count), np.repeat(np.arange(count), width)))
    enlarged = _Patterns(sets, patterns.supports[parents], patterns.strengths[parents])
    # The first of equal itemsets is the mined one if there is one, and otherwise the strongest parent's.
    _, firsts = np.unique(sets, axis=0, return_index=True)
    return enlarged.at(np.sort(firsts)).strongest_first()


def _pruned(patterns: _Patterns) -> _Patterns:
    if len(patterns.sets) == 0:
        return patterns
    return patterns.at(patterns.supports >= np.median(patterns.supports))


class DEPClassifier(_Voting):
    """In the style of DEP (Alhammady 2007): rare-class patterns are rated against random parts of the common class.

    Chosen here: a pattern votes with its mean strength over the parts, counting 0 where it does not emerge. The score
    is as in EPRC.

    Parameters
    ----------
    parts : int or None, default=None
        How many parts the common class is divided into. With None each is about as large as the rare class, up to ten.
    min_support : float, default=0.05
        The least share of its own class's rows that a pattern must match.
    min_growth : float, default=2.0
        The least ratio of a pattern's support in its own class to its support in the other.
    bins : int, default=5
        The most bins, of about equal size, that a column is cut into. Each bin is an item.
    max_length : int, default=3
        The most items in an itemset.
    evaluations : int, default=300_000
        The most candidate itemsets of one length that are counted.
    random_state : int or None, default=None
        Seeds the division into parts.

    Attributes
    ----------
    parts_ : int
        The number of parts that were used.
    rules_ : list of Rule
        Up to 50 of each class's strongest patterns, the rare class's first. The patterns that are not listed vote too.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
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
        wanted = self.parts
        if not wanted:
            wanted = min(math.ceil(len(others) / is_rare.sum()), _MOST_PARTS)
        self.parts_ = min(wanted, len(others))
        rare = self._rare_patterns(x, is_rare, parts=np.array_split(others, self.parts_))
        common = self._patterns(x, ~is_rare)
        self._keep(rare, common, is_rare)


class EPDTClassifier(_Emerging):
    """EPDT (Alhammady and Ramamohanarao 2004): a decision tree on data enlarged by rare-class emerging patterns.

    Chosen here: up to one new row for each rare one, whose values are drawn from the training values in its bins, and
    two more copies of the half of the rare rows with the most pattern strength. Leaves score their Laplace rate.

    Parameters
    ----------
    min_support : float, default=0.05
        The least share of its own class's rows that a pattern must match.
    min_growth : float, default=2.0
        The least ratio of a pattern's support in its own class to its support in the other.
    bins : int, default=5
        The most bins, of about equal size, that a column is cut into. Each bin is an item.
    max_length : int, default=3
        The most items in an itemset.
    evaluations : int, default=300_000
        The most candidate itemsets of one length that are counted.
    random_state : int or None, default=None
        Seeds the new rows and the tree.

    Attributes
    ----------
    generated_ : ndarray of shape (n_new_rows, n_features)
        The new rare rows.
    duplicated_ : ndarray of shape (n_copied_rows,)
        The places of the training rows that were copied.
    decision_tree_ : LaplaceTree
        The tree fitted on the enlarged data.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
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
        patterns = self._rare_patterns(x, is_rare)
        rare = np.flatnonzero(is_rare)
        self.generated_ = np.empty((0, x.shape[1]))
        self.duplicated_ = np.empty(0, dtype=np.intp)
        if len(patterns.sets):
            ranked = np.argsort(-patterns.totals(self._items.bits(x[rare])), kind="stable")
            self.duplicated_ = rare[ranked[: math.ceil(len(rare) / 2)]]
            self.generated_ = self._new_rows(x, is_rare, patterns.sets[:_JOINED], rng)
        enlarged = np.vstack((x, self.generated_, x[self.duplicated_], x[self.duplicated_]))
        labels = np.pad(is_rare, (0, len(enlarged) - len(x)), constant_values=True)
        self.decision_tree_ = seeded(LaplaceTree(min_samples_leaf=5), rng).fit(enlarged, labels)

    def _joined_patterns(self, strong: Sets, shape: tuple[int, ...], rng: Random) -> Sets:
        """The item in each column of each new row, or -1 for none.

        Each row goes through the patterns in an order of its own, and takes those whose columns are still free.
        """
        columns = self._items.columns
        chosen = np.full(shape, -1)
        orders = rng.permuted(np.tile(np.arange(len(strong)), (len(chosen), 1)), axis=1)
        for turn in orders.T:
            for place, padded in enumerate(strong):
                items = padded[padded >= 0]
                takers = np.flatnonzero(turn == place)
                is_free = (chosen[np.ix_(takers, columns[items])] < 0).all(axis=1)
                chosen[np.ix_(takers[is_free], columns[items])] = items
        return chosen

    def _new_rows(self, x: Matrix, is_rare: Mask, strong: Sets, rng: Random) -> Matrix:
        """Distinct rows that are not in x. A column that no pattern fills takes its best value."""
        rows = x[is_rare]
        chosen = self._joined_patterns(strong, rows.shape, rng)
        best = self._best_values(x, is_rare)
        for item, condition in enumerate(self._items.conditions):
            column = condition.column
            takes = chosen[:, column] == item
            if best[item] == item:
                takes |= chosen[:, column] < 0
            rows[takes, column] = rng.choice(x[condition.holds(x), column], takes.sum())
        new = {row.tobytes(): row for row in rows}
        for row in x:
            new.pop(row.tobytes(), None)
        return np.array(list(new.values())).reshape(-1, x.shape[1])

    def _risk(self, x: Matrix) -> Floats:
        return self.decision_tree_.predict_proba(x)[:, 1]
