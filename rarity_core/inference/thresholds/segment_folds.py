"""Whether a threshold for each segment beats one threshold in new cases, by cross-validation.

Each fold chooses all the thresholds again on its training rows. On its test rows they are set against the one threshold
that raises as many alerts there. Otherwise thresholds that merely flag more, or miss a floor, would pass for better.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import Criterion, NoThresholdError
from rarity_core.evaluation.segments.parts import Parts
from rarity_core.evaluation.segments.problem import Problem, sums_at
from rarity_core.evaluation.segments.search import QUICK, best_rows
from rarity_core.evaluation.sweep import Floats, Rows, Sweep
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.tests.fold_means import corrected_error
from rarity_core.interruption import report_step

FOLDS = 5
_LARGE = 100_000  # rows, above which the folds are drawn twice and not five times, as they are with a limit on a gap

Finding = Literal["better", "worse", "unclear"]


@dataclass(frozen=True, eq=False)
class HeldOut:
    """`measure` is the share of the positives that are flagged or, if the rule seeks money, of their amounts."""

    measure: Literal["sensitivity", "amount_caught"]
    separate: float
    single: float  # at as many alerts
    gain: Estimate
    folds: int  # that gave a result
    repeats: int
    optimism: Floats  # of the shares of the positives, the negatives and the amounts that are flagged

    @property
    def finding(self) -> Finding:
        if self.gain.low > 0:
            return "better"
        return "worse" if self.gain.high < 0 else "unclear"

    def to_dict(self) -> dict[str, Any]:
        found = {name: getattr(self, name) for name in ("finding", "measure", "separate", "single", "folds", "repeats")}
        return found | {"gain": self.gain.to_dict()}


def _dealt(order: Rows, strata: NDArray[np.int16], rng: np.random.Generator) -> Rows:
    """A fold for each unit. `order` puts the units in an order that does not depend on the file's."""
    shuffled = order[rng.permutation(len(order))]
    folds = np.empty(len(order), dtype=np.intp)
    folds[shuffled[np.argsort(strata[shuffled], kind="stable")]] = np.arange(len(order)) % FOLDS
    return folds


def _test_masses(parts: Parts, repeats: int, seed: int) -> Iterator[Floats]:
    """For each fold, the cases of each row that it tests. Classes and parts are spread evenly. Groups stay whole."""
    scores = parts.scores
    mass = scores.units.mass
    rng = np.random.default_rng([seed, 4])
    strata = (parts.of_rows + len(parts.parts) * scores.labels).astype(np.int16)
    if scores.groups is not None:
        units = np.unique(scores.groups, return_inverse=True)[1]
        highest = np.zeros(units.max() + 1, dtype=np.int16)
        np.maximum.at(highest, units, strata)
        strata, order = highest, np.arange(len(highest))
    else:
        units = np.arange(len(mass))
        keys = -scores.values if scores.lower else scores.values
        order = np.lexsort([each for each in (scores.amounts, scores.mass, keys, strata) if each is not None])
    for _ in range(repeats):
        if scores.counts is not None and scores.groups is None:
            split = np.empty((len(mass), FOLDS))
            split[order] = rng.multinomial(mass[order].astype(np.int64), np.full(FOLDS, 1 / FOLDS))
            yield from split.T
        else:
            folds = _dealt(order, strata, rng)[units]
            yield from (mass * (folds == fold) for fold in range(FOLDS))


class _Recount:
    """A sweep's thresholds, counted again for other masses of its rows without sorting them again."""

    def __init__(self, sweep: Sweep, parts: Parts, rows: Rows | slice) -> None:
        scores = parts.scores
        self.sweep = sweep
        self.rows = rows
        self.labels = scores.labels[rows]
        self.places = sweep.rows_of(scores.values[rows])
        self.amounts = None if scores.amounts is None else scores.amounts[rows] * self.labels

    def __call__(self, mass: Floats) -> Sweep:
        own = mass[self.rows]

        def running(values: Floats | NDArray[np.bool_]) -> Floats:
            return np.bincount(self.places, own * values, len(self.sweep)).cumsum()

        caught = None if self.amounts is None else running(self.amounts)
        return replace(self.sweep, tp=running(self.labels), fp=running(~self.labels), caught=caught, design=None)


def _for_share(rule: Criterion, share: float) -> Criterion:
    """Four fifths of the cases get four fifths of the alerts."""
    limits = (replace(item, value=item.value * share) if item.metric.is_total else item for item in rule.constraints)
    return replace(rule, constraints=tuple(limits))


def _at_alerts(sweep: Sweep, alerts: float) -> Floats:
    """The sums of the top cases. A tie at the end is taken in part."""
    flagged = sweep.tp + sweep.fp
    after = min(max(1, int(np.searchsorted(flagged, alerts))), len(sweep) - 1)
    low, high = sums_at(sweep, np.array([after - 1, after])).T
    width = flagged[after] - flagged[after - 1]
    return low + (high - low) * ((alerts - flagged[after - 1]) / width if width else 0)


def held_out(
    parts: Parts, whole: Sweep, rule: Criterion, assumptions: Assumptions, intervals: Intervals
) -> HeldOut | None:
    """None if too few folds can meet the rule. `whole` is the sweep of all the rows."""
    mass = parts.scores.units.mass
    repeats = 2 if len(mass) > _LARGE or rule.parity else 5
    of_parts = [_Recount(part.sweep, parts, part.rows) for part in parts.parts]
    of_whole = _Recount(whole, parts, slice(None))
    found = []
    for tested in _test_masses(parts, repeats, intervals.seed):
        report_step("Cross-validating the segments' thresholds")
        trained = mass - tested
        share = trained.sum() / mass.sum()
        training = Problem([recount(trained) for recount in of_parts], _for_share(rule, share), assumptions)
        if not (training.whole[:2].all() and tested.any()):
            continue
        try:
            rows = best_rows(training, QUICK).rows[None]
        except NoThresholdError:
            continue
        in_training = training.sums(rows)[:, 0]
        in_test = Problem(parts.sweeps, rule, assumptions).sums(rows)[:, 0] - in_training
        single = of_whole(tested)
        in_all = sums_at(single, np.array([-1]))[:, 0]
        found.append((in_training, training.whole, in_test, in_all, _at_alerts(single, in_test[:2].sum())))
    if len(found) < FOLDS:
        return None
    in_training, of_training, in_test, of_test, by_single = np.moveaxis(np.array(found), 1, 0)

    def share_of(sums: Floats, totals: Floats) -> Floats:
        return sums.sum(axis=0) / np.where(totals.any(axis=0), totals.sum(axis=0), math.inf)

    metrics = (rule.metric, *(each.metric for each in rule.constraints))
    seeks_money = whole.caught is not None and any(metric.with_amounts for metric in metrics)
    place = 2 if seeks_money else 0
    gains = (in_test - by_single)[:, place] / (of_test[:, place].mean() or math.inf)
    variance = float(corrected_error(gains, 1 / (FOLDS - 1))) ** 2
    return HeldOut(
        measure="amount_caught" if seeks_money else "sensitivity",
        separate=float(share_of(in_test, of_test)[place]),
        single=float(share_of(by_single, of_test)[place]),
        gain=intervals.normal(float(gains.mean()), variance, (-1, 1), len(gains) - 1),
        folds=len(gains),
        repeats=repeats,
        optimism=share_of(in_training, of_training) - share_of(in_test, of_test),
    )
