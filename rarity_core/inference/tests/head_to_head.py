"""Two scores on the same rows, each at a threshold: what one finds that the other does not."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.scores import Scores
from rarity_core.data.segments import Cut, SegmentThresholds, one_threshold
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.sweep import Floats, Rows, Sweep, money_of
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.money import saving_difference
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.shared_rows import has_both_classes, on_shared_rows, sample_size
from rarity_core.inference.tests.findings import Disagreement
from rarity_core.inference.tests.p_values import f_p, sign_test_p
from rarity_core.inference.tests.readers import share_gap
from rarity_core.messages import InputError, quoted

Match = Literal["own", "alerts", "sensitivity"]
MATCHES: dict[str, str] = {"own": "their own thresholds", "alerts": "equal alerts", "sensitivity": "equal sensitivity"}
Mask = NDArray[np.bool_]
MOST_FOR_EXACT = 20  # units that disagree; each of their 2²⁰ patterns of signs is tried


def _count(value: float) -> float:
    return int(value) if float(value).is_integer() else float(value)


def _cases_among(scores: Scores, inside: Mask) -> float:
    return float(np.count_nonzero(inside) if scores.mass is None else scores.mass[inside].sum())


def _test_of_gaps(gaps: Floats, units: float) -> float:
    """Obuchowski's (1998) test, from what `a` flags beyond `b` in each unit.

    If the scores are alike, each gap is as likely to have the other sign. That gives the exact p where few units
    disagree, or all by as much. For units of one row it is McNemar's exact test.
    """
    if units < 2:
        return math.nan
    gaps = gaps[gaps != 0]
    sizes = np.abs(gaps)
    if np.allclose(sizes, sizes[:1], rtol=1e-9, atol=0):
        return sign_test_p(float((gaps > 0).sum()), float((gaps < 0).sum()))
    if len(gaps) > MOST_FOR_EXACT:
        return f_p(float((units - 1) / units * gaps.sum() ** 2 / (gaps @ gaps)), 1)
    totals = sizes[:1]
    for size in sizes[1:]:
        totals = np.concatenate((totals + size, totals - size))
    return float(np.mean(np.abs(totals) >= abs(gaps.sum()) - 1e-9 * sizes.sum()))


def disagreement(scores: Scores, by_a: Mask, by_b: Mask, side: Mask) -> Disagreement:
    """McNemar's exact test; or with groups or weights, its form over whole units; or with readers, their test."""
    differs = (by_a != by_b) & side
    only_a = _cases_among(scores, differs & by_a)
    only_b = _cases_among(scores, differs & by_b)
    if scores.readers and side.any():
        p = share_gap(scores, by_a, by_b, side).p
    elif only_a == only_b:
        p = 1.0
    elif scores.units.are_plain:
        p = sign_test_p(only_a, only_b)
    else:
        gaps = scores.part(differs).units.sums(np.where(by_a[differs], 1.0, -1.0)[:, None])[:, 0]
        p = _test_of_gaps(gaps, scores.units.number(side))
    return Disagreement(_count(only_a), _count(only_b), p)


def _adjusted_gap(scores: Scores, by_a: Mask, by_b: Mask, side: Mask, intervals: Intervals) -> Estimate:
    """Plain rows get Agresti and Min's (2005) interval."""
    if scores.readers:
        return share_gap(scores, by_a, by_b, side).estimate(intervals)
    if not scores.units.are_plain:
        units = scores.part(side).units
        value, variance = units.mean_and_variance(by_a[side].astype(float) - by_b[side])
        # As there, one more unit is taken to disagree.
        return intervals.normal(value, variance + 1 / (units.effective_size() + 2) ** 2, (-1, 1), units.df())
    cases = _cases_among(scores, side)
    only_a = _cases_among(scores, by_a & ~by_b & side)
    only_b = _cases_among(scores, by_b & ~by_a & side)
    value = (only_a - only_b) / cases if cases else math.nan
    size = cases + 2
    centre = (only_a - only_b) / size
    bounds = intervals.normal(centre, ((only_a + only_b + 1) / size - centre**2) / size, (-1, 1))
    return Estimate(value, min(bounds.low, value), max(bounds.high, value))


def gap_in_share(scores: Scores, by_a: Mask, by_b: Mask, side: Mask, intervals: Intervals) -> Estimate:
    """In the share of one class that is flagged. The interval reaches 0 unless McNemar's test rules that out."""
    gap = _adjusted_gap(scores, by_a, by_b, side, intervals)
    if (gap.low > 0 or gap.high < 0) and not disagreement(scores, by_a, by_b, side).p < 1 - intervals.level:
        return Estimate(gap.value, min(gap.low, 0.0), max(gap.high, 0.0))
    return gap


