"""The cumulative incidence of the event: Aalen and Johansen's, which without competing events is 1 − Kaplan–Meier."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rarity_core.data.follow_up.cohort import CENSORED, EVENT, Cohort, Floats
from rarity_core.data.scores import Scores
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.shares import share_interval


@dataclass(frozen=True, eq=False)
class Incidence:
    """A step function that starts at 0, and has the value `risks[i]` from `times[i]` on."""

    times: Floats  # every distinct time, of an event or not
    risks: Floats
    rows: NDArray[np.intp]  # still followed just before each time
    is_complete: bool  # nobody was censored at the last time, so the curve holds beyond it too

    def at(self, times: ArrayLike) -> Floats:
        """NaN beyond the end of follow-up."""
        risks = np.append(0.0, self.risks)[self.times.searchsorted(times, side="right")]
        return np.where(self.is_complete | (np.asarray(times) <= self.times.max(initial=-1)), risks, np.nan)

    def steps(self, most: int = 1_500) -> Floats:
        """The times that draw the curve: about `most` of those at which it rises, and its end."""
        rises = self.times[np.diff(self.risks, prepend=0) > 0]
        return np.concatenate((rises[:: 1 + len(rises) // most], rises[-1:], self.times[-1:]))

    def at_risk(self, times: ArrayLike) -> NDArray[np.intp]:
        """The rows that were followed for at least that long."""
        return np.append(self.rows, 0)[self.times.searchsorted(times)]


def incidence_of(cohort: Cohort) -> Incidence:
    times, places = np.unique(cohort.times, return_inverse=True)

    def at_each_time(among: NDArray[np.bool_]) -> Floats:
        return np.bincount(places[among], cohort.mass[among], len(times)).astype(np.float64)

    censored = at_each_time(cohort.endings == CENSORED)
    ended = at_each_time(cohort.endings != CENSORED)
    at_risk = (censored + ended)[::-1].cumsum()[::-1]
    event_free = np.append(1.0, (1 - ended / at_risk).cumprod())[:-1]
    risks = (event_free * at_each_time(cohort.endings == EVENT) / at_risk).cumsum().clip(0, 1)
    rows = np.bincount(places, minlength=len(times))[::-1].cumsum()[::-1]
    return Incidence(times, risks, rows, bool(len(times) and not censored[-1]))


def risk_at_horizon(cohort: Cohort, intervals: Intervals) -> Estimate:
    """With Wilson's interval, at the sample size that gives its variance."""
    if not (len(cohort) and cohort.reaches_horizon):
        return Estimate(math.nan)
    weights = cohort.mass * cohort.censoring_weights / cohort.mass.sum()
    risk = float(weights @ cohort.is_case / weights.sum())
    terms = weights * (cohort.is_case - risk)
    variance = cohort.variance(terms + cohort.through_weights(terms))
    if cohort.is_case.any() and not cohort.is_case[~cohort.is_censored].all():
        return share_interval(risk, risk * (1 - risk) / variance, intervals)
    of_units = cohort.by_unit(weights)
    return share_interval(round(risk), float(1 / (of_units @ of_units)), intervals)


@dataclass(frozen=True, eq=False)
class Side:
    """The flagged rows, or the others. Each side is estimated from its own rows alone."""

    rows: int
    events: int  # by the horizon
    risk: Estimate  # at the horizon
    curve: Incidence

    def to_dict(self, times: Floats) -> dict[str, Any]:
        figures = zip(times.tolist(), self.curve.at(times).tolist(), self.curve.at_risk(times).tolist(), strict=True)
        curve = [{"time": time, "risk": json_number(risk), "at_risk": rows} for time, risk, rows in figures]
        return {"rows": self.rows, "events": self.events, "risk": self.risk.to_dict(), "curve": curve}


def sides_of(scores: Scores, threshold: float | None, intervals: Intervals) -> tuple[Side, Side]:
    """The flagged, and the others. Those who were censored before the horizon are among them."""
    assert scores.followed
    cohort = scores.followed.cohort
    flagged = cohort.flagged(threshold, scores.lower)

    def side(part: Cohort) -> Side:
        return Side(len(part), int(part.is_case.sum()), risk_at_horizon(part, intervals), incidence_of(part))

    return side(cohort.part(flagged)), side(cohort.part(~flagged))


def round_times(last: float, most: int = 6) -> Floats:
    """From 0 to at most `last` in round steps, for an axis with numbers at risk."""
    power = 10.0 ** math.floor(math.log10(last / most))
    step = next(each * power for each in (1, 2, 5, 10, 20) if last / (each * power) <= most)
    return np.round(step * np.arange(int(last / step + 1e-9) + 1, dtype=float), 10).astype(np.float64)
