"""Rules for many classes, stages, labels and segments decide the same rows in every form, and on every other file."""

import json
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import f1_score, recall_score

import rarity_core as rl
from rarity_core.data.reading.pieces import text
from rarity_core.project.storage.inputs import read_input
from tests.frozen.studies import (
    CLASS_SCORES,
    LABEL_SCORES,
    NAMES,
    STAGES,
    STUDIES,
    cells,
    decided_by,
    evaluated,
    rows,
    table_of,
)
from tests.frozen.test_sql import quoted, widths

KINDS = ["weights", "stages", "segments", "labels"]
thorough = pytest.mark.thorough


def in_sqlite(sql, frame):
    with closing(sqlite3.connect(":memory:")) as base:
        base.execute(f"CREATE TABLE t ({', '.join(map(quoted, frame))})")
        wide = frame.astype(dict.fromkeys(frame.select_dtypes("float"), "float64"))
        base.executemany(f"INSERT INTO t VALUES ({', '.join('?' * frame.shape[1])})", cells(wide))
        return [list(row) for row in base.execute(f"SELECT {sql} FROM t")]


def in_duckdb(sql, frame):
    duckdb.register("studied", pa.Table.from_pandas(frame))
    return [list(row) for row in duckdb.execute(f"SELECT {sql} FROM studied").fetchall()]


def applied(path, frame, **keywords):
    result = rl.apply_rule(path, frame, **keywords)
    return cells(result.table[list(result.columns)])


def frozen(study, folder, seed=0, **keywords):
    result = evaluated(study, rows(seed), export=folder / "rule.json", **keywords)
    return result, folder / "rule.json"


@pytest.mark.parametrize(
    ("study", "seed"),
    [
        pytest.param(study, seed, marks=[thorough] * bool(seed or study not in KINDS))
        for study in STUDIES
        for seed in (0, 1)
    ],
)
def test_every_form_decides_as_the_analysis_does(study, seed, tmp_path):
    result, path = frozen(study, tmp_path, seed)
    expected = decided_by(result, rows(seed))
    assert len(set(map(tuple, expected))) > 2
    rule = rl.load_rule(path).set_params(undecided=None)
    for frame in widths(rows(seed)):
        assert cells(rule.predict(frame)) == expected
        assert in_sqlite(rule.sql(), frame) == expected
        assert in_duckdb(rule.sql(), frame) == expected
    assert applied(path, frame) == expected
    assert json.loads(path.read_text())["version"] == 2


def counted_by_hand(study, result, frame):
    """The rule's table in other rows, from its SQL."""
    decided = pd.DataFrame(in_sqlite(result.rule().sql(), frame))
    if result.classes:
        has_scores = frame[list(result.classes.rows_used.columns)].notna().all(axis=1).to_numpy()
        pairs = list(zip(frame[STUDIES[study]["label"]][has_scores], decided[0][has_scores].fillna("-"), strict=True))
        names = result.classes.names
        return [[pairs.count((true, given)) for given in (*names, "-")] for true in names]
    found = []
    for place, label in enumerate(LABEL_SCORES if study == "labels" else ["ill"]):
        pairs = list(zip(decided[place], frame[label], strict=True))
        found.append(
            {key: pairs.count(pair) for key, pair in {"tp": (1, 1), "fp": (1, 0), "fn": (0, 1), "tn": (0, 0)}.items()}
        )
    return found


@thorough
@pytest.mark.parametrize("study", ["picked weights", "stages", "segments", "bands", "labels"])
def test_it_stays_frozen_on_other_rows(study, tmp_path):
    rows(0).to_csv(tmp_path / "march.csv", index=False)
    project = tmp_path / "march.rarity"
    result = evaluated(study, tmp_path / "march.csv", save=project)
    april = rows(5)
    expected = counted_by_hand(study, result, april)

    both = pd.concat([rows(0).assign(month="march"), april.assign(month="april")], ignore_index=True)
    assert table_of(evaluated(study, both, test_where="month=april").test) == expected

    classes = {NAMES[0]: "fine"}
    columns = {result.rule().rule.columns[0]: "first", result.rule().rule.columns[-1]: "last"}
    words = {"renamed": columns} | ({} if study in ("labels", "bands") else {"renamed_classes": classes})
    april.replace(classes).rename(columns=columns).to_csv(tmp_path / "april.csv", index=False)
    later = rl.evaluate(project, with_data=tmp_path / "april.csv", **words)
    assert table_of(later) == expected
    assert later.rule().rule.chosen_on.file == "march.csv"
    check = rl.check_rule(project, tmp_path / "april.csv", at_most={"undecided": 0.5}, **words)
    assert table_of(check.evaluation) == expected
    assert not check.is_own_data
    opened = read_input(project)[1].open()
    opened.set_second_file(*read_input(tmp_path / "april.csv"))
    opened.set("second_file.scores", tuple(columns.items()))
    opened.set("second_file.classes", tuple(words.get("renamed_classes", {}).items()))
    assert table_of(opened.reported_evaluation().test) == expected
    again = rl.evaluate(project, with_data=tmp_path / "april.csv", choose_again=True, **words)
    assert table_of(again) == table_of(evaluated(study, april))


