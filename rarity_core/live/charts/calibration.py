"""A predicted risk against what was observed, and the two on each side of any threshold."""

from typing import Any

import numpy as np

from rarity_core.data.scores import Scores
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.risks import reliability
from rarity_core.evaluation.sweep import sweep_of
from rarity_core.live.charts.risk_stops import RiskStops, counts_in
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.risk_model import RiskValidation, risks_of_cohort

_BARS = 40


def _caption(found: RiskValidation) -> str:
    figures = {"Slope": found.slope, "Observed over expected": found.observed_expected}
    if found.is_apparent:
        return ""
    sentences = [f"{name} {estimate.text()}." for name, estimate in figures.items() if estimate.is_defined]
    return " ".join((*sentences, "The ideal is 1.")) if sentences else ""


def _predicted(ranking: Ranking, found: RiskValidation, stops: RiskStops) -> dict[str, Any]:
    """The flagged cases and the sum of their risks, at each stop and in all. With follow-up, the censored count too."""
    sweep = found.ranking.sweep
    if ranking.scores.followed and (risks := risks_of_cohort(ranking)) is not None:
        cohort = ranking.scores.followed.cohort
        sweep = sweep_of(Scores("", risks.round(16), cohort.is_case, counts=cohort.mass))
    cases = sweep.tp + sweep.fp
    sums = np.append(0, (np.diff(cases) * sweep.thresholds[1:]).cumsum())
    rows = stops.rows_in(sweep)
    return {"cases": cases[rows].tolist(), "sums": sums[rows].tolist(), "all": [float(cases[-1]), float(sums[-1])]}


def calibration_chart(result: Evaluation, stops: RiskStops, in_test: RiskValidation | None = None) -> dict[str, Any]:
    """Of the first score, which is a risk."""
    ranking = result.analysis.rankings[0]
    found = result.validation(ranking)
    sweep = found.ranking.sweep
    groups = reliability(sweep)
    ends = [groups.predicted.max(), groups.observed.max(), 0.001]
    curve = None
    if found.curve:
        ends += [found.curve.risks[-1], found.curve.observed.max()]
        curve = {key: getattr(found.curve, key).tolist() for key in ("risks", "observed")}
        if np.isfinite((found.curve.low, found.curve.high)).all():
            curve |= {"low": found.curve.low.tolist(), "high": found.curve.high.tolist()}
    top = min(1.0, 1.05 * float(max(ends)))
    remark = "These are the cases as observed, not at the assumed prevalence." if found.prevalence else ""
    return {
        "headline": found.conclusion.headline,
        "detail": f"In the test: {in_test.conclusion.headline}" if in_test else "",
        "caption": f"{_caption(found)} {remark}".strip(),
        "stops": stops.to_dict(),
        "counts": counts_in(found.ranking, stops.rows_in(sweep)),
        "predicted": _predicted(ranking, found, stops),
        "top": top,
        "curve": curve,
        "groups": groups[["predicted", "observed"]].to_numpy().tolist(),
        "spread": np.histogram(sweep.thresholds[1:], _BARS, (0, top), weights=np.diff(sweep.tp + sweep.fp))[0].tolist(),
        "by": found.by,
    }
