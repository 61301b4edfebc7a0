"""Choosing an operating point: the best row of a sweep for an objective."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.scale import PLAIN, Scale, plain_number
from rarity_core.data.segments import Cut, SegmentThresholds
from rarity_core.evaluation.capacity import Capacity, Within
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.metric import Assumptions, Metric
from rarity_core.evaluation.metrics import metric_named
from rarity_core.evaluation.parity import Parity
from rarity_core.evaluation.sweep import Counts, Floats, Rows, Sweep, priced
from rarity_core.messages import InputError, Note, quoted

# Flagging as many rows as there are positives is the same as making as many false alarms as misses.
BREAK_EVEN = Metric("break_even", "Break-even", "abs(FP - FN)", "Precision meets recall.", better="lower")
# Equal fractions can differ in their last bits when they come from different counts.
_ROUNDING = 1e-14


class NoThresholdError(InputError):
    """No threshold does what a rule asks."""


@dataclass(frozen=True)
class Criterion:
    """A capacity needs each row's date, which a sweep lacks. `Ranking.limited` turns it into one of the constraints."""

    objective: str = "youden"
    constraints: tuple[Constraint, ...] = ()
    within_capacity: Within | None = None
    capacity: Capacity | None = None  # a `Decision` keeps this equal to its own, while the rule is within it
    parity: tuple[Parity, ...] = ()  # only a threshold for each segment can meet these

    def __post_init__(self) -> None:
        _ = self.metric

    @property
    def metric(self) -> Metric:
        return BREAK_EVEN if self.objective == BREAK_EVEN.key else metric_named(self.objective, (BREAK_EVEN.key,))

    @property
    def is_by_cost(self) -> bool:
        return self.objective in ("cost", "net_saving")

    @property
    def text(self) -> str:
        metric = self.metric
        if metric is BREAK_EVEN:
            goal = "the break-even point"
        elif metric.better == "higher":
            goal = f"the highest {metric.phrase}"
        else:
            goal = f"the lowest {metric.phrase}"
        limits = [item.text for item in self.constraints] + [item.text for item in self.parity]
        if self.capacity and self.within_capacity:
            limits.append(self.capacity.limit_text(self.within_capacity))
        return f"{goal} with {' and '.join(limits)}" if limits else goal

    def allows(self, counts: Counts, assumptions: Assumptions) -> NDArray[np.bool_]:
        met = [np.ones(counts.tp.shape, dtype=bool)]
        met += [item.holds(counts, assumptions) for item in self.constraints]
        return np.logical_and.reduce(met)


def needs_every_threshold(rule: Criterion) -> bool:
    """Whether a threshold that only adds false alarms can win."""
    return rule.metric is BREAK_EVEN or not all(item.is_demand for item in rule.constraints)


def candidates(sweep: Sweep, rule: Criterion) -> Rows:
    """The rows that can win. A row that only adds false alarms improves no metric, so most are passed over.

    Row 1 stays, since the row that dominates it flags nothing and leaves some metrics undefined.
    """
    if needs_every_threshold(rule):
        if sweep.scale.spans and len(sweep.scale.spans.lows):
            raise NoThresholdError(f"This file is too large for a search for {rule.text}. Choose another rule.")
        return np.arange(len(sweep))
    return np.concatenate(([0, 1], sweep.rises[sweep.rises > 1]))


def _best(gains: Floats) -> NDArray[np.bool_]:
    best = np.nanmax(gains)
    if np.isinf(best):
        return gains == best
    return gains >= best - _ROUNDING * max(1, abs(best))


def _undominated(sweep: Sweep, rows: Rows) -> Rows:
    """Of rows that catch the same positives keep the first; of those with the same false alarms, the last."""
    rows = rows[np.diff(sweep.tp[rows], prepend=-1) > 0]
    return rows[np.diff(sweep.fp[rows], append=np.inf) > 0]


