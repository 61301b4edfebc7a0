import json

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from rarity_core.methods.catalogue import METHODS
from tests.helpers import blobs


@pytest.fixture
def path(tmp_path):
    blobs().to_csv(tmp_path / "data.csv", index=False)
    return tmp_path / "data.csv"


def test_the_json_matches_the_held_out_scores(rarity, path):
    out = path.with_name("scores.csv")
    methods = ("--method", "tomek", "--method", "smotenc", "--method", "smote")
    flags = ("--repeats", 1, "--jobs", 1, "--json", "--scores-out", out)
    status, printed, _ = rarity("compare", path, "--label", "y", *methods, *flags)
    found = json.loads(printed)["methods"]
    assert status == 0 and [item["key"] for item in found] == ["none", "tomek", "smotenc", "smote"]
    assert found[2]["status"] == "skipped"
    aucs = [roc_auc_score(fold.y, fold.smote) for _, fold in pd.read_csv(out).groupby("fold")]
    assert found[3]["auc"]["value"] == pytest.approx(sum(aucs) / 5)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--method", "smoet"), 'Did you mean "smote"'),
        (("--learner", "oracle"), "no learner"),
        (("--folds", "1"), "from 2 to"),
        (("--set", "ratio=3"), "ratio must be"),
        (("--drop", "x9"), "no column"),
    ],
)
def test_bad_input_is_named(rarity, path, arguments, words):
    status, _, error = rarity("compare", path, "--label", "y", "--jobs", 1, *arguments)
    assert status == 2 and words in error


def test_methods_are_listed(rarity):
    entries = json.loads(rarity("methods", "--json")[1])
    assert entries[0]["key"] == "none" and all(entry["citation"] and entry["family"] for entry in entries)
    assert "Borderline-SMOTE 1" in rarity("methods")[1]


@pytest.mark.thorough
def test_all_answers_within_a_budget_and_accounts_for_every_method(rarity, path):
    status, printed, _ = rarity("compare", path, "--label", "y", "--all", "--budget", 10, "--json")
    found = json.loads(printed)
    assert status == 0 and found["methods"][0]["key"] == "none"
    assert {item["key"] for item in found["methods"]} == set(METHODS) - {"threshold_moving", "recalibrate"}
    assert all(item["status"] == "ok" or item["reason"] for item in found["methods"])
    assert rarity("compare", path, "--label", "y", "--all", "--method", "smote")[0] == 2
