"""Four rates in each subgroup, side by side. They share one pair of axes, so that the figure can be printed."""

import math

import plotly.graph_objects as go

from rarity_core.figures.theme import literal, new_figure
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.tests.subgroups import Subgroups
from rarity_core.palette import GUIDE

_STRIDE = 1.3  # from one panel to the next; each is 1 wide
_LONGEST_NAME = 32


def _round_top(value: float) -> float:
    """The end of a scale from 0, so that a rare rate fills its panel too."""
    if not value > 0:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return min(1.0, next(step * power for step in (1, 2, 4, 6, 8, 10) if step * power >= value))


def _shortened(name: str) -> str:
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _add_panel(figure: go.Figure, start: float, top: float, rates: dict[int, Estimate], colour: str) -> None:
    """`rates` are by their line."""

    def at(value: float) -> float:
        return start + value / top

    figure.add_scatter(
        x=[x for rate in rates.values() for x in (at(rate.low), at(rate.high), None)],
        y=[y for line in rates for y in (line, line, None)],
        mode="lines",
        line={"color": colour, "width": 2},
        showlegend=False,
        hoverinfo="skip",
    )
    figure.add_scatter(
        x=[at(rate.value) for rate in rates.values()],
        y=list(rates),
        mode="markers",
        marker={"color": colour, "size": 9},
        customdata=[rate.text() for rate in rates.values()],
        hovertemplate="%{customdata}<extra></extra>",
        showlegend=False,
    )


def gap_figure(found: Subgroups, titles: dict[str, str], colour: str, as_percent: bool = False) -> go.Figure:
    """Every subgroup has the score's colour, and its name on the axis. A grey band spans each gap."""
    groups = [group for group in found.groups if not group.is_missing]
    last = len(groups) - 0.5
    figure = new_figure("", "", 85 + len(groups) * (34 if len(groups) <= 6 else 22))
    ticks = {}
    for place, (key, title) in enumerate(titles.items()):
        start = place * _STRIDE
        rates = {line: group.rates[key].estimate for line, group in enumerate(groups) if group.rates[key].is_compared}
        top = _round_top(max((rate.high for rate in rates.values()), default=1))
        for part in (0, 0.5, 1):
            ticks[start + part] = f"{100 * part * top:g}%" if as_percent else f"{part * top:g}"
        if len(rates) > 1:
            ends = [start + end(rate.value for rate in rates.values()) / top for end in (min, max)]
            band = {"fill": "toself", "fillcolor": GUIDE, "opacity": 0.22, "line": {"width": 0}, "hoverinfo": "skip"}
            figure.add_scatter(x=[*ends, *ends[::-1]], y=[-0.5, -0.5, last, last], mode="lines", **band)
        _add_panel(figure, start, top, rates, colour)
        heading = {"text": [title], "textposition": "bottom right", "marker": {"color": GUIDE}, "hoverinfo": "skip"}
        figure.add_scatter(x=[start + 0.02], y=[-1.4], mode="text", textfont_size=14, **heading)
    figure.update_xaxes(range=[-0.08, max(ticks) + 0.08], tickvals=list(ticks), ticktext=list(ticks.values()))
    names = [literal(_shortened(group.name)) for group in groups]
    figure.update_yaxes(range=[last, -1.5], tickvals=list(range(len(groups))), ticktext=names, showgrid=False)
    return figure.update_layout(showlegend=False, xaxis_fixedrange=True, yaxis_fixedrange=True)
