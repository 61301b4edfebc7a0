"""The command line, the API, the dashboard, the printed command and a reopened project give the same result."""

import random
import shlex
from pathlib import Path

from rarity_core.options.option import Step
from rarity_core.options.table import options_of
from rarity_core.project.storage.inputs import read_input
from tests.laws.comparing import assert_same, figures, without, without_test
from tests.laws.study import with_needs
from tests.laws.ways_in import flags_of, in_dashboard, in_python, of_command_line, python_result

SAVED = Path("study.rarity")


def as_if_on_its_own_file(outcome):
    """Only the opening on newer data says that they differ."""
    notes = [note for note in outcome["result"]["notes"] if note["code"] != "data_differ"]
    return outcome | {"result": outcome["result"] | {"notes": notes}}


def test_the_command_line_the_reopened_project_and_the_dashboard_agree_with_python(study, outcome, rarity):
    data, keywords = study.write()
    found = of_command_line(rarity, study.command, data, *flags_of(study.command, keywords | {"save": SAVED}))
    assert_same(found, {key: outcome[key] for key in found})

    expected = as_if_on_its_own_file(outcome)
    command = study.command.replace("report", "evaluate")
    files = {"with_data": study.file, "join": keywords.get("join")} if "without_data" in study.names else {}
    reopened = of_command_line(rarity, command, SAVED, *flags_of(command, files))["result"]
    if files and study.later is not None and "test_where" not in study.names:  # the second file is left out too
        assert "test" not in reopened
        assert_same(*(without(without_test(each), "notes") for each in (reopened, expected["result"])))
    else:
        assert_same(reopened, expected["result"])

    assert_same(in_dashboard(study.command, read_input(SAVED)[1].project, random.Random(0)), expected)


def test_the_printed_command_gives_it_again(study, outcome, rarity):
    study.write()
    first, *for_second_file = (shlex.split(line)[1:] for line in outcome["commands"])
    found = of_command_line(rarity, *first)
    if study.later is None or "test_where" in study.names:
        assert_same(found, {key: as_if_on_its_own_file(outcome)[key] for key in found})
        return
    assert "test" not in found["result"]
    assert_same(*(without_test(figures(each)["result"]) for each in (found, outcome)))
    for words in for_second_file:
        assert_same(figures(of_command_line(rarity, *words))["result"], figures(outcome)["result"]["test"])


def test_choices_that_are_added_to_a_saved_project_give_the_same_as_all_at_once(study, outcome):
    data, keywords = study.write()
    options = options_of(study.command)
    draw = random.Random(0)
    making_scores = (
        "scores",
        "lower",
        "combine",
        "equation",
        "calibrate",
        "times_amount",
        "confidence_in",
        "cases",
        "controls",
        "all_classes",
        *("time", "time_start", "censored"),  # the classes of a table with follow-up need them all
    )
    early = [
        name for name in keywords if options[name].step == Step.OPEN or name in making_scores or draw.random() < 0.4
    ]
    if "threshold" in with_needs(study.command, early):
        early.append("test_where")  # or else the threshold has seen the test rows, which the result says
    early = with_needs(study.command, early)
    first = {name: keywords[name] for name in early if name in keywords and name != "without_data"}
    second = {name: value for name, value in keywords.items() if name not in early}
    if study.command == "compare":
        first |= {"methods": "class_weight", "folds": 2, "repeats": 1, "judge": keywords.get("judge")}
        second |= {name: keywords[name] for name in ("methods", "folds", "repeats")}
    elif "threshold" not in keywords:  # the first rule suits the columns and the costs so far, and a project keeps it
        second["optimize"] = outcome["commands"][0].partition("--optimize ")[2].split()[0]
    _, for_report = python_result(study.command, data, first | {"as_is": "all", "save": SAVED, "all_columns": True})
    assert_same(figures(in_python(study.command, SAVED, second | for_report)), figures(outcome))
