"""`rarity check` passes only what has been shown."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import rarity_core as rl
from rarity_core.frozen.file import rule_json
from rarity_core.frozen.freezing import freeze
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.tests.non_inferiority import NonInferiority


@pytest.fixture
def april(folder, months):
    data = months(1)
    data.to_csv("april.csv", index=False)
    return data


def test_a_limit_is_judged_by_the_estimate_or_by_the_bound(april, rarity):
    found = april.query("y == 1")["score"] >= 1.5
    low = stats.binomtest(found.sum(), len(found)).proportion_ci(method="wilson").low

    def check(floor, *flags):
        status, output, _ = rarity("check", "rule.json", "april.csv", "--at-least", f"recall={floor}", *flags, "--json")
        printed = json.loads(output)
        assert printed["passed"] == (status == 0) and not printed["own_data"]
        return status, printed["limits"][0]["judged_by"]

    assert check(found.mean()) == (0, "estimate")
    assert check(found.mean() + 1e-6) == (1, "estimate")
    assert check(low - 1e-6, "--judge-by", "bound") == (0, "bound")
    assert check(low + 1e-6, "--judge-by", "bound") == (1, "bound")


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("", "at least one limit"),
        ("--at-least recal=0.5", "no metric"),
        ("--at-least recall=80", "write 0.8"),
        ("--at-most auc=80", "write 0.8"),
        ("--at-most fp=-1", "no limit"),
        ("--against old", "--margin"),
        ("--margin auc=0.1", "--against"),
        ("--against old --margin auc=2", "write 0.02"),
        ("--against old --margin f1=0.1", "no paired interval"),
        ("--against old --margin cost=5", "costs or amounts"),
        ("--against old --margin recall=0.1 --match sensitivity", "says nothing"),
        ("--against old --lower old --margin auc=0.1", "other way"),
        ("--against score --margin auc=0.1", "own score"),
        ("--against nobody --margin auc=0.1", "no column"),
    ],
)
def test_a_bad_demand_is_refused(april, rarity, flags, said):
    status, output, error = rarity("check", "rule.json", "april.csv", *flags.split())
    assert (status, output, said in error) == (2, "", True), error


@pytest.mark.parametrize(
    "broken",
    [
        lambda data: data.drop(columns="score"),
        lambda data: data.drop(columns="y"),
        lambda data: data[:0],
        lambda data: data.query("y == 1"),
        lambda data: data.assign(score=np.nan),
        lambda data: data.assign(score=data["score"].mask(data.index < 20, 999)),
        lambda data: data.assign(y=data["y"].map({0: "a", 1: "b"})),
    ],
)
def test_a_bad_file_is_refused(april, rarity, broken):
    broken(april).to_csv("april.csv", index=False)
    assert rarity("check", "rule.json", "april.csv", "--at-least", "recall=0")[:2] == (2, "")


def test_a_newer_rule_is_refused(april, rarity):
    Path("rule.json").write_text(json.dumps(json.loads(Path("rule.json").read_text("utf-8")) | {"version": 99}))
    status, _, error = rarity("check", "rule.json", "april.csv", "--at-least", "recall=0")
    assert (status, "newer" in error) == (2, True)


def test_an_undefined_metric_meets_no_limit(april):
    result = rl.check_rule(
        "rule.json", april.assign(score=april["score"] - 20), at_least={"ppv": 0}, at_most={"ppv": 1}
    )
    assert [finding.reason for finding in result.findings] == ["it is undefined"] * 2
    assert not result


def test_a_file_that_has_lost_its_missed_positives_fails(april):
    lost = april.assign(score=april["score"].mask((april["y"] == 1) & (april["score"] < 1.5)))
    result = rl.check_rule("rule.json", lost, at_least={"recall": 0.9})
    assert [(each.name, each.passed) for each in result.findings] == [
        ("Sensitivity", True),
        ("Share of positives without a score", False),
    ]
    assert rl.check_rule("rule.json", lost, at_least={"recall": 0.9}, at_most={"undecided": 0.5})


def test_the_rules_own_rows_are_recognised_in_any_order(folder, months):
    assert "chosen on" in rl.check_rule("rule.json", months(0)[::-1], at_least={"auc": 0.5}).answer.headline


def test_the_rules_weights_act_under_new_names(months):
    march, april = (months(seed, 500).assign(w=np.arange(500) % 3 + 1.5) for seed in (0, 1))
    rule = rl.evaluate(march, label="y", scores="score", weight="w", threshold=1.5)
    renamed = april.assign(y=april["y"].map({0: "fine", 1: "fraud"})).rename(columns={"y": "truth", "w": "mass"})
    result = rl.check_rule(rule, renamed, label="truth", positive="fraud", renamed={"w": "mass"}, at_most={"fp": 1})
    assert result.findings[0].estimate.value == pytest.approx(april.query("y == 0 and score >= 1.5")["w"].sum())


@pytest.mark.parametrize(
    ("low", "high", "higher_is_better", "finding"),
    [
        (-0.04, 0.1, True, "non_inferior"),
        (-0.05, 0.1, True, "inconclusive"),
        (-0.2, -0.06, True, "inferior"),
        (-0.2, 0.04, False, "non_inferior"),
        (0.06, 0.2, False, "inferior"),
        (np.nan, np.nan, True, "inconclusive"),
    ],
)
def test_non_inferiority_goes_by_the_worse_bound(low, high, higher_is_better, finding):
    assert NonInferiority(Estimate(0, low, high), 0.05, higher_is_better).finding == finding


def test_another_rule_keeps_its_threshold_and_the_worse_one_fails(april, months):
    old = rl.evaluate(months(0), label="y", scores="old", threshold=2)
    Path("old.json").write_text(rule_json(freeze(old)), "utf-8")
    margins = {"auc": 0.01, "fnr": 0.02}
    result = rl.check_rule("rule.json", april, against="old.json", margins=margins)
    positives, negatives = april.query("y == 1"), april.query("y == 0")
    wins = [stats.mannwhitneyu(positives[name], negatives[name]).statistic for name in ("score", "old")]
    assert [finding.estimate.value for finding in result.findings] == pytest.approx(
        [
            (wins[0] - wins[1]) / len(positives) / len(negatives),
            (positives["score"] < 1.5).mean() - (positives["old"] < 2).mean(),
        ]
    )
    assert result.passed
    assert not any(each.passed for each in rl.check_rule(old, april, against="rule.json", margins=margins).findings)


def test_markdown_shows_a_users_text_as_it_is(april):
    name = "a|b ![x](y) <i> @team"
    text = rl.check_rule(
        "rule.json", april.rename(columns={"old": name}), against=name, margins={"auc": 0.1}
    ).markdown()
    assert "a\\|b \\!\\[x\\](y) \\<i\\> @\u2060team" in text
