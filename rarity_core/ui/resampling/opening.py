"""Taking a method's held-out scores to the Threshold page."""

from rarity_core import startup
from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.messages import InputError
from rarity_core.methods.catalogue import BASELINE
from rarity_core.project.edits import with_held_out
from rarity_core.project.fits.finished import Finished
from rarity_core.project.fits.recipe import comparison_recipe
from rarity_core.project.open_project import OpenProject
from rarity_core.ui import shell
from rarity_core.ui.resampling.progress import wait_for
from rarity_core.ui.session.workspace import Workspace, has_scores


def open_in_threshold(space: Workspace, opened: OpenProject, found: Finished[FittedMethods], key: str) -> None:
    """With the untreated model's scores beside the method's."""
    results = found.result.fitted_by_key
    keys = [each for each in dict.fromkeys((key, BASELINE)) if each in results]
    wanted = [opened.comparisons.open_scores(opened.project).to_open(found.recipe, results[each]) for each in keys]
    if key not in results or not opened.comparisons.open_scores(opened.project).source_of(wanted[0]):
        raise InputError("These scores can be opened once a run on the present data has ended. Wait, or press Run.")
    has_rule = has_scores(opened)
    opened.project = with_held_out(opened.project, wanted, list(opened.file_table().frame.columns))
    if not has_rule:
        opened.choose_opening_rule()
    space.add(opened)
    shell.go_to("threshold")


def open_searched(space: Workspace, opened: OpenProject, key: str) -> None:
    """A search has not scored every row, so the method joins the comparison first."""
    keys = opened.comparisons.method_keys(comparison_recipe(opened.project))
    if key != BASELINE and key not in keys:
        opened.set("comparison.methods", (*keys, key))
    answer = opened.comparisons.answer(opened.project)
    if not answer or key not in answer.result.fitted_by_key:
        opened.comparisons.start(opened.project, startup.workers)
    space.views[f"to open-{opened.key}"] = key


def open_when_ready(space: Workspace, opened: OpenProject) -> None:
    view = f"to open-{opened.key}"
    if view not in space.views:
        return
    if job := opened.comparisons.job("comparison"):
        wait_for(job, "opening", "Scoring every row, to open the method in Threshold")
    key = space.views.pop(view)
    answer = opened.comparisons.answer(opened.project)
    if answer and key in answer.result.fitted_by_key:
        open_in_threshold(space, opened, answer, key)
