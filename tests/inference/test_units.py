"""The units under every test: pairs of subgroups, McNemar's test over groups, and the guarantee."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.stats import beta, binomtest, chi2, multivariate_hypergeom

from benchmarks.coverage import false_alarms, fitted_models
from benchmarks.coverage.grid import rows_of
from benchmarks.coverage.studies import Marker, Setting
from rarity_core.data.design.units import Units
from rarity_core.inference.thresholds.guarantee import Guarantee, Promises, guarantee_answer
from tests.study.studies import evaluated, lesions, patients


def test_the_variance_of_a_mean_is_that_of_rs_survey_package():
    """svymean(~x, svydesign(~g, weights = ~w)), and the same with ~1 for the groups."""
    x = np.array([3.0, 1, 4, 1, 5, 9, 2, 6])
    weights = np.array([1.0, 2, 1, 3, 2, 1, 4, 2])
    groups = np.array([0, 0, 2, 2, 2, 5, 7, 7])
    assert Units(x > 2, weights=weights, groups=groups).mean_and_variance(x) == pytest.approx((3.1875, 0.311889648))
    assert Units(x > 2, weights=weights).mean_and_variance(x) == pytest.approx((3.1875, 0.732282366))


def test_a_count_is_that_many_units():
    x = np.array([3.0, 1, 4])
    counts = np.array([2, 5, 1])
    counted = Units(x > 2, counts=counts.astype(float))
    assert counted.mean_and_variance(x) == pytest.approx((x.repeat(counts).mean(), x.repeat(counts).var(ddof=1) / 8))
    assert counted.in_classes == (3, 5)
    assert counted.effective_in_classes == pytest.approx((3, 5))


def two_tests(gaps):
    """Each patient has this many positive rows that only `a` flags, or if it is negative, only `b`."""
    rows = [(patient, 1, int(gap > 0), int(gap < 0)) for patient, gap in enumerate(gaps) for _ in range(abs(gap))]
    rows += [(100 + each, each % 2, each % 2, each % 2) for each in range(20)]
    frame = pd.DataFrame(rows, columns=["patient", "y", "a", "b"])
    return evaluated(frame, ["a", "b"], threshold=[1, 1], group="patient").comparisons[0].positives.p


@pytest.mark.parametrize(("only_a", "only_b"), [(4, 0), (30, 17)])
def test_groups_of_one_row_give_mcnemars_exact_test(only_a, only_b):
    assert two_tests([1] * only_a + [-1] * only_b) == pytest.approx(binomtest(only_a, only_a + only_b).pvalue)


def test_few_groups_that_disagree_get_the_exact_p():
    gaps = np.array([3, 1, 2, 2, -1, 4, 1])
    totals = np.array(list(product((-1, 1), repeat=len(gaps)))) @ gaps
    assert two_tests(gaps) == pytest.approx(np.mean(abs(totals) >= gaps.sum()))


def test_many_groups_that_disagree_get_obuchowskis_test():
    gaps = np.array([2, 1, 1, -1, 3, -2] * 5)
    groups = 30 + 10
    assert two_tests(gaps) == pytest.approx(chi2.sf((groups - 1) / groups * gaps.sum() ** 2 / (gaps @ gaps), 1))


def both_eyes(both, left, right, neither):
    eyes = [(1, 1)] * both + [(1, 0)] * left + [(0, 1)] * right + [(0, 0)] * neither
    rows = [
        (patient, side, 1, flag) for patient, pair in enumerate(eyes) for side, flag in zip("LR", pair, strict=True)
    ]
    rows += [(1000 + patient, side, 0, 0) for patient in range(10) for side in "LR"]
    frame = pd.DataFrame(rows, columns=["patient", "side", "y", "a"])
    return evaluated(frame, threshold=1, group="patient", subgroup="side").scores[0].subgroups.p


def test_one_patient_in_two_subgroups_gives_mcnemars_test():
    assert both_eyes(50, 14, 4, 32)["sensitivity"] == pytest.approx(binomtest(14, 18).pvalue)
    assert both_eyes(70, 0, 10, 15)["sensitivity"] == pytest.approx(binomtest(0, 10).pvalue)
    assert both_eyes(12, 4, 0, 4)["sensitivity"] == pytest.approx(0.125)
    assert both_eyes(12, 0, 0, 8)["sensitivity"] == 1


def test_two_groups_cannot_show_that_subgroups_differ():
    frame = lesions(150).assign(site=lambda rows: rows.index % 2, kind=lambda rows: rows.patient % 3)
    found = evaluated(frame, group="site", subgroup="kind", as_is="all").scores[0].subgroups
    assert min(found.p.values()) > 0.3


@pytest.mark.parametrize("column", ["sex", "centre"])
def test_groups_of_one_row_and_equal_weights_change_no_test_of_subgroups(column):
    frame = patients(60).assign(patient=range(60), w=2.5)
    plain, *others = (
        evaluated(frame, threshold=0.5, subgroup=column, **design).scores[0].subgroups.p
        for design in ({"as_is": "all"}, {"group": "patient"}, {"weight": "w"})
    )
    assert others == [pytest.approx(plain)] * 2


def test_small_subgroups_get_the_exact_law_of_pearsons_statistic():
    sizes, hits = np.array([2, 5, 20]), np.array([1, 5, 20])
    rows = [(f"site {at}", 1, int(each < hits[at])) for at in range(3) for each in range(sizes[at])]
    frame = pd.DataFrame([*rows, ("site 0", 0, 0)], columns=["site", "y", "a"])
    found = evaluated(frame, threshold=1, subgroup="site").scores[0].subgroups.p["sensitivity"]
    assert found == pytest.approx(multivariate_hypergeom.pmf(hits, sizes, 26), abs=0.01)  # chi-square gives 0.002


def ranking_of(frame, scores="a", **options):
    return evaluated(frame, scores, **options).analysis.rankings[0]


def test_copies_within_a_group_and_equal_weights_promise_what_plain_rows_do():
    frame = patients().assign(patient=range(240), w=3.0)
    for sweep in (
        ranking_of(pd.concat([frame] * 3, ignore_index=True), group="patient").sweep,
        ranking_of(frame, weight="w").sweep,
    ):
        rows = np.flatnonzero(sweep.tp)
        found = sweep.tp[rows] / 3
        assert Promises(sweep, 0.95).at(rows) == pytest.approx(beta.ppf(0.05, found, frame.y.sum() - found + 1))


def test_a_guarantee_allows_for_the_positives_that_an_audit_missed():
    rows = [(1, 5.0 + each, 1) for each in range(60)] + [(0, 5.5, 1)] * 40 + [(0, each / 50, 20) for each in range(200)]
    frame = pd.DataFrame(rows, columns=["y", "a", "w"])
    answer, threshold = guarantee_answer(ranking_of(frame, weight="w"), Guarantee())
    assert threshold is None
    assert "29 independent positives; allowing for the sampling weights, these are worth 3." in answer.detail
    thinned = frame.assign(w=np.where(frame.y == 1, 1, 20))
    assert guarantee_answer(ranking_of(thinned, weight="w"), Guarantee())[1] == 6


def test_a_models_guarantee_rests_on_the_risks_of_patients_who_were_left_out():
    frame = lesions()
    ranking = ranking_of(frame, "m", combine="m = a + b", group="patient")
    refitted = [
        smf.logit("y ~ a + b", frame[frame.patient != patient]).fit(disp=0).predict(rows)
        for patient, rows in frame.groupby("patient")
    ]
    expected = pytest.approx(np.sort(pd.concat(refitted)), abs=0.01)
    assert np.sort(ranking.sweep.scale.left_out.values) == expected
    assert np.sort(ranking.scores.values) != expected
    answer, threshold = guarantee_answer(ranking, Guarantee(0.7))
    assert threshold is not None
    assert "It allows for the groups, and for the model's" in answer.detail


def test_a_separated_model_says_why_it_has_no_guarantee():
    frame = patients().assign(a=lambda rows: rows.a + 20 * rows.y)
    answer, threshold = guarantee_answer(ranking_of(frame, "m", combine="m = a + b", as_is="all"), Guarantee())
    assert threshold is None
    assert "separation" in answer.detail


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("trial", "setting"),
    [
        (false_alarms.subgroups, Setting(10, 100, Marker(0.85), "rows")),
        (false_alarms.subgroups, Setting(28, 52, Marker(0.85), "patients")),
        (false_alarms.two_scores, Setting(28, 52, Marker(0.85), "patients")),
        (fitted_models.guarantees, Setting(200, 200, Marker(0.85), "whole patients")),
    ],
)
def test_a_slice_of_the_grid_meets_the_goal(trial, setting):
    for row in rows_of(trial, [setting], runs=150, seed=0):
        assert not row.misses, row.figure.name


def test_large_subgroups_get_delongs_test_of_two_independent_aucs():
    frame = patients(4_000)
    variances = []
    aucs = []
    for _, part in frame.groupby("sex"):
        wins = np.sign(part.a[part.y == 1].to_numpy()[:, None] - part.a[part.y == 0].to_numpy()) / 2 + 0.5
        aucs.append(wins.mean())
        variances += [wins.mean(axis=side).var(ddof=1) / wins.shape[1 - side] for side in (0, 1)]
    expected = chi2.sf((aucs[0] - aucs[1]) ** 2 / sum(variances), 1)
    assert evaluated(frame, subgroup="sex").scores[0].subgroups.p["auc"] == pytest.approx(expected, abs=0.01)


def test_weights_of_one_are_no_weights():
    frame = patients().assign(w=1)
    plain, weighted = (evaluated(frame, **design).scores[0].estimates() for design in ({}, {"weight": "w"}))
    assert repr(weighted) == repr(plain)


def test_a_bootstrap_draws_the_same_rows_when_a_score_is_negated():
    frame = patients().assign(w=lambda rows: 1 + rows.index % 3)
    higher = ranking_of(frame, weight="w").scores
    lower = ranking_of(frame.assign(a=-frame.a), lower="a", weight="w").scores
    assert lower.units.bootstrap.of_rows.tolist() == higher.units.bootstrap.of_rows.tolist()
