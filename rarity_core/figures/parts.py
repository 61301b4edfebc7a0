"""Figures of subgroups, of runs, of a test, of several classes, of typed-in classifiers and of a cut-off's spread."""

import numpy as np
import plotly.graph_objects as go

from rarity_core.evaluation.classifiers import RocPoints
from rarity_core.evaluation.curves import outline_rows
from rarity_core.evaluation.sweep import Sweep
from rarity_core.figures.scores import colour_of, set_score_axis
from rarity_core.figures.theme import ROC_AXES, SYMBOLS, add_guide, literal, new_figure, unit_square
from rarity_core.messages import InputError
from rarity_core.palette import GUIDE, MANY_SERIES, series_colour
from rarity_core.results.evaluation import Evaluation

_DASHES = ("solid", "dash", "dot")
_MOST_INSIDE = 4  # lines of a legend that fit under the curves


def roc_curves(sweeps: dict[str, Sweep]) -> go.Figure:
    figure = unit_square(*ROC_AXES)
    add_guide(figure, [0, 1], [0, 1], "Chance")
    for place, (name, sweep) in enumerate(sweeps.items()):
        rows = outline_rows(sweep)
        x = sweep.fp[rows] / sweep.negatives
        y = sweep.tp[rows] / sweep.positives
        line = {"color": series_colour(place), "width": 2}
        figure.add_scatter(x=x, y=y, name=f"{literal(name)} (AUC {sweep.auc:.3f})", mode="lines", line=line)
    return figure


