"""Scores that are turned into risks, against scikit-learn."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.calibration import _sigmoid_calibration
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

import rarity_core as rl
from rarity_core.data.reading import from_frame
from rarity_core.frozen.applying import apply_rule
from rarity_core.frozen.file import read_rule, rule_json
from rarity_core.frozen.freezing import freeze
from rarity_core.frozen.mapping import FileMapping
from rarity_core.inference.models.risk_mapping import fit_isotonic
from rarity_core.project.data_file import DataFile
from rarity_core.project.edits import with_calibration, with_times_amount
from rarity_core.project.other_data.next_file import on_other_data
from tests.helpers import project_on
from tests.study.studies import evaluated

METHODS = ("platt", "isotonic")


def cases(rows=400, seed=0, gap=1.5):
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < 0.2).astype(int)
    return pd.DataFrame({"y": y, "a": (rng.normal(size=rows) + gap * y).round(3)})


def peer(method, scores, y, weights=None, increasing=True):
    if method == "isotonic":
        return IsotonicRegression(increasing=increasing, out_of_bounds="clip").fit(scores, y, weights).predict
    slope, intercept = _sigmoid_calibration(np.asarray(scores, float), np.asarray(y), weights)
    return lambda new: expit(-(slope * np.asarray(new) + intercept))


def risks_of(result, frame):
    """By the rule's file."""
    return apply_rule(read_rule(rule_json(freeze(result))), from_frame(frame))[0].scores


@pytest.mark.parametrize("method", METHODS)
def test_the_rule_gives_the_risks_of_scikit_learn_with_weights_and_a_lower_score(method):
    frame = cases().assign(a=lambda frame: -frame.a, w=lambda frame: np.where(frame.y, 1.0, 20.0))
    result = evaluated(frame, lower="a", weight="w", calibrate={"a": method})
    new = cases(seed=1).assign(a=lambda frame: -2 * frame.a)
    expected = peer(method, frame.a, frame.y, frame.w.to_numpy(), increasing=False)(new.a)
    assert [score.name for score in result.scores] == ["a calibrated", "a"]
    assert risks_of(result, new) == pytest.approx(expected, abs=1e-5)
    assert not result.comparisons


@pytest.mark.parametrize("method", METHODS)
def test_test_rows_are_not_fitted_on_and_give_the_losses(method):
    frame = cases(800).assign(a=lambda frame: expit(frame.a), site=np.resize(["north", "south"], 800))
    first, test = frame[frame.site == "north"], frame[frame.site == "south"]
    scale = logit if method == "platt" else np.asarray
    risks = peer(method, scale(first.a), first.y)(scale(test.a))
    result = evaluated(frame, calibrate={"a": method}, test_where="site=south")
    found = json.loads(json.dumps(result.to_dict(), allow_nan=False))["mappings"][0]
    assert found["test"]["after"]["brier"]["value"] == pytest.approx(brier_score_loss(test.y, risks), abs=1e-6)
    assert found["test"]["before"]["log_loss"]["value"] == pytest.approx(log_loss(test.y, test.a))
    changes = (risks - test.y) ** 2 - (test.a - test.y) ** 2
    assert found["test"]["change"]["brier"]["high"] == pytest.approx(changes.mean() + 1.966 * changes.sem(), abs=1e-4)
    assert found["conclusion"].startswith("Calibrating improves the Brier score of a. In the test")
    assert "a as a risk" in rl.html_report(result)


def test_noise_gains_nothing_from_isotonic_regression():
    frame = cases(gap=0, seed=3)
    result = evaluated(frame, calibrate={"a": "isotonic"})
    in_sample = peer("isotonic", frame.a, frame.y)(frame.a)
    assert result.scores[0].auc.value == pytest.approx(roc_auc_score(frame.y, in_sample))
    assert result.scores[0].auc_corrected < result.scores[1].auc.value + 0.01 < result.scores[0].auc.value
    judged = result.mappings[0].cross_fitted
    assert judged.after["brier"].value > judged.constant["brier"].value > brier_score_loss(frame.y, in_sample)
    assert judged.verdict != "better"


