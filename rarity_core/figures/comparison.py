"""Methods side by side."""

from collections.abc import Collection
from typing import Any

import numpy as np
import plotly.graph_objects as go

from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.comparison.fold_curves import FPR, RECALL, fold_precisions, fold_sensitivities
from rarity_core.comparison.method_result import MethodResult
from rarity_core.comparison.rate_study import RateStudy
from rarity_core.data.scores import Scores
from rarity_core.evaluation.curves import hull_of_points
from rarity_core.evaluation.risks import reliability
from rarity_core.evaluation.sweep import Floats, sweep_of
from rarity_core.figures.names import with_names_at_ends
from rarity_core.figures.theme import ROC_AXES, SYMBOLS, add_band, add_guide, literal, new_figure, unit_square
from rarity_core.palette import GUIDE, MANY_SERIES, SERIES, series_colour

MOST_CURVES = len(SERIES) + 1


def _look(comparison: FittedMethods, result: MethodResult) -> tuple[str, str]:
    """A colour and a symbol. No two methods share both."""
    if result is comparison.baseline:
        return GUIDE, "star"
    place = [each for each in comparison.fitted if each is not comparison.baseline].index(result)
    rounds, colour = divmod(place, len(MANY_SERIES))
    return MANY_SERIES[colour], SYMBOLS[(colour + rounds) % len(SYMBOLS)]


def _add_methods(
    figure: go.Figure,
    comparison: FittedMethods,
    axes: tuple[str, str],
    curves: Collection[str] | None,
    spread: str | None,
) -> list[tuple[Floats, Floats]]:
    """Mean curves and operating points, in ROC space or as precision against recall. It returns what it drew."""
    is_roc = axes[0] == "fpr"
    grid = FPR if is_roc else RECALL
    start = [0] if is_roc else []
    if curves is None:
        curves = [result.key for result in comparison.rivals] if len(comparison.fitted) <= MOST_CURVES else []
    drawn = []
    points = []
    for result in comparison.fitted:
        colour, symbol = _look(comparison, result)
        is_baseline = result is comparison.baseline
        name = literal(result.name)
        common: dict[str, Any] = {"legendgroup": name, "showlegend": False, "name": name}
        xs, ys = (result.per_fold(key) for key in axes)
        if is_baseline or result.key in curves or result.key == spread:
            folds = (fold_sensitivities if is_roc else fold_precisions)(result)
            if result.key == spread:
                add_band(figure, grid, folds.min(axis=0), folds.max(axis=0), colour, f"{name}: range of folds")
            drawn.append((grid, folds.mean(axis=0)))
            line = {"color": colour, "width": 5 if is_baseline else 1.3}
            figure.add_scatter(x=[*start, *grid], y=[*start, *drawn[-1][1]], mode="lines", line=line, **common)
        x = xs.mean(keepdims=True)
        # A fold that flags nothing has no precision, so that mean is over the others.
        y = np.ma.masked_invalid(ys).mean(keepdims=True).filled(np.nan)
        drawn.append((x, y))
        outline = {"color": "white", "width": 1}
        marker = {"color": colour, "symbol": symbol, "size": 17 if is_baseline else 12, "line": outline}
        common |= {"showlegend": True, "text": [name]}
        hover = "%{text}<br>%{x:.3f}, %{y:.3f}<extra></extra>"
        points.append(go.Scatter(x=x, y=y, mode="markers", marker=marker, hovertemplate=hover, **common))
    figure.add_traces(points)
    return drawn


def roc_space(
    comparison: FittedMethods, curves: Collection[str] | None = None, spread: str | None = "none"
) -> go.Figure:
    figure = unit_square(*ROC_AXES)
    add_guide(figure, FPR, FPR, "Chance")
    drawn = _add_methods(figure, comparison, ("fpr", "sensitivity"), curves, spread)
    add_guide(figure, *hull_of_points(*map(np.concatenate, zip(*drawn, strict=True))), "Convex hull", "dash")
    return figure


def log_roc_space(
    comparison: FittedMethods, curves: Collection[str] | None = None, spread: str | None = "none"
) -> go.Figure:
    figure = new_figure("False-positive rate (log scale)", "Sensitivity")
    add_guide(figure, FPR, FPR, "Chance")
    _add_methods(figure, comparison, ("fpr", "sensitivity"), curves, spread)
    least = max(-5, -np.log10(comparison.protocol.negatives) - 0.1)
    return figure.update_xaxes(type="log", dtick=1, range=[least, 0.02]).update_yaxes(range=[-0.02, 1.02])


