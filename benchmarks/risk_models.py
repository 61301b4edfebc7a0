"""How often the 95% intervals of a risk model's figures hold the truth, in simulated cohorts whose risks are right."""

import numpy as np
from scipy.special import expit, ndtri

from rarity_core.data.scores import Scores
from rarity_core.evaluation.sweep import sweep_of
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.models.calibration import calibration_of, smooth_curve
from rarity_core.inference.models.net_benefit import benefits_of

RUNS = 500
SETTINGS = {"200 patients": (200, 1), "1,000 patients": (1000, 1), "200 patients with 3 rows each": (200, 3)}
_MEAN_LOG_ODDS = -1.7
_ACTING_FROM = 0.2


def _held(patients: int, rows: int, population: np.ndarray, rng: np.random.Generator) -> dict[str, bool]:
    """A patient's rows share most of their risk, and one draw that decides their outcomes."""
    groups = np.repeat(np.arange(patients), rows)
    risks = expit(_MEAN_LOG_ODDS + 0.8 * rng.normal(size=patients)[groups] + 0.6 * rng.normal(size=len(groups)))
    sweep = sweep_of(Scores("", risks, rng.random(patients)[groups] < risks, groups=groups if rows > 1 else None))
    intervals = Intervals()
    found = calibration_of(sweep, intervals)
    brier = np.mean(population * (1 - population))
    benefit = np.mean((population - _ACTING_FROM).clip(0)) / (1 - _ACTING_FROM)
    truths = {
        "intercept": (found.intercept, 0),
        "slope": (found.slope, 1),
        "observed over expected": (found.observed_expected, 1),
        "Brier": (found.brier, brier),
        "scaled Brier": (found.scaled_brier, 1 - brier / (population.mean() * (1 - population.mean()))),
        "net benefit": (
            next(at.model for at in benefits_of(sweep, None, intervals) if at.risk == _ACTING_FROM),
            benefit,
        ),
    }
    held = {name: estimate.low <= truth <= estimate.high for name, (estimate, truth) in truths.items()}
    curve = smooth_curve(sweep, intervals)
    assert curve
    low, high = (np.interp(_ACTING_FROM, curve.risks, edge) for edge in (curve.low, curve.high))
    return held | {"curve": bool(low <= _ACTING_FROM <= high)}


def main() -> None:
    population = expit(_MEAN_LOG_ODDS + ndtri((np.arange(20_000) + 0.5) / 20_000))
    rng = np.random.default_rng(0)
    for name, (patients, rows) in SETTINGS.items():
        runs = [_held(patients, rows, population, rng) for _ in range(RUNS)]
        print(f"{name}: " + ", ".join(f"{key} {np.mean([run[key] for run in runs]):.1%}" for key in runs[0]))
