import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from rarity_core.estimators.boosting.adacost import AdaCost, AdaCostRule
from rarity_core.estimators.boosting.rareboost import RareBoost
from rarity_core.estimators.boosting.smoteboost import SMOTEBoost
from rarity_core.estimators.cost_sensitive.adac2 import AdaC2Rule
from rarity_core.estimators.ensembles.databoost import DataBoostIM
from rarity_core.estimators.shared.boosting_loop import boost
from rarity_core.methods.catalogue import METHODS
from tests.helpers import blobs

FRAME = blobs(60, 340)
X, Y = FRAME.drop(columns="y").to_numpy(), FRAME.y.to_numpy()
STUMP = DecisionTreeClassifier(max_depth=1)
# A right and a wrong rare row, then a right and a wrong common one.
LABELS, CREDIT = np.array([1, 1, 0, 0]), np.array([1.0, 0, 1, 0])


class Spy(DecisionTreeClassifier):
    def fit(self, X, y, sample_weight):
        self.rows, self.labels, self.weights = X, y, sample_weight / sample_weight.sum()
        return super().fit(X, y, sample_weight)


def codes(model):
    return [note.code for note in model.notes_]


def test_adac2_with_equal_costs_is_adaboost():
    ours = boost(AdaC2Rule(X, Y, np.ones(2)), STUMP, 10, np.random.default_rng(0))
    theirs = AdaBoostClassifier(n_estimators=10, random_state=0).fit(X, Y)
    assert 2 * ours.strengths[:, 0] == pytest.approx(theirs.estimator_weights_)
    assert (ours.votes(X).argmax(axis=1) == theirs.predict(X)).all()


def test_adac2_leaves_right_rows_in_the_ratio_of_their_costs():
    strengths, factors = AdaC2Rule(X[:4], LABELS, np.array([0.5, 1])).step(np.array([0.2, 0.1, 0.6, 0.1]), CREDIT)
    root = (0.5 / 0.15) ** 0.5
    assert strengths == pytest.approx(np.log(root))
    assert factors == pytest.approx([1 / root, root, 0.5 / root, 0.5 * root])


def test_rareboost_evens_right_and_wrong_within_each_prediction():
    model = RareBoost(Spy(max_depth=3), 2, 0).fit(X, Y)
    first, second = model.committee_.members
    cells = 2 * first.predict(X) + Y
    (tn, fn, fp, tp), after = np.bincount(cells) + 0.5, np.bincount(cells, second.weights)
    smoothed = after * [tn, fn, fp, tp] / np.bincount(cells)  # with the half row that each cell is given
    assert smoothed[[0, 2]] == pytest.approx(smoothed[[1, 3]])
    assert second.weights @ Y == pytest.approx(0.5, abs=0.01)
    expected = np.where(first.predict(X), np.log(tp / fp), -np.log(tn / fn)) / 2
    assert model.set_params(rounds=1).fit(X, Y).decision_function(X) == pytest.approx(expected)


def test_adacost_spares_a_right_costly_row_and_raises_a_wrong_one_most():
    strengths, factors = AdaCostRule(X[:4], LABELS, 10, 1).step(np.array([0.4, 0.05, 0.5, 0.05]), CREDIT)
    r = -0.05 + 0.5 * 0.45 - 0.05 * 0.55
    alpha = np.arctanh(r)
    assert strengths == pytest.approx(alpha) and factors == pytest.approx(np.exp(alpha * np.array([0, 1, -0.45, 0.55])))


def test_adacost_says_when_it_takes_adaboost_s_step():
    rule = AdaCostRule(X[:4], LABELS, 10, 1)
    strengths, factors = rule.step(np.array([3, 1, 3, 1]) / 8, CREDIT)
    assert strengths == pytest.approx(np.log(3) / 2) and rule.notes[0].code == "plain_strength"
    assert factors == pytest.approx(np.sqrt([1 / 3, 3, 1 / 3, 3]))


