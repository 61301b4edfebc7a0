"""Scores that are made from another score, and the list of all the kinds that they can hold."""

import math
from abc import abstractmethod
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Annotated, Literal, TypeAlias

import numpy as np

from rarity_core.data.table import Table
from rarity_core.data.terms import MappingMethod, calibrated_name, times_amount_name
from rarity_core.frozen.reading import Floats
from rarity_core.frozen.scores.columns import Measured, Predicted, Rated
from rarity_core.frozen.scores.kind import ScoreKind, Values
from rarity_core.frozen.scores.models import Equation, Logistic
from rarity_core.frozen.stored import ByKind, Unbounded
from rarity_core.inference.models.risk_mapping import Isotonic, Platt, RiskMapping
from rarity_core.messages import InputError, quoted


class CalibratedRisk(ScoreKind):
    """A score that a monotone mapping turns into a risk."""

    kind: MappingMethod
    score: "Score"

    @property
    @abstractmethod
    def mapping(self) -> RiskMapping: ...

    @property
    def heading(self) -> str:
        return calibrated_name(self.score.heading)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.score.columns

    @property
    def parts(self) -> tuple["Score", ...]:
        return (*self.score.parts, self.score)

    @property
    def is_fitted(self) -> bool:
        return True

    def values(self, table: Table) -> Values:
        scores, notes = self.score.values(table)
        return self.mapping.risks(scores), notes


@dataclass(frozen=True)
class PlattRisk(CalibratedRisk):
    """Its numbers are those of `Platt`."""

    kind: Literal["platt"] = field(default="platt", kw_only=True)
    score: "Score"
    intercept: float
    slope: float
    on_log_odds: bool = False
    low: Unbounded = -math.inf
    high: Unbounded = math.inf

    def __post_init__(self) -> None:
        if self.low > self.high or (self.on_log_odds and not (self.low >= 0 and self.high <= 1)):
            raise InputError(f"The limits of {quoted(self.heading)} must rise, and for log-odds lie from 0 to 1.")

    @property
    def mapping(self) -> Platt:
        return Platt(self.intercept, self.slope, self.on_log_odds, self.low, self.high)


@dataclass(frozen=True)
class IsotonicRisk(CalibratedRisk):
    kind: Literal["isotonic"] = field(default="isotonic", kw_only=True)
    score: "Score"
    points: tuple[tuple[float, float], ...]  # each a score and its risk, with straight lines between them

    def __post_init__(self) -> None:
        scores = [score for score, _ in self.points]
        risks = [risk for _, risk in self.points]
        if not scores or any(first >= second for first, second in pairwise(scores)):
            raise InputError(f"The points of {quoted(self.heading)} need scores that rise.")
        if min(risks) < 0 or max(risks) > 1 or sorted(risks) not in (risks, risks[::-1]):
            raise InputError(f"The risks of {quoted(self.heading)} must be from 0 to 1, and only rise or only fall.")

    @property
    def mapping(self) -> Isotonic:
        return Isotonic(*zip(*self.points, strict=True))


@dataclass(frozen=True)
class TimesAmount(ScoreKind):
    """A probability times the amount: the expected loss."""

    kind: Literal["times_amount"] = field(default="times_amount", kw_only=True)
    score: "Score"
    amount: str

    @property
    def heading(self) -> str:
        return times_amount_name(self.score.heading)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.score.columns, self.amount)))

    @property
    def parts(self) -> tuple["Score", ...]:
        return (*self.score.parts, self.score)

    def values(self, table: Table) -> Values:
        risks, notes = self.score.values(table)
        return self._checked(risks) * table.numbers(self.amount), notes

    def values_to_evaluate(self, table: Table) -> Values:
        """A positive row without an amount is never reviewed, and so is a miss."""
        risks, notes = self.score.values(table)
        return self._checked(risks) * np.nan_to_num(table.numbers(self.amount)), notes

    def _checked(self, risks: Floats) -> Floats:
        if np.nanmin(risks, initial=0) < 0 or np.nanmax(risks, initial=1) > 1:
            name = quoted(self.score.heading)
            raise InputError(f"Only a probability times the amount is an expected loss, and {name} is not from 0 to 1.")
        return risks


Score: TypeAlias = Annotated[
    Measured | Rated | Predicted | Logistic | Equation | PlattRisk | IsotonicRisk | TimesAmount, ByKind()
]
