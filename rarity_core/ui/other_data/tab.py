"""The Validate page's "Test on other data": another file, with or without labels, or rows that are held out."""

from functools import partial
from typing import Any

import streamlit as st

from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.data.limits import unless_refused
from rarity_core.data.table import Table
from rarity_core.deployment.second_file import choices_for, without_waived_filters
from rarity_core.messages import InputError, quoted
from rarity_core.project.data_file import ExtractedFile
from rarity_core.project.doubts import give_answer
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.next_file import frozen_on
from rarity_core.project.other_data.second_doubts import for_second, require_answers_to_apply
from rarity_core.project.other_data.trying import is_second_unlabelled, with_second_file
from rarity_core.project.tables.in_use import columns_in_use
from rarity_core.ui import shell
from rarity_core.ui.other_data import second_file
from rarity_core.ui.other_data.decisions import show_decisions
from rarity_core.ui.other_data.export import offer_export, rule_in_view
from rarity_core.ui.other_data.limits import has_demands, show_limits
from rarity_core.ui.other_data.test_rows import show_test_rows
from rarity_core.ui.other_data.tested import show_tested
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.doubts import ask
from rarity_core.ui.session.browser_tab import workspace
from rarity_core.ui.session.workspace import Workspace

TITLE = "Test on other data"
_VIEW = "test on"
_LIMITS = "Pass or fail: check it against limits"
_FILE = "Another file"
_ROWS = "Rows of this file"


def _show_decisions(opened: OpenProject, table: Table, is_answer: bool) -> None:
    project = opened.project
    file = opened.second_data_file()
    if isinstance(file, ExtractedFile):
        text.caption(f"The project holds only some columns of {quoted(table.name)}. Upload it again for its decisions.")
        return
    rule = without_waived_filters(rule_in_view(opened), project)
    try:
        show_decisions(rule, table.name, file, choices_for(rule, project, table), opened.cache, is_answer)
    except OpenDoubtsError as error:
        ask([for_second(doubt, table, project) for doubt in error.doubts], partial(give_answer, opened))


def _show_unlabelled(opened: OpenProject, table: Table) -> None:
    rule = rule_in_view(opened)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        second_file.match_columns(opened, table, rule.columns)
    second_file.require_columns(opened, table, (*rule.score_columns, *rule.decision.columns))
    second_file.match_names(opened, table, rule)
    require_answers_to_apply(opened.project, table, opened.file_table(), rule.score_columns)
    _show_decisions(opened, table, is_answer=True)
    text.plain("No labels were found, so the rule is not tested. If the file has them under another name, choose it.")
    second_file.match_columns(opened, table, [opened.project.columns.label])


def _show_labelled(opened: OpenProject, table: Table) -> None:
    project = opened.project
    rule = rule_in_view(opened)
    idle = {project.columns.count, *(condition.column for condition in project.rows.test_where)}
    others = [name for name in columns_in_use(project) if name not in idle and not project.source.classes]
    boxes = st.container(horizontal=True, vertical_alignment="bottom", key="matching")
    with boxes:
        second_file.match_columns(opened, table, [project.columns.label, *rule.columns, *others])
    second_file.require_columns(opened, table, (*rule.score_columns, *rule.decision.columns))
    try:
        with boxes:
            second_file.match_classes(opened, table)
        second_file.match_names(opened, table, rule)
        result = with_second_file(opened, opened.whole_evaluation())
    except OpenDoubtsError:
        raise
    except InputError as error:  # rows that cannot test the rule can still be given decisions
        text.error(f"The rule cannot be tested on {quoted(table.name)}. {error}")
        with unless_refused():
            _show_decisions(opened, table, is_answer=False)
        return

    def at_work() -> None:
        assert result.test
        try:
            _show_decisions(opened, table, is_answer=False)
        except InputError as error:
            text.caption(f"Its rows cannot be given decisions. {error}")
        show = partial(show_limits, opened, rule, result.test)
        widgets.folded(_LIMITS, show, is_open=has_demands(project.checks, rule))

    # A verdict leads if the limits came before the file. It does not jump while the first ones are typed.
    key = f"verdict first-{opened.key}-{second_file.second_of(opened).source.digest}"
    show_tested(opened, result, at_work, workspace().views.setdefault(key, has_demands(project.checks, rule)))


def _show_rows(opened: OpenProject, table: Table) -> None:
    column = opened.ranking().column
    if held_out := next((each for each in opened.project.held_out if each.name == column), None):
        from rarity_core.ui.other_data.model import show_scored_rows  # loads scikit-learn

        found = opened.comparisons.open_scores(opened.project).source_of(held_out)
        assert found
        show_scored_rows(opened, table, found, found.result.fitted_by_key[held_out.method])
    elif is_second_unlabelled(opened):
        _show_unlabelled(opened, table)
    else:
        _show_labelled(opened, table)


def _offer_own_check(opened: OpenProject) -> None:
    """Where the rule came frozen from other data, the project's own file is a test of it."""
    project = opened.project
    origin = frozen_on(opened)
    if not (origin and project.frozen) or project.rows.test_where or project.source.join or project.source.classes:
        return
    text.subject(project.source.name, f"is already a test of the rule, which is frozen from {quoted(origin)}.")
    widgets.folded(_LIMITS, lambda: show_limits(opened, rule_in_view(opened), opened.whole_evaluation()), is_open=True)


def show_other_data(opened: OpenProject) -> None:
    alignment: Any = "bottom" if opened.project.rows.test_where else "center"  # its boxes have labels above them
    with st.container(horizontal=True, vertical_alignment=alignment, key="test-source"):
        view = widgets.segments(_VIEW, [_FILE, _ROWS], _ROWS if opened.project.rows.test_where else _FILE)
        line = st.container(key="test-line")
        offer_export(opened)
    if view == _ROWS:
        show_test_rows(opened, line)
        return
    if opened.project.second_file is None:
        _offer_own_check(opened)
        text.plain(
            "Upload next month's file, another centre's, or new rows. The threshold and any model stay frozen. Each "
            "row gets its decision, and if the file has labels the rule is tested on them."
        )
    second_file.show_file(opened, "A file with the same score", partial(_show_rows, opened), line)


def go_to_other_file(space: Workspace, opened: OpenProject) -> None:
    space.add(opened)
    space.views.update({"validate": TITLE, _VIEW: _FILE})
    shell.go_to("validate")
