"""Each kind of doubt stops the work once, and each of its answers, as it is printed, lets the work go on."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from sklearn.metrics import precision_score, recall_score, roc_auc_score

import rarity_core as rl
from rarity_core.project.doubts import give_answer, open_doubts
from tests.data.doubts import files
from tests.data.doubts.files import OF_FEATURES, OF_SCORES, scored, with_cells
from tests.helpers import project_on

QUICK = {"methods": "class_weight", "folds": 2, "repeats": 1}


def evaluated(frame, **keywords):
    return rl.evaluate(frame, label="y", scores="s", **keywords)


def doubts_of(function, frame, **keywords):
    with pytest.raises(rl.InputError) as refusal:
        function(frame, **keywords)
    return refusal.value.doubts


def printed_answers(message):
    return [shlex.split(flags) for flags in re.findall(r"^ +\S.*?: +(--[^(\n]*)", message, re.MULTILINE)]


@pytest.mark.thorough
@pytest.mark.parametrize("name", OF_SCORES)
def test_each_printed_answer_about_scores_ends_its_question_for_good(name, rarity, tmp_path):
    code, table, keywords = OF_SCORES[name]
    (doubt,) = doubts_of(evaluated, table(), **keywords)
    assert doubt.code == code
    table().to_csv(tmp_path / "data.csv", index=False)
    flags = [word for key, value in keywords.items() for word in (f"--{key}", value)]
    command = ["evaluate", tmp_path / "data.csv", "--label", "y", "--score", "s", "--json", *flags]
    status, output, message = rarity(*command)
    assert (status, output, len(printed_answers(message))) == (2, "", len(doubt.answers))
    results = []
    for answer in printed_answers(message):
        status, output, message = rarity(*command, *answer, "--save", tmp_path / "saved.rarity")
        assert status == 0, message
        results.append(json.loads(output)["scores"])
        assert json.loads(rarity("evaluate", tmp_path / "saved.rarity", "--json")[1])["scores"] == results[-1]
    assert all(results.count(each) == 1 for each in results), "two answers give the same figures"


@pytest.mark.parametrize("name", OF_FEATURES)
def test_each_printed_answer_about_features_ends_its_question(name, rarity, tmp_path, in_process):
    code, table, _ = OF_FEATURES[name]
    (doubt,) = doubts_of(rl.compare, table(), label="y", **QUICK)
    assert doubt.code == code
    table().to_csv(tmp_path / "data.csv", index=False)
    command = ["compare", tmp_path / "data.csv", "--label=y", "--method=class_weight", "--folds=2", "--repeats=1"]
    status, _, message = rarity(*command)
    assert (status, len(printed_answers(message))) == (2, len(doubt.answers))
    for answer in printed_answers(message):
        assert rarity(*command, *answer)[0] == 0


def test_every_open_question_is_asked_at_once():
    frame = with_cells(files.pending(), "s", 999, slice(10, 14)).assign(sample_weight=np.arange(120) % 7 + 1)
    codes = [doubt.code for doubt in doubts_of(evaluated, frame)]
    assert codes == ["unsure_label", "suspected_missing_code", "undeclared_weights"]
    result = evaluated(frame, missing_in={"y": "pending", "s": 999}, weight="sample_weight")
    kept = frame[(frame.y != "Pending") & (frame.s != 999)]
    expected = roc_auc_score(kept.y == "yes", kept.s, sample_weight=kept.sample_weight)
    assert result.scores[0].auc.value == pytest.approx(expected)


def test_as_is_for_one_column_leaves_the_question_about_another_open():
    frame = with_cells(scored(), "s", 999).assign(t=lambda frame: frame.s)
    (doubt,) = doubts_of(rl.evaluate, frame, label="y", scores=["s", "t"], as_is="suspected_missing_code=s")
    assert doubt.column == "t"
    result = rl.evaluate(frame, label="y", scores=["s", "t"], as_is="all")
    assert result.scores[1].auc.value == pytest.approx(roc_auc_score(frame.y, frame.s))
    with pytest.raises(rl.InputError, match="suspected_missing_code"):
        evaluated(frame, as_is="missing_code")


def test_a_code_in_a_term_of_a_model_is_asked_about_and_one_in_an_unused_column_is_not():
    frame = scored().assign(age=with_cells(scored(seed=1), "s", 999).s)
    assert evaluated(frame).scores[0].positives == 40
    (doubt,) = doubts_of(rl.evaluate, frame, label="y", combine="m = s + age")
    assert doubt.column == "age"


def test_a_code_in_a_column_for_each_class_is_asked_about():
    frame = scored().assign(ill=with_cells(scored(), "s", 999).s)[["ill", "s"]]
    (doubt,) = doubts_of(rl.evaluate, frame, cases="ill", controls="s")
    assert doubt.column == "ill"
    assert rl.evaluate(frame, cases="ill", controls="s", missing_in={"ill": 999}).scores[0].positives == 114


def test_an_audit_is_weighted_up_by_the_share_that_has_labels():
    frame = files.reviewed()
    labelled = frame.dropna()
    weights = np.where(labelled.s >= 13, 1, (frame.s < 13).sum() / (labelled.s < 13).sum())
    metrics = evaluated(frame, audit="s", threshold=13).scores[0].metrics
    assert metrics["sensitivity"].value == pytest.approx(
        recall_score(labelled.y, labelled.s >= 13, sample_weight=weights), abs=0.005
    )
    assert metrics["ppv"].value == pytest.approx(precision_score(labelled.y, labelled.s >= 13), abs=0.01)
    whole = scored(2000)
    assert metrics["sensitivity"].low < recall_score(whole.y, whole.s >= 13) < metrics["sensitivity"].high


def test_a_positive_without_an_amount_is_worth_what_the_user_says():
    frame = files.amounts()
    lost = evaluated(frame, amount="amount", empty_amount=1000, threshold=99).scores[0].amounts["fn"]
    assert lost == frame.amount[frame.y == 1].sum() + 3000


def test_a_contingency_table_under_a_label_is_asked_about(rarity, tmp_path):
    (tmp_path / "table.csv").write_text("test,ill,well\npositive,45,10\nnegative,5,90\n")
    status, _, message = rarity("evaluate", tmp_path / "table.csv", "--label", "test", "--score", "well")
    assert status == 2
    status, output, message = rarity("evaluate", tmp_path / "table.csv", *printed_answers(message)[0], "--json")
    assert status == 0, message
    assert json.loads(output)["scores"][0]["counts"] == {"tp": 45, "fp": 10, "fn": 5, "tn": 90}, message


def test_a_button_that_names_the_score_replaces_the_earlier_ones_as_its_flags_do():
    table = pd.DataFrame({"test": ["positive", "negative"], "total": [55, 95], "ill": [45, 5], "well": [10, 90]})
    opened = project_on(table, label="test", positive="positive", scores=["total"])
    (doubt,) = open_doubts(opened)
    give_answer(opened, doubt.answers[0])
    assert opened.project.columns.scores == ("test",)


def test_a_label_file_of_the_frauds_alone_is_asked_about():
    frame = scored().assign(id=np.arange(120))
    frauds = frame.loc[frame.y == 1, ["id", "y"]]
    scores = frame.drop(columns="y")
    (doubt,) = doubts_of(evaluated, scores, join=frauds, on="id")
    assert doubt.code == "unmatched_rows"
    expected = pytest.approx(roc_auc_score(frame.y, frame.s))
    assert evaluated(scores, join=frauds, on="id", unmatched={"y": 0}).scores[0].auc.value == expected
    assert rl.evaluate(scores, label="listed", scores="s", join=frauds[["id"]], on="id").scores[0].auc.value == expected


def test_a_workbook_is_asked_about_only_where_its_sheets_or_rows_leave_a_choice(tmp_path):
    frame = scored()
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="xlsxwriter") as book:
        frame.rename(columns={"s": "old"}).to_excel(book, sheet_name="notes", index=False)
        frame.assign(t=frame.s).to_excel(book, sheet_name="draft", index=False)
        frame.assign(u=frame.s).to_excel(book, sheet_name="final", index=False)
        for row in range(1, 21):
            book.sheets["final"].set_row(row, options={"hidden": True})
    path = tmp_path / "book.xlsx"
    (doubt,) = doubts_of(evaluated, path)
    assert [answer.text for answer in doubt.answers] == ['Use "draft"', 'Use "final"']
    assert rl.evaluate(path, label="y", scores="t").scores[0].positives == 40
    assert [doubt.code for doubt in doubts_of(rl.evaluate, path, label="y", scores="u")] == ["hidden_rows"]
    shown = evaluated(path, sheet="final", visible_rows=True).scores[0].auc.value
    assert shown == pytest.approx(roc_auc_score(frame.y[20:], frame.s[20:]))


def test_a_code_that_spss_labels_as_not_measured_is_asked_about_among_the_measurements(tmp_path):
    frame = with_cells(scored().assign(s=lambda frame: frame.s * 10), "s", 99, [3])
    pyreadstat.write_sav(frame, tmp_path / "file.sav", variable_value_labels={"s": {99: "Not measured"}})
    (doubt,) = doubts_of(evaluated, tmp_path / "file.sav")
    assert '99 ("Not measured")' in doubt.seen


def test_a_point_that_may_mark_thousands_is_a_decimal_point_as_is(tmp_path):
    (tmp_path / "data.csv").write_text("y,s\n1,2.450\n1,1.250\n1,900\n0,310\n0,420\n")
    assert [doubt.code for doubt in doubts_of(evaluated, tmp_path / "data.csv")] == ["decimal_mark"]
    assert evaluated(tmp_path / "data.csv", decimal=",").scores[0].auc.value == 1
    assert evaluated(tmp_path / "data.csv", as_is="all").scores[0].auc.value == pytest.approx(1 / 3)
