"""The tree that is the baseline: scikit-learn's, with Laplace's estimate in its leaves."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from rarity_core.estimators import EPDTClassifier, LaplaceTree, TreeNeighbours
from tests.helpers import blobs

FRAME = blobs(60, 540)
X = FRAME.drop(columns="y").to_numpy()
Y = FRAME.y.to_numpy()


def laplace_rates(leaves, y):
    return np.array([(y[leaves == leaf].sum() + 1) / ((leaves == leaf).sum() + 2) for leaf in leaves])


def test_a_leaf_counts_one_more_row_of_each_class():
    model = LaplaceTree(min_samples_leaf=5, random_state=0).fit(X, Y)
    assert model.predict_proba(X)[:, 1] == pytest.approx(laplace_rates(model.apply(X), Y))


def test_three_classes_by_hand():
    model = LaplaceTree().fit([[0], [0], [0], [1], [2]], ["a", "a", "a", "b", "c"])
    assert model.predict_proba([[0], [1]]) == pytest.approx(np.array([[4 / 6, 1 / 6, 1 / 6], [1 / 4, 2 / 4, 1 / 4]]))


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_it_decides_as_the_plain_tree_does(class_weight):
    settings = {"min_samples_leaf": 5, "class_weight": class_weight, "random_state": 0}
    queries = np.random.default_rng(1).normal(size=(2000, 3))
    plain = DecisionTreeClassifier(**settings).fit(X, Y)
    assert (LaplaceTree(**settings).fit(X, Y).predict(queries) == plain.predict(queries)).all()


@pytest.mark.parametrize("direction", [1, -1])
def test_smoothing_keeps_a_direction_of_risk(direction):
    x = X * [direction, 1, 1]
    model = LaplaceTree(min_samples_leaf=5, monotonic_cst=[direction, 0, 0], random_state=0).fit(x, Y)
    risks = [model.predict_proba(np.c_[np.full(600, value), x[:, 1:]])[:, 1] for value in np.linspace(-4, 4, 81)]
    steps = direction * np.diff(risks, axis=0)
    assert steps.min() >= 0 and steps.max() > 0.1
    assert np.min(risks) > 0


def test_the_large_leaves_of_the_tree_with_neighbours_are_smoothed():
    model = TreeNeighbours(random_state=0).fit(X, Y)
    leaves = model.decision_tree_.apply(X)
    is_large = np.bincount(leaves)[leaves] > 5
    assert model.predict_proba(X)[is_large, 1] == pytest.approx(laplace_rates(leaves, Y)[is_large])


def test_epdt_s_leaves_are_smoothed():
    model = EPDTClassifier(random_state=0).fit(X, Y)
    x = np.vstack((X, model.generated_, X[model.duplicated_], X[model.duplicated_]))
    y = np.pad(Y, (0, len(x) - len(Y)), constant_values=1)
    assert model.predict_proba(x)[:, 1] == pytest.approx(laplace_rates(model.decision_tree_.apply(x), y))
