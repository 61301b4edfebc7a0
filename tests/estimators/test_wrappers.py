"""A wrapper accepts whatever its learner accepts."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from rarity_core.estimators import ClassWeighted, CostRatioSearch, Monotone, ThresholdMoving, UndersampledEnsemble
from tests.helpers import blobs, mixed

FRAME = mixed().astype({"colour": "category"})  # with gaps in a number and in the text
X = FRAME.drop(columns="y")
Y = FRAME.y.to_numpy()
TREES = HistGradientBoostingClassifier(max_iter=5, min_samples_leaf=5)


@pytest.mark.parametrize(
    ("wrapper", "settings"),
    [
        (ThresholdMoving(TREES, cv=2, random_state=0), {}),
        (ClassWeighted(TREES), {"class_weight": "balanced"}),
        (CostRatioSearch(TREES, ratios=[3], cv=2, random_state=0), {"class_weight": {0: 1, 1: 3}}),
        (Monotone(TREES, (1,)), {"monotonic_cst": [1, 0, 0, 0]}),
    ],
    ids=["threshold", "weights", "cost ratio", "monotone"],
)
def test_gaps_and_text_reach_the_learner(wrapper, settings):
    alone = clone(TREES).set_params(**settings).fit(X, Y)
    assert wrapper.fit(X, Y).predict_proba(X) == pytest.approx(alone.predict_proba(X))
    assert wrapper.feature_names_in_.tolist() == list(X.columns)


def test_an_undersampled_ensemble_passes_gaps_and_text_on():
    model = UndersampledEnsemble(TREES, members=1, random_state=0).fit(X, Y)
    (rows,) = model.samples_
    assert model.decision_function(X) == pytest.approx(clone(TREES).fit(X.iloc[rows], Y[rows]).decision_function(X))


def test_a_threshold_is_tuned_on_a_list_of_documents():
    documents = [f"first{round(a) + 5} second{round(b) + 5}" for a, b in zip(X.x1, X.x2, strict=True)]
    learner = make_pipeline(CountVectorizer(), LogisticRegression())
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    held_out = cross_val_predict(learner, documents, Y, cv=folds, method="predict_proba")[:, 1]
    fpr, tpr, thresholds = roc_curve(Y, held_out)
    model = ThresholdMoving(learner, cv=3, random_state=0).fit(documents, Y)
    assert model.threshold_ == pytest.approx(thresholds[np.argmax(tpr - fpr)])
    assert (model.predict(documents) == (model.predict_proba(documents)[:, 1] >= model.threshold_)).all()


def test_a_sparse_matrix_gives_what_the_dense_one_does():
    x = blobs().drop(columns="y").to_numpy()
    model = ThresholdMoving(LogisticRegression(), random_state=0)
    assert (clone(model).fit(sparse.coo_array(x), Y).predict(x) == model.fit(x, Y).predict(x)).all()


def test_what_the_learner_refuses_is_still_refused():
    with pytest.raises(ValueError, match="NaN"):
        ThresholdMoving(LogisticRegression()).fit(X[["x0", "x1"]], Y)
