"""The boosting variants as classifiers. `estimator` is any classifier that takes `sample_weight`."""

from abc import ABC, abstractmethod
from functools import cache
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import MAX_SEED, Note
from rarity_core.methods.base import MarginClassifier, Mask, Random, RiskClassifier, generator
from rarity_core.methods.boosting_loop import (
    AdaC2Rule,
    AdaCostRule,
    BoostingRule,
    DataBoostRule,
    RareBoostRule,
    SMOTEBoostRule,
    boost,
)
from rarity_core.methods.genetic import Genomes, evolve, generational
from rarity_core.methods.learners import Estimator
from rarity_core.methods.pipeline import FitError, Matrix, Target, inner_folds


class _Booster:
    estimator: Estimator
    rounds: int
    _depth = 3  # of the trees, when no estimator is given

    def _learner(self) -> Estimator:
        return DecisionTreeClassifier(max_depth=self._depth) if self.estimator is None else self.estimator

    def _boost(self, rule: BoostingRule, rng: Random) -> None:
        self.committee_ = boost(rule, self._learner(), self.rounds, rng)
        self.notes_ = list(dict.fromkeys(rule.notes))


class _TwoClassBooster(_Booster, ABC):
    @abstractmethod
    def _rule(self, x: Matrix, y: Target) -> BoostingRule: ...

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        self._boost(self._rule(x, is_rare.astype(np.int64)), rng)

    def _margin(self, x: Matrix) -> Floats:
        return np.diff(self.committee_.votes(x))[:, 0]

    def _risk(self, x: Matrix) -> Floats:
        return self.committee_.shares(x)[:, 1]


class RareBoost(_TwoClassBooster, MarginClassifier):
    """RareBoost-1: each member has one vote strength for "rare" and another for "common". Stumps by default."""

    _depth = 1

    def __init__(self, estimator: Estimator = None, rounds: int = 50, random_state: int | None = None):
        self.estimator = estimator
        self.rounds = rounds
        self.random_state = random_state

    def _rule(self, x: Matrix, y: Target) -> BoostingRule:
        return RareBoostRule(x, y)


class AdaCost(_TwoClassBooster, MarginClassifier):
    """In the style of AdaCost: a costly row starts with more weight, gains more when wrong and loses less when right.

    The members are stumps by default. At the default `top_cost`, nearly all of the effect is the starting weights'.
    `cost_ratio` is a rare row's cost over a common one's: by default, the common rows for each rare one.
    `top_cost` is the larger cost, up to 1. Near 1, a right rare row earns a member nothing, and boosting stalls.
    A round whose own vote strength is not positive takes AdaBoost's step. Both are choices made here.
    """

    _depth = 1

    def __init__(
        self,
        estimator: Estimator = None,
        rounds: int = 50,
        cost_ratio: float | None = None,
        top_cost: float = 0.05,
        random_state: int | None = None,
    ):
        self.estimator = estimator
        self.rounds = rounds
        self.cost_ratio = cost_ratio
        self.top_cost = top_cost
        self.random_state = random_state

    def _rule(self, x: Matrix, y: Target) -> BoostingRule:
        if self.cost_ratio is not None and self.cost_ratio <= 0:
            raise ValueError(f"cost_ratio must be above 0, not {self.cost_ratio}.")
        if not 0 < self.top_cost <= 1:
            raise ValueError(f"top_cost must be above 0 and at most 1, not {self.top_cost}.")
        return AdaCostRule(x, y, self.cost_ratio or len(y) / y.sum() - 1, self.top_cost)


class SMOTEBoost(_TwoClassBooster, RiskClassifier):
    """AdaBoost.M2 with `amount` fresh SMOTE rows for each rare one in every round. Depth-3 trees by default."""

    def __init__(
        self,
        estimator: Estimator = None,
        rounds: int = 50,
        amount: float = 1.0,
        neighbours: int = 5,
        random_state: int | None = None,
    ):
        self.estimator = estimator
        self.rounds = rounds
        self.amount = amount
        self.neighbours = neighbours
        self.random_state = random_state

    def _rule(self, x: Matrix, y: Target) -> BoostingRule:
        return SMOTEBoostRule(x, y, self.amount, self.neighbours)


