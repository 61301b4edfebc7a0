"""The Threshold page for many classes or for stages: the live table, and the rows behind one of its cells."""

from dataclasses import replace
from typing import Any

import streamlit as st

from rarity_core.evaluation.classes.deciders import ABSTAINED
from rarity_core.evaluation.classes.table import rows_in_cell
from rarity_core.evaluation.metric import total_text
from rarity_core.live.classes.payload import payload
from rarity_core.live.study_view import StudyView
from rarity_core.messages import counted, quoted
from rarity_core.project.open_project import OpenProject
from rarity_core.report.row_files import file_of_rows
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui import shell
from rarity_core.ui.other_data.export import offer_export
from rarity_core.ui.parts import downloads, text
from rarity_core.ui.parts.working import quietly
from rarity_core.ui.session.workspace import Workspace
from rarity_core.ui.threshold.cell_rows import MOST_LISTED
from rarity_core.ui.threshold.study import show_study


def _show_rows(opened: OpenProject, true: int, decided: int) -> None:
    """The column after the last class is that of no decision."""
    analysis = opened.analysis()
    used = opened.class_rows()
    classes = opened.evaluation().classes
    assert classes
    is_decided = decided < len(used.names)

    @st.dialog("The rows of this cell", width="large", on_dismiss="rerun")
    def dialog() -> None:
        rows = rows_in_cell(used, classes.decider.decide(used.values), true, decided if is_decided else ABSTAINED)
        size = counted(len(rows), "row")
        if classes.counts[true, decided] != len(rows):
            size += f", which stand for {total_text(classes.counts[true, decided])} cases"
        fate = f"decided as {quoted(used.names[decided])}" if is_decided else "with no decision"
        text.plain(f"{size}: truly {quoted(used.names[true])}, and {fate}.")
        if not len(rows):
            return
        own = used.columns if used.are_stages else (used.columns[true], *used.columns[decided : decided + 1])
        listed = analysis.frame.iloc[rows[:MOST_LISTED]]
        text.table(listed[list(dict.fromkeys((analysis.roles.label, *own, *listed.columns)))], numbered=True)
        cut = f" The first {MOST_LISTED:,} are listed." if len(rows) > MOST_LISTED else ""
        text.caption(f"Highest score first.{cut}")
        downloads.offer_rows("These rows", "cell", file_of_rows(analysis.data.table, rows))

    dialog()


def _payload_at_once(result: Evaluation, offline: bool) -> dict[str, Any]:
    assert result.classes
    return payload(result, offline, with_expected=not result.classes.awaits_folds)


def show_classes(space: Workspace, opened: OpenProject, view: StudyView) -> None:
    """The view is answered first. The figures for new cases follow, while its sliders are free."""
    message = show_study(space, opened, replace(view, payload=_payload_at_once))
    classes = opened.evaluation().classes
    assert classes
    with st.container(horizontal=True, vertical_alignment="center", key="expectation"):
        text.plain(classes.rule_text)
        offer_export(opened)
        if st.button("Validate it", icon=":material/arrow_forward:", icon_position="right"):
            shell.go_to("validate")
    if "cell" in message:
        _show_rows(opened, *message["cell"])
    elif classes.awaits_folds:
        with quietly():
            _ = classes.expected
        st.rerun()
