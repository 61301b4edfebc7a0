"""Labels only for the reviewed rows, against weights that are worked out by hand from the known design."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.metrics import precision_score, recall_score

import rarity_core as rl
from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.project.data_file import DataFile
from rarity_core.project.doubts import give_answer
from tests.helpers import project_on
from tests.study.studies import evaluated


def alerts(chances=lambda frame: np.where(frame.a >= 2, 1, 0.1), seed=0, rows=6000):
    """The score `b` is an older one. `truth` has every label."""
    rng = np.random.default_rng(seed)
    truth = (rng.random(rows) < 0.05).astype(int)
    frame = pd.DataFrame({name: (rng.normal(size=rows) + 1.8 * truth).round(4) for name in "ab"})
    chance = chances(frame)
    frame["y"] = np.where(rng.random(rows) < chance, truth, np.nan)
    return frame, 1 / frame.y.notna().groupby(chance).transform("mean")


def recall_of(frame, weights, threshold):
    known = frame.y.notna()
    return recall_score(frame.y[known], frame.a[known] >= threshold, sample_weight=weights[known])


@pytest.mark.parametrize(
    ("chances", "audit"),
    [
        (lambda frame: np.where(frame.a >= 2, 0.6, 0.1), "a"),
        (lambda frame: np.where(frame.b >= 2, 1, 0.1), "b"),
        (lambda frame: np.select([frame.a >= 2, frame.a >= 1], [1, 0.4], 0.05), "a"),
    ],
    ids=["partly reviewed", "another score", "two rates"],
)
def test_recall_and_precision_are_those_of_the_true_design(chances, audit):
    frame, weights = alerts(chances)
    known = frame.dropna()
    for threshold in (1.2, 2, 2.8):
        metrics = evaluated(frame, audit=audit, threshold=threshold).scores[0].metrics
        precision = precision_score(known.y, known.a >= threshold, sample_weight=weights[known.index])
        assert metrics["sensitivity"].value == pytest.approx(recall_of(frame, weights, threshold), abs=0.03)
        assert metrics["ppv"].value == pytest.approx(precision, abs=0.03)


@pytest.mark.thorough
@pytest.mark.parametrize("layout", ["flagged", "alert", "queue", "source", "in_audit"])
def test_a_column_may_mark_the_queue_or_the_audit_and_is_offered(layout):
    frame, weights = alerts(lambda frame: np.where(frame.b >= 2, 1, 0.1))
    is_queued = frame.pop("b") >= 2
    is_audited = frame.y.notna() & ~is_queued
    frame[layout] = {
        "flagged": is_queued.astype(int),
        "alert": np.where(is_queued, 1, np.nan),
        "queue": np.where(is_queued, "review", "passed"),
        "source": np.select([is_queued, is_audited], ["model", "random audit"], None),
        "in_audit": is_audited,
    }[layout]
    frame["reviewed"] = frame.y.notna().astype(int)  # it fits best of all, and says nothing
    with pytest.raises(OpenDoubtsError) as raised:
        evaluated(frame)
    assert raised.value.doubts[0].answers[0].edits[0].value == layout
    recall = evaluated(frame, audit=layout, threshold=2).scores[0].metrics["sensitivity"]
    assert recall.value == pytest.approx(recall_of(frame, weights, 2))


def test_an_audit_by_the_wrong_score_is_asked_about():
    frame, _ = alerts(lambda frame: np.where(frame.b >= 2, 1, 0.1))
    with pytest.raises(OpenDoubtsError, match='follow "old_score" more closely than "a"'):
        evaluated(frame.rename(columns={"b": "old_score"}), audit="a")


def test_an_audit_that_found_no_positive_leaves_room_for_misses():
    rows = np.arange(10_100)
    labels = np.where(rows >= 10_000, rows % 2, np.where(rows % 100 == 0, 0, np.nan))
    frame = pd.DataFrame({"a": rows / 100, "y": labels, "flagged": 1 * (rows >= 10_000)})
    score = evaluated(frame, audit="flagged", threshold=100).scores[0]
    missed = 10_000 * (1 - 0.025 ** (1 / 100))  # the exact upper limit for 0 of 100
    assert score.metrics["sensitivity"].value == 1
    assert score.metrics["sensitivity"].low == pytest.approx(50 / (50 + missed), abs=0.02)
    assert score.auc.low < 0.6
    assert score.metrics["ppv"].low == pytest.approx(0.404, abs=0.01)  # Wilson's, for 50 of 100


def test_rows_that_the_audit_never_drew_from_are_refused():
    frame, _ = alerts(lambda frame: np.select([frame.a >= 2, frame.a >= 0], [1, 0.2], 0))
    with pytest.raises(rl.InputError, match=r'None of the [\d,]+ rows with "a" < 0\.0\d+ has a label'):
        evaluated(frame, audit="a")


def test_a_model_is_fitted_with_the_weights_and_the_methods_give_the_design():
    frame, weights = alerts()
    frame["flagged"] = 1 * (frame.a >= 2)
    known = frame.dropna()
    peer = sm.GLM(known.y, sm.add_constant(known[["a", "b"]]), sm.families.Binomial(), var_weights=weights[known.index])
    result = evaluated(frame, "m", combine="m = a + b", audit="flagged")
    assert result.models[0].intercept == pytest.approx(peer.fit().params["const"])
    audited = f"{(known.flagged == 0).sum():,} of the {(frame.flagged == 0).sum():,} rows with"
    assert f"{audited} " in rl.html_report(result).partition("Whether a row was verified")[2]


def test_a_second_file_with_an_audit_of_its_own_is_asked_about_and_weighted():
    opened = project_on(alerts(lambda frame: np.ones(len(frame)), rows=500)[0], scores=["a"])
    later, weights = alerts(seed=1)
    opened.set_second_file("april.csv", DataFile(later.to_csv(index=False).encode()))
    with pytest.raises(OpenDoubtsError) as raised:
        opened.reported_evaluation()
    give_answer(opened, raised.value.doubts[0].answers[0])
    tested = opened.reported_evaluation().test.scores[0]
    assert tested.metrics["sensitivity"].value == pytest.approx(recall_of(later, weights, tested.threshold), abs=0.01)


def test_a_few_test_rows_with_an_audit_are_asked_about():
    march = alerts(lambda frame: np.ones(len(frame)))[0].assign(month="march")
    april, weights = alerts(seed=1, rows=1200)
    frame = pd.concat([march, april.assign(month="april")], ignore_index=True)
    with pytest.raises(OpenDoubtsError, match="There is a label for"):
        evaluated(frame, test_where="month=april")
    tested = evaluated(frame, test_where="month=april", audit="a", threshold=2).test.scores[0]
    assert tested.metrics["sensitivity"].value == pytest.approx(recall_of(april, weights, 2), abs=0.02)
