import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, f1_score, matthews_corrcoef, precision_score, roc_curve

import rarity_core as rl
from rarity_core.paths import APP_ROOT

RNG = np.random.default_rng(1)
Y = pd.Series(RNG.random(80) < 0.3, index=pd.Index([f"case {n // 2}" for n in range(80)], name="id"))
SCORE = (RNG.normal(size=80) + Y.to_numpy()).round(1)
MARKUP = "<img src=x>"
RESULT = rl.evaluate(Y, {"model": SCORE, MARKUP: -SCORE}, stability=True)


def test_scores_are_a_tuple_that_also_knows_their_names():
    first, second = RESULT.scores
    assert isinstance(RESULT.scores, tuple)
    assert RESULT.scores["model"] is RESULT.scores[0] is first
    assert RESULT.scores[1:] == (second,)
    assert "model" in RESULT.scores
    with pytest.raises(KeyError, match='The scores are "model"'):
        RESULT.scores["forest"]


def test_every_part_prints_briefly_and_escapes_its_html():
    score = RESULT.scores[MARKUP]
    note = next(note for note in RESULT.notes if MARKUP in note.text)
    shown = (RESULT, RESULT.scores, score, score.metrics, score.auc, note)
    for part in (*shown, score.stability, RESULT.comparisons):
        assert len(repr(part)) < 900
        assert len(repr(part).splitlines()) <= 8
    for part in shown:
        assert "<img" not in part._repr_html_()
    assert "&lt;img" in RESULT._repr_html_()
    assert score.rule in repr(RESULT)
    assert 'positive class is "True"' in repr(RESULT)


def test_a_result_survives_pickling():
    copy = pickle.loads(pickle.dumps(RESULT))
    assert copy.to_dict() == RESULT.to_dict()
    assert copy.scores["model"].metrics["recall"] == RESULT.scores[0].metrics["sensitivity"]
    pd.testing.assert_frame_equal(copy.decisions(), RESULT.decisions())
    assert rl.plot(copy).data


def test_every_threshold_has_scikit_learn_s_figures():
    frame = RESULT.thresholds().query("score == 'model'")
    fpr, tpr, thresholds = roc_curve(Y, SCORE, drop_intermediate=False)
    assert frame.threshold.tolist() == thresholds[1:].tolist()
    assert frame.sensitivity.tolist() == pytest.approx(tpr[1:])
    assert frame.specificity.tolist() == pytest.approx(1 - fpr[1:])
    row = frame.iloc[10]
    flagged = row.threshold <= SCORE
    assert [row.tn, row.fp, row.fn, row.tp] == confusion_matrix(Y, flagged).ravel().tolist()
    assert [row.ppv, row.f1] == pytest.approx([precision_score(Y, flagged), f1_score(Y, flagged)])
    assert RESULT.thresholds("MCC").mcc[10] == pytest.approx(matthews_corrcoef(Y, flagged))


def test_the_counts_are_those_of_the_decisions():
    counts = RESULT.counts().set_index("score")
    tn, fp, fn, tp = confusion_matrix(Y, counts.threshold["model"] <= SCORE).ravel()
    expected = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    assert counts.drop(columns="threshold").loc["model"].to_dict() == expected
    assert RESULT.decisions("model").outcome.value_counts().to_dict() == expected
    assert len(RESULT.decisions()) == 2 * len(Y)


def test_decisions_keep_the_index_and_the_rows_that_were_left_out():
    frame = pd.DataFrame({"y": [1, None, 0, 1, 0, 0], "s": [1, None, 2, 4, None, 5]}, index=[9, 7, 7, 3, 1, 0])
    from_table = rl.evaluate(frame, label="y", scores="s", lower="s", threshold=2)
    from_arrays = rl.evaluate(frame.y.to_numpy(), frame.s, lower=True, threshold=2)
    for result in (from_table, from_arrays):
        decisions = result.decisions()
        pd.testing.assert_index_equal(decisions.index, frame.index)
        assert decisions.flagged.tolist() == [True, pd.NA, True, False, pd.NA, False]
        assert decisions.outcome.dropna().tolist() == ["tp", "fp", "fn", "tn"]


def test_a_file_s_decisions_have_its_row_numbers(tmp_path):
    (tmp_path / "a.csv").write_text("y,s\n1,0.9\n0,0.2\n0,0.6\n")
    decisions = rl.evaluate(tmp_path / "a.csv", label="y", scores="s", threshold=0.5).decisions()
    assert decisions.outcome.to_dict() == {2: "tp", 3: "tn", 4: "fp"}


def test_the_types_are_exported_without_loading_what_is_slow():
    code = "import sys; from rarity_core import compare, evaluate, explore, plot; "
    code += "print({'sklearn', 'streamlit', 'anywidget'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=APP_ROOT, text=True).strip() == "set()"
    assert all(getattr(rl, name) and name in dir(rl) for name in rl.__all__)
    assert not hasattr(rl, "nothing")