def test_a_new_or_missing_segment_gets_the_shared_threshold_and_is_counted(tmp_path, monkeypatch):
    result, path = frozen("segments", tmp_path)
    shared = result.scores[0].cut.shared
    places = ["Mars", "Mars", None, None, "Venus", " O'K "] * 500
    own = result.scores[0].cut.of(NAMES[0])
    new = pd.DataFrame({"the place": places, "risk": [shared, shared - 0.1, shared, None, shared, own] * 500, "id": 1})
    new.to_csv(tmp_path / "new.csv", index=False)
    expected = [[1], [0], [1], [None], [1], [1]] * 500
    monkeypatch.setattr(text, "PIECE_SIZE", 8000)
    done = rl.apply_rule(path, tmp_path / "new.csv", tmp_path / "out.csv")
    assert cells(pd.read_csv(tmp_path / "out.csv")["flagged"]) == expected == in_sqlite(result.rule().sql(), new)
    assert (done.new_segment, done.no_segment) == (1500, 500)
    assert '"Mars", "Venus" in "the place", so 1,500 rows got the shared' in done.notes[0].text


def test_limits_on_classes_agree_with_scikit_learn(tmp_path):
    result, path = frozen("weights", tmp_path)
    april = rows(5).dropna(subset=CLASS_SCORES.values())
    predicted = result.rule().set_params(undecided="-").predict(april)
    true, given = april["kind"][predicted != "-"], predicted[predicted != "-"]
    floors = {"macro_f1": 0.1, "micro_recall": 0.1, "coverage": 0.99, "recall:*": 0}
    check = rl.check_rule(path, april, at_least=floors)
    expected = [f1_score(true, given, average="macro"), np.mean(true == given), len(given) / len(april)]
    expected += list(recall_score(true, given, labels=NAMES, average=None))
    assert [each.estimate.value for each in check.findings] == pytest.approx(expected)
    assert [each.name for each in check.findings if not each.passed] == ["Coverage"]
    for name, words in (("recall", "For one class"), ("recall:eggs", "eggs"), ("recall_gap", "between segments")):
        with pytest.raises(rl.InputError, match=words):
            rl.check_rule(path, april, at_least={name: 0.5})
    with pytest.raises(rl.InputError, match="another name here"):
        rl.check_rule(path, april.replace({NAMES[0]: "fine"}), at_least=floors)


@thorough
def test_a_class_that_the_file_lacks_meets_no_limit(tmp_path):
    for study, label in (("classes", "kind"), ("stages", "stage")):
        _, path = frozen(study, tmp_path)
        for name in STAGES:
            april = rows(5)[lambda frame, label=label, name=name: frame[label] != name]
            check = rl.check_rule(path, april, at_least={"recall:*": 0.01})
            assert [(each.of, each.reason) for each in check.findings if not each.passed] == [(name, "it is undefined")]


@thorough
def test_the_gap_between_segments_is_that_of_the_rules_own_limit(tmp_path):
    result, path = frozen("parity", tmp_path)
    frame = rows(0).assign(flagged=result.decisions(0)["flagged"].astype(float))
    part = frame["the place"].where(frame["the place"].isin(dict(result.scores[0].cut.own)), "shared")
    recalls = frame[frame["ill"] == 1].groupby(part)["flagged"].mean()
    check = rl.check_rule(path, rows(0), at_most={"recall_gap": 0.1}, at_least={f"recall:{NAMES[0]}": 0.99})
    assert [each.estimate.value for each in check.findings] == pytest.approx([recalls[NAMES[0]], np.ptp(recalls)])
    assert [each.passed for each in check.findings] == [False, True]
    assert check.is_own_data
    gap = check.findings[1].estimate
    assert gap.low <= gap.value <= 0.1 < gap.high
    assert not rl.check_rule(path, rows(0), at_most={"recall_gap": 0.1}, judge_by="bound")


def test_labels_are_a_multilabel_classifier_with_limits_on_their_totals(tmp_path):
    result, path = frozen("labels", tmp_path)
    april = rows(5).dropna(subset=LABEL_SCORES.values())
    rule = result.rule()
    true, given = april[rule.classes_], rule.predict(april)
    check = rl.check_rule(path, april, at_least={"macro_f1": 0.1, "micro_f1": 0.1, "f1:art": 0.99})
    expected = [f1_score(true, given, average=mean) for mean in ("macro", "micro")] + [
        f1_score(true["art"], given[:, 2])
    ]
    assert [each.estimate.value for each in check.findings] == pytest.approx(expected)
    assert not check.passed
    assert rl.apply_rule(path, april).labels == dict(zip(LABEL_SCORES, given.sum(axis=0), strict=True))


@thorough
@pytest.mark.parametrize(
    ("study", "column"), [("classes", CLASS_SCORES[NAMES[1]]), ("stages", "marker"), ("labels", "s 1")]
)
def test_drift_is_found_only_where_there_is_some(study, column, tmp_path):
    _, path = frozen(study, tmp_path)
    april = rows(5, 2000)
    assert not rl.apply_rule(path, april).drift.drifted
    drift = rl.apply_rule(path, april.assign(**{column: april[column] + 1})).drift
    assert drift.flagged.drifted
    assert study == "stages" or 'la"w' in drift.text or NAMES[1] in drift.text


def test_the_words_give_each_class_its_weight():
    assert evaluated("weights", rows(0)).rule().sentence().splitlines()[1:3] == [
        '- "o\'k": p "0" × 1',
        '- "sp"am": p "1" × 3',
    ]
