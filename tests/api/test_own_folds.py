"""A user's own searches and splitters, against scikit-learn on the same folds."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import Pipeline, make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    LeaveOneGroupOut,
    PredefinedSplit,
    RandomizedSearchCV,
    StratifiedGroupKFold,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

import rarity_core as rl
from rarity_core import estimators
from rarity_core.live.space_payload import space_payload
from tests.helpers import blobs

pytestmark = pytest.mark.usefixtures("in_process")

PATIENTS = pd.factorize(np.random.default_rng(0).permutation(np.repeat(np.arange(100), 3)))[0]
VISITS = blobs(30, 70).iloc[PATIENTS].reset_index(drop=True)
Y = VISITS.pop("y").to_numpy()
X = VISITS.to_numpy() + np.random.default_rng(1).normal(0, 0.01, (300, 3))  # so one neighbour knows a seen patient
OUTER = list(StratifiedGroupKFold(3).split(X, Y, PATIENTS))
NEIGHBOURS = [1, 25]


def aucs(found):
    return {each["key"]: each["auc"]["value"] for each in found.to_dict()["methods"]}


def grouped_auc(cv, *samplers):
    """A search that scikit-learn itself is given the groups for, with any sampler inside it."""
    learner = make_pipeline(*samplers, KNeighborsClassifier())
    search = GridSearchCV(learner, {"kneighborsclassifier__n_neighbors": NEIGHBOURS}, scoring="roc_auc", cv=cv)
    scores = [search.fit(X[train], Y[train], groups=PATIENTS[train]).score(X[test], Y[test]) for train, test in OUTER]
    return pytest.approx(np.mean(scores))


def search_with(cv):
    return GridSearchCV(KNeighborsClassifier(), {"n_neighbors": NEIGHBOURS}, scoring="roc_auc", cv=cv)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("given", "meant"),
    [(GroupKFold(3), GroupKFold(3)), (3, StratifiedGroupKFold(3)), (StratifiedKFold(3), StratifiedGroupKFold(3))],
    ids=["by group", "a number", "by row"],
)
def test_a_search_keeps_groups_whole_and_samples_inside_its_folds(given, meant):
    methods = ["smote", "random_under", "threshold_moving", "smote+recalibrate"]
    found = rl.compare(X, Y, learner=search_with(given), methods=methods, group=PATIENTS, cv=OUTER)
    assert aucs(found) == {
        "none": grouped_auc(meant),
        "smote": grouped_auc(meant, SMOTE(random_state=0)),
        "random_under": grouped_auc(meant, RandomUnderSampler(random_state=0)),
        "threshold_moving": grouped_auc(meant),
        "smote+recalibrate": grouped_auc(meant, SMOTE(random_state=0)),
    }
    trained_on = found.to_dict()["methods"][1]["trained_on"]
    assert trained_on == {"positives": 140, "negatives": 140}
    assert found.refit("none").pipeline_[-1].best_params_ == {"n_neighbors": 25}


def test_a_search_of_a_pipeline_and_a_pipeline_that_ends_in_a_search():
    steps = Pipeline(
        [("scale", StandardScaler(with_std=False)), ("idle", "passthrough"), ("k", KNeighborsClassifier())]
    )
    learner = RandomizedSearchCV(steps, {"k__n_neighbors": NEIGHBOURS}, n_iter=2, scoring="roc_auc", cv=GroupKFold(3))
    whole = make_pipeline("passthrough", search_with(GroupKFold(3)))
    found = rl.compare(X, Y, learner=learner, methods={"": "smote", "whole": whole}, group=PATIENTS, cv=OUTER)
    untreated = grouped_auc(GroupKFold(3))
    sampled = grouped_auc(GroupKFold(3), SMOTE(random_state=0))
    assert aucs(found) == {"none": untreated, "smote": sampled, "whole": untreated}


def test_a_learner_with_no_room_for_a_sampler_is_not_tuned_on_new_rows():
    learner = LogisticRegressionCV(Cs=2, cv=GroupKFold(3))
    found = rl.compare(X, Y, learner=learner, methods=["smote", "random_under"], group=PATIENTS, cv=OUTER)
    assert [each["status"] for each in found.to_dict()["methods"]] == ["ok", "skipped", "ok"]


@pytest.mark.parametrize(
    "name", ["ThresholdMoving", "Recalibrated", "UndersampledEnsemble", "SelfPacedEnsemble", "OutputSeparation", "COG"]
)
def test_a_wrapper_hands_the_groups_to_every_fit(name):
    learner = GridSearchCV(LogisticRegression(), {"C": [1]}, cv=GroupKFold(2))  # it cannot be fitted without them
    model = getattr(estimators, name)(learner, random_state=0).fit(X, Y, PATIENTS)
    assert (model.predict(X) == Y).mean() > 0.6


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("name", ["ClassWeighted", "CostRatioSearch"])
def test_so_does_one_that_weights_the_rows(name):
    model = getattr(estimators, name)(LogisticRegressionCV(Cs=[1.0], cv=GroupKFold(2))).fit(X, Y, PATIENTS)
    assert (model.predict(X) == Y).mean() > 0.6


def test_folds_that_divide_a_group_are_refused():
    with pytest.raises(rl.InputError, match='Fold 1 of KFold trains and tests on rows with the same "group"'):
        rl.compare(X, Y, group=PATIENTS, cv=KFold(3))


def test_a_site_without_a_case_is_scored_and_has_no_curve():
    x = blobs(40, 200)
    y = x.pop("y").to_numpy()
    sites = np.where(y, 1 + np.arange(240) % 3, np.arange(240) % 4)
    model = LogisticRegression()
    found = rl.compare(x, y, learner=model, methods=["smote"], group=sites, cv=LeaveOneGroupOut())
    risks = cross_val_predict(model, x, y, groups=sites, cv=LeaveOneGroupOut(), method="predict_proba")[:, 1]
    by_site = [roc_auc_score(y[sites == site], risks[sites == site]) for site in (1, 2, 3)]
    assert aucs(found)["none"] == pytest.approx(np.mean(by_site))
    assert found.held_out().none.tolist() == pytest.approx(risks)
    counts = found.counts().query("method == 'none'")
    assert counts[["tn", "fp", "fn", "tp"]].sum().tolist() == confusion_matrix(y, risks > 0.5).ravel().tolist()
    assert counts.fold.tolist() == sorted(found.held_out().fold.unique()) == [1, 2, 3, 4]
    assert "1 of the 4 folds of LeaveOneGroupOut lack a class" in " ".join(note.text for note in found.notes)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_single_split_counts_rows_as_they_were_given_and_has_intervals():
    x = blobs(80, 320)
    y = x.pop("y").astype(float)
    y[:10] = np.nan
    model = LogisticRegression()
    cv = PredefinedSplit(np.repeat([-1, 0], 200))
    found = rl.compare(x, y, learner=model, methods=["smote", "threshold_moving"], cv=cv)
    risks = model.fit(x[10:200], y[10:200]).predict_proba(x[200:])[:, 1]
    untreated, smote, _ = found.to_dict()["methods"]
    assert untreated["auc"]["value"] == pytest.approx(roc_auc_score(y[200:], risks))
    of_a_fixed_model = rl.evaluate(y[200:], risks).scores[0].auc
    width = (untreated["auc"]["high"] - untreated["auc"]["low"]) / (of_a_fixed_model.high - of_a_fixed_model.low)
    assert width == pytest.approx(2**0.5, rel=0.25)
    assert smote["differences"]["auc"]["low"] < 0 < smote["differences"]["auc"]["high"]
    assert space_payload(found.comparison)["positives"] == y[200:].sum()
    assert "the 1 fold of PredefinedSplit" in rl.html_report(found)


@pytest.mark.parametrize("kind", [pd.Series, list, np.array, pl.Series])
def test_texts_reach_a_vectoriser_as_texts(kind):
    rng = np.random.default_rng(0)
    y = np.arange(120) % 4 == 0
    words = [[f"word{number}" for number in rng.integers(10 * label, 40, 6)] for label in y]
    texts = [" ".join(each) for each in words]
    learner = make_pipeline(TfidfVectorizer(), LogisticRegression())
    found = rl.compare(kind(texts), y, learner=learner, cv=StratifiedKFold(3))
    assert aucs(found)["none"] == pytest.approx(cross_val_score(learner, texts, y, cv=3, scoring="roc_auc").mean())
    assert {each["status"] for each in found.to_dict()["methods"]} == {"ok"}
    assert found.refit("none").predict_proba(kind(texts)) == pytest.approx(learner.fit(texts, y).predict_proba(texts))
