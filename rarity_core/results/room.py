"""The memory that working on an analysis takes, beyond what the analysis holds already."""

from rarity_core.data import limits
from rarity_core.evaluation.analysis import Analysis, Ranking

# In bytes, from measured peaks. The scores are worked on one at a time.
_FOR_A_ROW = 100
_FOR_RESAMPLING_A_ROW = 300
_MOST_FOR_RESAMPLING = 30_000_000  # since many units are resampled in bundles


def _needed(rankings: tuple[Ranking, ...], resamples: bool) -> int:
    rows = max(len(ranking.scores.values) for ranking in rankings)
    unsorted = sum("sweep" not in vars(ranking) for ranking in rankings)
    resampling = min(rows * _FOR_RESAMPLING_A_ROW, _MOST_FOR_RESAMPLING) if resamples else 0
    return rows * (_FOR_A_ROW + unsorted * limits.MEMORY_FOR_A_SCORE) + resampling


def check_room(rankings: tuple[Ranking, ...], work: str, resamples: bool = False) -> None:
    limits.check_memory(_needed(rankings, resamples), work)


def check_room_once(analysis: Analysis, work: str) -> None:
    """For work that is large only the first time, because the rankings keep its results."""
    analysis.cache(f"room: {work}", None, lambda: check_room(analysis.rankings, work))
