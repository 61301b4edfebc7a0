"""The Curves, Validate and Report pages, with a threshold for each segment."""

import pytest

from rarity_core.options.applying import apply_options, checked, opened_with
from rarity_core.options.table import options_of
from tests.segments.test_segment_study import BUDGET, ROLES, payments


@pytest.mark.thorough
def test_the_pages_speak_of_the_segments_thresholds(dashboard):
    keywords = ROLES | BUDGET | {"scores": ["score", "old"], "amount": "amount", "date": "day"}
    given = checked(options_of("evaluate"), keywords)
    with opened_with(payments(), "evaluate", given) as opened:
        apply_options(opened, "evaluate", given)
    counts = " / ".join(map(str, opened.evaluation().scores[0].counts.values()))
    page = dashboard(opened)
    page.go_to("validate", validate="Will it hold?")
    assert "one threshold in new cases" in page.answers[0]
    assert page.tables[0]["Total"]["TP / FP / FN / TN"] == counts
    for tab in ("Subgroups", "Over time", "Sample size"):
        page.go_to("validate", validate=tab)
        assert not page.errors
    for curve in ("ROC", "Segments", "Net saving", "Cost", "Gain", "Lift", "Hull"):
        page.go_to("curves", curve=curve)
        assert not page.errors
    assert "need not lie on the curve" in page.text
    page.go_to("curves", **{"curves tab": "Head to head"})
    assert "their own thresholds" in page.text
    page.go_to("report")
    assert not page.errors
