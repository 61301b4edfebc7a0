"""What splitting the classes or the rows lets a linear learner do."""

import numpy as np
import pytest
from scipy.stats import ks_2samp
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score, roc_auc_score
from sklearn.naive_bayes import GaussianNB

from rarity_core.estimators.splitting.ks_segments import KSSegments, ks_split
from rarity_core.estimators.splitting.subclasses import COG, OutputSeparation
from tests.helpers import blobs

LINEAR = LogisticRegression(max_iter=1000)


def clouds(centres, sizes, rare):
    x, cloud = make_blobs(sizes, centers=centres, cluster_std=0.5, random_state=0)
    return x, np.isin(cloud, rare)


def arrays(*sizes):
    frame = blobs(*sizes)
    return frame.drop(columns="y").to_numpy(), frame.y.to_numpy() == 1


def test_output_separation_solves_xor_by_splitting_the_rare_class_too():
    x, y = clouds([(3, 3), (-3, -3), (3, -3), (-3, 3)], [15, 15, 60, 60], rare=[0, 1])
    assert OutputSeparation(LINEAR, random_state=0).fit(x, y).score(x, y) == 1
    assert recall_score(y, LogisticRegression().fit(x, y).predict(x)) == 0


def test_one_cluster_is_the_plain_learner():
    x, y = arrays()
    plain = LogisticRegression().fit(x, y)
    assert OutputSeparation(LINEAR, (1,)).fit(x, y).predict_proba(x) == pytest.approx(plain.predict_proba(x))
    assert COG(LINEAR, 1).fit(x, y).decision_function(x) == pytest.approx(plain.decision_function(x))


def test_too_few_distinct_rows_for_the_clusters_is_noted():
    model = OutputSeparation(LINEAR, random_state=0).fit(*arrays(3, 40))
    assert [note.code for note in model.notes_] == ["clusters_reduced"]


def test_cog_finds_a_rare_cloud_between_two_common_ones():
    x, y = clouds([(-5, 0), (0, 0), (5, 0)], [60, 20, 60], rare=[1])
    assert COG(LINEAR, random_state=0).fit(x, y).score(x, y) == 1
    assert recall_score(y, LogisticRegression().fit(x, y).predict(x)) == 0


@pytest.mark.parametrize(
    ("clusters", "oversample", "subclasses", "rare_rows"),
    [(None, False, 8, 10), (None, True, 8, 25), (40, True, 40, 10)],
)
def test_cog_os_grows_the_rare_class_only_to_the_mean_subclass(clusters, oversample, subclasses, rare_rows):
    model = COG(GaussianNB(), clusters, oversample, random_state=0).fit(*arrays(10, 200))
    *common, rare = model.estimator_.class_count_
    assert (len(common), sum(common), rare) == (subclasses, 200, rare_rows)
    assert bool(model.notes_) == (clusters == 40)


def test_the_root_split_has_the_largest_ks_statistic_whatever_the_class_ratio():
    x, y = arrays()
    x = x.round(1)
    tests = [ks_2samp(column[y], column[~y]) for column in x.T]
    feature = np.argmax([test.statistic for test in tests])
    gap, chosen, cut = ks_split(x, y)
    assert (gap, chosen, cut) == pytest.approx(
        (tests[feature].statistic, feature, tests[feature].statistic_location + 0.05)
    )
    rows = np.repeat(np.arange(len(y)), np.where(y, 1, 5))
    model = KSSegments(depth=1, random_state=0).fit(x[rows], y[rows])
    assert model.segments_ == [((feature, cut, False),), ((feature, cut, True),)] and model.features_ == [feature]


def test_segments_follow_a_bend_and_their_risks_are_not_inflated_by_resampling():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (3000, 1))
    y = rng.random(3000) < 0.3 * x[:, 0] ** 4
    risks = KSSegments(depth=1, random_state=0).fit(x, y).predict_proba(x)[:, 1]
    assert roc_auc_score(y, risks) > roc_auc_score(y, LogisticRegression().fit(x, y).decision_function(x)) + 0.1
    assert risks.mean() == pytest.approx(y.mean(), abs=0.015)


def test_segments_cope_with_rare_rows_from_one_group_and_say_when_there_are_too_few():
    x, y = arrays(60, 200)
    assert not KSSegments(random_state=0).fit(x, y, groups=np.where(y, -1, np.arange(260))).notes_
    assert [note.code for note in KSSegments(random_state=0).fit(*arrays(5, 50)).notes_] == ["no_segments"]
