"""What was found in a second file by looking at all its columns, and so cannot be found again in the saved ones."""

import pandas as pd

from rarity_core.data.limits import unless_refused
from rarity_core.project.description import Project
from rarity_core.project.edits import with_value
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data import second_file, testing
from rarity_core.project.other_data.trying import second_analysis


def with_stated_count(opened: OpenProject) -> Project:
    """A column of counts that was only recognised becomes a choice."""
    project = opened.project
    second = project.second_file
    assert second
    table = second_file.second_table(project, opened.second_data_file())
    count = second_file.second_count(second, project.columns, table)
    if count in (None, second_file.heading_for(second, project.columns, table, project.columns.count)):
        return project
    return with_value(project, "second_file.count", count)


def found_group(opened: OpenProject) -> list[str]:
    """The column of IDs that repeat in the second file, if that was recognised and is no choice."""
    with unless_refused():  # the test cannot be made yet
        analysis, _ = second_analysis(opened, opened.analysis().roles)
        return [analysis.roles.group] if analysis.roles.group else []
    return []


def shared_rows(opened: OpenProject) -> pd.DataFrame:
    """The row numbers, `first` and `second`, of the cases that both files hold."""
    file = opened.second_data_file()
    second = second_file.second_table(opened.project, file)
    return testing.rows_in_both(opened.project, file, opened.file_table(), second).astype("int64")
