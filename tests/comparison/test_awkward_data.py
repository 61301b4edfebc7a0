"""Every method ends in a result, or in a reason; and says when it did less than asked."""

import pytest

import rarity_core as rl
from rarity_core.comparison.verdict import verdict_of
from rarity_core.estimators.shared.base import SCIKIT_LEARN
from rarity_core.methods.catalogue import basic_samplers
from rarity_core.methods.learners import LEARNERS
from tests.helpers import blobs, compared, mixed

KEYS = ["none", "threshold_moving", "class_weight", *(method.key for method in basic_samplers.METHODS)]


def codes(result):
    return {note.code for note in result.notes}


def by_key(comparison):
    return {result.key: result for result in comparison.method_results}


@pytest.mark.parametrize(
    ("frame", "without_result"),
    [
        (blobs(6, 94, gap=3), {"smotenc", "smoten", "kmeans_smote", "svm_smote"}),
        (mixed(), {"smoten"}),
        (blobs(150, 30), {"smotenc", "smoten"}),
    ],
    ids=["six positives", "mixed types with gaps", "positive majority"],
)
def test_the_methods_work_on(frame, without_result):
    comparison = compared(frame, KEYS, folds=3)
    assert {result.key for result in comparison.method_results if result.status != "ok"} <= without_result
    assert all(
        result.reason and "Error" not in result.reason for result in comparison.method_results if not result.fits
    )
    assert all(result.estimate("auc").value > 0.7 for result in comparison.fitted)


@pytest.mark.thorough
@pytest.mark.parametrize("learner", [key for key, learner in LEARNERS.items() if learner.is_installed])
def test_every_learner_learns_and_heeds_weights_or_is_skipped(learner):
    baseline, weighted, moved = compared(
        mixed(gap=2), ["class_weight", "threshold_moving"], learner=learner, folds=2
    ).method_results
    assert baseline.estimate("auc").value > 0.7
    assert moved.per_fold("auc").tolist() == baseline.per_fold("auc").tolist()
    assert baseline.estimate("brier").is_defined == (learner != "svm")
    if learner == "knn" or (learner == "mlp" and SCIKIT_LEARN < (1, 7)):
        assert weighted.status == "skipped"
        assert "cannot weight rows" in weighted.reason
    else:
        assert (weighted.held_out() != baseline.held_out()).any()


def test_separated_classes_leave_the_border_methods_idle():
    comparison = compared(blobs(gap=30), ["borderline1", "adasyn", "tomek", "smote"])
    found = by_key(comparison)
    assert codes(found["borderline1"]) == {"no_rows_added"} and codes(found["tomek"]) == {"no_rows_removed"}
    assert found["adasyn"].status == "failed" and "no hard cases" in found["adasyn"].reason
    assert [result.key for result in comparison.rivals] == ["smote"]


def test_the_ratio_is_met_or_the_miss_is_named():
    found = by_key(compared(blobs(25, 175), ["smote", "random_under"], {"ratio": 0.5}))
    assert found["smote"].trained_on == {"positives": 70, "negatives": 140}
    assert found["random_under"].trained_on == {"positives": 20, "negatives": 40}
    assert "ratio_missed" in codes(compared(blobs(15, 185, gap=1), ["svm_smote"]).method_results[1])
    assert "Raise the target" in compared(blobs(80, 120), ["smote"], {"ratio": 0.5}).method_results[1].reason


def test_categories_alone_take_smote_n():
    cars = rl.load_sample("car_evaluation").iloc[::2]
    frame = cars.assign(y=(cars.pop("acceptability") == "good").astype(int))
    assert [result.status for result in compared(frame, ["smoten", "smote"]).method_results] == [
        "ok",
        "ok",
        "skipped",
    ]


def test_the_verdict_is_computed():
    assert verdict_of(compared(blobs(60, 540, gap=0), ["smote", "random_under"])).finding != "helped"
    # Five neighbours seldom hold a rare row, so the untreated model ties most rows at 0, and ranks badly.
    helped = compared(blobs(100, 5000, gap=2), ["random_under"], learner="knn", repeats=2)
    assert verdict_of(helped).finding == "helped"
