"""A column of follow-up time beside an event. Without it, a row that left early would count as free of the event."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from rarity_core.data.columns import is_date, is_identifier, words
from rarity_core.data.doubts.doubt import Answer, Doubt, Edit
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.follow_up.clock import TimeUnit, durations, time_text, unit_in_heading
from rarity_core.data.follow_up.cohort import CENSORED, EVENT, Cohort
from rarity_core.data.follow_up.outcomes import proposed_horizon
from rarity_core.data.labels import Labels
from rarity_core.data.table import Table
from rarity_core.messages import InputError, quoted

FOLLOW_UP = "follow_up_time"
_UNIT = r"(days?|weeks?|wks|months?|mos?|years?|yrs?)"
FILLER = re.compile(rf"\b(time|times|t|duration|length|period|of|in|total|{_UNIT})\b")
_ENDPOINT = r"(os|pfs|dfs|rfs|efs|dss|css|dmfs)"
ENDING = r"(event|death|relapse|recurrence|progression|failure|censor\w*|outcome|last \w+( up)?)"
# What is left of a heading without its unit, where it can only be follow-up time.
PLAINLY = re.compile(
    rf"follow ?up(time)?|fup?|futime|tte|surv(ival)?(time)?|(overall|\w+ free) survival|{_ENDPOINT}(time)?"
    rf"|to {ENDING}( or \w+)?|{ENDING}|observation|at risk"
)
IS_EVENT = re.compile(
    rf"\b(event|death|dead|died|deceased|alive|mortality|surviv\w+|vital|censor\w*|cens|relapse\w*|recur\w+"
    rf"|progress\w+|fustat|{_ENDPOINT})\b"
)
MAY_BE_EVENT = re.compile(r"status|outcome|delta")
END_DATE = re.compile(r"follow|\bfu\b|last (contact|seen|visit|known)|censor|\bexit\b")
START_DATE = re.compile(r"entry|enrol|diagnos|\bdx\b|start|randomi|surgery|baseline|inclusion|index")
_FEWEST_TIMES = 6
_LONGEST = 100_000  # a larger number is a timestamp


@dataclass(frozen=True)
class TimeColumns:
    """Columns that look like follow-up time, with a horizon that suits them."""

    time: str
    start: str | None
    unit: TimeUnit | None
    horizon: float


def _is_named_as_time(heading: str, labels: Labels) -> bool:
    name = words(heading)
    rest = " ".join(FILLER.sub(" ", name).split())
    label = words(labels.classes.column)
    is_event = any(IS_EVENT.search(text) for text in (label, *map(words, labels.classes.names)))
    if not rest:  # only a word such as "time" or "months"
        return bool(name) and (is_event or (MAY_BE_EVENT.fullmatch(label) is not None and "duration" not in name))
    has_time_word = rest != name or not re.fullmatch(ENDING, rest)
    return has_time_word and (PLAINLY.fullmatch(rest) is not None or (is_event and rest in (label, f"to {label}")))


def _candidates(table: Table, labels: Labels, taken: Collection[str]) -> Iterator[tuple[str, str | None]]:
    free = [name for name in table.frame.columns if name not in taken]
    for name in free:
        if _is_named_as_time(name, labels) and table.looks_numeric(name) and not is_identifier(table, name):
            yield name, None
    for end in (name for name in free if END_DATE.search(words(name)) and is_date(table, name)):
        starts = (name for name in free if name != end and START_DATE.search(words(name)) and is_date(table, name))
        yield from ((end, start) for start in starts)


def time_columns(table: Table, labels: Labels, taken: Collection[str]) -> TimeColumns | None:
    """The first that fit, among the columns that are not `taken`. A heading is never enough: the values must fit."""
    for name, start in _candidates(table, labels, taken):
        unit = "days" if start else unit_in_heading(name)
        try:
            times = np.abs(table.numbers(name)) if start is None else durations(table, name, start, unit)[0]
        except InputError:
            continue
        rows = labels.known & np.isfinite(times)
        times, is_event = times[rows], labels.is_positive[rows]
        if is_event.all() or len(np.unique(times)) < _FEWEST_TIMES or times.max() > _LONGEST:
            continue
        if not (times[~is_event] < times[is_event].max(initial=0)).any():
            continue  # nobody left while events still occurred, so the label is right as it is
        endings = np.where(is_event, EVENT, CENSORED).astype(np.int8)
        if horizon := proposed_horizon(Cohort(times, endings, 0, times, rows), unit):
            return TimeColumns(name, start, unit, horizon)
    return None


def time_among_features(used: InUse, time: str | None) -> Iterator[Doubt]:
    """`time` is the column that the project has as its follow-up time."""
    if time is None or used.feature_kinds.get(time) != "number":
        return
    seen = (
        f"{quoted(time)} is the follow-up time. It is known only afterwards, so it gives the outcome away. "
        f"Methods are trained and compared on {quoted(used.roles.label)} as it is, without a horizon or censoring."
    )
    drop = Answer.of("Leave it out of the features", "comparison.features.drop", (time,))
    yield Doubt(FOLLOW_UP, time, seen, (drop, Answer.as_is("It is a feature", FOLLOW_UP, time)))


def unused_time(used: InUse) -> Iterator[Doubt]:
    roles = used.roles
    if used.features or roles.time or roles.date:
        return
    found = time_columns(used.table, used.labels, used.taken)
    if found is None:
        return
    columns = f"{quoted(found.start)} and {quoted(found.time)} look" if found.start else f"{quoted(found.time)} looks"
    seen = (
        f"{columns} like follow-up time for {quoted(roles.label)}. Without it, a row that was followed only briefly "
        "counts as free of the event."
    )
    edits = [Edit("columns.time", found.time), Edit("columns.horizon", found.horizon)]
    if found.start:
        edits.append(Edit("columns.time_start", found.start))
    timed = Answer(f"Count the events by a horizon, such as {time_text(found.horizon, found.unit)}", tuple(edits))
    yield Doubt(FOLLOW_UP, found.time, seen, (timed, Answer.as_is("Time does not matter", FOLLOW_UP, found.time)))
