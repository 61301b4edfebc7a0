"""The evolved network, the ranked map and the clustered ensemble."""

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.metrics import balanced_accuracy_score, pairwise_distances_argmin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from rarity_core.estimators.other.cluster_ensemble import ClusterEnsemble
from rarity_core.estimators.other.co2rbfn import CO2RBFN, faults
from rarity_core.estimators.other.svm_esom import SVMESOM, organised, sensitivities, smoothed
from tests.helpers import blobs


def sample(**sizes):
    frame = blobs(**sizes)
    return frame.drop(columns="y").to_numpy(), frame.y.to_numpy()


def codes(model):
    return [note.code for note in model.notes_]


def test_evolution_keeps_the_number_of_units_and_beats_the_first_network():
    x, y = sample()
    first, short, last = (CO2RBFN(4, generations, 0).fit(x, y) for generations in (0, 3, 1000))
    accuracies = [balanced_accuracy_score(y, model.predict(x)) for model in (first, short, last)]
    assert first.units_.shape == last.units_.shape == (4, 4)
    assert accuracies == sorted(accuracies) and accuracies[2] > accuracies[0] + 0.02
    assert last.fitness_ == pytest.approx(accuracies[2])
    assert (codes(short), codes(last)) == (["budget_reached"], [])


def test_a_unit_s_fault_is_the_mean_of_weakness_error_and_overlap():
    units = np.array([[0.0, 2], [1, 2], [9, 2]])
    inside = np.array([[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 0, 1]], dtype=bool)
    found = faults(units, np.array([1, -2, 4]), inside, np.arange(4) == 1, np.full(4, 0.25))
    assert found == pytest.approx([(0.75 + 0.5 + 0.5) / 3, (0.5 + 1 + 0.5) / 3, 0])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_ranking_drops_noise(kernel):
    x, y = sample(features=2, gap=3)
    noise = np.random.default_rng(1).normal(0, 50, (len(x), 2))
    assert list(SVMESOM(kernel=kernel, epochs=2, random_state=0).fit(np.hstack((noise, x)), y).features_) == [2, 3]


def test_the_rbf_ranking_is_the_derivative_of_the_weights_norm():
    svm = SVC(gamma=0.3).fit(*sample(positives=200, negatives=300, gap=1))
    x, duals = svm.support_vectors_, svm.dual_coef_[0]
    norms = np.array([duals @ rbf_kernel(x * scale, gamma=0.3) @ duals for scale in 1 + 1e-6 * np.eye(4, 3)])
    assert len(x) > 256  # more than one batch
    assert 4 * 0.3 * sensitivities(svm) == pytest.approx(np.abs(norms[:3] - norms[3]) / 1e-6, rel=1e-3)


def test_labels_colour_the_map_but_do_not_shape_it():
    x, y = sample()
    true, shuffled = (SVMESOM(1, epochs=5, random_state=0).fit(x, labels) for labels in (y, np.roll(y, 7)))
    assert (true.weights_ == shuffled.weights_).all() and not np.allclose(true.risks_, shuffled.risks_)


def test_opposite_edges_of_the_map_are_neighbours():
    spike = np.zeros((6, 9))
    spike[0, 0] = 1
    assert smoothed(spike, 1)[[1, 5, 0, 0], [0, 0, 1, 8]] == pytest.approx(np.exp(-0.5))
    weights = organised(sample()[0], (10, 16), 10, np.random.default_rng(0))
    edge, far = (np.linalg.norm(weights[:, 0] - weights[:, column], axis=1).mean() for column in (-1, 8))
    assert edge < far / 3


def test_mixed_clusters_are_divided_and_every_row_ends_in_one_that_is_large_enough():
    x, y = sample(positives=100, negatives=300)
    divided, whole = (ClusterEnsemble(2, purity, 30, 2, 0).fit(x, y) for purity in (0.9, 0))
    assert len(divided.centres_) > len(whole.centres_) == 2
    merged = ClusterEnsemble(40, 0, 30, 2, 0).fit(x, y)
    for model in (divided, merged):
        assert (model.labels_ == pairwise_distances_argmin(x, model.centres_)).all()
        assert np.bincount(model.labels_, minlength=len(model.centres_)).min() >= 30


def test_one_undivided_cluster_is_the_plain_ensemble_and_says_so():
    x, y = sample()
    model, plain = ClusterEnsemble(1, 0, random_state=0).fit(x, y), GradientBoostingClassifier(n_estimators=25)
    plain.set_params(max_depth=1, random_state=0).fit(x, y, sample_weight=compute_sample_weight("balanced", y))
    assert model.predict_proba(x) == pytest.approx(plain.predict_proba(x))
    assert codes(model) == ["one_cluster"]


def test_clusters_solve_a_chequerboard_that_stumps_alone_cannot():
    rng = np.random.default_rng(0)
    corners = rng.integers(2, size=(200, 2))
    x, y = corners + rng.normal(0, 0.1, corners.shape), corners[:, 0] ^ corners[:, 1]
    assert ClusterEnsemble(1, random_state=0).fit(x, y).score(x, y) == 1
    assert ClusterEnsemble(1, 0, random_state=0).fit(x, y).score(x, y) < 0.8
