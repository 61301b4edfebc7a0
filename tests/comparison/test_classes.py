"""A comparison on every class."""

import numpy as np
import pytest
from imblearn.metrics import geometric_mean_score
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, make_scorer, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rarity_core as rl
from rarity_core.comparison.verdict import verdict_of
from rarity_core.methods.catalogue import METHODS
from rarity_core.report.contents import Report
from rarity_core.report.page import render
from tests.helpers import compared, three_classes
from tests.methods.test_common import QUICK

FRAME = three_classes()
PLAIN = (make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)), FRAME.iloc[:, :3], FRAME.y)
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def test_the_figures_agree_with_scikit_learn():
    comparison = compared(FRAME, [], all_classes=True)
    result = comparison.baseline
    assert result.per_fold("auc") == pytest.approx(cross_val_score(*PLAIN, cv=FOLDS, scoring="roc_auc_ovo"))
    g_means = cross_val_score(*PLAIN, cv=FOLDS, scoring=make_scorer(geometric_mean_score))
    assert result.per_fold("g_mean") == pytest.approx(g_means)
    assert result.confusion.tolist() == confusion_matrix(FRAME.y, cross_val_predict(*PLAIN, cv=FOLDS)).tolist()
    risks = cross_val_predict(*PLAIN, cv=FOLDS, method="predict_proba")
    against_rest = [roc_auc_score(FRAME.y[test] == 2, risks[test, 2]) for test in comparison.protocol.tests]
    assert comparison.for_class(2).baseline.per_fold("auc") == pytest.approx(against_rest)


def test_leaving_a_block_out_by_brute_force():
    result = compared(FRAME, [], all_classes=True, learner="knn", folds=2).baseline
    test = result.protocol.tests[0]
    fit = result.fits[0]
    for block in range(0, 50, 7):
        kept = result.protocol.blocks[test] != block
        y = FRAME.y.to_numpy()[test][kept]
        auc = roc_auc_score(y, np.column_stack(fit.class_scores)[kept], multi_class="ovo")
        assert result.left_out[0].measure("auc")[block + 1] == pytest.approx(auc)
        assert result.left_out[0].measure("g_mean")[block + 1] == pytest.approx(
            geometric_mean_score(y, fit.predicted[kept])
        )


def test_every_method_either_learns_all_classes_or_is_skipped_with_the_reason():
    quick = {
        f"{key}.{each.key}": QUICK[each.key] for key in METHODS for each in METHODS[key].parameters if each.key in QUICK
    }
    comparison = compared(FRAME, METHODS, quick, all_classes=True, folds=2)
    for result in comparison.method_results:
        if not result.choice.method.many_classes:
            assert result.reason == "It is for two classes, and this comparison trains on all 3."
        elif result.key not in ("smotenc", "smoten"):
            assert result.estimate("auc").value > 0.7, (result.key, result.reason)
    assert "has the highest G-mean of the recalls" in verdict_of(comparison).detail


def test_it_is_saved_reported_and_refitted(in_process, tmp_path):
    frame = FRAME.assign(y=np.array(["c", "a", "b"])[FRAME.y])
    found = rl.compare(frame, label="y", all_classes=True, methods="smote", repeats=1, save=tmp_path / "a.rarity")
    assert found.to_dict()["positive"] == "a"  # the rarest
    assert rl.compare(tmp_path / "a.rarity").to_dict() == found.to_dict()
    assert "The confusion matrix of SMOTE" in render(Report(None, found.comparison))
    oracle = PLAIN[0].fit(frame.iloc[:, :3], frame.y)
    assert found.refit("none").predict(frame).tolist() == oracle.predict(frame.iloc[:, :3]).tolist()
