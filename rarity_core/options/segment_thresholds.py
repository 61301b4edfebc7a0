"""Thresholds that are typed for each segment, as in `US=0.5`."""

from rarity_core.data.labels import identity
from rarity_core.data.segments import NO_SEGMENT, OTHERS, SegmentThresholds
from rarity_core.data.table import unknown_name
from rarity_core.evaluation.analysis import Ranking
from rarity_core.messages import InputError, listed, quoted
from rarity_core.project.open_project import OpenProject

Typed = float | str | None


def typed_by_segment(opened: OpenProject, typed: tuple[Typed, ...]) -> tuple[Typed | dict[str, str], ...]:
    """One item for each score, or one for all. The next score's pairs begin where a segment is named again."""
    words = {word for ranking in opened.rankings_in_view() for word in ranking.scores.scale.words.values()}
    found: list[Typed | dict[str, str]] = []
    for item in typed:
        name, _, threshold = (part.strip() for part in str(item).rpartition("="))
        if not name.strip("<>") or item in words:
            found.append(item)
        elif not opened.project.columns.segment:
            raise InputError(
                "Give one threshold, or a list with one for each score. Thresholds by name are for segments.", "segment"
            )
        elif found and isinstance(found[-1], dict) and name not in found[-1]:
            found[-1][name] = threshold
        else:
            found.append({name: threshold})
    return tuple(found)


def segment_thresholds(ranking: Ranking, typed: dict[str, float | None]) -> SegmentThresholds | float | None:
    """Every row needs a threshold. Without one for the others, a segment that these data lack is never flagged."""
    parts = ranking.parts
    segments = parts.segments
    known = {identity(name): name for name in segments.names}
    own: dict[str, float | None] = {}
    rest = []
    for name, threshold in typed.items():
        if identity(name) in known and known[identity(name)] not in own:
            own[known[identity(name)]] = threshold
        elif identity(name) in known:
            raise InputError(f"The segment {quoted(name)} has two thresholds. Give it one.")
        elif identity(name) in (OTHERS, "*"):
            rest.append(threshold)
        else:
            raise unknown_name("segment", name, segments.names)
    if not rest and (unnamed := [name for name in parts.members if name not in own]):
        word = "*" if OTHERS in known else OTHERS
        whom = "the rows without a segment" if unnamed == [NO_SEGMENT] else listed(unnamed)
        raise InputError(f"There is no threshold for {whom}. Name each segment, or add one such as {word}=0.5.")
    shared = rest[-1] if rest else None
    return SegmentThresholds(segments.column, tuple(own.items()), shared, segments.bands) if own else shared
