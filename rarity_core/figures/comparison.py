"""Methods side by side."""

from collections.abc import Collection
from typing import Any

import numpy as np
import plotly.graph_objects as go

from rarity_core.comparison.fold_curves import FPR, RECALL, fold_precisions, fold_sensitivities
from rarity_core.comparison.method_result import MethodResult
from rarity_core.comparison.rate_study import RateStudy
from rarity_core.comparison.results import Comparison
from rarity_core.data.scores import Scores
from rarity_core.evaluation.calibration import reliability
from rarity_core.evaluation.curves import hull_of_points
from rarity_core.evaluation.sweep import Floats, sweep_of
from rarity_core.figures.theme import ROC_AXES, SYMBOLS, add_band, add_guide, new_figure, unit_square
from rarity_core.methods.catalogue import METHODS
from rarity_core.palette import FAMILIES, GUIDE, SERIES, series_colour

MOST_CURVES = len(SERIES) + 1
_FAMILY_NAMES = list(dict.fromkeys(method.family for method in METHODS.values()))


def _look(comparison: Comparison, result: MethodResult) -> tuple[str, str]:
    """A colour and a symbol: the method's own, or its family's when there are too many methods for that."""
    if result is comparison.baseline:
        return GUIDE, "star"
    if len(comparison.fitted) > MOST_CURVES:
        place = _FAMILY_NAMES.index(result.choice.method.family) - 1
        return FAMILIES[place], SYMBOLS[place % len(SYMBOLS)]
    place = comparison.fitted.index(result) - bool(comparison.baseline)
    return series_colour(place), SYMBOLS[place % len(SYMBOLS)]


def _add_methods(
    figure: go.Figure, comparison: Comparison, axes: tuple[str, str], curves: Collection[str] | None, spread: str | None
) -> list[tuple[Floats, Floats]]:
    """Mean curves and operating points, in ROC space or as precision against recall. It returns what it drew."""
    is_roc, many = axes[0] == "fpr", len(comparison.fitted) > MOST_CURVES
    grid, drawn, named, points = FPR if is_roc else RECALL, [], set(), []
    for result in comparison.fitted:
        colour, symbol = _look(comparison, result)
        is_baseline = result is comparison.baseline
        name = result.choice.method.family if many and not is_baseline else result.name
        common: dict[str, Any] = {"legendgroup": name, "showlegend": False, "name": result.name}
        xs, ys = (result.per_fold(key) for key in axes)
        is_wanted = result in comparison.rivals and (not many if curves is None else result.key in curves)
        if is_baseline or is_wanted or result.key == spread:
            folds = (fold_sensitivities if is_roc else fold_precisions)(result)
            if result.key == spread:
                add_band(figure, grid, folds.min(axis=0), folds.max(axis=0), colour, f"{result.name}: range of folds")
                marker = {"color": colour, "symbol": f"{symbol}-open", "size": 7}
                figure.add_scatter(x=xs, y=ys, mode="markers", marker=marker, hoverinfo="skip", **common)
            drawn.append((grid, folds.mean(axis=0)))
            start = [0] * is_roc
            line = {"color": colour, "width": 5 if is_baseline else 1.3}
            figure.add_scatter(x=[*start, *grid], y=[*start, *drawn[-1][1]], mode="lines", line=line, **common)
        # A fold that flags nothing has no precision, so that mean is over the others.
        drawn.append((xs.mean(keepdims=True), np.ma.masked_invalid(ys).mean(keepdims=True).filled(np.nan)))
        marker = {"color": colour, "symbol": symbol, "size": 17 if is_baseline else 12}
        marker["line"] = {"color": "white", "width": 1}
        common |= {"showlegend": name not in named, "name": name, "text": [result.name]}
        hover = "%{text}<br>%{x:.3f}, %{y:.3f}<extra></extra>"
        x, y = drawn[-1]
        points.append(go.Scatter(x=x, y=y, mode="markers", marker=marker, hovertemplate=hover, **common))
        named.add(name)
    figure.add_traces(points)
    return drawn


