"""How and when each row's follow-up ended, and what that makes of it at the horizon."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.follow_up.clock import DAYS_IN, TimeUnit, durations, time_text, unit_in_heading
from rarity_core.data.follow_up.cohort import CENSORED, COMPETING, EVENT, FEWEST_AT_RISK, Cohort, Floats, Followed, Mask
from rarity_core.data.labels import Labels, labels_of, positive_text
from rarity_core.data.row_extras import RowExtras
from rarity_core.data.table import Table
from rarity_core.messages import InputError, Note, listed, quoted

if TYPE_CHECKING:
    from rarity_core.data.scores import Roles

_CUSTOMARY_DAYS = (30, 90, 180, 365.25, 2 * 365.25, 3 * 365.25, 5 * 365.25, 10 * 365.25)
_CANNOT_GO_WITH = {
    "count": "a count. Give each case a row of its own",
    "audit": "an audit. Give the audit's sampling weights as a column",
    "date": "results by period, since later periods are followed for less long. Make the periods subgroups",
    "run": "runs. Keep one run, or leave out the column of runs if each case is listed once",
}


@dataclass(frozen=True, eq=False)
class FollowUp:
    """It has a place for every row of the table."""

    times: Floats  # NaN where the time or the label is missing
    endings: NDArray[np.int8]
    horizon: float
    unit: TimeUnit | None
    event: str  # the positive class
    censored: tuple[str, ...]  # the label's values for censoring
    competing: tuple[str, ...]
    notes: tuple[Note, ...] = ()
    where: str = ""  # the test rows, if it is of those

    def text(self, time: float) -> str:
        return time_text(time, self.unit)

    @property
    def by(self) -> str:
        """Such as "by 5 years"."""
        return f"by {self.text(self.horizon)}"

    @property
    def has_time(self) -> Mask:
        return ~np.isnan(self.times)

    @property
    def is_case(self) -> Mask:
        return (self.endings == EVENT) & (self.times <= self.horizon)

    @property
    def is_competing(self) -> Mask:
        return (self.endings == COMPETING) & (self.times <= self.horizon)

    @property
    def is_censored(self) -> Mask:
        """Before the horizon, so that the outcome is not known."""
        return (self.endings == CENSORED) & (self.times < self.horizon)

    @property
    def is_control(self) -> Mask:
        """Event-free at the horizon, or with a competing event before it."""
        return self.has_time & ~self.is_case & ~self.is_censored

    def weighed(self, usable: Mask, extras: RowExtras, values: Floats, name: str) -> tuple[Mask, RowExtras, Followed]:
        """Of the `usable` rows, those with a known outcome; the table's extras with their weights; and their cohort."""
        covered = usable & self.has_time
        own = extras.of_rows(covered)
        times, endings = self.times[covered], self.endings[covered]
        cohort = Cohort(times, endings, self.horizon, values[covered], covered, own.weights, own.groups)
        self._check(cohort, name)
        kept = covered & ~self.is_censored
        if (of_kept := cohort.weights) is not None:
            weights = np.zeros(len(kept))
            weights[kept] = of_kept
            extras = replace(extras, weights=weights)
        return kept, extras, Followed.of(cohort)

    def _check(self, cohort: Cohort, name: str) -> None:
        rows = f"{'test ' if self.where else ''}rows with {quoted(name)}"
        horizon = f"the horizon of {self.text(self.horizon)}"
        events = cohort.times[cohort.endings == EVENT]
        if not len(events):
            raise InputError(f"None of the {rows} has both the label {quoted(self.event)} and a time.")
        if not cohort.is_case.any():
            raise InputError(
                f"None of the {rows} has the event by {horizon}: the first is at {self.text(events.min())}. "
                "Choose a later horizon, in the unit of the follow-up time.",
                "horizon",
            )
        if cohort.has_enough_at_risk and not cohort.is_case.all():
            return
        left = np.count_nonzero(cohort.is_event_free)
        way_out = "No horizon has that many, and an event before it."
        if limits := horizon_limits(cohort):
            way_out = f"Choose a horizon of at most {limits[1]:.10g}, in the unit of the follow-up time."
        raise InputError(
            f"{f'Only {left}' if left else 'None'} of the {rows} {'are' if left > 1 else 'is'} still at risk at "
            f"{horizon}, and at least {FEWEST_AT_RISK} are needed. {way_out}",
            "horizon",
        )


def independent_among(cohort: Cohort, inside: Mask) -> int:
    """The rows, or else the groups, among these."""
    return int(inside.sum()) if cohort.groups is None else len(np.unique(cohort.groups[inside]))


def horizon_limits(cohort: Cohort) -> tuple[float, float] | None:
    """The first time of an event, and the last observed time that leaves enough at risk. Any between them will do."""
    events = cohort.times[cohort.endings == EVENT]
    latest = cohort.times if cohort.groups is None else pd.Series(cohort.times).groupby(cohort.groups).max().to_numpy()
    if not len(events) or len(latest) <= FEWEST_AT_RISK:
        return None
    edge = np.partition(latest, -FEWEST_AT_RISK)[-FEWEST_AT_RISK]
    if independent_among(cohort, cohort.at_horizon(edge).is_event_free) < FEWEST_AT_RISK:
        edge = cohort.times[cohort.times < edge].max(initial=0)
    first = max(events.min(), cohort.times[cohort.times > 0].min(initial=math.inf))
    return (float(first), float(edge)) if first <= edge else None


