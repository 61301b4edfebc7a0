"""Against hand-worked tables, brute force over all pairs, and derivatives by finite differences."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import CensoredData, ecdf

import rarity_core as rl
from rarity_core.data.follow_up.cohort import Cohort
from rarity_core.data.reading import from_frame
from rarity_core.data.scores import Roles
from rarity_core.data.scoring import scored_table
from rarity_core.evaluation.sweep import sweep_of
from rarity_core.inference.follow_up.concordance import _concordance
from rarity_core.inference.follow_up.incidence import incidence_of
from rarity_core.inference.tests.delong import auc_variance
from tests.follow_up.cohorts import KEYWORDS, cohort_table, evaluated

ROLES = Roles("status", ("a",), "relapse", time="months", horizon=24, censored="well", weight="w")


def scores_of(frame, **roles):
    return scored_table(from_frame(frame), replace(ROLES, **roles)).scores[0]


def slow_weights(frame, horizon=24):
    """One censoring time after another, with the events of that time gone first."""
    time, is_censored = frame.months.to_numpy(), (frame.status == "well").to_numpy()
    weights = np.ones(len(frame))
    for moment in np.unique(time[is_censored & (time < horizon)]):
        stayed = frame.w[time > moment].sum()
        weights[time > moment] *= 1 + frame.w[is_censored & (time == moment)].sum() / stayed
    return np.where(is_censored & (time < horizon), 0, weights)


def test_a_worked_example_with_ties_and_censoring_at_the_horizon():
    times, endings = np.array([1, 2, 2, 3, 4, 5, 5, 9.0]), np.array([1, 1, 0, 2, 0, 0, 1, 1], dtype=np.int8)
    cohort = Cohort(times, endings, 5, times, np.ones(8, dtype=bool))
    assert cohort.censoring_weights == pytest.approx([1, 1, 0, 6 / 5, 0, 8 / 5, 8 / 5, 8 / 5])
    assert cohort.is_case.tolist() == [True, True, False, False, False, False, True, False]
    curve = incidence_of(cohort)
    assert curve.at([0, 1, 2, 5]) == pytest.approx([0, 1 / 8, 2 / 8, 2 / 8 + 0.6 / 3])
    assert curve.at_risk([0, 2, 5, 10]).tolist() == [8, 7, 3, 0]


def test_without_competing_events_the_curve_is_scipys_kaplan_meier():
    frame = cohort_table().replace({"died": "well"})
    found = evaluated(frame, threshold=0).scores[0].follow_up
    flagged = frame[frame.a >= 0]
    survival = ecdf(CensoredData.right_censored(flagged.months, flagged.status == "well")).sf
    assert 1 - found.flagged.curve.at(survival.quantiles) == pytest.approx(survival.probabilities)
    assert found.flagged.risk.value == pytest.approx(1 - survival.evaluate(24))


@pytest.mark.parametrize("seed", range(3))
def test_the_auc_and_the_concordance_are_those_of_all_pairs(seed):
    frame = cohort_table(seed=seed)
    time, status, mass, own = frame.months.to_numpy(), frame.status.to_numpy(), frame.w.to_numpy(), slow_weights(frame)
    wins = (np.sign(np.subtract.outer(frame.a.to_numpy(), frame.a.to_numpy())) + 1) / 2
    is_case = (status == "relapse") & (time <= 24)
    cases = mass * own * is_case
    scores = scores_of(frame)
    assert sweep_of(scores).auc == pytest.approx(np.average(wins, weights=np.outer(cases, mass * own * ~is_case)))

    is_later = np.less.outer(time, time) | (np.equal.outer(time, time) & (status == "well"))
    pairs = np.outer(cases * own, mass) * is_later + np.outer(cases, mass * own * (status == "died")) * ~is_later
    assert _concordance(scores)[0] == pytest.approx(np.average(wins, weights=pairs))
    assert _concordance(scores_of(frame.assign(a=-frame.a), lower=("a",)))[0] == pytest.approx(_concordance(scores)[0])


def test_variances_follow_each_rows_effect_through_the_weights_too():
    frame = cohort_table(50)

    def figures(frame):
        scores = scores_of(frame)
        return np.array([sweep_of(scores).auc, _concordance(scores)[0]])

    base = figures(frame)
    nudged = (frame.assign(w=frame.w * (1 + 1e-6 * (frame.index == row))) for row in frame.index)
    on_auc, on_concordance = np.array([(figures(each) - base) / 1e-6 for each in nudged]).T
    scores = scores_of(frame)
    assert _concordance(scores)[1] == pytest.approx(on_concordance, abs=1e-6)
    assert np.abs(on_auc[scores.followed.cohort.is_censored]).max() > 1e-4
    assert 1 < auc_variance(sweep_of(scores)) / (on_auc @ on_auc) < 1.12  # the corrections for small classes


def test_without_early_censoring_it_is_the_plain_analysis():
    frame = cohort_table().query("status != 'well' or months >= 24")
    plain = rl.evaluate(
        pd.DataFrame({"y": (frame.status == "relapse") & (frame.months <= 24), "a": frame.a}), label="y", scores="a"
    )
    timed = evaluated(frame).scores[0]
    assert (timed.auc, timed.counts, timed.metrics["ppv"]) == (
        plain.scores[0].auc,
        plain.scores[0].counts,
        plain.scores[0].metrics["ppv"],
    )


def test_a_score_with_gaps_a_pair_a_subgroup_and_a_test_each_have_their_own_weights():
    frame = cohort_table(200)
    gaps = frame.assign(b=frame.b.mask((frame.status == "well") & (frame.months < 12)))  # in censored rows alone
    both = evaluated(gaps, scores=["a", "b"], threshold=0, subgroup="site")
    complete = evaluated(gaps.dropna(), scores=["a", "b"], threshold=0)
    assert both.scores[1].auc == complete.scores[1].auc
    assert both.scores[0].auc != complete.scores[0].auc
    assert both.comparisons[0].difference == complete.comparisons[0].difference
    assert both.comparisons[0].concordance == complete.comparisons[0].concordance

    south = evaluated(frame.query("site == 'south'"), threshold=0).scores[0]
    assert both.scores[0].subgroups.groups[1].estimates["ppv"] == south.metrics["ppv"]
    assert evaluated(frame, threshold=0, test_where="site=south").test.scores[0].metrics["ppv"] == south.metrics["ppv"]


def test_a_combined_score_is_the_weighted_logistic_model_at_the_horizon():
    from sklearn.linear_model import LogisticRegression

    frame = cohort_table().assign(w=1.0)
    is_case = (frame.status == "relapse") & (frame.months <= 24)
    peer = LogisticRegression(C=1e12, tol=1e-10).fit(frame[["a", "b"]], is_case, slow_weights(frame))
    (model,) = rl.evaluate(frame, **KEYWORDS | {"scores": "m"}, combine="m = a + b").models
    assert [term.coefficient.value for term in model.terms] == pytest.approx(peer.coef_[0], abs=1e-4)


def test_the_auc_over_time_is_that_at_each_horizon():
    frame = cohort_table()
    first = evaluated(frame).scores[0].follow_up.over_time[0]
    assert first.horizon < 24
    assert first.auc == evaluated(frame, horizon=first.horizon).scores[0].auc
