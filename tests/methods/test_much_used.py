"""RUSBoost, balanced bagging, the self-paced ensemble, the neighbour undersamplers and the focal loss."""

import io
import runpy
import zipfile

import numpy as np
import pytest
from imblearn.under_sampling import EditedNearestNeighbours, NearMiss, NeighbourhoodCleaningRule
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.tree import DecisionTreeClassifier

from rarity_core.comparison.inspection.resampled import resample_call
from rarity_core.estimators import FocalLossNetwork, RUSBoost, SelfPacedEnsemble
from rarity_core.estimators.ensembles.self_paced import chances_by_hardness
from rarity_core.estimators.other.focal_network import focal_loss
from rarity_core.methods.choice import choices_of
from rarity_core.report.script import script_archive
from tests.helpers import blobs, compared, mixed, protocol_for

FRAME = blobs(30, 570)
X = FRAME.drop(columns="y").to_numpy()
Y = FRAME.y.to_numpy()


class Spy(DecisionTreeClassifier):
    def fit(self, X, y, sample_weight):
        self.rows = X
        self.labels = y
        self.weights = sample_weight
        return super().fit(X, y, sample_weight)


@pytest.mark.parametrize(("ratio", "common"), [(1, 30), (0.25, 120), (0.01, 570)])
def test_rusboost_draws_afresh_to_the_ratio(ratio, common):
    members = RUSBoost(Spy(max_depth=2), rounds=3, ratio=ratio, random_state=0).fit(X, Y).committee_.members
    for member in members:
        assert np.bincount(member.labels).tolist() == [common, 30]
        assert len(np.unique(member.rows, axis=0)) == common + 30
    assert not np.array_equal(members[0].rows, members[1].rows)


def test_rusboost_takes_the_paper_s_step_on_all_the_rows():
    committee = RUSBoost(Spy(max_depth=2), rounds=2, random_state=0).fit(X, Y).committee_
    first, second = committee.members

    def agreement(rows, labels):
        risks = first.predict_proba(rows)[:, 1]
        return 1 + np.where(labels == 1, 2 * risks - 1, 1 - 2 * risks)

    pseudo_loss = np.mean(2 - agreement(X, Y)) / 2
    beta = pseudo_loss / (1 - pseudo_loss)
    assert 2 * committee.strengths[0] == pytest.approx(np.log(1 / beta))
    weights = beta ** (agreement(second.rows, second.labels) / 2)
    assert second.weights == pytest.approx(weights / weights.mean())


def test_rusboost_goes_on_after_a_draw_that_is_no_better_than_chance():
    model = RUSBoost(random_state=0).fit(X, Y)
    assert 15 < len(model.committee_.members) < 50
    assert model.notes_ == []


def test_rusboost_says_when_no_draw_beat_chance():
    model = RUSBoost(DummyClassifier(strategy="constant", constant=1), rounds=3).fit(X, Y)
    assert [note.code for note in model.notes_] == ["not_boosted"]


def test_balanced_bagging_gives_the_chosen_learner_even_classes_from_two_rare_rows():
    protocol = protocol_for(blobs(3, 200), folds=3, learner="naive_bayes")
    pipeline = choices_of(["balanced_bagging"])[1].pipeline(protocol.context())
    train = np.delete(np.arange(203), protocol.tests[0])
    pipeline.fit(protocol.dataset.x[train], protocol.dataset.y[train])
    assert [member[-1].class_count_.tolist() for member in pipeline[-1].estimators_] == [[2, 2]] * 20


def test_a_bin_s_chance_is_inverse_to_its_hardness_plus_the_pace():
    hardness = np.array([0.0, 0.1, 0.2, 0.9])
    # The bins weigh 1 / 0.2 and 1 / 1.0, and the middle one is empty.
    assert chances_by_hardness(hardness, bins=3, pace=0.1) == pytest.approx([5 / 18, 5 / 18, 5 / 18, 1 / 6])
    assert chances_by_hardness(hardness, bins=3, pace=1e16) == pytest.approx([1 / 6, 1 / 6, 1 / 6, 1 / 2])
    assert chances_by_hardness(np.zeros(4), bins=3, pace=0.1) == pytest.approx([1 / 4] * 4)


