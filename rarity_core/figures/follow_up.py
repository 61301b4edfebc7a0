"""Figures over follow-up time: the flagged beside the others, with their numbers at risk, and the AUC."""

import numpy as np
import plotly.graph_objects as go

from rarity_core.figures.scores import colour_of
from rarity_core.figures.theme import UNDER_AXIS, add_band, add_guide, literal, new_figure
from rarity_core.messages import InputError
from rarity_core.palette import GUIDE
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.follow_up import FollowUpResult
from rarity_core.results.score_result import ScoreResult

_FIRST_LINE, _LINE = 48, 16  # pixels under the axis


def _followed(score: ScoreResult) -> FollowUpResult:
    if score.follow_up is None:
        raise InputError("This figure needs follow-up time.", "time")
    return score.follow_up


def _with_unit(title: str, found: FollowUpResult) -> str:
    return f"{title} ({found.study.unit})" if found.study.unit else title


def _write_under_axis(figure: go.Figure, line: int, text: str, time: float | None = None) -> None:
    """Without a time, it is a heading at the left."""
    place = {"x": 0, "xref": "paper", "xanchor": "left"} if time is None else {"x": time, "xref": "x"}
    below = {"y": 0, "yref": "paper", "yanchor": "top", "yshift": -_FIRST_LINE - _LINE * line}
    figure.add_annotation(name=f"{UNDER_AXIS}{line}", text=text, showarrow=False, **place, **below)


def incidence_figure(result: Evaluation) -> go.Figure:
    """Of the first score: Kaplan–Meier curves or, with competing events, the cumulative incidence."""
    score = result.scores[0]
    found = _followed(score)
    is_survival = not found.study.competing
    height = "Probability of being event-free" if is_survival else "Cumulative incidence"
    figure = new_figure(_with_unit("Follow-up time", found), height, 470)
    marks = found.marks
    lines = ({"color": colour_of(result.analysis.rankings[0]), "width": 2.5}, {"color": GUIDE, "width": 1.5})
    sides = zip(score.rule_and_opposite, (found.flagged, found.others), lines, strict=True)
    for place, (name, side, look) in enumerate(each for each in sides if each[1].rows):
        times = side.curve.steps()
        risks = np.append(0, side.curve.at(times))
        line = look | {"shape": "hv"}
        heights = 1 - risks if is_survival else risks
        figure.add_scatter(x=np.append(0, times), y=heights, name=literal(name), mode="lines", line=line)
        _write_under_axis(figure, 2 * place, f"Number at risk, {literal(name)}")
        for time, rows in zip(marks.tolist(), side.curve.at_risk(marks).tolist(), strict=True):
            _write_under_axis(figure, 2 * place + 1, f"{rows:,}", time)
    add_guide(figure, [found.horizon] * 2, [0, 1], "Horizon")
    last = max(float(found.cohort.times.max()), found.horizon)
    figure.update_xaxes(range=[-0.04 * last, 1.04 * last], tickvals=marks, ticktext=[f"{each:,g}" for each in marks])
    figure.update_yaxes(range=[-0.02, 1.02])
    return figure.update_layout(margin={"b": _FIRST_LINE + 5 * _LINE})


def auc_over_time_figure(result: Evaluation) -> go.Figure:
    """Each score's, with the pointwise band of the first."""
    first = _followed(result.scores[0])
    figure = new_figure(_with_unit("Horizon", first), "AUC", 400)
    lowest, last = 0.45, 0.0
    for ranking, score in result.ranked:
        points = _followed(score).over_time
        times, aucs, lows, highs = np.array([(at.horizon, at.auc.value, at.auc.low, at.auc.high) for at in points]).T
        colour = colour_of(ranking)
        if score is result.scores[0] and np.isfinite(lows).all():
            add_band(figure, times, lows, highs, colour, f"{result.request.intervals.percent} interval")
            lowest = min(lowest, lows.min())
        line, marker = {"color": colour, "width": 2}, {"color": colour, "size": 5}
        figure.add_scatter(x=times, y=aucs, name=literal(score.name), mode="lines+markers", line=line, marker=marker)
        lowest, last = min(lowest, aucs.min()), max(last, times[-1])
    add_guide(figure, [0, 1.03 * last], [0.5, 0.5], "Chance")
    figure.add_vline(first.horizon, line={"color": GUIDE, "width": 1})
    return figure.update_xaxes(range=[0, 1.03 * last]).update_yaxes(range=[lowest - 0.02, 1.01])
