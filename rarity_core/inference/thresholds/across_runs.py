"""How the figures and the best threshold differ between the folds or seeds of one table."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from rarity_core.data.design.runs import Runs
from rarity_core.data.scores import Scores
from rarity_core.data.segments import Cut
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.rules import Criterion, NoThresholdError, optima
from rarity_core.evaluation.sweep import Counts, Floats, Sweep, sweep_of
from rarity_core.inference.intervals.estimate import json_number
from rarity_core.inference.intervals.table import cells_of

AT_THE_THRESHOLD = ("sensitivity", "specificity", "ppv", "npv")
BEST_THRESHOLD = "best_threshold"
MOST_CURVES = 50


@dataclass(frozen=True)
class Spread:
    """Of one figure, over the `runs` that have it."""

    runs: int
    mean: float = math.nan
    sd: float = math.nan
    min: float = math.nan
    max: float = math.nan

    @classmethod
    def of(cls, values: Floats) -> "Spread":
        values = values[~np.isnan(values)]
        if not len(values):
            return cls(0)
        with np.errstate(invalid="ignore"):  # a threshold can be infinite
            sd = float(values.std(ddof=1)) if len(values) > 1 else math.nan
            return cls(len(values), float(values.mean()), sd, float(values.min()), float(values.max()))

    def to_dict(self) -> dict[str, Any]:
        return {key: value if key == "runs" else json_number(value) for key, value in asdict(self).items()}


@dataclass(frozen=True, eq=False)
class AcrossRuns:
    """Each array has a place for each run. A figure that a run lacks, as one class lacks an AUC, is NaN."""

    columns: tuple[str, ...]
    names: list[str]
    counts: Counts  # at the shared threshold
    figures: dict[str, Floats]
    sweeps: dict[int, Sweep]  # of the first runs that have both classes

    def spread(self, key: str) -> Spread:
        return Spread.of(self.figures[key])

    def to_dict(self) -> dict[str, Any]:
        each = [
            {
                "name": name,
                "counts": {cell: float(values[place]) for cell, values in self.counts._asdict().items()},
                **{key: json_number(values[place]) for key, values in self.figures.items()},
            }
            for place, name in enumerate(self.names)
        ]
        spreads = {key: self.spread(key).to_dict() for key in self.figures}
        return {"columns": list(self.columns), "spread": spreads, "each": each}


def _best_threshold(run: Scores, share: float, rule: Criterion, assumptions: Assumptions) -> float:
    """The run stands for all the cases, so a fold with a fifth of them gets a fifth of a limit on the alerts."""
    sweep = sweep_of(replace(run, counts=None, weights=run.units.mass / share))
    try:
        threshold = sweep.threshold(optima(sweep, rule, assumptions)[0])
    except NoThresholdError:
        return math.nan
    return math.nan if threshold is None else threshold


def across_runs(
    scores: Scores, runs: Runs, threshold: Cut, rule: Criterion | None, assumptions: Assumptions
) -> AcrossRuns:
    """Without a `rule`, the threshold was fixed, and no run chooses its own."""
    total = scores.units.mass.sum()
    scores = scores.with_repeats(None)
    mass = scores.units.mass
    codes = runs.codes[scores.rows]
    cells = np.bincount(4 * codes + cells_of(scores, threshold), mass, 4 * len(runs)).reshape(-1, 4)
    counts = Counts(*cells.T)
    figures = {key: np.full(len(runs), np.nan) for key in ("auc", "average_precision")}
    figures |= {key: METRICS[key](counts, assumptions) for key in AT_THE_THRESHOLD}
    if rule:
        figures[BEST_THRESHOLD] = np.full(len(runs), np.nan)
    order = codes.argsort(kind="stable")
    starts = np.searchsorted(codes[order], np.arange(len(runs) + 1))
    sweeps: dict[int, Sweep] = {}
    for place in np.flatnonzero((counts.tp + counts.fn > 0) & (counts.fp + counts.tn > 0)).tolist():
        run = scores.at(order[starts[place] : starts[place + 1]])
        sweep = sweep_of(run)
        figures["auc"][place] = sweep.auc
        figures["average_precision"][place] = sweep.average_precision(assumptions.prevalence)
        if rule:
            figures[BEST_THRESHOLD][place] = _best_threshold(run, cells[place].sum() / total, rule, assumptions)
        if len(sweeps) < MOST_CURVES:
            sweeps[place] = sweep
    return AcrossRuns(runs.columns, runs.names, counts, figures, sweeps)
