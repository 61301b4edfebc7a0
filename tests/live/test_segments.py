"""What the view of segments is sent, and what its messages do."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

import rarity_core as rl
from rarity_core.data.samples import FOLDER
from rarity_core.live.segments import drags
from rarity_core.live.segments.view import SEGMENTS
from rarity_core.results.evaluating import evaluate_analysis
from scripts.simulate_countries import orders

ROLES = {"label": "y", "scores": "score", "segment": "site", "min_segment": 2}


@pytest.fixture
def frame():
    rng = np.random.default_rng(3)
    y = np.tile([1, 0, 0], 15)
    site = np.repeat(["a", "b", "c"], 15)
    return pd.DataFrame({"y": y, "site": site, "score": (rng.normal(size=45) + y + (site == "b")).round(1)})


def sent(result):
    return json.loads(json.dumps(SEGMENTS.payload(result, False), allow_nan=False))


def total(data, choice, cell):
    return sum(segment[cell][index] for segment, index in zip(data["segments"], choice, strict=True))


def every_choice(frame):
    """The alerts, the finds and the gap in sensitivity of each set of thresholds."""
    options = [
        [((rows.score >= cut).sum(), rows.y[rows.score >= cut].sum()) for cut in {*rows.score, np.inf}]
        for _, rows in frame.groupby("site")
    ]
    choices = np.array(list(product(*options)))
    return *choices.sum(axis=1).T, np.ptp(choices[:, :, 1], axis=1) / 5


@pytest.mark.parametrize("sends_all", [True, False])
def test_each_budget_that_the_browser_knows_has_the_optimum(frame, monkeypatch, sends_all):
    if not sends_all:
        monkeypatch.setattr(drags, "_ALL_UP_TO", 0)
        monkeypatch.setattr(drags, "budget_stops", lambda cases: [0, 10, 20, 45])
    data = sent(rl.evaluate(frame, **ROLES))
    frontier = data["frontier"]
    alerts, found, _ = every_choice(frame)
    known = []
    for first, until, choice in zip(frontier["alerts"], frontier["until"], frontier["choices"], strict=True):
        for budget in range(int(first), int(min(float(until), 46))):
            best = found[alerts <= budget].max()
            assert (total(data, choice, "tp"), total(data, choice, "fp")) == (best, alerts[found == best].min() - best)
            known.append(budget)
    assert set(frontier["stops"]) <= set(known)
    assert (len(known) == 46) == sends_all


def test_each_limit_on_a_gap_has_the_optimum(frame):
    rule = {"optimize": "sensitivity", "at_most": {"flagged": 14}, "parity": {"sensitivity": 0.2}}
    data = sent(rl.evaluate(frame, **ROLES, **rule))
    alerts, found, gaps = every_choice(frame)
    best = [found[(alerts <= 14) & (gaps <= gap + 1e-9)].max() for gap in data["gaps"]["gaps"]]
    assert [total(data, choice, "tp") for choice in data["gaps"]["choices"]] == best
    assert best[0] < best[-1] == total(data, data["gaps"]["unlimited"], "tp") == found[alerts <= 14].max()


def test_typed_thresholds_of_small_segments_each_get_a_curve(frame):
    typed = {"a": 0.5, "b": 1.5, "c": -1}
    data = sent(rl.evaluate(frame, **ROLES | {"min_segment": 10}, threshold=typed))
    assert data["view"]["own"] == list(typed.values())
    assert total(data, data["choice"], "tp") == frame.y[frame.score >= frame.site.map(typed)].sum()


def test_a_notebook_follows_a_budget_and_a_typed_threshold(frame):
    pytest.importorskip("anywidget")
    panel = rl.explore(rl.evaluate(frame, **ROLES))

    def change(**changes):
        panel._receive(None, {"serial": 1, "view": panel._payload["view"] | changes, "request": {}}, None)
        return {segment.name: segment.threshold for segment in panel.result.scores[0].segments}

    limit = {"key": "flagged", "at_least": False, "value": 9}
    picked = change(rule={"objective": "sensitivity", "constraints": [limit]})
    alerts, found, _ = every_choice(frame)
    assert panel.result.scores[0].counts["tp"] == found[alerts <= 9].max()
    assert change(follows=[False], own=[0.25, picked["b"], picked["c"]]) == picked | {"a": 0.25}
    assert panel._payload["verdict"]["headline"] == "These thresholds were set by hand."
    assert change(follows=[True]) == picked


@pytest.mark.parametrize("objective", ["break_even", "ppv"])
def test_a_rule_that_cannot_be_met_leaves_the_thresholds_and_says_why(frame, objective):
    result = rl.evaluate(frame, **ROLES)
    before = sent(result)
    limits = [{"key": "ppv", "at_least": True, "value": 1}, {"key": "sensitivity", "at_least": True, "value": 1}]
    rule = {"objective": objective, "constraints": limits, "parity": [{"key": "fpr", "gap": 0.1}]}
    message = {"view": before["view"] | {"rule": rule}, "request": {}}
    decision = SEGMENTS.with_message(result.project.decision, result.analysis, message)
    request = SEGMENTS.request(result.request, decision, result.analysis)
    after = sent(evaluate_analysis(result.analysis, request))
    assert after["point"]["problem"]
    assert after["gaps"] is None
    assert total(after, after["choice"], "fp") == total(before, before["choice"], "fp")


def test_the_sample_comes_from_its_script():
    pd.testing.assert_frame_equal(pd.read_csv(FOLDER / "countries.csv"), orders())
