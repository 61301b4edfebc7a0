"""Exhaustive search for short rules, and the elementary tests that rule searches combine."""

from collections.abc import Iterator
from math import comb
from typing import Any

import numpy as np
from scipy.stats import chi2

from rarity_core.estimators.shared.base import FitError, Mask, Matrix, Random, RiskClassifier
from rarity_core.estimators.shared.bins import cut_points
from rarity_core.estimators.shared.conditions import Condition, Rule, coverage, rule_of
from rarity_core.estimators.shared.feature_measures import info_gain
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note

FULL_ROWS = 2000  # beyond these, a candidate takes a larger part of the budget
_CELLS = 30_000_000  # tests times rows, or tests times tests, held at once


def laplace(hits: Any, covered: Any) -> Any:
    return (hits + 1) / (covered + 2)


def elementary_tests(x: Matrix, bins: int) -> list[Condition]:
    """Both sides of every cut. Tests that follow one another mostly differ by one cut."""
    tests = []
    for column, cuts in enumerate(cut_points(x, bins)):
        tests += [Condition(column, high=cut) for cut in cuts] + [Condition(column, low=cut) for cut in cuts]
    return tests


def best_match(rules: list[Rule], values: Floats, x: Matrix, otherwise: float) -> Floats:
    """For each row, the highest value among the rules that cover it."""
    return np.where(coverage(rules, x), values[:, None], otherwise).max(axis=0, initial=otherwise)


class Brute(RiskClassifier):
    """Try every conjunction of up to `depth` (at most 3) tests, and keep the `max_rules` most accurate.

    A rule must cover a share `min_recall` of the rare rows, pass a chi-square test at 0.05, and beat its sub-rules.
    To stay within `max_candidates` (fewer beyond 2,000 rows), it drops bins and then features.
    `precisions_` holds the Laplace accuracy of each of `rules_`.
    """

    def __init__(
        self,
        depth: int = 3,
        bins: int = 10,
        min_recall: float = 0.05,
        max_rules: int = 50,
        max_candidates: int = 30_000_000,
    ):
        self.depth = depth
        self.bins = bins
        self.min_recall = min_recall
        self.max_rules = max_rules
        self.max_candidates = max_candidates

    def _fits(self, tests: int, rows: int) -> bool:
        candidates = sum(comb(tests, size + 1) for size in range(self.depth))
        return candidates * max(1, rows / FULL_ROWS) <= self.max_candidates and tests * max(rows, 10 * tests) <= _CELLS

    def _affordable(self, x: Matrix, is_rare: Mask) -> list[Condition]:
        bins, tests = self.bins, elementary_tests(x, self.bins)
        if self._fits(len(tests), len(x)):
            return tests
        while bins > 4 and not self._fits(len(tests), len(x)):
            bins -= max(1, bins // 5)
            tests = elementary_tests(x, bins)
        columns = np.argsort(-info_gain(x, is_rare, bins), kind="stable").tolist()
        while not self._fits(len(tests), len(x)):
            weakest = columns.pop()
            tests = [test for test in tests if test.column != weakest]
        if not tests:
            raise FitError("The budget is too small for even one feature. Allow more candidates.")
        used = "every feature" if len(columns) == x.shape[1] else "only the features that are most informative alone"
        self.notes_.append(Note("budget_reached", f"kept within its budget by searching {used}, in {bins} bins each"))
        return tests

    def _candidates(self, holds: Mask, is_rare: Mask) -> Iterator[tuple[Any, Any, Any]]:
        """Batches of conjunctions that cover enough and beat their sub-rules: tests, rare rows and all rows covered."""
        least = max(1, self.min_recall * is_rare.sum())
        rare, common = holds[is_rare].astype(np.float32), holds[~is_rare].astype(np.float32)
        hits, covered = holds[is_rare].sum(axis=0), holds.sum(axis=0)
        singles, wide = laplace(hits, covered).astype(np.float32), np.flatnonzero(hits >= least)
        yield wide[:, None], hits[wide], covered[wide]
        if self.depth == 1:
            return
        hits = rare.T @ rare
        covered, bar = hits + common.T @ common, np.maximum.outer(singles, singles)
        pairs, is_wide = laplace(hits, covered), np.triu(hits >= least, 1)
        at = np.nonzero(is_wide & (pairs > bar))
        yield np.column_stack(at), hits[at], covered[at]
        bar = np.maximum(bar, pairs)
        for first in wide if self.depth == 3 else ():
            later = np.flatnonzero(is_wide[first])
            inside, outside = (part[part[:, first] > 0][:, later] for part in (rare, common))
            hits = inside.T @ inside
            covered = hits + outside.T @ outside
            with_first = np.maximum(bar[first, later], self._floor)
            is_better = laplace(hits, covered) > np.maximum.outer(with_first, with_first)
            at = np.nonzero(is_better & (hits >= least))
            second, third, hits, covered = later[at[0]], later[at[1]], hits[at], covered[at]
            kept = (second < third) & (laplace(hits, covered) > bar[second, third])
            yield np.column_stack((np.full_like(second, first), second, third))[kept], hits[kept], covered[kept]

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        if self.depth not in (1, 2, 3):
            raise ValueError("depth must be 1, 2 or 3.")
        tests = self._affordable(x, is_rare)
        holds = coverage([Rule((test,)) for test in tests], x).T
        best: dict[bytes, tuple[float, Rule]] = {}  # by the rows covered, so that a rule does not return in disguise
        prior, critical, self._floor = is_rare.mean(), chi2.isf(0.05, 1), 0.0
        for chosen, *counts in self._candidates(holds, is_rare):
            hits, covered = np.array(counts, dtype=float)
            excess, values = hits - prior * covered, laplace(hits, covered)
            variance = prior * (1 - prior) * covered * (1 - covered / len(x))
            passed = np.flatnonzero((excess > 0) & (excess**2 > critical * variance))
            for place in passed[np.argsort(-values[passed], kind="stable")]:
                if values[place] <= self._floor:
                    break
                rule = rule_of(tests[test] for test in chosen[place])
                best.setdefault(np.packbits(rule.covers(x)).tobytes(), (values[place], rule))
                if len(best) > self.max_rules:
                    del best[min(reversed(best), key=lambda key: best[key][0])]
                    self._floor = float(min(value for value, _ in best.values()))
        ranked = sorted(best.values(), key=lambda item: -item[0])
        self.precisions_, self.rules_ = np.array([value for value, _ in ranked]), [rule for _, rule in ranked]
        if not ranked:
            self.notes_.append(Note("no_rules", "found no rule that beats chance, and gave every row the same score"))

    def _risk(self, x: Matrix) -> Floats:
        return best_match(self.rules_, self.precisions_, x, 0)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # the most precise rules need not cover most of their class
        return tags
