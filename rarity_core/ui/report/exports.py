"""The Report page's downloads."""

from dataclasses import replace

import streamlit as st

from rarity_core.live.of_result import can_move_horizon
from rarity_core.project.open_project import OpenProject
from rarity_core.report import row_files, tables
from rarity_core.report.contents import Report
from rarity_core.report.page import render
from rarity_core.report.word import word_bytes
from rarity_core.report.workbook import workbook_bytes
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import downloads, text, widgets


def _held_text(result: Evaluation, with_times: bool) -> str:
    """What the HTML report holds of the user's rows."""
    if result.analysis.roles.class_scores:
        return "The report holds the counts at each stop of a slider. A count of 1 is a single case."
    known = "class and amount" if result.analysis.roles.amount else "class"
    if with_times and can_move_horizon(result):
        known = "follow-up time and outcome"
    elif result.analysis.data.follow_up:
        known += " and their censoring weight, which hints at the time of an event"
    return f"The report holds each score's values with their {known}, so a single case can be read from it."


def show_reports(opened: OpenProject, outline: Report) -> None:
    report = replace(outline, is_outline=False)  # its sections are made on the click
    hint = "One HTML file that works offline."
    with st.container(horizontal=True):
        widgets.download("Download the report", "report.html", lambda: render(report).encode(), primary=True, hint=hint)
        widgets.download("Word file", "manuscript.docx", lambda: word_bytes(report), hint="For a manuscript.")
        if report.evaluation:
            widgets.download("Tables (XLSX)", "tables.xlsx", lambda: workbook_bytes(report))
    if report.evaluation:
        if can_move_horizon(report.evaluation):
            label = "Let readers drag the horizon. This adds each patient's follow-up time"
            st.checkbox(label, **widgets.editing(opened, "report.with_times"))
        held = _held_text(report.evaluation, report.settings.with_times)
        text.caption(f"{held} The other two files list no cases.")
    else:
        text.caption("Both files hold each method's results, and list no cases.")


def show_csv_files(result: Evaluation) -> None:
    if result.classes:
        with st.container(horizontal=True):
            downloads.offer_csv("Estimates", "estimates.csv", result.table())
            downloads.offer_rows("Rows and decisions", "decisions", row_files.decision_file(result))
        text.caption("The file of rows holds all of your columns, including any names and IDs.")
        return
    as_one = ", as one threshold for all segments" if result.scores[0].point.is_by_segment else ""
    with st.container(horizontal=True):
        downloads.offer_csv("Estimates", "estimates.csv", tables.estimate_table(result))
        if result.scores[0].segments:
            downloads.offer_csv("Segments", "segments.csv", result.segments())
        downloads.offer_rows("Every threshold", "thresholds", row_files.threshold_file(result))
        downloads.offer_rows("Flagged rows", "flagged", row_files.flagged_file(result))
        downloads.offer_rows("Rows and decisions", "decisions", row_files.decision_file(result))
    text.caption(
        f'"Every threshold" holds every value of the score{as_one}. The two files of rows hold all of your columns, '
        "including any names and IDs."
    )
