"""Rows as transactions: each bin of each column is an item."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rarity_core.estimators.shared.base import Matrix
from rarity_core.estimators.shared.bins import cut_points
from rarity_core.estimators.shared.conditions import Condition, Rule, rule_of
from rarity_core.estimators.shared.levelwise import Bits, Sets, packed
from rarity_core.messages import Note

BUDGET = 300_000  # candidate itemsets of one length
LISTED = 50  # rules kept for reading, for each class; every itemset found still counts in the score
NO_PATTERNS = Note("no_patterns", "found no pattern of the rare class at these settings")


@dataclass(frozen=True)
class Items:
    conditions: tuple[Condition, ...]

    @property
    def columns(self) -> Sets:
        return np.array([condition.column for condition in self.conditions], dtype=np.intp)

    def bits(self, x: Matrix) -> Bits:
        x = np.asfortranarray(x)
        return packed((condition.holds(x) for condition in self.conditions), len(x))

    def rules(self, sets: Sets, for_rare: bool = True) -> list[Rule]:
        rules = []
        for itemset in sets[:LISTED]:
            conditions = [self.conditions[item] for item in itemset if item >= 0]
            rules.append(rule_of(conditions, for_rare))
        return rules


def items_of(x: Matrix, bins: int) -> Items:
    """Of two-valued columns that split the rows alike, as a yes/no feature's one-hot pair does, one is enough."""
    conditions: list[Condition] = []
    splits: set[bytes] = set()
    for column, cuts in enumerate(cut_points(x, bins)):
        if len(cuts) == 1:
            above = x[:, column] > cuts[0]
            split = np.packbits(above ^ above[0]).tobytes()  # the same for a column and its opposite
            if split in splits:
                continue
            splits.add(split)
        if len(cuts):
            edges = [-np.inf, *cuts.tolist(), np.inf]
            conditions += [Condition(column, low, high) for low, high in pairwise(edges)]
    return Items(tuple(conditions))
