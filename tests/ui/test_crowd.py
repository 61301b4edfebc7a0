"""The Threshold page while other visitors wait."""

from rarity_core.serving.turns import Turns
from rarity_core.ui.threshold import panel
from tests.helpers import blobs, project_on


def test_the_threshold_is_sent_before_the_figures_for_new_cases(dashboard, monkeypatch):
    visitor = dashboard(project_on(blobs(), scores=["x0"]))
    sent = []
    monkeypatch.setattr(panel, "mount_panel", lambda key, data, on_message: sent.append(data))
    monkeypatch.setattr(Turns, "waiting", 1)
    visitor.run()
    first, second = sent
    assert (first["awaits_expected"], first["expected"]) == (True, None)
    monkeypatch.setattr(Turns, "waiting", 0)
    visitor.run()
    assert second["expected"] and second == sent[-1] and first["view"] == second["view"]
