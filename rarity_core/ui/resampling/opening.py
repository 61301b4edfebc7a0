"""Taking a method's held-out scores to the Threshold page."""

from rarity_core import startup
from rarity_core.comparison.results import Comparison
from rarity_core.messages import InputError
from rarity_core.methods.catalogue import BASELINE
from rarity_core.project.comparisons import Finished
from rarity_core.project.description import HeldOutScore
from rarity_core.project.edits import with_held_out
from rarity_core.project.open_project import OpenProject
from rarity_core.project.question import comparison_question
from rarity_core.ui import shell, text
from rarity_core.ui.workspace import Workspace


def open_in_threshold(space: Workspace, opened: OpenProject, found: Finished[Comparison], key: str) -> None:
    """With the untreated model's scores beside the method's."""
    names = {result.key: result.name for result in found.result.fitted}
    search = opened.comparisons.search(opened.project)
    winners = [choice.key for choice in search.result.wins] if search else []
    wanted = [
        HeldOutScore(names[each], each, found.question.settings, from_search=each in winners)
        for each in dict.fromkeys((key, BASELINE))
        if each in names
    ]
    if key not in names or not opened.comparisons.held_out(opened.project, wanted[0]):
        raise InputError("These scores can be opened once a run on the present data has ended. Wait, or press Run.")
    opened.project = with_held_out(opened.project, wanted, list(opened.file_table().frame.columns))
    space.add(opened)
    shell.go_to("threshold")


def open_searched(space: Workspace, opened: OpenProject, key: str) -> None:
    """A search has not scored every row, so the method joins the comparison first."""
    keys = opened.comparisons.method_keys(comparison_question(opened.project))
    if key != BASELINE and key not in keys:
        opened.set("comparison.methods", (*keys, key))
    if not opened.comparisons.answer(opened.project):
        opened.comparisons.start(opened.project, startup.workers)
    space.views[f"to open-{opened.key}"] = key


def open_when_ready(space: Workspace, opened: OpenProject, is_running: bool) -> None:
    if f"to open-{opened.key}" not in space.views:
        return
    if is_running:
        text.caption("The method is being fitted to score every row. It will then open in Threshold.")
        return
    key = space.views.pop(f"to open-{opened.key}")
    answer = opened.comparisons.answer(opened.project)
    if answer and any(result.key == key for result in answer.result.fitted):
        open_in_threshold(space, opened, answer, key)
