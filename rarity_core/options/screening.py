"""`rarity markers` and `screen_markers`: from their options to the screen."""

from dataclasses import replace

from rarity_core.data.labels import labels_of
from rarity_core.options.applying import answer_doubts, apply_options, apply_step
from rarity_core.options.option import Given, Step
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.trying import with_any_test
from rarity_core.project.screening import with_screen
from rarity_core.results.screened import MarkerScreen


def screened(opened: OpenProject, given: Given) -> MarkerScreen:
    """A score is opened only for a panel, or for a project that is to be saved."""
    opened.project = with_screen(opened.project, opened.file_table())
    if "pick" in given or "save" in given:
        apply_options(opened, "evaluate", given)
    else:
        apply_step(opened, "evaluate", given, Step.CHOOSE)
        answer_doubts(opened, is_training=False)
    project = opened.project
    screen = opened.screen()
    table = opened.chosen_rows()
    labels = labels_of(table, project.columns.label, project.columns.positive)
    notes = (*table.notes, *labels.notes, *screen.markers.notes)
    evaluation = replace(with_any_test(opened, opened.evaluation()), project=project) if "pick" in given else None
    return MarkerScreen(labels.positive, notes, screen, project.decision.intervals, evaluation)
