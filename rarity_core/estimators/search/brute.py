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
_CRITICAL = chi2.isf(0.05, df=1)


def laplace(hits: Any, covered: Any) -> Any:
    return (hits + 1) / (covered + 2)


def elementary_tests(x: Matrix, bins: int) -> list[Condition]:
    """Both sides of every cut. Tests that follow one another mostly differ by one cut."""
    tests = []
    for column, cuts in enumerate(cut_points(x, bins)):
        tests += [Condition(column, high=cut) for cut in cuts]
        tests += [Condition(column, low=cut) for cut in cuts]
    return tests


def best_match(rules: list[Rule], values: Floats, x: Matrix, otherwise: float) -> Floats:
    """For each row, the highest value among the rules that cover it."""
    return np.where(coverage(rules, x), values[:, None], otherwise).max(axis=0, initial=otherwise)


def _pair_counts(rare: Any, common: Any) -> tuple[Any, Any]:
    """The rare rows and all the rows that pass each pair of tests, from a 0/1 column for each test."""
    hits = rare.T @ rare
    return hits, hits + common.T @ common


def _beats_chance(hits: Floats, covered: Floats, is_rare: Mask) -> Mask:
    """Which rules cover more rare rows than chance would, by a chi-square test."""
    prior = is_rare.mean()
    excess = hits - prior * covered
    variance = prior * (1 - prior) * covered * (1 - covered / len(is_rare))
    return (excess > 0) & (excess**2 > _CRITICAL * variance)


class Brute(RiskClassifier):
    """Try every conjunction of a few tests, and keep the most accurate.

    A rule must cover enough of the rare rows, pass a chi-square test at 0.05, and beat its sub-rules.

    Parameters
    ----------
    depth : {1, 2, 3}, default=3
        The most tests in a rule.
    bins : int, default=10
        The most bins that a feature is cut into. Each side of each cut is a test.
    min_recall : float, default=0.05
        The least share of the rare rows that a rule must cover.
    max_rules : int, default=50
        The most rules that are kept.
    max_candidates : int, default=30_000_000
        The most conjunctions to try, and in proportion fewer beyond 2,000 rows. To stay within it, the search drops
        bins and then features.

    Attributes
    ----------
    rules_ : list of Rule
        The rules, the most accurate first.
    precisions_ : ndarray of shape (n_rules,)
        The Laplace accuracy of each rule. A row's risk is the highest among its rules, or 0 if it has none.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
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
        """Whether so many tests are within both the budget and the memory."""
        candidates = sum(comb(tests, size) for size in range(1, self.depth + 1))
        cost = candidates * max(1, rows / FULL_ROWS)
        cells = tests * max(rows, 10 * tests)
        return cost <= self.max_candidates and cells <= _CELLS

    def _affordable(self, x: Matrix, is_rare: Mask) -> list[Condition]:
        bins = self.bins
        tests = elementary_tests(x, bins)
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
        least_hits = max(1, self.min_recall * is_rare.sum())

        hits = holds[is_rare].sum(axis=0)
        covered = holds.sum(axis=0)
        single_accuracy = laplace(hits, covered).astype(np.float32)
        wide_tests = np.flatnonzero(hits >= least_hits)
        yield wide_tests[:, None], hits[wide_tests], covered[wide_tests]
        if self.depth == 1:
            return

        rare = holds[is_rare].astype(np.float32)
        common = holds[~is_rare].astype(np.float32)
        hits, covered = _pair_counts(rare, common)
        pair_accuracy = laplace(hits, covered)
        best_single = np.maximum.outer(single_accuracy, single_accuracy)
        is_wide_pair = np.triu(hits >= least_hits, k=1)
        pairs = np.nonzero(is_wide_pair & (pair_accuracy > best_single))
        yield np.column_stack(pairs), hits[pairs], covered[pairs]
        if self.depth == 2:
            return

        best_within_pair = np.maximum(best_single, pair_accuracy)
        for first in wide_tests:
            # A triple is a pair of later tests, counted on the rows that pass the first.
            later = np.flatnonzero(is_wide_pair[first])
            hits, covered = _pair_counts(rare[rare[:, first] > 0][:, later], common[common[:, first] > 0][:, later])
            # `_fit` raises the floor between batches, as its list of rules fills.
            to_beat = np.maximum(best_within_pair[first, later], self._floor)
            is_better = laplace(hits, covered) > np.maximum.outer(to_beat, to_beat)
            pairs = np.nonzero(is_better & (hits >= least_hits))
            second = later[pairs[0]]
            third = later[pairs[1]]
            hits = hits[pairs]
            covered = covered[pairs]
            kept = (second < third) & (laplace(hits, covered) > best_within_pair[second, third])
            triples = np.column_stack((np.full_like(second, first), second, third))
            yield triples[kept], hits[kept], covered[kept]

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        if self.depth not in (1, 2, 3):
            raise ValueError("depth must be 1, 2 or 3.")
        tests = self._affordable(x, is_rare)
        holds = coverage([Rule((test,)) for test in tests], x).T
        best: dict[bytes, tuple[float, Rule]] = {}  # by the rows covered, so that a rule does not return in disguise
        self._floor = 0.0  # the accuracy that a rule must beat to join them
        for conjunctions, hits, covered in self._candidates(holds, is_rare):
            hits = hits.astype(float)
            covered = covered.astype(float)
            accuracies = laplace(hits, covered)
            passed = np.flatnonzero(_beats_chance(hits, covered, is_rare))
            for place in passed[np.argsort(-accuracies[passed], kind="stable")]:
                if accuracies[place] <= self._floor:
                    break
                rule = rule_of(tests[test] for test in conjunctions[place])
                rows_covered = np.packbits(rule.covers(x)).tobytes()
                best.setdefault(rows_covered, (accuracies[place], rule))
                if len(best) > self.max_rules:
                    latest_of_weakest = min(reversed(best), key=lambda key: best[key][0])
                    del best[latest_of_weakest]
                    self._floor = float(min(accuracy for accuracy, _ in best.values()))
        ranked = sorted(best.values(), key=lambda item: -item[0])
        self.precisions_ = np.array([accuracy for accuracy, _ in ranked])
        self.rules_ = [rule for _, rule in ranked]
        if not ranked:
            self.notes_.append(Note("no_rules", "found no rule that beats chance, and gave every row the same score"))

    def _risk(self, x: Matrix) -> Floats:
        return best_match(self.rules_, self.precisions_, x, otherwise=0)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # the most precise rules need not cover most of their class
        return tags
