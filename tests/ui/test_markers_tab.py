"""From a wide file to a panel, as a visitor goes."""

import pytest

import rarity_core as rl
from tests.markers.test_screen import study


@pytest.mark.thorough
def test_markers_that_are_combined_by_hand_after_a_screen_allow_for_it(dashboard):
    frame = study(300)
    panel = rl.screen_markers(frame, label="ill", pick=3).panel
    visit = dashboard()
    visit.go_to("data")
    visit.upload("wide.csv", frame.to_csv(index=False))
    visit.press("Screen every marker")
    visit.go_to("threshold")
    assert f"{panel.markers[0]} is number 1 of 300 screened markers" in visit.text

    visit.go_to("curves", **{"markers view": "Combine markers"})
    visit.enter("Columns to combine", list(panel.markers))
    visit.press("Add as a score")
    assert f"Model 1 has an AUC of {panel.auc.text()} corrected for optimism" in visit.text
    visit.go_to("validate")
    assert "cross-validated" in visit.text