def subgroups(result: Evaluation, of_score: int = 0) -> go.Figure:
    """Each subgroup's curve for one score, and its point at the threshold with the intervals of that point."""
    score = result.scores[of_score]
    found = score.subgroups
    if found is None:
        raise InputError("This figure needs subgroups.", "subgroup")
    groups = [group for group in found.groups if group.has_both_classes]
    figure = roc_curves({f"{found.column}: {group.name}": group.sweep for group in groups})
    of_scores = {colour_of(ranking) for ranking in result.analysis.rankings}
    free = [colour for colour in MANY_SERIES if colour not in of_scores]
    for place, (group, curve) in enumerate(zip(groups, figure.data[1:], strict=True)):
        if len(groups) <= len(_DASHES):
            curve.update(line={"color": colour_of(result.analysis.rankings[of_score]), "dash": _DASHES[place]})
        else:  # so many can be told apart only by colours of their own, which no score has
            curve.update(line={"color": free[place % len(free)], "dash": _DASHES[place // len(free) % len(_DASHES)]})
        x = group.estimates["fpr"]
        y = group.estimates["sensitivity"]
        colour = curve.line.color
        across = [x.low, x.high, None, x.value, x.value]
        up = [y.value, y.value, None, y.low, y.high]
        common = {"name": literal(group.name), "showlegend": False}
        figure.add_scatter(x=across, y=up, mode="lines", line={"color": colour, "width": 1}, **common)
        marker = {"color": colour, "symbol": SYMBOLS[place % len(SYMBOLS)], "size": 11}
        figure.add_scatter(x=[x.value], y=[y.value], mode="markers", marker=marker, **common)
    if len(groups) <= _MOST_INSIDE:
        figure.update_layout(legend={"x": 0.98, "xanchor": "right", "y": 0.04, "yanchor": "bottom"})
    return figure.update_layout(legend_title_text=literal(score.rule), height=380)


def runs(result: Evaluation) -> go.Figure:
    """Each run's curve, thin, under that of all runs, with a dot where the shared threshold lies on it."""
    ranking, score = result.ranked[0]
    if score.runs is None:
        raise InputError("This figure needs folds or seeds.", "run")
    figure = roc_curves({"All runs": ranking.sweep})
    colour = colour_of(ranking)
    figure.data[-1].update(line={"color": colour, "width": 3})
    places = list(score.runs.sweeps)
    is_whole = len(places) == score.runs.spread("auc").runs
    curves: list[tuple[float | None, float | None]] = []
    for sweep in score.runs.sweeps.values():
        rows = outline_rows(sweep)
        curves += [*zip(sweep.fp[rows] / sweep.negatives, sweep.tp[rows] / sweep.positives, strict=True), (None, None)]
    figure.add_scatter(
        x=[x for x, _ in curves],
        y=[y for _, y in curves],
        name="Each run" if is_whole else f"The first {len(places)} runs",
        mode="lines",
        line={"color": colour, "width": 1},
        opacity=0.5,
        hoverinfo="skip",
    )
    figure.add_scatter(
        x=1 - score.runs.figures["specificity"][places],
        y=score.runs.figures["sensitivity"][places],
        name="A run at the threshold",
        mode="markers",
        marker={"color": GUIDE, "size": 8},
        customdata=[literal(score.runs.names[place]) for place in places],
        hovertemplate="%{customdata}<extra></extra>",
    )
    return figure.update_layout(legend={"x": 0.98, "xanchor": "right", "y": 0.04, "yanchor": "bottom"}, height=380)


def test(result: Evaluation) -> go.Figure:
    """One score's curve and threshold in the cases that chose it, and in the test."""
    if result.test is None:
        raise InputError("This figure needs test rows or a second file.", "test_where")
    place = result.analysis.roles.scores.index(result.tested[0])
    names = result.side_names
    sides = dict(zip(names, (result.test.ranked[0], result.ranked[place]), strict=True))
    figure = roc_curves({name: ranking.sweep for name, (ranking, _) in sides.items()})
    colour = colour_of(result.analysis.rankings[place])
    figure.data[-2].update(line={"color": colour})
    figure.data[-1].update(line={"color": colour, "dash": "dash", "width": 1.3})
    if (corrected := result.scores[place].auc_corrected) is not None:
        figure.data[-1].name = f"{figure.data[-1].name[:-1]}, corrected {corrected:.3f})"
    for symbol, (name, (_, score)) in zip(("circle", "circle-open"), sides.items(), strict=True):
        x, y = (score.metrics[key].value for key in ("fpr", "sensitivity"))
        marker = {"color": colour, "size": 12, "symbol": symbol}
        figure.add_scatter(x=[x], y=[y], mode="markers", marker=marker, name=name, showlegend=False)
    return figure.update_layout(legend_title_text=literal(result.scores[place].rule), height=360)


def classifiers(field: RocPoints, sweeps: dict[str, Sweep]) -> go.Figure:
    figure = roc_curves(sweeps).update_traces(opacity=0.5)
    fpr, tpr = field.rates
    order = np.lexsort((tpr, fpr))
    add_guide(figure, [0, *fpr[order], 1], [0, *tpr[order], 1], f"Joined points (area {field.area:.3f})", "solid")
    add_guide(figure, *field.hull, f"Their hull (area {field.hull_area:.3f})", "dash")
    names = [literal(point.name) for point in field.points]
    marker = {"color": series_colour(5), "size": 12}
    figure.add_scatter(
        x=fpr, y=tpr, text=names, name="Typed in", mode="markers+text", textposition="bottom right", marker=marker
    )
    return figure


def cut_offs(result: Evaluation) -> go.Figure:
    ranking, score = result.ranked[0]
    stability = score.stability
    if stability is None:
        raise InputError("This figure needs the bootstrap of the choice.", {"stability": True})
    figure = new_figure("", "Resamples that chose it", 330)
    chosen = stability.thresholds[~np.isnan(stability.thresholds)]
    heights, edges = np.histogram(ranking.distribution.axis.position(chosen), 80, (0, 1))
    figure.add_bar(x=edges[:-1] + 1 / 160, y=heights, width=1 / 80, marker_color=colour_of(ranking), hoverinfo="y")
    set_score_axis(figure, ranking, score.threshold)
    return figure
