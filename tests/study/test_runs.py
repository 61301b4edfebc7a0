"""Several folds or seeds in one file. Expected values come from scikit-learn, one run at a time."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, recall_score, roc_auc_score, roc_curve

import rarity_core as rl
from rarity_core.messages import InputError
from rarity_core.report.contents import report_on

CASES = 120
POSITIVES = 30


def predictions(seeds=3, noise=0.7):
    rng = np.random.default_rng(0)
    y = rng.permutation(np.arange(CASES) < POSITIVES).astype(int)
    signal = rng.normal(1.5 * y)
    runs = [
        {"seed": seed, "fold": rng.permutation(CASES) % 4, "score": rng.normal(signal, noise)} for seed in range(seeds)
    ]
    return pd.concat([pd.DataFrame({"case_id": range(CASES), "y": y, **run}) for run in runs], ignore_index=True)


def evaluated(frame, **choices):
    return rl.evaluate(frame, **{"label": "y", "scores": "score", **choices})


def test_each_run_has_the_figures_of_its_own_rows():
    frame = predictions()
    score = evaluated(frame).scores[0]  # the ID and the runs are recognised
    found = json.loads(json.dumps(score.to_dict()["runs"], allow_nan=False))
    aucs = []
    for run, ((seed, fold), rows) in zip(found["each"], frame.groupby(["seed", "fold"]), strict=True):
        fpr, tpr, thresholds = roc_curve(rows.y, rows.score, drop_intermediate=False)
        aucs.append(roc_auc_score(rows.y, rows.score))
        assert run["name"] == f"seed {seed}, fold {fold}"
        assert run["auc"] == pytest.approx(aucs[-1])
        assert run["average_precision"] == pytest.approx(average_precision_score(rows.y, rows.score))
        assert run["sensitivity"] == pytest.approx(recall_score(rows.y, rows.score >= score.threshold))
        assert run["best_threshold"] == thresholds[(tpr - fpr).round(9).argmax()]
    expected = {"runs": 12, "mean": np.mean(aucs), "sd": np.std(aucs, ddof=1), "min": min(aucs), "max": max(aucs)}
    assert found["spread"]["auc"] == pytest.approx(expected)


def test_each_case_counts_once_with_uneven_runs_and_gaps():
    frame = predictions().drop(index=range(300, 360))
    frame["other"] = frame.score + np.sin(frame.index)
    frame.loc[:40, "score"] = np.nan
    result = evaluated(frame, scores=["score", "other"], run="seed", group="case_id")
    for score in result.scores:
        rows = frame.dropna(subset=score.name)
        weights = 1 / rows.groupby("case_id").y.transform("size")
        assert (score.positives, score.negatives) == (POSITIVES, CASES - POSITIVES)
        assert sum(score.counts.values()) == pytest.approx(CASES)
        assert score.auc.value == pytest.approx(roc_auc_score(rows.y, rows[score.name], sample_weight=weights))
    shared = evaluated(frame.dropna(), scores=["score", "other"], run="seed", group="case_id")
    assert result.comparisons[0].p == pytest.approx(shared.comparisons[0].p)


def test_the_seeds_as_subgroups_each_have_every_case():
    score = evaluated(predictions(), subgroup="seed").scores[0]
    totals = [sum(score.counts.values()), *(sum(group.counts) for group in score.subgroups.groups)]
    assert totals == pytest.approx([CASES] * 4)


def test_seeds_do_not_narrow_the_intervals():
    """Each seed has much noise of its own, which a mean over the seeds would cancel."""
    frame = predictions(seeds=8, noise=2)

    def widths(rows):
        score = evaluated(rows, group="case_id", run="seed", threshold=0.7).scores[0]
        return [each.high - each.low for each in (score.auc, score.metrics["sensitivity"], score.metrics["ppv"])]

    single = np.mean([widths(rows) for _, rows in frame.groupby("seed")], axis=0)
    assert widths(frame) == pytest.approx(single, rel=0.05)


def test_identical_seeds_change_nothing_in_a_combined_model():
    once = predictions(seeds=1).assign(age=np.cos(range(CASES)))
    choices = {"scores": "m", "combine": "m = score + age", "group": "case_id", "run": "seed"}
    one = evaluated(once, **choices).scores[0]
    three = evaluated(pd.concat(once.assign(seed=seed) for seed in range(3)), **choices).scores[0]
    assert three.counts == pytest.approx(one.counts)
    assert (three.auc.low, three.auc_corrected) == pytest.approx((one.auc.low, one.auc_corrected), abs=0.005)


@pytest.mark.parametrize(("seeds", "run"), [(1, ["fold"]), (3, ["seed", "fold"])])
def test_a_patients_lesions_in_different_folds_stay_different_cases(seeds, run):
    frame = predictions(seeds).sort_values(["y", "case_id"])
    frame["patient"] = pd.factorize(frame.pop("case_id"))[0] // 2
    assert sum(evaluated(frame, group="patient", run=run).scores[0].counts.values()) == pytest.approx(CASES)


def test_seeds_without_an_id_are_a_question_and_plain_folds_are_not():
    frame = predictions().rename(columns={"case_id": "x"})
    with pytest.raises(InputError, match=r"group=.x") as raised:
        evaluated(frame, run="seed")
    assert [doubt.code for doubt in raised.value.doubts] == ["repeated_runs"]
    with pytest.raises(InputError, match='"seed" has 3 values'):
        evaluated(frame.iloc[:300])  # the runs are uneven, and nobody has named them
    folds = frame[frame.seed == 0]
    assert evaluated(folds, run="fold").scores[0].auc == evaluated(folds).scores[0].auc


def test_leaving_one_out_has_a_pooled_auc_and_no_spread():
    frame = predictions(seeds=1).assign(fold=range(CASES))
    result = evaluated(frame, run="fold")
    assert result.scores[0].auc.value == pytest.approx(roc_auc_score(frame.y, frame.score))
    assert result.scores[0].runs.spread("sensitivity").runs == POSITIVES
    assert "None of the 120 runs has both classes" in rl.html_report(result)


def test_a_saved_project_and_its_report_keep_the_runs(tmp_path):
    result = evaluated(predictions(), save=tmp_path / "runs.rarity")
    assert rl.evaluate(tmp_path / "runs.rarity").to_dict()["scores"] == result.to_dict()["scores"]
    page = rl.html_report(result)
    assert all(words in page for words in ("no confidence interval", "had 120 cases"))
    assert "sampling weights" not in " ".join(report_on(result, result.project).methods)
