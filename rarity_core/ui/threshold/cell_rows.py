"""The rows behind one cell of the contingency table."""

import streamlit as st

from rarity_core.evaluation.analysis import CELLS
from rarity_core.live.cell_text import cell_text, leading_columns
from rarity_core.project.open_project import OpenProject
from rarity_core.report.row_files import file_of_rows
from rarity_core.ui.parts import downloads, text

MOST_LISTED = 5_000


def show_cell_rows(opened: OpenProject, cell: str) -> None:
    analysis = opened.analysis()
    ranking = opened.ranking()
    cut = opened.point().cut

    @st.dialog(CELLS[cell].capitalize(), width="large")
    def dialog() -> None:
        rows = ranking.cell_rows(cut, cell)
        text.plain(cell_text(analysis, ranking, cut, cell))
        if len(rows):
            first = leading_columns(analysis, ranking)
            listed = analysis.frame.iloc[rows[:MOST_LISTED]]
            text.table(listed[first + [name for name in listed.columns if name not in first]], numbered=True)
            more = f" The first {MOST_LISTED:,} are listed." if len(rows) > MOST_LISTED else ""
            text.caption(f"Nearest the threshold first.{more} The Report page has all flagged rows in one file.")
            downloads.offer_rows("These rows", cell, file_of_rows(analysis.data.table, rows))

    dialog()