def test_the_folds_keep_groups_whole():
    """Copies in other folds would let isotonic regression remember their labels."""
    frame = cases(100).assign(patient=np.arange(100))
    once = evaluated(frame, calibrate={"a": "isotonic"}, group="patient").mappings[0].cross_fitted
    copied = evaluated(pd.concat([frame] * 4), calibrate={"a": "isotonic"}, group="patient").mappings[0].cross_fitted
    assert vars(copied.after["brier"]) == pytest.approx(vars(once.after["brier"]))


def test_counts_equal_repeated_rows_in_any_order():
    frame = cases().round(1)
    counted = frame.groupby(["a", "y"]).size().reset_index(name="n")
    plain = evaluated(frame.sample(frac=1, random_state=0), calibrate={"a": "platt"}).mappings[0].cross_fitted
    found = evaluated(counted, calibrate={"a": "platt"}, count="n").mappings[0].cross_fitted
    assert vars(found.after["log_loss"]) == pytest.approx(vars(plain.after["log_loss"]))


@pytest.mark.parametrize("method", METHODS)
def test_ratings_and_infinite_values_keep_their_order(method):
    frame = cases()
    words = ["low", "medium", "high"]
    rated = frame.assign(a=pd.cut(frame.a, [-9, 0, 1, 9], labels=words).astype(str))
    risks = risks_of(evaluated(rated, order={"a": words}, calibrate={"a": method}), pd.DataFrame({"a": words}))
    ranks = rated.a.map(words.index)
    assert risks == pytest.approx(peer(method, ranks, frame.y)([0, 1, 2]), abs=1e-5)

    ends = frame.assign(a=frame.a.mask(frame.a < -0.5, -np.inf).mask(frame.a > 2, np.inf))
    new = pd.DataFrame({"a": [-np.inf, 0.7, np.inf, np.nan], "id": range(4)})
    low, middle, high, missing = risks_of(evaluated(ends, calibrate={"a": method}), new)
    assert 0 <= low < middle < high < 1
    assert np.isnan(missing)


def test_a_model_is_fitted_again_in_each_fold():
    rng = np.random.default_rng(0)
    frame = cases(120, gap=0).assign(**{f"x{place}": rng.normal(size=120) for place in range(12)})
    formula = "m = " + " + ".join(f"x{place}" for place in range(12))
    result = evaluated(frame, "m", combine=formula, calibrate={"m": "isotonic"})
    assert result.scores[1].auc.value > 0.7
    assert result.mappings[0].cross_fitted.change["brier"].has_interval
    assert result.mappings[0].cross_fitted.after["brier"].value > frame.y.var()


@pytest.mark.parametrize("method", METHODS)
def test_next_months_file_gets_the_frozen_mapping_times_the_amount(method):
    march, april = (cases(seed=seed, gap=1 + seed).assign(cost=np.arange(400) % 7 + 1.0) for seed in (0, 1))
    opened = project_on(march, scores=["a"])
    opened.set("columns.amount", "cost")
    opened.project = with_times_amount(with_calibration(opened.project, "a", method), ["a calibrated"])
    file = DataFile(april.rename(columns={"a": "new"}).to_csv(index=False).encode())
    later = on_other_data(
        opened.project, list(opened.files.values()), "april.csv", file, False, mapping=FileMapping((("a", "new"),))
    )
    expected = peer(method, march.a, march.y)(april.a) * april.cost
    assert later.table().numbers("new calibrated × amount") == pytest.approx(expected, abs=1e-4)
    assert {score.point.origin for score in later.evaluation().scores} == {"prespecified"}

    opened.set_second_file("april.csv", DataFile(april.to_csv(index=False).encode()))
    brier = opened.reported_evaluation().mappings[0].test.after["brier"]
    assert brier.value == pytest.approx(brier_score_loss(april.y, expected / april.cost), abs=1e-6)


def test_isotonic_regression_of_a_million_rows_has_few_points():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=1_000_000)
    assert (
        len(fit_isotonic(scores, rng.random(len(scores)) < expit(2 * scores - 4), np.ones(len(scores)), False).scores)
        < 600
    )


def test_bad_requests_are_refused():
    with pytest.raises(rl.InputError, match="platt or isotonic"):
        evaluated(cases(), calibrate={"a": "spline"})
    with pytest.raises(rl.InputError, match="at least 5 cases"):
        evaluated(cases(14), calibrate={"a": "platt"})
