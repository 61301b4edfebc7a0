import numpy as np
import pandas as pd
import pyreadstat
import pytest

import rarity_core as rl
from rarity_core.data.columns import kind_of
from rarity_core.data.reading import read_table
from rarity_core.data.samples import FOLDER, samples
from rarity_core.data.scores import Roles
from rarity_core.data.scoring import scored_table
from rarity_core.evaluation.analysis import analyse
from scripts.score_samples import SAMPLES, scored
from scripts.simulate_payments import payments
from tests.helpers import analysis_of, random_scores


def evaluate(labels, scores=None, **options):
    frame = pd.DataFrame({"y": labels, "s": scores or range(len(labels), 0, -1), "n": options.pop("n", 1)})
    return rl.evaluate(frame, label="y", scores="s", **options)


def codes(result):
    return [note.code for note in result.notes]


@pytest.mark.parametrize(
    "labels",
    [[1, 1, 0], [1.0, 1, -1], [True, True, False], ["Yes", " YES", "no"], ["positive", "Positive", "NEGATIVE"]],
)
def test_known_pairs_need_no_choice(labels):
    score = evaluate(labels).scores[0]
    assert (score.positives, score.auc.value) == (2, 1)


@pytest.mark.parametrize(
    ("labels", "positive"),
    [(["2", "2.0", "x"], 2), (["hastalıklı", "HASTALIKLI", "iyi"], "Hastalıklı"), (["a  b", "A B", "None"], "a b")],
)
def test_spellings_of_one_class_are_one_class(labels, positive):
    result = evaluate(labels, positive=positive)
    assert (result.scores[0].positives, "one_against_rest" in codes(result)) == (2, False)


@pytest.mark.parametrize(
    ("labels", "options", "words"),
    [
        (["case", "control"], {}, '"case", "control"'),
        ([1, 2], {}, '"1", "2"'),
        (["a", "b"], {"positive": "c"}, 'No row has the label "c"'),
        ([0, 0], {}, "only one class"),
        ([1, 0], {"scores": [np.nan, 1]}, 'No row with the label "1"'),
        ([1, 0], {"n": [1.5, 1], "count": "n"}, "whole numbers"),
        ([1, 0], {"n": [-1, 1], "count": "n"}, "whole numbers"),
        ([1, 0], {"count": "s"}, "two roles"),
        ([1, 0], {"lower": "n"}, "not a score"),
        ([1, 0], {"threshold": float("nan")}, "must be a number"),
        ([1, 0], {"threshold": 1, "optimize": "f1"}, "not both"),
        ([1, 0], {"prevalence": 10}, "10% is 0.1"),
    ],
)
def test_bad_input_names_its_cause(labels, options, words):
    with pytest.raises(rl.InputError, match=words):
        evaluate(labels, **options)


def test_one_class_against_the_rest_is_noted():
    result = evaluate(["a", "b", "c", "a"], positive="a")
    assert (result.scores[0].negatives, "one_against_rest" in codes(result)) == (2, True)


def test_each_score_keeps_its_own_rows():
    frame = pd.DataFrame({"y": [1, 1, 0, 0, None], "a": [3, None, 1, 2, 5], "b": [1, 2, 3, 4, 5]})
    result = rl.evaluate(frame, label="y", scores=["a", "b"])
    assert [score.rows_dropped for score in result.scores] == [2, 1]
    assert [score.auc.value for score in result.scores] == [1, 0]
    assert {"rows_dropped", "auc_below_half"} <= set(codes(result))


@pytest.mark.parametrize("predicted", [[1, 0, 0, 0], ["sick", "well", "Well", "well"], [True, False, False, False]])
def test_predicted_classes_get_a_note(predicted):
    result = evaluate(["sick", "sick", "well", "well"], predicted, positive="sick")
    assert (result.scores[0].auc.value, "few_distinct_scores" in codes(result)) == (0.75, True)


@pytest.mark.parametrize("seed", range(6))
def test_counts_mean_repeated_rows_in_any_order(seed):
    labels, scores = random_scores(seed, rows=40)
    frame = pd.DataFrame({"y": labels, "s": scores, "n": np.random.default_rng(seed).integers(0, 4, 40)})
    frame.loc[5, "s"], frame.loc[:1, "n"] = np.nan, 2
    repeated = frame.loc[frame.index.repeat(frame.n)].sample(frac=1, random_state=seed)
    counted = rl.evaluate(frame, label="y", scores="s", count="n").to_dict()
    assert counted["scores"] == rl.evaluate(repeated, label="y", scores="s").to_dict()["scores"]


def test_a_cell_lists_its_rows_nearest_the_threshold_first():
    ranking = analysis_of([1, 0, 1, 1, 0, 1, 0], [9, 8, np.nan, 5, 4, 1, 2]).rankings[0]
    listed = {cell: ranking.cell_rows(5, cell).tolist() for cell in ("tp", "fp", "fn", "tn")}
    assert listed == {"tp": [3, 0], "fp": [1], "fn": [5], "tn": [4, 6]}


def test_every_sample_file_is_credited_and_its_scores_point_the_right_way():
    assert {path.stem for path in FOLDER.glob("*.csv")} == set(samples())
    for sample in samples().values():
        assert sample.credit and sample.licence
        if sample.roles.scores:
            assert all(ranking.sweep.auc > 0.6 for ranking in analyse(sample.table(), sample.roles).rankings)


@pytest.mark.thorough
def test_the_scored_heart_sample_comes_from_its_script():
    made = scored(*SAMPLES["heart_scored"])
    np.testing.assert_allclose(rl.load_sample("heart_scored").logistic_model, made.logistic_model, atol=2e-3)


def test_the_payments_come_from_their_script_and_only_the_champion_drifts():
    shipped = pd.read_csv(FOLDER / "payments.csv")
    pd.testing.assert_frame_equal(shipped, payments())
    frauds = shipped[shipped.is_fraud == 1]
    recall = (frauds[["champion_score", "challenger_score"]] >= 0.2).groupby(frauds.date >= "2025-02-20").mean()
    fall = recall.loc[False] - recall.loc[True]
    assert fall.champion_score > 0.1 > abs(fall.challenger_score)


def test_a_labelled_outcome_answers_to_its_code_and_labelled_features_are_categories(tmp_path):
    frame = pd.DataFrame({"status": [1.0, 2, 2, 1], "ward": [1.0, 2, 3, 3]})
    labels = {"status": {1: "alive", 2: "dead"}, "ward": {1: "east", 2: "west", 3: "north"}}
    pyreadstat.write_sav(frame, tmp_path / "study.sav", variable_value_labels=labels)
    table = read_table((tmp_path / "study.sav").read_bytes(), "study.sav")
    assert scored_table(table, Roles("status", ("ward",), "2")).labels.positive == "dead"
    assert kind_of(table, "ward") == "category"
