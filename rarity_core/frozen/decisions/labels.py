"""A threshold for each of several labels. `DecisionRule.parts` makes each of them an ordinary rule."""

from dataclasses import dataclass, field
from typing import Literal

from rarity_core.data.labels import Positive
from rarity_core.frozen.decisions.kind import DecisionKind
from rarity_core.frozen.decisions.threshold import Threshold
from rarity_core.frozen.scores import Score
from rarity_core.messages import InputError, counted


@dataclass(frozen=True)
class Label:
    label: str  # its column, which only a test of the rule needs
    positive: Positive
    score: Score
    decision: Threshold


@dataclass(frozen=True)
class EachLabel(DecisionKind):
    kind: Literal["labels"] = field(default="labels", kw_only=True)
    labels: tuple[Label, ...]

    def __post_init__(self) -> None:
        if not self.labels or len({each.label for each in self.labels}) < len(self.labels):
            raise InputError("A rule's labels must each be listed once.")

    @property
    def scores(self) -> tuple[Score, ...]:
        return tuple(each.score for each in self.labels)

    def text(self, name: str, unit: str = "") -> str:
        return f"The rule for {counted(len(self.labels), 'label')}"
