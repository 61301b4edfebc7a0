"""A metric's lines of equal value over ROC space."""

import numpy as np
import plotly.graph_objects as go

from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.sweep import Counts, Sweep
from rarity_core.figures.parts import roc_curves
from rarity_core.figures.theme import SYMBOLS
from rarity_core.palette import GUIDE, series_colour


def isolines(sweep: Sweep, key: str, assumptions: Assumptions, picks: dict[str, int]) -> go.Figure:
    """`picks` holds the row that each metric chose."""
    figure = roc_curves({"ROC curve": sweep})
    steps = np.linspace(0, 1, 81)
    across = steps**2  # the lines crowd at the left when positives are rare
    fp, tp = np.meshgrid(across * sweep.negatives, steps * sweep.positives)
    values = METRICS[key](Counts(tp, fp, sweep.positives - tp, sweep.negatives - fp), assumptions)
    common = {"x": across, "y": steps, "z": values, "showscale": False, "hoverinfo": "skip"}
    contours = {"coloring": "none", "showlabels": True, "labelfont": {"color": GUIDE}}
    figure.add_contour(
        contours=contours, ncontours=11, line={"color": GUIDE, "width": 1.1}, name=METRICS[key].name, **common
    )
    if key in picks:
        best = {
            "type": "constraint",
            "operation": "=",
            "value": float(METRICS[key](sweep.counts(picks[key]), assumptions)),
        }
        figure.add_contour(
            contours=best, line={"color": series_colour(1), "width": 2.5}, name="Its best line", **common
        )
    for place, (name, row) in enumerate(picks.items(), 1):
        marker = {
            "color": series_colour(place),
            "symbol": SYMBOLS[place],
            "size": 15,
            "line": {"color": "white", "width": 1},
        }
        x = sweep.fp[row] / sweep.negatives
        y = sweep.tp[row] / sweep.positives
        figure.add_scatter(x=[x], y=[y], name=f"Best for {METRICS[name].phrase}", mode="markers", marker=marker)
    return figure.update_traces(visible=False, selector={"name": "Guessing"})