def test_adacost_s_defaults_neither_stall_nor_flag_everything():
    model = AdaCost(random_state=0).fit(X, Y)
    assert len(np.unique(model.decision_function(X).round(6))) > 10 and codes(model) == []
    assert model.predict(X)[Y == 1].mean() > 0.7 > 0.3 > model.predict(X)[Y == 0].mean()


@pytest.mark.parametrize("y", [Y, 1 - Y], ids=["rare positives", "rare negatives"])
def test_adacost_starts_with_half_the_weight_on_the_rare_class(y):
    first = AdaCost(Spy(max_depth=1), 1, random_state=0).fit(X, y).committee_.members[0]
    assert (first.labels == Y).all() and first.weights @ Y == pytest.approx(0.5)


@pytest.mark.parametrize("amount", [0, 2])
def test_smoteboost_draws_fresh_rare_rows_and_applies_m2_to_the_real_ones(amount):
    model = SMOTEBoost(Spy(max_depth=3), 3, amount, random_state=0).fit(X, Y)
    weights, votes, total, size = np.full(400, 1 / 400), 0, 0, 400 + 60 * amount
    for member in model.committee_.members:
        assert member.weights == pytest.approx(np.r_[weights * 400, np.ones(60 * amount)] / size)
        assert member.labels[400:].all()
        risks = member.predict_proba(X)[:, 1]
        q = np.where(Y, risks, 1 - risks)
        b = (weights @ (1 - q)) / (weights @ q)
        weights, votes, total = weights * b**q / (weights @ b**q), votes - np.log(b) * risks, total - np.log(b)
    assert model.predict_proba(X)[:, 1] == pytest.approx(votes / total, abs=1e-6)
    assert len({tuple(row) for member in model.committee_.members for row in member.rows[400:]}) == 3 * 60 * amount


def test_smoteboost_draws_between_rare_neighbours():
    x, y = np.r_[0, 1, 10, 11, np.linspace(3, 8, 20)][:, None], np.arange(24) < 4
    new = SMOTEBoost(Spy(), 1, 25, 1, 0).fit(x, y).committee_.members[0].rows[24:]
    assert set(np.floor(new).ravel()) == {0, 10}


def test_databoost_adds_rows_of_both_classes_and_evens_their_weight():
    x = np.c_[X, np.arange(400) % 2]
    first, second = DataBoostIM(Spy(max_depth=3), 2, random_state=0).fit(x, Y).committee_.members
    missed = np.bincount(Y[first.predict(x) != Y])
    assert len(first.rows) == 400 and missed.all()
    seeds = min(5, missed[0])
    assert np.bincount(second.labels[400:]).tolist() == [340 * seeds, 60 * min(340 * seeds // 60, missed[1])]
    assert second.weights @ second.labels == pytest.approx(0.5)
    new = second.rows[400:][second.labels[400:] == 1]
    assert set(new[:, 3]) == {0, 1} and new.mean(axis=0) == pytest.approx(x[Y == 1].mean(axis=0), abs=0.15)
    capped = DataBoostIM(Spy(max_depth=3), 2, 100, 0).fit(x, Y)
    assert len(capped.committee_.members[1].rows) <= 600 and codes(capped) == ["rows_capped"]


def test_boosting_says_when_it_stops_early():
    perfect = RareBoost().fit(X + 100 * Y[:, None], Y)
    assert len(perfect.committee_.members) == 1 and codes(perfect) == ["stopped_perfect"]
    assert codes(DataBoostIM(DummyClassifier(strategy="constant", constant=0)).fit(X, Y))[-1] == "stopped_early"
    assert codes(DataBoostIM(DummyClassifier(strategy="constant", constant=1)).fit(X, Y)) == ["not_boosted"]


def test_adacost_is_labelled_as_a_stand_in_while_its_cost_adjustment_changes_few_decisions():
    unadjusted = AdaCost(top_cost=1e-9, random_state=0).fit(X, Y)  # only the starting weights are left
    assert np.mean(AdaCost(random_state=0).fit(X, Y).predict(X) != unadjusted.predict(X)) < 0.03
    assert METHODS["adacost"].fidelity == "in the style of"
