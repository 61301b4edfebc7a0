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
        self.tests = [Condition(0), *elementary_tests(x, _BINS)]
        self.rng = rng
        self.n_rare = is_rare.sum()
        self.rare_bits = self._passes(x[is_rare])
        self.common_bits = self._passes(x[~is_rare])

    def _passes(self, x: Matrix) -> Any:
        """The rows that pass each test, as bits."""
        x = np.asfortranarray(x)
        return np.array([_packed(test.holds(x)) for test in self.tests])

    def rule(self, genome: Genomes) -> Rule:
        return rule_of(self.tests[gene] for gene in genome if gene)

    def _covered(self, genomes: Genomes) -> tuple[Any, Any]:
        """The rare rows and the common rows that each rule covers, as bits."""
        rare = np.bitwise_and.reduce(self.rare_bits[genomes], axis=1)
        common = np.bitwise_and.reduce(self.common_bits[genomes], axis=1)
        return rare, common

    def _drawn(self, shape: tuple[int, ...]) -> Genomes:
        genes = self.rng.integers(len(self.tests), size=shape)
        is_used = self.rng.random(shape) < 0.6
        return np.where(is_used, genes, 0)

    def _mutated(self, genomes: Genomes) -> Genomes:
        """Some genes are drawn afresh, and some tests shift to a nearby cut."""
        luck = self.rng.random(genomes.shape)
        shifted = (genomes + self.rng.integers(-2, 3, genomes.shape)).clip(0, len(self.tests) - 1)
        fresh = self._drawn(genomes.shape)
        genomes = np.where((luck > 0.7) & (genomes > 0), shifted, genomes)
        return np.where(luck < 0.15, fresh, genomes)

    def ordered(self, genomes: Genomes) -> tuple[list[int], Floats]:
        """The rules, each the most precise on the rows that those before it left, and the F1 of every prefix."""
        rare, common = self._covered(genomes)
        order = []
        scores = []
        found = 0
        flagged = 0
        while rare.any():
            hits = _count(rare)
            covered = hits + _count(common)
            precisions = np.where(hits > 0, laplace(hits, covered), 0)
            best = int(precisions.argmax())
            found += hits[best]
            flagged += covered[best]
            rare = rare & ~rare[best]
            common = common & ~common[best]
            order.append(best)
            scores.append(2 * found / (flagged + self.n_rare))
        return order, np.array(scores)

    def _shared_fitness(self, hits: Any, false_alarms: Any, joint_hits: Any, beta: float) -> Floats:
        """Each rule's Fβ, divided among the rules that cover much the same rare rows."""
        f_measure = (1 + beta**2) * hits / np.maximum(beta**2 * self.n_rare + hits + false_alarms, 1)
        jaccard = joint_hits / np.maximum(hits[:, None] + hits - joint_hits, 1)
        crowding = (jaccard * jaccard * jaccard).sum(axis=1)
        return f_measure / np.maximum(crowding, 1)

    def cycles(self, shape: tuple[int, int], steps: int) -> Iterator[Generation]:
        """After each cycle of beta, the whole population as one individual, scored by its best list of rules."""
        genomes = self._drawn(shape)
        brood = min(_BROOD, max(1, len(genomes) // 3))
        rare, common = self._covered(genomes)
        hits = _count(rare)
        false_alarms = _count(common)
        joint_hits = _count(rare[:, None] & rare)  # of each pair of rules
        while True:
            _, scores = self.ordered(genomes)
            yield Generation(genomes=genomes[None].copy(), scores=np.array([scores.max(initial=0)]))
            for beta in np.abs(np.linspace(-1, 1, steps)):
                fitness = self._shared_fitness(hits, false_alarms, joint_hits, beta)
                weak = fitness.argsort(kind="stable")[:brood]
                parents = tournament(fitness, 2 * len(weak), self.rng)
                mothers, fathers = genomes[parents.reshape(2, -1)]
                genomes[weak] = self._mutated(crossed(mothers, fathers, rate=0.5, rng=self.rng))

                # Only the counts of the replaced rules have changed.
                rare[weak], common[weak] = self._covered(genomes[weak])
                hits[weak] = _count(rare[weak])
                false_alarms[weak] = _count(common[weak])
                joint_hits[weak] = _count(rare[weak, None] & rare)
                joint_hits[:, weak] = joint_hits[weak].T


class GeneticRules(MarginClassifier):
    """Evolve rules for the rare class by their F-measure, shared among rules that cover the same rare rows.

    `rules_` is the list with the best F1, and flags a row. The rest of the population only ranks the unflagged rows.

    Parameters
    ----------
    population : int, default=100
        The number of rules that evolve together.
    steps : int, default=2000
        The most steps of the search. Each replaces up to four of the weakest rules.
    max_conditions : int, default=4
        The most tests in a rule.
    random_state : int or None, default=None
        Seeds the search.

    Attributes
    ----------
    rules_ : list of Rule
        The rules that flag a row, each the most precise on the rows that those before it left.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
    """

    def __init__(
        self, population: int = 100, steps: int = 2000, max_conditions: int = 4, random_state: int | None = None
    ):
        self.population = population
        self.steps = steps
        self.max_conditions = max_conditions
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        niches = _Niches(x, is_rare, rng)
        cycle = min(_CYCLE, max(1, self.steps // 5))
        cycles = niches.cycles(shape=(self.population, self.max_conditions), steps=cycle)
        found = evolve(cycles, generations=self.steps // cycle, patience=6)

        order, scores = niches.ordered(found.best)
        n_kept = scores.argmax() + 1 if order else 0
        order += [place for place in range(self.population) if place not in order]
        self._listed = [niches.rule(found.best[place]) for place in order]
        covers = coverage(self._listed, x)
        self._values = laplace(covers[:, is_rare].sum(axis=1), covers.sum(axis=1))
        self._values[n_kept:] -= 1  # below 0, so that these rules rank a row without flagging it
        self.rules_ = self._listed[:n_kept]
        self.notes_ += found.notes
        if len(niches.tests) == 1:
            self.notes_.append(Note("no_rules", "found no rule, and gave every row the same score"))

    def _margin(self, x: Matrix) -> Floats:
        return best_match(self._listed, self._values, x, otherwise=-1)


@dataclass(frozen=True)
class LeafRule:
    rule: Rule  # to be read inside its leaf
    fitness: float
    risk: float


def _entropy(hits: Any, rows: Any) -> Any:
    """Of all the rows together, in nats."""
    return entr(hits) + entr(rows - hits) - entr(rows)


def _relative_gains(holds: Mask, wanted: Mask) -> Floats:
    """The share of the classes' entropy that each test removes. `holds` has a row for each test."""
    hits = holds[:, wanted].sum(axis=1)
    covered = holds.sum(axis=1)
    inside = _entropy(hits, covered)
    outside = _entropy(wanted.sum() - hits, len(wanted) - covered)
    return 1 - (inside + outside) / _entropy(wanted.sum(), len(wanted))


class TreeGenetic(RiskClassifier):
    """A tree whose small leaves, if they hold both classes, get an evolved rule for each.

    Fitness is sensitivity times specificity.

    Parameters
    ----------
    small : int, default=10
        The most training rows in a leaf that counts as small. The tree leaves at least five in each.
    population : int, default=200
        The individuals in the search for one rule.
    generations : int, default=50
        The most generations of that search. It ends sooner if ten in a row bring nothing better.
    random_state : int or None, default=None
        Seeds the tree and the searches.

    Attributes
    ----------
    decision_tree_ : DecisionTreeClassifier
        The fitted tree.
    leaf_rules_ : dict of int to list of LeafRule
        The evolved rules of each such leaf, the fittest first.
    rules_ : list of Rule
        Every leaf, and every evolved rule joined to its leaf's path: the rare class's first, and then by size.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
    """

    def __init__(self, small: int = 10, population: int = 200, generations: int = 50, random_state: int | None = None):
        self.small = small
        self.population = population
        self.generations = generations
        self.random_state = random_state

    def _evolved(self, tests: list[Condition], x: Matrix, wanted: Mask, rng: Random) -> Found:
        """A gene, one for each feature, is the place of a test on it and whether that is switched on."""
        holds = np.array([test.holds(x) for test in tests])
        gains = _relative_gains(holds, wanted)
        _, starts, options = np.unique([test.column for test in tests], return_index=True, return_counts=True)
        n_genes = len(starts)

        def drawn(count: int) -> Genomes:
            places = starts + rng.random((count, n_genes)) * options
            is_on = rng.random((count, n_genes)) < 2 / (n_genes + 1)
            return np.stack((places, is_on), axis=-1).astype(int)

        def fitness(genomes: Genomes) -> Floats:
            is_off = genomes[..., 1:] == 0
            covers = (holds[genomes[..., 0]] | is_off).all(axis=1)
            sensitivity = covers[:, wanted].mean(axis=1)
            specificity = (~covers[:, ~wanted]).mean(axis=1)
            return sensitivity * specificity

        def mutate(genomes: Genomes, rng: Random) -> Genomes:
            """A few genes are drawn afresh, and a test is the likelier to be switched off the less it gains."""
            shape = (len(genomes), n_genes)
            is_redrawn = rng.random(shape) < 0.01
            genomes = np.where(is_redrawn[..., None], drawn(len(genomes)), genomes)
            is_switched_off = rng.random(shape) <= 0.2 * (1 - gains[genomes[..., 0]])
            genomes[is_switched_off, 1] = 0
            return genomes

        scheme = generational(drawn(self.population), fitness, mutate, rng)
        return evolve(scheme, generations=self.generations, patience=10)

    def _refined(self, path: Rule, x: Matrix, is_rare: Mask, rng: Random) -> list[LeafRule]:
        """Up to one rule for each class, the fittest first, on the columns that the leaf's path does not use."""
        used = {condition.column for condition in path.conditions}
        tests = [test for test in elementary_tests(x, _BINS) if test.column not in used]
        if not tests:
            return []
        refined = []
        for for_rare in (True, False):
            found = self._evolved(tests, x, wanted=is_rare == for_rare, rng=rng)
            self.notes_ += [note for note in found.notes if note not in self.notes_]
            if found.score > 0:
                rule = rule_of((tests[place] for place, is_on in found.best if is_on), for_rare)
                inside = is_rare[rule.covers(x)]
                refined.append(LeafRule(rule, fitness=found.score, risk=laplace(inside.sum(), len(inside))))
        return sorted(refined, key=lambda item: -item.fitness)

    def _leaves_to_refine(self, hits: Any, sizes: Any) -> list[int]:
        """The small leaves that hold both classes, or the most mixed of them if they are too many."""
        mixed = np.flatnonzero((sizes <= self.small) & (hits > 0) & (hits < sizes))
        if len(mixed) > MOST_LEAVES:
            unlike_pairs = hits[mixed] * (sizes[mixed] - hits[mixed])
            mixed = mixed[np.argsort(-unlike_pairs, kind="stable")[:MOST_LEAVES]]
            self.notes_.append(Note("budget_reached", f"evolved rules for only {MOST_LEAVES} of its small leaves"))
        return mixed.tolist()

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=5)
        self.decision_tree_ = seeded(tree, rng).fit(x, is_rare)
        leaves = self.decision_tree_.apply(x)
        paths = leaf_rules(self.decision_tree_)
        hits = np.bincount(leaves, weights=is_rare)
        sizes = np.bincount(leaves)
        self._risks = laplace(hits, sizes)

        self.leaf_rules_: dict[int, list[LeafRule]] = {}
        rules_and_sizes = [(rule, sizes[leaf]) for leaf, rule in paths.items()]
        for leaf in self._leaves_to_refine(hits, sizes):
            rows = leaves == leaf
            self.leaf_rules_[leaf] = self._refined(paths[leaf], x[rows], is_rare[rows], rng)
            for item in self.leaf_rules_[leaf]:
                whole = rule_of(paths[leaf].conditions + item.rule.conditions, item.rule.for_rare)
                rules_and_sizes.append((whole, item.rule.covers(x[rows]).sum()))
        rules_and_sizes.sort(key=lambda pair: (not pair[0].for_rare, -pair[1]))
        self.rules_ = [rule for rule, _ in rules_and_sizes]
        if not any(self.leaf_rules_.values()):
            self.notes_.append(Note("plain_tree", "found no small leaf to refine, and was a plain tree"))

    def _risk(self, x: Matrix) -> Floats:
        leaves = self.decision_tree_.apply(x)
        risks = self._risks[leaves]
        for leaf, found in self.leaf_rules_.items():
            rows = np.flatnonzero(leaves == leaf)
            for item in reversed(found):  # the fittest has the last word
                risks[rows[item.rule.covers(x[rows])]] = item.risk
        return risks
