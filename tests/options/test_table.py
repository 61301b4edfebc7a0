"""Each row of the table is a flag and a keyword that mean the same."""

import inspect
import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

import rarity_core as rl
from rarity_core.cli import app_of
from rarity_core.cli.serve import _opening
from rarity_core.data.conditions import Condition
from rarity_core.data.reshaping import ClassColumns
from rarity_core.options.applying import checked, opened_with
from rarity_core.options.spelling import as_flags, as_keywords, flags_for, keywords_for
from rarity_core.options.table import OPTIONS, options_of
from rarity_core.paths import APP_ROOT
from tests.options import examples

ROWS = [
    pytest.param(command, option, id=f"{command}-{option.name}")
    for option in OPTIONS
    for command in [
        next(each for each in ("report", "compare", "search", "check", "evaluate") if each in option.commands)
    ]
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples.write_examples(tmp_path)
    return tmp_path


def parsed(command, words):
    """What the command line makes of these flags."""
    files = ["rule.json", "x"] if command == "check" else ["x"]
    context = (
        get_command(app_of()).commands[command.replace("search", "compare")].make_context(command, [*files, *words])
    )
    options = options_of(command)
    typed = {name: context.params[name] for name in options if context.params[name] not in (None, ())}
    return checked(options, typed, are_flags=True)


@pytest.mark.thorough
@pytest.mark.parametrize(("command", "option"), ROWS)
def test_an_example_survives_being_written_as_a_flag_and_as_a_keyword(command, option):
    given = checked(options_of(command), {option.name: option.example})
    flags = flags_for(given, command)
    typed = parsed(command, shlex.split(" ".join(flags)))
    if option.name in ("threshold", "settings"):  # only the score or the method knows whether a text is a number
        assert flags_for(typed, command) == flags
    else:
        assert typed == given
    assert checked(options_of(command), eval(f"dict({keywords_for(given, command)[0]})")) == given


@pytest.mark.parametrize(
    ("function", "command"),
    [
        (rl.evaluate, "evaluate"),
        (rl.compare, "compare"),
        (rl.search, "search"),
        (rl.apply_rule, "apply"),
        (rl.check_rule, "check"),
        (rl.html_report, "html_report"),
        (rl.save_report, "html_report"),
        (rl.save_figure, "html_report"),
    ],
)
def test_a_function_shows_its_keywords_and_refuses_any_other(function, command):
    assert set(options_of(command)) <= set(inspect.signature(function).parameters)
    with pytest.raises(TypeError, match="unexpected keyword argument 'widht'"):
        function(None, None, widht=90)


def test_the_manual_has_every_flag():
    manual = "".join((APP_ROOT / "docs" / name).read_text("utf-8") for name in ("cli.md", "files.md"))
    flags = set(re.findall(r"\| `(--[\w-]+)", manual))
    assert {option.flag.partition("/")[0] for option in OPTIONS} <= flags


@pytest.mark.parametrize(
    ("place", "value", "flags", "keywords"),
    [
        ("source.reading.missing_in", (("tn", "999"),), "--missing-in tn=999", 'missing_in={"tn": "999"}'),
        (
            "source.reading.missing_in",
            (("y", "A"), ("y", "C")),
            "--missing-in y=A --missing-in y=C",
            'missing_in={"y": ["A", "C"]}',
        ),
        ("source.reading.lowest", ("-",), "--lowest=-", 'lowest="-"'),
        ("columns.positive", ("yes", "a b"), '--positive yes --positive "a b"', 'positive=["yes", "a b"]'),
        ("rows.where", (Condition("age", ">=", "60"),), '--where "age>=60"', 'where="age>=60"'),
        ("source.classes", ClassColumns("a", "b"), "--cases a --controls b", 'cases="a", controls="b"'),
    ],
)
def test_an_edit_is_spelled_for_both_ways_in(place, value, flags, keywords):
    assert " ".join(as_flags(place, value, "evaluate")) == flags
    assert as_keywords(place, value, "evaluate") == keywords


def test_answers_add_to_a_project(folder):
    rl.evaluate("study.csv", **examples.EVALUATING, missing_in={"crp": 999}, lowest="nil", save="study.rarity")
    reading = rl.evaluate("study.rarity", missing_in={"wbc": 99}, highest="nil").project.source.reading
    assert (reading.missing_in, reading.lowest, reading.highest) == ((("crp", "999"), ("wbc", "99")), (), ("nil",))


def test_the_threshold_none_flags_nothing_unless_it_is_a_rating(folder):
    assert rl.evaluate("study.csv", **examples.EVALUATING, threshold="none").scores[0].threshold is None
    table = examples.example_table().replace({"grade": {"low": "none"}})
    order = {"grade": ["none", "medium", "high"]}
    rated = rl.evaluate(table, label="outcome", scores="grade", order=order, threshold="none", as_is="all")
    assert rated.scores[0].threshold_label == "none"


def test_two_costs_change_together(folder):
    rl.evaluate("study.csv", **examples.EVALUATING, cost_fn=0, save="study.rarity")
    assert rl.evaluate("study.rarity", cost_fp=0, cost_fn=1).request.assumptions.cost_fp == 0


@pytest.mark.parametrize(
    "wrong", [{"threshold": [{"US": 0.5}]}, {"level": "high"}, {"at_least": 0.9}, {"seed": 1.5}, {"stability": "no"}]
)
def test_a_value_of_the_wrong_kind_names_its_keyword(folder, wrong):
    with pytest.raises(rl.InputError, match=f"^{next(iter(wrong))} takes "):
        rl.evaluate("study.csv", **examples.EVALUATING, **wrong)


def test_thresholds_by_name_need_segments(folder):
    with pytest.raises(rl.InputError, match="Thresholds by name are for segments"):
        rl.evaluate("study.csv", **examples.EVALUATING, threshold={"US": 0.5})


def test_a_unit_and_a_heading_may_hold_an_equals_sign(folder, rarity):
    examples.example_table().rename(columns={"crp": "p=1"}).to_csv("signs.csv", index=False)
    flags = "--label outcome --score p=1 --score wbc --threshold 9 --unit p=1=mg --unit wbc=AU(1=ref) --as-is all"
    out = rarity("evaluate", "signs.csv", *flags.split())[1]
    assert "p=1 ≥ 9 mg" in out and "wbc ≥ 9 AU(1=ref)" in out


def test_a_queue_opens_at_the_dashboard_s_rule_and_a_project_keeps_its_own(folder):
    columns = {"label": "is_fraud", "scores": "champion_score"}
    payments = rl.load_sample("payments")
    assert rl.evaluate(payments, **columns).request.rule.objective == "f1"
    rl.evaluate(payments, **columns, optimize="youden", save="queue.rarity")
    assert rl.evaluate("queue.rarity").request.rule.objective == "youden"


def test_open_doubts_come_together_each_with_its_answers(folder, rarity):
    table = examples.example_table()[["outcome", "crp", "age"]].assign(split=["train", "test"] * 80)
    table.loc[:12, "crp"] = 999
    table.to_csv("coded.csv", index=False)
    status, _, error = rarity("evaluate", "coded.csv", "--label", "outcome", "--score", "crp")
    assert status == 2 and "--missing-in crp=999" in error and "--where split=test" in error
    with pytest.raises(rl.InputError) as raised:
        rl.evaluate(table, label="outcome", scores="crp", where="age>22")
    assert len(raised.value.doubts) == 2 and 'where=["age>22", "split=test"]' in str(raised.value)


def test_a_server_with_open_doubts_opens_unconfirmed_and_keeps_the_threshold(folder):
    table = examples.example_table()[["outcome", "crp"]]
    table.loc[:12, "crp"] = 999
    table.to_csv("coded.csv", index=False)
    given = checked(options_of("serve"), {"label": "outcome", "scores": "crp", "threshold": 11})
    with opened_with(Path("coded.csv"), "serve", given) as opened:
        opening = _opening(opened, given)
    assert not opening.is_confirmed and opened.project.as_is == ()
    assert [each.cutoff.threshold for each in opened.project.decision.cutoffs] == [11]