def roc_space(comparison: Comparison, curves: Collection[str] | None = None, spread: str | None = "none") -> go.Figure:
    figure = unit_square(*ROC_AXES)
    add_guide(figure, FPR, FPR, "Guessing")
    drawn = _add_methods(figure, comparison, ("fpr", "sensitivity"), curves, spread)
    add_guide(figure, *hull_of_points(*map(np.concatenate, zip(*drawn, strict=True))), "Convex hull", "dash")
    return figure


def log_roc_space(
    comparison: Comparison, curves: Collection[str] | None = None, spread: str | None = "none"
) -> go.Figure:
    figure = new_figure("False-positive rate (log scale)", "Sensitivity")
    add_guide(figure, FPR, FPR, "Guessing")
    _add_methods(figure, comparison, ("fpr", "sensitivity"), curves, spread)
    data = comparison.protocol.dataset
    least = max(-5, -np.log10(len(data.y) - data.positives) - 0.1)
    return figure.update_xaxes(type="log", dtick=1, range=[least, 0.02]).update_yaxes(range=[-0.02, 1.02])


def precision_recall(
    comparison: Comparison, curves: Collection[str] | None = None, spread: str | None = "none"
) -> go.Figure:
    figure = unit_square("Recall (sensitivity)", "Precision (PPV)")
    add_guide(figure, [0, 1], [comparison.protocol.dataset.y.mean()] * 2, "Guessing (the prevalence)")
    _add_methods(figure, comparison, ("sensitivity", "ppv"), curves, spread)
    return figure


def gains(comparison: Comparison) -> go.Figure:
    """Sensitivity beyond moving the threshold, with its interval."""
    rivals = comparison.rivals
    title = "← moving the threshold finds more  ·  gain in sensitivity  ·  the method finds more →"
    figure = new_figure(title, "", 80 + 32 * len(rivals))
    reach = 0.05
    for result in rivals:
        (colour, symbol), gain = _look(comparison, result), comparison.gains[result.key].estimate
        reach = np.nanmax(np.abs([reach, gain.low, gain.value, gain.high]))
        figure.add_scatter(
            x=[gain.low, gain.high], y=[result.name] * 2, mode="lines", line={"color": colour, "width": 3}
        )
        marker = {"color": colour, "symbol": symbol, "size": 12}
        figure.add_scatter(x=[gain.value], y=[result.name], mode="markers", marker=marker)
    figure.add_vline(0, line={"color": GUIDE}).update_traces(hovertemplate="%{x:+.3f}<extra></extra>")
    figure.update_xaxes(range=[-1.1 * reach, 1.1 * reach]).update_yaxes(range=[len(rivals) - 0.5, -0.5])
    return figure.update_layout(showlegend=False)


def calibration(comparison: Comparison, curves: Collection[str] | None = None) -> go.Figure:
    figure = unit_square("Predicted risk", "Share that is positive")
    add_guide(figure, [0, 1], [0, 1], "Risks that are right")
    for result in filter(None, (comparison.baseline, *comparison.rivals)):
        if result.is_probability and (curves is None or result.key in curves or result is comparison.baseline):
            colour, symbol = _look(comparison, result)
            groups = reliability(sweep_of(Scores("", result.held_out(), result.protocol.dataset.y == 1)))
            figure.add_scatter(
                x=groups.predicted,
                y=groups.observed,
                customdata=groups.rows,
                hovertemplate="%{customdata:,} rows: predicted %{x:.3f}, observed %{y:.3f}",
                name=result.name,
                mode="lines+markers",
                line={"color": colour, "width": 4 if result is comparison.baseline else 1.6},
                marker={"symbol": symbol, "size": 8},
            )
    return figure


def rate_curves(study: RateStudy, part: str = "test") -> go.Figure:
    figure = unit_square(*ROC_AXES)
    add_guide(figure, [0, 1], [0, 1], "Guessing")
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
