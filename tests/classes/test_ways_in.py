"""Naming the classes and their columns, refusals, saved projects and reports."""

import json
import shlex

import docx
import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import rarity_core as rl
from rarity_core.cli import app_of
from rarity_core.data.classes.matching import matched_columns, plain_class_scores
from rarity_core.data.reading import from_frame
from rarity_core.report.contents import report_on
from tests.classes.studies import ANIMALS, COLUMNS, STAGES, animals, staged


@pytest.mark.parametrize(
    ("names", "headings"),
    [
        (["cat", "cattle", "big cat"], ["p_cat", "p_cattle", "p_big_cat"]),
        (["cat", "dog", "emu"], ["prob_Cat", "p_dog", "emu"]),
        (["Cat", "Dog", "Emu"], [".pred_Cat", ".pred_Dog", ".pred_Emu"]),
        (["cat", "dog", "emu"], ["probCat", "probDog", "probEmu"]),
        (["cat", "dog", "emu"], ["P(cat)", "P(dog)", "P(emu)"]),
        ([1, 10, 2], ["p1", "p10", "p2"]),
        ([-1, 0, 1], ["proba_-1", "proba_0", "proba_1"]),
        ([0, 1, 2], ["class 0.0", "class 1.0", "class 2.0"]),
        (["A+", "A-", "A"], ["p_A+", "p_A-", "p_A"]),
        (["Iris-setosa", "Iris-virginica", "NewYork"], ["p_Iris-setosa", "p_iris_virginica", "p_NewYork"]),
    ],
)
def test_columns_are_matched_by_name(names, headings):
    frame = pd.DataFrame([[0.2, 0.3, 0.5]] * 3, columns=headings[::-1]).assign(y=names, age=[3, 4, 5])
    assert dict(plain_class_scores(from_frame(frame), "y")) == dict(zip(map(str, names), headings, strict=True))


def test_two_models_or_other_measurements_are_not_taken_for_one_model():
    frame = animals()
    two = pd.concat([frame[COLUMNS].add_prefix("old_"), frame[COLUMNS].add_prefix("new_"), frame.kind], axis=1)
    assert set(matched_columns(from_frame(two), "kind").values()) == {None}
    assert not plain_class_scores(from_frame(frame.assign(p_cat=frame.p_cat * 7)), "kind")


def test_predict_proba_takes_its_classes():
    frame = animals().set_axis(np.arange(200) * 3)
    expected = rl.evaluate(frame, label="kind", all_classes=True).classes.confusion()
    found = rl.evaluate(frame.kind, frame[COLUMNS[::-1]].to_numpy(), classes=np.array(ANIMALS[::-1])).classes
    assert found.confusion().loc[ANIMALS, ANIMALS].equals(expected)
    wrong = frame.index[(frame.kind == "dog") & (frame[COLUMNS].idxmax(axis=1) == "p_cat")]
    assert sorted(found.rows("dog", "cat").index) == list(wrong)
    with pytest.raises(rl.InputError, match="By its heading"):
        rl.evaluate(frame.kind, frame[COLUMNS], classes=ANIMALS[::-1])
    with pytest.raises(rl.InputError, match="names 3 classes"):
        rl.evaluate(frame.kind, frame[COLUMNS].to_numpy(), classes=ANIMALS[:3])