def proposed_horizon(cohort: Cohort, unit: str | None) -> float | None:
    """A customary time, or else a round one, near the median follow-up unless the events are over by then."""
    limits = horizon_limits(cohort)
    if limits is None:
        return None
    most_events = np.quantile(cohort.times[cohort.endings == EVENT], 0.9)
    median = float(np.clip(min(np.median(cohort.times), most_events), *limits))
    customary = [round(days / DAYS_IN[unit]) for days in _CUSTOMARY_DAYS if unit and days >= DAYS_IN[unit] - 1]
    near = [each for each in customary if limits[0] <= each <= limits[1] and 1 / 2 <= each / median <= 2]
    if near:
        return float(min(near, key=lambda each: abs(math.log(each / median))))
    rounded = (float(f"{median:.{digits}g}") for digits in range(1, 18))
    return next(each for each in rounded if limits[0] <= each <= limits[1])


def _censored_values(table: Table, roles: "Roles", labels: Labels) -> tuple[str, ...]:
    others = tuple(name for name in labels.classes.names if name not in labels.positives)
    column = quoted(roles.label)
    if roles.censored is None:
        if len(others) > 1:
            raise InputError(
                f"Besides {listed(labels.positives)}, {column} holds {listed(others, 20)}. Say which of these means "
                "that follow-up ended without an event. Any other is a competing event.",
                "censored",
            )
        return others
    found = []
    for value in (roles.censored,) if isinstance(roles.censored, str) else roles.censored:
        try:
            found.append(labels_of(table, roles.label, value).positives[0])
        except InputError:
            if not table.part:  # the test rows may well lack it
                text = f"No row has the label {quoted(value)}. Say which value of {column} is censoring"
                raise InputError(f"{text}: {listed(others, 20)}.", "censored") from None
    if both := [name for name in found if name in labels.positives]:
        raise InputError(f"{quoted(both[0])} cannot be both the event and censoring.", "censored", "positive")
    return tuple(dict.fromkeys(found))


def _check_roles(roles: "Roles") -> float:
    """It returns the horizon."""
    for role, text in _CANNOT_GO_WITH.items():
        if getattr(roles, role):
            raise InputError(f"Follow-up time cannot go with {text}.")
    if roles.horizon is None:
        raise InputError(
            f"Follow-up time needs a horizon: the time, in the unit of {quoted(roles.time)}, by which an event counts."
            if not roles.time_start
            else f"Follow-up time needs a horizon: the {roles.time_unit or 'days'} within which an event counts.",
            "horizon",
        )
    if not 0 < roles.horizon < math.inf:
        raise InputError(f"The horizon must be a time above 0, and not {roles.horizon:g}.", "horizon")
    return roles.horizon


def unit_of(roles: "Roles") -> TimeUnit | None:
    """As it was stated. Or else days between two dates, or what the heading says."""
    return roles.time_unit or ("days" if roles.time_start else unit_in_heading(roles.time or ""))


def follow_up_of(table: Table, roles: "Roles", labels: Labels) -> FollowUp | None:
    """None for a study without follow-up time."""
    if roles.time is None:
        if roles.horizon is not None or roles.time_start:
            raise InputError("A horizon, or a start of follow-up, needs the column of follow-up time.", "time")
        return None
    censored = _censored_values(table, roles, labels)
    horizon = _check_roles(roles)
    unit = unit_of(roles)
    times, notes = durations(table, roles.time, roles.time_start, unit)
    names = labels.classes.names
    competing = tuple(name for name in names if name not in (*labels.positives, *censored))
    of_classes = [EVENT if name in labels.positives else COMPETING if name in competing else CENSORED for name in names]
    endings = np.array(of_classes, dtype=np.int8)[labels.classes.codes]
    times = np.where(labels.known, times, np.nan)
    event = positive_text(labels.chosen)
    found = FollowUp(times, endings, horizon, unit, event, censored, competing, where=table.part or "")
    return replace(found, notes=(*notes, _note(found, table.title(roles.label))))


def _note(found: FollowUp, label: str) -> Note:
    def rows(among: Mask) -> str:
        return f"{np.count_nonzero(among):,}"

    text = f"{found.by.capitalize()}, {rows(found.is_case)} of {rows(found.has_time)} rows had the event "
    text += f"({label} = {found.event}) and {rows(found.is_control)} had not"
    if found.is_competing.any():
        text += f", {rows(found.is_competing)} of them after a competing event ({positive_text(found.competing)})"
    if not found.is_censored.any():
        return Note("follow_up", f"{text}. None was censored before then.")
    return Note(
        "follow_up",
        f"{text}. The other {rows(found.is_censored)} were censored before then. Rows that were followed for longer "
        "are weighted up to stand for them, so counts are weighted estimates.",
    )
