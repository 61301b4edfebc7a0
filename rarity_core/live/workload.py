"""What the panel needs to set a threshold's alerts against the capacity of each day, week or month."""

from typing import Any

from rarity_core.data.segments import Cut
from rarity_core.data.time.calendars import Period
from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.evaluation.capacity import WITHIN, Capacity, Within
from rarity_core.evaluation.metric import total_text
from rarity_core.inference.thresholds.operating_point import OperatingPoint
from rarity_core.inference.thresholds.overload import overload_of
from rarity_core.messages import Note, counted
from rarity_core.project.decision import Decision


def periods_on_offer(analysis: Analysis) -> tuple[Period, ...]:
    return analysis.calendars.periods if analysis.calendars else ()


def _period(analysis: Analysis, decision: Decision) -> Period | None:
    period = decision.period_of_capacity(analysis)
    return period if period in periods_on_offer(analysis) else None


def worked_periods(analysis: Analysis, decision: Decision, ranking: Ranking, offline: bool) -> dict[Period, Any]:
    """An offline page cannot ask for another period, so it gets them all."""
    periods = [each for each in periods_on_offer(analysis) if offline or each == _period(analysis, decision)]
    loads = {period: ranking.workload(period) for period in periods}
    return {period: {"count": load.worked, "length": load.length} for period, load in loads.items() if load.worked}


def capacity_rows(analysis: Analysis, decision: Decision, ranking: Ranking) -> dict[Within, int]:
    """The last row of the sweep that is within the capacity, in either sense."""
    period = _period(analysis, decision)
    if not (period and decision.capacity):
        return {}
    return {within: ranking.workload(period).last_row(ranking.sweep, decision.capacity, within) for within in WITHIN}


def load_at(analysis: Analysis, decision: Decision, ranking: Ranking, threshold: Cut) -> dict[str, Any]:
    """The browser counts the periods over a capacity itself, unless weights make their number an estimate."""
    period = _period(analysis, decision)
    if period is None:
        return {}
    if ranking.scores.weights is None and (decision.capacity or not ranking.workloads):  # or else it takes a pass
        return {"alerts_by_period": ranking.workload(period).alerts(threshold).tolist()}
    if decision.capacity is None:
        return {}
    overload = overload_of(ranking, threshold, Capacity(decision.capacity, period), decision.intervals)
    return {"periods_over": ("about " if overload.is_estimate else "") + overload.periods.text(total_text)}


def capacity_notes(analysis: Analysis, decision: Decision, ranking: Ranking, point: OperatingPoint) -> list[Note]:
    """A capacity is only compared with the alerts, until the rule keeps within it."""
    period = _period(analysis, decision)
    if not (period and decision.capacity) or (point.origin == "rule" and decision.rule.capacity):
        return []
    capacity = Capacity(decision.capacity, period)
    overload = overload_of(ranking, point.threshold, capacity, decision.intervals)
    if not overload.periods.value:
        return []
    over = f"{'an estimated ' if overload.is_estimate else ''}{overload.periods.value:,.0f}"
    text = f"This threshold exceeds {capacity.text} in {over} of {counted(ranking.workload(period).worked, period)}"
    if ranking.sweep.row_at(point.threshold) > capacity_rows(analysis, decision, ranking)["average"]:
        return [Note("over_capacity_on_average", f"{text}, and on average.")]
    return [Note("over_capacity", f"{text}.")]
