"""A threshold for each segment, from the options to the results."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import rarity_core as rl
from benchmarks.coverage.segments import BUDGET as SIMULATED_BUDGET
from benchmarks.coverage.segments import NOISE, study
from rarity_core.cli import app_of
from rarity_core.inference.thresholds.segment_folds import FOLDS, _test_masses
from rarity_core.messages import InputError
from rarity_core.project.data_file import DataFile
from rarity_core.project.storage.inputs import open_input
from rarity_core.report.contents import report_of, report_on
from rarity_core.report.figure_kinds import available_kinds
from rarity_core.report.row_files import FILES

ROLES = {"label": "fraud", "scores": "score", "segment": "country", "as_is": "all"}
BUDGET = {"optimize": "sensitivity", "at_most": {"flagged": 90}}
TYPED = {"US": 1.5, "DE": 0.5, "others": None}


def payments(rows=600):
    rng = np.random.default_rng(0)
    country = rng.choice(["US", "DE", "FR", "LU", None], rows, p=[0.35, 0.3, 0.31, 0.02, 0.02])
    fraud = rng.random(rows) < np.select([country == "DE", country == "US"], [0.4, 0.15], 0.09)
    return pd.DataFrame({
        "fraud": fraud.astype(int),
        "country": country,
        "score": (rng.normal(size=rows) + 1.3 * fraud).round(1),
        "old": (rng.normal(size=rows) + fraud).round(1),
        "amount": rng.lognormal(4, 1, rows).round(2),
        "age": rng.integers(18, 90, rows),
        "card": rng.integers(0, rows // 3, rows),
        "sex": rng.choice(["f", "m"], rows),
        "day": pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(0, 10, rows), "D"),
    })  # fmt: skip


def flagged_by_hand(table, score, column="score"):
    thresholds = {each.name: each.threshold for each in score.segments}
    return table[column] >= table.country.fillna("(missing)").map(thresholds).astype(float)


def cells(table, flags):
    ill = table.fraud == 1
    found = {"tp": flags & ill, "fp": flags & ~ill, "fn": ~flags & ill, "tn": ~flags & ~ill}
    return {cell: int(rows.sum()) for cell, rows in found.items()}


def test_every_part_of_the_result_is_that_of_the_segments_thresholds():
    table = payments()
    roles = ROLES | {"scores": ["score", "old"], "amount": "amount", "date": "day", "capacity": 12, "period": "day"}
    result = rl.evaluate(table, **roles, **BUDGET, subgroup="sex", match="alerts")
    score = result.scores[0]
    flags, by_old = flagged_by_hand(table, score), flagged_by_hand(table, result.scores[1], "old")
    ill = table.fraud == 1
    found = json.loads(json.dumps(result.to_dict(), allow_nan=False))["scores"][0]
    assert found["counts"] == cells(table, flags)
    assert flags.sum() <= 90
    assert found["threshold"] is None
    for each in found["segments"]:
        inside = table.country.fillna("(missing)") == each["name"]
        assert each["counts"] == cells(table[inside], flags[inside])
    assert found["amounts"]["tp"] == pytest.approx(table.amount[flags & ill].sum())
    assert [each["counts"] for each in found["periods"]] == [
        cells(day, flags[day.index]) for _, day in table.groupby("day")
    ]
    assert found["capacity"]["mean_alerts"] == flags.sum() / 10
    assert found["subgroups"]["groups"][0]["counts"] == cells(table[table.sex == "f"], flags[table.sex == "f"])
    assert (
        result.comparisons[0].positives.only_a == result.head_to_head.positives.only_a == (flags & ~by_old & ill).sum()
    )
    assert result.decisions(0).flagged.tolist() == flags.tolist()
    assert (FILES["flagged"](result).rows, FILES["fn"](result).rows) == (flags.sum(), (ill & ~flags).sum())
    assert score.expected["sensitivity"].value < score.metrics["sensitivity"].value
    with pytest.raises(InputError, match="has its own"):
        _ = score.threshold

    report = report_on(result, result.project)
    assert "distributions" not in available_kinds(result)
    point = report.picture("gain").figure.data[3]
    assert (point.x[0], point.y[0]) == pytest.approx((flags.mean(), flags[ill].mean()))
    assert "need not lie on the curve" in report.picture("roc").caption
    assert "The optimum is exact." in " ".join(report.methods)


def test_small_segments_and_rows_without_one_share_a_threshold():
    def shared(**keywords):
        score = rl.evaluate(payments(), **ROLES, **BUDGET, **keywords).scores[0]
        assert len({each.threshold for each in score.segments if each.is_shared}) == 1
        return {each.name for each in score.segments if each.is_shared}

    assert shared() == {"LU", "(missing)", "FR"}  # the first two are too few by themselves
    assert shared(min_segment=30) == {"LU", "(missing)", "FR", "US"}


def test_the_result_does_not_depend_on_the_order_or_the_direction():
    table = payments()
    first = rl.evaluate(table, **ROLES, **BUDGET).scores[0]
    turned = table.sample(frac=1, random_state=1).assign(score=lambda rows: -rows.score)
    second = rl.evaluate(turned, **ROLES, **BUDGET, lower="score").scores[0]
    assert [-each.threshold for each in second.segments] == [each.threshold for each in first.segments]
    assert second.segment_choice.held_out.to_dict() == first.segment_choice.held_out.to_dict()


def test_counted_rows_give_the_thresholds_of_single_ones():
    table = payments().dropna()
    counted = table.groupby(["fraud", "country", "score"]).size().rename("n").reset_index()
    single = rl.evaluate(table, **ROLES, **BUDGET)
    assert rl.evaluate(counted, **ROLES, **BUDGET, count="n").segments().equals(single.segments())


def test_the_total_of_equal_thresholds_has_the_intervals_of_one_with_groups():
    roles = ROLES | {"group": "card", "amount": "amount"}
    total = rl.evaluate(payments(), **roles, threshold={"US": 1, "others": 1})
    one = rl.evaluate(payments(), **roles | {"segment": None}, threshold=1)
    pd.testing.assert_frame_equal(total.table(), one.table())
    parts = total.analysis.rankings[0].parts
    tested = np.array(list(_test_masses(parts, 1, 0)))
    assert tested.shape[0] == FOLDS
    assert (pd.Series(tested.argmax(axis=0)).groupby(parts.scores.groups).nunique() == 1).all()


@pytest.mark.thorough
def test_typed_thresholds_are_saved_and_are_in_the_reports_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = payments()
    table.to_csv("payments.csv", index=False)
    result = rl.evaluate("payments.csv", **ROLES, threshold=TYPED, save="study.rarity")
    expected = cells(table, table.score >= table.country.map({"US": 1.5, "DE": 0.5}))
    assert result.scores[0].counts == rl.evaluate("study.rarity").scores[0].counts == expected
    assert result.scores[0].expected is None
    _, _, *words = shlex.split(report_on(result, result.project).commands[0])
    printed = CliRunner().invoke(app_of(), ["evaluate", *words, "--json"])
    assert json.loads(printed.stdout)["scores"][0]["counts"] == expected


@pytest.mark.thorough
def test_bands_and_a_gap_are_saved(tmp_path):
    table = payments()
    keywords = ROLES | BUDGET | {"segment": "age", "bands": [40, 65], "parity": {"recall": 0.05}}
    found = rl.evaluate(table, **keywords, save=tmp_path / "study.rarity").segments()
    assert found.segment.tolist() == ["under 40", "40 to under 65", "65 and over"]
    assert found[["tp", "fp", "fn", "tn"]].sum(axis=1).iloc[1] == table.age.between(40, 64).sum()
    assert np.ptp(found.sensitivity) <= 0.05
    assert rl.evaluate(tmp_path / "study.rarity").segments().equals(found)


@pytest.mark.parametrize("within", ["always", "average"])
def test_a_capacity_applies_to_the_total(within):
    table = payments()
    keywords = ROLES | {"date": "day", "capacity": 9, "period": "day", "within_capacity": within}
    score = rl.evaluate(table, **keywords, optimize="sensitivity").scores[0]
    alerts = flagged_by_hand(table, score).groupby(table.day).sum()
    assert (alerts.max() if within == "always" else alerts.mean()) <= 9
    assert score.segment_choice.value >= score.segment_choice.single_value


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"segment": "age"}, "cut it into bands"),
        ({"segment": "id"}, "limit for segments is 300"),
        ({"segment": "age", "bands": [65, 40]}, "numbers that rise"),
        ({"segment": "fraud"}, "two roles"),
        ({"segment": None, "parity": {"fpr": 0.1}}, "need the column of segments"),
        ({"segment": None, "threshold": {"US": 1}}, "are for segments"),
        ({"parity": {"f1": 0.1}}, "A gap can be limited in"),
        ({"parity": {"fpr": 5}}, "from 0 to 1"),
        ({"parity": {"fpr": 0.1}, "min_segment": 500}, "needs two segments"),
        ({"threshold": {"US": 1}}, "no threshold for"),
        ({"threshold": {"UK": 1, "others": 1}}, "UK"),
        ({"optimize": "break_even"}, "break even"),
        ({"at_least": {"flagged": 10}}, "good side"),
        (BUDGET | {"at_least": {"sensitivity": 0.99}}, "No set of thresholds"),
    ],
)
def test_what_cannot_be_done_is_refused(keywords, words):
    table = payments().assign(id=[f"p{row}" for row in range(600)])
    with pytest.raises(InputError, match=words):
        rl.evaluate(table, **ROLES | keywords)


@pytest.mark.thorough
def test_a_gain_is_claimed_for_real_segments_and_not_for_noise():
    assert sum(study(NOISE, SIMULATED_BUDGET, seed)[0] for seed in range(10)) == 0
    assert sum(study(np.geomspace(0.02, 0.6, 5), SIMULATED_BUDGET, seed)[0] for seed in range(4)) >= 3


def test_the_command_for_a_second_file_has_only_the_user_s_choices(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    payments().to_csv("first.csv", index=False)
    payments(300).to_csv("later.csv", index=False)
    rl.evaluate("first.csv", **ROLES, threshold=TYPED, save="first.rarity")
    opened = open_input(tmp_path / "first.rarity", None, will_be_saved=False)
    opened.set_second_file("later.csv", DataFile((tmp_path / "later.csv").read_bytes()))
    report = report_of(opened)
    words = shlex.split(report.commands[1])
    assert "--min-segment" not in words
    words.remove("--prespecified")
    again = CliRunner().invoke(app_of(), ["evaluate", *words[2 : words.index("--out")], "--json"])
    assert json.loads(again.stdout)["scores"][0]["counts"] == report.evaluation.test.scores[0].counts
