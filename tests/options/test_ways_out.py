"""A refusal names options, which each way in spells in its own way."""

import ast

import pandas as pd
import pytest
import typer

import rarity_core as rl
from rarity_core.cli import app_of
from rarity_core.options.spelling import flag_advice
from rarity_core.options.table import OPTIONS
from rarity_core.paths import APP_ROOT

TEXTS_BEFORE_THE_WAYS_OUT = {"InputError": 1, "NotNumbersError": 1, "UnreadDatesError": 1, "unknown_name": 3}


def ways_out_in_the_source():
    for path in (APP_ROOT / "rarity_core").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and (first := TEXTS_BEFORE_THE_WAYS_OUT.get(getattr(node.func, "id", ""))):
                assert "flag" not in [keyword.arg for keyword in node.keywords], path
                yield from ((f"{path.name}:{node.lineno}", way) for way in node.args[first:])


def test_every_way_out_names_a_flag_that_exists():
    in_table = {option.name for option in OPTIONS}
    commands = typer.main.get_command(app_of()).commands.values()
    flags = {flag for command in commands for parameter in command.params for flag in parameter.opts}
    found = list(ways_out_in_the_source())
    assert len(found) > 100
    for place, way in found:
        assert not isinstance(way, ast.JoinedStr), place
        if isinstance(way, ast.Constant):
            assert way.value in in_table, place
        elif isinstance(way, ast.Dict):
            for name in {key.value for key in way.keys if isinstance(key, ast.Constant)} - in_table:
                assert f"--{name.replace('_', '-')}" in flags, place


@pytest.mark.parametrize("option", OPTIONS, ids=lambda option: option.name)
def test_every_option_can_be_a_way_out(option):
    assert flag_advice([option.name]).startswith(f"Use: {option.flag}")
    assert flag_advice([{option.name: option.example}]).startswith("Use: --")


def test_the_command_gives_the_flag_and_python_the_keyword(rarity, tmp_path):
    table = pd.DataFrame({"y": [0, 1, 0, 1], "s": [1, 2, 3, 4]})
    table.to_csv(tmp_path / "t.csv", index=False)
    status, _, errors = rarity("evaluate", tmp_path / "t.csv", "--label", "y", "--score", "s", "--f-lambda", "3")
    assert status == 2 and errors.endswith("not 3.\nUse: --f-lambda 0.8\n")
    with pytest.raises(rl.InputError) as refusal:
        rl.evaluate(table, label="y", scores="s", f_lambda=3)
    assert str(refusal.value).endswith("not 3.") and refusal.value.__notes__ == ["Use: f_lambda=0.8"]