class DataBoostIM(_TwoClassBooster, RiskClassifier):
    """AdaBoost.M1 in which the hard rows of both classes spawn new ones. Depth-3 trees by default.

    Choices made here: a class gets about `max_rows` new rows a round at most, and a two-valued column is nominal.
    """

    def __init__(
        self, estimator: Estimator = None, rounds: int = 10, max_rows: int = 10_000, random_state: int | None = None
    ):
        self.estimator = estimator
        self.rounds = rounds
        self.max_rows = max_rows
        self.random_state = random_state

    def _rule(self, x: Matrix, y: Target) -> BoostingRule:
        return DataBoostRule(x, y, self.max_rows)


_LEVELS = 10  # costs are tenths, so that the search meets the same ones again and need not refit


def _redrawn(genomes: Genomes, rng: Random) -> Genomes:
    return np.where(rng.random(genomes.shape) < 0.2, rng.integers(1, _LEVELS + 1, genomes.shape), genomes)


def _scaled(genomes: Genomes) -> Floats:
    """Only the ratios matter, so the largest cost is 1."""
    return np.asarray(np.rint(genomes * _LEVELS / genomes.max(axis=-1, keepdims=True)) / _LEVELS)


class GeneticAdaC2(_Booster, ClassifierMixin, BaseEstimator):
    """AdaC2.M1 for two classes or more, with `costs_` for `classes_` from a genetic search. Depth-3 trees by default.

    Choices made here: costs are tenths, and fitness is the G-mean of the recalls on a held-out third of the rows,
    or on each third in turn for more than two classes.
    """

    def __init__(
        self,
        estimator: Estimator = None,
        rounds: int = 20,
        population: int = 20,
        generations: int = 15,
        random_state: int | None = None,
    ):
        self.estimator = estimator
        self.rounds = rounds
        self.population = population
        self.generations = generations
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("Two classes or more are needed. y has one class.")
        rng = generator(self.random_state)
        self.costs_, notes = self._search(X, y, groups, rng)
        self._boost(AdaC2Rule(X, y, self.costs_), rng)
        self.notes_ += notes
        return self

    def _search(self, x: Matrix, y: Target, groups: Any, rng: Random) -> tuple[Floats, list[Note]]:
        seed, classes, notes = int(rng.integers(MAX_SEED)), len(self.classes_), []
        try:
            splits = inner_folds(y, 3, seed, groups)
        except FitError:
            splits = []
        whole = [split for split in splits if all(len(np.unique(y[part])) == classes for part in split)]
        # With many classes, one third holds too few rows of each to tell good costs from lucky ones.
        judged = whole[: 1 if classes == 2 else None] or [(np.arange(len(y)),) * 2]
        truth = np.concatenate([y[test] for _, test in judged])
        if not whole:
            notes.append(Note("tuned_on_training", "had too few rows to hold out, and judged costs on training rows"))

        @cache
        def g_mean(*costs: float) -> float:
            said = []
            for train, test in judged:
                rule = AdaC2Rule(x[train], y[train], np.array(costs))
                said.append(boost(rule, self._learner(), self.rounds, generator(seed)).votes(x[test]).argmax(axis=1))
            recalls = np.bincount(truth, np.concatenate(said) == truth) / np.bincount(truth)
            return float(np.prod(recalls ** (1 / classes)))

        def fitness(genomes: Genomes) -> Floats:
            return np.array([g_mean(*costs) for costs in _scaled(genomes)])

        first = rng.integers(1, _LEVELS + 1, (self.population, classes))
        first[0] = _LEVELS
        found = evolve(generational(first, fitness, _redrawn, rng), self.generations, patience=5)
        return _scaled(found.best), notes + found.notes

    def predict_proba(self, X: Any) -> Matrix:
        """Each class's share of the votes."""
        check_is_fitted(self)
        return self.committee_.shares(validate_data(self, X, reset=False, dtype=np.float64))

    def predict(self, X: Any) -> Any:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
