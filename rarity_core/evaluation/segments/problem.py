"""A rule for the total of several sweeps, and the totals among which its best one lies."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarity_core.evaluation.capacity import CapacityLimit
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import Criterion
from rarity_core.evaluation.segments.sums import Totals, by_fronts, by_table, front, table_work
from rarity_core.evaluation.sweep import Counts, Floats, Rows, Sweep, priced

_TP, _FP, _CAUGHT = np.eye(3)
_IN_MONEY = ("cost", "net_saving")
_RISING_LOADS = ("flagged", "fpr", "specificity")  # flagging more can only break a limit on these


class Axes(NamedTuple):
    """More `gain` for no more `load` is never worse under these `limits`. `step` adds 1 to the gain alone."""

    gain: Floats
    load: Floats
    step: Floats
    limits: tuple[Constraint, ...]
    decides_objective: bool


def sums_at(sweep: Sweep, rows: Rows) -> Floats:
    return np.array([sweep.tp[rows], sweep.fp[rows], (sweep.tp if sweep.caught is None else sweep.caught)[rows]])


def _are_whole(values: list[Floats]) -> bool:
    return all((each == each.round()).all() for each in values)


@dataclass(frozen=True, eq=False)
class Problem:
    sweeps: list[Sweep]
    rule: Criterion  # without a capacity
    assumptions: Assumptions

    @cached_property
    def whole(self) -> Floats:
        """The sums when everything is flagged."""
        return self.sums(np.array([[len(sweep) - 1 for sweep in self.sweeps]]))[:, 0]

    def sums(self, rows: Rows) -> Floats:
        """`rows` has a line for each choice, with a row of each sweep."""
        return np.sum([sums_at(sweep, its) for sweep, its in zip(self.sweeps, rows.T, strict=True)], axis=0)

    def counts(self, sums: Floats) -> Counts:
        tp, fp, caught = sums
        fn, tn, missed = (self.whole[:, None] - sums).clip(0)
        counts = Counts(tp, fp, fn, tn)
        return counts if self.sweeps[0].caught is None else priced(counts, caught, missed)

    def gains(self, sums: Floats) -> Floats:
        """The objective, turned so that more is better."""
        values = self.rule.metric(self.counts(sums), self.assumptions)
        return values if self.rule.metric.better == "higher" else -values

    def meets(self, sums: Floats, limits: tuple[Constraint, ...]) -> NDArray[np.bool_]:
        return Criterion(constraints=limits).allows(self.counts(sums), self.assumptions)

    def can_fit(self, sums: Floats) -> NDArray[np.bool_]:
        """Whether more parts could be added to these sums within the limits."""
        return self.meets(sums, tuple(item for item in self.rule.constraints if item.key in _RISING_LOADS))

    @cached_property
    def _weights(self) -> tuple[float, float]:
        """Of a positive and of a negative, at the assumed prevalence."""
        positives, negatives, _ = self.whole
        weighted = self.assumptions.weighted(Counts(positives, negatives, 0 * positives, 0 * negatives))
        return float(weighted.tp / positives), float(weighted.fp / negatives)

    def _is_in_money(self, key: str) -> bool:
        return key in _IN_MONEY and self.sweeps[0].caught is not None and self.assumptions.cost_fn > 0

    def _load(self, key: str, is_observed: bool = False) -> tuple[float, ...] | None:
        """The one axis that a metric depends on, if there is one."""
        if key == "flagged":
            return (1.0 if is_observed else self._weights[0] / self._weights[1], 1.0, 0.0)
        if key in ("sensitivity", "fnr"):
            return tuple(-_TP)
        return tuple(_FP) if key in ("specificity", "fpr") else None

    @cached_property
    def axes(self) -> list[Axes]:
        """One pair if that decides the whole rule. Amounts can need a third axis, and then these are its pairs."""
        objective, limits = self.rule.objective, self.rule.constraints
        own = self._load(objective)
        loads = {item: self._load(item.key, isinstance(item, CapacityLimit)) for item in limits}
        named = [load for load in (own, *loads.values()) if load]
        per_positive = max([0.0, *(load[0] for load in named)])  # a find is an alert too
        in_counts = tuple(item for item in limits if not self._is_in_money(item.key))
        is_money_sought = self._is_in_money(objective)
        found = [Axes(_TP, _FP + per_positive * _TP, _TP - per_positive * _FP, in_counts, not is_money_sought)]
        if is_money_sought or in_counts != limits:
            worth = self.assumptions.cost_fn * self._weights[0]
            saving = worth * _CAUGHT - self.assumptions.cost_fp * self._weights[1] * _FP
            for load in dict.fromkeys(named or [tuple(_FP)]):
                covered = tuple(item for item in limits if item not in in_counts or loads[item] == load)
                found.append(Axes(saving, np.array(load), _CAUGHT / worth, covered, is_money_sought or own == load))
        return [each for each in found if each.decides_objective and each.limits == limits][:1] or found

    def _most_alerts(self) -> float:
        """A bound on the rows that can be flagged, and so on the true and on the false positives."""
        caps = [
            item.value if isinstance(item, CapacityLimit) else item.value / min(self._weights)
            for item in self.rule.constraints
            if item.key == "flagged"
        ]
        return min(caps, default=math.inf) * (1 + 1e-9)

    def _on_axes(self, options: list[Floats], axes: Axes, work: float) -> Totals:
        """Exact if the work allows. Otherwise gains are counted in steps, and less than one is lost in each part."""
        is_in_counts = axes.gain is _TP
        key, value = (axes.gain, axes.load) if is_in_counts else (axes.load, -axes.gain)
        keys = [key @ part for part in options]
        top = self._most_alerts() * max(1.0, key[0])
        if key[0] < 0:
            top = math.inf
        if _are_whole(keys) and table_work(keys, top) <= work:
            return by_table(options, keys, value, top)

        def kept(sums: Floats) -> Rows:
            fitting = np.flatnonzero(self.can_fit(sums) | (np.arange(sums.shape[1]) == 0))
            return fitting[front(axes.gain @ sums[:, fitting], axes.load @ sums[:, fitting])]

        if exact := by_fronts(options, kept, work):
            return exact
        gains = [axes.gain @ part for part in options]
        gains = [each - each.min() for each in gains]
        top = top if is_in_counts else math.inf
        step = max(sum(min(each.max(), top) for each in gains), 1e-300) / 1e6
        while table_work([each / step for each in gains], top / step) > work:
            step *= 1.2
        totals = by_table(options, [np.floor(each / step) for each in gains], axes.load, top / step)
        return replace(totals, slack=axes.step * step * len(options))

    def totals(self, options: list[Floats], work: float) -> list[tuple[Axes, Totals]]:
        """Sets of totals. Each holds the best one under its axes' limits, or one within its slack."""
        if len(self.axes) > 1:
            counts, money = self.axes[:2]

            def kept(sums: Floats) -> Rows:
                return front(money.gain @ sums, sums[1], within=sums[0])

            if exact := by_fronts(options, kept, work):
                return [(counts._replace(limits=self.rule.constraints, decides_objective=True), exact)]
        return [(axes, self._on_axes(options, axes, work)) for axes in self.axes]

    def ceiling(self, axes: Axes, totals: Totals) -> float:
        """A gain that no choice within the limits can pass."""
        if not axes.decides_objective:
            return math.inf
        hoped = totals.sums + totals.slack[:, None]
        possible = hoped.clip(0, self.whole[:, None])
        is_met = np.ones(hoped.shape[1], dtype=bool)
        for item in axes.limits:
            is_met &= self.meets(hoped if item.key == "flagged" else possible, (item,))
        gains = self.gains(hoped if self.rule.objective == "flagged" else possible)
        if totals.slack.any():  # a metric can be undefined at a corner, and defined beside it
            low, high = self.rule.metric.range
            gains = np.where(np.isnan(gains), high if self.rule.metric.better == "higher" else -low, gains)
        return float(gains.max(where=is_met & ~np.isnan(gains), initial=-math.inf))
