"""Will a cut-off hold in new data?"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from rarity_core.data.scale import PLAIN, Scale
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import Criterion, chosen_rows, counts_of_curves, optima
from rarity_core.evaluation.sweep import Floats, Rows, Sweep, sweep_of
from rarity_core.inference.intervals.curve import MOST_BENDS, UnitCurves, bends, resampled_curves
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.table import cells_of
from rarity_core.inference.models.combined import resamples_for
from rarity_core.inference.models.refits import FittedScore

CHOICES = 1_000
Choice = tuple[float, list[float]]  # a resample's threshold, and TP, FP, FN and TN among the cases that it left out


@dataclass(frozen=True, eq=False)
class Resampled:
    thresholds: Floats = field(repr=False)  # one for each resample that met the limits; NaN where it flagged nothing
    spread: tuple[float | None, ...]  # their lower bound, median and upper bound, in the order of the scores
    out_of_bag: dict[str, Estimate]  # means, with the range that holds the level's share of the resamples


@dataclass(eq=False)
class Stability:
    """A rule applied to resamples, and scored on the rows that each left out. They are drawn when first needed."""

    _resampled: Resampled | Callable[[], Resampled]
    apparent: dict[str, float]
    resamples: int = CHOICES
    scale: Scale = PLAIN
    refits: bool = False  # whether the model behind the score was fitted again in each resample

    def draw(self) -> Resampled:
        found = self._resampled
        if not isinstance(found, Resampled):
            found = self._resampled = found()
        return found

    @property
    def thresholds(self) -> Floats:
        return self.draw().thresholds

    @property
    def spread(self) -> tuple[float | None, ...]:
        return self.draw().spread

    @property
    def out_of_bag(self) -> dict[str, Estimate]:
        return self.draw().out_of_bag

    @property
    def unmet(self) -> int:
        return self.resamples - len(self.thresholds)

    def to_dict(self) -> dict[str, Any]:
        return {
            "resamples": self.resamples,
            "unmet": self.unmet,
            "threshold": dict(zip(("low", "value", "high"), map(json_number, self.spread), strict=True)),
            "apparent": self.apparent,
            "out_of_bag": {key: estimate.to_dict() for key, estimate in self.out_of_bag.items()},
        }


def _undrawn(rng: np.random.Generator, cases: float, draws: float) -> float:
    """How many of these cases the draws among them miss. Among many, the expected number is as good."""
    if cases > 2_000:
        return cases * (1 - 1 / cases) ** draws
    if cases == 0:
        return 0.0
    drawn = rng.integers(int(cases), size=int(draws))
    return cases - np.count_nonzero(np.bincount(drawn))


def _plain_choices(sweep: Sweep, rows: Rows, rule: Criterion, assumptions: Assumptions, seed: int) -> Iterator[Choice]:
    rng = np.random.default_rng([seed, 1])
    for curves in resampled_curves(sweep, rows, seed, CHOICES):
        drawn = counts_of_curves(*curves)
        for place, row in enumerate(chosen_rows(drawn, rule, assumptions)):
            if row >= 0:
                cells = zip(sweep.counts(int(rows[row])), drawn, strict=True)
                left_out = [_undrawn(rng, float(cases), draws[place, row]) for cases, draws in cells]
                yield sweep.thresholds[rows[row]], left_out


def _unit_choices(sweep: Sweep, rows: Rows, rule: Criterion, assumptions: Assumptions, seed: int) -> Iterator[Choice]:
    """Whole groups are drawn or left out, and rows keep their weights and amounts."""
    curves = UnitCurves(sweep, rows)
    for draws in curves.units.batches(seed, CHOICES):
        drawn = counts_of_curves(*curves.of(draws))
        left_out = counts_of_curves(*curves.of(1.0 * (draws == 0)))
        for place, row in enumerate(chosen_rows(drawn, rule, assumptions)):
            if row >= 0 and drawn.tp[place, -1] and drawn.fp[place, -1]:
                yield sweep.thresholds[rows[row]], [cell[place, row] for cell in left_out]


def _refitted_choices(
    fitted: FittedScore, resamples: int, rule: Criterion, assumptions: Assumptions
) -> Iterator[Choice]:
    for mass, scores in fitted.refitted(resamples):
        resample = sweep_of(replace(scores, counts=None, weights=mass))
        row = int(chosen_rows(resample.counts(np.arange(len(resample))[None]), rule, assumptions)[0])
        if row < 0:
            continue
        left_out = fitted.rows.units.left_out_mass(mass)
        yield resample.thresholds[row], np.bincount(cells_of(scores, resample.threshold(row)), left_out, 4).tolist()


def _resampled(choose: Callable[[], Iterator[Choice]], lower: bool, intervals: Intervals) -> Resampled:
    choices = list(choose())
    thresholds = np.array([threshold for threshold, _ in choices], dtype=float)
    tp, fp, fn, tn = np.reshape([cells for _, cells in choices], (-1, 4)).T
    with np.errstate(invalid="ignore"):
        rates = {"sensitivity": tp / (tp + fn), "specificity": tn / (tn + fp)}
    means = {key: float(np.nanmean(draws)) if np.isfinite(draws).any() else math.nan for key, draws in rates.items()}
    out_of_bag = {key: intervals.percentile(means[key], draws) for key, draws in rates.items()}
    return Resampled(thresholds, _spread(thresholds, lower, intervals), out_of_bag)


def stability_of(
    sweep: Sweep, rule: Criterion, assumptions: Assumptions, intervals: Intervals, fitted: FittedScore | None = None
) -> Stability:
    """For a `fitted` score, each resample fits its model again."""
    resamples = CHOICES
    if fitted:
        resamples = resamples_for(len(fitted.rows.labels), CHOICES // 2)
        choose = partial(_refitted_choices, fitted, resamples, rule, assumptions)
    else:
        rows = np.arange(len(sweep)) if len(sweep) <= MOST_BENDS else bends(sweep)
        choices = _unit_choices if sweep.design else _plain_choices
        choose = partial(choices, sweep, rows, rule, assumptions, intervals.seed)
    own = sweep.counts(int(optima(sweep, rule, assumptions)[0]))
    return Stability(
        partial(_resampled, choose, sweep.lower, intervals),
        apparent={"sensitivity": float(own.tp / sweep.positives), "specificity": float(own.tn / sweep.negatives)},
        resamples=resamples,
        scale=sweep.scale,
        refits=fitted is not None,
    )


def _spread(thresholds: Floats, lower: bool, intervals: Intervals) -> tuple[float | None, ...]:
    if not len(thresholds):
        return None, None, None
    strictest_first = np.sort(-thresholds if lower else thresholds)[::-1] * (-1 if lower else 1)  # NaN flags nothing
    low, high = intervals.tails
    levels = (low, 0.5, high) if lower else (high, 0.5, low)
    ends = strictest_first[np.quantile(np.arange(len(thresholds)), levels, method="nearest").astype(int)]
    return tuple(None if math.isnan(end) else end + 0.0 for end in ends.tolist())
