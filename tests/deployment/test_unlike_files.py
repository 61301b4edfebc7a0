"""A file that is not built as the rule's own gets a question or a word on drift, and never a silent pass."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rarity_core as rl

ANY = {"at_least": {"recall": 0.1}}


@pytest.mark.parametrize("role", ["weight", "count", "group"])
def test_a_check_asks_for_a_column_that_the_rule_counted_by(months, role):
    march, april = (months(seed, 300).assign(extra=np.arange(300) % 40 + 1) for seed in (0, 1))
    rule = rl.evaluate(march, label="y", scores="score", threshold=1.5, **{role: "extra"})
    lacking = april.drop(columns="extra")
    with pytest.raises(rl.InputError, match=r'(?s)no column "extra".*lacking_column=extra'):
        rl.check_rule(rule, lacking, **ANY)
    assert rl.check_rule(rule, lacking, as_is="lacking_column=extra", **ANY)
    assert rl.check_rule(rule, april.rename(columns={"extra": "other"}), **{role: "other"}, **ANY)


def test_an_audits_column_is_needed_only_while_labels_are_missing(months):
    def audited(data):
        queue = data["old"] > 2
        return data.assign(queue=queue, y=data["y"].where(queue | (data.index % 4 == 0)))

    rule = rl.evaluate(audited(months(0, 600)), label="y", scores="score", threshold=1.5, audit="queue")
    assert rl.check_rule(rule, months(1, 600), **ANY)
    with pytest.raises(rl.InputError, match="lacking_column=queue"):
        rl.check_rule(rule, audited(months(1, 600))[["y", "score"]], **ANY)


def test_a_rule_remembers_its_runs_and_a_check_can_name_them(folder, months):
    def thrice(data):
        return pd.concat([data.assign(key=data.index, trial=trial) for trial in "abc"], ignore_index=True)

    april = months(1, 300)
    rule = rl.evaluate(thrice(months(0, 300)), label="y", scores="score", threshold=1.5, group="key", run="trial")
    limit = {"at_most": {"flagged": 1000}}
    for result in (
        rl.check_rule(rule, thrice(april), **limit),
        rl.check_rule(rule, april, **limit),
        rl.check_rule("rule.json", thrice(april), group="key", run="trial", **limit),
    ):
        assert result.findings[0].estimate.value == pytest.approx((april["score"] >= 1.5).sum())
    with pytest.raises(rl.InputError, match="lacking_column=trial"):
        rl.check_rule(rule, thrice(april).drop(columns="trial"), **limit)


def test_a_class_that_the_rule_never_saw_is_asked_about(folder, months, rarity):
    months(0).to_csv("march.csv", index=False)
    april = months(1)
    april.assign(y=april["y"].mask((april["y"] == 1) & (april["score"] < 1.5), 2)).to_csv("april.csv", index=False)
    rarity("evaluate", "march.csv", "--label", "y", "--score", "score", "--threshold", "1.5", "--save", "p.rarity")
    for command in ("check rule.json april.csv --at-least recall=0.9", "evaluate p.rarity --with-data april.csv"):
        status, _, error = rarity(*command.split())
        assert (status, "unsure_label=y" in error) == (2, True)
        assert rarity(*command.split(), "--as-is", "unsure_label=y")[0] == 0


def test_a_verdict_tells_of_drift(folder, months):
    def codes(data, rule="rule.json"):
        return [note.code for note in rl.check_rule(rule, data, **ANY).notes]

    assert "drift" not in codes(months(1))
    assert "drift" in codes(months(1, shift=5))
    thinned = [months(seed).query("y == 1 or index % 9 == 0") for seed in (0, 1)]
    assert "drift" not in codes(thinned[1], rl.evaluate(thinned[0], label="y", scores="score", prevalence=0.1))


def test_ties_that_were_held_in_32_bits_are_no_drift(months):
    short = months(0).assign(score=lambda data: data["score"].round() / 10)
    wide = short.astype({"score": "float32"}).astype({"score": float})
    for own, new in ((short, wide), (wide, short)):
        drift = rl.apply_rule(rl.evaluate(own, label="y", scores="score", threshold=0.15), new).drift
        assert drift.scores.now == pytest.approx(drift.scores.before, abs=1e-5)


def test_a_large_difference_in_few_rows_is_not_called_no_drift(folder):
    assert "too few" in rl.apply_rule("rule.json", pd.DataFrame({"score": [2.0, 0.0]})).drift.text


def test_apply_refuses_a_copied_part(folder, months):
    Path("parts").mkdir()
    months(1, 20).to_csv("parts/part-0.csv", index=False)
    shutil.copy("parts/part-0.csv", "parts/part-1.csv")
    with pytest.raises(rl.InputError, match="is a copy of"):
        rl.apply_rule("rule.json", "parts", "out.csv")
    assert not Path("out.csv").exists()


def test_tabs_and_commas_follow_the_names_endings(folder):
    Path("in.csv").write_text('id,score\n"0,7",2\n')
    rl.apply_rule("rule.json", "in.csv", "out.tsv")
    assert Path("out.tsv").read_text() == "id\tscore\tflagged\n0,7\t2\t1\n"
    rl.apply_rule("rule.json", "out.tsv", "out.csv")
    assert Path("out.csv").read_text() == 'id,score,flagged,flagged_2\n"0,7",2,1,1\n'


@pytest.mark.parametrize(("floors", "said"), [([0.99], "misses its limit"), ([0.1, 0.2], "meets both limits")])
def test_a_verdict_counts_its_limits_in_plain_words(folder, months, rarity, floors, said):
    months(1).to_csv("april.csv", index=False)
    flags = [f"--at-least={name}={floor}" for name, floor in zip(("recall", "ppv"), floors, strict=False)]
    assert said in json.loads(rarity("check", "rule.json", "april.csv", *flags, "--json")[1])["verdict"]
    assert "comes first" in rarity("check", "april.csv", "rule.json", *flags)[2]


@pytest.fixture
def two_months(folder, months):
    months(0, 600).assign(month=np.arange(600) % 2 + 3).to_csv("both.csv", index=False)
    return ("evaluate", "both.csv", "--label", "y", "--score", "score", "--threshold", "1.5", "--export", "made.json")


def test_a_rule_whose_filter_fits_no_row_is_stopped(two_months, months, rarity):
    assert "only on rows with" in "".join(rarity(*two_months, "--where", "month=3")[1:])
    months(1, 300).assign(month=5).to_csv("may.csv", index=False)
    for command in ("apply made.json may.csv --out out.csv", "check made.json may.csv --at-least recall=0.1"):
        status, _, error = rarity(*command.split())
        assert (status, "--all-rows" in error) == (2, True), error
        assert rarity(*command.split(), "--all-rows")[0] == 0


@pytest.mark.parametrize("flags", [("--where", "month=3"), ("--test-where", "month=4")])
def test_other_rows_of_the_rules_own_file_are_new_data(two_months, rarity, flags):
    rarity(*two_months, *flags)
    for where, is_own in ((["month=4"], False), (["month=3"], True), ([], True)):
        assert rl.check_rule("made.json", "both.csv", where=where, all_rows=True, **ANY).is_own_data == is_own


def test_swapped_classes_fail_although_the_precision_is_high(folder, months):
    result = rl.check_rule("rule.json", months(1).eval("y = 1 - y"), at_least={"ppv": 0.3})
    assert [(each.metric, each.passed) for each in result.findings] == [("ppv", True), ("auc", False)]
