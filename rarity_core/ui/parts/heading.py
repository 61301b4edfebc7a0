"""The line that says which project a page shows, with the ways to save it and to change it."""

import re
from collections.abc import Callable
from pathlib import PurePath

import streamlit as st

from rarity_core.data.rows import RowChoices
from rarity_core.data.table import Table
from rarity_core.messages import counted
from rarity_core.project.open_project import OpenProject
from rarity_core.project.storage.file import SUFFIX, project_bytes
from rarity_core.project.storage.held_data import held_text
from rarity_core.results.room import check_room_once
from rarity_core.ui import shell
from rarity_core.ui.data.confirming import unconfirmed
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.session.browser_tab import workspace
from rarity_core.ui.session.workspace import has_comparison, has_scores


def all_columns_key(opened: OpenProject) -> str:
    """The tick box on the Report page acts on every page's button, but only for its own project."""
    return f"all columns-{opened.key}"


def save_button(opened: OpenProject, with_data: bool = True) -> str:
    """It returns the sentences on the data that the file holds."""
    source = opened.project.source
    stem = re.sub(r"[^\w -]", "_", source.sample or PurePath(source.name).stem) or "project"
    all_columns = workspace().views.get(all_columns_key(opened), False)
    held = held_text(opened, with_data, all_columns)
    hint = f"One file with your choices and finished comparisons, to open on the Data page. {text.label(held)}"
    widgets.download("Save project", stem + SUFFIX, lambda: project_bytes(opened, with_data, all_columns), hint=hint)
    return held


def _buttons(opened: OpenProject, has_part: Callable[[OpenProject], bool], offers_saving: bool) -> None:
    space = workspace()
    is_sample = opened.project.source.sample is not None
    if offers_saving and opened.has_own_data and not opened.is_large:
        save_button(opened)
    own = space.latest(lambda each: has_part(each) and each.project.source.sample is None)
    if is_sample and own:
        st.button("Back to my data", on_click=space.switch_to, args=(own,))
    elif st.button("Use your own data" if is_sample else "Change data or columns"):
        space.edit_columns_of(opened)
        space.views["wants features"] = has_part is has_comparison
        space.views.pop(f"use-{space.draft().opened.key}", None)
        shell.go_to("data")


def _chosen_rows(rows: RowChoices, table: Table) -> str:
    remarks = [condition.text(table) for condition in rows.where]
    if rows.test_where:
        remarks.append("without the test rows")
    return "".join(f", {remark}" for remark in remarks)


def _counted_rows(opened: OpenProject) -> str:
    project = opened.project
    table = opened.table()
    remarks = []
    if project.columns.count and not project.source.classes:
        remarks.append(f"counted by the column {project.columns.count}")
    if project.columns.weight:
        remarks.append(f"weighted by {table.title(project.columns.weight)}")
    if project.columns.audit:
        remarks.append("with the audit weighted up")
    if readers := opened.ranking().scores.readers:
        return f", rated by {len(readers):,} readers{_chosen_rows(project.rows, table)}"
    if project.columns.group:
        remarks.append(f"{'one for each' if project.per_group else 'grouped by'} {table.title(project.columns.group)}")
    if opened.analysis().data.has_repeats:
        remarks.append("each case counted once")
    follow_up = opened.analysis().data.follow_up
    by = f" {follow_up.by}" if follow_up else ""
    return by + "".join(f", {remark}" for remark in remarks) + _chosen_rows(project.rows, table)


def _title_of_classes(opened: OpenProject) -> None:
    rows = opened.class_rows()
    label = opened.table().title(opened.analysis().roles.label)
    about = f"{len(rows.names)} {'stages' if rows.are_stages else 'classes'} of {label}"
    text.study_title(opened.project.source, f"{about} ({rows.sizes.sum():,.0f} cases{_counted_rows(opened)})")


def _title_of_one_class(opened: OpenProject) -> None:
    data = opened.analysis().data
    ranking = opened.ranking()
    positives, size = ranking.sweep.positives, ranking.sweep.positives + ranking.sweep.negatives
    if followed := ranking.scores.followed:  # the events that were seen, without censoring weights
        mass = followed.cohort.mass
        positives, size = float(mass[followed.cohort.is_case].sum()), float(mass.sum())
    label = data.table.title(data.roles.label)
    text.data_title(opened.project.source, data.labels, positives, size, _counted_rows(opened), label)


def _title_of_labels(opened: OpenProject) -> None:
    whole = opened.whole_analysis()
    positive = " or ".join(dict.fromkeys(each.data.labels.positive for each in whole.of_labels))
    about = f"{counted(len(whole.roles.label_scores), 'label')}, positive: {positive}"
    text.study_title(opened.project.source, f"{about} ({counted(len(whole.frame), 'row')}{_counted_rows(opened)})")


def show_scored_heading(opened: OpenProject, offers_saving: bool = True, of_all_labels: bool = False) -> None:
    st.session_state.pop("back-to-lesson", None)
    check_room_once(opened.whole_analysis(), "Drawing the curves")  # every page of scores starts here
    show_title = _title_of_classes if opened.analysis().classes else _title_of_one_class
    if of_all_labels and opened.project.columns.label_scores:
        show_title = _title_of_labels
    with st.container(horizontal=True, vertical_alignment="center"):
        show_title(opened)
        _buttons(opened, has_scores, offers_saving)
    text.notes(unconfirmed(workspace(), opened))


def show_compared_heading(
    opened: OpenProject, offers_saving: bool = True, extra: Callable[[], object] | None = None
) -> None:
    data = opened.dataset()
    with st.container(horizontal=True, vertical_alignment="center"):
        rows = _chosen_rows(opened.project.rows, opened.file_table())
        text.data_title(opened.project.source, data.labels, data.positives, len(data.y), rows)
        if extra:
            extra()
        _buttons(opened, has_comparison, offers_saving)
    text.notes(unconfirmed(workspace(), opened))
