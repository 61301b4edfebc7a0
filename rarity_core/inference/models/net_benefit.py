"""Net benefit at a few risks, with its intervals, beside acting on everyone and on no one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.scores import Scores
from rarity_core.evaluation.sweep import Floats, Sweep
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.models.calibration import rows_of

_USUAL = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9])


def usual_risk(prevalence: float) -> float:
    """The round risk that is nearest to the prevalence."""
    return float(_USUAL[np.abs(np.log(_USUAL / prevalence)).argmin()])


def risks_to_act_at(prevalence: float) -> list[float]:
    """Round ones, about the prevalence."""
    middle = _USUAL.tolist().index(usual_risk(prevalence))
    return _USUAL[max(0, middle - 2) : middle + 3].tolist()


def crowd_for(prevalence: float) -> int:
    """The number of cases in which net benefit is stated: 100, or as many more as it takes to hold five positives."""
    crowd = 100
    while crowd * prevalence < 5 - 1e-9:
        crowd *= 10
    return crowd


@dataclass(frozen=True)
class Benefit:
    """For each case, when acting from `risk` on. Acting on no one gives 0."""

    risk: float
    model: Estimate
    treat_all: float
    over_treat_all: Estimate

    @property
    def is_best(self) -> bool:
        return self.model.low > 0 and self.over_treat_all.low > 0

    @property
    def is_beaten(self) -> bool:
        return self.model.high < 0 or self.over_treat_all.high < 0

    def to_dict(self) -> dict[str, Any]:
        estimates = {"model": self.model.to_dict(), "over_treat_all": self.over_treat_all.to_dict()}
        return {"risk": self.risk, "treat_all": self.treat_all, "treat_none": 0.0, **estimates}


def benefit_at(
    rows: Scores, flagged: NDArray[np.bool_], risk: float, prevalence: float | None, intervals: Intervals
) -> Benefit:
    """Of acting on the `flagged` rows, for someone who would act from `risk` on. A `prevalence` is taken as known."""
    units = rows.units

    def mean(values: Floats) -> Estimate:
        if prevalence is None:
            return intervals.normal(*units.mean_and_variance(values), df=units.df())
        shares = np.array([prevalence, 1 - prevalence])
        means = [np.average(values[side], weights=units.mass[side]) for side in (rows.labels, ~rows.labels)]
        return intervals.normal(float(shares @ means), shares @ units.class_covariance(values) @ shares, df=units.df())

    worth = np.where(rows.labels, 1, -risk / (1 - risk))
    gained = worth * flagged
    return Benefit(risk, mean(gained), mean(worth).value, mean(gained - worth))


def benefits_of(sweep: Sweep, prevalence: float | None, intervals: Intervals) -> tuple[Benefit, ...]:
    rows = rows_of(sweep)
    risks = risks_to_act_at(prevalence or sweep.prevalence)
    return tuple(benefit_at(rows, rows.values >= risk, risk, prevalence, intervals) for risk in risks)
