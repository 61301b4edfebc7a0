"""Validating a risk model, from a column or from its equation."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit

import rarity_core as rl
from rarity_core.messages import InputError
from rarity_core.project.data_file import DataFile
from rarity_core.project.other_data.trying import with_second_file
from rarity_core.project.storage.inputs import open_input
from rarity_core.report.contents import report_of
from rarity_core.report.manuscript.text import manuscript_summary
from rarity_core.report.sections.risks import calibration_table

EQUATION = 'm = −6.1 + 0.05 × age + 0.7 ln(crp) + 0.4 (sex = "male")'
KEYS = ("intercept", "slope", "observed_expected", "brier", "scaled_brier")


def cohort(rows=600, seed=0, intercept=-0.7, slope=0.6):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame({"age": draw.integers(30, 90, rows), "crp": draw.lognormal(2.5, 1.2, rows).round(2) + 0.1})
    frame["sex"] = draw.choice(["male", "female"], rows)
    frame["p"] = expit(-6.1 + 0.05 * frame.age + 0.7 * np.log(frame.crp) + 0.4 * (frame.sex == "male"))
    return frame.assign(y=(draw.random(rows) < expit(intercept + slope * logit(frame.p))).astype(int))


def validated(frame, **keywords):
    keywords = keywords if {"equation", "risk_in_percent"} & set(keywords) else {"risk": "p", **keywords}
    return rl.evaluate(frame, label="y", threshold=0.2, **keywords).scores[0].calibration


def figures(found):
    return [each for key in KEYS for each in vars(getattr(found, key)).values()]


def test_a_column_its_per_cent_and_its_equation_agree_with_statsmodels():
    frame = cohort()
    found = validated(frame)
    line = sm.Logit(frame.y, sm.add_constant(logit(frame.p))).fit(disp=0)
    assert (found.slope.low, found.slope.high) == pytest.approx(tuple(line.conf_int().iloc[1]))
    assert found.line_intercept == pytest.approx(line.params.iloc[0])
    assert found.observed_expected.value == pytest.approx(frame.y.sum() / frame.p.sum())
    assert found.scaled_brier.value == pytest.approx(1 - ((frame.y - frame.p) ** 2).mean() / frame.y.var(ddof=0))
    assert found.conclusion.headline == "The risks of p are too high on average, and too extreme."
    for other in (validated(frame.assign(p=100 * frame.p)), validated(frame, equation=EQUATION)):
        assert figures(other) == pytest.approx(figures(found))
        assert other.net_benefit[2].model.value == pytest.approx(found.net_benefit[2].model.value)
    assert rl.evaluate(frame.y.to_numpy(), frame.p.to_numpy(), risk=True).scores[0].calibration.slope == found.slope
    at = found.net_benefit[2]
    acted = frame.y[frame.p >= at.risk]
    assert at.model.value == pytest.approx((acted.sum() - (1 - acted).sum() * at.risk / (1 - at.risk)) / len(frame))
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["curve"]["knots"] == 4


def test_the_curve_is_a_natural_spline_as_scipy_builds_it():
    from scipy.interpolate import CubicSpline

    frame = cohort()
    curve = validated(frame).curve
    knots = np.quantile(logit(frame.p), [0.05, 0.35, 0.65, 0.95], method="inverted_cdf")
    spline = CubicSpline(knots, np.eye(4), bc_type="natural")

    def basis(x):
        held = np.clip(x, knots[0], knots[-1])
        return spline(held) + (x - held)[:, None] * spline(held, 1)

    fit = sm.GLM(frame.y.to_numpy(), basis(logit(frame.p.to_numpy())), sm.families.Binomial()).fit()
    band = fit.get_prediction(basis(logit(curve.risks))).conf_int()
    assert np.column_stack((curve.low, curve.high)) == pytest.approx(band, abs=1e-5)


@pytest.mark.parametrize("keywords", [{"equation": EQUATION}, {"risk": "p"}])
def test_an_updated_equation_can_be_typed_back_in(keywords):
    frame = cohort().assign(p=lambda frame: 100 * frame.p)
    updated = validated(frame, **keywords).updated
    level = validated(frame, equation=updated["intercept"].equation)
    line = validated(frame, equation=updated["intercept_and_slope"].equation)
    assert (level.intercept.value, line.intercept.value, line.slope.value) == pytest.approx((0, 0, 1), abs=1e-5)
    assert "no clear miscalibration" in line.conclusion.headline


def test_counts_are_repeated_rows_and_copies_within_a_patient_add_nothing():
    frame = cohort(200)[["y", "p"]]
    twice = pd.concat([frame, frame]).rename_axis("patient").reset_index()
    assert figures(validated(frame.assign(n=2), count="n")) == pytest.approx(figures(validated(twice[["y", "p"]])))
    grouped = validated(twice, group="patient")
    assert figures(grouped)[6:] == pytest.approx(figures(validated(frame))[6:])
    peer = sm.Logit(frame.y, sm.add_constant(logit(frame.p))).fit(disp=0, cov_type="HC0")
    assert grouped.slope.low == pytest.approx(peer.conf_int().iloc[1, 0], abs=0.02)


def test_certain_risks_are_said_and_survive_an_update():
    frame = cohort()
    frame.loc[:2, ["p", "y"]] = [[0, 1], [0, 0], [1, 1]]
    found = validated(frame)
    assert "given to 3 cases, and was wrong for 1" in found.conclusion.detail
    assert found.slope == validated(frame[3:]).slope
    assert validated(frame, equation=found.updated["intercept_and_slope"].equation).certain == 3


def test_only_a_risk_is_calibrated_and_an_unclear_scale_is_asked_about():
    frame = cohort()
    assert "calibration" not in rl.evaluate(frame, label="y", scores="p").to_dict()["scores"][0]
    with pytest.raises(InputError, match=r'"crp" has .* so it is no risk'):
        validated(frame, risk="crp")
    rare = cohort(3000, intercept=-4).assign(p=lambda frame: frame.p.round(3))
    with pytest.raises(InputError, match="fractions or per cent"):
        validated(rare)
    assert validated(rare, risk_in_percent="p").mean_risk == pytest.approx(rare.p.mean() / 100)
    with pytest.raises(InputError, match="above 1 in 1 row"):
        validated(frame.assign(p=frame.p.mask(frame.index == 4, 1.3)))


def test_at_a_horizon_the_observed_risk_is_kaplan_and_meiers():
    frame = cohort()
    draw = np.random.default_rng(1)
    event, lost = draw.exponential(-5 / np.log1p(-frame.p)), draw.exponential(8, len(frame))
    frame = frame.assign(y=(event < lost).astype(int), years=np.minimum(event, lost))
    found = validated(frame, time="years", horizon=5)
    survival = sm.SurvfuncRight(frame.years, frame.y)
    observed = 1 - survival.surv_prob[survival.surv_times <= 5][-1]
    assert found.observed_expected.value == pytest.approx(observed / frame.p.mean())
    assert found.slope.low < 1 < found.slope.high and "by 5 years" in found.conclusion.detail


def test_a_files_long_risks_are_shown_short_unless_other_values_will_meet_the_threshold(tmp_path):
    frame = cohort(200).assign(late=np.arange(200) % 2)
    result = rl.evaluate(frame, label="y", risk="p", test_where="late=1")
    score = result.scores[0]
    assert score.threshold in set(frame.p) and len(score.threshold_label) < 9
    assert (frame.p >= float(score.threshold_label)).equals(frame.p >= score.threshold)
    assert result.test.scores[0].rule == score.rule
    assert rl.evaluate(frame, label="y", risk="p", threshold=0.2345678).scores[0].threshold_label == "0.2345678"
    rl.evaluate(frame, label="y", risk="p", save=tmp_path / "study.rarity")
    opened = open_input(tmp_path / "study.rarity", None, will_be_saved=False)
    assert len(opened.evaluation().scores[0].threshold_label) < 9
    opened.set_second_file("later.csv", DataFile(cohort(200, seed=1).to_csv(index=False).encode()))
    external = with_second_file(opened, opened.evaluation())
    assert external.scores[0].rule == external.test.scores[0].rule == f"p ≥ {external.scores[0].threshold!r}"


def test_a_manuscript_opens_with_the_auc_and_the_calibration(tmp_path):
    rl.evaluate(cohort(), label="y", risk="p", threshold=0.2, save=tmp_path / "study.rarity")
    summary = manuscript_summary(report_of(open_input(tmp_path / "study.rarity", None, will_be_saved=False)))
    assert summary.startswith("p has an AUC of") and summary.endswith("too high on average, and too extreme.")


def test_the_intercept_of_a_model_on_its_own_cases_is_printed_as_zero():
    result = rl.evaluate(cohort(200), label="y", combine="m = age + crp", scores="m", threshold=0.2)
    found = result.validation(result.analysis.rankings[0])
    found = replace(found, intercept=replace(found.intercept, value=-2.2e-12))
    assert dict(calibration_table(result, [found]).to_numpy())["Intercept (ideal 0)"].startswith("0.000 (")
