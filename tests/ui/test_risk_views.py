"""Validating a risk on the Curves page."""

import pytest

from tests.helpers import project_on
from tests.study.test_risk_models import cohort


def test_a_visitor_states_a_risk_and_adds_its_update(dashboard):
    opened = project_on(cohort().rename(columns={"p": "index"}), scores=["index"])
    visit = dashboard(opened)
    visit.go_to("curves", **{"curves tab": "Calibration and net benefit", "open-Check calibration": True})
    assert "Slope" not in visit.text
    visit.press("Validate it as a risk")
    visit.go_to("curves", **{"open-More figures and tools": True})
    assert "too extreme" in visit.text
    visit.go_to("curves", **{"more of risks": "Update the equation"})
    visit.app.button(key="add-intercept").click().run()
    assert opened.evaluation().scores["index new intercept"].calibration.intercept.value == pytest.approx(0, abs=1e-5)
