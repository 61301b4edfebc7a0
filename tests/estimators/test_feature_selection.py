"""Each measure against a worked example or a library, and on data where its plain relative fails."""

import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn.feature_selection import SequentialFeatureSelector, r_regression
from sklearn.metrics import mutual_info_score, roc_auc_score
from sklearn.naive_bayes import GaussianNB

from rarity_core.estimators.feature_selection import top_features
from rarity_core.estimators.feature_selection.top_features import MEASURES, TopFeatures
from rarity_core.methods.choice import choices_of
from tests.helpers import blobs, protocol_for

# 8 of 10 rare rows have the feature, and 10 of 90 common ones.
HAS = np.repeat([1.0, 0, 1, 0], [8, 2, 10, 80])
RARE = np.repeat([1, 0], [10, 90])
DOUBLED = np.r_[0:100, 10:100]


def score(measure, column, y=RARE, **options):
    return TopFeatures(measure, **options).fit(np.c_[column], y).scores_[0]


def kept(measure, x, y, features=None, **options):
    return TopFeatures(measure, features, random_state=0, **options).fit(x, y).get_support(indices=True).tolist()


def shifted(*gaps, rare=60, common=340):
    y = np.repeat([1, 0], [rare, common])
    return np.random.default_rng(0).normal(size=(len(y), len(gaps))) + np.outer(y, gaps), y


def test_correlation_is_pearson_s_whatever_its_sign():
    assert 10 * score("correlation", HAS) == pytest.approx(5.379, abs=1e-3)
    x, y = shifted(1, -2, 0)
    assert TopFeatures().fit(x, y).scores_ == pytest.approx(np.abs(r_regression(x, y)))


def test_chi2_counts_the_absent_cells_and_cuts_numbers_at_the_median():
    assert [score("chi2", HAS), score("chi2", 1 - HAS)] == pytest.approx([28.937] * 2, abs=1e-3)
    x, y = shifted(1)
    table = np.histogram2d(x[:, 0] > np.median(x), y, bins=2)[0]
    assert score("chi2", x, y) == pytest.approx(chi2_contingency(table, correction=False).statistic)


def test_the_odds_ratio_is_one_sided_towards_the_rare_class():
    assert score("odds_ratio", HAS) == score("odds_ratio", HAS, 1 - RARE)
    assert score("odds_ratio", HAS) == pytest.approx(np.log(8.5 * 80.5 / (10.5 * 2.5)))
    x, y = shifted(-3, 0.7)
    assert (kept("odds_ratio", x > 0, y), kept("chi2", x > 0, y)) == ([1], [0])
    assert kept("odds_ratio", x, y) == [0]  # a low measurement is a finding too


