"""`--export`, the rule in words, and the rule as a scikit-learn classifier."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import rarity_core as rl
from rarity_core.frozen.export.sentence import rule_sentence
from rarity_core.frozen.export.sql import rule_sql
from rarity_core.frozen.file import rule_json

FLAGS = ("--label", "y", "--positive", "ill", "--score", "crp", "--threshold", 2)


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    is_ill = rng.random(200) < 0.3
    frame = pd.DataFrame(
        {
            "y": np.where(is_ill, "ill", "well"),
            "crp": np.exp(rng.normal(is_ill, 0.8)).round(2),
            "sex": rng.choice(["f", "m"], 200),
            "grade": np.array(["low", "medium", "high"])[rng.integers(0, 2, 200) + is_ill],
        }
    )
    frame.to_csv("march.csv", index=False)
    return frame


def rule_of(data, **keywords):
    return rl.evaluate(data, **{"label": "y", "positive": "ill", "scores": "crp", "threshold": 2} | keywords).rule()


def test_the_command_writes_each_form(data, rarity, tmp_path):
    exports = [word for ending in ("json", "sql", "txt") for word in ("--export", f"rule.{ending}")]
    status, _, aside = rarity("evaluate", "march.csv", *FLAGS, *exports)
    assert (status, "Exported the rule crp ≥ 2" in aside) == (0, True)
    rule = rl.load_rule("rule.json")
    assert rule.predict(data).tolist() == np.where(data["crp"] >= 2, "ill", "well").tolist()
    written = [(tmp_path / f"rule.{ending}").read_bytes().decode() for ending in ("json", "sql", "txt")]
    assert written == [rule_json(rule.rule), rule_sql(rule.rule), rule_sentence(rule.rule)]


def test_another_ending_is_refused_before_the_file_is_read(data, rarity):
    status, _, error = rarity("evaluate", "absent.csv", *FLAGS, "--export", "rule.xml")
    assert (status, ".json, .sql or .txt" in error) == (2, True)


def test_the_input_is_never_overwritten(data, tmp_path):
    before = (tmp_path / "march.csv").rename("march.txt").read_bytes()
    with pytest.raises(rl.InputError, match="it is the input file"):
        rule_of("march.txt", export="march.txt")
    assert (tmp_path / "march.txt").read_bytes() == before


def test_a_rule_that_merges_rows_has_no_sql(data, tmp_path):
    data["patient"] = data["y"] + (data.index // 4).astype(str)
    merging = {"group": "patient", "per_group": "highest"}
    with pytest.raises(rl.InputError, match='merges the rows of each "patient"'):
        rule_of(data, export=["rule.json", "rule.sql"], **merging)
    assert not (tmp_path / "rule.json").exists()
    rule_of(data, export=["rule.json", "rule.txt"], **merging)
    assert sorted(path.name for path in tmp_path.glob("rule.*")) == ["rule.json", "rule.txt"]


def test_the_sentence_has_the_unit_the_direction_the_gaps_and_the_data(data):
    text = rule_of("march.csv", lower="crp", units={"crp": "mg/L"}, missing=999).sentence()
    ill = data[data["y"] == "ill"]
    assert "if its crp is 2 mg/L or lower." in text
    assert 'A case with no crp gets no decision, and does not count as negative. In crp, "999" means missing.' in text
    assert f"200 cases from march.csv, {len(ill)} of them positive" in text
    assert f"sensitivity {(ill['crp'] <= 2).mean():.1%}" in text


def test_the_sentence_names_every_rating_that_counts(data):
    rule = rule_of(data, scores="grade", order={"grade": ["low", "medium", "high"]}, threshold="medium")
    assert 'if its grade is "medium" or "high".' in rule.sentence()


def test_the_sentences_equation_gives_the_same_decisions(data):
    result = rl.evaluate(data, label="y", positive="ill", combine="risk = log(crp) + sex", scores="risk")
    text = result.rule().sentence().replace("−", "-")
    threshold = float(re.search(r"risk is (\S+) or higher", text)[1])
    *numbers, level = re.search(r'x = (\S+) (. \S+) × ln\(crp\) (. \S+) \(if sex is "(.)"\)', text).groups()
    start, slope, step = (float(each.replace(" ", "")) for each in numbers)
    risks = 1 / (1 + np.exp(-(start + slope * np.log(data["crp"]) + step * (data["sex"] == level))))
    assert (risks >= threshold).tolist() == result.decisions(0)["flagged"].tolist()
    assert result.rule().predict_proba(data)[:, 0] == pytest.approx(risks)  # "ill" sorts first
    with pytest.raises(rl.InputError, match="by name"):
        result.rule().predict(data[["crp", "sex"]].to_numpy())


@pytest.mark.parametrize("labels", [("well", "ill"), (0, 1), (1, 0), (False, True), ("no", "yes")])
@pytest.mark.parametrize("lower", [False, True])
def test_scikit_learns_tools_take_it_with_the_users_own_labels(data, labels, lower):
    is_ill = data["y"] == "ill"
    data["y"] = y = np.where(is_ill, labels[1], labels[0])
    rule = rule_of(data, positive=labels[1], lower=lower)
    is_right = (data["crp"] <= 2 if lower else data["crp"] >= 2) == is_ill
    pipeline = make_pipeline(FunctionTransformer(), pickle.loads(pickle.dumps(clone(rule))))
    assert cross_val_score(pipeline, data, y, cv=KFold(2)).tolist() == [is_right[:100].mean(), is_right[100:].mean()]
    assert get_scorer("roc_auc")(rule, data, y) == pytest.approx(roc_auc_score(is_ill, data["crp"] * (1 - 2 * lower)))
    assert not hasattr(rule, "predict_proba")


def test_one_column_needs_no_name(data):
    rule = rule_of(data)
    assert rule.feature_names_in_.tolist() == ["crp"]
    for rows in ([1, 2], np.array([[1], [2]]), pd.Series([1, 2]), {"CRP": [1, 2], "other": [3, 3]}):
        assert rule.predict(rows).tolist() == ["well", "ill"]
    assert not len(rule.predict(data.head(0)))
    with pytest.raises(rl.InputError, match='no column "crp"'):
        rule.predict(data[["sex"]])


def test_a_row_without_a_decision_is_never_called_negative(data):
    rule = rule_of(data)
    with pytest.raises(rl.InputError, match="no decision for 1 row"):
        rule.predict([1, np.nan, 3])
    assert rule.set_params(undecided=None).predict([1, np.nan, 3]).tolist() == ["well", None, "ill"]
    assert rule.predict([np.nan]).tolist() == [None]
