"""Will a cut-off hold in new data?"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import Criterion, NoThresholdError, optima
from rarity_core.evaluation.sweep import Floats, Sweep
from rarity_core.inference.bootstrap import MOST_BENDS, bends, resampled_curves
from rarity_core.inference.estimate import Estimate, json_number
from rarity_core.inference.intervals import Intervals

CHOICES = 1_000


@dataclass(frozen=True, eq=False)
class Stability:
    """A rule applied to resamples, and scored on the rows that each left out."""

    thresholds: Floats = field(repr=False)  # one for each resample that met the limits; NaN where it flagged nothing
    spread: tuple[float | None, ...]  # their lower bound, median and upper bound, in the order of the scores
    apparent: dict[str, float]
    out_of_bag: dict[str, Estimate]  # means, with the range that holds the level's share of the resamples
    floors: dict[str, float]  # what the rule asks of those

    @property
    def unmet(self) -> int:
        return CHOICES - len(self.thresholds)

    def to_dict(self) -> dict[str, Any]:
        return {
            "resamples": CHOICES,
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


def stability_of(sweep: Sweep, rule: Criterion, assumptions: Assumptions, intervals: Intervals) -> Stability:
    rows = np.arange(len(sweep)) if len(sweep) <= MOST_BENDS else bends(sweep)
    rng = np.random.default_rng([intervals.seed, 1])
    picked = []
    left_out = []
    for batch in resampled_curves(sweep, rows, intervals.seed, CHOICES):
        for tp, fp in zip(*batch, strict=True):
            present = np.flatnonzero(np.diff(tp + fp, prepend=-1))
            resample = Sweep(sweep.thresholds[rows[present]], tp[present], fp[present], sweep.lower)
            try:
                row = optima(resample, rule, assumptions)[0]
            except NoThresholdError:
                continue
            picked.append(int(rows[present[row]]))
            cells = zip(sweep.counts(picked[-1]), resample.counts(row), strict=True)
            left_out.append([_undrawn(rng, float(cases), float(draws)) for cases, draws in cells])
    tp, fp, fn, tn = np.reshape(left_out, (-1, 4)).T
    with np.errstate(invalid="ignore"):
        rates = {"sensitivity": tp / (tp + fn), "specificity": tn / (tn + fp)}
    means = {key: float(np.nanmean(draws)) if np.isfinite(draws).any() else math.nan for key, draws in rates.items()}
    own = sweep.counts(int(optima(sweep, rule, assumptions)[0]))
    low, high = intervals.tails
    levels = (low, 0.5, high) if sweep.lower else (high, 0.5, low)
    ends = np.quantile(picked if picked else [0], levels, method="nearest")
    return Stability(
        thresholds=sweep.thresholds[np.array(picked, dtype=int)],
        spread=tuple(sweep.threshold(row) for row in ends),
        apparent={"sensitivity": float(own.tp / sweep.positives), "specificity": float(own.tn / sweep.negatives)},
        out_of_bag={key: intervals.percentile(means[key], draws) for key, draws in rates.items()},
        floors={item.key: item.value for item in rule.constraints if item.at_least and item.key in rates},
    )
