"""What the panel needs to move the horizon, and to draw the flagged and the others over time."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.follow_up.cohort import Cohort
from rarity_core.data.follow_up.outcomes import horizon_limits
from rarity_core.evaluation.analysis import Analysis, Ranking, analyse
from rarity_core.inference.follow_up.incidence import Side, sides_of
from rarity_core.inference.intervals.estimate import json_number
from rarity_core.inference.intervals.settings import Intervals

MOST_DRAGGED = 20_000  # rows times scores. Past this, the figures follow the horizon on release
_CURVE_STEPS = 300


def at_horizon(analysis: Analysis, horizon: float | None) -> Analysis:
    if horizon == analysis.roles.horizon:
        return analysis
    return analyse(analysis.data.table, replace(analysis.roles, horizon=horizon))


def horizon_in(view: dict[str, Any]) -> float | None:
    horizon = view.get("horizon")
    return None if horizon is None else float(horizon)


def has_computed_score(analysis: Analysis) -> bool:
    """One that was fitted to the outcome has other values at another horizon."""
    return any(ranking.sweep.scale.computed is not None for ranking in analysis.rankings)


def _cohort(ranking: Ranking) -> Cohort:
    assert ranking.scores.followed
    return ranking.scores.followed.cohort


def why_not_dragged(analysis: Analysis) -> str:
    """Why the browser cannot count at another horizon by itself, if it cannot."""
    if sum(len(_cohort(ranking)) for ranking in analysis.rankings) > MOST_DRAGGED:
        return f"Past {MOST_DRAGGED:,} scores, figures follow on release"
    if analysis.roles.amount:
        return "With amounts, figures follow on release"
    if has_computed_score(analysis):
        return "Computed scores follow on release"
    return ""


def _limits(analysis: Analysis, horizon: float) -> tuple[float, float]:
    """The horizons that suit every score."""
    limits = [horizon_limits(_cohort(ranking)) or (horizon, horizon) for ranking in analysis.rankings]
    return min(max(least for least, _ in limits), horizon), max(min(most for _, most in limits), horizon)


def study_part(analysis: Analysis, can_move: bool) -> dict[str, Any] | None:
    """Where the horizon cannot move, this and the next hold no time of any row."""
    found = analysis.data.follow_up
    if found is None:
        return None
    part = {"event": found.event, "unit": found.unit or "", "can_move": can_move}
    if not can_move:
        return part
    least, most = _limits(analysis, found.horizon)
    return part | {
        "has_competing": bool(found.competing),
        "least": least,
        "most": most,
        "last": max(float(np.nanmax(found.times)), most),
        "on_release": why_not_dragged(analysis),
    }


def score_part(ranking: Ranking, with_patients: bool) -> dict[str, Any] | None:
    """`assets/follow_up/weights.js` says what the patients' lists hold."""
    if ranking.scores.followed is None:
        return None
    cohort = _cohort(ranking)
    cases, censored = int(cohort.is_case.sum()), int(cohort.is_censored.sum())
    part = {"sizes": {"cases": cases, "controls": len(cohort) - cases - censored, "censored": censored}}
    if not with_patients:
        return part
    sign = 1 if ranking.scores.lower else -1
    keys, levels = np.unique(sign * cohort.values, return_inverse=True)
    thresholds = sign * keys + 0.0
    order = np.lexsort((levels, cohort.times))  # which leaves no trace of the rows' order in the file
    lists: dict[str, NDArray[Any]] = {
        "time": cohort.times,
        "status": cohort.endings,
        "level": levels,
        "size": cohort.mass,
    }
    return part | {
        "patients": {name: values[order].tolist() for name, values in lists.items()},
        "levels": {
            "threshold": [json_number(value) for value in thresholds.tolist()],
            "at": ranking.distribution.axis.position(thresholds).round(5).tolist(),
        },
    }


def _drawn(side: Side, horizon: float) -> dict[str, Any]:
    times = side.curve.times
    if len(times) > _CURVE_STEPS:
        times = np.union1d(np.linspace(0, times[-1], _CURVE_STEPS), [min(horizon, times[-1])])
    steps = np.column_stack((times, side.curve.at(times))).tolist()
    return {"count": side.rows, "steps": [[0, 0], *steps] if steps else []}


def groups_at(ranking: Ranking, threshold: float | None, intervals: Intervals) -> list[dict[str, Any]]:
    """The curves of the flagged and the others, for a browser that does not have the patients."""
    return [_drawn(side, _cohort(ranking).horizon) for side in sides_of(ranking.scores, threshold, intervals)]
