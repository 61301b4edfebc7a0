"""What the panel needs to set a threshold's alerts against the capacity of each day, week or month."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from rarity_core.data.dates import Times
from rarity_core.data.scores import Scores
from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.metric import total_text
from rarity_core.inference.design import sums_by
from rarity_core.inference.evaluate import calendar_for
from rarity_core.inference.periods import PERIODS, Period, calendar_of, proposed_period
from rarity_core.messages import InputError, Note
from rarity_core.project.decision import Decision


def _span(analysis: Analysis) -> Times | None:
    """The first date and the last, which are enough to count the periods."""
    times = analysis.data.times
    if times is None:
        return None
    return analysis.cache(
        "span", None, lambda: replace(times, values=np.array([np.nanmin(times.values), np.nanmax(times.values)]))
    )


def period_counts(analysis: Analysis) -> dict[Period, int]:
    """The days, weeks and months that the dates cover. A period is left out if there would be too many of it."""
    counts = {}
    if span := _span(analysis):
        for period in PERIODS:
            with suppress(InputError):
                counts[period] = len(calendar_of(span, period).starts)
    return counts


def period_of(analysis: Analysis, decision: Decision) -> Period | None:
    span = _span(analysis)
    if span is None:
        return None
    return decision.period or proposed_period(span)


def total_capacity(analysis: Analysis, decision: Decision) -> int | None:
    """The reviews of all the periods together."""
    period = period_of(analysis, decision)
    counts = period_counts(analysis)
    if decision.capacity is None or period not in counts:
        return None
    return decision.capacity * counts[period]


def alerts_by_period(analysis: Analysis, decision: Decision, scores: Scores, threshold: float | None) -> list[float]:
    if period_of(analysis, decision) not in period_counts(analysis):
        return []
    calendar = calendar_for(analysis, decision.period)
    assert calendar
    flagged = scores.flagged(threshold)
    periods = (calendar.of_rows if scores.kept is None else calendar.of_rows[scores.kept])[flagged]
    mass = None if scores.mass is None else scores.mass[flagged]
    undated_first = sums_by(periods + 1, mass, len(calendar.starts) + 1)
    return undated_first[1:].tolist()


def capacity_notes(analysis: Analysis, decision: Decision, alerts: float) -> list[Note]:
    """A capacity is only compared with the alerts. It moves the threshold once it is a limit of the rule."""
    total = total_capacity(analysis, decision)
    if total is None or alerts <= total * (1 + 1e-12):
        return []
    text = f"This threshold raises {total_text(alerts)} alerts, but the capacity allows only {total:,} in all."
    return [Note("over_capacity", text)]
