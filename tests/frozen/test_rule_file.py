"""The JSON file of a rule. That of version 1 opens in every release: never replace it."""

import json
from pathlib import Path

import pytest

import rarity_core as rl
from rarity_core.frozen.file import read_rule, rule_json
from rarity_core.project.rules import load_rule
from tests.frozen.patients import applied, decisions, patients

PATH = Path(__file__).with_name("files") / "version-1.json"
TEXT = PATH.read_text(encoding="utf-8")


def test_version_1_opens_and_decides_as_it_did():
    """The log-odds are -4 + log(crp) + 0.5 for a man, and the risk is multiplied by the amount."""
    rule = load_rule(PATH)
    assert rule.text == "Expected loss ≥ 100 EUR"
    crp = ["54.6", "54.5", "33.2", "<7", "999", "60"]
    rows = {"crp": crp, "sex": [*"FFMMMM"], "amount": [200, 200, 200, 1050, 200, 200], "age": [30] * 5 + [17]}
    assert decisions(rule, **rows) == [1, 0, 1, 1, None, None]
    assert json.loads(rule_json(rule)) | {"made_with": ""} == json.loads(TEXT) | {"made_with": ""}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 3', "newer Rarity Lab"),
        ('"version": 1', '"version": true', "version"),
        ('"Rarity Lab rule"', '"other"', "not a Rarity Lab rule"),
        ('"threshold": 100.0', '"threshold": "100"', "decision.threshold"),
        ('"threshold": 100.0', '"threshold": NaN', "decision.threshold"),
        ('"threshold": 100.0', '"threshold": 1' + "0" * 400, "damaged"),
        ('"threshold": 100.0', '"threshold": 100.0, "threshold": 5', "given twice"),
        (', "threshold": 100.0', "", "decision.threshold"),
        ('"direction": "higher", ', "", "decision.threshold.direction"),
        ('"missing"', '"mising"', "mising"),
        ('"intercept": -4.0', '"intercept": 1e999', "intercept"),
        ('"kind": "logistic"', '"kind": "forest"', "forest"),
        ('["M", 0.5]', '["f", 0.5]', "listed once"),
        ('"flagged": 0.2', '"flagged": 2', "from 0 to 1"),
        (TEXT, "", "damaged"),
        (TEXT, TEXT[:200], "damaged"),
        (TEXT, "[" * 100_000, "nested too deeply"),
        ('"amount": "amount"\n', '"amount": ' + '{"a":' * 400 + "1" + "}" * 400, "damaged"),
    ],
    ids=range(18),
)
def test_a_damaged_file_is_refused(old, new, words):
    assert old in TEXT
    with pytest.raises(rl.InputError, match=words):
        read_rule(TEXT.replace(old, new, 1).encode(), "rule.json")


@pytest.mark.parametrize("without_data", [False, True])
def test_a_project_stands_for_its_rule(tmp_path, without_data):
    path = tmp_path / "study.rarity"
    scores = {"scores": ["crp", "albumin"], "lower": "albumin"}
    result = rl.evaluate(patients(), label="ill", **scores, save=path, without_data=without_data)
    later = patients(1)
    assert list(applied(load_rule(path), later).decided) == list(later.crp >= result.scores[0].threshold)
    assert list(applied(load_rule(path, "albumin"), later).decided) == list(later.albumin <= result.scores[1].threshold)
