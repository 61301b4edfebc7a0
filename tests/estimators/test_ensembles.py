"""What sets each ensemble apart from its plain relative."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from rarity_core.estimators.ensembles.undersampled import (
    BalanceCascade,
    ConstraintProjectionEnsemble,
    UndersampledEnsemble,
)
from rarity_core.estimators.shared.base import FitError
from rarity_core.methods.catalogue import METHODS
from rarity_core.methods.learners import LEARNERS
from rarity_core.methods.method import Context, InapplicableError
from tests.helpers import blobs


def arrays(*sizes, **shape):
    frame = blobs(*sizes, **shape)
    return frame.drop(columns="y").to_numpy(), frame.y.to_numpy()


def built(key, learner="tree", rare=20, **settings):
    context = Context(LEARNERS[learner], 0, 3, 0, 1, ((rare, 180),))
    return METHODS[key].model(context, METHODS[key].settings(settings))


@pytest.mark.parametrize(("key", "share"), [("bagging", 0.1), ("balanced_forest", 0.5), ("easy_ensemble", 0.5)])
def test_only_plain_bagging_shows_its_members_the_imbalance(key, share):
    members = built(key, members=5).fit(*arrays(20, 180)).estimators_
    trees = [member[-1].estimators_[0] for member in members] if key == "easy_ensemble" else members
    assert [tree.tree_.value[0, 0, 1] for tree in trees] == pytest.approx([share] * 5, abs=0.07)


@pytest.mark.parametrize(
    ("key", "learner", "reason"),
    [
        ("bagging", "svm", "miss them all"),
        ("constraint_projection", "svm", "probabilities"),
        ("constraint_projection", "knn", "neighbours"),
    ],
)
def test_a_learner_that_cannot_work_is_refused(key, learner, reason):
    with pytest.raises(InapplicableError, match=reason):
        built(key, learner, rare=2)


def test_each_svm_sees_every_rare_row_and_its_own_draw_of_common_ones():
    x, y = arrays(20, 180)
    model = built("eus_svm", members=4).fit(x, y)
    assert [np.bincount(y[np.unique(rows)]).tolist() for rows in model.samples_] == [[20, 20]] * 4
    assert len({frozenset(rows) for rows in model.samples_}) == 4
    by_hand = [SVC().fit(x[rows], y[rows]).decision_function(x) for rows in model.samples_]
    assert model.decision_function(x) == pytest.approx(np.mean(by_hand, axis=0))


def test_a_learner_with_only_probabilities_decides_at_a_half():
    x, y = arrays(20, 180)
    model = UndersampledEnsemble(GaussianNB(), 1, random_state=0).fit(x, y)
    (rows,) = model.samples_
    assert (model.predict(x) == GaussianNB().fit(x[rows], y[rows]).predict(x)).all()


def test_the_cascade_s_pool_shrinks_to_the_hardest_common_rows():
    x, y = arrays(25, 200)
    model = BalanceCascade(random_state=0).fit(x, y)
    assert [len(pool) for pool in model.pools_] == [200, 100, 50, 25]  # f = (1 / 8) ** (1 / 3)
    votes = []
    for stage in model.estimators_:
        stumps = zip(stage.estimator_errors_, stage.estimators_, strict=False)
        votes.append(sum(np.log((1 - error) / error) / 2 * (2 * stump.predict(x) - 1) for error, stump in stumps))
    for stage in range(3):
        kept = model.pools_[stage + 1]
        dropped = np.setdiff1d(model.pools_[stage], kept)
        assert votes[stage][dropped].max() - 1e-9 <= model.thresholds_[stage] <= votes[stage][kept].min() + 1e-9
        assert set(model.samples_[stage + 1]) <= {*kept, *np.flatnonzero(y)}
    assert model.decision_function(x) == pytest.approx(sum(votes))


def test_the_cascade_decides_at_half_the_summed_weights_even_when_the_classes_are_nearly_even():
    x, y = arrays(130, 170, gap=2.5)
    model = BalanceCascade(random_state=0).fit(x, y)
    weights = np.concatenate([stage.estimator_weights_[: len(stage.estimators_)] for stage in model.estimators_])
    said = np.array([stump.predict(x) for stage in model.estimators_ for stump in stage.estimators_])
    assert (model.predict(x) == (weights @ said > weights.sum() / 2)).all()
    assert model.predict(x)[y == 0].mean() < 0.2


def test_a_cascade_that_cannot_separate_its_rows_says_so():
    y = np.repeat([1, 0], [4, 60])
    with pytest.raises(FitError, match="No feature separated"):
        BalanceCascade(random_state=0).fit(np.ones((64, 1)), y)
    model = BalanceCascade(random_state=0).fit((np.arange(64) < 24)[:, None], y)
    assert [note.code for note in model.notes_] == ["stage_skipped"]


def test_projections_are_orthonormal_differ_and_follow_the_gap_between_the_classes():
    x, y = arrays(60, 300, features=4, gap=6)
    model = ConstraintProjectionEnsemble(LogisticRegression(), 3, random_state=0).fit(x * [1, 10, 100, 1000], y)
    for projection in model.projections_:
        assert projection.T @ projection == pytest.approx(np.eye(projection.shape[1]))
        assert abs(projection[:, 0] @ np.full(4, 0.5)) > 0.97 and projection.shape[1] < 4
    assert len({abs(projection[0, 0]) for projection in model.projections_}) == 3
