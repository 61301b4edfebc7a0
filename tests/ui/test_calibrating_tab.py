"""Turning a score into a risk, as a visitor does it."""

import pytest

from tests.helpers import project_on
from tests.study.test_calibrating import cases, peer


def test_a_visitor_turns_a_score_into_a_risk_and_takes_it_back(dashboard):
    frame = cases()
    opened = project_on(frame, scores=["a"])
    visit = dashboard(opened)
    visit.go_to("curves", **{"curves tab": "Calibration and net benefit", "open-Check calibration": True})
    visit.enter("Method", "isotonic")
    visit.press("Turn it into a risk")
    visit.go_to("curves", **{"open-More figures and tools": True})
    assert "The risks from a are better than one risk for everyone." in visit.text
    assert opened.ranking().scores.values == pytest.approx(peer("isotonic", frame.a, frame.y)(frame.a))
    visit.press("Remove this risk")
    assert (opened.project.columns.scores, opened.project.calibrated) == (("a",), ())
