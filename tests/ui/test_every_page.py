"""No page fails, or loses its lower half, on a sample."""

import pytest

from rarity_core.project.open_project import OpenProject
from rarity_core.ui.shell import PAGES


@pytest.mark.parametrize("key", ["heart_scored", "hypothyroid", "payments"])
def test_every_page_and_tab_is_drawn_to_its_end(dashboard, key):
    visit = dashboard(OpenProject.of_sample(key))
    for page in PAGES:
        visit.go_to(page)
        assert not visit.errors, page
    for page, view in (("curves", "curves tab"), ("validate", "validate")):
        visit.go_to(page)
        for name in [tab.label for tab in visit.app.tabs]:
            visit.go_to(page, **{view: name})
            assert not visit.errors, name
    visit.go_to("report", **{"open-Methods, and the command that repeats them": True})
    assert "rarity report" in visit.app.code[-1].value
