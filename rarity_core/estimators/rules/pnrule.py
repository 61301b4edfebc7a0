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


def _next_path(grower: Grower, rows: Mask, target: Mask, fewest: float, longest: int | None = None) -> Path:
    """A rule that covers at least `fewest` targets among the rows. It is empty if there is none."""
    if not rows.any():
        return ()
    gain = z_gain(target[rows].mean(), fewest)
    return grower.grow(rows, target, gain, longest=longest)


class PNrule(RiskClassifier):
    """P-rules cover most of the rare rows, and N-rules then remove false alarms from what those cover.

    Parameters
    ----------
    coverage : float, default=0.95
        P-rules are added until they cover this share of the rare rows.
    min_recall : float, default=0.8
        N-rules are added while at least this share of the rare rows stays covered.
    min_support : float, default=0.05
        The least share of all the rare rows that a P-rule must add.
    max_conditions : int, default=3
        The most conditions in a P-rule. N-rules have no limit.
    max_rules : int, default=50
        The most rules of each kind.

    Attributes
    ----------
    rules_ : list of Rule
        The P-rules, and then the N-rules, whose `for_rare` is False.
    risks_ : ndarray of shape (P-rules + 1, N-rules + 1)
        The Laplace rate by first P-rule and first N-rule, with "none" last. A cell of under five rows takes its
        P-rule's rate, and the risk without a P-rule is 0.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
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
        grower = Grower(x)
        presence_rules, presence_cut_short = self._presence_rules(grower, is_rare)
        covered = first_match(presence_rules, x) < len(presence_rules)
        absence_rules, absence_cut_short = self._absence_rules(grower, is_rare, covered)
        self.rules_ = presence_rules + absence_rules
        self.notes_ += rule_list_notes(presence_rules, presence_cut_short or absence_cut_short, self.max_rules)
        self.risks_ = self._risk_table(x, is_rare, shape=(len(presence_rules) + 1, len(absence_rules) + 1))

    def _presence_rules(self, grower: Grower, is_rare: Mask) -> tuple[list[Rule], bool]:
        """The P-rules, which find rare rows, and whether `max_rules` cut them short."""
        n_rare = is_rare.sum()
        rules: list[Rule] = []
        covered = np.zeros_like(is_rare)
        while is_rare[covered].sum() < self.coverage * n_rare:
            path = _next_path(grower, ~covered, is_rare, fewest=self.min_support * n_rare, longest=self.max_conditions)
            if not path:
                break
            if len(rules) == self.max_rules:
                return rules, True
            rules.append(rule_of(path))
            covered |= grower.covers(path)
        return rules, False

    def _absence_rules(self, grower: Grower, is_rare: Mask, covered: Mask) -> tuple[list[Rule], bool]:
        """The N-rules, which remove covered false alarms, and whether `max_rules` cut them short."""
        rules: list[Rule] = []
        while path := _next_path(grower, covered, ~is_rare, fewest=FEWEST_ROWS):
            covered = covered & ~grower.covers(path)
            if is_rare[covered].sum() < self.min_recall * is_rare.sum():
                break
            if len(rules) == self.max_rules:
                return rules, True
            rules.append(rule_of(path, for_rare=False))
        return rules, False

    def _risk_table(self, x: Matrix, is_rare: Mask, shape: tuple[int, int]) -> Floats:
        first_p, first_n = self._firsts(x)
        cells = np.ravel_multi_index((first_p, first_n), shape)
        n_cells = math.prod(shape)
        own_rates = laplace_rate(cells, is_rare, n_cells)
        p_rule_rates = laplace_rate(first_p, is_rare, shape[0]).repeat(shape[1])
        is_filled = np.bincount(cells, minlength=n_cells) >= FEWEST_ROWS
        risks = np.where(is_filled, own_rates, p_rule_rates).reshape(shape)
        risks[-1] = 0
        return risks

    def _firsts(self, x: Matrix) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Each row's first P-rule, and its first N-rule."""
        presence_rules = [rule for rule in self.rules_ if rule.for_rare]
        absence_rules = [rule for rule in self.rules_ if not rule.for_rare]
        return first_match(presence_rules, x), first_match(absence_rules, x)

    def _risk(self, x: Matrix) -> Floats:
        return self.risks_[self._firsts(x)]
