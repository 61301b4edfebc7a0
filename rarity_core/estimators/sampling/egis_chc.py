"""EGIS-CHC: a few boxes around the training rows, selected by evolution."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from rarity_core.estimators.shared.base import Mask, Matrix, Random
from rarity_core.estimators.shared.conditions import box_rule
from rarity_core.estimators.shared.exemplars import TINY, FromRows, balanced_shares
from rarity_core.estimators.shared.genetic_search import Genomes
from rarity_core.evaluation.sweep import Floats

_FIRST_BOXES = 30  # of each class in a first individual, on average


def _distances(boxes: Any, z: Matrix) -> Matrix:
    """A row for each box. Inside it the distance is a hair above 0, and less for a smaller box."""
    found = np.array([np.linalg.norm(z - z.clip(low, high), axis=1) for low, high in boxes])
    sides = np.exp(np.log(boxes[:, 1] - boxes[:, 0] + 1e-6).mean(axis=1))
    return np.maximum(found, TINY * sides[:, None])


class EgisCHC(FromRows):
    """The nearest of a few boxes gives the class. CHC selects them for balanced accuracy and for being few.

    `accuracy_weight` is the share of the fitness that accuracy has. `rules_` holds the boxes.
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
        z = self._scaled(x)
        apart = cdist(z, z)
        near = apart < np.where(is_rare[:, None] != is_rare, apart, np.inf).min(axis=1, keepdims=True)
        np.fill_diagonal(near, True)
        boxes = np.array([(x[rows].min(axis=0), x[rows].max(axis=0)) for rows in near])
        _, distinct = np.unique(np.column_stack((is_rare, boxes.reshape(len(x), -1))), axis=0, return_index=True)
        boxes, for_rare, shares = boxes[distinct], is_rare[distinct], balanced_shares(is_rare)
        # The rank of each box for each row, with its class in the last bit: one minimum then finds the answer.
        order = _distances(self._scaled(boxes), z).argsort(axis=0, kind="stable")
        ranks = np.empty(order.shape, dtype=np.int16)
        np.put_along_axis(ranks, order, 2 * np.arange(len(boxes))[:, None] + for_rare[order], axis=0)

        def fitness(genomes: Genomes) -> Floats:
            answers = np.array([ranks[chosen].min(axis=0, initial=2 * len(boxes)) & 1 for chosen in genomes])
            weight, has_both = (
                self.accuracy_weight,
                genomes[:, for_rare].any(axis=1) & genomes[:, ~for_rare].any(axis=1),
            )
            return (
                has_both * (1 + weight * ((answers == is_rare) @ shares) + (1 - weight) * (~genomes).mean(axis=1)) - 1
            )

        # From half of a thousand boxes, the budget would run out long before they were few.
        density = np.minimum(0.5, _FIRST_BOXES / np.bincount(for_rare))[for_rare.astype(int)]
        first = rng.random((self.population, len(boxes))) < density
        first[0, [0, -1]] = True  # a box of each class
        chosen = self._searched(first, fitness, rng)
        boxes, self._for_rare = boxes[chosen], for_rare[chosen]
        self._boxes = self._scaled(boxes)
        lows = np.where(boxes[:, 0] > x.min(axis=0), np.nextafter(boxes[:, 0], -np.inf), -np.inf)
        highs = np.where(boxes[:, 1] < x.max(axis=0), boxes[:, 1], np.inf)
        rules = map(box_rule, lows, highs, self._for_rare.tolist())
        self.rules_ = sorted(rules, key=lambda rule: (not rule.for_rare, -rule.covers(x).sum()))

    def _block_margin(self, z: Matrix) -> Floats:
        distances = _distances(self._boxes, z)
        return distances[~self._for_rare].min(axis=0) - distances[self._for_rare].min(axis=0)
