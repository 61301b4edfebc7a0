"""Figures of a decision among several classes."""

import numpy as np
import plotly.graph_objects as go

from rarity_core.evaluation.classes.coverage import coverage_curve
from rarity_core.evaluation.classes.deciders import HighestScore, StageCutoffs
from rarity_core.evaluation.classes.stage_search import mass_by_value
from rarity_core.evaluation.curves import outline_rows
from rarity_core.evaluation.sweep import Rows, sweep_of
from rarity_core.figures.most_drawn import drawn_classes
from rarity_core.figures.theme import POINT, ROC_AXES, add_guide, literal, new_figure, unit_square
from rarity_core.inference.classes.areas import against_earlier
from rarity_core.palette import GUIDE, series_colour
from rarity_core.results.classes import ClassResult

_MOST_POINTS = 1_000


def _thinned(count: int) -> Rows:
    return np.unique(np.linspace(0, count - 1, min(count, _MOST_POINTS)).round().astype(np.intp))


def class_roc(found: ClassResult) -> go.Figure:
    """Each class against the rest, or each stage against the one before it."""
    rows = found.rows_used
    figure = unit_square(*ROC_AXES)
    add_guide(figure, [0, 1], [0, 1], "Chance")
    for place, code in enumerate(drawn_classes(found)):
        name = f"{rows.names[code]} against {rows.names[code - 1]}" if rows.are_stages else rows.names[code]
        sweep = sweep_of(against_earlier(rows, code) if rows.are_stages else rows.against_rest(code))
        outline = outline_rows(sweep)
        figure.add_scatter(
            x=sweep.fp[outline] / sweep.negatives,
            y=sweep.tp[outline] / sweep.positives,
            name=f"{literal(name)} (AUC {sweep.auc:.3f})",
            mode="lines",
            line={"color": series_colour(place), "width": 2},
        )
    return figure


def coverage_figure(found: ClassResult) -> go.Figure:
    assert isinstance(found.decider, HighestScore)
    curve = coverage_curve(found.rows_used, found.decider.weights)
    shown = _thinned(len(curve.coverage))
    figure = unit_square("Coverage: the share of cases decided", "Accuracy among them")
    colour = series_colour(0)
    figure.add_scatter(
        x=curve.coverage[shown], y=curve.accuracy[shown], name="Accuracy", mode="lines", line={"color": colour}
    )
    point = {"x": [found.totals["coverage"].value], "y": [found.totals["accuracy"].value]}
    figure.add_scatter(**point, name="As reported", mode="markers", marker={"color": colour, "size": 11}, meta=POINT)
    return figure.update_layout(showlegend=False)


def stage_figure(found: ClassResult) -> go.Figure:
    """The share of each stage that reaches each value, with the cut-offs."""
    assert isinstance(found.decider, StageCutoffs)
    rows = found.rows_used
    scale = rows.design.scale
    values, cases = mass_by_value(rows.values[:, 0], rows.truth, rows.mass, len(rows.names))
    lower = found.decider.lower
    reached = cases.cumsum(axis=1) if lower else cases[:, ::-1].cumsum(axis=1)[:, ::-1]
    shown = _thinned(len(values))
    shown = shown[np.isfinite(values[shown])]
    title = f"{rows.design.name} ({scale.unit})" if scale.unit else rows.design.name
    figure = new_figure(title, f"Share of the stage at or {'below' if lower else 'above'} the value")
    for code in np.flatnonzero(rows.sizes).tolist():
        line = {"color": series_colour(code), "width": 2, "shape": "hv" if lower else "vh"}
        shares = reached[code, shown] / rows.sizes[code]
        figure.add_scatter(x=values[shown], y=shares, name=literal(rows.names[code]), mode="lines", line=line)
    for cutoff in found.decider.cutoffs:
        if cutoff is not None and np.isfinite(cutoff):
            figure.add_vline(cutoff, line={"color": GUIDE, "width": 1.5})
    if scale.is_ordinal:
        figure.update_xaxes(tickvals=list(scale.words), ticktext=list(map(literal, scale.words.values())))
    return figure.update_yaxes(range=[-0.02, 1.02])


CLASS_FIGURES = {"roc": class_roc, "coverage": coverage_figure, "stages": stage_figure}
