"""A threshold that is moved with test data in view has seen them, and the frozen one has not."""

import pytest

import rarity_core as rl
from rarity_core.frozen.export.sentence import rule_sentence
from rarity_core.frozen.file import rule_json
from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.project.frozen_rules import frozen_rule, frozen_rules
from rarity_core.project.other_data.next_file import frozen_on, on_other_data
from rarity_core.project.other_data.tuning import frozen_again, unfrozen, view_of_test
from rarity_core.project.storage.used_columns import named_in
from rarity_core.report.commands import evaluation_commands
from rarity_core.report.prose import cases
from rarity_core.report.sections import validation
from tests.project.test_cutoffs import YORK, act, centres, file_of, opened_on, reopened

LATER = centres().iloc[:300].assign(s=lambda frame: frame.s + 0.003)


def with_test(kind):
    opened = opened_on(centres())
    if kind == "rows":
        act(opened, YORK)
    else:
        opened.set_second_file("later.csv", file_of(LATER))
    return opened


def press(opened, button):
    view = view_of_test(opened, opened.reported_evaluation())
    opened.set("decision", button(opened.project.decision, opened.ranking(), view))


def is_trusted(opened):
    result = opened.reported_evaluation()
    is_clean = "took no part" in validation.test_answer(result).text
    assert ("not an independent test" in cases.test_text(result)) != is_clean
    return is_clean


@pytest.mark.parametrize(
    ("kind", "first"), [pytest.param("rows", "rule", marks=pytest.mark.thorough), ("file", "direct 0.5")]
)
def test_a_move_spoils_the_test_until_the_frozen_threshold_is_back(kind, first):
    opened = with_test(kind)
    act(opened, first)
    frozen = opened.point()
    before = opened.project
    press(opened, unfrozen)
    assert is_trusted(opened)
    press(opened, frozen_again)
    assert opened.project == before

    press(opened, unfrozen)
    opened.set_cutoff(Cutoff(0.9))
    opened = reopened(opened)
    assert not is_trusted(opened)
    assert set(named_in(opened.project)) <= {"y", "s", "centre"}
    press(opened, frozen_again)
    assert opened.point() == frozen and is_trusted(opened)

    opened.set_cutoff(Cutoff(0.9))  # typed on another page, from memory
    assert not is_trusted(opened)


def test_a_second_file_is_known_by_its_contents():
    opened = with_test("file")
    press(opened, unfrozen)
    opened.set_cutoff(Cutoff(0.9))
    _, second = evaluation_commands(opened.project, opened.reported_evaluation())
    assert "--chosen-here" in second and "--prespecified" not in second

    for name, rows, seen in (("b.csv", 300, "all"), ("later.csv", 200, "unknown"), ("c.csv", 100, None)):
        file = file_of(LATER.iloc[:rows])
        opened.set_second_file(name, file)
        assert opened.reported_evaluation().seen_by.get("s") == seen
        moved = on_other_data(opened.project, list(opened.files.values()), name, file, False)
        assert (moved.point().threshold, bool(frozen_on(moved))) == (0.9, seen != "all")


@pytest.mark.parametrize("kind", [pytest.param("rows", marks=pytest.mark.thorough), "file"])
def test_an_exported_rule_remembers_the_test_data_that_it_saw(kind, tmp_path):
    opened = with_test(kind)
    data, rule = tmp_path / "test.csv", tmp_path / "rule.json"
    data.write_bytes((centres() if kind == "rows" else LATER).to_csv(index=False).encode())
    where = {"where": "centre = York"} if kind == "rows" else {}

    def is_called_own():
        exported = frozen_rule(opened)
        assert frozen_rules(opened)[0].chosen_on == exported.chosen_on  # as a saved project holds it
        rule.write_text(rule_json(exported), "utf-8")
        check = rl.check_rule(rule, data, at_least={"sensitivity": 0.1}, **where)
        assert ("had been seen" in rule_sentence(exported)) == check.is_own_data
        return check.is_own_data

    opened.set_cutoff(Cutoff(0.5))
    assert not is_called_own()
    press(opened, unfrozen)
    opened.set_cutoff(Cutoff(0.9))
    if kind == "file":
        opened.set("second_file", None)
    assert is_called_own()
    opened.set_cutoff(None)  # the rule chooses without them
    assert not is_called_own()