def test_information_gain_is_in_bits_over_deciles():
    gains = [score("info_gain", column) for column in (HAS, 1 - HAS, RARE)]
    assert gains == pytest.approx([0.155, 0.155, 0.469], abs=1e-3)
    x, y = shifted(1)
    assert score("info_gain", x, y) == pytest.approx(
        mutual_info_score(x[:, 0].argsort().argsort() // 40, y) / np.log(2)
    )


def test_relief_finds_features_that_matter_only_together():
    x = np.random.default_rng(0).random((400, 8))
    y = (x[:, 2] > 0.5) != (x[:, 5] > 0.5)
    assert kept("relief", x, y, 2) == [2, 5] != kept("info_gain", x, y, 2)


def test_relief_matches_brute_force_when_the_rare_class_is_short_of_neighbours():
    x, y = shifted(1, 0, 2, rare=4, common=20)
    expected = np.zeros(3)
    for row in range(24):
        gaps = np.abs(x - x[row]) / np.ptp(x, axis=0)
        order = gaps.sum(axis=1).argsort()[1:]
        expected += gaps[order[y[order] != y[row]][:10]].mean(axis=0) - gaps[order[y[order] == y[row]][:10]].mean(
            axis=0
        )
    assert TopFeatures("relief").fit(x, y).scores_ == pytest.approx(expected / 24)


def test_signed_selection_reserves_places_for_signs_against():
    x, y = shifted(3, 2.5, 2, 1.5, 0, -0.5, -0.7)
    assert kept("signed", x, y, 4, share=1) == kept("chi2", x, y, 4) == [0, 1, 2, 3]
    assert kept("signed", x, y, 4, share=0.5) == [0, 1, 5, 6]


def test_the_tuned_share_prefers_a_sign_against_to_a_copy_of_a_sign_for():
    x, y = shifted(2, 0, -1.6, 0)
    x[:, 1] = x[:, 0] + x[:, 1] / 100
    assert 2 in kept("signed", x, y, 2) and kept("correlation", x, y, 2) == [0, 1]


def test_fast_is_the_folded_auc_and_shrugs_off_an_outlier():
    x, y = shifted(-1.5)
    assert score("fast", x, y, bins=400) == pytest.approx(1 - roc_auc_score(y, x[:, 0]))
    assert score("fast", 0.1 + HAS / 5) == pytest.approx(roc_auc_score(RARE, HAS))
    spoiled = np.r_[x[:-1], [[1e6]]]
    assert score("fast", spoiled, y) == pytest.approx(score("fast", x, y), abs=0.02)
    assert score("correlation", spoiled, y) < score("correlation", x, y) / 10


def test_dbfs_sees_a_narrow_rare_class_inside_a_wide_common_one():
    x, y = shifted(0, 0)
    x[y == 1, 1] /= 10
    # Normal densities with spreads of 0.1 and 1 overlap by 0.20, and cross twice.
    assert score("dbfs", x[:, 1], y) == pytest.approx(0.8 / 2, abs=0.03) and score("dbfs", x[:, 0], y) < 0.15
    assert score("fast", x[:, 1], y) < 0.56
    assert score("dbfs", HAS) == pytest.approx(8 / 10 - 10 / 90)


def test_decomposition_sees_a_rare_class_between_two_common_groups():
    x, y = shifted(0, 0.8, 0, rare=100, common=200)
    x[y == 0, 0] += np.tile([-6, 6], 100)
    assert (kept("decomposition", x, y), kept("correlation", x, y)) == ([0], [1])
    # Each cluster lies 10 from the rare mean, and every group has a variance of 1.
    assert score("decomposition", [-1, 1, -11, -9, 9, 11], [1, 1, 0, 0, 0, 0], random_state=0) == pytest.approx(100 / 2)


def test_hellinger_ignores_the_sizes_of_the_classes():
    assert [score("hellinger", np.arange(100) % 5), score("hellinger", RARE)] == pytest.approx([0, 2**0.5])
    x, _ = shifted(1, rare=10, common=90)
    assert score("hellinger", x[DOUBLED], RARE[DOUBLED]) == pytest.approx(score("hellinger", x))
    assert score("info_gain", x[DOUBLED], RARE[DOUBLED]) < 0.8 * score("info_gain", x)


@pytest.mark.parametrize("measure", ["wrapper", "embedded"])
def test_a_model_passes_over_a_feature_that_repeats_another(measure):
    x, y = shifted(2, 0, 1.2, 0)
    x[:, 1] = x[:, 0] + x[:, 1] / 2
    assert (kept(measure, x, y), kept("correlation", x, y)) == ([0, 2], [0, 1])


def test_the_wrapper_asks_the_given_learner_and_ranks_by_order_of_entry(monkeypatch):
    x, y = shifted(0.9, 0, 0, 0.3)
    x[y == 1, 2] *= 8  # no use to a linear model
    peer = SequentialFeatureSelector(GaussianNB(), n_features_to_select=2, scoring="roc_auc", cv=3).fit(x, y)
    fitted = TopFeatures("wrapper", estimator=GaussianNB(), random_state=0).fit(x, y)
    assert (fitted.get_support() == peer.get_support()).all() and np.argsort(-fitted.scores_)[:2].tolist() == [2, 0]
    monkeypatch.setattr(top_features, "SHORTLIST", 3)
    assert [note.code for note in TopFeatures("wrapper").fit(*shifted(1, 1, 1, 1, 1)).notes_] == ["shortlisted"]


@pytest.mark.parametrize("measure", MEASURES)
def test_constant_and_mirrored_columns_take_no_place(measure):
    x = np.c_[np.full(100, 0.1), 1 - HAS, HAS, np.arange(100) % 7]
    fitted = TopFeatures(measure, 2, random_state=0).fit(x, RARE)
    assert fitted.get_support(indices=True).tolist() == [2, 3] and fitted.scores_.argmax() == 2
    assert fitted.scores_[0] == (0.5 if measure == "fast" else 0)
    assert [note.code for note in fitted.notes_] == ["nothing_dropped"]


def test_by_default_it_keeps_half_from_one_to_ten():
    assert [len(kept("chi2", *shifted(*[1] * columns))) for columns in (1, 3, 8, 30)] == [1, 1, 4, 10]


@pytest.mark.parametrize("wrong", [{"measure": "best"}, {"features": 0}, {"features": 0.5}, {"bins": 1}, {"share": 2}])
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(ValueError, match=f"{next(iter(wrong))} must be"):
        TopFeatures(**wrong).fit(*shifted(1, 1))


@pytest.mark.parametrize(
    ("setting", "value", "argument", "expected"),
    [
        ("select_chi2.features", 2, "features", 2),
        ("select_fast.bins", 4, "bins", 4),
        ("select_relief.nearest", 3, "neighbours", 3),
        ("select_signed.share", "25%", "share", 0.25),
    ],
)
def test_settings_reach_the_selector(setting, value, argument, expected):
    pipeline = choices_of([setting.split(".")[0]], {setting: value})[-1].pipeline(protocol_for(blobs()).context())
    assert getattr(pipeline["select"], argument) == expected
