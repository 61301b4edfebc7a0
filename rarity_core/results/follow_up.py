"""What a score's result holds in a study with follow-up time."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from rarity_core.data.follow_up.cohort import Cohort, Floats
from rarity_core.data.follow_up.outcomes import FollowUp
from rarity_core.evaluation.analysis import Ranking
from rarity_core.inference.follow_up.concordance import concordance_of
from rarity_core.inference.follow_up.incidence import Side, risk_at_horizon, round_times, sides_of
from rarity_core.inference.follow_up.over_time import AucAt, auc_over_time
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals


@dataclass(frozen=True, eq=False)
class FollowUpResult:
    """Its counts are rows, without weights. Each estimate is worked out when it is first asked for."""

    study: FollowUp = field(repr=False)
    ranking: Ranking = field(repr=False)
    threshold: float | None = field(repr=False)
    intervals: Intervals = field(repr=False)

    @property
    def cohort(self) -> Cohort:
        assert self.ranking.scores.followed
        return self.ranking.scores.followed.cohort

    @property
    def horizon(self) -> float:
        return self.study.horizon

    @property
    def cases(self) -> int:
        return int(self.cohort.is_case.sum())

    @property
    def controls(self) -> int:
        """Event-free at the horizon, or with a competing event before it."""
        return len(self.cohort) - self.cases - self.censored

    @property
    def competing(self) -> int:
        return int(self.cohort.is_competing.sum())

    @property
    def censored(self) -> int:
        """Before the horizon."""
        return int(self.cohort.is_censored.sum())

    @cached_property
    def risk(self) -> Estimate:
        """Of the event by the horizon, in all rows."""
        return risk_at_horizon(self.cohort, self.intervals)

    @property
    def concordance(self) -> Estimate:
        """Uno's, up to the horizon."""
        ranking = self.ranking
        return ranking.cache("concordance", self.intervals, lambda: concordance_of(ranking.scores, self.intervals))

    @property
    def over_time(self) -> tuple[AucAt, ...]:
        ranking = self.ranking
        return ranking.cache("over time", self.intervals, lambda: auc_over_time(ranking.scores, self.intervals))

    @cached_property
    def _sides(self) -> tuple[Side, Side]:
        return sides_of(self.ranking.scores, self.threshold, self.intervals)

    @property
    def flagged(self) -> Side:
        return self._sides[0]

    @property
    def others(self) -> Side:
        return self._sides[1]

    @property
    def marks(self) -> Floats:
        """Round times, for the numbers at risk."""
        return round_times(max(float(self.cohort.times.max()), self.horizon), 5)

    def to_dict(self) -> dict[str, Any]:
        times = np.union1d(self.marks, [self.horizon])
        return {
            **{key: getattr(self, key) for key in ("horizon", "cases", "controls", "competing", "censored")},
            "unit": self.study.unit,
            "risk": self.risk.to_dict(),
            "concordance": self.concordance.to_dict(),
            "over_time": [each.to_dict() for each in self.over_time],
            "flagged": self.flagged.to_dict(times),
            "others": self.others.to_dict(times),
        }

    def __repr__(self) -> str:
        return (
            f"{self.study.by.capitalize()}: {self.cases:,} cases, {self.controls:,} controls and {self.censored:,} "
            f"censored earlier. Uno's concordance {self.concordance.text()}"
        )
