"""One score's AUC at each of several horizons."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rarity_core.data.follow_up.cohort import Cohort, Followed
from rarity_core.data.follow_up.outcomes import horizon_limits, independent_among
from rarity_core.data.scores import Scores
from rarity_core.evaluation.sweep import sweep_of
from rarity_core.inference.follow_up.incidence import round_times
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.tests.delong import auc_estimate

_MOST_HORIZONS = 20
_FEWEST_CASES = 5  # at a horizon that nobody asked for


@dataclass(frozen=True)
class AucAt:
    horizon: float
    auc: Estimate
    cases: int
    at_risk: int  # the rows that are still event-free and followed then

    def to_dict(self) -> dict[str, Any]:
        return {"horizon": self.horizon, "auc": self.auc.to_dict(), "cases": self.cases, "at_risk": self.at_risk}


def _auc_at(cohort: Cohort, lower: bool, intervals: Intervals) -> AucAt:
    known = ~cohort.is_censored
    groups = None if cohort.groups is None else cohort.groups[known]
    design: dict[str, Any] = {"groups": groups, "weights": cohort.weights, "followed": Followed.of(cohort)}
    scores = Scores("", cohort.values[known], cohort.is_case[known], lower, **design)
    auc = auc_estimate(sweep_of(scores), intervals)
    return AucAt(cohort.horizon, auc, int(cohort.is_case.sum()), int(cohort.is_event_free.sum()))


def _round_horizons(cohort: Cohort) -> list[float]:
    limits = horizon_limits(cohort)
    if limits is None:
        return []
    times = round_times(limits[1], _MOST_HORIZONS).tolist()
    cases = {time: independent_among(cohort, cohort.at_horizon(time).is_case) for time in times if time > 0}
    return [time for time in cases if cases[time] >= _FEWEST_CASES]


def auc_over_time(scores: Scores, intervals: Intervals) -> tuple[AucAt, ...]:
    """At its own horizon, and at round ones that have enough cases and enough at risk. Intervals are pointwise."""
    assert scores.followed
    cohort = scores.followed.cohort
    horizons = np.union1d(_round_horizons(cohort), [cohort.horizon]).tolist()
    return tuple(_auc_at(cohort.at_horizon(horizon), scores.lower, intervals) for horizon in horizons)
