"""Rare itemsets and their association rules, from transactions.

A support is a share of the transactions. Only itemsets that occur, of at most `max_length` items, are returned.
`evaluations` is the most candidates of one length that are counted; a search that it cuts short warns of that.
"""

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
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
        rows, known, rules = size(self._bits), {}, []
        for itemset, support in self.supports.items():
            members = sorted(itemset, key=self._places.__getitem__)
            for side in (side for length in range(1, len(members)) for side in combinations(members, length)):
                if side not in known:  # a rare itemset's subsets need not be among those found
                    known[side] = int(counted(self._bits, np.array([[self._places[item] for item in side]]))[0])
                if (confidence := round(support * rows) / known[side]) >= min_confidence:
                    rules.append(AssociationRule(frozenset(side), itemset.difference(side), support, confidence))
        return sorted(rules, key=lambda rule: (-rule.confidence, -rule.support))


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

    An item's minimum is in `item_supports`, or else is `beta` times its support and at least `min_support`.
    """
    given = item_supports or {}
    _check_shares(beta=beta, min_support=min_support)
    for share in given.values():
        _check_shares(item_supports=share)
    items, bits = _read(transactions)
    rows = size(bits)
    floors = [
        least_count(given.get(item, max(beta * count / rows, min_support)), rows)
        for item, count in zip(items, item_counts(bits), strict=True)
    ]
    return _named(levelwise.mine(bits, np.array(floors), max_length, evaluations), items, bits)


def apriori_inverse(
    transactions: Transactions,
    *,
    max_support: float = 0.1,
    min_count: int = 2,
    max_length: int = 4,
    evaluations: int = _BUDGET,
) -> Itemsets:
    """Apriori-Inverse (Koh and Rountree 2005): the itemsets in which every item is strictly below `max_support`."""
    _check_shares(max_support=max_support)
    items, bits = _read(transactions)
    ceiling = least_count(max_support, size(bits))
    return _named(levelwise.sporadic(bits, max(1, min_count), ceiling, max_length, evaluations), items, bits)


def apriori_rare(
    transactions: Transactions, *, max_support: float = 0.1, max_length: int = 4, evaluations: int = _BUDGET
) -> Itemsets:
    """Apriori-Rare (Szathmary, Napoli and Valtchev 2007): the itemsets below `max_support` with no subset below it.

    The paper's second stage, which extends these to all rare itemsets, gives what `apriori_infrequent` gives.
    """
    _check_shares(max_support=max_support)
    items, bits = _read(transactions)
    ceiling = least_count(max_support, size(bits))
    return _named(levelwise.minimal_rare(bits, 1, ceiling, max_length, evaluations), items, bits)


def apriori_infrequent(
    transactions: Transactions, *, max_support: float = 0.1, max_length: int = 4, evaluations: int = _BUDGET
) -> Itemsets:
    """In the style of AprioriInfrequent, as Konur (2020) outlines it: every itemset strictly below `max_support`."""
    _check_shares(max_support=max_support)
    items, bits = _read(transactions)
    ceiling = least_count(max_support, size(bits))
    return _named(levelwise.infrequent(bits, 1, ceiling, max_length, evaluations), items, bits)


def _check_shares(**shares: float) -> None:
    for name, share in shares.items():
        if not 0 <= share <= 1:
            raise ValueError(f"{name} must be from 0 to 1, not {share}.")


def _read(transactions: Transactions) -> tuple[list[Hashable], Bits]:
    holders, rows = defaultdict(list), 0
    for transaction in transactions:
        if isinstance(transaction, str):  # as a data frame's column names would be
            raise TypeError("Each transaction must be a set of items, not a string.")
        for item in transaction:
            holders[item].append(rows)
        rows += 1
    if not holders:
        raise ValueError("There are no transactions with items in them.")
    items = sorted(holders, key=repr)  # a set's own order changes from run to run
    return items, packed((np.bincount(holders[item], minlength=rows) > 0 for item in items), rows)


def _named(found: Found, items: list[Hashable], bits: Bits) -> Itemsets:
    for note in found.notes:
        warnings.warn(f"The search {note.text}. Raise evaluations to find every itemset.", stacklevel=3)
    names = (frozenset(items[place] for place in places if place >= 0) for places in found.sets.tolist())
    supports = dict(zip(names, (found.counts / size(bits)).tolist(), strict=True))
    return Itemsets(supports, found.notes, {item: place for place, item in enumerate(items)}, bits)
