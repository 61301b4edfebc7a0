"""Predicted risks against what was observed."""

import numpy as np
import plotly.graph_objects as go

from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.risks import is_probability, is_risk, reliability
from rarity_core.figures.scores import colour_of
from rarity_core.figures.theme import GUIDE_RANK, add_band, add_guide, literal, new_figure
from rarity_core.messages import InputError
from rarity_core.palette import GUIDE
from rarity_core.results.evaluation import Evaluation

_BARS = 40
_TALLEST = 0.1  # of the plot's height
_MOST_BANDS = 2


def risks_in(result: Evaluation) -> list[Ranking]:
    """The scores that are risks. Without any, those that the user's asking for this figure makes risks."""
    rankings = result.analysis.rankings
    known = [ranking for ranking in rankings if is_risk(ranking.scores, ranking.sweep)]
    if found := known or [ranking for ranking in rankings if is_probability(ranking.sweep)]:
        return found
    raise InputError("This is for predicted probabilities only, and no score here runs from 0 to 1 like one.")


def _add_spread(figure: go.Figure, ranking: Ranking, top: float, name: str) -> None:
    sweep = ranking.sweep
    sizes, edges = np.histogram(sweep.thresholds[1:], _BARS, (0, top), weights=np.diff(sweep.tp + sweep.fp))
    figure.add_bar(
        x=(edges[1:] + edges[:-1]) / 2,
        y=_TALLEST * top * sizes / max(sizes.max(), 1e-300),
        width=0.8 * top / _BARS,
        name=name,
        marker_color=GUIDE,
        opacity=0.45,
        customdata=sizes,
        hovertemplate="%{customdata:,.0f} cases",
        legendrank=GUIDE_RANK,
    )


def calibration(result: Evaluation) -> go.Figure:
    found = [result.validation(ranking) for ranking in risks_in(result)]
    figure = new_figure("Predicted risk", f"Observed risk{found[0].by}")
    groups = [reliability(each.ranking.sweep) for each in found]
    ends = [max(part.predicted.max(), part.observed.max()) for part in groups]
    ends += [max(each.curve.risks[-1], each.curve.observed.max()) for each in found if each.curve]
    top = min(1.0, 1.05 * max(ends))
    first = found[0].ranking
    _add_spread(figure, first, top, f"Spread of {literal(first.name)}" if len(found) > 1 else "Spread of the risks")
    add_guide(figure, [0, 1], [0, 1], "Ideal")
    for each, part in zip(found, groups, strict=True):
        name, colour, curve = literal(each.ranking.name), colour_of(each.ranking), each.curve
        if curve and (each is found[0] or len(found) <= _MOST_BANDS):
            add_band(figure, curve.risks, curve.low, curve.high, colour, f"{each.intervals.percent} band")
            figure.data[-1].update(showlegend=len(found) == 1)
        if curve:
            line = {"color": colour, "width": 2.2}
            figure.add_scatter(x=curve.risks, y=curve.observed, name=name, mode="lines", line=line)
        figure.add_scatter(
            x=part.predicted,
            y=part.observed,
            name=name,
            mode="markers",
            marker={"color": colour, "size": 7},
            showlegend=curve is None,
            customdata=part.rows,
            hovertemplate="%{customdata:,.0f} cases: predicted %{x:.3g}, observed %{y:.3g}",
        )
    span = {"range": [-0.02 * top, 1.02 * top], "constrain": "domain"}
    return figure.update_xaxes(span).update_yaxes(span, scaleanchor="x")
