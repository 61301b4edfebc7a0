from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.stats import norm
from sklearn.metrics import average_precision_score, roc_auc_score

import rarity_core as rl
from benchmarks.coverage import curves
from benchmarks.coverage.grid import rows_of
from benchmarks.coverage.studies import Marker, Setting
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.sweep import sweep_of
from rarity_core.inference.intervals import influence
from rarity_core.inference.intervals.areas import curve_estimates
from rarity_core.inference.intervals.band import bounds_at, roc_band
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.tests.delong import auc_estimate, compare_scores
from tests.helpers import sweep

DELONG = Intervals(auc="delong")


def drawn(setting, seed=0):
    return setting.draw(np.random.default_rng(seed))


@pytest.mark.thorough
def test_a_slice_of_the_grid_covers_where_delongs_interval_does_not():
    settings = (Setting(10, 200, Marker(0.97, spread=2), "rows"), Setting(28, 52, Marker(0.97), "whole patients"))
    rows = {row.figure: row for row in rows_of(curves.trial, settings, runs=200, seed=0)}
    # 200 runs give a standard error of 0.015.
    assert [figure.name for figure, row in rows.items() if min(row.ours.values()) < 0.9] == []
    assert np.mean([row.mean for row in rows.values()]) < 0.99
    assert max(rows[curves.AUC].usual.values()) < 0.8


@pytest.mark.thorough
def test_the_test_keeps_its_level_with_six_positives():
    [row] = rows_of(curves.null_trial, [Setting(6, 100, Marker(0.7), "rows")], runs=800, seed=0)
    assert max(row.ours.values()) < 0.065 < max(row.usual.values())


def test_a_perfect_score_has_newcombes_interval_with_the_assumed_scale():
    labels = np.arange(50) < 10
    result = rl.evaluate(pd.DataFrame({"y": labels, "s": -np.arange(50)}), label="y", scores="s", max_fpr=0.2)
    found = result.scores[0]

    def beyond(auc):
        variance = auc * (1 - auc) * (1 + 24 * (1 - auc) / (2 - auc) + 24 * auc / (1 + auc)) / (10 * 40)
        return 1 - auc - norm.ppf(0.975) * np.sqrt(1.3 * variance)

    assert (found.auc.low, found.auc.high) == pytest.approx((brentq(beyond, 0.5, 0.999), 1))
    for estimate in (found.average_precision, found.break_even, found.partial_auc_standardised):
        assert 0.5 < estimate.low < 0.9 and estimate.high == pytest.approx(1)
    assert not [note for note in result.notes if "AUC has no interval" in note.text]


@pytest.mark.parametrize("marker", [Marker(0.7), Marker(0.85, 2), Marker(0.97, 0.5), Marker(0.97, is_rated=True)])
def test_large_samples_have_delongs_interval(marker):
    curve = sweep_of(drawn(Setting(1_000, 5_000, marker))[0])
    ours, theirs = auc_estimate(curve, Intervals()), auc_estimate(curve, DELONG)
    assert (ours.low, ours.high) == pytest.approx((theirs.low, theirs.high), abs=0.002)


@pytest.mark.parametrize("level", [0.6, 0.95])
@pytest.mark.parametrize("design", ["rows", "whole patients", "weights"])
def test_a_difference_excludes_0_just_when_the_test_rejects(design, level):
    verdicts = set()
    for seed in range(60):
        rankings = tuple(map(Ranking, drawn(Setting(16 + seed, 60, Marker(0.9), design), seed)))
        [pair] = compare_scores(rankings, Intervals(level=level))
        [turned] = compare_scores(rankings[::-1], Intervals(level=level))
        assert (pair.p < 1 - level) == (pair.difference.low > 0 or pair.difference.high < 0)
        assert pair.difference.low == pytest.approx(-turned.difference.high)
        verdicts.add(pair.p < 1 - level)
    assert verdicts == {True, False}


def test_influences_are_what_a_little_more_weight_does_in_scikit_learn():
    scores = drawn(Setting(30, 60, Marker(0.8, is_rated=True), "weights"))[0]
    curve = sweep_of(scores)
    tp, fp = curve.tp[curve.corners], curve.fp[curve.corners]
    places = influence.row_places(scores, curve, curve.corners)

    def slopes(figure, **options):
        nudged = (scores.weights + 1e-6 * row for row in np.eye(len(places))[::6])
        before = figure(scores.labels, scores.values, sample_weight=scores.weights, **options)
        return (
            np.array([figure(scores.labels, scores.values, sample_weight=w, **options) - before for w in nudged]) / 1e-6
        )

    on_precision = influence.on_average_precision(tp, fp, 1).by_place[places]
    assert on_precision[::6] == pytest.approx(slopes(average_precision_score), abs=1e-7)
    on_standardised = influence.on_mean_sensitivity(tp, fp, 0.2).by_place[places] * 0.2 / (2 * (0.2 - 0.02))
    assert on_standardised[::6] == pytest.approx(slopes(roc_auc_score, max_fpr=0.2), abs=1e-7)


@pytest.mark.parametrize("design", ["cohort", "patients"])
def test_large_samples_have_intervals_as_wide_as_the_spread_between_studies(design):
    rng = np.random.default_rng(0)
    studies = [sweep_of(Setting(600, 1_800, Marker(0.8), design).draw(rng)[0]) for _ in range(200)]
    found = [curve_estimates(study, None, 0.2, Intervals()) for study in studies]
    for key in found[0]:
        width = np.mean([each[key].high - each[key].low for each in found])
        assert width == pytest.approx(3.92 * np.std([each[key].value for each in found]), rel=0.15)
    width = np.mean([np.diff(bounds_at(study, np.array([0.2]), Intervals()), axis=0) for study in studies])
    heights = [np.interp(0.2 * study.negatives, study.fp, study.tp) / study.positives for study in studies]
    assert width == pytest.approx(3.92 * np.std(heights), rel=0.15)


def test_weights_of_1_and_groups_of_one_row_change_no_interval():
    def figures(pair):
        rankings = tuple(map(Ranking, pair))
        curve = rankings[0].sweep
        found = [auc_estimate(curve, Intervals()), compare_scores(rankings, Intervals())[0].difference]
        found += curve_estimates(curve, None, 0.2, Intervals()).values()
        return np.append([(each.low, each.high) for each in found], roc_band(curve, Intervals()))

    pair = drawn(Setting(15, 45, Marker(0.8), "rows"))
    for design in ({"weights": np.ones(60)}, {"groups": np.arange(60)}):
        assert figures([replace(each, **design) for each in pair]) == pytest.approx(figures(pair), abs=1e-9)


@pytest.mark.parametrize("values", [[1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1], [1] * 6, [1, 3, 2, 3, 2, 4]])
def test_the_band_rises_and_holds_the_curve(values):
    curve = sweep(np.arange(6) >= 3, np.array(values, dtype=float))
    rates, low, high = roc_band(curve, Intervals())
    heights = np.interp(rates, curve.fp / 3, curve.tp / 3)
    assert (np.diff([low, high]) >= 0).all() and (low <= heights + 1e-12).all() and (heights <= high + 1e-12).all()
    assert (high - low)[50] > 0.2