def clearly_flags_more(scores: Scores, by_a: Mask, by_b: Mask, side: Mask, intervals: Intervals) -> bool:
    """Whether `a` flags more of one class, by the test and by the interval alike."""
    found = disagreement(scores, by_a, by_b, side)
    if not (found.only_a > found.only_b and found.p < 1 - intervals.level):
        return False
    return _adjusted_gap(scores, by_a, by_b, side, intervals).low > 0


def _counted(a: Ranking, b: Ranking) -> Scores:
    """Beside a stand-alone score, it is the readers who vary."""
    return b.scores if b.scores.are_readers_random else a.scores


@dataclass(frozen=True, eq=False)
class HeadToHead:
    """Every difference is `a` minus `b`, at the sample's own prevalence. Both rankings are on the shared rows."""

    a: Ranking
    b: Ranking
    match: Match
    thresholds: tuple[Cut, Cut]
    positives: Disagreement
    negatives: Disagreement
    sensitivity: Estimate
    specificity: Estimate
    saving: Estimate | None  # with costs or amounts
    amounts: tuple[float, float] | None  # of the positives that only `a` finds, and that only `b` does

    @property
    def rows(self) -> int:
        return sample_size(self.a.scores)

    @property
    def counted(self) -> Scores:
        """The shared rows, with the weights that both scores are counted by."""
        return _counted(self.a, self.b)

    def differing_rows(self) -> tuple[Rows, Mask]:
        """Where the rows on which they disagree lie in the table, and whether it is `a` that flags each."""
        by_a = self.a.scores.flagged(self.thresholds[0])
        differs = by_a != self.b.scores.flagged(self.thresholds[1])
        return self.a.scores.rows[differs], by_a[differs]

    def to_dict(self) -> dict[str, Any]:
        return {
            "a": self.a.name,
            "b": self.b.name,
            "match": self.match,
            "rows": self.rows,
            "thresholds": [None if isinstance(cut, SegmentThresholds) else json_number(cut) for cut in self.thresholds],
            "positives": self.positives.to_dict(),
            "negatives": self.negatives.to_dict(),
            "sensitivity": self.sensitivity.to_dict(),
            "specificity": self.specificity.to_dict(),
            "saving": self.saving and self.saving.to_dict(),
            "amounts": self.amounts and {"only_a": self.amounts[0], "only_b": self.amounts[1]},
        }


def matched_row(a: Sweep, row: int, b: Sweep, match: Match) -> int:
    """Ties are never split: `b` flags at most as many as `a` does in this row, or finds at least as many."""
    if match == "alerts":
        return b.row_flagging(float(a.tp[row] + a.fp[row]) * (1 + 1e-12))
    return min(int(np.searchsorted(b.tp, a.tp[row] * (1 - 1e-12))), len(b) - 1)


def head_to_head(
    pair: tuple[Ranking, Ranking],
    thresholds: tuple[Cut, Cut],
    match: Match,
    assumptions: Assumptions,
    intervals: Intervals,
) -> HeadToHead:
    """The first score keeps its threshold. The second keeps its own too, or is moved to match."""
    a, b = pair[1].cache("shared rows", pair[0], lambda: on_shared_rows(pair))
    scores = a.scores
    if not has_both_classes(scores):
        raise InputError(f"The rows that both {quoted(a.name)} and {quoted(b.name)} have do not hold both classes.")
    if any(isinstance(cut, SegmentThresholds) for cut in thresholds):  # they have no one place to be moved to
        match = "own"
    if match != "own":
        row = matched_row(a.sweep, a.sweep.row_at(one_threshold(thresholds[0])), b.sweep, match)
        thresholds = (thresholds[0], b.sweep.threshold(row))
    by_a = scores.flagged(thresholds[0])
    by_b = b.scores.flagged(thresholds[1])
    amounts = None
    if scores.amounts is not None:
        money: Floats = money_of(scores)
        amounts = (float(money[scores.labels & by_a & ~by_b].sum()), float(money[scores.labels & by_b & ~by_a].sum()))
    has_money = amounts is not None or assumptions.has_costs
    scores = _counted(a, b)
    return HeadToHead(
        a=a,
        b=b,
        match=match,
        thresholds=thresholds,
        positives=disagreement(scores, by_a, by_b, scores.labels),
        negatives=disagreement(scores, by_a, by_b, ~scores.labels),
        sensitivity=gap_in_share(scores, by_a, by_b, scores.labels, intervals),
        specificity=gap_in_share(scores, by_b, by_a, ~scores.labels, intervals),
        saving=saving_difference(scores, by_a, by_b, assumptions, intervals) if has_money else None,
        amounts=amounts,
    )
