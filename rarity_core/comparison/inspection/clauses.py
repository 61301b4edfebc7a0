"""A rule's conditions, which are on scaled and encoded columns, in the user's own names and units."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from rarity_core.data.dataset import Dataset
from rarity_core.estimators.shared.conditions import Condition, Rule
from rarity_core.evaluation.sweep import Floats, Rows
from rarity_core.methods.pipeline import Layout

_TOUCHING = 1e-6  # standard deviations between a bound and a value that it was meant to lie on


@dataclass(frozen=True)
class Range:
    """`low` and `high` are scaled, so that the printed rule can be made to split the rows exactly as the model does."""

    feature: int
    low: float
    high: float
    centre: float
    spread: float
    median: float  # what a gap counts as

    def text(self, dataset: Dataset) -> str:
        name, column = dataset.features[self.feature], dataset.x[:, self.feature]
        values = np.unique(np.where(np.isnan(column), self.median, column))
        (low, has_low), (high, lacks_high) = (self._cut(bound, values) for bound in (self.low, self.high))
        if low and low == high and has_low and not lacks_high:
            return f"{name} = {high}"
        upper = high and f"{name} {'<' if lacks_high else '≤'} {high}"
        if low and high:
            return f"{low} {'≤' if has_low else '<'} {upper}"
        return f"{name} {'≥' if has_low else '>'} {low}" if low else upper

    def _cut(self, bound: float, values: Floats) -> tuple[str, bool]:
        """The fewest digits that split the values as the bound does, and whether that number itself lies above."""
        if not np.isfinite(bound):
            return "", False
        below, cut = int(np.sum((values - self.centre) / self.spread <= bound)), bound * self.spread + self.centre
        near = [value for value in values[max(0, below - 1) : below + 1] if abs(value - cut) < _TOUCHING * self.spread]
        cut = float(near[0]) if near else 0.0 if abs(cut) < 1e-12 * self.spread else cut
        is_above = bool(np.sum(values <= cut) > below)
        rounded = (float(f"{cut:.{digits}g}") for digits in range(3, 18))
        fitting = (each for each in rounded if np.sum(values < each if is_above else values <= each) == below)
        return repr(next(fitting, cut) + 0).removesuffix(".0"), is_above


@dataclass(frozen=True)
class Categories:
    feature: int
    conditions: tuple[tuple[int, Condition], ...]  # each with the code that its one-hot column stands for

    def text(self, dataset: Dataset) -> str:
        name, inside, outside = dataset.features[self.feature], list[str](), list[str]()
        for code, category in enumerate(dataset.categories[name]):
            holds = all(condition.low < (code == own) <= condition.high for own, condition in self.conditions)
            (inside if holds else outside).append(category or "missing")
        if not outside:
            return ""
        if 0 < len(inside) <= len(outside):
            return f"{name} is {' or '.join(inside)}"
        return f"{name} is {'not' if len(outside) == 1 else 'neither'} {' nor '.join(outside)}"


Clause = Range | Categories


def clauses_of(rule: Rule, layout: Layout, columns: Rows) -> tuple[Clause, ...]:
    """One for each feature. `columns` are those of the layout that the model was given."""
    clauses: list[Clause] = []
    for feature, group in groupby(rule.conditions, lambda each: int(layout.features[columns[each.column]])):
        own = tuple((int(layout.codes[columns[each.column]]), each) for each in group)
        if own[0][0] >= 0:
            clauses.append(Categories(feature, own))
        else:
            scaling = (float(each[feature]) for each in (layout.centre, layout.spread, layout.median))
            clauses.append(Range(feature, max(c.low for _, c in own), min(c.high for _, c in own), *scaling))
    return tuple(clauses)
