"""Genetic search. A scheme yields one generation after another without end, and `evolve` decides when to stop."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarity_core.estimators.shared.base import Random
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note

Genomes = NDArray[Any]  # one individual in each row; a gene may have further axes
Fitness = Callable[[Genomes], Floats]  # of all the rows at once; higher is better
Mutation = Callable[[Genomes, Random], Genomes]

_SAME = 0.05  # to CHC, real genes this close do not differ
_RESTART = 0.35  # the share of genes that a restart of CHC changes


@dataclass(frozen=True, eq=False)
class Generation:
    genomes: Genomes
    scores: Floats


@dataclass(frozen=True, eq=False)
class Found:
    best: Genomes
    score: float
    out_of_budget: bool

    @property
    def notes(self) -> list[Note]:
        if self.out_of_budget:
            return [Note("budget_reached", "used all its generations before the search had settled")]
        return []


def evolve(scheme: Iterator[Generation], generations: int, patience: int) -> Found:
    """The first of the fittest, once `patience` generations in a row bring nothing better or `generations` are bred."""
    first = next(scheme)
    best = first.genomes[first.scores.argmax()]
    score = first.scores.max()
    idle = 0
    for generation in islice(scheme, generations):
        idle += 1
        if generation.scores.max() > score:
            best = generation.genomes[generation.scores.argmax()]
            score = generation.scores.max()
            idle = 0
        if idle >= patience:
            break
    return Found(best, float(score), out_of_budget=idle < patience)


def tournament(scores: Floats, count: int, rng: Random) -> NDArray[np.intp]:
    """The places of `count` winners, each the fitter of two drawn at random."""
    one, other = rng.integers(len(scores), size=(2, count))
    return np.where(scores[one] >= scores[other], one, other)


def crossed(mothers: Genomes, fathers: Genomes, rate: float, rng: Random) -> Genomes:
    """One-point crossover for a share `rate` of the pairs. The other children copy their mothers."""
    count, genes = mothers.shape[:2]
    is_crossed = rng.random(count) < rate
    cuts = np.where(is_crossed, rng.integers(1, max(genes, 2), size=count), genes)
    tails = np.arange(genes) >= cuts[:, None]
    children = mothers.copy()
    children[tails] = fathers[tails]
    return children


def generational(
    genomes: Genomes, fitness: Fitness, mutate: Mutation, rng: Random, crossover: float = 0.8
) -> Iterator[Generation]:
    """The fittest individual lives on, and children of tournament winners replace all the rest."""
    scores = fitness(genomes)
    n_children = len(genomes) - 1
    while True:
        yield Generation(genomes, scores)
        mothers = genomes[tournament(scores, n_children, rng)]
        fathers = genomes[tournament(scores, n_children, rng)]
        children = mutate(crossed(mothers, fathers, crossover, rng), rng)
        elite = [scores.argmax()]
        genomes = np.concatenate((genomes[elite], children))
        scores = np.concatenate((scores[elite], fitness(children)))


def _differing(mothers: Genomes, fathers: Genomes) -> Genomes:
    if mothers.dtype == bool:
        return mothers != fathers
    return np.abs(mothers - fathers) > _SAME


def _mated(mothers: Genomes, fathers: Genomes, rng: Random) -> Genomes:
    """Two children for each pair: bits swap half of the time, and reals fall around their parents' (BLX-0.5)."""
    if mothers.dtype == bool:
        swapped = (mothers ^ fathers) & (rng.random(mothers.shape) < 0.5)
        return np.concatenate((mothers ^ swapped, fathers ^ swapped))
    steps = rng.uniform(-0.5, 1.5, size=(2, *mothers.shape))
    return np.concatenate(mothers + steps * (fathers - mothers)).clip(0, 1)


def _restarted(elite: Genomes, count: int, rng: Random) -> Genomes:
    """`count` copies of the one row of `elite`, each with some of its bits flipped or its reals drawn again."""
    shape = (count, elite.shape[1])
    fresh = rng.random(shape)
    is_changed = rng.random(shape) < _RESTART
    replacements = ~elite if elite.dtype == bool else fresh
    return np.where(is_changed, replacements, elite)


def chc(genomes: Genomes, fitness: Fitness, rng: Random) -> Iterator[Generation]:
    """Eshelman's CHC, on bits or on reals from 0 to 1. Only unlike parents mate, and a converged search restarts.

    Broods vary in size, so a generation is yielded whenever as many have been evaluated as there are individuals.
    """
    count, genes = genomes.shape
    scores = fitness(genomes)
    if count < 2:
        raise ValueError("The population must be at least 2.")
    spent = count
    threshold = genes / 4
    while True:
        if spent >= count:
            spent -= count
            yield Generation(genomes, scores)
        paired = rng.permutation(count)[: count // 2 * 2]
        mothers, fathers = genomes[paired.reshape(2, -1)]
        distances = _differing(mothers, fathers).sum(axis=1) / 2
        # Rounds in which no pair could mate would only lower the threshold, so they are skipped.
        threshold = min(threshold, distances.max() - 0.5)
        if threshold < 0:
            elite = [scores.argmax()]
            genomes = genomes[elite]
            scores = scores[elite]
            children = _restarted(genomes, count - 1, rng)
            threshold = genes / 4
        else:
            are_unlike = distances > threshold
            children = _mated(mothers[are_unlike], fathers[are_unlike], rng)
        spent += len(children)
        pooled_scores = np.concatenate((scores, fitness(children)))
        kept = np.argsort(-pooled_scores, kind="stable")[:count]
        no_child_survives = (kept < len(genomes)).all()
        if no_child_survives:
            threshold -= 1
        genomes = np.concatenate((genomes, children))[kept]
        scores = pooled_scores[kept]
