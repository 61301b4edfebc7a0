"""The Curves page's first tab: the scores over all thresholds."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from rarity_core.evaluation.curves import hull_rows
from rarity_core.evaluation.metrics import METRICS
from rarity_core.figures.curves import FIGURES, by_threshold
from rarity_core.figures.segments import segment_curves
from rarity_core.live.charts.curves import auc_over_time_chart, risk_over_time_chart
from rarity_core.project.open_project import OpenProject
from rarity_core.report import tables
from rarity_core.report.figure_kinds import OFF_THE_CURVE
from rarity_core.report.prose.statistics import pair_test_text
from rarity_core.report.sections import readers
from rarity_core.report.sections.follow_up import incidence_section, over_time_section
from rarity_core.report.sections.queue import has_money, money_section
from rarity_core.report.sections.screen import ranked_section
from rarity_core.report.sections.section import Section
from rarity_core.report.sections.segments import segment_table
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.leader import auc_answer, lead_in_brief
from rarity_core.ui.curves.kinds import KINDS, Kind, plotted_metrics
from rarity_core.ui.curves.margin import show_margin
from rarity_core.ui.curves.published import show_published
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.live_chart import at_threshold, can_be_live, show_live_chart
from rarity_core.ui.parts.sections import show_figure, show_section

PUBLISHED = "Add published results"
MORE = "Tests and partial AUC"
# These views have an answer of their own. That of the others is which score has the highest AUC.
_SECTIONS: dict[str, Callable[[Evaluation], Section]] = {
    "AUC over time": over_time_section,
    "Risk over time": incidence_section,
    "Readers": readers.reader_section,
    "Net saving": money_section,
}
_AT_THRESHOLD = ("Risk over time", "Net saving")


def _views_of(result: Evaluation) -> list[str]:
    first = result.scores[0]
    has_follow_up = result.analysis.data.follow_up is not None
    has_readers = any(score.readers for score in result.scores)
    offered = {
        "ROC": True,
        "AUC over time": has_follow_up,
        "Risk over time": has_follow_up,
        "Readers": has_readers,
        "Segments": bool(first.segments),
        "Precision-recall": True,
        "By threshold": not first.point.is_by_segment,
        "Net saving": has_money(result),
        "Cost": True,
        "Gain": True,
        "Lift": True,
        "Hull": not has_readers,
        PUBLISHED: True,
    }
    return [view for view, is_offered in offered.items() if is_offered]


def _first_view(result: Evaluation) -> str:
    if result.request.job != "queue":
        return "ROC"
    return "Net saving" if result.request.has_costs else "Precision-recall"


def _show_answer(result: Evaluation, section: Section | None) -> None:
    if section and section.answer:
        text.answer(section.answer.headline, section.answer.detail)
        return
    answer = auc_answer(result)
    brief = lead_in_brief(result)
    if brief is None:
        text.answer(answer.headline, answer.detail)
    else:
        text.answer(answer.headline, brief, [answer.detail])


def _show_still(opened: OpenProject, result: Evaluation, kind: Kind, meaning: str) -> None:
    is_by_threshold = kind.figure == "by_threshold"
    figure = by_threshold(result, plotted_metrics(opened)) if is_by_threshold else FIGURES[kind.figure](result)
    with widgets.chart_beside(figure, kind.figure, f"The curves: {kind.figure.replace('_', ' ')}"):
        if kind.table:
            text.results(kind.table(result))
        if meaning:
            text.plain(meaning)
        if result.scores[0].point.is_by_segment and kind.figure != "cost":
            text.caption(OFF_THE_CURVE)


def _show_live(opened: OpenProject, result: Evaluation, kind: Kind, meaning: str) -> None:
    chart = kind.chart(opened)
    name = result.scores[0].name
    if chart.get("only_active"):
        meaning = f"{meaning} Only {name} is drawn, since the scores have different rows."
    if any(line.get("kind") == "band" for line in chart.get("lines", ())):
        meaning = f"The shaded band is the {result.request.intervals.percent} interval of {name}."
    table = kind.table(result).to_dict("split", index=False) if kind.table else None
    best_rows = hull_rows(opened.ranking().sweep).tolist() if kind.figure in ("cost", "hull") else []
    show_live_chart(opened, "curves", chart | {"table": table, "meaning": meaning}, also_rows=best_rows)
    if chart.get("only_active"):
        widgets.folded("Every score, on the rows that they share", lambda: _show_shared(result, kind))


def _show_shared(result: Evaluation, kind: Kind) -> None:
    with at_threshold("shared rows"):
        widgets.chart(FIGURES[kind.figure](result), kind.figure, "Every score, on the rows that they share")


def _choose_metrics(opened: OpenProject) -> None:
    st.multiselect(
        "Figures to draw",
        list(METRICS),
        format_func=opened.evaluation().request.figures.name,
        select_all=False,
        **widgets.editing_several(opened, "checks.plotted_metrics", list(METRICS)),
    )


def _show_segments(result: Evaluation) -> None:
    with widgets.chart_beside(segment_curves(result), "segments", "The ROC curve of each segment, with its threshold"):
        text.results(segment_table(result, result.scores[0]).iloc[:, :3])
        text.caption("Each symbol is a segment at its threshold. The Validate page tests them against one threshold.")


def _show_study(opened: OpenProject, result: Evaluation, view: str, section: Section) -> None:
    """A view that only some studies have. Its answer has been given."""
    section = replace(section, answer=None)
    if not can_be_live(opened):
        show_section(result, section, beside=1)
    elif view == "AUC over time":
        show_live_chart(opened, "curve_alone", auc_over_time_chart(result))
        show_section(result, replace(section, figures=()), beside=0)
    elif view == "Risk over time":
        with st.container(key="drawn-on-release"):
            show_live_chart(opened, "curve_alone", risk_over_time_chart(result))
        with at_threshold("study"):
            show_section(result, replace(section, figures=()), beside=0)
            widgets.folded("With the numbers at risk", lambda: show_figure(result, section, section.figures[0]))
    else:
        show_live_chart(opened, "threshold_only", {})
        with at_threshold("study"):
            show_section(result, section, beside=1)


def _show_more(opened: OpenProject, result: Evaluation) -> None:
    if any(score.readers for score in result.scores):
        text.results(readers.auc_table(result, with_intervals=False), is_snug=True)
    if result.ranking:
        text.caption(ranked_section(result).caption)
    if result.comparisons:
        text.results(tables.pair_table(result), is_snug=True)
        text.caption(pair_test_text(result))
        show_margin(opened, result)
    st.number_input(
        "Partial AUC, up to a false-positive rate of",
        min_value=min(0.0001, result.request.max_fpr or 1.0),
        max_value=1.0,
        value=None,
        step=0.05,
        format="%g",
        placeholder="such as 0.1",
        width=300,
        **widgets.editing(opened, "decision.max_fpr"),
    )
    areas = ("auc", "partial_auc", "partial_auc_standardised", "average_precision", "break_even")
    text.results(tables.curve_table(result, areas), is_snug=True)


def show_curves(opened: OpenProject, result: Evaluation) -> None:
    views = _views_of(result)
    with st.container(horizontal=True, vertical_alignment="center"):
        heading = st.container(key="curves-answer")
        keywords = widgets.remembered("curve", _first_view(result), views)
        view = st.selectbox("Kind of curve", views, label_visibility="collapsed", width=210, **keywords)
    section = _SECTIONS[view](result) if view in _SECTIONS else None
    with heading, at_threshold("answer") if view in _AT_THRESHOLD else st.container():
        _show_answer(result, section)

    if view in KINDS:
        kind = KINDS[view]
        meaning = section.caption if section else kind.meaning
        if view == "Net saving" and not result.request.has_costs:
            meaning = f"Until you give a cost on the Threshold page, a false alarm costs 1 here. {meaning}"
        if can_be_live(opened):
            _show_live(opened, result, kind, meaning)
        else:
            _show_still(opened, result, kind, meaning)
        if view == "By threshold":
            _choose_metrics(opened)
    elif section:
        _show_study(opened, result, view, section)
    elif view == "Segments":
        _show_segments(result)
    else:
        show_published(opened)
    widgets.folded(MORE, lambda: _show_more(opened, result))
    text.notes(note for note in result.notes if note.code == "different_rows")
