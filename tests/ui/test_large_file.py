"""The dashboard of a server that was started on a file past the row limit."""

import pytest

from rarity_core import startup
from rarity_core.data import limits
from rarity_core.options.applying import apply_options, opened_with
from tests.laws.test_large_files import clean, folder_of


@pytest.fixture
def opened(tmp_path, monkeypatch):
    folder = folder_of(clean(), tmp_path / "rows")
    given = {"label": "y", "scores": ("s",)}
    with monkeypatch.context() as lowered:  # the samples must still open afterwards
        lowered.setattr(limits, "MAX_ROWS", 1_000)
        with opened_with(folder, "serve", given) as opened:
            apply_options(opened, "serve", given)
    monkeypatch.setattr(startup, "opening", startup.Opening(opened, is_confirmed=True))
    return opened


@pytest.mark.thorough
def test_every_page_opens_and_a_visitor_can_still_use_a_file_of_their_own(dashboard, opened):
    visitor = dashboard()
    for page in ("threshold", "curves", "validate", "report", "learn", "data"):
        visitor.go_to(page)
        assert not visitor.errors
        assert ("too large for this page" in visitor.text) == (page in ("validate", "data"))
    visitor.upload("own.csv", clean().tail(200).to_csv(index=False))
    threshold = opened.point().threshold
    visitor.press("Use my earlier choices")
    visitor.press("Explore thresholds")
    own = visitor.workspace.scored()
    assert (own.is_large, len(own.table().frame), own.point().threshold) == (False, 200, threshold)
    for page in ("validate", "report", "data"):
        visitor.go_to(page)
        assert not visitor.errors and "too large" not in visitor.text


@pytest.mark.thorough
def test_a_file_without_labels_is_not_offered_as_a_large_files_second(dashboard, opened):
    visitor = dashboard()
    visitor.go_to("data")
    visitor.upload("own.csv", clean()[["s"]].tail(200).to_csv(index=False))
    assert "own.csv" in visitor.text and "Apply my earlier rule" not in visitor.labels
