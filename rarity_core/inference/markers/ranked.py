"""Scores in one ranked table, where tests of every pair would be too many, or would not hold."""

import math
from dataclasses import dataclass
from typing import Any

from rarity_core.evaluation.analysis import Analysis
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.markers.expected import picked_of
from rarity_core.inference.shared_rows import sample_size
from rarity_core.inference.tests.delong import cached_auc, compare_scores

MOST_PAIRED = 10  # scores, which make 45 pairs


@dataclass(frozen=True)
class RankedScore:
    name: str
    auc: Estimate  # cross-validated, for a score that was picked from a screen
    cases: int
    is_picked: bool
    p: float = math.nan  # against the first, adjusted for all the pairs

    def to_dict(self) -> dict[str, Any]:
        found = {"name": self.name, "auc": self.auc.to_dict(), "cases": self.cases}
        return found | {"cross_validated": self.is_picked, "p_against_first": json_number(self.p)}


def has_picks(analysis: Analysis) -> bool:
    return any(map(picked_of, analysis.rankings))


def is_ranked(analysis: Analysis) -> bool:
    """A score that was picked for its AUC would win any test on the same rows."""
    return len(analysis.rankings) > (1 if has_picks(analysis) else MOST_PAIRED)


def ranked_scores(analysis: Analysis, intervals: Intervals) -> tuple[RankedScore, ...]:
    """The data chose the first, so its tests have Bonferroni's adjustment for every pair that could have been made."""
    aucs = {}
    for ranking in analysis.rankings:
        auc = cached_auc(ranking)
        picked = picked_of(ranking)
        aucs[ranking] = picked.auc_estimate(auc, ranking.scores.lower, intervals) if picked else auc.estimate(intervals)
    order = sorted(aucs, key=lambda ranking: -aucs[ranking].value)
    pairs = len(order) * (len(order) - 1) / 2
    rows = []
    for ranking in order:
        p = math.nan
        if ranking is not order[0] and not has_picks(analysis):
            p = min(pairs * compare_scores((order[0], ranking), intervals)[0].p, 1.0)
        rows.append(RankedScore(ranking.name, aucs[ranking], sample_size(ranking.scores), bool(picked_of(ranking)), p))
    return tuple(rows)
