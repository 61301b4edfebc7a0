"""The rows behind one cell of the table of classes."""

import streamlit as st

from rarity_core.evaluation.classes.deciders import ABSTAINED
from rarity_core.evaluation.classes.table import rows_in_cell
from rarity_core.evaluation.metric import total_text
from rarity_core.messages import counted, quoted
from rarity_core.project.open_project import OpenProject
from rarity_core.report.row_files import file_of_rows
from rarity_core.ui.parts import downloads, text
from rarity_core.ui.threshold.cell_rows import MOST_LISTED


def show_class_rows(opened: OpenProject, true: int, decided: int) -> None:
    """The column after the last class is that of no decision."""
    analysis = opened.analysis()
    used = opened.class_rows()
    classes = opened.evaluation().classes
    assert classes
    is_decided = decided < len(used.names)

    @st.dialog("The rows of this cell", width="large")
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
