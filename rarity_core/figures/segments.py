"""Each segment's curve, with the point at its own threshold."""

import plotly.graph_objects as go

from rarity_core.figures.parts import roc_curves
from rarity_core.figures.theme import SYMBOLS, literal
from rarity_core.messages import InputError
from rarity_core.palette import GUIDE
from rarity_core.results.evaluation import Evaluation

_MOST_CURVES = 8
_MOST_INSIDE = 4  # segments whose legend fits under the curves
_DASHES = ("solid", "dash", "dot", "dashdot")


def segment_curves(result: Evaluation) -> go.Figure:
    """The segments with the most positives have a curve each. Any others have only their point."""
    score = result.scores[0]
    if not score.segments:
        raise InputError("This figure needs segments.", "segment")
    possible = [each for each in score.segments if each.sweep.positives and each.sweep.negatives]
    fewest = result.analysis.roles.min_segment
    largest = sorted(possible, key=lambda each: -each.sweep.positives)[:_MOST_CURVES]
    largest = [each for each in largest if each.sweep.positives >= fewest] or largest
    drawn = [each for each in possible if each in largest]
    figure = roc_curves({each.name: each.sweep for each in drawn})
    for place, (each, curve) in enumerate(zip(drawn, figure.data[1:], strict=True)):
        curve.update(line={"dash": _DASHES[place % len(_DASHES)], "width": 1.6})
        marker = {"color": curve.line.color, "symbol": SYMBOLS[place % len(SYMBOLS)], "size": 11}
        x, y = ([each.metrics[key].value] for key in ("fpr", "sensitivity"))
        figure.add_scatter(x=x, y=y, name=literal(each.name), mode="markers", marker=marker, showlegend=False)
    if others := [each for each in possible if each not in drawn]:
        x, y = ([each.metrics[key].value for each in others] for key in ("fpr", "sensitivity"))
        figure.add_scatter(
            x=x,
            y=y,
            name="A smaller segment",
            mode="markers",
            marker={"color": GUIDE, "size": 6},
            customdata=[literal(each.name) for each in others],
            hovertemplate="%{customdata}<extra></extra>",
        )
    x, y = ([score.metrics[key].value] for key in ("fpr", "sensitivity"))
    figure.add_scatter(
        x=x, y=y, name="The total", mode="markers", marker={"color": GUIDE, "symbol": "star", "size": 14}
    )
    if len(drawn) <= _MOST_INSIDE:
        figure.update_layout(legend={"x": 0.98, "xanchor": "right", "y": 0.04, "yanchor": "bottom"})
    return figure.update_layout(height=380)
