"""The browser counts at any horizon as Python does, and gets the patients' times only where it should."""

import json
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
import pytest

from rarity_core.data.reading import from_frame
from rarity_core.data.scores import Roles
from rarity_core.evaluation.analysis import analyse
from rarity_core.inference.follow_up.incidence import sides_of
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.live import bundle, follow_up
from rarity_core.live.address import from_query, to_query
from rarity_core.live.cell_text import cell_text
from rarity_core.live.of_result import report_panel
from rarity_core.live.payload import payload
from rarity_core.project.decision import Decision
from rarity_core.project.open_project import OpenProject


def tied_cohort(seed, **roles):
    """Events, competing events and censoring share their times. One score has gaps, and runs the other way."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "months": rng.integers(0, 13, 150),
            "status": rng.choice(["event", "other", "censored"], 150),
            "a": rng.integers(0, 60, 150),
            "b": np.where(rng.random(150) < 0.2, np.nan, rng.normal(size=150)),
            "w": rng.uniform(0.5, 3, 150),
        }
    )
    plain = Roles("status", ("a", "b"), "event", ("b",), time="months", horizon=5.5, censored="censored")
    return analyse(from_frame(frame), replace(plain, **roles))


@pytest.fixture(scope="module")
def moved(browser):
    page = browser.new_page()
    page.add_script_tag(content=bundle.script("follow_up_probe.js", Path(__file__).parent))
    yield lambda data, *place: page.evaluate("(given) => moved(...given)", [json.dumps(data), *place])
    page.close()


@pytest.mark.parametrize("roles", [{}, {"weight": "w"}, {"censored": ("censored", "other")}], ids=str)
def test_the_browser_counts_as_python_does_at_every_horizon(moved, roles):
    analysis = tied_cohort(len(str(roles)), **roles)
    data = payload(analysis, Decision())
    for horizon in (data["follow_up"]["least"], 3, 7.5, data["follow_up"]["most"]):
        found = moved(data, horizon, 30)
        rankings = follow_up.at_horizon(analysis, horizon).rankings
        for score, ranking in zip(found["scores"], rankings, strict=True):
            sweep = ranking.sweep
            assert score["threshold"] == sweep.thresholds[1:].tolist()
            np.testing.assert_allclose([score["tp"], score["fp"]], [sweep.tp, sweep.fp], rtol=1e-12)
            areas = {"auc": sweep.auc, "average_precision": sweep.average_precision(), "break_even": sweep.break_even()}
            assert score["summaries"] == pytest.approx(areas, rel=1e-12)
            assert score["sizes"] == follow_up.score_part(ranking, with_patients=False)["sizes"]
        for group, side in zip(found["groups"], sides_of(rankings[0].scores, 30, Intervals()), strict=True):
            times, risks = np.transpose(group["steps"][1:])
            assert group["count"] == side.rows
            np.testing.assert_allclose(risks, side.curve.at(times), rtol=1e-12)


def test_the_controls_are_not_called_censored():
    frame = tied_cohort(0).frame.astype({"status": str}).replace("other", "censored")
    analysis = analyse(from_frame(frame), Roles("status", ("a",), "event", time="months", horizon=5))
    assert payload(analysis, Decision())["negative"] == "not event"
    assert "status = not event by 5 months" in cell_text(analysis, analysis.rankings[0], 30, "tn")


def test_past_the_limit_python_sends_the_curves_and_no_patients(monkeypatch):
    monkeypatch.setattr(follow_up, "MOST_DRAGGED", 200)
    data = payload(tied_cohort(0), Decision())
    assert data["follow_up"]["on_release"] == "Past 200 scores, figures follow on release"
    assert all(set(score["follow_up"]) == {"sizes"} for score in data["scores"])
    assert sum(group["count"] for group in data["point"]["groups"]) == 150


def test_a_report_s_panel_holds_times_only_if_asked_to():
    result = OpenProject.of_sample("cohort").evaluation()
    plain = report_panel(result)
    assert plain["follow_up"] == {"event": "relapse", "unit": "years", "can_move": False}
    assert all(set(score["follow_up"]) == {"sizes"} for score in plain["scores"])
    assert "groups" not in plain["point"]
    assert len(report_panel(result, with_times=True)["scores"][0]["follow_up"]["patients"]["time"]) == 600


@pytest.mark.parametrize("scores", [("blood_marker", "gene_score"), ("age",)])
def test_a_link_keeps_the_horizon(scores):
    opened = OpenProject.of_sample("cohort")
    opened.set("columns", replace(opened.project.columns, horizon=2.5, scores=scores))
    linked = from_query(parse_qs(to_query(opened))).analysis()
    assert linked.roles.horizon == 2.5
    assert linked.rankings[0].sweep.auc == opened.ranking().sweep.auc


def test_a_notebook_s_result_follows_the_horizon_and_survives_a_refused_one():
    from rarity_core.api.widgets import ThresholdPanel

    opened = OpenProject.of_sample("cohort")
    panel = ThresholdPanel(opened.evaluation())
    for serial, horizon in enumerate((2, 50), 1):
        view = panel._payload["view"] | {"horizon": horizon}
        panel._receive(None, {"serial": serial, "view": view, "request": {}}, None)
    assert "still at risk" in panel._payload["message"]
    opened.set("columns.horizon", 2.0)
    assert panel.result.scores[0].auc == opened.evaluation().scores[0].auc
    assert panel.result.scores[0].follow_up.horizon == 2
