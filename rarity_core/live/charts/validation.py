"""The Validate page's charts. Each takes an evaluation whose first score is in view, and the rows of the stops."""

from typing import Any

import numpy as np

from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.curves import outline_rows
from rarity_core.evaluation.sweep import Rows, Sweep
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.thresholds.stability import Stability
from rarity_core.live.cell_text import case_decimals
from rarity_core.live.charts.parts import counts_of_rows, counts_of_sweeps
from rarity_core.live.payload import bounds_of
from rarity_core.palette import GUIDE, MANY_SERIES, series_colour
from rarity_core.project.other_data.frozen_cuts import thresholds_in_test
from rarity_core.results.evaluation import Evaluation

_DETAIL = 250  # of all the curves together; see `outline_rows`
_LEAST_DETAIL = 12
_HEIGHTS = 80


def _keys(result: Evaluation) -> tuple[str, ...]:
    return ("sensitivity", "ppv") if result.request.job == "queue" else ("sensitivity", "specificity", "ppv")


def _part(name: str, colour: str, sweep: Sweep, bounds: dict[str, Estimate], parts: int) -> dict[str, Any]:
    """Its curve, and the intervals at the threshold in force."""
    rows = outline_rows(sweep, max(_DETAIL // parts, _LEAST_DETAIL))
    return {
        "name": name,
        "colour": colour,
        "curve": {"tp": sweep.tp[rows].tolist(), "fp": sweep.fp[rows].tolist()},
        "bounds": bounds_of(bounds),
        "is_plain": not sweep.has_design,
    }


def subgroup_chart(result: Evaluation, stops: Rows) -> dict[str, Any]:
    """All the cases come first. Every part is at its own prevalence."""
    ranking, score = result.ranked[0]
    assert score.subgroups
    groups = score.subgroups.groups
    keys = _keys(result)
    own = series_colour(ranking.place)
    colours = [colour for colour in MANY_SERIES if colour != own]
    is_assumed = result.request.assumptions.prevalence is not None
    of_all = {key: score.metrics[key] for key in keys if not (is_assumed and key == "ppv")}
    parts = [_part("All", own, ranking.sweep, of_all, len(groups))]
    for place, group in enumerate(groups):
        colour = GUIDE if group.is_missing else colours[place % len(colours)]
        parts.append(_part(group.name, colour, group.sweep, {key: group.estimates[key] for key in keys}, len(groups)))
    sweeps = [ranking.sweep, *(group.sweep for group in groups)]
    return {
        "heading": score.subgroups.column,
        "keys": keys,
        "parts": parts,
        "counts": counts_of_sweeps(sweeps, [ranking.sweep.thresholds[stops[1:]]] * len(sweeps)),
        "prevalence": None,
        "decimals": case_decimals(ranking),
        "at_point": None,
    }


def tested_chart(result: Evaluation, stops: Rows) -> dict[str, Any]:
    """The test comes first. Its scores can lie between two stops, so its counts at the threshold are sent too."""
    assert result.test
    ranking, score = result.ranked[0]
    tested, found = result.test.ranked[0]
    keys = _keys(result)
    thresholds = ranking.sweep.thresholds[stops[1:]]
    test_name, own_name = result.side_names
    moved = thresholds_in_test(result.analysis.data.table, ranking.scores, tested.scores, thresholds)
    return {
        "heading": "",
        "keys": keys,
        "parts": [
            _part(test_name, series_colour(ranking.place), tested.sweep, {key: found.metrics[key] for key in keys}, 2),
            _part(own_name, GUIDE, ranking.sweep, {key: score.metrics[key] for key in keys}, 2),
        ],
        "counts": counts_of_sweeps([tested.sweep, ranking.sweep], [moved, thresholds]),
        "prevalence": result.request.assumptions.prevalence,
        "decimals": max(case_decimals(ranking), case_decimals(tested)),
        "at_point": [found.counts, score.counts],
    }


def period_chart(result: Evaluation, stops: Rows) -> dict[str, Any]:
    ranking, score = result.ranked[0]
    assert score.periods
    calendar = score.periods.calendar
    load = ranking.workload(calendar.period)
    capacity = score.capacity_of_periods

    def counts() -> dict[str, Any]:
        return counts_of_rows(load.scores, load.of_rows, len(calendar.starts), ranking.sweep, stops)

    return {
        "period": calendar.period,
        "starts": calendar.starts.astype(str).tolist(),
        "is_partial": calendar.is_partial.tolist(),
        "worked": load.worked,
        "counts": load.cache("counts at stops", stops.tobytes(), counts),
        "capacity": capacity.reviews if capacity else None,
        "marks_excess": bool(capacity and not capacity.overload.is_estimate),
        "has_money": result.request.has_costs,
    }


def _choices(ranking: Ranking, stability: Stability) -> list[int] | None:
    """How many resamples put the threshold in each stretch of the slider."""
    chosen = stability.thresholds[~np.isnan(stability.thresholds)]
    if not len(chosen):
        return None
    heights, _ = np.histogram(ranking.distribution.axis.position(chosen), _HEIGHTS, (0, 1))
    return [int(height) for height in heights]


def holding_chart(result: Evaluation, stability: Stability | None) -> dict[str, Any]:
    ranking, score = result.ranked[0]
    keys = _keys(result)[:2]
    expected = {key: score.expected[key] for key in keys} if score.expected else {}
    return {
        "keys": keys,
        "expected": {key: json_number(each.value) for key, each in expected.items()} or None,
        "bounds": bounds_of(expected),
        "choices": _choices(ranking, stability) if stability else None,
    }
