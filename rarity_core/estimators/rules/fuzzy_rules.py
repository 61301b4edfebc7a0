"""Fuzzy rules whose conjunctions are tuned by evolution."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE

from rarity_core.estimators.shared.base import FitError, Mask, Matrix, Random, seeded
from rarity_core.estimators.shared.conditions import Rule, box_rule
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


def _log_matching(grades: Any, antecedents: Any, level: float) -> Matrix:
    return next(log_dubois(grades, antecedents, np.array([level])))


def _level_places(genomes: Genomes) -> Any:
    """For each gene, the place of the nearest of the levels."""
    return np.rint(genomes * (len(_LEVELS) - 1)).astype(int)


class FuzzyRules(FromRows):
    """Chi's fuzzy rules, learned after SMOTE, each with a conjunction that CHC tunes between minimum and product.

    Parameters
    ----------
    labels : int, default=3
        The triangular fuzzy sets on each feature's range. A feature with two values gets two.
    k_neighbors : int, default=5
        SMOTE's neighbours.
    population : int, default=50
        The individuals in the search, at least 2.
    evaluations : int, default=5000
        About the most individuals that the search evaluates.
    random_state : int or None, default=None
        Seeds SMOTE, the search, and the sample that is taken of more than 2,000 rows.

    Attributes
    ----------
    rules_ : list of Rule
        Each rule's crisp core, where its labels fit best. The rare class's come first.
    weights_ : ndarray of shape (n_rules,)
        Each rule's weight.
    conjunctions_ : ndarray of shape (n_rules,)
        Each rule's conjunction, from 0 for the minimum to 1 for the product.
    fitness_ : float
        The balanced accuracy on the rows that it learned from.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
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

    def _grades(self, scaled: Matrix) -> Any:
        """The memberships, by feature, label and row."""
        places = (scaled.clip(0, 1) * self._gaps).T
        return (1 - np.abs(places[:, None] - np.arange(self.labels)[:, None])).clip(0)

    def _balanced(self, scaled: Matrix, is_rare: Mask, rng: Random) -> tuple[Matrix, Mask]:
        neighbours = min(self.k_neighbors, int(is_rare.sum()) - 1)
        if neighbours < self.k_neighbors:
            self.notes_.append(Note("neighbours_reduced", "had too few rare rows for all of SMOTE's neighbours"))
        if neighbours:
            scaled, is_rare = seeded(SMOTE(k_neighbors=neighbours), rng).fit_resample(scaled, is_rare)
        return np.where(self._two_valued, scaled.round(), scaled), is_rare

    def _propose(self, scaled: Matrix, is_rare: Mask) -> None:
        """Each row proposes a rule: its class, followed by the label that fits it best on each feature."""
        grades = self._grades(scaled)
        best_labels = grades.argmax(axis=1).T
        proposed, votes = np.unique(np.column_stack((is_rare, best_labels)), axis=0, return_counts=True)
        proposed = proposed[np.argsort(-votes, kind="stable")]
        rare_rules = proposed[proposed[:, 0] == 1]
        common_rules = proposed[proposed[:, 0] == 0]
        if max(len(rare_rules), len(common_rules)) > MOST_RULES:
            self.notes_.append(Note("budget_reached", f"kept only the {MOST_RULES} commonest rules of a class"))
        proposed = np.concatenate((rare_rules[:MOST_RULES], common_rules[:MOST_RULES]))
        for_rare = proposed[:, 0] == 1
        antecedents = proposed[:, 1:]

        matching = np.exp(_log_matching(grades, antecedents, level=1.0))
        rare_lead = matching @ np.where(is_rare, 1.0, -1.0)
        weights = np.where(for_rare, rare_lead, -rare_lead) / matching.sum(axis=1)
        # Rivals for one antecedent have opposite weights, so the heavier is the one above 0.
        kept = weights > TINY
        if not kept.any():
            raise FitError("Every fuzzy rule fits both classes equally well. More labels may tell them apart.")
        self._for_rare = for_rare[kept]
        self._antecedents = antecedents[kept]
        self.weights_ = weights[kept]

    def _strongest(self, strengths: Any) -> tuple[Floats, Floats]:
        """For each row, the strength of its strongest rare rule, and that of its strongest common rule."""
        n_rare_rules = self._for_rare.sum()
        rare = strengths[:n_rare_rules].max(axis=0, initial=_NEVER / 2)
        common = strengths[n_rare_rules:].max(axis=0, initial=_NEVER / 2)
        return rare, common

    def _tune(self, scaled: Matrix, is_rare: Mask, rng: Random) -> None:
        shares = balanced_shares(is_rare)
        log_weights = np.log(self.weights_)[:, None]
        matchings = log_dubois(self._grades(scaled), self._antecedents, _LEVELS)
        # By level, rule and row.
        strengths = np.array([(matching + log_weights).astype(np.float32) for matching in matchings])

        # Matching falls from the minimum to the product, so most rows get one answer whatever the levels are.
        rare_most, common_most = self._strongest(strengths[0])
        rare_least, common_least = self._strongest(strengths[-1])
        always_flagged = rare_least > common_most
        is_open = ~always_flagged & (rare_most > common_least)
        settled_accuracy = shares[~is_open] @ (always_flagged == is_rare)[~is_open]
        strengths = strengths.compress(is_open, axis=2)
        open_is_rare = is_rare[is_open]
        open_shares = shares[is_open]
        rules = np.arange(len(self.weights_))

        def fitness(genomes: Genomes) -> Floats:
            flagged = []
            for levels in _level_places(genomes):
                rare, common = self._strongest(strengths[levels, rules])
                flagged.append(rare > common)
            is_right = np.array(flagged) == open_is_rare
            return np.round(settled_accuracy + is_right @ open_shares, 12)

        first = rng.random((self.population, len(rules)))
        first[0] = 1  # the product for every rule
        best = self._searched(first, fitness, rng)
        self.conjunctions_ = _LEVELS[_level_places(best)]

    def _crisp_cores(self) -> list[Rule]:
        labels = self._antecedents
        width = self._span / self._gaps
        lows = np.where(labels > 0, self._low + (labels - 0.5) * width, -np.inf)
        highs = np.where(labels < self._gaps, self._low + (labels + 0.5) * width, np.inf)
        return list(map(box_rule, lows, highs, self._for_rare.tolist()))

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        x, is_rare = self._prepared(x, is_rare, rng)
        scaled = self._scaled(x)
        self._two_valued = ((scaled == 0) | (scaled == 1)).all(axis=0)
        self._gaps = np.where(self._two_valued, 1, self.labels - 1)
        balanced, balanced_is_rare = self._balanced(scaled, is_rare, rng)
        self._propose(balanced, balanced_is_rare)
        self._tune(scaled, is_rare, rng)
        self.rules_ = self._crisp_cores()

    def _block_margin(self, z: Matrix) -> Floats:
        grades = self._grades(z)
        log_matching = np.empty((len(self.weights_), len(z)))
        for level in np.unique(self.conjunctions_):
            rules = self.conjunctions_ == level
            log_matching[rules] = _log_matching(grades, self._antecedents[rules], level)
        rare, common = np.exp(self._strongest(log_matching + np.log(self.weights_)[:, None]))

        # A row that fires no rule, such as an unseen mix of categories, is not flagged but ranked by the nearest rules.
        total_grades = np.zeros_like(log_matching)
        for by_label, labels in zip(grades, self._antecedents.T, strict=True):
            total_grades += by_label[labels]
        near_rare, near_common = self._strongest(total_grades / len(grades))
        just_below_zero = (near_rare.clip(0) - near_common.clip(0) - 1) * 1e-200
        return np.where(rare + common > 0, rare - common, just_below_zero)
