"""The figures of calibration, with their intervals. Every variance that is not a model's own comes from `Units`."""

import math
from dataclasses import dataclass

import numpy as np

from rarity_core.data.scores import Scores
from rarity_core.evaluation.risks import information
from rarity_core.evaluation.sweep import Floats, Sweep
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.models.logistic import fit_logistic, residual_df, risks_of, sandwich
from rarity_core.interruption import report_step

# The quantiles at which a restricted cubic spline has its knots, by their number (Harrell 2015).
_KNOTS = {4: (0.05, 0.35, 0.65, 0.95), 3: (0.1, 0.5, 0.9)}
_CASES_FOR_A_KNOT = 10  # in the smaller class
_DRAWN = (0.01, 0.99)  # the quantiles of the risks between which the curve is given
_POINTS = 60


@dataclass(frozen=True)
class Calibration:
    observed: float  # the share of positives
    mean_risk: float
    observed_expected: Estimate
    intercept: Estimate  # with the slope held at 1: calibration in the large
    slope: Estimate
    line_intercept: float  # that goes with the slope
    brier: Estimate
    scaled_brier: Estimate  # 1 − the Brier score over that of giving everyone the observed share
    information_score: Estimate
    certain: int  # rows given exactly 0 or 1, which have no log-odds and so no part in the intercept and slope
    certain_and_wrong: int


@dataclass(frozen=True, eq=False)
class SmoothCurve:
    """The observed share at each risk, with a pointwise band. Without knots, it is straight in the log-odds."""

    risks: Floats
    observed: Floats
    low: Floats
    high: Floats
    knots: int


@dataclass(frozen=True, eq=False)
class _Fit:
    coefficients: Floats
    covariance: Floats
    df: float

    def last(self, intervals: Intervals) -> Estimate:
        return intervals.normal(float(self.coefficients[-1]), self.covariance[-1, -1], df=self.df)


def rows_of(sweep: Sweep) -> Scores:
    """Its rows. Cases that are independent, and alike in class and risk, are counted together."""
    if sweep.design and sweep.has_design:
        return sweep.design
    counts = np.concatenate((np.diff(sweep.tp), np.diff(sweep.fp)))
    labels = np.arange(len(counts)) < len(counts) // 2
    return Scores("", np.tile(sweep.thresholds[1:], 2), labels, counts=counts).part(counts > 0)


def _log_odds(risks: Floats) -> Floats:
    return np.log(risks) - np.log1p(-risks)


def _uncertain(rows: Scores) -> Scores:
    return rows.part((rows.values > 0) & (rows.values < 1))


def _fit(rows: Scores, x: Floats, offset: Floats | float = 0.0) -> _Fit | None:
    """A logistic regression, whose first column is the constant. With groups or weights, its variance is a sandwich."""
    report_step("Fitting the calibration line")
    units = rows.units
    mass = units.mass
    start = np.zeros(x.shape[1])
    start[0] = math.log(mass[rows.labels].sum() / mass[~rows.labels].sum()) - (mass * offset).sum() / mass.sum()
    fit = fit_logistic(x, rows.labels.astype(float), mass, start, offset)
    if not fit.has_settled:
        return None
    if units.are_plain:
        covariance = np.linalg.pinv(fit.information)
    else:
        covariance = sandwich(fit, x, risks_of(x @ fit.coefficients + offset), units)
    return _Fit(fit.coefficients, np.asarray(covariance, float), residual_df(units, x.shape[1]))


def _classes_overlap(rows: Scores) -> bool:
    """If they do not, the slope is not finite."""
    ill, well = rows.values[rows.labels], rows.values[~rows.labels]
    return bool(len(ill) and len(well) and ill.min() < well.max() and well.min() < ill.max())


def _line(rows: Scores, intervals: Intervals) -> tuple[Estimate, Estimate, float]:
    """The intercept alone; the slope; and the intercept that goes with that slope."""
    undefined = Estimate(math.nan)
    if rows.labels.all() or not rows.labels.any():
        return undefined, undefined, math.nan
    logits = _log_odds(rows.values)
    ones = np.ones((len(logits), 1))
    level = _fit(rows, ones, logits)
    intercept = level.last(intervals) if level else undefined
    line = _fit(rows, np.column_stack((ones, logits - logits.mean()))) if _classes_overlap(rows) else None
    if line is None:
        return intercept, undefined, math.nan
    return intercept, line.last(intervals), float(line.coefficients @ (1, -logits.mean()))


