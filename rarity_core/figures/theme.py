"""One look for every figure."""

import html

import numpy as np
import plotly.graph_objects as go

from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import abridged
from rarity_core.palette import GUIDE
from rarity_core.reading_order import in_reading_order

ROC_AXES = ("False-positive rate (1 − specificity)", "Sensitivity")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon", "cross", "x")
POINT = "point"  # the `meta` of a mark at a threshold
GUIDE_RANK = 2000  # guide lines come last in a legend
UNDER_AXIS = "under the axis "  # with the number of its line, the name of an annotation in a table of numbers at risk
_LEGEND_LINE = 20  # pixels
_PHONE_HEIGHT = 340
_LONGEST_TEXT = 400  # characters; laying out a longer one takes seconds, and leaves no room for the chart
_GRID = "rgba(128, 138, 150, 0.18)"


def literal(text: object) -> str:
    """Users' text, safe from Plotly's reading of it as HTML or TeX."""
    shown = in_reading_order(abridged(str(text), _LONGEST_TEXT))
    return html.escape(shown, quote=False).replace("$", "&#36;")


def new_figure(x: str, y: str, height: int = 440) -> go.Figure:
    """Backgrounds are clear and text takes the page's colour, so that a figure suits light and dark pages."""
    axis = {"gridcolor": _GRID, "showgrid": True, "zeroline": False, "automargin": True, "exponentformat": "none"}
    return go.Figure(
        layout={
            "height": height,
            "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
            "paper_bgcolor": "rgba(0, 0, 0, 0)",
            "plot_bgcolor": "rgba(0, 0, 0, 0)",
            "xaxis": {"title": {"text": literal(x)}, **axis},
            "yaxis": {"title": {"text": literal(y)}, **axis},
            "hoverlabel": {"namelength": -1},
            "legend": {"tracegroupgap": 0, "y": 0.5, "yanchor": "middle"},
        }
    )


def unit_square(x: str, y: str, height: int = 440) -> go.Figure:
    figure = new_figure(x, y, height)
    figure.update_xaxes(range=[-0.02, 1.02], constrain="domain", dtick=0.2)
    return figure.update_yaxes(range=[-0.02, 1.02], scaleanchor="x", constrain="domain", dtick=0.2)


def with_legend_below(figure: go.Figure) -> go.Figure:
    """A copy for a phone, where a legend at the side leaves no room for the plot."""
    lines = sum(1 for trace in figure.data if trace.name and trace.showlegend is not False)
    if lines < 2 or figure.layout.showlegend is False or figure.layout.legend.orientation == "h":
        return figure
    legend = {"x": 0, "xanchor": "left", "y": 0, "yanchor": "bottom", "yref": "container"}
    room = _LEGEND_LINE * (lines + 1)
    height = min(figure.layout.height or _PHONE_HEIGHT, _PHONE_HEIGHT) + room
    return go.Figure(figure).update_layout(legend=legend, height=height)


def add_guide(figure: go.Figure, x: object, y: object, name: str, dash: str = "dot") -> None:
    """A grey line to compare with, such as that of chance."""
    line = {"color": GUIDE, "dash": dash, "width": 1.5}
    figure.add_scatter(x=x, y=y, name=name, mode="lines", line=line, hoverinfo="name", legendrank=GUIDE_RANK)


def add_band(figure: go.Figure, x: Floats, low: Floats, high: Floats, colour: str, name: str) -> None:
    figure.add_scatter(
        x=np.concatenate((x, x[::-1])),
        y=np.concatenate((low, high[::-1])),
        name=name,
        mode="lines",
        fill="toself",
        fillcolor=colour,
        opacity=0.2,
        line={"width": 0},
        hoverinfo="skip",
        legendrank=1900,
    )
