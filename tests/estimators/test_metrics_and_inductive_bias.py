"""The F-measure classifier, and the trees that distrust their small leaves."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.metrics import f1_score, fbeta_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import minmax_scale, scale

from rarity_core.estimators.inductive_bias.specific_bias import SpecificBiasTree
from rarity_core.estimators.inductive_bias.tree_neighbours import TreeNeighbours
from rarity_core.estimators.metrics.f_measure import OptimalFMeasure
from rarity_core.estimators.metrics.quinlan_tree import QuinlanTree
from rarity_core.estimators.shared.conditions import coverage, leaf_rules


def gaussians(rare, common, columns=3, gap=1.0, seed=0):
    y = np.repeat([1, 0], [rare, common])
    return np.random.default_rng(seed).normal(size=(len(y), columns)) + gap * y[:, None], y


def test_the_best_region_is_cut_at_half_its_f1_and_beats_a_cut_at_one_half():
    model = OptimalFMeasure(max_kernels=2000, random_state=0).fit(*gaussians(300, 6000, 1, 1.8))
    x, y = gaussians(1000, 20000, 1, 1.8, seed=1)
    margins = model.decision_function(x)
    assert model.threshold_ == pytest.approx(f1_score(y, margins > 0) / 2, abs=0.07)
    assert f1_score(y, margins > 0) > f1_score(y, margins + model.cut_ > 0) + 0.05
    assert [note.code for note in model.notes_] == ["budget_reached"]


@pytest.mark.parametrize("beta", [0.5, 3])
def test_the_threshold_is_the_best_with_each_row_left_out(beta):
    x, y = gaussians(20, 80)
    model = OptimalFMeasure(beta).fit(x, y)
    kernels = np.exp(-cdist(scale(x), scale(x), "sqeuclidean") / (2 * 100 ** (-2 / 7)))
    assert expit(model.decision_function(x) + model.cut_) == pytest.approx(kernels @ y / kernels.sum(axis=1))
    np.fill_diagonal(kernels, 0)
    risks = kernels @ y / kernels.sum(axis=1)
    best = max(fbeta_score(y, risks >= cut, beta=beta) for cut in risks[y == 1])
    assert fbeta_score(y, risks > model.threshold_, beta=beta) == pytest.approx(best)


def test_a_leaf_s_risk_leans_on_the_rows_that_break_at_most_one_condition():
    x, y = gaussians(40, 260)
    model = QuinlanTree(random_state=0).fit(x, y)
    by_counts = {}
    for rule in leaf_rules(model.decision_tree_).values():
        broken = sum(~condition.holds(x) for condition in rule.conditions)
        inside, risk = y[broken == 0], model.predict_proba(x[broken == 0])[0, 1]
        assert risk == pytest.approx((inside.sum() + 2 * y[broken <= 1].mean()) / (len(inside) + 2))
        by_counts.setdefault((len(inside), inside.sum()), set()).add(risk)
    assert max(map(len, by_counts.values())) > 1  # Laplace would tie these


def test_a_small_leaf_shrinks_to_the_box_around_its_rows():
    common = np.column_stack((np.linspace(0, 5, 21), np.arange(21) % 7, np.arange(21) % 2))
    x, y = np.vstack((common, [[10, 1, 1], [11, 4, 1], [12, 5, 1]])), np.repeat([0, 1], [21, 3])
    queries = [[11, 3, 1], [20, 3, 1], [11, 6, 1], [11, 3, 0], [-50, 50, 0]]
    model = SpecificBiasTree().fit(x, y)
    assert model.predict_proba(queries)[:, 1] == pytest.approx([4 / 5, 3 / 24, 3 / 24, 3 / 24, 1 / 23])
    assert (model.predict(x) == y).all() and (coverage(model.rules_, x) == [y == 1, y == 0]).all()
    assert model.rules_[0].covers(np.array(queries)).tolist() == [True, False, False, False, False]
    assert SpecificBiasTree(small=0).fit(x, y).predict(queries).tolist() == [1, 1, 1, 1, 0]
    # Only the first column's range shuts out three quarters of the common rows.
    assert SpecificBiasTree(selectivity=0.25).fit(x, y).predict(queries).tolist() == [1, 0, 1, 1, 0]


@pytest.mark.parametrize("small", [0, 5, 300])
def test_the_nearest_row_answers_in_small_leaves_and_the_tree_in_the_rest(small):
    (x, y), queries = gaussians(40, 260), gaussians(200, 200, seed=1)[0]
    model = TreeNeighbours(small, random_state=0).fit(x, y)
    tree = model.decision_tree_
    nearest = KNeighborsClassifier(1).fit(minmax_scale(x), y).predict((queries - x.min(axis=0)) / np.ptp(x, axis=0))
    is_small = np.bincount(tree.apply(x))[tree.apply(queries)] <= small
    assert (nearest != tree.predict(queries)).sum() > 20
    assert (model.predict(queries) == np.where(is_small, nearest, tree.predict(queries))).all()


def test_information_gain_keeps_noise_out_of_the_distances():
    x, y = gaussians(200, 600, 30, np.eye(30)[0] * 3)
    plain, weighted = (TreeNeighbours(800, flag).fit(x[::2], y[::2]).predict(x[1::2]) for flag in (False, True))
    assert f1_score(y[1::2], weighted) > f1_score(y[1::2], plain) + 0.1
