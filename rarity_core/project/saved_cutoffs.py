"""Cut-offs and pins as a project keeps them: each with its word, if it is a rating, and the rows that it saw."""

import math
from dataclasses import dataclass

from rarity_core.data.ratings import Rating, threshold_on
from rarity_core.data.scale import plain_number
from rarity_core.evaluation.analysis import Ranking
from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.project.other_data.seen import Seen


@dataclass(frozen=True)
class Direction:
    """A score read in one direction. A threshold means something only together with it."""

    score: str
    lower: bool = False

    @classmethod
    def of(cls, ranking: Ranking) -> "Direction":
        return cls(ranking.column, ranking.scores.lower)


@dataclass(frozen=True)
class ScoreCutoff:
    on: Direction
    cutoff: Cutoff
    rating: Rating | None = None
    seen: tuple[Seen, ...] = ()  # empty if neither this nor the rating was recorded

    @property
    def threshold(self) -> float | None:
        return self.cutoff.threshold


@dataclass(frozen=True)
class Pin:
    on: Direction
    threshold: float | None
    rating: Rating | None = None
    seen: tuple[Seen, ...] = ()


@dataclass(frozen=True)
class Tuning:
    """The user has asked to move a score's threshold with test data in view."""

    on: Direction
    view: Seen
    frozen: ScoreCutoff | None = None  # the cut-off to go back to; None stands for the rule's
    is_open: bool = True  # or else the user has gone back to it


Mark = ScoreCutoff | Pin


def threshold_now(mark: Mark, ranking: Ranking) -> float | None:
    """With the score's values in their present order. NaN if the score no longer has that value."""
    scale = ranking.scores.scale
    if scale.left_out and scale.computed and mark.threshold is not None:
        return scale.computed.as_fitted_now(mark.threshold)
    return threshold_on(scale, mark.threshold, mark.rating) if mark.seen else mark.threshold


def is_lost(mark: Mark, ranking: Ranking) -> bool:
    return math.isnan(threshold_now(mark, ranking) or 0)


def word_of(mark: Mark) -> str:
    return mark.rating.word if mark.rating else plain_number(mark.threshold or 0)


def views_of(ranking: Ranking, earlier: list[Mark]) -> tuple[Seen, ...]:
    """The rows now in view, and those that the earlier marks saw. Moving a threshold does not make them unseen."""
    views = [view for mark in earlier for view in mark.seen or (Seen(),)]
    return tuple(dict.fromkeys((*views, Seen.of(ranking.table))))
