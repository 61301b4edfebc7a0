"""The best cut-offs on one score for ordered stages, found exactly by dynamic programming."""

import numpy as np

from rarity_core.data.classes.rows import Codes
from rarity_core.data.design.units import Floats, sums_by
from rarity_core.evaluation.classes.deciders import StageCutoffs
from rarity_core.evaluation.classes.table import share
from rarity_core.messages import InputError

MOST_VALUES_FOR_F1 = 2_000
_TIE = 1e-11  # totals lie between -1 and the number of stages


def mass_by_value(score: Floats, truth: Codes, mass: Floats, size: int) -> tuple[Floats, Floats]:
    """The distinct scores from low to high, and each stage's cases at each, with a row for each stage."""
    values, places = np.unique(score, return_inverse=True)
    return values, sums_by(truth * len(values) + places, mass, size * len(values)).reshape(size, -1)


def _last_best(totals: Floats) -> int:
    return int(np.flatnonzero(totals >= totals.max() - _TIE)[-1])


def _additive_starts(gains: Floats) -> list[int]:
    """`gains[k, v]` is what giving stage k to all the values before v is worth."""
    best = gains[0]
    at_start = []
    for gain in gains[1:]:
        at_start.append(best - gain)
        best = np.maximum.accumulate(at_start[-1]) + gain
    starts = [gains.shape[1] - 1]
    for totals in reversed(at_start):
        starts.append(_last_best(totals[: starts[-1] + 1]))
    return starts[:0:-1]


def _f1_starts(before: Floats) -> list[int]:
    """A stage's F1 depends on both its ends, so every pair of them is tried."""
    everyone = before.sum(axis=0)
    count = len(everyone)

    def f1(stage: int, start: slice | int, end: slice | int) -> Floats:
        own = before[stage]
        return np.nan_to_num(share(2 * (own[end] - own[start]), own[-1] + everyone[end] - everyone[start]))

    bests = [f1(0, 0, slice(None))]
    for stage in range(1, len(before) - 1):
        own, previous = before[stage], bests[-1]
        best = previous.copy()
        for first in range(0, count, 128) if own[-1] else ():
            ends = np.arange(first, min(first + 128, count))[:, None]
            starts = slice(ends[-1, 0] + 1)
            gains = 2 * (own[ends] - own[starts]) / (own[-1] + np.abs(everyone[ends] - everyone[starts]))
            best[ends[:, 0]] = np.where(np.arange(starts.stop) <= ends, previous[starts] + gains, -np.inf).max(axis=1)
        bests.append(best)
    found = [count - 1]
    for stage in range(len(before) - 1, 0, -1):
        up_to = slice(found[-1] + 1)
        found.append(_last_best(bests[stage - 1][up_to] + f1(stage, up_to, found[-1])))
    return found[:0:-1]


def best_cutoffs(values: Floats, cases: Floats, objective: str, costs: Floats, lower: bool) -> StageCutoffs:
    """From `mass_by_value`, of the negated score if `lower`.

    Of cut-offs that are equally good, it takes those that give the last stages to the fewest cases.
    """
    is_seen = cases.any(axis=0)
    values, cases = values[is_seen], cases[:, is_seen]
    before = np.hstack((np.zeros((len(cases), 1)), cases.cumsum(axis=1)))
    sizes = before[:, -1:]
    if objective == "macro_f1":
        if len(values) > MOST_VALUES_FOR_F1:
            raise InputError(
                f"The best cut-offs for macro F1 can be found among {MOST_VALUES_FOR_F1:,} different scores, and "
                f"there are {len(values):,}. Choose another rule.",
                {"class_rule": "balanced_accuracy"},
            )
        starts = _f1_starts(before)
    elif objective == "balanced_accuracy":
        starts = _additive_starts(np.nan_to_num(share(before, sizes)))
    elif objective == "accuracy":
        starts = _additive_starts(before / sizes.sum())
    else:
        starts = _additive_starts(-costs.T @ before / (sizes.sum() * (costs.max() or 1)))
    sign = -1 if lower else 1
    return StageCutoffs(tuple(float(sign * values[at]) + 0 if at < len(values) else None for at in starts), lower)