def test_the_self_paced_draws_are_balanced_and_grow_harder():
    frame = blobs(200, 6000, gap=2.5)
    x = frame.drop(columns="y").to_numpy()
    y = frame.y.to_numpy()
    model = SelfPacedEnsemble(LogisticRegression(), random_state=0).fit(x, y)
    towards_the_rare = []
    for sample in model.samples_:
        assert np.bincount(y[np.unique(sample)]).tolist() == [200, 200]
        towards_the_rare.append(x[sample][y[sample] == 0].mean())
    assert towards_the_rare[0] + 0.2 < towards_the_rare[1] < towards_the_rare[-1] - 0.1


@pytest.mark.parametrize(
    ("key", "settings", "library"),
    [
        ("near_miss", {}, NearMiss()),
        ("near_miss", {"ratio": 0.5, "near_miss.version": 2}, NearMiss(sampling_strategy=0.5, version=2)),
        ("near_miss", {"near_miss.version": 3}, NearMiss(version=3)),
        ("enn", {}, EditedNearestNeighbours(kind_sel="mode")),
        ("neighbourhood_cleaning", {}, NeighbourhoodCleaningRule()),
    ],
)
def test_a_sampler_shows_the_rows_that_the_library_keeps(key, settings, library):
    resampled = resample_call(protocol_for(mixed()), choices_of([key], settings)[1])()
    library.fit_resample(resampled.before.x, resampled.before.y)
    assert resampled.origins.tolist() == library.sample_indices_.tolist()
    assert set(resampled.before.y[resampled.removed]) == {0}
    assert not resampled.is_new.any() and not resampled.is_moved.any()


def test_without_its_discount_the_focal_loss_is_the_log_loss():
    logits = X[:, 0]
    losses, _ = focal_loss(logits, Y == 1, gamma=0, alpha=0.5)
    assert 2 * losses.mean() == pytest.approx(log_loss(Y, expit(logits)))


def test_the_focal_loss_discounts_a_row_at_nine_tenths_a_hundredfold():
    losses, _ = focal_loss(np.log([9, 1 / 9]), np.array([True, False]), gamma=2, alpha=0.25)
    assert losses == pytest.approx(-np.log(0.9) / 100 * np.array([0.25, 0.75]))


@pytest.mark.parametrize("gamma", [0, 0.5, 2])
def test_the_network_s_gradient_is_the_numeric_one(gamma):
    model = FocalLossNetwork(gamma=gamma, units=4, epochs=3, penalty=0.1, random_state=0).fit(X, Y)

    def objective(flat):
        weights, biases, output_weights, output_bias = np.split(flat, [12, 16, 20])
        risks = expit(np.maximum(X @ weights.reshape(3, 4) + biases, 0) @ output_weights + output_bias)
        losses = np.where(Y, -0.25 * (1 - risks) ** gamma * np.log(risks), -0.75 * risks**gamma * np.log(1 - risks))
        return losses.sum() / Y.sum() + 0.05 * (weights @ weights + output_weights @ output_weights)

    numeric = approx_fprime(np.concatenate(model.layers_, axis=None), objective)
    gradient = model._gradient(X, Y == 1, rare_share=Y.mean())
    assert np.concatenate(gradient, axis=None) == pytest.approx(numeric, abs=1e-5)


@pytest.mark.parametrize(
    "key", ["rusboost", "balanced_bagging", "self_paced", "near_miss", "enn", "neighbourhood_cleaning", "focal_loss"]
)
def test_the_script_reproduces_the_auc(key, tmp_path, capsys):
    result = compared(blobs(), [key], folds=2, repeats=1).method_results[1]
    zipfile.ZipFile(io.BytesIO(script_archive(result))).extractall(tmp_path)
    runpy.run_path(str(tmp_path / "pipeline.py"))
    assert f"AUC {result.estimate('auc').value:.6f}" in capsys.readouterr().out
