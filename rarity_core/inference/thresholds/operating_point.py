"""A score's threshold, and how it was chosen."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from rarity_core.data.segments import Cut, SegmentThresholds, one_threshold
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.job import Job, stand_in_rule
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import Criterion
from rarity_core.inference.thresholds.guarantee import Guarantee, confident_row
from rarity_core.messages import InputError


@dataclass(frozen=True)
class Cutoff:
    """A threshold that no rule picks. None flags nothing.

    Its origin is one of these:

    - "direct": typed or dragged with the data in view, unless it `is_given` to a command or a function.
    - "prespecified": fixed before the data were seen.
    - "guarantee": found for the `guarantee`, and found again if the data change.
    - "kept": the score follows the rule, and has this threshold only while no threshold meets the rule's limits.

    While it is `frozen_on` another file, it stays whatever its origin, which says how it would be chosen again.
    """

    threshold: float | None
    origin: Literal["direct", "prespecified", "guarantee", "kept"] = "direct"
    guarantee: Guarantee | None = None
    is_given: bool = False
    frozen_on: str = ""
    segments: SegmentThresholds | None = None  # they decide in place of `threshold`, which is then their shared one

    def __post_init__(self) -> None:
        own = [threshold for _, threshold in self.segments.own] if self.segments else []
        if any(each is not None and math.isnan(each) for each in (self.threshold, *own)):
            raise InputError("The threshold must be a number.", {"threshold": 0.5})

    @property
    def cut(self) -> Cut:
        return self.segments or self.threshold

    def at(self, cut: Cut) -> "Cutoff":
        """The same, with one threshold or with those of the segments."""
        if isinstance(cut, SegmentThresholds):
            return replace(self, threshold=cut.shared, segments=cut)
        return replace(self, threshold=cut, segments=None)


@dataclass(frozen=True)
class OperatingPoint:
    cut: Cut
    origin: Literal["rule", "unmet", "direct", "prespecified", "guarantee"]
    guarantee: Guarantee | None = None
    problem: str = ""  # for the origin "unmet": why the rule finds no threshold
    is_given: bool = False
    frozen_on: str = ""  # for the origin "prespecified": the other file that it was chosen on, if any

    @property
    def threshold(self) -> float | None:
        """It refuses if each segment has its own. What works with those too reads `cut`."""
        return one_threshold(self.cut)

    @property
    def is_by_segment(self) -> bool:
        return isinstance(self.cut, SegmentThresholds)

    @property
    def is_chosen_here(self) -> bool:
        """Whether these rows had a part in the choice, by a rule or by hand."""
        return not (self.is_given or self.origin == "prespecified")

    @property
    def is_set_by_hand(self) -> bool:
        """Or is kept from earlier. Either way it is not found anew, so what was in view then has had a part in it."""
        return self.origin in ("direct", "unmet")

    @property
    def follows_rule(self) -> bool:
        return self.origin in ("rule", "unmet")


def operating_point(
    ranking: Ranking, rule: Criterion, cutoff: Cutoff | None, assumptions: Assumptions, job: Job
) -> OperatingPoint:
    """Without a cut-off, the score follows the rule."""
    if cutoff and cutoff.frozen_on:
        return OperatingPoint(cutoff.cut, "prespecified", frozen_on=cutoff.frozen_on)
    if cutoff is None or cutoff.origin == "kept":
        problem = ranking.problem(rule, assumptions)
        if not problem:
            return OperatingPoint(ranking.picked(rule, assumptions), "rule")
        if ranking.scores.label and cutoff is None:  # among many labels, a stand-in would break the limits unseen
            return OperatingPoint(None, "unmet", problem=problem)
        threshold = cutoff.cut if cutoff else ranking.picked(stand_in_rule(job, assumptions), assumptions)
        return OperatingPoint(threshold, "unmet", problem=problem)

    if cutoff.guarantee:
        row = confident_row(ranking.sweep, cutoff.guarantee.sensitivity, cutoff.guarantee.confidence)
        if row is not None:
            return OperatingPoint(ranking.sweep.threshold(row), "guarantee", cutoff.guarantee)
    if cutoff.origin == "prespecified":
        return OperatingPoint(cutoff.cut, "prespecified")
    return OperatingPoint(cutoff.cut, "direct", is_given=cutoff.is_given)
