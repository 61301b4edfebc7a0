"""The cross-validated figures of a picked marker or panel, at its threshold."""

import math
from dataclasses import replace
from typing import cast

import numpy as np

from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.rules import chosen_rows, counts_of_curves
from rarity_core.evaluation.sweep import Floats, Sweep
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.table import estimates_at
from rarity_core.inference.markers.picked import Picked
from rarity_core.inference.tests.delong import cached_auc
from rarity_core.inference.thresholds.optimism import Choice


def picked_of(ranking: Ranking) -> Picked | None:
    """If the score comes from a screen of its own rows."""
    return cast("Picked | None", ranking.scores.scale.picked)


def _caught(sweep: Sweep) -> Floats:
    return sweep.tp if sweep.caught is None else sweep.caught


def _row_like(trained: Sweep, sweep: Sweep, row: int) -> int:
    """A fold's marker may have other units, so a threshold that no rule picks keeps the share that it flags."""
    flagged = (sweep.tp[row] + sweep.fp[row]) / (sweep.positives + sweep.negatives)
    return int(np.abs((trained.tp + trained.fp) / (trained.positives + trained.negatives) - flagged).argmin())


def _held_out_shares(picked: Picked, sweep: Sweep, row: int, choice: Choice | None) -> Floats:
    """Of the positives, the negatives and the positives' amounts: how much of each is flagged in its own fold."""
    flagged, totals = np.zeros(3), np.zeros(3)
    for trained, held, _ in picked.trials(sweep.lower):
        chosen = 0
        if choice:
            counts = counts_of_curves(trained.tp[None], trained.fp[None], _caught(trained)[None])
            chosen = int(chosen_rows(counts, choice.rule, choice.assumptions)[0])
        threshold = trained.threshold(chosen if chosen > 0 else _row_like(trained, sweep, row))
        positives = held.units.mass * held.labels
        worth = positives if held.amounts is None else positives * held.amounts
        parts = np.array([positives, held.units.mass - positives, worth])
        flagged += parts @ held.flagged(threshold)
        totals += parts.sum(axis=1)
    return flagged / np.where(totals > 0, totals, 1)


def cross_validated(
    ranking: Ranking, row: int, choice: Choice | None, assumptions: Assumptions, intervals: Intervals
) -> dict[str, Estimate]:
    """The AUC and every metric. Without a `choice`, no rule picked the threshold at `row`."""
    picked = picked_of(ranking)
    assert picked
    sweep = ranking.sweep
    table = sweep.counts(row)
    if row not in (0, len(sweep) - 1):
        totals = np.array([sweep.positives, sweep.negatives, _caught(sweep)[-1]])
        tp, fp, caught = np.column_stack((totals * _held_out_shares(picked, sweep, row, choice), totals))
        table = Sweep(np.zeros(2), tp, fp, caught=None if sweep.caught is None else caught).counts(0)
    # The interval at a higher level is that for a larger variance, and it keeps within each metric's own range.
    level = min(0.999, math.erf(intervals.z * math.sqrt(picked.widening / 2)))
    metrics = estimates_at(sweep, row, assumptions, replace(intervals, level=level), tuple(METRICS), table)
    return {"auc": picked.auc_estimate(cached_auc(ranking), sweep.lower, intervals), **metrics}