def precision_recall(
    comparison: FittedMethods, curves: Collection[str] | None = None, spread: str | None = "none"
) -> go.Figure:
    figure = unit_square("Recall (sensitivity)", "Precision (PPV)")
    add_guide(figure, [0, 1], [comparison.protocol.prevalence] * 2, "Chance (the prevalence)")
    _add_methods(figure, comparison, ("sensitivity", "ppv"), curves, spread)
    return figure


def gains(comparison: FittedMethods) -> go.Figure:
    """Sensitivity beyond moving the threshold, with its interval."""
    rivals = comparison.rivals
    title = "← moving the threshold finds more  ·  gain in sensitivity  ·  the method finds more →"
    figure = new_figure(title, "", 80 + 32 * len(rivals))
    reach = 0.05
    for result in rivals:
        colour, symbol = _look(comparison, result)
        gain = comparison.gains[result.key].estimate
        reach = np.nanmax(np.abs([reach, gain.low, gain.value, gain.high]))
        figure.add_scatter(
            x=[gain.low, gain.high], y=[literal(result.name)] * 2, mode="lines", line={"color": colour, "width": 3}
        )
        marker = {"color": colour, "symbol": symbol, "size": 12}
        figure.add_scatter(x=[gain.value], y=[literal(result.name)], mode="markers", marker=marker)
    figure.add_vline(0, line={"color": GUIDE}).update_traces(hovertemplate="%{x:+.3f}<extra></extra>")
    figure.update_xaxes(range=[-1.1 * reach, 1.1 * reach]).update_yaxes(range=[len(rivals) - 0.5, -0.5])
    return figure.update_layout(showlegend=False)


def calibration(comparison: FittedMethods, curves: Collection[str] | None = None) -> go.Figure:
    figure = new_figure("Predicted risk", "Observed risk")
    figure.update_xaxes(range=[-0.02, 1.02], dtick=0.2).update_yaxes(range=[-0.02, 1.04], dtick=0.2)
    add_guide(figure, [0, 1], [0, 1], "Ideal")
    for result in (each for each in comparison.fitted if each.key != "threshold_moving"):
        if result.is_probability and (curves is None or result.key in curves or result is comparison.baseline):
            colour, symbol = _look(comparison, result)
            risks = result.held_out()
            is_tested = ~np.isnan(risks)
            groups = reliability(sweep_of(Scores("", risks[is_tested], result.protocol.dataset.y[is_tested] == 1)))
            figure.add_scatter(
                x=groups.predicted,
                y=groups.observed,
                customdata=groups.rows,
                hovertemplate="%{customdata:,} rows: predicted %{x:.3f}, observed %{y:.3f}",
                name=literal(result.name),
                mode="lines+markers",
                line={"color": colour, "width": 4 if result is comparison.baseline else 1.6},
                marker={"symbol": symbol, "size": 8},
            )
    return with_names_at_ends(figure)


def rate_curves(study: RateStudy, part: str = "test") -> go.Figure:
    figure = unit_square(*ROC_AXES)
    add_guide(figure, [0, 1], [0, 1], "Chance")
    for place, (rate, points) in enumerate(study.points.groupby("rate")):
        ordered = points.sort_values([f"{part}_fpr", f"{part}_tpr"])
        figure.add_scatter(
            x=[0, *ordered[f"{part}_fpr"], 1],
            y=[0, *ordered[f"{part}_tpr"], 1],
            text=["", *(f"{kept:.1%} of the common rows kept" for kept in ordered.kept), ""],
            name=f"{rate}% more rare rows",
            mode="lines+markers",
            line={"color": series_colour(place - 1) if place else GUIDE, "width": 1.8},
            marker={"symbol": SYMBOLS[place], "size": [0, *[8] * len(ordered), 0], "opacity": 1},
        )
    return figure


FIGURES = {
    "roc": roc_space,
    "log_roc": log_roc_space,
    "precision_recall": precision_recall,
    "gains": gains,
    "calibration": calibration,
}
