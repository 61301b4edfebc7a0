"""The recognition methods describe the rare class, whatever the common one does."""

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from rarity_core.estimators.one_class.hippo import Hippo
from rarity_core.estimators.one_class.rare_class_svm import RareClassSVM
from rarity_core.estimators.one_class.shrink import Shrink


def clouds(gap, rare=100, common=300):
    y = np.repeat([1, 0], [rare, common])
    return np.random.default_rng(0).normal(size=(len(y), 4)) + gap * (1 - y[:, None]), y


def test_common_rows_move_only_hippo_s_threshold():
    (x, y), (other, _) = clouds(1), clouds(-5)
    first, second = (Hippo(random_state=0).fit(rows, y) for rows in (x, other))
    assert first.threshold_ < second.threshold_
    assert (rankdata(first.decision_function(x)) == rankdata(second.decision_function(x))).all()
    margins = first.decision_function(x)
    g_means = {cut: np.mean(margins[y == 1] > cut) * np.mean(margins[y == 0] <= cut) for cut in (0, *margins)}
    assert g_means[0] == max(g_means.values())


def test_hippo_learns_how_the_rare_class_s_features_go_together():
    x, y = clouds(0)
    x[y == 1] = x[y == 1, :1] + x[y == 1] / 10
    # Each feature alone is alike in the classes, so distance from the rare mean cannot tell them apart.
    assert roc_auc_score(y, Hippo(random_state=0).fit(x, y).decision_function(x)) > 0.95


@pytest.mark.parametrize("nu", [0.1, 0.3])
def test_the_svm_ignores_common_rows_and_leaves_nu_of_the_rare_outside(nu):
    (x, y), (other, _) = clouds(1, 500, 600), clouds(-5, 500, 600)
    model = RareClassSVM(nu).fit(x, y)
    assert (model.decision_function(x) == RareClassSVM(nu).fit(other, y).decision_function(x)).all()
    assert 1 - model.predict(x[y == 1]).mean() == pytest.approx(nu, abs=0.02)


def test_a_linear_svm_parts_the_rare_rows_from_the_origin_or_says_that_it_cannot():
    x, y = clouds(-3)
    model = RareClassSVM(kernel="linear").fit(x + 3, y)
    assert roc_auc_score(y, model.decision_function(x + 3)) > 0.99 and not model.notes_
    assert [note.code for note in RareClassSVM(kernel="linear").fit(x, y).notes_] == ["no_boundary"]


def test_shrink_by_hand():
    # Giving up the rare row at 20 keeps 3 of 4, and clears 7 of the 8 common rows.
    column = np.array([1, 2, 3, 20, 0, 2.5, 5, 6, 7, 8, 9, 30])
    model = Shrink().fit(np.c_[column, np.ones(12)], np.repeat([1, 0], [4, 8]))
    g_mean = (3 / 4 * 7 / 8) ** 0.5
    weight = np.log(g_mean / (1 - g_mean))
    assert model.intervals_[0].tolist() == [1, 3] and model.weights_ == pytest.approx([weight, 0])
    margins = model.decision_function([[2, 1], [3, 1], [4, 1], [20, 1]])
    assert margins == pytest.approx([weight, weight, -weight, -weight], abs=1e-5) and (np.diff(margins) < 0).all()


def test_shrink_claims_a_region_where_the_rare_rows_are_outnumbered():
    x, y = np.c_[np.repeat([1, 1, 0], [10, 30, 160])], np.repeat([1, 0], [10, 190])
    assert Shrink().fit(x, y).predict([[1], [0]]).tolist() == [1, 0]
    assert DecisionTreeClassifier().fit(x, y).predict([[1]]) == 0


def test_shrink_says_when_no_feature_is_of_use():
    model = Shrink().fit(np.ones((10, 2)), np.arange(10) < 3)
    assert [note.code for note in model.notes_] == ["no_interval"]
    assert not model.decision_function([[1, 1], [5, 0]]).any()
