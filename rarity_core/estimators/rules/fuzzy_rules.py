"""Fuzzy rules whose conjunctions are tuned by evolution."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE

from rarity_core.estimators.shared.base import FitError, Mask, Matrix, Random, seeded
from rarity_core.estimators.shared.conditions import box_rule
from rarity_core.estimators.shared.exemplars import TINY, FromRows, balanced_shares
from rarity_core.estimators.shared.genetic_search import Genomes
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note

MOST_RULES = 500  # for each class
_LEVELS = np.linspace(0, 1, 11)  # that a rule's conjunction can take
_NEVER = -1e6  # stands for the logarithm of 0, which a matrix product could not take


def log_dubois(grades: Any, antecedents: Any, levels: Floats) -> Iterator[Matrix]:
    """For each level a, the logarithm of T(u, v) = uv / max(u, v, a) over all features, by rule and row.

    `grades` are by feature, label and row. T is the minimum if no grade is under a, and else a times each such
    grade's ratio to a.
    """
    logs = np.log(grades, out=np.full(grades.shape, _NEVER), where=grades > 0)
    least = np.zeros((len(antecedents), grades.shape[2]))
    for by_label, labels in zip(logs, antecedents.T, strict=True):
        np.minimum(least, by_label[labels], out=least)
    picks = np.eye(grades.shape[1])[antecedents].reshape(len(antecedents), -1)
    for level in levels:
        if level == 0:
            yield least
        else:
            ratios = picks @ np.minimum(logs - np.log(level), 0).reshape(-1, grades.shape[2])
            yield np.where(ratios < 0, np.log(level) + ratios, least)


class FuzzyRules(FromRows):
    """Chi's fuzzy rules, learned after SMOTE, each with a conjunction that CHC tunes between minimum and product.

    `rules_` holds each rule's crisp core, where its labels fit best; `weights_` and `conjunctions_` follow its order.
    """

    def __init__(
        self,
        labels: int = 3,
        k_neighbors: int = 5,
        population: int = 50,
        evaluations: int = 5000,
        random_state: int | None = None,
    ):
        self.labels = labels
        self.k_neighbors = k_neighbors
        self.population = population
        self.evaluations = evaluations
        self.random_state = random_state

    def _grades(self, z: Matrix) -> Any:
        places = (z.clip(0, 1) * self._gaps).T
        return (1 - np.abs(places[:, None] - np.arange(self.labels)[:, None])).clip(0)

    def _balanced(self, z: Matrix, is_rare: Mask, rng: Random) -> tuple[Matrix, Mask]:
        neighbours = min(self.k_neighbors, int(is_rare.sum()) - 1)
        if neighbours < self.k_neighbors:
            self.notes_.append(Note("neighbours_reduced", "had too few rare rows for all of SMOTE's neighbours"))
        if neighbours:
            z, is_rare = seeded(SMOTE(k_neighbors=neighbours), rng).fit_resample(z, is_rare)
        return np.where(self._two_valued, z.round(), z), is_rare

    def _propose(self, z: Matrix, is_rare: Mask) -> None:
        grades = self._grades(z)
        proposed, votes = np.unique(np.column_stack((is_rare, grades.argmax(axis=1).T)), axis=0, return_counts=True)
        proposed = proposed[np.argsort(-votes, kind="stable")]
        by_class = [proposed[proposed[:, 0] == label] for label in (1, 0)]
        if max(map(len, by_class)) > MOST_RULES:
            self.notes_.append(Note("budget_reached", f"kept only the {MOST_RULES} commonest rules of a class"))
        proposed = np.concatenate([rules[:MOST_RULES] for rules in by_class])
        matching = np.exp(next(log_dubois(grades, proposed[:, 1:], np.ones(1))))
        weights = matching @ (2.0 * is_rare - 1) * (2 * proposed[:, 0] - 1) / matching.sum(axis=1)
        # Rivals for one antecedent have opposite weights, so the heavier is the one above 0.
        kept = weights > TINY
        if not kept.any():
            raise FitError("Every fuzzy rule fits both classes equally well. More labels may tell them apart.")
        self._for_rare, self._antecedents, self.weights_ = proposed[kept, 0] == 1, proposed[kept, 1:], weights[kept]

    def _strongest(self, strengths: Any) -> list[Any]:
        return [part.max(axis=0, initial=_NEVER / 2) for part in np.split(strengths, [self._for_rare.sum()])]

    def _tune(self, z: Matrix, is_rare: Mask, rng: Random) -> None:
        matchings, shares = log_dubois(self._grades(z), self._antecedents, _LEVELS), balanced_shares(is_rare)
        table = np.array([(matching + np.log(self.weights_)[:, None]).astype(np.float32) for matching in matchings])
        # Matching falls from the minimum to the product, so most rows get one answer whatever the levels are.
        (rare_most, common_most), (rare_least, common_least) = self._strongest(table[0]), self._strongest(table[-1])
        flagged = rare_least > common_most
        is_open = ~flagged & (rare_most > common_least)
        settled, table = shares[~is_open] @ (flagged == is_rare)[~is_open], table.compress(is_open, axis=2)
        rules, truth, shares = np.arange(len(self.weights_)), is_rare[is_open], shares[is_open]

        def steps(genomes: Genomes) -> Any:
            return np.rint(genomes * (len(_LEVELS) - 1)).astype(int)

        def fitness(genomes: Genomes) -> Floats:
            answers = np.array([np.greater(*self._strongest(table[levels, rules])) for levels in steps(genomes)])
            return np.round(settled + (answers == truth) @ shares, 12)

        first = rng.random((self.population, len(rules)))
        first[0] = 1
        self.conjunctions_ = _LEVELS[steps(self._searched(first, fitness, rng))]

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        x, is_rare = self._prepared(x, is_rare, rng)
        z = self._scaled(x)
        self._two_valued = ((z == 0) | (z == 1)).all(axis=0)
        self._gaps = np.where(self._two_valued, 1, self.labels - 1)
        self._propose(*self._balanced(z, is_rare, rng))
        self._tune(z, is_rare, rng)
        labels, width = self._antecedents, self._span / self._gaps
        lows = np.where(labels > 0, self._low + (labels - 0.5) * width, -np.inf)
        highs = np.where(labels < self._gaps, self._low + (labels + 0.5) * width, np.inf)
        self.rules_ = list(map(box_rule, lows, highs, self._for_rare.tolist()))

    def _block_margin(self, z: Matrix) -> Floats:
        grades, strengths = self._grades(z), np.empty((len(self.weights_), len(z)))
        for level in np.unique(self.conjunctions_):
            rules = self.conjunctions_ == level
            strengths[rules] = next(log_dubois(grades, self._antecedents[rules], np.array([level])))
        rare, common = np.exp(self._strongest(strengths + np.log(self.weights_)[:, None]))
        # A row that fires no rule, such as an unseen mix of categories, is not flagged but ranked by the nearest rules.
        nearness = sum(own[labels] for own, labels in zip(grades, self._antecedents.T, strict=True)) / len(grades)
        near_rare, near_common = (part.clip(0) for part in self._strongest(nearness))
        return np.where(rare + common > 0, rare - common, (near_rare - near_common - 1) * 1e-200)
