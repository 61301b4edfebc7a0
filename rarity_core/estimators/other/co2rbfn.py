"""A network of Gaussian units that cooperate in the output and compete for their places."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist, pdist
from sklearn.utils.class_weight import compute_sample_weight

from rarity_core.estimators.shared.base import MarginClassifier, Mask, Matrix, Random
from rarity_core.estimators.shared.genetic_search import Generation, evolve
from rarity_core.evaluation.sweep import Floats

_PATIENCE = 50
_REMOVE, _SHAKE, _STEER, _LEAVE = range(4)


def _activations(x: Matrix, units: Matrix) -> Matrix:
    """Each row of `units` is a centre followed by its width."""
    return np.exp(-cdist(x, units[:, :-1], "sqeuclidean") / units[:, -1] ** 2)


def faults(units: Matrix, weights: Floats, inside: Mask, wrong: Mask, shares: Floats) -> Floats:
    """Each unit's mean of low contribution, error and overlap, from 0 to 1. `inside` marks the rows in its width."""
    covered = shares @ inside
    contribution = np.abs(weights) * np.minimum(1, 2 * len(units) * covered)
    if contribution.max() > 0:
        contribution = contribution / contribution.max()

    error = np.divide((shares * wrong) @ inside, covered, out=np.ones(len(units)), where=covered > 0)

    centres = units[:, :-1]
    widths = units[:, -1:]
    closeness = (1 - cdist(centres, centres) / widths).clip(0)
    overlap = closeness.sum(axis=1) - 1  # less the unit's closeness to itself
    overlap = overlap / max(1, overlap.max())
    return (1 - contribution + error.clip(0, 1) + overlap) / 3


class _Search:
    def __init__(self, x: Matrix, is_rare: Mask, rng: Random):
        self.x = x
        self.is_rare = is_rare
        self.rng = rng
        self.targets = np.where(is_rare, 1.0, -1.0)
        self.shares = compute_sample_weight("balanced", is_rare) / len(x)

    def trained(self, hidden: Matrix) -> tuple[Floats, Floats, float]:
        """The least-squares weights, with the intercept last; the outputs; and their squared error."""
        design = np.column_stack((hidden, np.ones(len(hidden))))
        weighted = design.T * self.shares
        # The small ridge keeps units that coincide, or that cover nothing, solvable.
        weights = np.linalg.solve(weighted @ design + 1e-4 * np.eye(len(weighted)), weighted @ self.targets)
        outputs = design @ weights
        return weights, outputs, float(self.shares @ (outputs - self.targets) ** 2)

    def first_units(self, count: int) -> Matrix:
        """Centred on random rows of each class in turn, and half as wide as the mean distance between them."""
        classes = [self.rng.permutation(np.flatnonzero(own)) for own in (self.is_rare, ~self.is_rare)]
        rows = [np.take(classes[unit % 2], unit // 2, mode="wrap") for unit in range(count)]
        centres = self.x[rows]
        width = pdist(centres).mean() / 2
        if width == 0:
            width = 1
        return np.column_stack((centres, np.full(count, width)))

    def mutant(self, unit: Floats, action: int, is_own: Mask) -> Floats:
        """The unit with a new width, steered towards the rows `is_own` or moved at random."""
        centre = unit[:-1]
        width = unit[-1]
        if action == _STEER and is_own.any():
            step = self.rng.uniform(0, 0.5) * (self.x[is_own].mean(axis=0) - centre)
        else:
            step = self.rng.normal(0, 0.25 * width / len(centre) ** 0.5, len(centre))
        return np.append(centre + step, width * np.exp(self.rng.uniform(-0.25, 0.25)))

    def newcomer(self, width: float, errors: Floats) -> Floats:
        """At the row with the largest of the errors or, half of the time, at random."""
        is_aimed = errors.any() and self.rng.random() < 0.5
        row = errors.argmax() if is_aimed else self.rng.choice(len(errors), p=self.shares)
        return np.append(self.x[row], width)

    def generations(self, units: Matrix) -> Iterator[Generation]:
        """The whole network is the one genome of each generation, and its balanced accuracy the score."""
        hidden = _activations(self.x, units)
        first_width = units[0, -1]
        while True:
            weights, outputs, loss = self.trained(hidden)
            wrong = (outputs > 0) != self.is_rare
            inside = hidden > np.exp(-1)
            yield Generation(genomes=units[None].copy(), scores=np.array([1 - self.shares @ wrong]))

            uncovered_errors = np.where(wrong & ~inside.any(axis=1), np.abs(outputs - self.targets), 0)
            unit_faults = faults(units, weights=weights[:-1], inside=inside, wrong=wrong, shares=self.shares)
            for place, fault in enumerate(unit_faults):
                odds = np.array([fault, 0.5, 1 - fault, 1 - fault])  # to remove, shake, steer and leave
                action = self.rng.choice(4, p=odds / odds.sum())
                if action == _LEAVE:
                    continue
                if action == _REMOVE:
                    unit = self.newcomer(first_width, uncovered_errors)
                else:
                    votes_for_rare = weights[place] > 0
                    is_own = inside[:, place] & (self.is_rare == votes_for_rare)
                    unit = self.mutant(units[place], action, is_own)
                trial = hidden.copy()
                trial[:, place] = _activations(self.x, unit[None])[:, 0]
                _, _, trial_loss = self.trained(trial)
                if action == _REMOVE or trial_loss < loss:
                    units[place] = unit
                    hidden = trial
                    loss = trial_loss


class CO2RBFN(MarginClassifier):
    """In the style of CO2RBFN (Pérez-Godoy et al. 2010): a radial basis network whose units evolve as a population.

    The output weights are the exact least-squares ones, with the classes weighted equally. Simple odds stand in for
    the fuzzy rules. The network with the best balanced accuracy is kept, once 50 generations bring no better one.

    Parameters
    ----------
    units : int, default=5
        The number of Gaussian units, at least 2.
    generations : int, default=200
        The most generations that are bred.
    random_state : int or None, default=None
        Seeds the first units and the search.

    Attributes
    ----------
    units_ : ndarray of shape (units, n_features + 1)
        Each unit's centre, followed by its width.
    weights_ : ndarray of shape (units + 1,)
        The output weights, with the intercept last.
    fitness_ : float
        The network's balanced accuracy on the training rows.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
    """

    def __init__(self, units: int = 5, generations: int = 200, random_state: int | None = None):
        self.units = units
        self.generations = generations
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        if self.units < 2:
            raise ValueError("units must be at least 2.")
        search = _Search(x, is_rare, rng)
        first_units = search.first_units(self.units)
        found = evolve(search.generations(first_units), generations=self.generations, patience=_PATIENCE)
        self.units_ = found.best
        self.fitness_ = found.score
        self.weights_, _, _ = search.trained(_activations(x, self.units_))
        self.notes_ += found.notes

    def _margin(self, x: Matrix) -> Floats:
        return _activations(x, self.units_) @ self.weights_[:-1] + self.weights_[-1]
