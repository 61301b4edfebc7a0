"""The kinds of curve that the Curves page draws, each with the table and the words that stand beside it."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from rarity_core.evaluation.metrics import METRICS
from rarity_core.live.charts import curves as live
from rarity_core.project.open_project import OpenProject
from rarity_core.report import tables
from rarity_core.report.sections.screen import ranked_section
from rarity_core.results.evaluation import Evaluation


def _in_order_of_scores(result: Evaluation, table: pd.DataFrame) -> pd.DataFrame:
    """A result has the active score first, but a row must stay where it is when it is chosen."""
    places = [ranking.place for ranking in result.analysis.rankings]
    return table.set_axis(places).sort_index()


def auc_table(result: Evaluation) -> pd.DataFrame:
    if result.ranking:
        return ranked_section(result).tables[0]
    return _in_order_of_scores(result, tables.curve_table(result, ("auc", "partial_auc")))


def _precision_table(result: Evaluation) -> pd.DataFrame:
    return _in_order_of_scores(result, tables.curve_table(result, ("average_precision",)))


@dataclass(frozen=True)
class Kind:
    """`figure` names the still picture, for a study that has no one threshold to drag."""

    figure: str
    chart: Callable[[OpenProject], live.Chart]
    meaning: str = ""
    table: Callable[[Evaluation], pd.DataFrame] | None = None


def plotted_metrics(opened: OpenProject) -> tuple[str, ...]:
    return tuple(key for key in opened.project.checks.plotted_metrics if key in METRICS)


KINDS = {
    "ROC": Kind("roc", lambda opened: live.roc_chart(opened.evaluation()), table=auc_table),
    "Precision-recall": Kind(
        "precision_recall",
        lambda _: live.plain_chart("precision_recall"),
        "This curve changes with the prevalence. Compare it only between scores on the same cases.",
        _precision_table,
    ),
    "By threshold": Kind("by_threshold", lambda opened: live.by_threshold_chart(plotted_metrics(opened))),
    "Net saving": Kind("saving", lambda opened: live.saving_chart(opened.analysis())),
    "Cost": Kind(
        "cost",
        lambda opened: live.cost_chart(opened.analysis()),
        "To the right, misses matter more. The lowest curve is the cheapest score, at its best threshold. "
        "The straight dashed line is your threshold.",
    ),
    "Gain": Kind("gain", lambda _: live.plain_chart("gain")),
    "Lift": Kind(
        "lift", lambda _: live.plain_chart("lift"), "Lift is how many times more positives you find than by chance."
    ),
    "Hull": Kind(
        "hull",
        lambda opened: live.hull_chart(opened.evaluation()),
        "Whatever the costs and the prevalence, the best threshold is a corner of the hull.",
    ),
}
