"""Trying an open project's thresholds on its test rows or its second file, with the results cached in it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.data.limits import NoMemoryError
from rarity_core.data.scores import Roles
from rarity_core.evaluation.analysis import Ranking
from rarity_core.inference.thresholds.operating_point import OperatingPoint
from rarity_core.messages import InputError, Note, quoted
from rarity_core.project.description import MAX_SCORES
from rarity_core.project.other_data import second_file, seen, testing
from rarity_core.results.evaluation import Evaluation, Exposure

if TYPE_CHECKING:
    from rarity_core.project.open_project import OpenProject


def has_test(opened: "OpenProject") -> bool:
    return bool(opened.project.rows.test_where or (opened.project.second_file and not is_second_unlabelled(opened)))


def is_second_unlabelled(opened: "OpenProject") -> bool:
    """Whether the second file can only be given decisions, since its label is absent or empty."""
    project = opened.project
    assert project.second_file
    try:
        table = second_file.second_table(project, opened.second_data_file())
    except NoMemoryError:
        raise
    except InputError:
        return False
    label = second_file.heading_for(project.second_file, project.columns, table, project.columns.label)
    return label is None or bool(table.column(label).isna().all())


def with_its_test(opened: "OpenProject", result: Evaluation) -> Evaluation:
    """`result`, with its thresholds tried on the test rows or, if there are none, on the second file."""
    project = opened.project
    prepared = opened.prepared()
    if prepared.test is None:
        return with_second_file(opened, result)
    roles = result.analysis.roles
    key = (prepared, roles, project.new_groups_only, project.as_is)
    tested = opened.cache("test", key, lambda: testing.of_test_rows(project, prepared, roles), keep=2)
    exposures = [
        (score.column, exposure_of_test_rows(opened, ranking, score.point)) for ranking, score in result.ranked
    ]
    if result.classes:  # it is not recorded which rows were in view when they were set by hand
        exposures = [(result.scores[0].column, "unknown" if result.classes.choice.chosen_here else None)]
    return seen.with_exposures(testing.with_test(result, tested), exposures)


def exposure_of_test_rows(opened: "OpenProject", ranking: Ranking, point: OperatingPoint) -> Exposure | None:
    """A rule or a guarantee finds its threshold anew, on the other rows alone."""
    decision = opened.project.decision
    saved = decision.saved_cutoff(ranking)
    if saved is None or not point.is_set_by_hand:
        return None
    if decision.test_seen:
        return "all"
    asked = (opened.all_rows(), opened.project.rows, saved.seen or (seen.Seen(),))
    return opened.cache("exposure", asked, lambda: seen.exposure_of(*asked), keep=MAX_SCORES)


def with_any_test(opened: "OpenProject", result: Evaluation) -> Evaluation:
    """With its test if there is one that works. The Validate page says why one does not."""
    try:
        return with_its_test(opened, result) if has_test(opened) else result
    except NoMemoryError:
        raise
    except InputError:
        return result


def with_reported_test(opened: "OpenProject", result: Evaluation) -> Evaluation:
    """With its test if there is one. A second file that cannot be tested is left out, with a note."""
    if not has_test(opened):
        return result
    if opened.project.rows.test_where:
        return with_its_test(opened, result)
    try:
        return with_its_test(opened, result)
    except OpenDoubtsError:
        raise
    except NoMemoryError:
        raise
    except InputError as error:
        assert opened.project.second_file
        text = f"The test on {quoted(opened.project.second_file.source.name)} is left out. {error}"
        return replace(result, notes=(*result.notes, Note("test_left_out", text)))


def second_analysis(opened: "OpenProject", roles: Roles) -> testing.Tested:
    """`roles` are the first file's."""
    project = opened.project
    file = opened.second_data_file()
    prepared = opened.prepared()

    def tested() -> testing.Tested:
        return testing.of_second_file(project, file, opened.file_table(), prepared, roles)

    key = (prepared, project.second_file, roles, project.new_groups_only, project.as_is)
    return opened.cache("second analysis", key, tested, keep=2)


def with_second_file(opened: "OpenProject", result: Evaluation) -> Evaluation:
    assert opened.project.second_file
    mapping = opened.project.second_file.mapping(opened.project.columns)
    tested = second_analysis(opened, result.analysis.roles)
    second = seen.Seen.of_second(opened.project.second_file.source.digest, tested[0].data.table)
    exposures = []
    for ranking, score in result.ranked:
        saved = opened.project.decision.saved_cutoff(ranking)
        if saved and score.point.is_set_by_hand and not result.classes:
            exposures.append((score.column, seen.exposure_of_second(second, saved.seen)))
    return seen.with_exposures(testing.with_test(result, tested, mapping), exposures)
