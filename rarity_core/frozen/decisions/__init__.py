"""The kinds of decision that a rule can hold. Each is one class, listed in `Decision`.

The fields are the format of a rule file (docs/rules.md).
"""

from typing import Annotated, TypeAlias

from rarity_core.frozen.decisions.classes import ClassScore, HighestClass, Stages
from rarity_core.frozen.decisions.labels import EachLabel, Label
from rarity_core.frozen.decisions.segments import BySegment
from rarity_core.frozen.decisions.threshold import Threshold
from rarity_core.frozen.stored import ByKind

Decision: TypeAlias = Annotated[Threshold | BySegment | HighestClass | Stages | EachLabel, ByKind()]

__all__ = ["BySegment", "ClassScore", "Decision", "EachLabel", "HighestClass", "Label", "Stages", "Threshold"]
