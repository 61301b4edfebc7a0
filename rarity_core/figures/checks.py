"""Pictures of a guaranteed sensitivity, of the zones that rule out and in, and of two scores head to head."""

import numpy as np
import plotly.graph_objects as go

from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.curves import outline_rows
from rarity_core.evaluation.metric import total_text
from rarity_core.evaluation.sweep import Floats
from rarity_core.figures.scores import colour_of, set_score_axis
from rarity_core.figures.theme import add_guide, literal, new_figure
from rarity_core.inference.tests.head_to_head import HeadToHead
from rarity_core.inference.thresholds.guarantee import Guarantee, Promises
from rarity_core.inference.thresholds.zones import zone_rows
from rarity_core.palette import GUIDE, OUTCOMES, SERIES

_HEIGHT = 330
_LEGEND_ABOVE = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal"}


def _places(ranking: Ranking, thresholds: Floats) -> Floats:
    return ranking.distribution.axis.position(thresholds)


def guarantee(ranking: Ranking, wanted: Guarantee, threshold: float | None) -> go.Figure:
    """The sensitivity that each threshold can promise, under the one that it has here."""
    sweep = ranking.sweep
    rows = outline_rows(sweep)
    if threshold is not None:
        rows = np.union1d(rows, sweep.row_at(threshold))
    rows = rows[rows > 0]
    places = _places(ranking, sweep.thresholds[rows])
    assured = Promises(sweep, wanted.confidence).at(rows)
    lines = (
        ("Sensitivity here", sweep.tp[rows] / sweep.positives, OUTCOMES["tp"], 1.5),
        (f"Promised with {100 * wanted.confidence:g}% confidence", assured, colour_of(ranking), 3),
        ("Specificity here", 1 - sweep.fp[rows] / sweep.negatives, OUTCOMES["tn"], 1.5),
    )
    figure = new_figure("", "", _HEIGHT)
    for name, shares, colour, width in lines:
        figure.add_scatter(
            x=places,
            y=shares,
            name=name,
            mode="lines",
            line={"color": colour, "width": width, "shape": "hv"},
            customdata=[literal(sweep.text(row)) for row in rows],
            hovertemplate="threshold %{customdata}: %{y:.1%}",
        )
    add_guide(figure, [0, 1], [wanted.sensitivity] * 2, f"You ask for {100 * wanted.sensitivity:g}%", "dash")
    set_score_axis(figure, ranking, threshold)
    return figure.update_yaxes(range=[-0.02, 1.02], tickformat=".0%").update_layout(legend=_LEGEND_ABOVE)


def zones(ranking: Ranking, sensitivity: float, specificity: float) -> go.Figure:
    """The scores by class, with the stretches that rule out and rule in."""
    sweep = ranking.sweep
    bars = ranking.distribution
    figure = new_figure("", "Share of each class", _HEIGHT)
    for name, heights, cell, sign in (("Positives", bars.positives, "tp", 1), ("Negatives", bars.negatives, "tn", -1)):
        figure.add_bar(
            x=(bars.left + bars.right) / 2,
            y=sign * heights / heights.sum(),
            width=bars.right - bars.left,
            name=name,
            marker_color=OUTCOMES[cell],
            customdata=heights,
            hovertemplate="%{customdata:,.0f} cases",
        )
    rule_out, rule_in = zone_rows(sweep, sensitivity, specificity)
    suspect_end = 0.0 if sweep.lower else 1.0
    stretches = []
    if rule_in > 0:
        stretches.append(("Ruled in", rule_in, suspect_end, OUTCOMES["tp"]))
    if rule_out < len(sweep) - 1:
        stretches.append(("Ruled out", rule_out, 1 - suspect_end, OUTCOMES["tn"]))
    for name, row, end, colour in stretches:
        # The edge lies between the last score that the row flags and the next, so that tied scores are on one side.
        edge = float(_places(ranking, sweep.thresholds[row : row + 2]).mean())
        figure.add_vrect(edge, end, fillcolor=colour, opacity=0.16, line_width=0, layer="below")
        figure.add_vline(edge, line={"color": GUIDE, "width": 1.5})
        side = "right" if end else "left"
        figure.add_annotation(x=end, y=1, yref="paper", text=f"<b>{name}</b>", showarrow=False, xanchor=side)
    set_score_axis(figure, ranking, None)
    up, down = (heights.max() / heights.sum() for heights in (bars.positives, bars.negatives))
    figure.update_yaxes(range=[-1.05 * down, up + 0.12 * (up + down)], showticklabels=False, showgrid=False)
    return figure.update_layout(barmode="overlay", legend=_LEGEND_ABOVE)


def head_to_head(found: HeadToHead) -> go.Figure:
    """Who flags what. Each bar is on its own scale, since false alarms can far outnumber the positives."""
    own = found.a.counts_at(found.thresholds[0])
    only_a = np.array([found.positives.only_a, found.negatives.only_a], dtype=float)
    only_b = np.array([found.positives.only_b, found.negatives.only_b], dtype=float)
    both = np.array([own.tp, own.fp], dtype=float) - only_a
    totals = only_a + both + only_b
    bars = [
        f"Positives found<br>{total_text(totals[0])} by either",
        f"False alarms<br>{total_text(totals[1])} by either",
    ]
    figure = new_figure("", "", 190)
    for name, counts, colour in (
        (f"Only {found.a.name}", only_a, colour_of(found.a)),
        ("Both", both, GUIDE),
        (f"Only {found.b.name}", only_b, colour_of(found.b)),
    ):
        figure.add_bar(
            x=counts / np.where(totals > 0, totals, 1),
            y=bars,
            orientation="h",
            name=literal(name),
            marker_color=colour,
            text=[total_text(count) if count else "" for count in counts],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            textfont={"color": "white", "size": 16},
            hovertemplate="%{text}",
        )
    figure.update_xaxes(visible=False, range=[0, 1]).update_yaxes(autorange="reversed", showgrid=False)
    return figure.update_layout(barmode="stack", bargap=0.25, legend=_LEGEND_ABOVE)


def sample_sizes(sizes: dict[float, int], chosen: float, title: str) -> go.Figure:
    """The cases that are needed at each margin or power, with the chosen one marked."""
    figure = new_figure(title, "Cases needed", 420)
    line = {"color": SERIES[0], "width": 3}
    hover = "%{x:.3g}: %{y:,} cases<extra></extra>"
    figure.add_scatter(x=list(sizes), y=list(sizes.values()), mode="lines", line=line, hovertemplate=hover)
    rises = sizes[max(sizes)] > sizes[min(sizes)]
    figure.add_scatter(
        x=[chosen],
        y=[sizes[chosen]],
        mode="markers+text",
        marker={"color": SERIES[0], "size": 15},
        text=[f"<b>{sizes[chosen]:,}</b>"],
        textposition="top left" if rises else "top right",
        textfont={"size": 18},
        cliponaxis=False,
        hoverinfo="skip",
    )
    return figure.update_layout(showlegend=False).update_yaxes(rangemode="tozero", tickformat=",")
