"""Reader studies, against the method worked out by brute force."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score

import rarity_core as rl
from benchmarks.readers import RoeMetz, power_at_size
from rarity_core.evaluation.mean_curve import mean_curve
from rarity_core.messages import InputError

ROLES = {"label": "truth", "group": "case", "reader": "reader"}


def study(missing=0, readers=4, cases=15):
    table = RoeMetz(readers, cases, of_reader=0.1, missing=missing).table(np.random.default_rng(3))
    model = np.random.default_rng(4).normal(size=2 * cases)[table.case] + table.truth
    return table.assign(a=table.a.round(), b=(table.b + 0.5 * table.truth).round(), model=model)


def as_wide(table):
    wide = table.pivot(index=["case", "truth", "model"], columns="reader", values=["a", "b"])
    wide.columns = [f"reader{reader}_{name}" for name, reader in wide.columns]
    return wide.reset_index()


def as_stacked(table):
    return table.melt(["reader", "case", "truth"], ["a", "b"], "modality", "rating")


def auc(name):
    def of(rows, _):
        positives, negatives = (rows[name][rows["truth"] == side] for side in (1, 0))
        return np.mean(np.sign(positives[:, None] - negatives)) / 2 + 0.5

    return of


def by_brute_force(table, figure):
    """The mean, its limits and its p-value, with every case left out in turn."""
    records = table.to_records()

    def of_readers(rows):
        return np.array([figure(rows[rows["reader"] == reader], rows) for reader in np.unique(records["reader"])])

    values = of_readers(records)
    left_out = np.array([of_readers(records[records["case"] != case]) for case in np.unique(records["case"])])
    covariance = np.cov(left_out.T, bias=True) * (len(left_out) - 1)
    shared = max(np.mean([covariance[pair] for pair in combinations(range(len(values)), 2)]), 0)
    spread, count = values.var(ddof=1), len(values)
    law = stats.t((spread + count * shared) ** 2 / (spread**2 / (count - 1)), 0, np.sqrt(spread / count + shared))
    return values.mean(), *(values.mean() + law.ppf([0.025, 0.975])), 2 * law.sf(abs(values.mean()))


def figures(estimate):
    return estimate.value, estimate.low, estimate.high


@pytest.mark.parametrize("missing", [0, 0.2])
def test_aucs_and_their_difference(missing):
    table = study(missing)
    result = rl.evaluate(table, scores=["a", "b"], **ROLES)
    mean, low, high, _ = by_brute_force(table, auc("a"))
    limits = expit(logit(mean) + (np.array([low, high]) - mean) / (mean * (1 - mean)))
    assert figures(result.scores[0].auc) == pytest.approx((mean, *limits))
    symmetric = rl.evaluate(table, scores="a", auc_interval="delong", **ROLES).scores[0].auc
    assert figures(symmetric) == pytest.approx((mean, low, min(high, 1)))
    pair = result.comparisons[0]
    expected = by_brute_force(table, lambda *rows: auc("a")(*rows) - auc("b")(*rows))
    assert (*figures(pair.difference), pair.p) == pytest.approx(expected)
    own = [roc_auc_score(rows.truth, rows.a) for _, rows in table.groupby("reader")]
    assert [reader.auc.value for reader in result.scores[0].readers] == pytest.approx(own)
    assert (result.scores[0].positives, pair.rows) == (table[table.truth == 1].case.nunique(), table.case.nunique())
    assert any(note.code == "readings_missing" for note in result.notes) == bool(missing)


@pytest.mark.parametrize("missing", [0, 0.2])
def test_against_a_stand_alone_model(missing):
    table = study(missing)
    result = rl.evaluate(table, scores=["model", "a"], **ROLES)

    def gap(own, rows):
        return auc("model")(rows[np.unique(rows["case"], return_index=True)[1]], None) - auc("a")(own, None)

    pair = result.comparisons[0]
    assert (*figures(pair.difference), pair.p) == pytest.approx(by_brute_force(table, gap))
    alone = rl.evaluate(table.drop_duplicates("case")[["truth", "model"]], label="truth", scores="model")
    assert figures(result.scores[0].auc) == pytest.approx(figures(alone.scores[0].auc), abs=0.01 if missing else 1e-9)


def test_sensitivity_is_the_mean_readers_and_its_difference_has_their_test():
    table = study(0.2)
    result = rl.evaluate(table, scores=["a", "b"], threshold=1, match="own", **ROLES)
    ill = table[table.truth == 1]
    assert result.scores[0].metrics["sensitivity"].value == pytest.approx(
        (ill.a >= 1).groupby(ill.reader).mean().mean()
    )
    expected = by_brute_force(ill, lambda rows, _: np.mean(rows["a"] >= 1) - np.mean(rows["b"] >= 1))
    found = result.head_to_head
    assert (*figures(found.sensitivity), found.positives.p) == pytest.approx(expected)


def test_readers_who_differ_widen_an_interval():
    table = study(cases=200).assign(a=lambda rows: rows.a + rows.reader - 1.5)
    random, fixed = (
        rl.evaluate(table, scores="a", threshold=1, **roles).scores[0].metrics["sensitivity"]
        for roles in (ROLES, {"label": "truth", "group": "case", "as_is": "reader_study"})
    )
    assert random.high - random.low > 4 * (fixed.high - fixed.low)


def test_the_mean_curve_has_the_mean_auc_as_its_area():
    result = rl.evaluate(study(), scores="a", max_fpr=1, **ROLES)
    fpr, tpr = mean_curve(result.analysis.rankings[0].sweep.of_readers.values())
    assert np.diff(fpr) @ (tpr[1:] + tpr[:-1]) / 2 == pytest.approx(result.scores[0].auc.value)
    assert result.scores[0].partial_auc.value == pytest.approx(result.scores[0].auc.value)


@pytest.mark.thorough
@pytest.mark.parametrize("layout", ["wide", "stacked"])
def test_every_layout_gives_the_same_result_also_when_saved(layout, tmp_path):
    table = study(0.1)
    expected = rl.evaluate(table, scores=["a", "b"], **ROLES).comparisons[0]
    data, keywords = (
        as_stacked(table).sample(frac=1, random_state=0),
        {**ROLES, "modality": "modality", "scores": "rating"},
    )
    if layout == "wide":
        columns = {"a": [f"reader{each}_a" for each in range(4)], "b": [f"reader{each}_b" for each in (3, 1, 0, 2)]}
        data, keywords = as_wide(table), {"label": "truth", "readings": columns}
    first = rl.evaluate(data, **keywords, save=tmp_path / "study.rarity")
    for result in (first, rl.evaluate(tmp_path / "study.rarity")):
        assert [score.name for score in result.scores] == ["a", "b"]
        assert (result.comparisons[0].p, result.comparisons[0].df) == pytest.approx((expected.p, expected.df))


@pytest.mark.parametrize(
    ("table", "scores", "flags"),
    [
        (study(), "a", "--reader reader --group case"),
        (as_stacked(study()), "rating", "--reader reader --group case --modality modality --rating rating"),
    ],
)
def test_a_reader_column_gets_a_question_whose_answer_works(table, scores, flags, rarity, tmp_path):
    table.to_csv(tmp_path / "study.csv", index=False)
    command = ["evaluate", str(tmp_path / "study.csv"), "--label", "truth", "--score", scores]
    status, _, error = rarity(*command)
    assert status == 2
    assert flags in error
    status, output, _ = rarity(*command, *flags.split(), "--json")
    assert len(json.loads(output)["scores"][0]["readers"]) == 4


@pytest.mark.parametrize(
    ("change", "keywords", "words"),
    [
        (lambda rows: pd.concat([rows, rows[:1]]), {}, "one row for a case"),
        (lambda rows: rows.assign(truth=rows.truth.mask(rows.index == 0, 1)), {}, "one true class"),
        (lambda rows: rows[(rows.reader > 0) | (rows.truth == 0)], {}, "two of each"),
        (lambda rows: rows.assign(reader=rows.reader.mask(rows.index == 5)), {}, "needs its reader"),
        (lambda rows: rows[rows.reader == 0], {}, "one reader alone"),
        (lambda rows: rows.assign(w=2), {"weight": "w"}, "cannot go with"),
        (lambda rows: rows, {"combine": "m = a + b", "scores": "m"}, "cannot go with"),
        (lambda rows: rows.assign(sex=rows.case % 2), {"subgroup": "sex"}, "Subgroups cannot"),
    ],
)
def test_refusals(change, keywords, words):
    with pytest.raises(InputError, match=words):
        rl.evaluate(change(study()), **(ROLES | {"scores": "a"} | keywords))


def test_a_missing_code_is_asked_about_in_the_files_own_column():
    wide = as_wide(study(cases=40))
    wide.loc[:5, "reader1_a"] = 999
    keywords = {"label": "truth", "readings": {"a": [f"reader{each}_a" for each in range(4)]}}
    with pytest.raises(InputError, match="reader1_a") as error:
        rl.evaluate(wide, **keywords)
    assert len(error.value.doubts) == 1
    assert rl.evaluate(wide, **keywords, missing_in={"reader1_a": 999}).scores[0].readers[1].negatives == 34


@pytest.mark.parametrize(("room", "finding"), [(0.001, "non_inferior"), (-0.001, "inconclusive")])
def test_a_margin_is_judged_by_the_lower_limit(room, finding):
    table = study(readers=2, cases=60).query("reader == 0")[["truth", "a", "b"]]
    low = rl.evaluate(table, label="truth", scores=["a", "b"]).comparisons[0].difference.low
    result = rl.evaluate(table, label="truth", scores=["a", "b"], margins={"auc": room - low})
    assert result.to_dict()["margins"][0]["finding"] == finding


@pytest.mark.thorough
def test_the_size_for_two_aucs_has_its_power():
    _, power = power_at_size(0.9, 0.8, 0.5, 0, studies=250)
    assert power == pytest.approx(0.8, abs=0.07)


def test_unpaired_groups_each_need_the_size_of_uncorrelated_scores():
    plan = {"prevalence": 0.3, "auc": 0.8, "against": 0.8, "margin": 0.05}
    assert rl.sample_size(**plan, unpaired=True).total == 2 * rl.sample_size(**plan, correlation=0).total
    with pytest.raises(InputError, match="No study can show"):
        rl.sample_size(**plan | {"margin": None}, unpaired=True)
