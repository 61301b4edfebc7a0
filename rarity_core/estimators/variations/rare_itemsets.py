"""Rare itemsets and their association rules, from transactions.

A support is a share of the transactions. Only itemsets that occur, of at most `max_length` items, are returned.
`evaluations` is the most candidates of one length that are counted; a search that it cuts short warns of that.
"""

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from rarity_core.estimators.shared import levelwise
from rarity_core.estimators.shared.levelwise import Bits, Found, counted, item_counts, least_count, packed, size
from rarity_core.messages import Note

Transactions = Iterable[Iterable[Hashable]]
_BUDGET = 1_000_000


@dataclass(frozen=True)
class AssociationRule:
    antecedent: frozenset[Hashable]
    consequent: frozenset[Hashable]
    support: float  # of both sides together
    confidence: float


@dataclass(frozen=True, eq=False)
class Itemsets:
    """What a miner found: each itemset's support, and a note if the search reached its budget."""

    supports: dict[frozenset[Hashable], float]
    notes: tuple[Note, ...]
    _places: dict[Hashable, int] = field(repr=False)
    _bits: Bits = field(repr=False)

    def rules(self, min_confidence: float = 0.8) -> list[AssociationRule]:
        """Every split of an itemset into "if" and "then" that is confident enough, the most confident first."""
        _check_shares(min_confidence=min_confidence)
        rows = size(self._bits)
        counts: dict[tuple[Hashable, ...], int] = {}
        rules = []
        for itemset, support in self.supports.items():
            for antecedent in self._proper_subsets(itemset):
                if antecedent not in counts:  # a rare itemset's subsets need not be among those found
                    counts[antecedent] = self._count(antecedent)
                confidence = round(support * rows) / counts[antecedent]
                if confidence >= min_confidence:
                    consequent = itemset.difference(antecedent)
                    rules.append(AssociationRule(frozenset(antecedent), consequent, support, confidence))
        return sorted(rules, key=lambda rule: (-rule.confidence, -rule.support))

    def _proper_subsets(self, itemset: frozenset[Hashable]) -> Iterator[tuple[Hashable, ...]]:
        members = sorted(itemset, key=lambda item: self._places[item])
        for length in range(1, len(members)):
            yield from combinations(members, length)

    def _count(self, items: Iterable[Hashable]) -> int:
        """The transactions that hold all of these items."""
        places = [self._places[item] for item in items]
        return int(counted(self._bits, np.array([places]))[0])


def ms_apriori(
    transactions: Transactions,
    *,
    beta: float = 0.5,
    min_support: float = 0.01,
    item_supports: Mapping[Hashable, float] | None = None,
    max_length: int = 4,
    evaluations: int = _BUDGET,
) -> Itemsets:
    """MSApriori (Liu, Hsu and Ma 1999): the itemsets that reach the lowest of their items' minimum supports.

    Parameters
    ----------
    transactions : iterable of iterables of hashable
        The items of each transaction.
    beta : float, default=0.5
        An item's minimum support, as a share of its own support.
    min_support : float, default=0.01
        The lowest minimum support that `beta` may give.
    item_supports : mapping of item to float, or None, default=None
        Minimum supports for single items, which take the place of `beta` and `min_support` for those.
    max_length : int, default=4
        The most items in an itemset.
    evaluations : int, default=1_000_000
        The most candidates of one length that are counted. A search that this cuts short gives a warning.

    Returns
    -------
    Itemsets
        Each itemset's support in `supports`, and their association rules from `rules()`.
    """
    given = {} if item_supports is None else item_supports
    _check_shares(beta=beta, min_support=min_support)
    for share in given.values():
        _check_shares(item_supports=share)
    items, bits = _read(transactions)
    rows = size(bits)
    floors = []
    for item, count in zip(items, item_counts(bits), strict=True):
        default = max(beta * count / rows, min_support)
        floors.append(least_count(given.get(item, default), rows))
    found = levelwise.mine(bits, floors=np.array(floors), max_length=max_length, budget=evaluations)
    return _named(found, items, bits)


