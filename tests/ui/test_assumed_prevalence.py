"""Under an assumed prevalence, each figure that depends on it says which prevalence it is at."""

import json

import pytest

from tests.helpers import project_on
from tests.study.studies import payments


@pytest.mark.thorough
def test_each_tab_says_whether_its_figures_are_at_the_assumed_prevalence(dashboard):
    opened = project_on(payments(400), scores=["a"])
    for place, value in {"columns.date": "day", "columns.risks": ("a",), "decision.job": "queue"}.items():
        opened.set(place, value)
    opened.set("decision.assumptions.prevalence", 0.01)
    visit = dashboard(opened)
    visit.go_to("validate", validate="Will it hold?")
    assert visit.answers[0].startswith("In new cases at 1% prevalence, expect a recall")
    visit.go_to("validate", validate="Over time")
    assert "as observed, not at the assumed prevalence" in visit.text
    visit.go_to("curves", **{"curves tab": "Calibration and net benefit"})
    (chart,) = (each.proto for each in visit.app.get("bidi_component") if "calibration" in each.proto.component_name)
    assert "as observed, not at the assumed prevalence" in json.loads(chart.json)["chart"]["caption"]
