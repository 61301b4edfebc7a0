"""Take the analysis away."""

import streamlit as st

from rarity_core.messages import Note
from rarity_core.report import tables
from rarity_core.report.contents import report_of
from rarity_core.report.methods_text import origin_text
from rarity_core.report.page import render
from rarity_core.ui import exports, shell, text, widgets
from rarity_core.ui.browser_tab import workspace
from rarity_core.ui.heading import show_compared_heading, show_scored_heading
from rarity_core.ui.reporting import choose_parts, choose_project, show_saving
from rarity_core.ui.workspace import has_scores

shell.guard()
heading = st.container()
left, right = st.columns(2, gap="large")
with left:
    opened = choose_project(workspace())
    choose_parts(opened)
    report = report_of(opened)
    if not report.is_empty:
        widgets.download("Download the report", "report.html", lambda: render(report).encode(), primary=True)
        draggable = " Its threshold can be dragged." if report.evaluation else ""
        text.caption(f"One HTML file that works offline and prints.{draggable} It holds none of your rows.")
    if report.evaluation:
        st.subheader("Tables and figures", anchor=False)
        exports.show_tables(report)
        exports.show_figures(opened, report.evaluation)
    show_saving(opened)

with heading:
    if has_scores(opened):
        show_scored_heading(opened, offers_saving=False)
    else:
        show_compared_heading(opened, offers_saving=False)

if result := report.evaluation:
    with heading:
        text.answer(f"Rule: {result.scores[0].rule}.", origin_text(result))
        text.notes(note for note in result.notes if note.code in ("auc_below_half", "test_left_out", "data_differ"))
        text.notes((note for note in result.notes if note.code == "limits_unmet"), most=1)
    with right:
        text.results(tables.contingency_table(result, result.scores[0]))
        text.results(tables.estimate_table(result, (*tables.MAIN_METRICS, "auc")).iloc[:, :2])
elif report.comparison:
    from rarity_core.comparison.one_answer import answer_of  # these load scikit-learn
    from rarity_core.report.comparison_tables import summary_table

    verdict = answer_of(report.comparison, report.judge, report.search)
    with heading:
        text.answer(verdict.headline, verdict.reason, verdict.more)
        text.notes(note for note in report.comparison.notes if note.code == "cancelled")
    with right:
        text.results(summary_table(report.comparison))
elif report.search:
    with heading:
        text.answer(report.search.verdict.headline, report.search.verdict.detail)
else:
    with heading:
        text.answer("There is nothing to report yet.", "Choose a part below, or let a comparison finish.")
with heading:
    text.notes(Note("left_out", sentence) for sentence in report.left_out)

if not report.is_empty:
    st.subheader("Methods, as they were run", anchor=False)
    text.plain("\n\n".join(report.methods))
    st.code("\n".join(report.commands), None, wrap_lines=True)
