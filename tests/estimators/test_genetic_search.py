from itertools import count, islice

import numpy as np
import pytest

from rarity_core.estimators.shared.genetic_search import Generation, chc, crossed, evolve, generational, tournament


def counting_ones(rate):
    rng = np.random.default_rng(0)
    first = rng.random((40, 30)) < 0.2
    return generational(first, lambda bits: bits.sum(axis=1), lambda bits, r: bits ^ (r.random(bits.shape) < rate), rng)


def test_it_finds_one_genome_in_a_billion():
    found = evolve(counting_ones(0.02), generations=200, patience=25)
    assert found.best.all() and found.score == 30 and not found.notes


def test_the_elite_survives_a_mutation_that_destroys_every_child():
    generations = list(islice(counting_ones(0.5), 30))
    assert (np.diff([generation.scores.max() for generation in generations]) >= 0).all()
    assert all(generation.scores.tolist() == generation.genomes.sum(axis=1).tolist() for generation in generations)
    assert generations[-1].genomes.shape == (40, 30)


@pytest.mark.parametrize(("generations", "best", "bred", "codes"), [(3, 3, 3, ["budget_reached"]), (50, 4, 6, [])])
def test_it_says_when_the_budget_ended_the_search(generations, best, bred, codes):
    ages = count()
    found = evolve((Generation(np.array([[age]]), np.array([min(age, 4)])) for age in ages), generations, patience=2)
    assert found.best == [best] and next(ages) == bred + 1 and [note.code for note in found.notes] == codes


def test_a_tournament_of_two_picks_ranks_one_three_and_five_times_in_nine():
    winners = tournament(np.array([0.0, 1, 50]), 20_000, np.random.default_rng(0))
    assert np.bincount(winners) / 20_000 == pytest.approx([1 / 9, 3 / 9, 5 / 9], abs=0.01)


def test_crossover_cuts_once_and_between_genes():
    children = crossed(np.zeros((2000, 3, 2)), np.ones((2000, 3, 2)), 0.8, np.random.default_rng(0))
    assert set(map(tuple, children.sum(axis=2))) == {(0, 0, 0), (0, 0, 2), (0, 2, 2)}
    assert children[:, -1].mean() == pytest.approx(0.8, abs=0.03)


def test_chc_finds_one_genome_in_a_billion_and_counts_its_evaluations():
    rng, broods = np.random.default_rng(0), []

    def ones(bits):
        broods.append(len(bits))
        return bits.sum(axis=1)

    assert evolve(chc(rng.random((20, 30)) < 0.2, ones, rng), generations=99, patience=100).best.all()
    assert 2000 <= sum(broods) < 2020


def test_chc_on_reals_finds_a_point_outside_its_first_population():
    rng, goal = np.random.default_rng(0), np.array([0.9, 0.3, 1.4])
    scheme = chc(rng.random((20, 3)) / 2, lambda genes: -np.abs(genes - goal).sum(axis=1), rng)
    assert evolve(scheme, 200, 50).best == pytest.approx([0.9, 0.3, 1], abs=0.02)


def test_chc_restarts_clones_around_the_best():
    scheme = chc(np.ones((50, 100), dtype=bool), lambda bits: bits.sum(axis=1), np.random.default_rng(0))
    restarted = list(islice(scheme, 2))[-1]
    assert restarted.scores.max() == 100 and np.median(restarted.scores) == pytest.approx(65, abs=4)
