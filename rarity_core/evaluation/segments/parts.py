"""The parts of a score's rows that each get one threshold: a segment, or several small ones together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.scores import Scores
from rarity_core.data.segments import NO_SEGMENT, Segments, SegmentThresholds
from rarity_core.evaluation.sweep import Rows, Sweep, sweep_of
from rarity_core.messages import InputError, Note, joined, quoted

MAX_PARTS = 60


@dataclass(frozen=True, eq=False)
class Part:
    members: tuple[str, ...]  # the names of its segments
    rows: Rows  # among the score's rows
    sweep: Sweep  # without a design, so it gives no intervals
    is_shared: bool

    @property
    def name(self) -> str:
        return joined(list(self.members), 3)


@dataclass(frozen=True, eq=False)
class Parts:
    """Only the last part can be a shared one."""

    scores: Scores
    segments: Segments
    members: dict[str, Rows]  # each segment that has rows, with those rows
    parts: tuple[Part, ...]

    @property
    def sweeps(self) -> list[Sweep]:
        return [part.sweep for part in self.parts]

    @property
    def shared(self) -> Part | None:
        return self.parts[-1] if self.parts[-1].is_shared else None

    @cached_property
    def of_rows(self) -> NDArray[np.int16]:
        """Each row's part."""
        places = np.empty(len(self.scores.values), dtype=np.int16)
        for place, part in enumerate(self.parts):
            places[part.rows] = place
        return places

    def thresholds(self, rows: Sequence[int] | Rows, for_others: float | None) -> SegmentThresholds:
        """At a row of each part's sweep. Segments that these data lack get the shared threshold, or `for_others`."""
        found = [part.sweep.threshold(int(row)) for part, row in zip(self.parts, rows, strict=True)]
        own = tuple((part.members[0], each) for part, each in zip(self.parts, found, strict=True) if not part.is_shared)
        shared = found[-1] if self.shared else for_others
        return SegmentThresholds(self.segments.column, own, shared, self.segments.bands)

    def everywhere(self, threshold: float | None) -> SegmentThresholds:
        return SegmentThresholds(self.segments.column, (), threshold, self.segments.bands)

    @property
    def notes(self) -> list[Note]:
        if not self.shared:
            return []
        names = ["the rows without one" if name == NO_SEGMENT else quoted(name) for name in self.shared.members]
        text = (
            f"{quoted(self.scores.name)}: these values of {quoted(self.segments.column)} share one threshold: "
            f"{joined(names, 8)}. Each threshold needs {self.segments.fewest:,} positives and as many negatives."
        )
        return [Note("segments_shared", text)]


def _members(segments: Segments) -> dict[str, Rows]:
    order = np.argsort(segments.codes, kind="stable")
    ends = np.bincount(segments.codes + 1, minlength=len(segments.names) + 1).cumsum()
    missing, *named = np.split(order, ends[:-1])
    found = zip((*segments.names, NO_SEGMENT), (*named, missing), strict=True)
    return {name: rows for name, rows in found if len(rows)}


def _size(scores: Scores, rows: Rows) -> float:
    """The independent units in the rarer class of these rows."""
    return min(scores.at(rows).units.in_classes)


def parts_of(scores: Scores) -> Parts:
    segments = scores.segments
    assert segments
    members = _members(segments)
    sizes = {name: _size(scores, rows) for name, rows in members.items()}
    pooled = {name for name in members if name == NO_SEGMENT or sizes[name] < segments.fewest}

    def rows_of(names: set[str]) -> Rows:
        return np.concatenate([rows for name, rows in members.items() if name in names])

    if pooled and pooled != set(members) and _size(scores, rows_of(pooled)) < segments.fewest:
        pooled.add(min((name for name in members if name not in pooled), key=sizes.__getitem__))
    if (own := len(members) - len(pooled)) > MAX_PARTS:
        enough = int(sorted(sizes.values())[-MAX_PARTS - 1]) + 1
        raise InputError(
            f"{own} values of {quoted(segments.column)} would each get a threshold, and the limit is {MAX_PARTS}. "
            "Let more of the small ones share a threshold.",
            {"min_segment": enough},
        )

    def part(names: set[str], is_shared: bool) -> Part:
        rows = rows_of(names)
        sweep = replace(sweep_of(scores.at(rows)), design=None)
        return Part(tuple(name for name in members if name in names), rows, sweep, is_shared)

    parts = [part({name}, False) for name in members if name not in pooled]
    return Parts(scores, segments, members, (*parts, *([part(pooled, True)] if pooled else [])))
