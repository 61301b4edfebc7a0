import pytest

from rarity_core.reference.entries import all_entries
from rarity_core.reference.search import found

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
    ],
)
def test_the_entry_that_is_meant_comes_first(query, first):
    best = found(ENTRIES, query)[0]
    assert first in (best.key, best.name)


def test_a_word_that_is_nowhere_finds_nothing():
    assert found(ENTRIES, "xylophone") == []


def test_a_setting_that_the_method_works_out_is_not_shown_as_zero():
    assert "cost_ratio = automatic" in found(ENTRIES, "adacost")[0].fields["Settings"]
