"""A predicted risk against what was observed, and the two on each side of any threshold."""

from typing import Any

import numpy as np

from rarity_core.evaluation.risks import reliability
from rarity_core.live.charts.risk_stops import RiskStops, counts_in
from rarity_core.results.risk_model import RiskValidation

_BARS = 40


def _caption(found: RiskValidation) -> str:
    figures = {"Slope": found.slope, "Observed over expected": found.observed_expected}
    if found.is_apparent:
        return ""
    sentences = [f"{name} {estimate.text()}." for name, estimate in figures.items() if estimate.is_defined]
    return " ".join((*sentences, "The ideal is 1.")) if sentences else ""


def calibration_chart(found: RiskValidation, stops: RiskStops, in_test: RiskValidation | None = None) -> dict[str, Any]:
    sweep = found.ranking.sweep
    rows = stops.rows_in(sweep)
    cases = np.diff(sweep.tp + sweep.fp)
    predicted = np.append(0, (cases * sweep.thresholds[1:]).cumsum())
    sums = {"predicted": predicted[rows].tolist(), "all_predicted": float(predicted[-1])}
    groups = reliability(sweep)
    ends = [groups.predicted.max(), groups.observed.max(), 0.001]
    curve = None
    if found.curve:
        ends += [found.curve.risks[-1], found.curve.observed.max()]
        curve = {key: getattr(found.curve, key).tolist() for key in ("risks", "observed")}
        if np.isfinite((found.curve.low, found.curve.high)).all():
            curve |= {"low": found.curve.low.tolist(), "high": found.curve.high.tolist()}
    top = min(1.0, 1.05 * float(max(ends)))
    return {
        "headline": found.conclusion.headline,
        "detail": f"In the test: {in_test.conclusion.headline}" if in_test else "",
        "caption": _caption(found),
        "stops": stops.to_dict(),
        "counts": counts_in(found.ranking, rows) | sums,
        "top": top,
        "curve": curve,
        "groups": groups[["predicted", "observed"]].to_numpy().tolist(),
        "spread": np.histogram(sweep.thresholds[1:], _BARS, (0, top), weights=cases)[0].tolist(),
        "by": found.by,
    }
