"""A large file by day, week or month. Its days have pools of their own, which are counted again for each threshold."""

from dataclasses import dataclass, field, replace

import numpy as np

from rarity_core.data.large.tally import Bins, Plan
from rarity_core.data.large.tops import Budget
from rarity_core.data.scores import Roles, Scores
from rarity_core.data.scoring import scored_table
from rarity_core.data.segments import Cut, one_threshold
from rarity_core.data.time.calendars import PERIODS, Calendars, Period, period_starts
from rarity_core.evaluation.capacity import Workload
from rarity_core.evaluation.sweep import Floats
from rarity_core.project.large.counting import Counting


def _dated_scores(counting: Counting, roles: Roles, plan: Plan | None) -> tuple[Scores, Calendars]:
    table, days = counting.table_by_day(bool(roles.lower), plan)
    assert counting.reader.dates
    calendars = Calendars(replace(counting.reader.dates, values=days), table.row_sizes)
    return scored_table(table, replace(roles, date=None)).scores[0], calendars


@dataclass(frozen=True, eq=False)
class PooledWorkload(Workload):
    """Its own pools tell only the cases of each period."""

    counting: Counting = field(kw_only=True)
    roles: Roles = field(kw_only=True)

    def _periods_of_days(self) -> dict[int, int]:
        days = np.arange(self.calendars.span[0], self.calendars.span[1] + 1)
        places = np.unique(period_starts(days, self.calendar.period), return_inverse=True)[1]
        return dict(zip(days.tolist(), places.tolist(), strict=True))

    def limits(self, reviews: int) -> Floats:
        def limits() -> Floats:
            places = np.array(list(self._periods_of_days().values()))
            budget = Budget(reviews, self.all_scores.lower, first_day=self.calendars.span[0], periods_of_days=places)
            return self.counting.first_left_out(budget)

        return self.cache("limits", reviews, limits, keep=3)

    def _plan(self, threshold: float | None, reviews: int | None) -> Plan:
        edges = np.array([] if threshold is None else [threshold])
        if reviews is None:
            return Plan(Bins(edges), by_day=True)
        limits = self.limits(reviews) * (1 if self.all_scores.lower else -1)
        bins = [Bins(edges if np.isnan(limit) else np.union1d(edges, [limit])) for limit in limits]
        return Plan(Bins(edges), True, {day: bins[place] for day, place in self._periods_of_days().items()})

    def at(self, threshold: Cut, reviews: int | None = None) -> Workload:
        plan = (one_threshold(threshold), reviews)
        kind = "days" if reviews is None else f"days with a capacity for a {self.calendar.period}"
        scores, calendars = self.calendars.cache(
            kind, plan, lambda: _dated_scores(self.counting, self.roles, self._plan(*plan)), keep=3
        )
        return Workload(scores, calendars, calendars.of(self.calendar.period))

    def alerts(self, threshold: Cut) -> Floats:
        return self.at(threshold).alerts(threshold)


class PooledPeriods:
    def __init__(self, counting: Counting, roles: Roles) -> None:
        self._counting = counting
        self._roles = roles
        self._scores, self.calendars = _dated_scores(counting, roles, None)

    def workload(self, period: Period | None) -> Workload:
        calendar = self.calendars.of(period)

        def workload() -> Workload:
            return PooledWorkload(self._scores, self.calendars, calendar, counting=self._counting, roles=self._roles)

        return self.calendars.cache("workload", calendar, workload, keep=len(PERIODS))
