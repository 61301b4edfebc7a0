"""Rows that were followed over time, and their censoring weights at a horizon.

A row that was censored before the horizon has no known outcome. Each other row weighs the inverse of Kaplan–Meier's
chance of staying uncensored until its outcome was known. At a tied time, events come first.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Places = NDArray[np.intp]

CENSORED, EVENT, COMPETING = 0, 1, 2  # how a row's follow-up ended
FEWEST_AT_RISK = 10  # with fewer at the horizon, a handful of rows would stand for all those who were censored


@dataclass(frozen=True, eq=False)
class Cohort:
    """All the rows that have a time, a label and one score, with those that were censored early."""

    times: Floats
    endings: NDArray[np.int8]
    horizon: float
    values: Floats  # of the score
    covered: Mask  # its rows in the table
    sampling: Floats | None = None  # sampling weights
    groups: Places | None = None

    def __len__(self) -> int:
        return len(self.times)

    def at_horizon(self, horizon: float) -> "Cohort":
        return replace(self, horizon=horizon)

    def part(self, inside: Mask) -> "Cohort":
        """These of its own rows. They get weights of their own."""
        covered = self.covered.copy()
        covered[self.covered] = inside
        sampling = None if self.sampling is None else self.sampling[inside]
        groups = None if self.groups is None else self.groups[inside]
        return Cohort(
            self.times[inside], self.endings[inside], self.horizon, self.values[inside], covered, sampling, groups
        )

    @property
    def mass(self) -> Floats:
        return np.ones(len(self)) if self.sampling is None else self.sampling

    def flagged(self, threshold: float | None, lower: bool) -> Mask:
        if threshold is None:
            return np.zeros(len(self), dtype=bool)
        return self.values <= threshold if lower else self.values >= threshold

    @cached_property
    def is_case(self) -> Mask:
        return (self.endings == EVENT) & (self.times <= self.horizon)

    @cached_property
    def is_competing(self) -> Mask:
        """The controls that had a competing event by the horizon."""
        return (self.endings == COMPETING) & (self.times <= self.horizon)

    @cached_property
    def is_censored(self) -> Mask:
        """Before the horizon. A row that is censored on that very day is known to be event-free then."""
        return (self.endings == CENSORED) & (self.times < self.horizon)

    @property
    def is_event_free(self) -> Mask:
        """Those still at risk after the horizon."""
        return ~(self.is_case | self.is_competing | self.is_censored)

    @property
    def reaches_horizon(self) -> bool:
        """Whether there is anyone left to stand for each censored row."""
        return bool(self._at_risk[1].all())

    @property
    def has_enough_at_risk(self) -> bool:
        return not self.is_censored.any() or int(np.count_nonzero(self.is_event_free)) >= FEWEST_AT_RISK

    @cached_property
    def _censoring_times(self) -> Floats:
        return np.unique(self.times[self.is_censored])

    @cached_property
    def _outlasted(self) -> Places:
        """For each row, how many of those times it was followed beyond."""
        return self._censoring_times.searchsorted(self.times)

    def _sums_beyond(self, values: Floats) -> Floats:
        """For each censoring time, over the rows that were followed beyond it."""
        sums = np.bincount(self._outlasted, values, len(self._censoring_times) + 1)
        return sums[::-1].cumsum()[::-1][1:].astype(np.float64)

    @cached_property
    def _at_risk(self) -> tuple[Floats, Floats]:
        """At each censoring time: those who could be censored, and those of them who stayed."""
        stayed = self._sums_beyond(self.mass)
        left = np.bincount(self._outlasted[self.is_censored], self.mass[self.is_censored], len(stayed))
        return stayed + left, stayed

    @cached_property
    def censoring_weights(self) -> Floats:
        """They are 0 for the rows that were censored before the horizon."""
        at_risk, stayed = self._at_risk
        steps = np.divide(at_risk, stayed, out=np.ones(len(stayed)), where=stayed > 0)
        return np.where(self.is_censored, 0.0, np.append(1.0, steps.cumprod())[self._outlasted])

    @property
    def weights(self) -> Floats | None:
        """Of the rows with a known outcome, with any sampling weights. None if they all weigh 1."""
        if self.sampling is None and not self.is_censored.any():
            return None
        return (self.mass * self.censoring_weights)[~self.is_censored]

    def through_weights(self, weighted: Floats) -> Floats:
        """How much each row moves the sum of these weighted terms by its part in the censoring weights.

        It is the derivative of that sum by the logarithm of the row's mass, with the terms held fixed.
        """
        at_risk, stayed = self._at_risk
        later = self._sums_beyond(weighted)
        of_leaving = later / at_risk
        of_staying = of_leaving - np.divide(later, stayed, out=np.zeros(len(stayed)), where=stayed > 0)
        moved = np.append(0.0, of_staying.cumsum())[self._outlasted]
        moved[self.is_censored] += of_leaving[self._outlasted[self.is_censored]]
        return self.mass * moved

    def by_unit(self, of_rows: Floats) -> Floats:
        """The sum over each group, if there are groups."""
        if self.groups is None:
            return of_rows
        return np.bincount(self.groups, of_rows)[np.bincount(self.groups) > 0].astype(np.float64)

    def variance(self, influences: Floats) -> float:
        """Of a figure, from how much each row moves it."""
        sums = self.by_unit(influences)
        return float(sums @ sums * len(sums) / (len(sums) - 1)) if len(sums) > 1 else float("nan")


@dataclass(frozen=True, eq=False)
class Followed:
    """Where some rows with a known outcome lie in the cohort that gave them their weights."""

    cohort: Cohort
    places: Places

    @classmethod
    def of(cls, cohort: Cohort) -> "Followed":
        return cls(cohort, np.flatnonzero(~cohort.is_censored))

    def __getitem__(self, rows: Places) -> "Followed":
        return Followed(self.cohort, self.places[rows])

    def influences(self, weighted: Floats) -> Floats:
        """A line for each unit of the cohort: how much it moves the sum of each column of these weighted terms."""
        cohort = self.cohort
        spread = (np.bincount(self.places, column, len(cohort)).astype(np.float64) for column in weighted.T)
        return np.column_stack([cohort.by_unit(each + cohort.through_weights(each)) for each in spread])
