"""The one itemset miner: Apriori's level-wise search, on bitsets.

`Bits` has a row for each item and a bit for each transaction. `Sets` has a row of item numbers for each itemset,
padded with -1. The last row of any `Bits` holds every transaction, so that the padding changes no count.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rarity_core.estimators.shared.base import Mask
from rarity_core.messages import Note

Bits = NDArray[np.uint64]
Sets = NDArray[np.intp]
Counts = NDArray[np.int64]
_WORDS_AT_ONCE = 2**15


def packed(items: Iterable[Mask], rows: int) -> Bits:
    """From each item's presence in every row."""
    octets = np.array([*map(np.packbits, items), np.packbits(np.ones(rows, dtype=bool))])
    to_whole_words = -octets.shape[1] % 8
    return np.pad(octets, ((0, 0), (0, to_whole_words))).view(np.uint64)


def _intersections(bits: Bits, sets: Sets) -> Iterator[tuple[slice, Bits]]:
    step = max(1, _WORDS_AT_ONCE // bits.shape[1])
    for start in range(0, len(sets), step):
        part = slice(start, start + step)
        yield part, np.bitwise_and.reduce(bits[sets[part].T], axis=0)


def counted(bits: Bits, sets: Sets) -> Counts:
    counts = np.zeros(len(sets), dtype=np.int64)
    for part, shared in _intersections(bits, sets):
        counts[part] = np.bitwise_count(shared).sum(axis=1)
    return counts


def matches(bits: Bits, sets: Sets) -> Iterator[tuple[slice, Mask]]:
    """A few itemsets at a time, with the transactions that contain each."""
    rows = size(bits)
    for part, shared in _intersections(bits, sets):
        yield part, np.unpackbits(shared.view(np.uint8), axis=1, count=rows).view(bool)


def size(bits: Bits) -> int:
    return int(np.bitwise_count(bits[-1]).sum())


def item_counts(bits: Bits) -> Counts:
    return np.bitwise_count(bits[:-1]).sum(axis=1, dtype=np.int64)


def least_count(support: float, rows: int) -> int:
    """The fewest rows, and at least one, that reach a support. In floating point, 0.07 × 100 is above 7."""
    return max(1, math.ceil(support * rows - 1e-9))


@dataclass(frozen=True, eq=False)
class Found:
    sets: Sets
    counts: Counts  # in all transactions
    hits: Counts  # in those that the floors apply to
    notes: tuple[Note, ...]

    def where(self, keep: Mask) -> "Found":
        return Found(self.sets[keep], self.counts[keep], self.hits[keep], self.notes)


def mine(
    bits: Bits, floors: Counts | int, max_length: int, budget: int, within: Bits | None = None, extend_from: int = 0
) -> Found:
    """Every itemset that occurs as often as the lowest of its items' `floors`, shortest first.

    The floors apply `within` some of the transactions, if those are given. An itemset in fewer than `extend_from`
    transactions is recorded but not extended. Of each length above 1, at most `budget` candidates are counted.
    """
    if max_length < 1 or budget < 1:
        raise ValueError("max_length and evaluations must be at least 1.")
    target = bits if within is None else within
    floors = np.broadcast_to(floors, len(bits) - 1)
    # With the lowest floor first, an itemset shares its floor with the two that it was joined from.
    sets = np.argsort(floors, kind="stable")[:, None]
    levels = []
    notes = set()
    for length in range(1, max_length + 1):
        hits = counted(target, sets)
        # An item that misses its own floor can still follow one with a lower floor.
        needed = floors[sets[:, 0]] if length > 1 else floors.min(initial=size(bits))
        alive = hits >= needed
        sets = sets[alive]
        hits = hits[alive]
        counts = hits if within is None else counted(bits, sets)
        kept = hits >= floors[sets[:, 0]]
        levels.append((sets[kept], counts[kept], hits[kept]))
        growing = counts >= extend_from
        if length == max_length or growing.sum() < 2:
            break
        promise = hits if within is None else hits / size(within) - counts / size(bits)
        parents = _affordable(sets[growing], promise[growing], budget)
        if len(parents) < growing.sum():
            text = f"reached its budget of {budget:,} itemsets of one length and extended only the most promising"
            notes.add(Note("budget_reached", text))
        sets = _joined(parents)
    level_sets, level_counts, level_hits = zip(*levels, strict=True)
    return Found(
        sets=np.vstack([_padded(level, length=len(levels)) for level in level_sets]),
        counts=np.concatenate(level_counts),
        hits=np.concatenate(level_hits),
        notes=tuple(notes),
    )


def _padded(sets: Sets, length: int) -> Sets:
    return np.pad(sets, ((0, 0), (0, length - sets.shape[1])), constant_values=-1)


def _later_siblings(sets: Sets) -> Counts:
    """For each itemset, how many after it differ from it only in the last item. Such itemsets are adjacent."""
    prefixes = sets[:, :-1]
    starts_family = (prefixes != np.roll(prefixes, 1, axis=0)).any(axis=1)
    family = np.cumsum(starts_family)
    family_ends = np.searchsorted(family, family, side="right")
    return family_ends - np.arange(len(sets)) - 1


def _affordable(sets: Sets, promise: NDArray[np.number], budget: int) -> Sets:
    """Drop the least promising tenth of the itemsets, until joining the rest gives no more than `budget`."""
    ranked = np.argsort(-promise, kind="stable")
    parents = sets
    while _later_siblings(parents).sum() > budget:
        parents = sets[np.sort(ranked[: len(parents) * 9 // 10])]
    return parents


def _joined(sets: Sets) -> Sets:
    """Counting a candidate's bits costs less than looking up its subsets, so Apriori's pruning step is left out."""
    later = _later_siblings(sets)
    first = np.repeat(np.arange(len(sets)), later)
    earlier_pairs = np.repeat(np.cumsum(later) - later, later)
    sibling_number = np.arange(len(first)) - earlier_pairs
    second = first + 1 + sibling_number
    return np.column_stack((sets[first], sets[second, -1]))


def sporadic(bits: Bits, floor: int, ceiling: int, max_length: int, budget: int, within: Bits | None = None) -> Found:
    """Apriori-Inverse: the itemsets made only of items in fewer than `ceiling` transactions."""
    kept = np.append(np.flatnonzero(item_counts(bits) < ceiling), -1)
    found = mine(bits[kept], floor, max_length, budget, within=None if within is None else within[kept])
    return replace(found, sets=kept[found.sets])


def infrequent(bits: Bits, floor: int, ceiling: int, max_length: int, budget: int, within: Bits | None = None) -> Found:
    """The itemsets in fewer than `ceiling` transactions."""
    found = mine(bits, floor, max_length, budget, within)
    return found.where(found.counts < ceiling)


def minimal_rare(
    bits: Bits, floor: int, ceiling: int, max_length: int, budget: int, within: Bits | None = None
) -> Found:
    """Apriori-Rare: the itemsets in fewer than `ceiling` transactions, none of whose subsets is."""
    found = mine(bits, floor, max_length, budget, within, extend_from=ceiling)
    found = found.where(found.counts < ceiling)
    for place in range(found.sets.shape[1]):
        subsets = found.sets.copy()
        subsets[:, place] = -1
        found = found.where((found.sets[:, place] < 0) | (counted(bits, subsets) >= ceiling))
    return found
