"""The small curves: one for each threshold."""

from dataclasses import dataclass, replace

import numpy as np

from rarity_core.data.segments import Cut, SegmentThresholds
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.segments.parts import Part
from rarity_core.evaluation.sweep import Rows, Sweep, sweep_of


@dataclass(frozen=True, eq=False)
class Tile:
    part: Part
    place: int  # of the ranking's part that holds it
    whole: Sweep  # that part's

    @property
    def title(self) -> str:
        """Of a pool of more than two, the page lists the members in a note."""
        members = self.part.members
        return self.part.name if len(members) <= 2 else f"{members[0]} and {len(members) - 1} more"

    def threshold(self, cut: Cut) -> float | None:
        return cut.of(self.part.members[0]) if isinstance(cut, SegmentThresholds) else cut

    def rows_in(self, choices: Rows) -> Rows:
        """Its own row in each of these choices for the ranking's parts."""
        rows = choices[:, self.place]
        if self.part.sweep is self.whole:
            return rows
        return np.array([self.part.sweep.row_at(self.whole.threshold(row)) for row in rows], dtype=np.intp)


def _pieces(ranking: Ranking, shared: Part, cut: SegmentThresholds) -> list[Part]:
    """Thresholds that were fixed elsewhere can differ among segments that are too small here for their own."""
    apart = [name for name in shared.members if cut.has_own(name)]
    if not apart:
        return [shared]

    def piece(names: tuple[str, ...], is_shared: bool) -> Part:
        rows = np.concatenate([ranking.parts.members[name] for name in names])
        return Part(names, rows, replace(sweep_of(ranking.scores.at(rows)), design=None), is_shared)

    rest = tuple(name for name in shared.members if name not in apart)
    return [*(piece((name,), False) for name in apart), *([piece(rest, True)] if rest else [])]


def tiles_of(ranking: Ranking, cut: Cut) -> list[Tile]:
    tiles = []
    for place, part in enumerate(ranking.parts.parts):
        pieces = _pieces(ranking, part, cut) if part.is_shared and isinstance(cut, SegmentThresholds) else [part]
        tiles += [Tile(piece, place, part.sweep) for piece in pieces]
    return tiles
