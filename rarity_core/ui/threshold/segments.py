"""The Threshold page for a threshold in each segment."""

from rarity_core.evaluation.analysis import CELLS
from rarity_core.live.segments.view import SEGMENTS
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.session.workspace import Workspace
from rarity_core.ui.threshold.cell_rows import show_cell_rows
from rarity_core.ui.threshold.study import show_study
from rarity_core.ui.validate.holding import show_expectation


def show_segments(space: Workspace, opened: OpenProject) -> None:
    message = show_study(space, opened, SEGMENTS)
    show_expectation(opened)
    if message.get("cell") in CELLS:
        show_cell_rows(opened, message["cell"])
