"""The Threshold page's views as still figures."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.curves import hull_of_sweeps, joined_area, outline_rows
from rarity_core.evaluation.mean_curve import mean_curve
from rarity_core.evaluation.metrics import METRICS
from rarity_core.figures.readers import add_reader_curves
from rarity_core.figures.theme import POINT, ROC_AXES, SYMBOLS, add_band, add_guide, literal, new_figure, unit_square
from rarity_core.inference.intervals.band import roc_band
from rarity_core.inference.shared_rows import has_both_classes, have_same_rows, on_shared_rows, sample_size
from rarity_core.palette import GUIDE, OUTCOMES, series_colour
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.score_result import ScoreResult


def colour_of(ranking: Ranking) -> str:
    return series_colour(ranking.place)


def prevalence_of(ranking: Ranking, result: Evaluation) -> float:
    assumed = result.request.assumptions.prevalence
    return ranking.sweep.prevalence if assumed is None else assumed


def prevalences(result: Evaluation) -> dict[str, float]:
    """For a guide line that depends on the prevalence: one for all, or one for each score if their rows differ.

    Each key is the end of that line's name.
    """
    rankings = result.analysis.rankings
    if result.request.assumptions.prevalence or have_same_rows(rankings):
        return {"": prevalence_of(rankings[0], result)}
    return {
        f" for {literal(ranking.name)}, on {sample_size(ranking.scores):,} rows": ranking.sweep.prevalence
        for ranking in rankings
    }


def on_same_rows(figure: go.Figure, rankings: Sequence[Ranking]) -> list[Ranking]:
    """For a figure that sets scores against each other. If they lose rows by that, the legend's title says so."""
    if have_same_rows(rankings):
        return list(rankings)
    shared = on_shared_rows(rankings)
    if has_both_classes(shared[0].scores):
        figure.update_layout(legend_title_text=f"On the {sample_size(shared[0].scores):,} rows that the scores share")
        return shared
    figure.update_layout(legend_title_text="The first score only: the scores share too few rows")
    return [rankings[0]]


def add_point(figure: go.Figure, x: float, y: float, ranking: Ranking, score: ScoreResult) -> None:
    marker = {"color": colour_of(ranking), "symbol": SYMBOLS[ranking.place % len(SYMBOLS)], "size": 12}
    marker["line"] = {"color": "white", "width": 1.5}
    figure.add_scatter(x=[x], y=[y], name=literal(score.rule), mode="markers", marker=marker, meta=POINT)


def _add_mean_curve(figure: go.Figure, ranking: Ranking, name: str) -> None:
    add_reader_curves(figure, ranking)
    fpr, tpr = mean_curve(ranking.sweep.of_readers.values())
    figure.add_scatter(x=fpr, y=tpr, name=name, mode="lines", line={"color": colour_of(ranking), "width": 2.8})


def _add_curves(figure: go.Figure, result: Evaluation, rankings: Sequence[Ranking], in_roc_space: bool = True) -> None:
    """Each score's ROC or precision-recall curve, with its operating point."""
    assumptions = result.request.assumptions
    across = METRICS["fpr" if in_roc_space else "sensitivity"]
    up = METRICS["sensitivity" if in_roc_space else "ppv"]
    for ranking, score in zip(rankings, result.scores, strict=False):
        sweep = ranking.sweep
        rows = np.union1d(outline_rows(sweep), sweep.row_at(score.single_threshold))
        x, y = (float(metric(ranking.counts_at(score.cut), assumptions)) for metric in (across, up))
        xs = across(sweep.counts(rows), assumptions)
        ys = up(sweep.counts(rows), assumptions)
        area = f"AUC {sweep.auc:.3f}" if in_roc_space else f"AP {sweep.average_precision(assumptions.prevalence):.3f}"
        if in_roc_space and score.auc_corrected is not None:
            area += f", corrected {score.auc_corrected:.3f}"
        if in_roc_space and sweep.of_readers:
            _add_mean_curve(figure, ranking, f"{literal(score.name)} (mean {area})")
            add_point(figure, x, y, ranking, score)
            continue
        figure.add_scatter(
            x=xs,
            y=np.where(np.isnan(ys), ys[1], ys),  # precision starts level with its first step
            customdata=[literal(sweep.text(each)) for each in rows],
            hovertemplate="threshold %{customdata}<br>%{x:.3f}, %{y:.3f}",
            name=f"{literal(score.name)} ({area}{_own_rows(ranking, rankings)})",
            mode="lines",
            line={
                "color": colour_of(ranking),
                "shape": "linear" if in_roc_space else "vh",
                "width": 2.5 if score is result.scores[0] else 1.5,
            },
        )
        add_point(figure, x, y, ranking, score)


