"""PNrule: rules that find the rare rows, and then exceptions that remove the false alarms."""

import math

import numpy as np
from numpy.typing import NDArray

from rarity_core.estimators.shared.base import Mask, Matrix, Random, RiskClassifier
from rarity_core.estimators.shared.conditions import Rule, rule_of
from rarity_core.estimators.shared.ordered_rules import first_match, laplace_rate, rule_list_notes
from rarity_core.estimators.shared.rule_growing import Grower, Path, z_gain
from rarity_core.evaluation.sweep import Floats

FEWEST_ROWS = 5  # in a cell of PNrule's table, and removed by an N-rule


class PNrule(RiskClassifier):
    """P-rules cover `coverage` of the rare rows; N-rules then remove false alarms while recall stays at `min_recall`.

    A P-rule adds at least `min_support` of the rare rows, with at most `max_conditions` conditions. Each phase has at
    most `max_rules` rules. `risks_` has the Laplace rate by first P-rule and first N-rule, with "none" last.
    """

    def __init__(
        self,
        coverage: float = 0.95,
        min_recall: float = 0.8,
        min_support: float = 0.05,
        max_conditions: int = 3,
        max_rules: int = 50,
    ):
        self.coverage = coverage
        self.min_recall = min_recall
        self.min_support = min_support
        self.max_conditions = max_conditions
        self.max_rules = max_rules

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        grower, rare = Grower(x), is_rare.sum()

        def next_rule(rows: Mask, target: Mask, fewest: float, longest: int | None = None) -> Path:
            return grower.grow(rows, target, z_gain(target[rows].mean(), fewest), (), longest) if rows.any() else ()

        present: list[Rule] = []
        left, out_of_budget = np.ones(len(x), dtype=bool), False
        while is_rare[~left].sum() < self.coverage * rare:
            path = next_rule(left, is_rare, self.min_support * rare, self.max_conditions)
            if not path or (out_of_budget := len(present) == self.max_rules):
                break
            present.append(rule_of(path))
            left &= ~grower.covers(path)

        absent: list[Rule] = []
        pool = ~left
        while path := next_rule(pool, ~is_rare, FEWEST_ROWS):
            pool &= ~grower.covers(path)
            if is_rare[pool].sum() < self.min_recall * rare:
                break
            if len(absent) == self.max_rules:
                out_of_budget = True
                break
            absent.append(rule_of(path, for_rare=False))

        self.rules_ = present + absent
        self.notes_ += rule_list_notes(present, out_of_budget, self.max_rules)
        shape, firsts = (len(present) + 1, len(absent) + 1), self._firsts(x)
        cells, size = np.ravel_multi_index(firsts, shape), math.prod(shape)
        inherited = laplace_rate(firsts[0], is_rare, shape[0]).repeat(shape[1])
        is_filled = np.bincount(cells, minlength=size) >= FEWEST_ROWS
        self.risks_ = np.where(is_filled, laplace_rate(cells, is_rare, size), inherited).reshape(shape)
        self.risks_[-1] = 0

    def _firsts(self, x: Matrix) -> tuple[NDArray[np.intp], ...]:
        return tuple(first_match([rule for rule in self.rules_ if rule.for_rare == side], x) for side in (True, False))

    def _risk(self, x: Matrix) -> Floats:
        return self.risks_[self._firsts(x)]