def apriori_inverse(
    transactions: Transactions,
    *,
    max_support: float = 0.1,
    min_count: int = 2,
    max_length: int = 4,
    evaluations: int = _BUDGET,
) -> Itemsets:
    """Apriori-Inverse (Koh and Rountree 2005): the itemsets in which every item is strictly below `max_support`.

    Parameters
    ----------
    transactions : iterable of iterables of hashable
        The items of each transaction.
    max_support : float, default=0.1
        The share of the transactions below which an item is rare.
    min_count : int, default=2
        The fewest transactions in which an itemset must occur.
    max_length : int, default=4
        The most items in an itemset.
    evaluations : int, default=1_000_000
        The most candidates of one length that are counted. A search that this cuts short gives a warning.

    Returns
    -------
    Itemsets
        Each itemset's support in `supports`, and their association rules from `rules()`.
    """
    _check_shares(max_support=max_support)
    items, bits = _read(transactions)
    ceiling = least_count(max_support, size(bits))
    floor = max(1, min_count)
    found = levelwise.sporadic(bits, floor=floor, ceiling=ceiling, max_length=max_length, budget=evaluations)
    return _named(found, items, bits)


def apriori_rare(
    transactions: Transactions, *, max_support: float = 0.1, max_length: int = 4, evaluations: int = _BUDGET
) -> Itemsets:
    """Apriori-Rare (Szathmary, Napoli and Valtchev 2007): the itemsets below `max_support` with no subset below it.

    The paper's second stage, which extends these to all rare itemsets, gives what `apriori_infrequent` gives.

    Parameters
    ----------
    transactions : iterable of iterables of hashable
        The items of each transaction.
    max_support : float, default=0.1
        The share of the transactions below which an itemset is rare.
    max_length : int, default=4
        The most items in an itemset.
    evaluations : int, default=1_000_000
        The most candidates of one length that are counted. A search that this cuts short gives a warning.

    Returns
    -------
    Itemsets
        Each itemset's support in `supports`, and their association rules from `rules()`.
    """
    _check_shares(max_support=max_support)
    items, bits = _read(transactions)
    ceiling = least_count(max_support, size(bits))
    found = levelwise.minimal_rare(bits, floor=1, ceiling=ceiling, max_length=max_length, budget=evaluations)
    return _named(found, items, bits)


def apriori_infrequent(
    transactions: Transactions, *, max_support: float = 0.1, max_length: int = 4, evaluations: int = _BUDGET
) -> Itemsets:
    """In the style of AprioriInfrequent, as Konur (2020) outlines it: every itemset strictly below `max_support`.

    Parameters
    ----------
    transactions : iterable of iterables of hashable
        The items of each transaction.
    max_support : float, default=0.1
        The share of the transactions below which an itemset is rare.
    max_length : int, default=4
        The most items in an itemset.
    evaluations : int, default=1_000_000
        The most candidates of one length that are counted. A search that this cuts short gives a warning.

    Returns
    -------
    Itemsets
        Each itemset's support in `supports`, and their association rules from `rules()`.
    """
    _check_shares(max_support=max_support)
    items, bits = _read(transactions)
    ceiling = least_count(max_support, size(bits))
    found = levelwise.infrequent(bits, floor=1, ceiling=ceiling, max_length=max_length, budget=evaluations)
    return _named(found, items, bits)


def _check_shares(**shares: float) -> None:
    for name, share in shares.items():
        if not 0 <= share <= 1:
            raise ValueError(f"{name} must be from 0 to 1, not {share}.")


def _read(transactions: Transactions) -> tuple[list[Hashable], Bits]:
    holders = defaultdict(list)
    rows = 0
    for transaction in transactions:
        if isinstance(transaction, str):  # as a data frame's column names would be
            raise TypeError("Each transaction must be a set of items, not a string.")
        for item in transaction:
            holders[item].append(rows)
        rows += 1
    if not holders:
        raise ValueError("There are no transactions with items in them.")
    items = sorted(holders, key=repr)  # a set's own order changes from run to run
    presence = (np.bincount(holders[item], minlength=rows) > 0 for item in items)
    return items, packed(presence, rows)


def _named(found: Found, items: list[Hashable], bits: Bits) -> Itemsets:
    for note in found.notes:
        warnings.warn(f"The search {note.text}. Raise evaluations to find every itemset.", stacklevel=3)
    shares = found.counts / size(bits)
    supports = {}
    for padded, support in zip(found.sets.tolist(), shares.tolist(), strict=True):
        itemset = frozenset(items[place] for place in padded if place >= 0)
        supports[itemset] = support
    places = {item: place for place, item in enumerate(items)}
    return Itemsets(supports, found.notes, places, bits)
