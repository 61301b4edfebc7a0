"""The thresholds that a chart along a predicted risk can move to, and the counts at them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.evaluation.sweep import Floats, Rows, Sweep
from rarity_core.live.payload import sent_rows
from rarity_core.palette import series_colour
from rarity_core.project.decision import Decision

_FEWEST_STEPS = 25


def round_risks(sweep: Sweep) -> list[float]:
    """Where a drag in the chart stops, in the score's own units: such as 1%, 2% and so on, up to its highest risk."""
    out_of = sweep.scale.risk_out_of or 1
    highest = min(0.99, max(0.02, 1.1 * sweep.thresholds[1] / out_of))
    step = 10.0 ** math.floor(math.log10(highest / _FEWEST_STEPS))
    risks = step * np.arange(1, math.floor(highest / step + 1e-9) + 1)
    if sweep.prevalence < 5 * step:
        risks = np.append(step / 10 * np.arange(1, 10), risks)
    return np.round(out_of * risks, 10).tolist()


@dataclass(frozen=True, eq=False)
class RiskStops:
    """Every threshold that a pointer or a key can reach, from low to high. The round ones need be nobody's risk."""

    thresholds: Floats
    rounded: list[float]
    round_rows: list[int]  # of the score's own sweep, which the browser must have too
    out_of: int

    @classmethod
    def of(cls, analysis: Analysis, decision: Decision) -> "RiskStops":
        ranking = decision.active_ranking(analysis)
        sweep = ranking.sweep
        threshold = decision.point_of(analysis, ranking).threshold
        rounded = round_risks(sweep)
        round_rows = [sweep.row_at(each) for each in rounded]
        rows = sent_rows(analysis, ranking, decision, also_rows=round_rows)
        current = [threshold] if threshold is not None and math.isfinite(threshold) else []
        thresholds = np.unique(np.concatenate((sweep.thresholds[rows[1:]], rounded, current)))
        return cls(thresholds, rounded, round_rows, sweep.scale.risk_out_of or 1)

    def risk(self, threshold: float) -> float:
        """From 0 to 1, rounded as `as_fractions` rounds."""
        return threshold if self.out_of == 1 else float(np.round(threshold / self.out_of, 16))

    def rows_in(self, risks: Sweep) -> Rows:
        return np.array([risks.row_at(self.risk(threshold)) for threshold in self.thresholds.tolist()])

    def to_dict(self) -> dict[str, Any]:
        return {"thresholds": self.thresholds.tolist(), "rounded": self.rounded, "out_of": self.out_of}


def counts_in(ranking: Ranking, rows: Rows) -> dict[str, Any]:
    sweep = ranking.sweep
    return {
        "name": ranking.name,
        "colour": series_colour(ranking.place),
        "positives": sweep.positives,
        "negatives": sweep.negatives,
        "tp": sweep.tp[rows].tolist(),
        "fp": sweep.fp[rows].tolist(),
    }
