import copy
import json
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

import rarity_core as rl
from rarity_core.paths import APP_ROOT

RNG = np.random.default_rng(2)
Y = pd.Series(RNG.random(60) < 0.3, index=range(100, 160))
SCORE = RNG.normal(size=60) + Y.to_numpy()
RESULT = rl.evaluate(Y, {"model": SCORE, "backwards": -SCORE}, threshold=[0.5, "rule"])


def send(panel, request=None, **changes):
    """A message as the browser sends it. Returns the answer, which must be strict JSON."""
    shown = panel.get_state()["_payload"]
    view = copy.deepcopy(shown["view"]) | changes
    panel._handle_custom_msg({"serial": shown["serial"] + 1, "view": view, "request": request or {}, "cell": None}, [])
    answer = json.loads(json.dumps(panel.get_state()["_payload"], allow_nan=False))
    assert answer["serial"] == shown["serial"] + 1
    return answer


def test_python_reads_the_threshold_that_was_dragged_to():
    panel = rl.explore(RESULT)
    assert panel.threshold == 0.5
    assert panel.result is RESULT
    seen = []
    panel.observe(lambda change: seen.append(change.new), "threshold")
    send(panel, thresholds=[SCORE[3], None])
    assert seen == [panel.threshold] == [SCORE[3]]
    tn, fp, fn, tp = confusion_matrix(Y, SCORE[3] <= SCORE).ravel()
    assert panel.result.scores["model"].counts == {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    assert panel.result.decisions("model").index.equals(Y.index)
    assert RESULT.scores[0].threshold == 0.5
    assert len(repr(panel)) < 100


def test_another_score_is_chosen_and_flipped():
    panel = rl.explore(RESULT)
    send(panel, {"score": 1, "lower": True}, score=1)
    score = panel.result.scores[panel.score]
    assert (score.name, score.direction, score.threshold) == ("backwards", "lower", panel.threshold)
    assert score.auc.value == pytest.approx(roc_auc_score(Y, SCORE))


def test_flagging_nothing_has_no_threshold():
    panel = rl.explore(RESULT)
    send(panel, {"score": 0, "flagged": 0})
    assert panel.threshold is None
    assert panel.result.counts().threshold.isna().tolist() == [True, False]


def test_a_refusal_is_shown_in_the_panel_and_changes_nothing():
    panel = rl.explore(RESULT)
    assert "prevalence" in send(panel, assumptions={"prevalence": 2})["message"]
    assert panel.result is RESULT


def test_what_cannot_be_explored_is_refused(monkeypatch):
    with pytest.raises(rl.InputError, match="result of evaluate or compare"):
        rl.explore(Y)
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match="pip install anywidget"):
        rl.explore(RESULT)


@pytest.mark.thorough
def test_the_example_notebook_runs():
    cells = json.loads((APP_ROOT / "docs" / "example.ipynb").read_text("utf-8"))["cells"]
    names = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            assert not cell["outputs"]
            exec("".join(cell["source"]), names)
    assert names["panel"].threshold == names["result"].scores[0].threshold
    space = rl.explore(names["found"]).get_state()["_payload"]
    assert len(json.loads(json.dumps(space, allow_nan=False))["methods"]) > 1
