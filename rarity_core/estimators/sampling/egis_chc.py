"""EGIS-CHC: a few boxes around the training rows, selected by evolution."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from rarity_core.estimators.shared.base import Mask, Matrix, Random
from rarity_core.estimators.shared.conditions import Rule, box_rule
from rarity_core.estimators.shared.exemplars import TINY, FromRows, balanced_shares
from rarity_core.estimators.shared.genetic_search import Genomes
from rarity_core.evaluation.sweep import Floats

_FIRST_BOXES = 30  # of each class in a first individual, on average


def _distances(boxes: Any, scaled: Matrix) -> Matrix:
    """A row for each box. Inside it the distance is a hair above 0, and less for a smaller box."""
    distances = np.array([np.linalg.norm(scaled - scaled.clip(low, high), axis=1) for low, high in boxes])
    mean_sides = np.exp(np.log(boxes[:, 1] - boxes[:, 0] + 1e-6).mean(axis=1))
    return np.maximum(distances, TINY * mean_sides[:, None])


def _proposed_boxes(x: Matrix, scaled: Matrix, is_rare: Mask) -> tuple[Any, Mask]:
    """The distinct boxes, the common class's first, and which are for the rare class.

    Each row proposes the box around all the rows that are nearer to it than any of the other class.
    """
    apart = cdist(scaled, scaled)
    to_other_class = np.where(is_rare[:, None] != is_rare, apart, np.inf).min(axis=1, keepdims=True)
    near = apart < to_other_class
    np.fill_diagonal(near, True)
    boxes = np.array([(x[rows].min(axis=0), x[rows].max(axis=0)) for rows in near])
    _, distinct = np.unique(np.column_stack((is_rare, boxes.reshape(len(x), -1))), axis=0, return_index=True)
    return boxes[distinct], is_rare[distinct]


def _ranks(distances: Matrix, for_rare: Mask) -> Any:
    """The rank of each box for each row, with its class in the last bit: one minimum then finds the answer."""
    order = distances.argsort(axis=0, kind="stable")
    ranks = np.empty(order.shape, dtype=np.int16)
    np.put_along_axis(ranks, order, 2 * np.arange(len(order))[:, None] + for_rare[order], axis=0)
    return ranks


def _rules(boxes: Any, for_rare: Mask, x: Matrix) -> list[Rule]:
    """The boxes as rules. A side that reaches the end of a feature's range is left open."""
    lows = np.where(boxes[:, 0] > x.min(axis=0), np.nextafter(boxes[:, 0], -np.inf), -np.inf)
    highs = np.where(boxes[:, 1] < x.max(axis=0), boxes[:, 1], np.inf)
    rules = map(box_rule, lows, highs, for_rare.tolist())
    return sorted(rules, key=lambda rule: (not rule.for_rare, -rule.covers(x).sum()))


class EgisCHC(FromRows):
    """The nearest of a few boxes gives the class. CHC selects them for balanced accuracy and for being few.

    Parameters
    ----------
    population : int, default=50
        The individuals in the search, at least 2.
    evaluations : int, default=10_000
        About the most individuals that the search evaluates.
    accuracy_weight : float, default=0.5
        The share of the fitness that balanced accuracy has. The rest goes to the share of the boxes that is dropped.
    random_state : int or None, default=None
        Seeds the search, and the sample that is taken of more than 2,000 rows.

    Attributes
    ----------
    rules_ : list of Rule
        The selected boxes: the rare class's first, and those that cover more rows before the others.
    fitness_ : float
        The fitness of that selection.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
    """

    def __init__(
        self,
        population: int = 50,
        evaluations: int = 10_000,
        accuracy_weight: float = 0.5,
        random_state: int | None = None,
    ):
        self.population = population
        self.evaluations = evaluations
        self.accuracy_weight = accuracy_weight
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        x, is_rare = self._prepared(x, is_rare, rng)
        scaled = self._scaled(x)
        boxes, for_rare = _proposed_boxes(x, scaled, is_rare)
        ranks = _ranks(_distances(self._scaled(boxes), scaled), for_rare)
        shares = balanced_shares(is_rare)

        def fitness(genomes: Genomes) -> Floats:
            nearest = np.array([ranks[chosen].min(axis=0, initial=2 * len(boxes)) for chosen in genomes])
            flagged = nearest & 1
            accuracy = (flagged == is_rare) @ shares
            dropped = (~genomes).mean(axis=1)
            has_both_classes = genomes[:, for_rare].any(axis=1) & genomes[:, ~for_rare].any(axis=1)
            # The 1 that is added and taken away leaves a selection that lacks a class at -1, below all the others.
            raised = 1 + self.accuracy_weight * accuracy + (1 - self.accuracy_weight) * dropped
            return np.where(has_both_classes, raised, 0) - 1

        # From half of a thousand boxes, the budget would run out long before they were few.
        density_by_class = np.minimum(0.5, _FIRST_BOXES / np.bincount(for_rare))
        first = rng.random((self.population, len(boxes))) < density_by_class[for_rare.astype(int)]
        first[0, [0, -1]] = True  # a box of each class
        chosen = self._searched(first, fitness, rng)
        self._for_rare = for_rare[chosen]
        self._boxes = self._scaled(boxes[chosen])
        self.rules_ = _rules(boxes[chosen], self._for_rare, x)

    def _block_margin(self, z: Matrix) -> Floats:
        distances = _distances(self._boxes, z)
        return distances[~self._for_rare].min(axis=0) - distances[self._for_rare].min(axis=0)
