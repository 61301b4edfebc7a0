"""AdaC2: boosting with a cost for each class, which a genetic search finds."""

from functools import cache
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rarity_core.estimators.shared.base import Estimator, FitError, Matrix, Random, Target, generator
from rarity_core.estimators.shared.boosting_loop import Booster, BoostingRule, Step, boost
from rarity_core.estimators.shared.genetic_search import Genomes, evolve, generational
from rarity_core.estimators.shared.tuning import inner_folds
from rarity_core.evaluation.sweep import Floats, Rows
from rarity_core.messages import MAX_SEED, Note

_LEVELS = 10  # costs are tenths, so that the search meets the same ones again and need not refit


class AdaC2Rule(BoostingRule):
    def __init__(self, x: Matrix, y: Target, costs: Floats):
        super().__init__(x, y)
        self.costs = costs[y]

    def step(self, weights: Floats, credit: Floats) -> Step:
        strengths, factors = super().step(weights * self.costs, credit)
        return strengths, factors * self.costs


def _redrawn(genomes: Genomes, rng: Random) -> Genomes:
    is_redrawn = rng.random(genomes.shape) < 0.2
    return np.where(is_redrawn, rng.integers(1, _LEVELS + 1, size=genomes.shape), genomes)


def _scaled(genomes: Genomes) -> Floats:
    """Only the ratios matter, so the largest cost is 1."""
    return np.asarray(np.rint(genomes * _LEVELS / genomes.max(axis=-1, keepdims=True)) / _LEVELS)


def _held_out_splits(y: Target, n_classes: int, seed: int, groups: Any) -> list[tuple[Rows, Rows]]:
    """The splits on which costs are judged, with every class on both sides. There may be none."""
    try:
        splits = inner_folds(y, folds=3, seed=seed, groups=groups)
    except FitError:
        return []
    complete = []
    for train, test in splits:
        if len(np.unique(y[train])) == n_classes and len(np.unique(y[test])) == n_classes:
            complete.append((train, test))
    # With many classes, one third holds too few rows of each to tell good costs from lucky ones.
    return complete[:1] if n_classes == 2 else complete


class GeneticAdaC2(Booster, ClassifierMixin, BaseEstimator):
    """AdaC2.M1 for two classes or more, with `costs_` for `classes_` from a genetic search.

    Choices made here: costs are tenths, and fitness is the G-mean of the recalls on a held-out third of the rows,
    or on each third in turn for more than two classes.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The learner of each round, whose `fit` must take `sample_weight`. None is a tree of depth 3.
    rounds : int, default=20
        The most members. Boosting stops early at one that makes no error or is no better than chance.
    population : int, default=20
        The sets of costs in each generation. One of the first gives every class the same cost.
    generations : int, default=15
        The most generations that are bred. The search ends sooner after five without a gain.
    random_state : int, RandomState instance or None, default=None
        Seeds the held-out rows, the search and the members.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels.
    costs_ : ndarray of shape (n_classes,)
        The cost found for each class. The largest is 1.
    committee_ : Committee
        The fitted `members`, and the `strengths` of their votes for each class.
    notes_ : list of Note
        What a user should know about this fit.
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
        seed = int(rng.integers(MAX_SEED))
        n_classes = len(self.classes_)
        notes = []
        splits = _held_out_splits(y, n_classes, seed, groups)
        if not splits:
            every_row = np.arange(len(y))
            splits = [(every_row, every_row)]
            notes.append(Note("tuned_on_training", "had too few rows to hold out, and judged costs on training rows"))
        truth = np.concatenate([y[test] for _, test in splits])

        @cache
        def g_mean(*costs: float) -> float:
            predicted = []
            for train, test in splits:
                rule = AdaC2Rule(x[train], y[train], np.array(costs))
                committee = boost(rule, self._learner(), self.rounds, generator(seed))
                predicted.append(committee.votes(x[test]).argmax(axis=1))
            is_right = np.concatenate(predicted) == truth
            recalls = np.bincount(truth, weights=is_right) / np.bincount(truth)
            return float(np.prod(recalls ** (1 / n_classes)))

        def fitness(genomes: Genomes) -> Floats:
            return np.array([g_mean(*costs) for costs in _scaled(genomes)])

        first = rng.integers(1, _LEVELS + 1, size=(self.population, n_classes))
        first[0] = _LEVELS  # equal costs
        found = evolve(generational(first, fitness, _redrawn, rng), self.generations, patience=5)
        return _scaled(found.best), notes + found.notes

    def predict_proba(self, X: Any) -> Matrix:
        """Each class's share of the votes."""
        check_is_fitted(self)
        return self.committee_.shares(validate_data(self, X, reset=False, dtype=np.float64))

    def predict(self, X: Any) -> Any:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
