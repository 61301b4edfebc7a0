"""A reader study's curves: each reader's, thin, under their mean."""

import plotly.graph_objects as go

from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.mean_curve import curve_of
from rarity_core.figures.theme import SYMBOLS, literal, new_figure
from rarity_core.palette import series_colour
from rarity_core.results.evaluation import Evaluation


def add_reader_curves(figure: go.Figure, ranking: Ranking) -> None:
    for name, sweep in ranking.sweep.of_readers.items():
        fpr, tpr = curve_of(sweep)
        figure.add_scatter(
            x=fpr,
            y=tpr,
            name=f"{literal(ranking.name)}, {literal(name)} (AUC {sweep.auc:.3f})",
            mode="lines",
            line={"color": series_colour(ranking.place), "width": 1},
            opacity=0.55,
            showlegend=False,
            hoverinfo="name",
        )


def reader_aucs(result: Evaluation) -> go.Figure:
    """Each reader's AUC in each modality, and then the means with their intervals."""
    data = result.analysis.data
    assert data.roles.reader
    names = list(dict.fromkeys(reader.name for score in result.scores for reader in score.readers))
    figure = new_figure(data.table.title(data.roles.reader), "AUC")
    for step, (ranking, score) in enumerate(result.ranked):
        shift = 0.5 * (step + 0.5) / len(result.scores) - 0.25
        colour = series_colour(ranking.place)
        mean = len(names) + shift
        figure.add_scatter(
            x=[*(names.index(reader.name) + shift for reader in score.readers), mean],
            y=[*(reader.auc.value for reader in score.readers), score.auc.value],
            name=literal(score.name),
            mode="markers",
            marker={"color": colour, "symbol": SYMBOLS[ranking.place % len(SYMBOLS)], "size": 11},
        )
        line = {"color": colour, "width": 2}
        figure.add_scatter(x=[mean, mean], y=[score.auc.low, score.auc.high], mode="lines", line=line, showlegend=False)
    ticks = [*map(literal, names), "Mean"]
    return figure.update_xaxes(tickvals=list(range(len(ticks))), ticktext=ticks, range=[-0.5, len(names) + 0.5])
