"""The Report page's downloads."""

import streamlit as st

from rarity_core.inference.results import Evaluation
from rarity_core.report import tables
from rarity_core.report.contents import Report
from rarity_core.report.page import render
from rarity_core.report.spreadsheet import csv_bytes
from rarity_core.report.word import word_bytes
from rarity_core.report.workbook import workbook_bytes
from rarity_core.ui import text, widgets


def show_reports(report: Report) -> None:
    with st.container(horizontal=True):
        widgets.download("Download the report", "report.html", lambda: render(report).encode(), primary=True)
        if report.evaluation:
            widgets.download("Word file", "manuscript.docx", lambda: word_bytes(report))
            widgets.download("Tables (XLSX)", "tables.xlsx", lambda: workbook_bytes(report))
    if report.evaluation:
        text.caption(
            "The report is one HTML file that works offline, and its threshold can be dragged. The Word file has the "
            "methods, results, tables and figures of a manuscript. They hold none of your rows."
        )
    else:
        text.caption("One HTML file that works offline and prints. It holds none of your rows.")


def show_csv_files(result: Evaluation) -> None:
    with st.container(horizontal=True):
        widgets.download("Estimates (CSV)", "estimates.csv", lambda: csv_bytes(tables.estimate_table(result)))
        widgets.download("Every threshold (CSV)", "thresholds.csv", lambda: csv_bytes(tables.threshold_table(result)))
        widgets.download("Flagged rows (CSV)", "flagged.csv", lambda: csv_bytes(tables.flagged_table(result)))
        widgets.download("Rows and decisions (CSV)", "decisions.csv", lambda: csv_bytes(tables.decision_table(result)))