def _nearest(sweep: Sweep, rule: Criterion, assumptions: Assumptions, rows: Rows) -> str:
    """How near each limit can be approached while the others hold, or by itself if they never do."""
    counts = sweep.counts(rows)
    lines = []
    for item in rule.constraints:
        others = [other for other in rule.constraints if other is not item]
        values = item.metric(counts, assumptions)
        allowed = Criterion(constraints=tuple(others)).allows(counts, assumptions) & ~np.isnan(values)
        if not allowed.any():
            others = []
            allowed = ~np.isnan(values)
        if allowed.any() and not item.holds(counts, assumptions)[allowed].any():
            gains = values[allowed] if item.at_least else -values[allowed]
            best = np.flatnonzero(allowed)[np.argmax(gains)]
            given = f"With {' and '.join(other.text for other in others)}, the" if others else "The"
            at = f"at {sweep.text(rows[best])}" if rows[best] else "by flagging nothing"
            lines.append(f"{given} nearest {item.metric.phrase} is {item.metric.text(values[best])}, {at}.")
    return " ".join(lines)


def optima(sweep: Sweep, rule: Criterion, assumptions: Assumptions) -> Rows:
    """The best rows, from the one that flags fewest. That first one is the rule's choice."""
    metric = rule.metric
    rows = candidates(sweep, rule)
    allowed = rule.allows(sweep.counts(rows), assumptions)
    if not allowed.any():
        limits = " and ".join(item.text for item in rule.constraints)
        raise NoThresholdError(f"No threshold has {limits}. {_nearest(sweep, rule, assumptions, rows)}".strip())
    rows = rows[allowed]
    values = metric(sweep.counts(rows), assumptions)
    if np.isnan(values).all():
        which = "that meets the limits " if rule.constraints else ""
        raise NoThresholdError(
            f"No threshold {which}gives a {metric.phrase}, because {metric.undefined}. Choose another metric."
        )
    gains = values if metric.better == "higher" else -values
    return _undominated(sweep, rows[_best(gains)])


def counts_of_curves(tp: Floats, fp: Floats, caught: Floats | None = None) -> Counts:
    """For running sums with a line for each curve, whose last entry flags everything."""
    counts = Counts(tp, fp, tp[:, -1:] - tp, fp[:, -1:] - fp)
    return counts if caught is None else priced(counts, caught, caught[:, -1:] - caught)


def chosen_rows(counts: Counts, rule: Criterion, assumptions: Assumptions) -> Rows:
    """The choice of `optima` on many curves at once, with a line of `counts` for each. It is -1 if there is none."""
    values = rule.metric(counts, assumptions)
    gains = values if rule.metric.better == "higher" else -values
    can_win = rule.allows(counts, assumptions) & ~np.isnan(gains)
    best = gains.max(axis=1, where=can_win, initial=-np.inf, keepdims=True)
    is_best = can_win & (gains >= best - _ROUNDING * np.maximum(1, abs(np.where(np.isinf(best), 0, best))))
    fewest_alarms = np.take_along_axis(counts.fp, is_best.argmax(axis=1, keepdims=True), axis=1)
    rows = np.where(is_best & (counts.fp == fewest_alarms), counts.tp, -1).argmax(axis=1)
    return np.where(can_win.any(axis=1), rows, -1)


def tie_notes(name: str, sweep: Sweep, rule: Criterion, rows: Rows) -> list[Note]:
    if len(rows) == 1:
        return []
    shown = ", ".join(sweep.text(row) for row in rows[:8])
    if len(rows) > 8:
        shown += ", …"
    text = (
        f"{quoted(name)}: {len(rows):,} thresholds tie for {rule.text} ({shown}). The one that flags fewest is chosen."
    )
    return [Note("tied_optima", text)]


def rule_text(name: str, lower: bool, threshold: Cut, scale: Scale = PLAIN) -> str:
    """A threshold with its rule, such as "s100b ≥ 0.08". The digits select exactly the same rows when copied."""
    if isinstance(threshold, SegmentThresholds):
        return threshold.text(name, lower)
    if threshold is None:
        return "flag nothing"
    sign = "≤" if lower else "≥"
    return f"{name} {sign} {scale.text(threshold)}"


def threshold_text(threshold: float) -> str:
    return plain_number(threshold)
