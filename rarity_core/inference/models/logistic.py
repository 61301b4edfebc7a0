"""Logistic regression by Newton's method. scikit-learn's gives no standard errors, and is slow to repeat."""

import math
from dataclasses import dataclass

import numpy as np

from rarity_core.data.design.units import Units
from rarity_core.evaluation.sweep import Floats

_MOST_STEPS = 30
_MOST_ROUNDS = 100  # of `own_pull`, which needs many only if one unit nearly decides a coefficient
_SETTLED = 1e-8  # the largest change in any row's log-odds


def risks_of(log_odds: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.exp(-np.logaddexp(0, -log_odds))


@dataclass(frozen=True, eq=False)
class LogisticFit:
    coefficients: Floats
    information: Floats
    log_likelihood: float
    has_settled: bool  # if not, the classes are separated, and some coefficient would grow for ever


class _Trial:
    """The rows at some log-odds. One exponential gives their likelihood, their risks and the risks' variances."""

    def __init__(self, log_odds: Floats, y: Floats, mass: Floats) -> None:
        self.log_odds = log_odds
        smaller_odds = np.exp(-np.abs(log_odds))
        larger_risks = 1 / (1 + smaller_odds)
        smaller_risks = smaller_odds * larger_risks
        self.risks = np.where(log_odds > 0, larger_risks, smaller_risks)
        self.variances = larger_risks * smaller_risks
        self.likelihood = float(mass @ (y * log_odds - np.maximum(log_odds, 0) - np.log1p(smaller_odds)))


def fit_logistic(
    x: Floats, y: Floats, mass: Floats, start: Floats | None = None, offset: Floats | float = 0.0
) -> LogisticFit:
    """`x` holds the constant too. Its columns should be of a similar size. `y` is the share of positives in a row."""
    coefficients = np.zeros(x.shape[1]) if start is None else start
    used = np.flatnonzero(mass > 0)  # a resample leaves out a third of the rows
    columns = x.T.take(used, axis=1)
    y = y[used]
    mass = mass[used]
    trial = _Trial(coefficients @ columns + np.broadcast_to(offset, len(x))[used], y, mass)
    for _ in range(_MOST_STEPS):
        information = (columns * (mass * trial.variances)) @ columns.T
        step = np.linalg.lstsq(information, columns @ (mass * (y - trial.risks)), rcond=1e-15)[0]
        change = step @ columns
        largest = np.abs(change).max()
        if largest < _SETTLED:
            return LogisticFit(coefficients, information, trial.likelihood, True)
        share = 1.0
        least = trial.likelihood - 1e-9 * abs(trial.likelihood)
        before = trial.log_odds
        trial = _Trial(before + change, y, mass)
        while share * largest > _SETTLED and trial.likelihood < least:
            share /= 2
            trial = _Trial(before + share * change, y, mass)
        coefficients = coefficients + share * step
    return LogisticFit(coefficients, information, trial.likelihood, False)


def own_pull(fit: LogisticFit, x: Floats, risks: Floats, units: Units) -> Floats:
    """How much higher each row's log-odds are than in a fit without its unit, by one Newton step from this fit.

    That step needs the information without the unit. Iterating finds it for all units at once, with no matrix for each.
    """
    inverse = np.linalg.pinv(fit.information)
    pull = np.zeros(len(risks))
    for _ in range(_MOST_ROUNDS):
        before = pull
        residuals = units.labels - risks + risks * (1 - risks) * pull
        pull = np.einsum("ij,ij->i", units.own_sums(x * residuals[:, None]) @ inverse, x)
        if np.abs(pull - before).max() < 1e-6:
            break
    return pull


def sandwich(fit: LogisticFit, x: Floats, risks: Floats, units: Units) -> Floats:
    """The covariance of the coefficients over whole units, corrected for few of them (Mancl and DeRouen 2001).

    A fit leans towards each unit, which makes the unit's residuals too small. They are taken without that pull.
    """
    residuals = units.labels - risks + risks * (1 - risks) * own_pull(fit, x, risks, units)
    shifts = units.influences(x * residuals[:, None]) @ np.linalg.pinv(fit.information)
    return shifts.T @ shifts


def residual_df(units: Units, coefficients: int) -> float:
    """For Student's t and for F. Plain rows take their variance from the model, and so lose nothing."""
    return math.inf if units.are_plain else units.df(fitted=coefficients)
