"""Rules for many classes, labels and segments under "Test on other data"."""

import shlex

import pytest

from rarity_core.frozen.file import rule_json
from rarity_core.project.frozen_rules import frozen_rule
from rarity_core.project.storage.inputs import read_input
from tests.frozen.studies import NAMES, evaluated, rows
from tests.ui.test_other_data import LIMITS, TAB, csv


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("study", "box"),
    [
        ("weights", "Macro F1, at least"),
        ("segments", "Recall of each segment, at least"),
        ("labels", "Micro F1, at least"),
    ],
)
def test_a_file_with_other_names_is_checked_as_its_command_checks_it(
    study, box, dashboard, rarity, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    evaluated(study, rows(0), save="march.rarity")
    opened = read_input(tmp_path / "march.rarity")[1].open()
    (tmp_path / "rule.json").write_text(rule_json(frozen_rule(opened)))
    (tmp_path / "april.csv").write_text(csv(rows(5).replace({NAMES[0]: "fine"})))
    visit = dashboard(opened)
    visit.go_to("validate", validate=TAB, **{LIMITS: True})
    visit.upload("april.csv", (tmp_path / "april.csv").read_text())
    if study != "labels":
        visit.enter('What "fine" was called', NAMES[0])
    visit.enter(box, 0.99)
    assert not visit.errors
    status, output, _ = rarity(*shlex.split(visit.app.code[0].value)[1:])
    assert status == 1
    assert visit.answers[1].startswith(output.splitlines()[0])
