"""Net saving against alerts, and the results by period."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from rarity_core.evaluation.curves import outline_rows
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.rules import Criterion
from rarity_core.evaluation.sweep import Floats
from rarity_core.figures.scores import add_point, colour_of, on_same_rows
from rarity_core.figures.theme import SYMBOLS, add_guide, literal, new_figure
from rarity_core.inference.thresholds.periods import Periods
from rarity_core.messages import InputError
from rarity_core.palette import OUTCOMES, series_colour
from rarity_core.results.evaluation import Evaluation

_MOST_TICKS = 5
_HEIGHT = 270


def _alert_limit(result: Evaluation) -> tuple[float, str] | None:
    """The rule's limit on the alerts, or else the most alerts that stay within the capacity; with its name."""
    rule = result.request.rule
    ranking, score = result.ranked[0]
    limits = [each.value for each in rule.constraints if each.key == "flagged" and not each.at_least]
    if limits and not rule.capacity:
        return min(limits), f"Capacity: {min(limits):,.0f} in all"
    if score.capacity is None or score.point.is_by_segment:
        return None
    allowed = score.capacity.allowed
    within = rule.within_capacity or "always"
    row = ranking.workload(allowed.period).last_row(ranking.sweep, allowed.reviews, within)
    alerts = float(METRICS["flagged"](ranking.sweep.counts(row), result.request.assumptions))
    return (alerts, f"Capacity: {allowed.limit_text(within)}") if row else None


def saving(result: Evaluation) -> go.Figure:
    figure = new_figure("Alerts (log scale)", "Net saving, against flagging nothing")
    assumptions = result.request.assumptions
    highest = 0.0
    for ranking, score in zip(on_same_rows(figure, result.analysis.rankings), result.scores, strict=False):
        sweep = ranking.sweep
        marked = np.array(
            [sweep.row_at(score.single_threshold), ranking.optima(Criterion("net_saving"), assumptions)[0]]
        )
        steps = np.geomspace(1, len(sweep) - 1, 400).round().astype(int)
        rows = np.unique(np.concatenate((outline_rows(sweep), steps, marked)))
        alerts, saved = (METRICS[key](sweep.counts(rows), assumptions) for key in ("flagged", "net_saving"))
        highest = max(highest, float(saved.max()))
        line = {"color": colour_of(ranking), "width": 2.2}
        hover = "%{x:,.0f} alerts save %{y:,.0f}"
        figure.add_scatter(
            x=alerts[1:], y=saved[1:], name=literal(score.name), mode="lines", line=line, hovertemplate=hover
        )
        here, best = np.searchsorted(rows, marked)
        if score.point.is_by_segment:
            x, y = (float(METRICS[key](ranking.counts_at(score.cut), assumptions)) for key in ("flagged", "net_saving"))
            add_point(figure, x, y, ranking, score)
            highest = max(highest, y)
        elif here:
            add_point(figure, alerts[here], saved[here], ranking, score)
        if best and best != here:
            marker = {"color": colour_of(ranking), "symbol": "star", "size": 14}
            name = f"{literal(score.name)}: the optimum{' of one threshold' if score.point.is_by_segment else ''}"
            figure.add_scatter(
                x=[alerts[best]], y=[saved[best]], name=name, mode="markers", marker=marker, hovertemplate=hover
            )
    span = [-0.3 * highest, 1.1 * highest] if highest > 0 else [float(saved.min()), 0]
    if limit := _alert_limit(result):
        most, words = limit
        add_guide(figure, [most, most], span, words, "dashdot")
    return figure.update_xaxes(type="log", dtick=1).update_yaxes(range=span, zeroline=True)


def _periods(result: Evaluation) -> Periods:
    periods = result.scores[0].periods
    if periods is None:
        raise InputError("This figure needs a column of dates.", "date")
    return periods


def _by_period(periods: Periods, title: str) -> tuple[go.Figure, Floats, list[str]]:
    """The figure, with each period's place on the axis and its first day."""
    period = periods.calendar.period
    figure = new_figure("Day" if period == "day" else f"First day of the {period}", title, _HEIGHT)
    days = [str(start) for start in periods.calendar.starts]
    ticks = list(range(0, len(days), -(-len(days) // _MOST_TICKS)))
    figure.update_xaxes(tickvals=ticks, ticktext=[days[tick] for tick in ticks], range=[-0.6, len(days) - 0.4])
    figure.update_layout(legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"}, barmode="overlay")
    return figure, np.arange(len(days), dtype=float), days


def alerts_by_period(result: Evaluation) -> go.Figure:
    periods = _periods(result)
    figure, places, days = _by_period(periods, "Alerts")
    tp, fp, _, _ = periods.counts
    for name, cell, heights, base in (("True positives", "tp", tp, 0 * tp), ("False positives", "fp", fp, tp)):
        figure.add_bar(
            x=places,
            y=heights,
            base=base,
            width=0.8,
            name=name,
            marker_color=OUTCOMES[cell],
            customdata=list(zip(days, heights.tolist(), strict=True)),
            hovertemplate="%{customdata[0]}: %{customdata[1]:,.0f}",
        )
    if capacity := result.scores[0].capacity_of_periods:
        add_guide(figure, [-0.6, len(days) - 0.4], [capacity.reviews] * 2, "Capacity", "dash")
        is_over = capacity.overload.is_over
        if is_over.any():
            name = "Probably over" if capacity.overload.is_estimate else "Over"
            marker = {"color": OUTCOMES["fn"], "symbol": "triangle-down", "size": 8}
            tops = (tp + fp)[is_over] + 0.04 * (tp + fp).max()
            figure.add_scatter(x=places[is_over], y=tops, name=name, mode="markers", marker=marker, hoverinfo="skip")
    return figure


def _values(result: Evaluation, periods: Periods, key: str) -> Floats:
    return METRICS[key](periods.counts, replace(result.request.assumptions, prevalence=None))


def shares_by_period(result: Evaluation) -> go.Figure:
    periods = _periods(result)
    figure, places, days = _by_period(periods, "Share")
    for place, (key, name) in enumerate((("sensitivity", "Recall (sensitivity)"), ("ppv", "Precision (PPV)"))):
        figure.add_scatter(
            x=places,
            y=_values(result, periods, key),
            name=name,
            mode="lines+markers",
            line={"color": series_colour(place), "width": 2},
            marker={"symbol": SYMBOLS[place], "size": 7 if len(days) <= 40 else 4},
            customdata=days,
            hovertemplate="%{customdata}: %{y:.3f}",
        )
    return figure.update_yaxes(range=[-0.02, 1.02])


def saving_by_period(result: Evaluation) -> go.Figure:
    periods = _periods(result)
    figure, places, days = _by_period(periods, "Net saving")
    saved = _values(result, periods, "net_saving")
    hover = "%{customdata}: %{y:,.0f}<extra></extra>"
    colour = colour_of(result.analysis.rankings[0])
    figure.add_bar(x=places, y=saved, width=0.8, marker_color=colour, customdata=days, hovertemplate=hover)
    return figure
