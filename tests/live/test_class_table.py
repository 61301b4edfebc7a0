"""The counts at every stop of a control are those of deciding each row again, in Python and in the browser."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

import rarity_core as rl
from rarity_core.evaluation.classes.table import class_figures, total_figures
from rarity_core.live import bundle
from rarity_core.live.classes.payload import payload
from rarity_core.live.classes.view import with_message

NAMES = ["ant", "bee", "cat", "dog"]
SCORES = {name: f"p_{name}" for name in NAMES}
STAGES = ["none", "mild", "severe"]
AT_EVERY_STOP = """([data, control]) => {
  const store = new Store(JSON.parse(data), null);
  const key = control === null ? "abstention" : control;
  return store.movesOf(key).stops.map((_, stop) => {
    store.move(key, stop);
    store.count();
    return { table: [...store.table], view: structuredClone(store.view), ...store.figures };
  });
}"""
AFTER_MOVES = """([data, moves]) => {
  const store = new Store(JSON.parse(data), null);
  return moves.map((move) => (store.moveCutoff(...move), { table: [...store.table], cutoffs: store.view.cutoffs }));
}"""


def animals(seed=0, size=300):
    """Scores in tenths, with zeros, so that weighted scores often tie."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(0, 4, size)
    scores = (rng.dirichlet([0.6] * 4, size) * 0.7 + 0.3 * np.eye(4)[truth] * rng.random((size, 1))).round(1)
    frame = pd.DataFrame(scores, columns=list(SCORES.values()))
    return frame.assign(animal=np.array(NAMES)[truth], w=rng.uniform(0.5, 3, size))


def decided_again(frame, view, weight):
    scores = frame[list(SCORES.values())].to_numpy()
    decided = (scores * view["weights"]).argmax(axis=1)
    if view["abstain_below"] is not None:
        decided[scores.max(axis=1) < view["abstain_below"]] = 4
    return confusion_matrix(frame.animal.map(NAMES.index), decided, labels=range(5), sample_weight=weight)[:4]


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page()
    page.add_script_tag(content=bundle.script("classes/store.js") + "window.Store = Store;", type="module")
    page.wait_for_function("'Store' in window")
    yield page
    page.close()


@pytest.mark.parametrize("control", [None, 0, 2])
@pytest.mark.parametrize("design", [{}, pytest.param({"weight": "w"}, marks=pytest.mark.thorough)], ids=str)
def test_the_browser_has_the_exact_table_and_figures_at_every_stop(page, design, control):
    frame = animals()
    choices = {"class_weights": {"bee": 3, "cat": 0.7}, "abstain_below": 0.45, "class_costs": {"ant>dog": 5}}
    result = rl.evaluate(frame, label="animal", class_scores=SCORES, **choices, **design)
    found = page.evaluate(AT_EVERY_STOP, [json.dumps(payload(result, False), allow_nan=False), control])
    assert len({tuple(each["table"]) for each in found}) > 5
    for each in {(tuple(each["table"]), place // 40): each for place, each in enumerate(found)}.values():
        table = decided_again(frame, each["view"], frame.w if design else None).astype(float)
        np.testing.assert_allclose(each["table"], table.ravel(), rtol=1e-9 if design else 0)
        assert each["totals"] == pytest.approx(total_figures(table, np.array(each["view"]["costs"])), nan_ok=True)
        for key, values in class_figures(table).items():
            np.testing.assert_allclose([own[key] for own in each["classes"]], values, atol=1e-12)


@pytest.mark.parametrize("lower", [False, True])
def test_cutoffs_push_each_other_and_count_exactly_on_a_long_score(page, lower):
    rng = np.random.default_rng(1)
    truth = rng.integers(0, 3, 6_000)
    sign = -1 if lower else 1
    frame = pd.DataFrame({"stage": np.array(STAGES)[truth], "x": sign * rng.normal(truth).round(3)})
    result = rl.evaluate(frame, label="stage", scores="x", stages=STAGES, lower=["x"] if lower else [])
    data = payload(result, False)
    stops = len(data["stages"]["stops"])
    assert stops < frame.x.nunique()
    moves = [[0, 0], [0, stops], [1, 5], *rng.integers(0, [2, stops], (10, 2)).tolist()]
    for each in page.evaluate(AFTER_MOVES, [json.dumps(data, allow_nan=False), moves]):
        reached = [np.inf if cutoff is None else sign * cutoff for cutoff in each["cutoffs"]]
        decided = np.digitize(sign * frame.x, reached)
        assert each["table"] == confusion_matrix(truth, decided, labels=range(4))[:3].ravel().tolist()


@pytest.mark.thorough
def test_the_data_sent_do_not_grow_with_the_rows():
    sizes = []
    for size in (2_000, 20_000):
        result = rl.evaluate(animals(size=size), label="animal", class_scores=SCORES)
        sizes.append(len(json.dumps(payload(result, True))))
    assert sizes[1] < 1.3 * sizes[0]


def after(result, **changes):
    view = payload(result, False)["view"] | changes
    return with_message(result.project.decision, result.analysis, {"view": view}).classes


def test_a_message_changes_only_what_was_moved():
    fixed = rl.evaluate(animals(), label="animal", class_scores=SCORES, class_weights={"bee": 3})
    choice = fixed.project.decision.classes
    assert after(fixed) == choice
    assert after(fixed, abstain_below=0.5) == replace(choice, abstain_below=0.5)
    assert after(fixed, weights=[1, 2, 1, 1]) == replace(choice, weights=(("bee", 2),), chosen_here=True)
    costs = 1 - np.eye(4)
    costs[0, 3] = 9
    assert after(fixed, costs=costs.tolist()).costs == (("ant", "dog", 9),)


def test_weights_that_a_rule_picked_count_as_chosen_here_after_a_drag():
    picked = rl.evaluate(animals(), label="animal", class_scores=SCORES, optimize="macro_f1")
    assert after(picked) == picked.project.decision.classes
    dragged = after(picked, objective=None, abstain_below=0.5)
    assert (dragged.objective, dragged.chosen_here) == (None, True)


def test_a_notebook_s_result_follows_the_drag():
    frame = animals()
    panel = rl.explore(rl.evaluate(frame, label="animal", class_scores=SCORES))
    view = panel._payload["view"] | {"weights": [1, 1, 4, 1], "abstain_below": 0.5, "in_view": 2}
    panel._receive(None, {"serial": 1, "view": view}, [])
    assert panel.result.classes.counts.tolist() == decided_again(frame, view, None).tolist()
    panel._receive(None, {"serial": 2, "view": view | {"weights": [1, 1, 1e20, 1]}}, [])
    assert "must be from" in panel._payload["message"] and panel._payload["view"] == view


def test_a_drag_is_answered_before_the_folds_which_the_next_drag_shares():
    study = {"label": "animal", "class_scores": SCORES, "chosen_here": True}
    result = rl.evaluate(animals(), **study, class_weights={"bee": 2})
    first = result.classes
    assert payload(result, False, with_expected=False)["expected"] == {} and first.awaits_folds
    assert payload(result, False)["expected"] and not first.awaits_folds
    dragged = replace(first.choice, weights=(("cat", 3),), abstain_below=0.5)
    assert not replace(first, choice=dragged).awaits_folds


def test_a_level_that_was_set_by_eye_is_said_to_be_uncorrected():
    result = rl.evaluate(animals(), label="animal", class_scores=SCORES, abstain_below=0.5, chosen_here=True)
    data = payload(result, False)
    assert not data["expected"] and "by looking at these cases, and no figure is corrected" in data["basis"]