def test_gaps_are_left_out_and_a_column_needs_no_cases():
    frame = animals().query("kind != 'emu'").reset_index(drop=True)
    frame.loc[:4, "p_cat"] = np.nan
    frame.loc[3:6, "p_fox"] = np.nan
    result = rl.evaluate(frame, label="kind", all_classes=True)
    found = result.to_dict()["classes"]
    assert (found["names"], found["rows_dropped"], np.sum(found["confusion"])) == (ANIMALS, 7, len(frame) - 7)
    assert (found["per_class"][2]["recall"]["value"], found["per_class"][2]["f1"]["value"]) == (None, 0)
    assert "it left out 7 with a missing value" in report_on(result, result.project).sections[0].answer.text


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"class_scores": dict(zip(ANIMALS[:3], COLUMNS, strict=False))}, '"fox" has no column'),
        ({"class_scores": {str(each): "p_cat" for each in range(31)}}, "2 to 30 classes"),
        ({"class_scores": dict.fromkeys(ANIMALS, "p_cat")}, "two classes"),
        ({}, "a probability for each of its 4 classes"),
        ({"all_classes": True, "class_weights": {"cow": 2}}, "no class"),
        ({"all_classes": True, "class_weights": {"cat": 0}}, "must be from"),
        ({"all_classes": True, "class_costs": {"cat": 2}}, "not a true class"),
        ({"all_classes": True, "optimize": "mcc"}, "a rule is for"),
        ({"all_classes": True, "threshold": 0.5}, "highest score decides"),
        ({"all_classes": True, "prevalence": 0.1}, "for one threshold"),
        ({"all_classes": True, "min_coverage": 0.8}, "for a rule"),
        ({"scores": "p_cat", "positive": "cat", "abstain_below": 0.5}, "a score for each class"),
        ({"scores": "p_cat", "stages": ANIMALS[:3]}, "no place among the stages"),
        ({"scores": "p_cat", "stages": ANIMALS, "threshold": [0.2, 0.5]}, "need 3 cut-offs"),
        ({"scores": "p_cat", "stages": ANIMALS, "threshold": [0.2, 0.5, 0.3]}, "from low to high"),
        ({"scores": COLUMNS[:2], "stages": ANIMALS}, "one score"),
    ],
)
def test_what_cannot_be_decided_is_refused(keywords, words):
    with pytest.raises(rl.InputError, match=words):
        rl.evaluate(animals(60), label="kind", **keywords)


def test_stages_take_ratings_joined_classes_and_lower_values():
    frame = pd.DataFrame({"stage": ["F0", "F1", "F2", "F3"] * 3, "grade": ["good", "good", "fair", "poor"] * 3})
    keywords = {"label": "stage", "scores": "grade", "order": {"grade": ["poor", "fair", "good"]}, "lower": True}
    for more in ({}, {"threshold": ["fair", "poor"]}):
        found = rl.evaluate(frame, **keywords, **more, stages="F0+F1,F2,F3", as_is="all").classes
        assert found.rule_text == "The stage is F3 if grade ≤ poor, otherwise F2 if grade ≤ fair, otherwise F0+F1."
        assert found.counts[:, :-1].tolist() == np.diag([6, 3, 3]).tolist()


def run(*words):
    outcome = CliRunner().invoke(app_of(), list(words))
    assert outcome.exit_code == 0, outcome.output
    return outcome.stdout


@pytest.mark.thorough
@pytest.mark.parametrize(
    "flags",
    [
        "--label kind --all-classes --class-weight fox=2 --abstain-below 0.5 --class-cost fox>*=4",
        "--label stage --score x --stages none,mild,severe --threshold 0.5 --threshold 1.5 --chosen-here",
        "--label kind --all-classes --optimize accuracy --min-coverage 0.8",
    ],
)
def test_a_saved_project_and_the_printed_command_give_the_same_result(flags, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (animals() if "kind" in flags else staged()).to_csv("study.csv", index=False)
    first = json.loads(run("evaluate", "study.csv", *flags.split(), "--save", "study.rarity", "--json"))["classes"]
    reopened = rl.evaluate("study.rarity")
    assert reopened.to_dict()["classes"] == first
    _, _, *words = shlex.split(report_on(reopened, reopened.project).commands[0])
    assert json.loads(run("evaluate", *words, "--json"))["classes"] == first
    assert run("evaluate", "study.rarity").startswith("In new cases, expect" if "expected" in first else "In 200 cases")


@pytest.mark.thorough
@pytest.mark.parametrize("is_staged", [False, True])
def test_every_report_speaks_of_the_whole_decision(is_staged, tmp_path):
    if is_staged:
        result = rl.evaluate(staged(), label="stage", scores="x", stages=STAGES)
    else:
        result = rl.evaluate(animals(), label="kind", all_classes=True, optimize="macro_f1", abstain_below=0.5)
    for name in ("report.docx", "report.xlsx", "report.html"):
        rl.save_report(result, tmp_path / name)
    manuscript = docx.Document(tmp_path / "report.docx")
    for text in (
        " ".join(each.text for each in manuscript.paragraphs),
        (tmp_path / "report.html").read_text().split("<script")[0],
    ):
        assert result.classes.expected["accuracy"].text() in text
        assert ("Nakas CT" if is_staged else "Hand DJ") in text and "Youden" not in text
    assert len(manuscript.inline_shapes) == 2
    table = pd.read_excel(tmp_path / "report.xlsx", "Contingency", index_col=0, engine="calamine")
    assert table.iloc[:, :-1].to_numpy().tolist() == result.classes.confusion().to_numpy().tolist()
