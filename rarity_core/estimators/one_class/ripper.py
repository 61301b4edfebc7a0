"""RIPPER: a list of rules for the rare class, pruned and then optimised."""

import math
from collections.abc import Callable

import numpy as np

from rarity_core.estimators.shared.base import Mask, Matrix, Random, RiskClassifier
from rarity_core.estimators.shared.conditions import Rule, coverage, rule_of
from rarity_core.estimators.shared.ordered_rules import first_match, laplace_rate, rule_list_notes
from rarity_core.estimators.shared.rule_growing import Grower, Path, foil_gain
from rarity_core.evaluation.sweep import Floats

SLACK_BITS = 64


def rule_bits(k: int, m: int) -> float:
    """To describe a rule with k of m possible conditions, halved because many conditions say much the same."""
    return (math.log2(k) + k * math.log2(m / k) + (m - k) * math.log2(m / max(m - k, 1))) / 2


def _log_choose(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)


def error_bits(covered: Mask, is_rare: Mask) -> float:
    """To point out the false alarms among the covered rows, and the misses among the rest."""
    among_covered = _log_choose(covered.sum(), (covered & is_rare).sum())
    among_rest = _log_choose((~covered).sum(), (~covered & is_rare).sum())
    return (among_covered + among_rest) / math.log(2)


def _purity(hits: int, false_alarms: int) -> float:
    return (hits - false_alarms) / max(hits + false_alarms, 1)


def _errors_saved(hits: int, false_alarms: int) -> float:
    return hits - false_alarms


class _RuleSearch:
    """RIPPER's steps, on one training set."""

    def __init__(self, x: Matrix, is_rare: Mask, rng: Random, max_rules: int):
        self.grower = Grower(x)
        self.is_rare = is_rare
        self.rng = rng
        self.max_rules = max_rules
        self.out_of_budget = False

    def covered(self, paths: list[Path]) -> Mask:
        return np.asarray(coverage([Rule(path) for path in paths], self.grower.x).any(axis=0))

    def bits(self, paths: list[Path]) -> float:
        """The description length of the rules and of their errors."""
        bits_by_rule = []
        for path in paths:
            # A later cut on the same side of a column replaces the earlier one.
            sides = {(condition.column, math.isinf(condition.low)) for condition in path}
            bits_by_rule.append(rule_bits(len(sides), self.grower.n_conditions))
        return sum(bits_by_rule) + error_bits(self.covered(paths), self.is_rare)

    def learned(self, rows: Mask, worth: Callable[[int, int], float], start: Path = ()) -> Path:
        """Grown on two thirds of each class, and pruned on the rest. It is empty if no rule raises the risk."""
        held_out = np.zeros_like(rows)
        for members in (np.flatnonzero(rows & self.is_rare), np.flatnonzero(rows & ~self.is_rare)):
            held_out[self.rng.permutation(members)[: len(members) // 3]] = True
        path = self.grower.grow(rows & ~held_out, self.is_rare, gain=foil_gain, path=start)
        if not path:
            return ()
        path = self.pruned(path, held_out, worth)
        # Any split of the rows saves a few bits, even one that does not raise the risk.
        risk_inside = self.is_rare[rows & self.grower.covers(path)].mean()
        if risk_inside > self.is_rare[rows].mean():
            return path
        return ()

    def pruned(self, path: Path, rows: Mask, worth: Callable[[int, int], float]) -> Path:
        """The shortest start of the path that is worth most on these rows."""
        values = []
        for condition in path:
            rows = rows & condition.holds(self.grower.x)
            hits = int((rows & self.is_rare).sum())
            false_alarms = int((rows & ~self.is_rare).sum())
            values.append(worth(hits, false_alarms))
        return path[: np.argmax(values) + 1]

    def completed(self, paths: list[Path]) -> list[Path]:
        """With rules for the rare rows still uncovered, and then without any that lengthens the description."""
        bits = self.bits(paths)
        shortest = bits
        while bits <= shortest + SLACK_BITS:
            path = self.learned(~self.covered(paths), _purity)
            if not path:
                break
            if len(paths) == self.max_rules:
                self.out_of_budget = True
                break
            paths = [*paths, path]
            bits = self.bits(paths)
            shortest = min(shortest, bits)
        for place in reversed(range(len(paths))):
            without = paths[:place] + paths[place + 1 :]
            if self.bits(without) <= self.bits(paths):
                paths = without
        return paths

    def optimised(self, paths: list[Path]) -> list[Path]:
        """Each rule in turn meets a replacement and a revision, both pruned for the errors of the whole list."""
        for place in range(len(paths)):
            before = paths[:place]
            after = paths[place + 1 :]
            rows = ~self.covered(before + after)
            replacement = self.learned(rows, _errors_saved)
            revision = self.learned(rows, _errors_saved, start=paths[place])
            rivals = [[*before, path, *after] for path in (paths[place], replacement, revision) if path]
            paths = min(rivals, key=self.bits)
        return paths


class Ripper(RiskClassifier):
    """Rules for the rare class, pruned, and then revised for the shortest description.

    A row's risk is the Laplace rate of its first rule, or of the rows that no rule covers.

    Parameters
    ----------
    passes : int, default=2
        How many times the whole list is revised.
    max_rules : int, default=50
        The most rules in the list.
    random_state : int or None, default=None
        Seeds the splits into rows that grow a rule and rows that prune it.

    Attributes
    ----------
    rules_ : list of Rule
        The rules, in the order in which they are tried.
    risks_ : ndarray of shape (n_rules + 1,)
        The risk under each rule, and lastly under none.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
    """

    def __init__(self, passes: int = 2, max_rules: int = 50, random_state: int | None = None):
        self.passes = passes
        self.max_rules = max_rules
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        search = _RuleSearch(x, is_rare, rng, self.max_rules)
        paths = search.completed([])
        for _ in range(self.passes):
            paths = search.completed(search.optimised(paths))
        self.rules_ = [rule_of(path) for path in paths]
        self.notes_ += rule_list_notes(self.rules_, search.out_of_budget, self.max_rules)
        self.risks_ = laplace_rate(first_match(self.rules_, x), is_rare, len(paths) + 1)

    def _risk(self, x: Matrix) -> Floats:
        return self.risks_[first_match(self.rules_, x)]
