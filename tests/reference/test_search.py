import pytest
from imblearn import combine, ensemble, over_sampling, under_sampling

from rarity_core.reference.entries import all_entries, other_names
from rarity_core.reference.search import found, nearly_found

ENTRIES = all_entries()


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("TPR", "sensitivity"),
        ("duyarlılık", "sensitivity"),
        ("DUYARLILIK", "sensitivity"),
        ("OZGULLUK", "specificity"),
        ("PR-AUC", "average_precision"),
        ("AUPRC", "average_precision"),
        ("AUROC", "auc"),
        ("c-statistic", "auc"),
        ("F1-score", "f1"),
        ("f1 score", "f1"),
        ("LR-", "lr_negative"),
        ("LR−", "lr_negative"),
        ("lr+", "lr_positive"),
        ("Youden’s", "youden"),
        ("youden index", "youden"),
        ("false positive rate", "fpr"),
        ("SMOTEENN", "smote_enn"),
        ("SMOTE-Tomek", "smote_tomek"),
        ("SMOTE+ENN", "smote_enn"),
        ("smote", "smote"),
        ("over-sampling", "Oversampling"),
        ("under sampling", "Undersampling"),
        ("confusion matrix", "Confusion matrix"),
        ("2x2", "Confusion matrix"),
        ("eşik", "Threshold"),
        ("esik", "Threshold"),
        ("cutoff", "Threshold"),
        ("nearest neighbors", "Nearest neighbours"),
        ("false positives", "False positive"),
        ("delong", "DeLong's test"),
        ("F-beta", "f_measure"),
        ("Fβ", "f_measure"),
        ("F2", "f_measure"),
        ("F0.5 score", "f_measure"),
        ("f3-measure", "f_measure"),
        ("F1", "f1"),
        ("Platt scaling", "Platt scaling"),
        ("platt", "Platt scaling"),
        ("selectivity", "specificity"),
        ("gold standard", "Positive and negative class"),
        ("false discovery rate", "ppv"),
        ("Gini", "auc"),
        ("equalized odds", "Gaps between subgroups"),
        ("naive bayes", "Learners in a comparison"),
        ("RandomUnderSampler", "random_under"),
        ("imblearn.over_sampling.RandomOverSampler", "random_over"),
        ("sklearn.metrics.roc_auc_score(y, p)", "auc"),
        ("fbeta_score", "f_measure"),
        ("pROC::roc.test", "DeLong's test"),
    ],
)
def test_the_entry_that_is_meant_comes_first(query, first):
    best = found(ENTRIES, query)[0]
    assert first in (best.key, best.name)


def test_a_word_that_is_nowhere_finds_nothing():
    assert found(ENTRIES, "xylophone") == nearly_found(ENTRIES, "xylophone") == []


@pytest.mark.parametrize(
    ("query", "first"), [("sensitivty", "sensitivity"), ("specifity", "specificity"), ("what is the MCC metric", "mcc")]
)
def test_a_near_miss_is_offered(query, first):
    assert nearly_found(ENTRIES, query)[0].key == first


def test_other_names_belong_to_entries():
    known = {entry.key or entry.name for entry in ENTRIES}
    assert {name for names in other_names().values() for name in names} <= known


def test_every_class_of_imbalanced_learn_that_has_a_counterpart_is_found():
    names = {name for module in (combine, ensemble, over_sampling, under_sampling) for name in module.__all__}
    not_offered = {
        "AllKNN",
        "ClusterCentroids",
        "CondensedNearestNeighbour",
        "InstanceHardnessThreshold",
        "RepeatedEditedNearestNeighbours",
    }
    assert {name for name in names if not found(ENTRIES, name)} == not_offered


def test_a_setting_that_the_method_works_out_is_not_shown_as_zero():
    assert "cost_ratio = automatic" in found(ENTRIES, "adacost")[0].fields["Settings"]
