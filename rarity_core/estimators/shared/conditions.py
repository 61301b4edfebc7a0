"""The one form of a rule: conditions on columns, all of which must hold."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from rarity_core.estimators.shared.base import Estimator, Mask, Matrix
from rarity_core.estimators.shared.disjuncts import leaf_boxes


@dataclass(frozen=True, order=True)
class Condition:
    """low < value ≤ high. A category is a one-hot column above 0.5, and its absence that column up to 0.5."""

    column: int
    low: float = -math.inf
    high: float = math.inf

    def holds(self, x: Matrix) -> Mask:
        return (x[:, self.column] > self.low) & (x[:, self.column] <= self.high)


@dataclass(frozen=True)
class Rule:
    conditions: tuple[Condition, ...]
    for_rare: bool = True  # or else it speaks for the common class, as an exception does

    def covers(self, x: Matrix) -> Mask:
        covered = np.ones(len(x), dtype=bool)
        for condition in self.conditions:
            covered &= condition.holds(x)
        return covered


def rule_of(conditions: Iterable[Condition], for_rare: bool = True) -> Rule:
    """With one condition for each column, in the columns' order, so that equal rules compare equal."""
    merged: dict[int, Condition] = {}
    for new in conditions:
        old = merged.get(new.column, new)
        low = float(max(old.low, new.low))
        high = float(min(old.high, new.high))
        merged[new.column] = Condition(int(new.column), low, high)
    return Rule(tuple(sorted(merged.values())), for_rare)


def box_rule(low: Iterable[float], high: Iterable[float], for_rare: bool = True) -> Rule:
    """From bounds on every column, infinite where there is none."""
    conditions = []
    for column, bounds in enumerate(zip(low, high, strict=True)):
        if np.isfinite(bounds).any():
            conditions.append(Condition(column, *bounds))
    return rule_of(conditions, for_rare)


def coverage(rules: Sequence[Rule], x: Matrix) -> Mask:
    """A row for each rule, and a column for each row of x."""
    return np.array([rule.covers(x) for rule in rules], dtype=bool).reshape(len(rules), len(x))


def leaf_rules(tree: Estimator, rare: int = 1) -> dict[int, Rule]:
    """Each leaf of a fitted tree, by its node. `rare` is the rare class's place among the tree's classes."""
    rules = {}
    for leaf, (low, high) in leaf_boxes(tree).items():
        majority = tree.tree_.value[leaf, 0].argmax()
        rules[leaf] = box_rule(low, high, for_rare=majority == rare)
    return rules
