"""Figures of what a method learned."""

import plotly.graph_objects as go

from rarity_core.comparison.inspection.selected_features import FeatureChoice
from rarity_core.comparison.method_result import MethodResult
from rarity_core.figures.theme import add_guide, literal, new_figure
from rarity_core.palette import GUIDE, SERIES

MOST_FEATURES = 25


def feature_ranks(choice: FeatureChoice, folds: int) -> go.Figure:
    table = choice.table.head(MOST_FEATURES).reset_index(drop=True)
    figure = new_figure("Rank: the mean, and the range over the folds", "", 110 + 24 * len(table))
    kinds = (
        ("Always kept", table.kept == folds, SERIES[0], "circle"),
        ("Sometimes", table.kept.between(1, folds - 1), SERIES[4], "diamond"),
        ("Never", table.kept == 0, GUIDE, "circle-open"),
    )
    for name, rows, colour, symbol in kinds:
        part = table[rows]
        spread = {
            "array": part.worst - part["rank"],
            "arrayminus": part["rank"] - part.best,
            "color": colour,
            "width": 0,
        }
        marker = {"color": colour, "symbol": symbol, "size": 11}
        figure.add_scatter(
            x=part["rank"], y=part.index, error_x=spread, name=name, mode="markers", marker=marker, hoverinfo="x"
        )
    names = [literal(name) for name in table.feature]
    return figure.update_yaxes(tickvals=table.index, ticktext=names, range=[len(table) - 0.5, -0.5])


def labels_used(result: MethodResult, baseline: MethodResult | None) -> go.Figure:
    figure = new_figure("Labels used", "AUC on the held-out rows", 360)
    curves = [fit.learned.progress for fit in result.fits if fit.learned and fit.learned.progress is not None]
    for place, (used, auc) in enumerate(curves):
        line = {"color": SERIES[0], "width": 1.5}
        figure.add_scatter(x=used, y=auc, name="One fold", showlegend=place == 0, mode="lines+markers", line=line)
    if baseline:
        most = max(used[-1] for used, _ in curves)
        untreated = baseline.estimate("auc").value
        add_guide(figure, [0, most], [untreated, untreated], "Untreated, with all labels", "dash")
    return figure
