"""The Gibbs samplers and MC-CCR, and the bins that the former rest on."""

from itertools import combinations

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import mutual_info_score

from rarity_core.estimators.other.mc_ccr import MCCCR
from rarity_core.estimators.sampling.racog import RACOG, WRACOG, chow_liu
from rarity_core.estimators.shared.bins import binned, cut_points
from tests.helpers import blobs

FRAME = blobs(20, 100)
X, Y = FRAME.drop(columns="y").to_numpy(), FRAME.y.to_numpy()


def test_cuts_lie_between_observed_values_and_respect_ties():
    x = np.c_[np.arange(8.0), np.ones(8), [0, 0, 0, 0, 0, 1, 2, 9], [0, 1, 2, 3, 9, 9, 9, 9]]
    cuts = cut_points(x, 4)
    assert [points.tolist() for points in cuts] == [[1.5, 3.5, 5.5], [], [0.5, 1.5, 5.5], [1.5, 6]]
    assert binned(np.array([[1.5, 7, 1.6, 99]]), cuts).tolist() == [[0, 0, 2, 2]]


def test_the_tree_is_the_spanning_tree_of_most_information():
    rng = np.random.default_rng(0)
    codes = (rng.normal(size=(200, 6)) @ rng.normal(size=(6, 6))).round().clip(-2, 2).astype(int) + 2
    costs = np.zeros((6, 6))
    for pair in combinations(range(6), 2):
        costs[pair] = -mutual_info_score(*codes[:, pair].T)
    assert set(map(frozenset, chow_liu(codes))) == set(map(frozenset, np.argwhere(minimum_spanning_tree(costs))))


def test_racog_recombines_observed_values_and_keeps_twin_features_equal():
    x = np.random.default_rng(0).choice([0.0, 1, 5], (120, 4))[:, [0, 1, 2, 3, 0]]
    x[Y == 0] += 0.5
    rows, labels = RACOG(random_state=0).fit_resample(x, Y)
    new = rows[120:]
    assert (rows[:120] == x).all() and labels[120:].tolist() == [1] * 80
    assert set(new.ravel()) == {0, 1, 5} and (new[:, 0] == new[:, 4]).all()
    assert set(map(tuple, new)) - set(map(tuple, x))


def test_racog_s_chains_keep_the_joint_distribution_of_two_features():
    rare = np.repeat([[0.0, 0], [0, 1], [1, 0], [1, 1]], [50, 20, 5, 25], axis=0)
    x, y = np.vstack((rare, np.zeros((4100, 2)))), np.repeat([1, 0], [100, 4100])
    new = RACOG(lag=3, random_state=0).fit_resample(x, y)[0][4200:]
    assert np.unique(new, axis=0, return_counts=True)[1] / 4000 == pytest.approx([0.5, 0.2, 0.05, 0.25], abs=0.03)


@pytest.mark.parametrize(("answer", "added", "codes"), [(1, 0, ["nothing_missed"]), (0, 14 * 10, [])])
def test_wracog_adds_only_what_the_model_misses_and_stops_once_settled(answer, added, codes):
    sampler = WRACOG(DummyClassifier(strategy="constant", constant=answer), random_state=0)
    rows, labels = sampler.fit_resample(X, Y)
    assert (rows[:120] == X).all() and labels[120:].tolist() == [1] * added
    assert sampler.sensitivities_ == [answer] * 10 and [note.code for note in sampler.notes_] == codes


def test_wracog_refits_and_says_when_its_rounds_run_out():
    sampler = WRACOG(LogisticRegression(), rounds=9, random_state=0)
    sampler.fit_resample(X, Y)
    assert sampler.sensitivities_[-1] > sampler.sensitivities_[0]
    assert [note.code for note in sampler.notes_] == ["budget_reached"]


def test_a_sphere_pushes_the_common_rows_inside_it_to_its_surface():
    x = np.array([[0.5], [0], [5]])
    rows, labels = MCCCR(energy=1, random_state=0).fit_resample(x, [0, 1, 0])
    assert rows[:3, 0].tolist() == [0.75, 0, 5] and 0 < abs(rows[3, 0]) < 0.75
    assert labels == [0, 1, 0, 1] and x[0, 0] == 0.5


def test_a_sphere_half_as_wide_gets_twice_the_new_rows():
    x = np.array([0, 100, 0, *range(200, 231)], dtype=float)[:, None]  # the radii are 0.5 and 1
    rows = MCCCR(energy=1, random_state=0).fit_resample(x, [1, 1, *[0] * 32])[0][:, 0]
    assert abs(rows[2]) == 0.5
    assert (np.sum(abs(rows[34:]) < 0.5), np.sum(abs(rows[34:] - 100) < 1)) == (20, 10)


def test_mc_ccr_fills_every_class_and_never_moves_the_smallest():
    x, y = np.random.default_rng(0).normal(size=(100, 2)), np.repeat(["b", "c", "a"], [30, 60, 10])
    sampler = MCCCR(energy=1, random_state=0)
    rows, labels = sampler.fit_resample(x, y)
    assert (labels[:100] == y).all() and np.unique(labels, return_counts=True)[1].tolist() == [60] * 3
    assert set(y[(rows[:100] != x).any(axis=1)]) == {"b", "c"} and not sampler.notes_
    sampler.set_params(energy=1e-6).fit_resample(x, y)
    assert [note.code for note in sampler.notes_] == ["nothing_moved"]