def _own_rows(ranking: Ranking, drawn: Sequence[Ranking]) -> str:
    """For a legend whose curves are not all from the same rows."""
    if have_same_rows(drawn):
        return ""
    return f", {sample_size(ranking.scores):,} {'cases' if ranking.scores.readers else 'rows'}"


def roc(result: Evaluation) -> go.Figure:
    """With the first score's confidence band."""
    figure = unit_square(*ROC_AXES)
    first = result.analysis.rankings[0]
    intervals = result.request.intervals
    add_guide(figure, [0, 1], [0, 1], "Chance")
    if band := first.cache("band", intervals, lambda: roc_band(first.sweep, intervals)):
        add_band(figure, *band, colour_of(first), f"{literal(first.name)}: {intervals.percent} band")
    if limit := result.request.max_fpr:
        add_guide(figure, [limit, limit], [0, 1], "End of the partial area", "dashdot")
    _add_curves(figure, result, result.analysis.rankings)
    return figure


def hull(result: Evaluation) -> go.Figure:
    """The best that any score offers, or any random mix of two of their thresholds."""
    figure = unit_square(*ROC_AXES)
    rankings = on_same_rows(figure, result.analysis.rankings)
    add_guide(figure, [0, 1], [0, 1], "Chance")
    _add_curves(figure, result, rankings)
    corners = hull_of_sweeps([ranking.sweep for ranking in rankings])
    add_guide(figure, *corners, f"Convex hull (area {joined_area(*corners):.3f})", "dash")
    return figure


def log_roc(result: Evaluation) -> go.Figure:
    figure = new_figure("False-positive rate (log scale)", "Sensitivity")
    guess = np.geomspace(1 / max(ranking.sweep.negatives for ranking in result.analysis.rankings), 1)
    add_guide(figure, guess, guess, "Chance")
    _add_curves(figure, result, result.analysis.rankings)
    return figure.update_xaxes(type="log", dtick=1).update_yaxes(range=[-0.02, 1.02])


def precision_recall(result: Evaluation) -> go.Figure:
    figure = unit_square("Recall (sensitivity)", "Precision (PPV)")
    for whose, prevalence in prevalences(result).items():
        add_guide(figure, [0, 1], [prevalence, prevalence], f"Chance (the prevalence){whose}")
    _add_curves(figure, result, result.analysis.rankings, in_roc_space=False)
    meet = result.scores[0].break_even.value
    marker = {"color": GUIDE, "symbol": "x", "size": 11}
    figure.add_scatter(x=[meet], y=[meet], name=f"Break-even ({meet:.3f})", mode="markers", marker=marker)
    return figure


def distributions(result: Evaluation) -> go.Figure:
    """The first score by class. Positives stand above the axis and negatives hang below it."""
    ranking = result.analysis.rankings[0]
    score = result.scores[0]
    labels = result.analysis.data.labels
    bars = ranking.distribution
    negative = "controls" if result.analysis.data.follow_up else labels.negative
    figure = new_figure("", f"Share of {negative} (down) and {labels.positive} (up)")
    sides = ((bars.positives, "tp", "fn", 1), (bars.negatives, "fp", "tn", -1))
    for heights, flagged_cell, other_cell, sign in sides:
        flagged = np.diff(np.minimum(heights.cumsum(), score.counts[flagged_cell]), prepend=0)
        stack = ((flagged_cell, flagged, np.zeros_like(flagged)), (other_cell, heights - flagged, flagged))
        for cell, counts, base in stack:
            figure.add_bar(
                x=(bars.left + bars.right) / 2,
                y=sign * counts / heights.sum(),
                base=sign * base / heights.sum(),
                width=bars.right - bars.left,
                customdata=counts,
                hovertemplate="%{customdata:,} rows",
                name=f"{cell.upper()}: {score.counts[cell]:,.0f}",
                marker_color=OUTCOMES[cell],
            )
    set_score_axis(figure, ranking, score.threshold)
    return figure.update_yaxes(showticklabels=False).update_layout(barmode="overlay")


def set_score_axis(figure: go.Figure, ranking: Ranking, threshold: float | None) -> None:
    """Ticks in the user's units on an axis of positions, and a line at the threshold if there is one."""
    axis = ranking.distribution.axis
    remarks = [] if axis.scale == "linear" else [f"{axis.scale} scale"]
    if threshold is not None:
        figure.add_vline(float(axis.position(np.array([threshold]))[0]), line={"color": GUIDE, "width": 2})
        remarks.append(f"the line is at {ranking.rule(threshold)}")
    title = f"{ranking.name} ({'; '.join(remarks)})" if remarks else ranking.name
    places, texts = zip(*axis.ticks(), strict=True)
    ticks = [literal(text) for text in texts]
    figure.update_xaxes(tickvals=places, ticktext=ticks, range=[0, 1], title_text=literal(title))
