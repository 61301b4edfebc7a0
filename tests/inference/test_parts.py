"""Calibration, net benefit, subgroups, several classes and typed-in classifiers."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import logit
from sklearn.metrics import brier_score_loss, recall_score, roc_auc_score

import rarity_core as rl
from rarity_core.data.reading import from_frame
from rarity_core.data.scores import Roles
from rarity_core.data.scoring import scored_table
from rarity_core.evaluation.classifiers import Point, RocPoints, point_of
from rarity_core.evaluation.curves import least_costs
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.risks import information, net_benefit, reliability
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.models.calibration import calibration_of
from rarity_core.inference.tests.subgroups import subgroups_of
from tests.helpers import rare_scores, sweep


@pytest.mark.parametrize("rows", [400, 50_000])
def test_calibration_agrees_with_statsmodels(rows):
    labels, risks = rare_scores(rows, 0.1)
    found = calibration_of(sweep(labels, risks), Intervals())
    slope = sm.Logit(labels, sm.add_constant(logit(risks))).fit(disp=0)
    level = sm.GLM(labels, np.ones(rows), sm.families.Binomial(), offset=logit(risks)).fit()
    for estimate, fit in ((found.slope, slope), (found.intercept, level)):
        assert (estimate.value, estimate.low) == pytest.approx((fit.params[-1], fit.conf_int()[-1, 0]), abs=1e-5)
    assert found.brier.value == pytest.approx(brier_score_loss(labels, risks))
    groups = reliability(sweep(labels, risks))
    assert (groups.rows.sum(), groups.rows @ groups.predicted) == pytest.approx((rows, risks.sum()))


def test_separated_or_certain_risks_give_no_slope():
    found = calibration_of(sweep([0, 0, 0, 1, 1], [0, 0.1, 0.2, 0.8, 1]), Intervals())
    assert not found.slope.is_defined and found.certain == 2


def test_the_information_score_of_probabilities_by_hand():
    assert information(np.array([1, 0.1, 0]), 0.1) == pytest.approx([3.322, 0, -0.152], abs=5e-4)
    assert information(np.array([1, 0]), 0.9) == pytest.approx([0.152, -3.322], abs=5e-4)


def test_net_benefit_and_the_least_cost_by_hand():
    own = sweep([1, 0, 1, 0, 0], [0.9, 0.6, 0.3, 0.2, 0.1])
    assert net_benefit(own, np.array([0.2, 0.5]), Assumptions()) == pytest.approx([(2 - 2 / 4) / 5, 0])
    assert least_costs(own, np.array([0.2, 0.8])) == pytest.approx([0.2 * 0.5, 0.2 / 3])


def test_subgroups_agree_with_scikit_learn():
    heart = rl.load_sample("heart_scored")
    heart["sex"] = heart.sex.mask((heart.disease == "absent") & (heart.index < 9))
    data = scored_table(from_frame(heart), Roles("disease", ("logistic_model",), "present"))
    *known, missing = subgroups_of(data, data.scores[0], 0.4, "sex", Intervals()).groups
    for group, (name, rows) in zip(known, heart.groupby("sex"), strict=True):
        truth = rows.disease == "present"
        assert group.name == name
        assert group.estimates["auc"].value == pytest.approx(roc_auc_score(truth, rows.logistic_model))
        assert group.estimates["sensitivity"].value == pytest.approx(recall_score(truth, rows.logistic_model >= 0.4))
    assert not missing.estimates["sensitivity"].is_defined and missing.estimates["specificity"].has_interval


def test_typed_classifiers_by_hand():
    a = point_of("A", (50, 10, 50, 90), (math.nan, math.nan))
    field = RocPoints((a, Point("B", 0.5, 0.9), Point("C", 0.3, 0.6), Point("D", 0.6, 0.8), Point("E", 0.9, 0.2)))
    assert [field.standing(point).split(":")[0][:14] for point in field.points] == [
        *("On the hull", "On the hull", "Under the hull", "Dominated by B", "Worse than cha")
    ]
    assert field.hull_area == pytest.approx(0.025 + 0.28 + 0.475)
    for cells, rates in (
        ((1, 2, 3, math.nan), (math.nan,) * 2),
        ((math.nan,) * 4, (20, 80)),
        ((0, 1, 0, 1), (math.nan,) * 2),
    ):
        with pytest.raises(rl.InputError):
            point_of("X", cells, rates)
