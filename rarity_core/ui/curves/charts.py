"""The Curves page's views of the scores over all thresholds."""

import streamlit as st

from rarity_core.evaluation.metrics import METRICS
from rarity_core.figures import curves as figures
from rarity_core.figures.segments import segment_curves
from rarity_core.project.open_project import OpenProject
from rarity_core.report import tables
from rarity_core.report.figure_kinds import OFF_THE_CURVE
from rarity_core.report.prose.statistics import pair_test_text
from rarity_core.report.sections.follow_up import incidence_section, over_time_section
from rarity_core.report.sections.queue import has_money, money_section
from rarity_core.report.sections.readers import auc_table, reader_section
from rarity_core.report.sections.screen import ranked_section
from rarity_core.report.sections.segments import segment_table
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.curves.margin import show_margin
from rarity_core.ui.curves.published import show_published
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.sections import show_section

PUBLISHED = "Add published results"


def show_roc(opened: OpenProject, result: Evaluation) -> None:
    with widgets.chart_beside(figures.FIGURES["roc"](result), "roc", "ROC curves, with a confidence band"):
        has_readers = any(score.readers for score in result.scores)
        if has_readers:
            text.results(auc_table(result, with_intervals=False))
        if result.ranking:
            section = ranked_section(result)
            text.results(section.tables[0])
            text.caption(section.caption)
        if not (has_readers or result.ranking) or result.request.max_fpr:
            text.results(tables.curve_table(result, ("auc", "partial_auc", "partial_auc_standardised")))
        if result.comparisons:
            text.results(tables.pair_table(result))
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


def plotted_metrics(opened: OpenProject) -> tuple[str, ...]:
    return tuple(key for key in opened.project.checks.plotted_metrics if key in METRICS)


def show_by_threshold(opened: OpenProject, result: Evaluation) -> None:
    st.multiselect(
        "Metrics",
        list(METRICS),
        format_func=lambda key: METRICS[key].name,
        select_all=False,
        **widgets.editing_several(opened, "checks.plotted_metrics", list(METRICS)),
    )
    figure = figures.by_threshold(result, plotted_metrics(opened)).update_layout(height=380)
    widgets.chart(figure, "by-threshold", "Metrics by threshold")


def show_precision(result: Evaluation) -> None:
    with widgets.chart_beside(figures.FIGURES["precision_recall"](result), "precision", "Precision against recall"):
        text.results(tables.curve_table(result, ("average_precision", "break_even")))
        text.plain(
            "Unlike the ROC curve, this one moves with the prevalence, which is also the precision of chance. "
            "So compare it only between scores on the same cases."
        )


def show_hull(result: Evaluation) -> None:
    with widgets.chart_beside(figures.FIGURES["hull"](result), "hull", "The convex hull of the ROC curves"):
        text.plain(
            "Whatever the costs and the prevalence, the best threshold is a corner of the hull. "
            "A score that never touches the hull is never the best choice in these data."
        )


def show_cost(result: Evaluation) -> None:
    with widgets.chart_beside(figures.cost(result), "cost", "Expected cost for every balance of costs and prevalence"):
        text.plain(
            "Each place along the axis is one mix of costs and prevalence; to the right, misses matter more. The "
            "lowest curve there is the cheapest score. Where your dashed line runs above the dotted peak, flagging "
            "nothing or everything would cost less."
        )
        text.caption("Costs and prevalence are set on the Threshold page. After Drummond and Holte (2006).")


def show_segments(result: Evaluation) -> None:
    with widgets.chart_beside(segment_curves(result), "segments", "The ROC curve of each segment, with its threshold"):
        text.results(segment_table(result, result.scores[0]).iloc[:, :3])
        text.caption("Each symbol is a segment at its threshold. The Validate page tests them against one threshold.")


def show_gain(result: Evaluation) -> None:
    for column, name in zip(st.columns(2), ("gain", "lift"), strict=True):
        with column:
            widgets.chart(figures.FIGURES[name](result), name, f"The {name} curve")


def show_curves(opened: OpenProject, result: Evaluation) -> None:
    """The one that suits the user's job comes first."""
    views = {
        "ROC": lambda: show_roc(opened, result),
        "AUC over time": lambda: show_section(result, over_time_section(result)),
        "Risk over time": lambda: show_section(result, incidence_section(result)),
        "Readers": lambda: show_section(result, reader_section(result), beside=1),
        "Segments": lambda: show_segments(result),
        "Precision-recall": lambda: show_precision(result),
        "By threshold": lambda: show_by_threshold(opened, result),
        "Net saving": lambda: show_section(result, money_section(result)),
        "Cost": lambda: show_cost(result),
        "Gain and lift": lambda: show_gain(result),
        "Hull": lambda: show_hull(result),
        PUBLISHED: lambda: show_published(opened),
    }
    if result.analysis.data.follow_up is None:
        del views["AUC over time"], views["Risk over time"]
    del views["Hull" if any(score.readers for score in result.scores) else "Readers"]
    if not has_money(result):
        del views["Net saving"]
    is_by_segment = result.scores[0].point.is_by_segment
    if is_by_segment:
        del views["By threshold"]
    if not result.scores[0].segments:
        del views["Segments"]
    first = "ROC"
    if result.request.job == "queue":
        first = "Net saving" if has_money(result) else "Precision-recall"
    view = widgets.segments("curve", list(views), first)
    views[view]()
    if is_by_segment and view in ("ROC", "Precision-recall", "Net saving", "Gain and lift", "Hull"):
        text.caption(OFF_THE_CURVE)
