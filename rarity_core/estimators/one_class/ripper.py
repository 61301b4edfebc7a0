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


def error_bits(covered: Mask, is_rare: Mask) -> float:
    """To point out the false alarms among the covered rows, and the misses among the rest."""
    parts = ((part.sum(), (part & is_rare).sum()) for part in (covered, ~covered))
    return sum(math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1) for n, k in parts) / math.log(2)


def _purity(p: int, n: int) -> float:
    return (p - n) / max(p + n, 1)


def _errors_saved(p: int, n: int) -> float:
    return p - n


class _RuleSearch:
    """RIPPER's steps, on one training set."""

    def __init__(self, x: Matrix, is_rare: Mask, rng: Random, max_rules: int):
        self.grower, self.is_rare, self.rng, self.max_rules = Grower(x), is_rare, rng, max_rules
        self.out_of_budget = False

    def covered(self, paths: list[Path]) -> Mask:
        return np.asarray(coverage([Rule(path) for path in paths], self.grower.x).any(axis=0))

    def bits(self, paths: list[Path]) -> float:
        # A later cut on the same side of a column replaces the earlier one.
        lengths = (len({(item.column, math.isinf(item.low)) for item in path}) for path in paths)
        theory = sum(rule_bits(k, self.grower.n_conditions) for k in lengths)
        return theory + error_bits(self.covered(paths), self.is_rare)

    def learned(self, rows: Mask, worth: Callable[[int, int], float], start: Path = ()) -> Path:
        """Grown on two thirds of each class, then cut back to the shortest start that is worth most on the rest."""
        held = np.zeros_like(rows)
        for members in (np.flatnonzero(rows & self.is_rare), np.flatnonzero(rows & ~self.is_rare)):
            held[self.rng.permutation(members)[: len(members) // 3]] = True
        path, values = self.grower.grow(rows & ~held, self.is_rare, foil_gain, start), []
        for condition in path:
            held &= condition.holds(self.grower.x)
            values.append(worth(int((held & self.is_rare).sum()), int((held & ~self.is_rare).sum())))
        path = path[: np.argmax(values) + 1] if path else ()
        # Any split of the rows saves a few bits, even one that does not raise the risk.
        return path if path and self.is_rare[rows & self.grower.covers(path)].mean() > self.is_rare[rows].mean() else ()

    def completed(self, paths: list[Path]) -> list[Path]:
        """With rules for the rare rows still uncovered, and then without any that lengthens the description."""
        shortest = bits = self.bits(paths)
        while bits <= shortest + SLACK_BITS and (path := self.learned(~self.covered(paths), _purity)):
            if len(paths) == self.max_rules:
                self.out_of_budget = True
                break
            paths = [*paths, path]
            bits = self.bits(paths)
            shortest = min(shortest, bits)
        for place in reversed(range(len(paths))):
            paths = min(paths[:place] + paths[place + 1 :], paths, key=self.bits)
        return paths

    def optimised(self, paths: list[Path]) -> list[Path]:
        """Each rule in turn meets a replacement and a revision, both pruned for the errors of the whole list."""
        for place in range(len(paths)):
            before, path, after = paths[:place], paths[place], paths[place + 1 :]
            rows = ~self.covered(before + after)
            rivals = (path, self.learned(rows, _errors_saved), self.learned(rows, _errors_saved, path))
            paths = min(([*before, rival, *after] for rival in rivals if rival), key=self.bits)
        return paths


class Ripper(RiskClassifier):
    """At most `max_rules` rules for the rare class, pruned, and revised `passes` times for the shortest description.

    A row's risk is the Laplace rate of its first rule, or of the rows that no rule covers.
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
