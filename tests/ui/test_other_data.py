"""The rule at work in the dashboard: other files with and without labels, their matching, limits, and the export."""

import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from rarity_core.frozen.file import rule_json
from rarity_core.project.frozen_rules import frozen_rule
from rarity_core.project.storage.file import project_bytes

EXPLORE = "Explore thresholds"
TAB = "Test on other data"
LIMITS = "open-Pass or fail: check it against limits"


def month(seed, shift=0.0, rows=200):
    rng = np.random.default_rng(seed)
    is_ill = np.arange(rows) % 4 == 0
    marker = (rng.normal(5, 1, rows) + 2 * is_ill + shift).round(2)
    return pd.DataFrame({"disease": np.where(is_ill, "yes", "no"), "marker": marker})


def csv(frame):
    return frame.to_csv(index=False)


@pytest.fixture
def visit(dashboard):
    """With the threshold that the rule chose on March's file, as `cut`."""
    visit = dashboard()
    visit.go_to("data")
    visit.upload("march.csv", csv(month(1)))
    visit.press(EXPLORE)
    visit.cut = visit.workspace.scored().point().threshold
    return visit


def flags(frame, cut):
    return f"flags {(frame.marker >= cut).sum()} of {len(frame)} rows"


def test_a_renamed_file_is_matched_checked_and_its_command_agrees(visit, rarity, tmp_path, monkeypatch):
    april = month(2)
    theirs = pd.DataFrame({"truth": april.disease.map({"yes": "sick", "no": "well"}), "level": april.marker})
    visit.go_to("validate", validate=TAB, **{LIMITS: True})
    visit.upload("april 2.csv", csv(theirs))
    visit.enter('Its column for "marker"', "level")
    assert flags(april, visit.cut) in visit.answers[0]
    visit.enter('Its column for "disease"', "truth")
    visit.enter("Its positive class", "sick")
    recall = (april.marker[april.disease == "yes"] >= visit.cut).mean()
    assert f"sensitivity {recall:.3f}" in visit.answers[0]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "april 2.csv").write_text(csv(theirs))
    (tmp_path / "rule.json").write_text(rule_json(frozen_rule(visit.workspace.scored())))
    visit.enter("Sensitivity, at least", round(recall - 0.01, 2))
    for by_bound, word in ((False, "Passed"), (True, "Failed")):
        visit.enter("What must meet them", by_bound)
        assert visit.answers[1].startswith(word)
        status, output, _ = rarity(*shlex.split(visit.app.code[0].value)[1:])
        assert (status, output.split(":")[0]) == (by_bound, word)


@pytest.mark.thorough
def test_a_margin_on_another_score_is_judged_as_its_command_judges_it(visit, rarity, tmp_path, monkeypatch):
    april = month(2).assign(old=-month(5).marker).rename(columns={"marker": "level"})
    gap = roc_auc_score(april.disease, april.level) - roc_auc_score(april.disease, -april.old)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "april.csv").write_text(csv(april))
    (tmp_path / "rule.json").write_text(rule_json(frozen_rule(visit.workspace.scored())))
    visit.go_to("validate", validate=TAB, **{LIMITS: True})
    visit.upload("april.csv", csv(april))
    visit.enter('Its column for "marker"', "level")
    visit.enter("No worse than", "old")
    visit.enter("AUC, worse by at most", 0.2)
    assert "runs the other way" in visit.errors[0]
    visit.enter("Its low values mean positive", True)
    for margin, word in ((0.2, "Passed"), (0.001, "Failed")):
        visit.enter("AUC, worse by at most", margin)
        assert visit.answers[1].startswith(word)
        output = rarity(*shlex.split(visit.app.code[0].value)[1:])[1]
        assert output.startswith(word) and f"{abs(gap):.4f}" in output

    saved = project_bytes(visit.workspace.scored())
    visit.workspace.clear()
    visit.go_to("data")
    visit.upload("march.rarity", saved)
    visit.go_to("validate", validate=TAB)
    assert visit.answers[1].startswith("Failed")
    visit.upload("may.csv", csv(month(3)))
    assert 'has no column "old"' in visit.errors[0]


@pytest.mark.thorough
def test_a_file_without_the_rule_s_weights_is_asked_about_before_it_can_pass(visit):
    visit.go_to("data")
    visit.upload("thinned.csv", csv(month(1).assign(sample_weight=[1, 10, 10, 10] * 50)))
    visit.press("Weight the rows by it")
    visit.press(EXPLORE)
    visit.go_to("validate", validate=TAB, **{LIMITS: True})
    visit.upload("april.csv", csv(month(2)))
    visit.enter("Sensitivity, at least", 0.1)
    assert "Passed" not in visit.text
    visit.press("These rows were not thinned")
    assert visit.answers[1].startswith("Passed") and "lacking_column=sample_weight" in visit.app.code[0].value
    visit.upload("may.csv", csv(month(3)))
    assert "Passed" not in visit.text


