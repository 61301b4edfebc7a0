"""The runs hold every pair of options, each option acts in them, and the other pairs are refused."""

from itertools import combinations

import pytest

import rarity_core as rl
from rarity_core.options.table import options_of
from tests.laws.pairs import REFUSED, RUNS, can_go_together, tried
from tests.laws.study import ALWAYS, Study, wanted_by
from tests.laws.ways_in import flags_of, in_python, of_command_line

# Their examples say what is assumed or recognised anyway, so another value must show that they act.
OTHER_VALUES = {
    "time_unit": "weeks",
    "label": "age",
    "positive": "no",
    "scores": ["wbc", "crp"],
    "separator": ";",
    "capacity_period": "week",
    "encoding": "utf-16",
    "header_row": 2,
    "sheet": "Draft",
    "join_sheet": "Draft",
}
# tests/project looks into the saved file, and tests/data/reading has the numbers whose decimal mark is in doubt.
SHOWN_ELSEWHERE = ("save", "all_columns", "without_data", "decimal")


@pytest.mark.parametrize("command", ALWAYS)
def test_each_pair_that_can_go_together_is_in_a_run(command):
    held = {pair for each, names in RUNS if each == command for pair in combinations(names, 2)}
    assert held == {pair for pair in combinations(tried(command), 2) if can_go_together(command, pair)}
    assert {name for pair in held for name in pair} == set(tried(command))


def test_a_run_gives_results_and_each_of_its_choices_has_a_part_in_them(study, outcome):
    """The printed command leaves out whatever was idle."""
    assert all(method["status"] == "ok" for method in outcome["result"].get("methods", ()))
    assert ("test" in outcome["result"]) == (
        study.command == "report" and ("test_where" in study.names or study.later is not None)
    )
    printed = outcome["commands"][0].split()
    options = [options_of(study.command)[name] for name in study.names]
    choices = [option for option in options if option.place and not option.place.startswith("second_file")]
    assert not [option.name for option in choices if not set(option.flag.split("/")) & set(printed)]


def _outcome_or_refusal(command, data, keywords):
    try:
        return {key: part for key, part in in_python(command, data, keywords).items() if key != "commands"}
    except rl.InputError as error:
        return str(error)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        pytest.param(command, name, marks=[pytest.mark.thorough] if place % 8 else [])
        for command in ALWAYS
        for place, name in enumerate(tried(command))
        if name not in SHOWN_ELSEWHERE
        and (command == "report" or options_of(command)[name] not in options_of("report").values())
    ],
)
def test_an_option_changes_the_outcome(command, name):
    """One that both commands share is tried in the report."""
    data, keywords = Study.of(command, [name]).write()
    found = _outcome_or_refusal(command, data, keywords)
    assert not isinstance(found, str), found
    other = keywords | {name: OTHER_VALUES.get(name, ALWAYS[command].get(name))}
    assert _outcome_or_refusal(command, data, other) != found


@pytest.mark.parametrize(
    ("command", "pair"), [(command, pair) for command in REFUSED for pair in REFUSED[command]], ids=str
)
def test_a_pair_that_cannot_go_together_is_refused_in_the_same_words(command, pair, rarity):
    data, keywords = Study.of(command, pair).write()
    for name in pair:
        keywords[name] = wanted_by(command, name)[name]
    with pytest.raises(rl.InputError, match=REFUSED[command][pair]) as in_api:
        in_python(command, data, keywords)
    with pytest.raises(rl.InputError) as on_command_line:
        of_command_line(rarity, command, data, *flags_of(command, keywords))
    assert str(on_command_line.value).startswith(f"Error: {in_api.value}")
