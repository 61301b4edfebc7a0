"""Every cut-off as a chart and a table, in which choosing a row sets the threshold."""

import streamlit as st

from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.live.charts.curves import cutoffs_chart
from rarity_core.project.open_project import OpenProject
from rarity_core.report import tables
from rarity_core.report.sections.markers import cutoff_section, level_section
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import downloads, text, widgets
from rarity_core.ui.parts.live_chart import at_threshold, can_be_live, show_live_chart
from rarity_core.ui.parts.sections import offer_for_report, show_section

INTERVALS = "With intervals, for a paper"
_ROWS_IN_VIEW = 10
_ROW_HEIGHT = 32


def _answer(result: Evaluation) -> str:
    score = result.scores[0]
    if score.threshold is None:
        return "Nothing is flagged now."
    keys = ("ppv", "sensitivity") if result.request.job == "queue" else ("sensitivity", "specificity")
    first, second = (
        f"{tables.phrase_of(key, result)} {tables.estimate_text(key, score.metrics[key], result)}" for key in keys
    )
    prevalence = result.request.assumptions.prevalence
    where = f"At {100 * prevalence:g}% prevalence" if prevalence and "ppv" in keys else "In these data"
    return f"{where}, {score.rule} has {first} and {second}."


def _show_intervals(opened: OpenProject) -> None:
    result = opened.evaluation_of_first(lists_cutoffs=True)
    ranking, score = result.ranked[0]
    section = cutoff_section(result)
    thresholds = [row.threshold for row in score.cutoffs]
    in_use = ranking.sweep.threshold(ranking.sweep.row_at(score.threshold))
    table = section.tables[0].set_axis(["Cut-off", *section.tables[0].columns[1:]], axis=1)
    table.insert(1, "In use", ["✓" if threshold == in_use else "" for threshold in thresholds])
    key = f"cutoffs-{opened.key}-{ranking.column}-{ranking.scores.lower}"

    def choose() -> None:
        for row, _ in st.session_state[key].selection.cells:
            opened.set_cutoff(Cutoff(thresholds[row]))

    with st.container(horizontal=True, vertical_alignment="center"):
        offer_for_report(opened, "with_cutoffs")
        downloads.offer_csv("This table", "cutoffs.csv", section.tables[0])
    height = _ROW_HEIGHT * (min(len(table), _ROWS_IN_VIEW) + 1) + 3
    at_threshold("cutoffs").dataframe(
        table,
        hide_index=True,
        key=key,
        on_select=choose,
        selection_mode="single-cell",
        height=height,
        row_height=_ROW_HEIGHT,
    )
    text.caption(section.caption)


def show_cutoffs(opened: OpenProject) -> None:
    result = opened.evaluation_of_first()
    has_levels = bool(result.scores[0].levels)
    with at_threshold("answer"):
        text.answer(_answer(result), "Choose a row to use its cut-off.")
    if can_be_live(opened):
        with st.container(key="few-cutoffs" if has_levels else "many-cutoffs"):
            show_live_chart(opened, "cutoffs", cutoffs_chart(result.request.figures), figures=(), has_box=False)
    else:
        _show_intervals(opened)
    if has_levels:
        levels = level_section(result)
        st.subheader(levels.title, anchor=False)
        with st.container(width=720):
            show_section(result, levels)
    if can_be_live(opened):
        widgets.folded(INTERVALS, lambda: _show_intervals(opened))
