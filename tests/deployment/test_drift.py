"""Drift is reported when it is large and beyond chance, and only then."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import rarity_core as rl
from rarity_core.inference.tests.two_samples import distance_p, shares_p


@pytest.mark.parametrize(
    "table", [(20, 2000, 45, 2000), (3, 50, 20, 2000), (300, 1000, 180, 500), (990, 1000, 480, 500)]
)
def test_two_shares_get_about_the_p_of_fishers_test(table):
    a, n, b, m = table
    sides = [stats.fisher_exact([[a, n - a], [b, m - b]], side).pvalue for side in ("less", "greater")]
    assert shares_p(a / n, n, b / m, m) == pytest.approx(2 * min(sides), rel=0.15)


def test_a_distance_gets_about_the_p_of_scipys_test():
    rng = np.random.default_rng(0)
    exact = stats.ks_2samp(rng.normal(size=900), rng.normal(0.15, size=700))
    assert distance_p(exact.statistic, 900, 700) == pytest.approx(exact.pvalue, rel=0.15)


@pytest.mark.parametrize(
    ("rows", "shift", "drifted"), [(50, 0.2, False), (200_000, 0.05, False), (3000, 0.4, True), (50, 1.5, True)]
)
def test_both_size_and_chance_count(folder, months, rows, shift, drifted):
    drift = rl.apply_rule("rule.json", months(1, rows, shift)).drift
    assert (drift.scores.drifted, drift.flagged.drifted) == (drifted, drifted)
    assert ("No drift" in drift.text) != drifted


def test_a_change_in_the_tail_alone_is_found(folder, months):
    data = months(1, 20_000)
    drift = rl.apply_rule("rule.json", data.assign(score=data["score"].mask(data.index % 15 == 0, 2.0))).drift
    assert (drift.scores.drifted, drift.flagged.drifted) == (False, True)


def test_lost_scores_are_found(folder, months):
    data = months(1)
    result = rl.apply_rule("rule.json", data.assign(score=data["score"].where(data.index % 2 == 0)))
    assert "50.0% of the rows have none" in result.answer.text


@pytest.mark.parametrize("keywords", [{"weight": "w"}, {"prevalence": 0.1}])
def test_thinned_data_stand_for_all_the_rows(months, keywords):
    data = months(1, 10_000)
    thinned = pd.concat([data.query("y == 1").assign(w=1), data.query("y == 0")[::10].assign(w=10)])
    result = rl.evaluate(thinned, label="y", scores="score", threshold=1.5, as_is="all", **keywords)
    assert not rl.apply_rule(result, months(2, 20_000)).drift.drifted
    assert rl.apply_rule(result, months(2, 20_000, 0.5)).drift.drifted
