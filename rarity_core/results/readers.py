"""Each reader's own figures, beside the means that an evaluation of a reader study gives."""

import math
from dataclasses import dataclass
from typing import Any

from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.tests.delong import auc_estimate
from rarity_core.messages import Note, counted


@dataclass(frozen=True)
class ReaderResult:
    """The interval is for this very reader in new cases. The two shares are at the score's threshold."""

    name: str
    positives: int
    negatives: int
    auc: Estimate
    sensitivity: float
    specificity: float

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"auc": self.auc.to_dict()}


def reader_results(ranking: Ranking, threshold: float | None, intervals: Intervals) -> tuple[ReaderResult, ...]:
    found = []
    for name, sweep in ranking.sweep.of_readers.items():
        row = sweep.row_at(threshold)
        shares = (float(sweep.tp[row] / sweep.positives), float(1 - sweep.fp[row] / sweep.negatives))
        sizes = (int(sweep.positives), int(sweep.negatives))
        found.append(ReaderResult(name, *sizes, auc_estimate(sweep, intervals), *shares))
    return tuple(found)


def withheld_notes(analysis: Analysis, asks_for_stability: bool) -> list[Note]:
    if not any(ranking.scores.are_readers_random for ranking in analysis.rankings):
        return []
    text = "Average precision and the break-even point are of all readings together, and have no interval."
    if asks_for_stability:
        text += " The range of the threshold in resamples is not given, since they would draw no new readers."
    return [Note("withheld_for_readers", text)]


def study_size(analysis: Analysis) -> str:
    """Such as "5 readers and 114 cases"."""
    rankings = analysis.rankings
    readers = {name for ranking in rankings for name in ranking.sweep.of_readers} or rankings[0].scores.readers
    cases = max(ranking.scores.cases() for ranking in rankings)
    return f"{counted(len(readers), 'reader')} and {counted(cases, 'case')}"


def df_text(df: float) -> str:
    return "∞" if math.isinf(df) else f"{df:,.1f}"