def test_rows_without_labels_go_from_the_data_page_to_their_decisions_and_are_not_saved(visit):
    new = month(3, shift=2)[["marker"]].assign(name="someone")
    visit.go_to("data")
    visit.upload("new.csv", csv(new))
    visit.press("Apply my earlier rule")
    visit.go_to("validate")
    assert flags(new, visit.cut) in visit.answers[0] and "The scores have drifted" in visit.text
    assert 'Its column for "marker"' not in visit.labels
    saved = project_bytes(visit.workspace.scored())
    visit.go_to("data")
    visit.upload("march.rarity", saved)
    assert visit.workspace.scored().project.second_file is None


def test_earlier_choices_stay_frozen_under_new_labels_until_they_are_chosen_again(visit):
    april = month(2, shift=1).replace({"yes": "sick", "no": "well"})
    visit.go_to("data")
    visit.upload("april.csv", csv(april))
    visit.press("Use my earlier choices")
    visit.choose(visit.workspace.draft().columns.label, "sick")
    visit.press(EXPLORE)
    visit.go_to("threshold")
    opened = visit.workspace.scored()
    assert (opened.project.source.name, opened.point().threshold) == ("april.csv", visit.cut)
    visit.press("Choose again on these data")
    assert opened.point().threshold > visit.cut + 0.3 and "Chosen again" in visit.text
    visit.press("Back to the frozen rule")
    assert opened.point().threshold == visit.cut and "Frozen:" in visit.text


@pytest.mark.thorough
def test_a_rule_file_is_applied_to_the_table_at_hand_and_then_tested(visit, dashboard, rarity, tmp_path, monkeypatch):
    content = rule_json(frozen_rule(visit.workspace.scored()))
    april = month(2, shift=1)
    other = dashboard()
    other.go_to("data")
    other.upload("rule.json", content)
    assert other.answers[0].startswith("Now upload the rows")
    other.upload("april.csv", csv(april.rename(columns={"marker": "level"})))
    other.enter('Its column for "marker"', "level")
    assert flags(april, visit.cut) in other.answers[0]
    other.press("Test the rule on these labels")
    other.press(EXPLORE)
    assert other.point()[0] == f"level ≥ {visit.cut}"

    other.go_to("validate", validate=TAB)
    other.enter("Specificity, at least", 0.9)
    assert other.answers[0].startswith("Failed") and "no test on new data" not in other.answers[0]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "april.csv").write_text(csv(april.rename(columns={"marker": "level"})))
    (tmp_path / "rule.json").write_text(rule_json(frozen_rule(other.workspace.scored())))
    status, output, _ = rarity(*shlex.split(other.app.code[0].value)[1:])
    assert status == 1 and f"{(april.marker[april.disease == 'no'] < visit.cut).mean():.3f}" in output

    other.go_to("data")
    other.upload("rule.json", content.replace('"version": 1', '"version": 99'))
    assert "newer Rarity Lab" in other.errors[0]


@pytest.mark.thorough
def test_a_project_without_its_data_asks_what_a_column_is_called(visit):
    saved = project_bytes(visit.workspace.scored(), with_data=False)
    visit.workspace.clear()
    april = month(2, shift=1)
    visit.go_to("data")
    visit.upload("march.rarity", saved)
    visit.upload("new.csv", csv(april[["marker"]]))
    assert flags(april, visit.cut) in visit.answers[1]
    visit.upload("april.csv", csv(april.rename(columns={"marker": "level"})))
    visit.enter('Its column for "marker"', "level")
    visit.press("Open the project")
    assert visit.point()[0] == f"level ≥ {visit.cut}"


@pytest.mark.thorough
def test_a_new_rating_in_rows_without_labels_is_placed(dashboard):
    visit = dashboard()
    visit.go_to("data")
    visit.upload("may.csv", "disease,protein\n" + "no,negative\nno,1+\nyes,2+\nyes,3+\n" * 5)
    visit.press("Use this order")
    visit.press(EXPLORE)
    visit.go_to("validate", validate=TAB)
    visit.upload("june.csv", "id,protein\n1,negative\n2,4+\n3,2+\n4,1+\n")
    visit.press('Above "3+"')
    assert visit.answers[0].startswith("protein ≥ 2+ flags 2 of 4 rows (50")


@pytest.mark.thorough
def test_a_second_file_is_asked_for_the_format_of_its_dates(visit):
    visit.go_to("data")
    visit.upload("dated.csv", csv(month(1).assign(date=pd.date_range("2025-01-01", periods=200))))
    visit.choose("date", "Date")
    visit.press(EXPLORE)
    visit.go_to("validate", validate=TAB)
    visit.upload("later.csv", csv(month(2).assign(date=[f"2026-{day:03d}" for day in range(101, 301)])))
    visit.enter("Format of the dates", "%Y-%j")
    assert visit.answers[0].startswith("In the 200 cases of later.csv")