def _expected(rows: Scores, observed: float, of_cohort: Floats | None) -> tuple[float, float]:
    """The mean risk, and the variance of the logarithm of the observed share over it."""
    units = rows.units
    if rows.followed is None or of_cohort is None:
        expected = float(np.average(rows.values, weights=units.mass))
        return expected, units.mean_and_variance(rows.labels / observed - rows.values / (expected or 1))[1]
    cohort = rows.followed.cohort
    expected = float(np.average(of_cohort, weights=cohort.mass))
    moves = rows.followed.influences((units.mass * (rows.labels / observed - 1) / units.mass.sum())[:, None])[:, 0]
    moves -= cohort.by_unit(cohort.mass * (of_cohort / (expected or 1) - 1) / cohort.mass.sum())
    return expected, float(moves.var(ddof=1) * len(moves))


def calibration_of(sweep: Sweep, intervals: Intervals, of_cohort: Floats | None = None) -> Calibration:
    """With follow-up, the mean risk is that `of_cohort`, which has the censored too."""
    rows = rows_of(sweep)
    units = rows.units
    risks, labels = rows.values, rows.labels

    def mean(values: Floats, limits: tuple[float, float]) -> Estimate:
        return intervals.normal(*units.mean_and_variance(values), limits, units.df())

    observed = sweep.prevalence
    expected, variance = _expected(rows, observed, of_cohort)
    ratio = Estimate(math.nan)
    if expected > 0:
        logged = intervals.normal(math.log(observed / expected), variance, df=units.df())
        ratio = Estimate(observed / expected, *np.exp([logged.low, logged.high]).tolist())

    errors = (labels - risks) ** 2
    brier = mean(errors, (0, 1))
    spread = observed * (1 - observed)
    share = brier.value / spread
    scaled_variance = units.mean_and_variance((errors - share * (labels - observed) ** 2) / spread)[1]
    bits = np.where(labels, information(risks, observed), information(1 - risks, 1 - observed))
    intercept, slope, line_intercept = _line(_uncertain(rows), intervals)
    return Calibration(
        observed=observed,
        mean_risk=expected,
        observed_expected=ratio,
        intercept=intercept,
        slope=slope,
        line_intercept=line_intercept,
        brier=brier,
        scaled_brier=intervals.normal(1 - share, scaled_variance, (-math.inf, 1), units.df()),
        information_score=mean(bits, (-math.inf, math.inf)),
        certain=rows.cases((risks == 0) | (risks == 1)),
        certain_and_wrong=rows.cases(risks == ~labels),
    )


def _spline(x: Floats, knots: Floats) -> Floats:
    """The constant, x, and a restricted cubic spline's further columns."""
    columns = [np.ones(len(x)), x]
    if len(knots):
        last = knots[-1]
        rises = [((x - knot).clip(0) ** 3 - (x - last).clip(0) ** 3) / (last - knot) for knot in knots[:-1]]
        columns += [(rise - rises[-1]) / (last - knots[0]) for rise in rises[:-1]]
    return np.column_stack(columns)


def smooth_curve(sweep: Sweep, intervals: Intervals) -> SmoothCurve | None:
    """With as many knots as the cases can bear. None if not even a line can be fitted."""
    rows = _uncertain(rows_of(sweep))
    if not _classes_overlap(rows):
        return None
    logits = _log_odds(rows.values)

    def quantiles(shares: tuple[float, ...]) -> Floats:
        return np.unique(np.quantile(logits, shares, weights=rows.units.mass, method="inverted_cdf"))

    ends = quantiles(_DRAWN)[[0, -1]]
    lowest, highest = risks_of(ends)
    even_in_log_odds = risks_of(np.linspace(ends[0], ends[1], _POINTS // 2)[1:-1])
    risks = np.union1d(np.linspace(lowest, highest, _POINTS), even_in_log_odds)
    for count in (*_KNOTS, 0):
        knots = quantiles(_KNOTS[count]) if count else np.empty(0)
        if len(knots) < count or min(rows.units.in_classes) < _CASES_FOR_A_KNOT * count:
            continue
        if fit := _fit(rows, _spline(logits, knots)):
            x = _spline(_log_odds(risks), knots)
            middle = x @ fit.coefficients
            half = intervals.t(fit.df) * np.sqrt(((x @ fit.covariance) * x).sum(axis=1).clip(0))
            return SmoothCurve(risks, risks_of(middle), risks_of(middle - half), risks_of(middle + half), count)
    return None
