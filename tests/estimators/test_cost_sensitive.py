import numpy as np
import pytest
from imblearn.metrics import geometric_mean_score
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import SVC

from rarity_core.estimators.cost_sensitive.adac2 import GeneticAdaC2
from rarity_core.estimators.cost_sensitive.online import OnlineCostSensitive
from rarity_core.estimators.cost_sensitive.ratio_search import CostRatioSearch
from rarity_core.estimators.variations.fuzzy_svm import FuzzySVM
from rarity_core.methods.choice import choices_of
from rarity_core.methods.method import InapplicableError
from tests.helpers import blobs, protocol_for

FRAME = blobs(30, 300)
X, Y = FRAME.drop(columns="y").to_numpy(), FRAME.y.to_numpy()


def codes(model):
    return [note.code for note in model.notes_]


def test_the_ratio_with_the_best_cross_validated_f1_is_kept():
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    weighted = {ratio: LogisticRegression(class_weight={1: ratio}) for ratio in (1, 2, 4, 8, 10, 16)}
    expected = {ratio: f1_score(Y, cross_val_predict(model, X, Y, cv=folds)) for ratio, model in weighted.items()}
    search = CostRatioSearch(LogisticRegression(), random_state=0).fit(X, Y)
    assert search.scores_ == pytest.approx(expected)
    assert expected[search.ratio_] == max(expected.values()) > max(expected[1], expected[10])
    assert search.predict_proba(X) == pytest.approx(weighted[search.ratio_].fit(X, Y).predict_proba(X))
    assert list(search.set_params(target=expected[1] + 1e-6).fit(X, Y).scores_) == [1, 2]


def test_a_ratio_of_one_is_the_plain_model_and_says_so():
    search = CostRatioSearch(LogisticRegression(), [1]).fit(X, Y)
    assert search.decision_function(X) == pytest.approx(LogisticRegression().fit(X, Y).decision_function(X))
    assert codes(search) == ["unweighted"]


def test_the_ratio_search_refuses_a_learner_without_weights():
    with pytest.raises(InapplicableError, match="cannot weight rows"):
        choices_of(["cost_ratio_search"], {})[-1].pipeline(protocol_for(FRAME, learner="knn").context())


def test_evolved_costs_beat_equal_ones_on_three_classes():
    rng, centres = np.random.default_rng(0), np.array([[0, 0], [2, 0], [0, 2]])
    places = np.repeat([0, 1, 2], [500, 60, 40])
    (x, new), y = centres[places] + rng.normal(size=(2, 600, 2)), np.array(["a", "b", "c"])[places]
    evolved = GeneticAdaC2(rounds=5, population=10, generations=3, random_state=0).fit(x, y)
    equal = GeneticAdaC2(rounds=5, population=1, generations=0, random_state=0).fit(x, y)
    assert (equal.costs_ == 1).all() and evolved.costs_.max() == 1 and evolved.costs_.argmin() == 0
    assert geometric_mean_score(y, evolved.predict(new)) > geometric_mean_score(y, equal.predict(new)) + 0.05
    assert "budget_reached" in codes(evolved)


def test_evolving_costs_says_when_no_rows_can_be_held_out():
    model = GeneticAdaC2(rounds=2, population=2, generations=1, random_state=0)
    assert "tuned_on_training" in codes(model.fit(X, Y, groups=Y))
    assert "tuned_on_training" not in codes(model.fit(X, Y))


@pytest.mark.parametrize("rare", [1, 0])
def test_a_dearer_miss_only_adds_flags_online(rare):
    y = Y if rare else 1 - Y
    models = [OnlineCostSensitive(ratio, random_state=0).fit(X, y) for ratio in (1, 4, None, 50)]
    assert [model.threshold_ if rare else 1 - model.threshold_ for model in models] == pytest.approx(
        [1 / 2, 1 / 5, 1 / 11, 1 / 51]
    )
    gained = np.diff([1 * (model.predict(X) == rare) for model in models], axis=0)
    assert gained.min() == 0 and gained.any(axis=1).all()


def test_one_ordered_pass_is_the_same_in_any_batches():
    whole, cut = OnlineCostSensitive().partial_fit(X, Y), OnlineCostSensitive()
    for rows in np.split(np.arange(len(Y)), [1, 3, 200]):
        cut.partial_fit(X[rows], Y[rows], classes=[0, 1])
    assert cut.decision_function(X) == pytest.approx(whole.decision_function(X))


@pytest.mark.parametrize(
    ("distance", "expected"),
    [
        ("own_centre", [0.4, 0.6, 0, 0, 0.3, 0.5, 0.5, 0.3, 0]),
        ("overall_centre", [8 / 9, 7 / 9, 0, 0, 1 / 6, 5 / 18, 5 / 18, 7 / 18, 4 / 9]),
    ],
)
def test_an_outlier_weighs_less_than_a_central_row(distance, expected):
    x, y = np.array([1.0, 2, 9, -4.5, -3, -2, -2, -1, 0.5])[:, None], np.arange(9) < 3
    assert FuzzySVM(distance).fit(x, y).memberships_ == pytest.approx(expected, abs=1e-5)


def test_no_decay_is_the_class_weighted_machine_and_its_hyperplane_sets_the_distance():
    plain = SVC(class_weight={0: 0.1, 1: 1}).fit(X, Y).decision_function(X)
    assert FuzzySVM(decay="exponential", beta=0).fit(X, Y).decision_function(X) == pytest.approx(plain)
    fuzzy = FuzzySVM("hyperplane", "exponential", 1).fit(X, Y)
    assert fuzzy.memberships_ == pytest.approx(np.where(Y, 1, 0.1) * 2 / (1 + np.exp(abs(plain))))
    assert fuzzy.decision_function(X) != pytest.approx(plain, abs=0.05)


def test_two_rare_rows_are_not_both_dropped_as_outliers():
    model = FuzzySVM().fit(X, np.arange(len(Y)) < 2)
    assert model.memberships_[:2].tolist() == [1, 1] and codes(model) == ["not_fuzzy"]
