"""Every metric at one threshold, with intervals that allow for groups, weights and amounts.

A proportion has its own interval. Any other metric gets the least and the most that it can be while sensitivity and
specificity share the normal quantile between them, as the sides of a right triangle share its hypotenuse. This is
known as propagating imprecision. `live/assets/panel/intervals.js` does the same for plain rows.
"""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from rarity_core.data.scores import Scores
from rarity_core.data.segments import Cut
from rarity_core.evaluation.formula import compute, parse
from rarity_core.evaluation.metric import Assumptions, Metric
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.sweep import Counts, Floats, Rows, Sweep, priced
from rarity_core.inference.intervals.cells import Cells, Share, correlation_of
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.money import mean_amounts, money_limits
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.shares import moved_share, share_interval

DIRECTIONS = 64  # around the circle. A limit falls short of the true extreme by about a thousandth of its reach at most
_ONE_OF_EACH = Counts(*np.eye(4))
_TP, _FP, _FN, _TN = _ONE_OF_EACH
_RATES = (Share(_TP, _TP + _FN), Share(_FP, _FP + _TN))
_PREVALENCE = Share(_TP + _FN, np.ones(4))

_ANGLES = 2 * np.pi * np.arange(DIRECTIONS) / DIRECTIONS
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_SPHERE = np.hstack(
    [
        np.vstack([_CIRCLE * np.cos(tilt), np.full(DIRECTIONS, np.sin(tilt))])
        for tilt in np.linspace(-np.pi / 2, np.pi / 2, 25)
    ]
)


def cells_of(scores: Scores, threshold: Cut) -> Rows:
    """For each row 0, 1, 2 or 3: TP, FP, FN or TN."""
    return 2 * ~scores.flagged(threshold) + ~scores.labels


def is_proportion(metric: Metric, assumptions: Assumptions) -> bool:
    return bool(metric.share_of) and (assumptions.prevalence is None or not metric.uses_prevalence)


@cache
def _share_of(key: str) -> Share:
    metric = METRICS[key]
    variables = metric.variables(_ONE_OF_EACH, Assumptions())
    below = compute(parse(metric.share_of), variables)
    return Share(np.nan_to_num(compute(metric.tree, variables)) * below, below)


def _is_prevalence_known(cells: Cells, assumptions: Assumptions) -> bool:
    """Plain rows are taken at their own prevalence. With groups or weights it is an estimate, unless it is assumed."""
    return cells.are_plain or assumptions.prevalence is not None


def _edge_tables(centre: Floats, cells: Cells, assumptions: Assumptions, intervals: Intervals) -> Counts:
    """The tables on the edge of what the data allow."""
    is_known = _is_prevalence_known(cells, assumptions)
    shares = _RATES if is_known else (*_RATES, _PREVALENCE)
    steps = _CIRCLE if is_known else _SPHERE
    if not cells.are_plain:
        spreads, axes = np.linalg.eigh(correlation_of(cells.covariance(shares)))
        steps = axes * np.sqrt(spreads.clip(0)) @ axes.T @ steps  # the square root of the correlations

    def split(place: int) -> Floats:
        """A share and the rest. Each is moved by itself, so that an empty cell stays exactly empty."""
        share = shares[place].of(centre)
        size = cells.size(shares[place], intervals)
        step = steps[place]
        return np.array([moved_share(share, size, step, intervals), moved_share(1 - share, size, -step, intervals)])

    positives, negatives = [centre @ rate.below for rate in _RATES] if is_known else centre.sum() * split(2)
    tp, fn = positives * split(0)
    fp, tn = negatives * split(1)
    return Counts(tp, fp, fn, tn)


def _within_range(metric: Metric, value: float, low: float, high: float) -> Estimate:
    return Estimate(value, max(min(low, value), metric.range[0]), min(max(high, value), metric.range[1]))


def table_estimates(
    counts: Counts,
    assumptions: Assumptions,
    intervals: Intervals,
    keys: tuple[str, ...] | None = None,
    cells: Cells | None = None,
) -> dict[str, Estimate]:
    """Every metric, or only these, without amounts. The cases are independent, unless `cells` say otherwise."""
    counts = Counts(*counts)
    centre = np.array(counts, dtype=float)
    cells = cells or Cells(centre)
    has_both_classes = all(centre @ rate.below > 0 for rate in _RATES)
    edge = None
    estimates = {}
    for key in METRICS if keys is None else keys:
        metric = METRICS[key]
        value = float(metric(counts, assumptions))
        if is_proportion(metric, assumptions):
            estimates[key] = share_interval(value, cells.size(_share_of(key), intervals), intervals)
        elif has_both_classes and not math.isnan(value):
            edge = edge or _edge_tables(centre, cells, assumptions, intervals)
            reached = metric(edge, assumptions)
            estimates[key] = _within_range(metric, value, float(np.nanmin(reached)), float(np.nanmax(reached)))
        else:
            estimates[key] = Estimate(value)
    return estimates


def _prices(metric: Metric, counts: Counts, assumptions: Assumptions) -> Floats:
    """What one more negative, or one more unit of a positive's amount, adds to the metric in each cell."""
    prices = metric(priced(_ONE_OF_EACH, _TP, _FN), replace(assumptions, prevalence=None))
    observed, assumed = np.array(counts), np.array(assumptions.weighted(counts))
    return prices * np.tile([assumed @ rate.below / (observed @ rate.below) for rate in _RATES], 2)


def estimates_at(
    sweep: Sweep,
    row: int,
    assumptions: Assumptions,
    intervals: Intervals,
    keys: tuple[str, ...] | None = None,
    counts: Counts | None = None,
) -> dict[str, Estimate]:
    """Every metric, or only these. Other `counts`, such as corrected ones, get the effective sizes of this row."""
    observed = sweep.counts(row)
    counts = counts or observed
    scores = sweep.design
    if scores is None:
        return table_estimates(counts, assumptions, intervals, keys)
    threshold = sweep.threshold(row)
    cells = Cells(np.array(counts))
    if not scores.units.are_plain:
        cells = Cells(np.array(observed), scores.units, cells_of(scores, threshold))
    keys = tuple(METRICS) if keys is None else keys
    in_money = [METRICS[key] for key in keys if METRICS[key].with_amounts and scores.amounts is not None]
    others = tuple(key for key in keys if METRICS[key] not in in_money)
    estimates = table_estimates(counts, assumptions, intervals, others, cells)
    amounts = {}
    if in_money and sweep.positives and sweep.negatives:
        amounts = mean_amounts(scores.positives, cells_of(scores.positives, threshold), 4, intervals)
    is_known = _is_prevalence_known(cells, assumptions)
    for metric in in_money:
        found = Estimate(float(metric(counts, assumptions)))
        if amounts:
            prices = _prices(metric, counts, assumptions)
            found = money_limits(found.value, prices, cells, np.array(counts), amounts, intervals, is_known)
            found = _within_range(metric, found.value, found.low, found.high)
        estimates[metric.key] = found
    return {key: estimates[key] for key in keys}
