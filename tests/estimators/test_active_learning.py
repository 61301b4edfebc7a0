"""The learners that choose which labels to see."""

import numpy as np
import pytest
from scipy.special import gammaln, softmax
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KernelDensity

from rarity_core.estimators.other.active_learning import ActiveDiscovery, ActiveSVM, DiscoveryPool, concentration
from rarity_core.estimators.shared.tuning import scores_of
from tests.estimators.test_hybrids import codes, sample


def with_a_distant_cluster():
    """Two classes that touch, and ten far rows of a third."""
    y = np.repeat([0, 1, 2], [200, 200, 10])
    return np.random.default_rng(0).normal(size=(len(y), 2)) + np.array([[0, 0], [3, 0], [15, 0]])[y], y


@pytest.mark.parametrize(("balanced", "enrichment"), [(False, 4), (True, 2)])
def test_the_svm_stops_early_with_a_more_even_sample(balanced, enrichment):
    x, y = sample(positives=40, negatives=800, gap=3)
    model = ActiveSVM(len(y), balanced=balanced, random_state=0).fit(x, y)
    assert len(set(model.queried_)) == len(model.queried_) < len(y) / 3 and not model.notes_
    assert y[model.queried_].mean() > enrichment * y.mean()


def test_class_weights_keep_the_svm_from_calling_every_row_common():
    x, y = sample(positives=30, negatives=600, gap=1.2)
    for seed in range(3):
        weighted, plain = (ActiveSVM(balanced=on, random_state=seed).fit(x, y) for on in (True, False))
        assert weighted.predict(x)[y == 1].any() and not plain.predict(x).any()


def test_the_svm_reads_no_label_that_it_did_not_ask_for():
    class Watched(np.ndarray):
        def __getitem__(self, rows):
            read.update(rows)
            return np.asarray(self)[rows]

    (x, y), read, model = sample(), set(), ActiveSVM(20)
    model.notes_ = []
    model._fit(x, (y == 1).view(Watched), np.random.default_rng(0))
    assert read == set(model.queried_) and len(read) == 20


def test_discovery_reads_no_label_that_it_did_not_ask_for():
    x, y = sample()
    model = ActiveDiscovery(30, random_state=0).fit(x, y)
    others = np.where(np.isin(np.arange(len(y)), model.queried_), y, np.roll(y, 1))
    assert (ActiveDiscovery(30, random_state=0).fit(x, others).predict_proba(x) == model.predict_proba(x)).all()


@pytest.mark.parametrize("kind", [ActiveSVM, ActiveDiscovery])
@pytest.mark.parametrize("rare", [0, 1])
def test_the_stages_score_the_rare_class_and_end_at_the_model(kind, rare):
    x, is_rare = sample(gap=2.5)
    model = kind(30, random_state=0).fit(x, is_rare == rare)
    counts, scores = zip(*model.staged_scores(x), strict=True)
    assert list(counts) == sorted(set(counts)) and (counts[0], counts[-1]) == (4, 30) and len(counts) <= 15
    assert roc_auc_score(is_rare, scores[-1]) == pytest.approx(roc_auc_score(is_rare == rare, scores_of(model, x)))
    assert roc_auc_score(is_rare, scores[-1]) > 0.85 and not np.allclose(scores[0], scores[-1])
    assert codes(model) == ["budget_reached"]


def test_a_distant_cluster_is_asked_about_first_where_uncertainty_would_leave_it():
    x, y = with_a_distant_cluster()
    pool, taught = DiscoveryPool(x, 0.4, 0), [np.arange(20), np.arange(200, 220)]
    for row in np.concatenate(taught):
        pool.teach(row, y[row])
    one, other = (KernelDensity().fit(x[rows] / pool.widths).score_samples(x / pool.widths) for rows in taught)
    assert np.median(np.abs(one - other)[y == 2]) > np.quantile(np.abs(one - other)[y < 2], 0.95)
    assert pool.chances_wrong()[y == 2].min() > 0.99 and np.median(pool.chances_wrong()[y < 2]) < 0.3
    assert y[pool.query(greedy=True)] == 2


@pytest.mark.parametrize(("classes", "labels"), [(1, 5), (2, 100), (6, 20)])
def test_the_concentration_is_the_posterior_mean(classes, labels):
    alphas, rng = np.linspace(1e-4, 30, 30000), np.random.default_rng(0)
    posterior = softmax(classes * np.log(alphas) - alphas + gammaln(alphas) - gammaln(alphas + labels))
    drawn = np.mean([concentration(classes, labels, rng) for _ in range(40)])
    assert drawn == pytest.approx(alphas @ posterior, rel=0.05)


def test_discovery_says_when_it_never_met_the_rare_class():
    x, y = sample(positives=2, negatives=400, gap=0)
    model = ActiveDiscovery(5, random_state=0).fit(x, y)
    assert "class_not_found" in codes(model) and np.ptp(model.predict_proba(x)[:, 1]) > 0


def test_a_pool_takes_each_label_once():
    pool = DiscoveryPool([[0.0], [1.0]], random_state=0)
    for label in "ab":
        pool.teach(pool.query(), label)
    with pytest.raises(ValueError, match="unlabelled"):
        pool.teach(0, "a")
    with pytest.raises(ValueError, match="Every row"):
        pool.query()
