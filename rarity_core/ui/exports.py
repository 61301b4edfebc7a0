"""The Report page's single tables and figures."""

import plotly.graph_objects as go
import streamlit as st

from rarity_core.figures.curves import FIGURES, by_threshold
from rarity_core.figures.fonts import fonts_for
from rarity_core.figures.still import still
from rarity_core.inference.results import Evaluation
from rarity_core.messages import Note, quoted
from rarity_core.project.open_project import OpenProject
from rarity_core.report import tables
from rarity_core.report.contents import Report, manuscript_tables
from rarity_core.report.spreadsheet import csv_bytes, xlsx_bytes
from rarity_core.ui import text, widgets
from rarity_core.ui.curves import has_probabilities, plotted_metrics

_FIGURE_NAMES = {
    "roc": "ROC curve",
    "log_roc": "ROC curve, logarithmic",
    "precision_recall": "Precision-recall",
    "distributions": "Scores by class",
    "hull": "Convex hull",
    "by_threshold": "Metrics by threshold",
    "cost": "Cost curve",
    "gain": "Gain",
    "lift": "Lift",
}


def show_tables(report: Report) -> None:
    result = report.evaluation
    assert result
    with st.container(horizontal=True):
        widgets.download("For a manuscript (XLSX)", "tables.xlsx", lambda: xlsx_bytes(manuscript_tables(report)))
        widgets.download("Estimates (CSV)", "estimates.csv", lambda: csv_bytes(tables.estimate_table(result)))
        widgets.download("Every threshold (CSV)", "thresholds.csv", lambda: csv_bytes(tables.threshold_table(result)))
        widgets.download("Flagged rows (CSV)", "flagged.csv", lambda: csv_bytes(tables.flagged_table(result)))
        widgets.download("Rows and decisions (CSV)", "decisions.csv", lambda: csv_bytes(tables.decision_table(result)))


def _figure(opened: OpenProject, result: Evaluation, kind: str) -> go.Figure:
    """As the Curves page shows it."""
    if kind == "by_threshold":
        return by_threshold(result, plotted_metrics(opened))
    return FIGURES[kind](result)


def show_figures(opened: OpenProject, result: Evaluation) -> None:
    names = dict(_FIGURE_NAMES)
    if has_probabilities(result):
        names |= {"calibration": "Calibration", "decision": "Decision curve"}
    kind = opened.project.report.figure if opened.project.report.figure in names else "roc"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        keywords = widgets.bound(f"figure-{opened.key}", kind, lambda new: opened.set("report.figure", new))
        st.selectbox("Figure", list(names), format_func=names.__getitem__, width=240, **keywords)
        widgets.download("SVG", f"{kind}.svg", lambda: still(_figure(opened, result, kind), "svg"))
        widgets.download("PNG, 300 dpi", f"{kind}.png", lambda: still(_figure(opened, result, kind), "png"))
    words = (*result.analysis.roles.scores, result.positive, result.analysis.data.labels.negative)
    if missing := fonts_for("".join(words)).missing:
        note = (
            f"No font on the server has the letters {quoted(missing)}, so a PNG shows boxes for them. "
            "Take the SVG, or install a font that has them."
        )
        text.notes([Note("missing_letters", note)])
