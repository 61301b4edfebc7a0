"""Figures of subgroups, of several classes, of typed-in classifiers and of a cut-off's spread."""

import numpy as np
import plotly.graph_objects as go

from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.classifiers import RocPoints
from rarity_core.evaluation.curves import outline_rows
from rarity_core.evaluation.sweep import Sweep
from rarity_core.figures.scores import colour_of, mark_score_axis
from rarity_core.figures.theme import ROC_AXES, SYMBOLS, add_guide, literal, new_figure, unit_square
from rarity_core.inference.groups import Subgroup
from rarity_core.inference.results import ScoreResult
from rarity_core.inference.stability import Stability
from rarity_core.palette import GUIDE, series_colour


def roc_curves(sweeps: dict[str, Sweep]) -> go.Figure:
    figure = unit_square(*ROC_AXES)
    add_guide(figure, [0, 1], [0, 1], "Guessing")
    for place, (name, sweep) in enumerate(sweeps.items()):
        rows = outline_rows(sweep)
        x = sweep.fp[rows] / sweep.negatives
        y = sweep.tp[rows] / sweep.positives
        line = {"color": series_colour(place), "width": 2}
        figure.add_scatter(x=x, y=y, name=f"{literal(name)} (AUC {sweep.auc:.3f})", mode="lines", line=line)
    return figure


def subgroup_points(groups: list[Subgroup], name: str, sweep: Sweep) -> go.Figure:
    """Each group's operating point, with its intervals, beside the curve of all rows."""
    figure = roc_curves({name: sweep}).update_traces(line_color=GUIDE)
    for place, group in enumerate(groups):
        x = group.estimates["fpr"]
        y = group.estimates["sensitivity"]
        colour = series_colour(place)
        across = [x.low, x.high, None, x.value, x.value]
        up = [y.value, y.value, None, y.low, y.high]
        common = {"name": literal(group.name), "legendgroup": str(place)}
        figure.add_scatter(
            x=across, y=up, mode="lines", line={"color": colour, "width": 1.5}, showlegend=False, **common
        )
        marker = {"color": colour, "symbol": SYMBOLS[place % len(SYMBOLS)], "size": 11}
        figure.add_scatter(x=[x.value], y=[y.value], mode="markers", marker=marker, **common)
    return figure


def classifiers(field: RocPoints, sweeps: dict[str, Sweep]) -> go.Figure:
    figure = roc_curves(sweeps).update_traces(opacity=0.5)
    fpr, tpr = field.rates
    order = np.lexsort((tpr, fpr))
    add_guide(figure, [0, *fpr[order], 1], [0, *tpr[order], 1], f"Joined points (area {field.area:.3f})", "solid")
    add_guide(figure, *field.hull, f"Their hull (area {field.hull_area:.3f})", "dash")
    names = [literal(point.name) for point in field.points]
    marker = {"color": series_colour(5), "size": 12}
    figure.add_scatter(
        x=fpr, y=tpr, text=names, name="Typed in", mode="markers+text", textposition="bottom right", marker=marker
    )
    return figure


def cut_offs(stability: Stability, ranking: Ranking, score: ScoreResult) -> go.Figure:
    figure = new_figure("", "Resamples that chose it", 260)
    chosen = stability.thresholds[~np.isnan(stability.thresholds)]
    heights, edges = np.histogram(ranking.distribution.axis.position(chosen), 80, (0, 1))
    figure.add_bar(x=edges[:-1] + 1 / 160, y=heights, width=1 / 80, marker_color=colour_of(ranking), hoverinfo="y")
    mark_score_axis(figure, ranking, score)
    return figure
