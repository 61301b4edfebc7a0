"""Rules found by genetic search: over all the rows, or inside a tree's small leaves."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import entr
from sklearn.tree import DecisionTreeClassifier

from rarity_core.estimators.search.brute import best_match, elementary_tests, laplace
from rarity_core.estimators.shared.base import MarginClassifier, Mask, Matrix, Random, RiskClassifier, seeded
from rarity_core.estimators.shared.conditions import Condition, Rule, coverage, leaf_rules, rule_of
from rarity_core.estimators.shared.genetic_search import (
    Found,
    Generation,
    Genomes,
    crossed,
    evolve,
    generational,
    tournament,
)
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note

_BINS = 20
_CYCLE = 100  # steps in which beta goes from 1 to 0 and back
_BROOD = 4
MOST_LEAVES = 200


def _packed(mask: Mask) -> Any:
    return np.packbits(np.pad(mask, (0, -len(mask) % 64))).view(np.uint64)


def _count(bits: Any) -> Any:
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)


class _Niches:
    """A population of rules that share their fitness. A gene is a test's place, and place 0 is no test."""

    def __init__(self, x: Matrix, is_rare: Mask, rng: Random):
        self.tests, self.rng, self.rare_rows = [Condition(0), *elementary_tests(x, _BINS)], rng, is_rare.sum()
        parts = np.asfortranarray(x[is_rare]), np.asfortranarray(x[~is_rare])
        self.bits = [np.array([_packed(test.holds(part)) for test in self.tests]) for part in parts]

    def rule(self, genome: Genomes) -> Rule:
        return rule_of(self.tests[gene] for gene in genome if gene)

    def _covered(self, genomes: Genomes) -> list[Any]:
        """The rare rows and the common rows that each rule covers, as bits."""
        return [np.bitwise_and.reduce(bits[genomes], axis=1) for bits in self.bits]

    def _drawn(self, shape: tuple[int, ...]) -> Genomes:
        return self.rng.integers(len(self.tests), size=shape) * (self.rng.random(shape) < 0.6)

    def _mutated(self, genomes: Genomes) -> Genomes:
        luck = self.rng.random(genomes.shape)
        shifted = (genomes + self.rng.integers(-2, 3, genomes.shape)).clip(0, len(self.tests) - 1)
        return np.where(
            luck < 0.15, self._drawn(genomes.shape), np.where((luck > 0.7) & (genomes > 0), shifted, genomes)
        )

    def ordered(self, genomes: Genomes) -> tuple[list[int], Floats]:
        """The rules, each the most precise on the rows that those before it left, and the F1 of every prefix."""
        (rare, common), order, scores, found, flagged = self._covered(genomes), [], [], 0, 0
        while (hits := _count(rare)).any():
            covered = hits + _count(common)
            best = int((laplace(hits, covered) * (hits > 0)).argmax())
            found, flagged = found + hits[best], flagged + covered[best]
            rare, common = rare & ~rare[best], common & ~common[best]
            order.append(best)
            scores.append(2 * found / (flagged + self.rare_rows))
        return order, np.array(scores)

    def cycles(self, shape: tuple[int, int], steps: int) -> Iterator[Generation]:
        """After each cycle of beta, the whole population as one individual, scored by its best list of rules."""
        genomes = self._drawn(shape)
        rare, common = self._covered(genomes)
        hits, false, both = _count(rare), _count(common), _count(rare[:, None] & rare)
        while True:
            yield Generation(genomes[None].copy(), np.array([self.ordered(genomes)[1].max(initial=0)]))
            for beta in np.abs(np.linspace(-1, 1, steps)):
                alike = both / np.maximum(hits[:, None] + hits - both, 1)
                fitness = (1 + beta**2) * hits / np.maximum(beta**2 * self.rare_rows + hits + false, 1)
                shared = fitness / np.maximum((alike * alike * alike).sum(axis=1), 1)
                weak = shared.argsort(kind="stable")[: min(_BROOD, max(1, len(genomes) // 3))]
                mothers, fathers = genomes[tournament(shared, 2 * len(weak), self.rng).reshape(2, -1)]
                genomes[weak] = self._mutated(crossed(mothers, fathers, 0.5, self.rng))
                rare[weak], common = self._covered(genomes[weak])
                hits[weak], false[weak], both[weak] = (
                    _count(rare[weak]),
                    _count(common),
                    _count(rare[weak, None] & rare),
                )
                both[:, weak] = both[weak].T


class GeneticRules(MarginClassifier):
    """Evolve rules for the rare class by their F-measure, shared among rules that cover the same rare rows.

    `rules_` is the list with the best F1, and flags a row. The rest of the population only ranks the unflagged rows.
    """

    def __init__(
        self, population: int = 100, steps: int = 2000, max_conditions: int = 4, random_state: int | None = None
    ):
        self.population = population
        self.steps = steps
        self.max_conditions = max_conditions
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        niches, cycle = _Niches(x, is_rare, rng), min(_CYCLE, max(1, self.steps // 5))
        found = evolve(niches.cycles((self.population, self.max_conditions), cycle), self.steps // cycle, patience=6)
        order, scores = niches.ordered(found.best)
        kept = scores.argmax() + 1 if order else 0
        order += [place for place in range(self.population) if place not in order]
        self._listed = [niches.rule(found.best[place]) for place in order]
        covers = coverage(self._listed, x)
        self._values = laplace(covers[:, is_rare].sum(axis=1), covers.sum(axis=1)) - (np.arange(len(order)) >= kept)
        self.rules_ = self._listed[:kept]
        self.notes_ += found.notes
        if len(niches.tests) == 1:
            self.notes_.append(Note("no_rules", "found no rule, and gave every row the same score"))

    def _margin(self, x: Matrix) -> Floats:
        return best_match(self._listed, self._values, x, -1)


@dataclass(frozen=True)
class LeafRule:
    rule: Rule  # to be read inside its leaf
    fitness: float
    risk: float


def _entropy(hits: Any, rows: Any) -> Any:
    """Of all the rows together, in nats."""
    return entr(hits) + entr(rows - hits) - entr(rows)


class TreeGenetic(RiskClassifier):
    """A tree whose leaves of at most `small` rows, if they hold both classes, get an evolved rule for each.

    `leaf_rules_` maps each such leaf to its rules, the fittest first. Fitness is sensitivity times specificity.
    """

    def __init__(self, small: int = 10, population: int = 200, generations: int = 50, random_state: int | None = None):
        self.small = small
        self.population = population
        self.generations = generations
        self.random_state = random_state

    def _evolved(self, tests: list[Condition], x: Matrix, wanted: Mask, rng: Random) -> Found:
        """A gene, one for each feature, is the place of a test on it and whether that is switched on."""
        holds = np.array([test.holds(x) for test in tests])
        _, starts, options = np.unique([test.column for test in tests], return_index=True, return_counts=True)
        hits, covered, whole = holds[:, wanted].sum(axis=1), holds.sum(axis=1), _entropy(wanted.sum(), len(x))
        gains = 1 - (_entropy(hits, covered) + _entropy(wanted.sum() - hits, len(x) - covered)) / whole

        def drawn(count: int) -> Genomes:
            luck = rng.random((2, count, len(starts)))
            return np.stack((starts + luck[0] * options, luck[1] < 2 / (len(starts) + 1)), axis=-1).astype(int)

        def fitness(genomes: Genomes) -> Floats:
            covers = (holds[genomes[..., 0]] | (genomes[..., 1:] == 0)).all(axis=1)
            return covers[:, wanted].mean(axis=1) * (~covers[:, ~wanted]).mean(axis=1)

        def mutate(genomes: Genomes, rng: Random) -> Genomes:
            genomes = np.where(rng.random((*genomes.shape[:2], 1)) < 0.01, drawn(len(genomes)), genomes)
            genomes[..., 1] *= rng.random(genomes.shape[:2]) > 0.2 * (1 - gains[genomes[..., 0]])
            return genomes

        return evolve(generational(drawn(self.population), fitness, mutate, rng), self.generations, patience=10)

    def _refined(self, path: Rule, x: Matrix, is_rare: Mask, rng: Random) -> Iterator[LeafRule]:
        used = {condition.column for condition in path.conditions}
        tests = [test for test in elementary_tests(x, _BINS) if test.column not in used]
        for for_rare in (True, False) if tests else ():
            found = self._evolved(tests, x, is_rare == for_rare, rng)
            self.notes_ += [note for note in found.notes if note not in self.notes_]
            if found.score > 0:
                rule = rule_of((tests[place] for place, on in found.best if on), for_rare)
                inside = is_rare[rule.covers(x)]
                yield LeafRule(rule, found.score, laplace(inside.sum(), len(inside)))

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        tree = seeded(DecisionTreeClassifier(criterion="entropy", min_samples_leaf=5), rng).fit(x, is_rare)
        leaves, paths = tree.apply(x), leaf_rules(tree)
        hits, sizes = np.bincount(leaves, is_rare), np.bincount(leaves)
        mixed = np.flatnonzero((sizes <= self.small) & (hits > 0) & (hits < sizes))
        if len(mixed) > MOST_LEAVES:
            mixed = mixed[np.argsort(-hits[mixed] * (sizes - hits)[mixed], kind="stable")[:MOST_LEAVES]]
            self.notes_.append(Note("budget_reached", f"evolved rules for only {MOST_LEAVES} of its small leaves"))
        self.decision_tree_, self._risks = tree, laplace(hits, sizes)
        self.leaf_rules_: dict[int, list[LeafRule]] = {}
        listed = [(rule, sizes[leaf]) for leaf, rule in paths.items()]
        for leaf in mixed.tolist():
            rows = leaves == leaf
            found = sorted(self._refined(paths[leaf], x[rows], is_rare[rows], rng), key=lambda item: -item.fitness)
            self.leaf_rules_[leaf] = found
            for rule in (item.rule for item in found):
                whole = rule_of(paths[leaf].conditions + rule.conditions, rule.for_rare)
                listed.append((whole, rule.covers(x[rows]).sum()))
        self.rules_ = [rule for rule, _ in sorted(listed, key=lambda item: (not item[0].for_rare, -item[1]))]
        if not any(self.leaf_rules_.values()):
            self.notes_.append(Note("plain_tree", "found no small leaf to refine, and was a plain tree"))

    def _risk(self, x: Matrix) -> Floats:
        leaves = self.decision_tree_.apply(x)
        risks = self._risks[leaves]
        for leaf, found in self.leaf_rules_.items():
            rows = np.flatnonzero(leaves == leaf)
            for item in reversed(found):
                risks[rows[item.rule.covers(x[rows])]] = item.risk
        return risks
