"""Recalibration, tuning and thresholds after a sampler: what each may see, and what each gives."""

from dataclasses import replace

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from rarity_core.comparison.fitting import fit_fold
from rarity_core.estimators import Recalibrated
from rarity_core.methods.choice import MethodChoice, choices_of
from rarity_core.methods.learners import LEARNERS
from rarity_core.methods.own import Own
from tests.helpers import blobs, compared, dated, mixed, protocol_for, three_classes

MINE = MethodChoice("mine", own=Own("mine", make_pipeline(StandardScaler(), SMOTE(random_state=0), SVC())))
PATHS = {
    "recalibrated": (mixed(), "select_chi2+smotenc+recalibrate", {}),
    "threshold after a sampler": (mixed(), "smotenc+threshold_moving", {}),
    "cost after a sampler": (blobs(), "smote+cost_ratio_search", {}),
    "tuned": (blobs(), "smote", {"tune": True}),
    "forward": (dated(), "smote+threshold_moving+recalibrate", {"date": "day", "gap": 2, "folds": 2}),
    "forward, with a tuned selector": (dated(), "select_wrapper", {"date": "day", "folds": 2}),
    "every class": (three_classes(), "smote", {"all_classes": True, "tune": True}),
    "own pipeline": (blobs(), MINE, {}),
    "own learner": (blobs(), "smote+recalibrate", {}),
}


@pytest.mark.parametrize("path", PATHS)
def test_no_row_outside_the_training_fold_reaches_a_fit(path):
    frame, key, plan = PATHS[path]
    protocol = protocol_for(frame, **plan)
    if path == "own learner":
        protocol = replace(protocol, own_learner=Own("own", make_pipeline(StandardScaler(), LogisticRegression())))
    data, test, train = protocol.dataset, protocol.tests[0], protocol.train(0)
    outside = test if train is None else np.setdiff1d(np.arange(len(data.y)), train)
    x, y = data.x.copy(), data.target.copy()
    x[np.setdiff1d(outside, test[:2])] = 77
    y[outside] = y.max() - y[outside]
    pipeline = choices_of([key])[-1].pipeline(protocol.context())
    clean = fit_fold(pipeline, data.x, data.target, test, protocol.inner_groups, train)
    spoiled = fit_fold(pipeline, x, y, test, protocol.inner_groups, train)
    assert clean.scores[:2] == pytest.approx(spoiled.scores[:2], abs=1e-9)
    assert (clean.flagged[:2] == spoiled.flagged[:2]).all() and clean.trained_on == spoiled.trained_on


def test_the_sigmoid_is_scikit_learn_s_on_decision_values():
    x = blobs(60, 240)
    y = x.pop("y")
    model = make_pipeline(SMOTE(random_state=0), SVC())
    oracle = CalibratedClassifierCV(model, cv=StratifiedKFold(5, shuffle=True, random_state=0), ensemble=False)
    ours = Recalibrated(model, random_state=0).fit(x, y)
    assert ours.predict_proba(x) == pytest.approx(oracle.fit(x, y).predict_proba(x), abs=1e-3)


def test_recalibration_puts_the_risks_right_and_leaves_ranking_and_decisions():
    comparison = compared(blobs(60, 940), ["smote", "smote+recalibrate", "recalibrate"])
    _, smote, cured, _ = comparison.method_results
    assert smote.estimate("mean_risk").value > 0.25 and cured.estimate("mean_risk").value == pytest.approx(
        0.06, abs=0.01
    )
    assert cured.before_recalibration == pytest.approx([smote.estimate(key).value for key in ("mean_risk", "brier")])
    for key in ("auc", "sensitivity"):
        assert cured.per_fold(key) == pytest.approx(smote.per_fold(key))
    assert cured.trained_on == smote.trained_on and comparison.rivals == [smote]


def test_a_threshold_after_copies_is_tuned_on_rows_that_were_not_copied():
    # On copies of its own training rows, five neighbours look perfect at a threshold near 1, and then find little.
    comparison = compared(blobs(40, 760, gap=2), ["random_over", "random_over+threshold_moving"], learner="knn")
    _, plain, tuned = comparison.method_results
    assert tuned.per_fold("auc") == pytest.approx(plain.per_fold("auc")) and tuned.trained_on == plain.trained_on
    assert tuned.estimate("sensitivity").value >= plain.estimate("sensitivity").value - 0.03


def test_tuning_is_a_grid_search_over_the_whole_pipeline():
    x = blobs(60, 340)
    result = compared(x, ["smote"], learner="knn", tune=True, folds=2).rivals[0]
    search = GridSearchCV(
        make_pipeline(StandardScaler(), SMOTE(random_state=0), KNeighborsClassifier()),
        {"kneighborsclassifier__n_neighbors": [5, 15, 50, 150]},
        scoring="roc_auc",
        cv=StratifiedKFold(3, shuffle=True, random_state=0),
    )
    outer = StratifiedKFold(2, shuffle=True, random_state=0)
    assert result.per_fold("auc") == pytest.approx(
        cross_val_score(search, x.iloc[:, :3], x.y, cv=outer, scoring="roc_auc")
    )


@pytest.mark.parametrize("key", [key for key, learner in LEARNERS.items() if learner.is_installed])
def test_every_setting_that_tuning_tries_exists(key):
    learner = LEARNERS[key]
    assert learner.grid and all(set(each) <= set(learner.build(0).get_params()) for each in learner.grid)
