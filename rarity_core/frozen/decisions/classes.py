"""One of several classes for each row. The analysis's own deciders decide here too."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np

from rarity_core.data.scale import plain_number
from rarity_core.data.table import Table
from rarity_core.evaluation.classes.choice import LARGEST
from rarity_core.evaluation.classes.deciders import ABSTAINED, Decider, HighestScore, StageCutoffs
from rarity_core.evaluation.classes.picking import check_cutoffs
from rarity_core.frozen.decisions.kind import Cutoff, DecisionKind, require_names
from rarity_core.frozen.decisions.threshold import Direction
from rarity_core.frozen.reading import Floats
from rarity_core.frozen.scores import Score
from rarity_core.frozen.stored import Unbounded
from rarity_core.messages import InputError, quoted


def _places(decider: Decider, values: Floats) -> Floats:
    """Of each row's class. It is NaN for a row that lacks any score, and for an abstention."""
    codes = decider.decide(values)
    return np.where(np.isnan(values).any(axis=1) | (codes == ABSTAINED), np.nan, codes)


@dataclass(frozen=True)
class ClassScore:
    name: str
    score: Score
    weight: float = 1.0

    def __post_init__(self) -> None:
        if not 1 / LARGEST <= self.weight <= LARGEST:
            raise InputError(f"The weight of {quoted(self.name)} must be from 1e-12 to 1e12, not {self.weight:g}.")


@dataclass(frozen=True)
class HighestClass(DecisionKind):
    """As `HighestScore` decides."""

    kind: Literal["classes"] = field(default="classes", kw_only=True)
    classes: tuple[ClassScore, ...]
    abstain_below: float | None = None

    def __post_init__(self) -> None:
        require_names(self.answers, 2, "classes")

    @property
    def scores(self) -> tuple[Score, ...]:
        return tuple(each.score for each in self.classes)

    @property
    def answers(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.classes)

    @property
    def decider(self) -> HighestScore:
        return HighestScore(tuple(each.weight for each in self.classes), self.abstain_below)

    def renamed(self, rename: Callable[[str], str]) -> Self:
        return replace(self, classes=tuple(replace(each, name=rename(each.name)) for each in self.classes))

    def decide(self, values: Floats, table: Table) -> Floats:
        return _places(self.decider, values)

    def text(self, name: str, unit: str = "") -> str:
        text = f"The highest of {len(self.classes)} {'weighted ' * self.decider.has_weights}scores"
        return text if self.abstain_below is None else f"{text} (abstaining under {plain_number(self.abstain_below)})"


@dataclass(frozen=True)
class Stages(DecisionKind):
    """As `StageCutoffs` decides. `starts` has the cut-off of each stage after the first."""

    kind: Literal["stages"] = field(default="stages", kw_only=True)
    direction: Direction
    stages: tuple[str, ...]
    starts: tuple[Unbounded | None, ...]

    def __post_init__(self) -> None:
        require_names(self.stages, 2, "stages")
        if len(self.starts) != len(self.stages) - 1:
            raise InputError("A rule needs a cut-off for each stage after the first.")
        check_cutoffs(tuple(each for each in self.starts if each is not None), self.lower)

    @property
    def lower(self) -> bool:
        return self.direction == "lower"

    @property
    def answers(self) -> tuple[str, ...]:
        return self.stages

    @property
    def cutoffs(self) -> tuple[Cutoff, ...]:
        return self.starts

    @property
    def decider(self) -> StageCutoffs:
        return StageCutoffs(self.starts, self.lower)

    def moved(self, move: Callable[[Cutoff], Cutoff]) -> Self:
        return replace(self, starts=tuple(map(move, self.starts)))

    def renamed(self, rename: Callable[[str], str]) -> Self:
        return replace(self, stages=tuple(map(rename, self.stages)))

    def decide(self, values: Floats, table: Table) -> Floats:
        return _places(self.decider, values)

    def text(self, name: str, unit: str = "") -> str:
        return f"{name} in {len(self.stages)} stages"
