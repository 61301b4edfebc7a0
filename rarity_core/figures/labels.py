"""Many labels in one picture."""

import plotly.graph_objects as go

from rarity_core.evaluation.curves import outline_rows
from rarity_core.figures.theme import add_guide, literal, unit_square
from rarity_core.palette import SERIES, series_colour
from rarity_core.results.evaluation import Evaluation


def label_curves(result: Evaluation) -> go.Figure:
    """Each label's ROC curve with its point. More labels than colours are drawn thin, and all alike."""
    figure = unit_square("1 − specificity", "Sensitivity")
    add_guide(figure, [0, 1], [0, 1], "Chance")
    are_named = len(result.scores) <= len(SERIES)
    colours = [series_colour(place if are_named else 0) for place in range(len(result.scores))]
    for (ranking, score), colour in zip(result.ranked, colours, strict=True):
        sweep = ranking.sweep
        rows = outline_rows(sweep, 250 if are_named else 25)
        figure.add_scatter(
            x=sweep.fp[rows] / sweep.negatives,
            y=sweep.tp[rows] / sweep.positives,
            name=literal(score.label),
            mode="lines",
            line={"color": colour, "width": 2 if are_named else 1},
            opacity=1 if are_named else 0.55,
            showlegend=are_named,
        )
    figure.add_scatter(
        x=[1 - score.metrics["specificity"].value for score in result.scores],
        y=[score.metrics["sensitivity"].value for score in result.scores],
        name="Each label's threshold",
        mode="markers",
        marker={"color": "#555555", "size": 8 if are_named else 5},
    )
    return figure
