"""What assets/charts/curves.js and cutoffs.js need besides the panel's counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.evaluation.classifiers import RocPoints
from rarity_core.evaluation.curves import hull_of_sweeps, joined_area, least_costs
from rarity_core.evaluation.job import Figures
from rarity_core.evaluation.metrics import METRICS
from rarity_core.inference.intervals.band import roc_band
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.palette import GUIDE, OUTCOMES, series_colour
from rarity_core.results.evaluation import Evaluation

Chart = dict[str, Any]
_METRIC_COLOURS = {
    "sensitivity": OUTCOMES["tp"],
    "specificity": OUTCOMES["tn"],
    "ppv": OUTCOMES["fp"],
    "npv": OUTCOMES["fn"],
}


def _line(x: ArrayLike, y: ArrayLike, **looks: str) -> dict[str, Any]:
    return {"points": np.round([x, y], 6).tolist(), **looks}


def _band(x: ArrayLike, low: ArrayLike, high: ArrayLike, ranking: Ranking) -> dict[str, Any]:
    around = np.append(x, np.flip(x)), np.append(low, np.flip(high))
    return _line(*around, kind="band", colour=series_colour(ranking.place))


def plain_chart(kind: str) -> Chart:
    """One that follows from the counts alone."""
    return {"kind": kind}


def roc_chart(result: Evaluation) -> Chart:
    """With the active score's band, and the end of the partial area."""
    active = result.analysis.rankings[0]
    intervals = result.request.intervals
    lines = []
    if band := active.cache("band", intervals, lambda: roc_band(active.sweep, intervals)):
        lines.append(_band(*band, active))
    if limit := result.request.max_fpr:
        lines.append(_line([limit, limit], [0, 1], name="End of the partial AUC", kind="dashed"))
    return {"kind": "roc", "lines": lines}


def _set_against_each_other(kind: str, analysis: Analysis) -> Chart:
    """Scores with different rows cannot be, so then the active one is drawn alone."""
    return {"kind": kind, "only_active": not have_same_rows(analysis.rankings)}


def hull_chart(result: Evaluation) -> Chart:
    chart = _set_against_each_other("roc", result.analysis)
    rankings = result.analysis.rankings[:1] if chart["only_active"] else result.analysis.rankings
    corners = hull_of_sweeps([ranking.sweep for ranking in rankings])
    return chart | {"lines": [_line(*corners, name="Hull", note=f"(area {joined_area(*corners):.3f})", kind="dashed")]}


def saving_chart(analysis: Analysis) -> Chart:
    return _set_against_each_other("saving", analysis)


def cost_chart(analysis: Analysis) -> Chart:
    """`analysis` has the scores in the panel's order."""
    shares = np.linspace(0, 1, 401)
    costs = [least_costs(ranking.sweep, shares).round(6).tolist() for ranking in analysis.rankings]
    return _set_against_each_other("cost", analysis) | {"shares": shares.round(6).tolist(), "least_costs": costs}


def by_threshold_chart(keys: Sequence[str]) -> Chart:
    """The four usual metrics keep their colours. Any others are dashed, so that they are not taken for scores."""
    metrics = []
    for place, key in enumerate(keys):
        if key in _METRIC_COLOURS:
            metrics.append({"key": key, "colour": _METRIC_COLOURS[key], "kind": "active"})
        else:
            metrics.append({"key": key, "colour": series_colour(place), "kind": "dashed"})
    return {"kind": "by_threshold", "metrics": metrics}


def cutoffs_chart(figures: Figures) -> Chart:
    """The job's leading figures are the table's columns, and those that are shares are drawn."""
    shares = [key for key in figures.headline if not METRICS[key].is_total]
    return by_threshold_chart(shares) | {"columns": figures.headline}


def published_chart(field: RocPoints) -> Chart:
    """The active score's ROC curve among classifiers that were typed in."""
    lines = [_line([point.fpr], [point.tpr], name=point.name) for point in field.points]
    if field.points:
        fpr, tpr = field.rates
        order = np.lexsort((tpr, fpr))
        lines += [
            _line(*field.hull, name="Their hull", note=f"(area {field.hull_area:.3f})", kind="dashed"),
            _line([0, *fpr[order], 1], [0, *tpr[order], 1], name="Joined", note=f"(area {field.area:.3f})"),
        ]
    return {"kind": "roc", "only_active": True, "lines": lines}


def auc_over_time_chart(result: Evaluation) -> Chart:
    """Each score's AUC at each horizon, with the active one's band."""
    lines = []
    for ranking, score in result.ranked:
        assert score.follow_up
        points = [(at.horizon, at.auc.value, at.auc.low, at.auc.high) for at in score.follow_up.over_time]
        times, aucs, lows, highs = np.array([point for point in points if np.isfinite(point[1])]).reshape(-1, 4).T
        is_active = score is result.scores[0]
        kind = "active" if is_active else ""
        lines.append(_line(times, aucs, name=score.name, colour=series_colour(ranking.place), kind=kind))
        if is_active and np.isfinite(lows).all():
            lines.append(_band(times, lows, highs, ranking))
    found = result.scores[0].follow_up
    assert found
    last = 1.03 * max([found.horizon, *(time for line in lines for time in line["points"][0])])
    lowest = min([0.45, *(auc for line in lines for auc in line["points"][1])]) - 0.02
    lines += [_line([0, last], [0.5, 0.5], name="Chance"), _line([found.horizon] * 2, [lowest, 1], name="Your horizon")]
    across = f"Horizon ({found.study.unit})" if found.study.unit else "Horizon"
    axes = {"x": (across, 0, last), "y": ("AUC", lowest, 1)}
    return {"kind": "given", "label": "The AUC at each horizon", "lines": lines, **axes}


def risk_over_time_chart(result: Evaluation) -> Chart:
    """The risk of the event on each side of the active score's threshold."""
    ranking, score = result.ranked[0]
    found = score.follow_up
    assert found
    lines = []
    colours = (series_colour(ranking.place), GUIDE)
    for name, side, colour in zip(score.rule_and_opposite, (found.flagged, found.others), colours, strict=True):
        if side.rows:
            times = np.append(0, side.curve.steps())
            risks = 100 * np.append(0, side.curve.at(times[1:]))
            lines.append(_line(times.repeat(2)[1:], risks.repeat(2)[:-1], name=name, colour=colour, kind="active"))
    lines.append(_line([found.horizon] * 2, [0, 100], name="Your horizon"))
    across = f"Follow-up time ({found.study.unit})" if found.study.unit else "Follow-up time"
    last = max(float(found.cohort.times.max()), found.horizon)
    axes = {"x": (across, 0, last), "y": ("Risk of the event (%)", 0, 100)}
    return {"kind": "given", "label": "The risk of the event over time", "lines": lines, **axes}
