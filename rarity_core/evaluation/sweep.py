"""The counts at every threshold, from one sort. Every curve and rule reads them."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.scale import PLAIN, Scale
from rarity_core.data.scores import Scores
from rarity_core.data.sorting import stable_order
from rarity_core.evaluation import areas

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]
_FEW_THRESHOLDS = 200  # among more than this, values are found faster in sorted order
_PIECE = 500_000  # values that are sorted at a time


class Counts(NamedTuple):
    """One contingency table, or many. Floats, because products of int64 counts overflow at 360,000 rows."""

    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats


class PricedCounts(Counts):
    """With the amounts of the true positives and of the misses."""

    caught: Floats
    missed: Floats


def priced(counts: Counts, caught: Floats, missed: Floats) -> PricedCounts:
    result = PricedCounts(*counts)
    result.caught = caught
    result.missed = missed
    return result


@dataclass(frozen=True, eq=False)
class Sweep:
    """Row 0 flags nothing, and each further row adds one distinct score. The last row flags everything."""

    thresholds: Floats
    tp: Floats
    fp: Floats
    lower: bool = False
    caught: Floats | None = None  # the amounts of the true positives
    scale: Scale = PLAIN
    design: Scores | None = field(default=None, repr=False)  # its rows, if they have groups, weights or amounts

    @property
    def has_design(self) -> bool:
        return self.design is not None and self.design.has_design

    def __len__(self) -> int:
        return len(self.tp)

    @property
    def positives(self) -> float:
        return float(self.tp[-1])

    @property
    def negatives(self) -> float:
        return float(self.fp[-1])

    @property
    def prevalence(self) -> float:
        return self.positives / (self.positives + self.negatives)

    def counts(self, rows: int | Rows | slice = slice(None)) -> Counts:
        tp = np.asarray(self.tp[rows])
        fp = np.asarray(self.fp[rows])
        counts = Counts(tp, fp, self.positives - tp, self.negatives - fp)
        if self.caught is None:
            return counts
        caught = np.asarray(self.caught[rows])
        return priced(counts, caught, self.caught[-1] - caught)

    def text(self, row: int) -> str:
        """A row's threshold, with its unit or as its word."""
        return self.scale.text(float(self.thresholds[row]) + 0.0) if row else "flagging nothing"

    def rows_of(self, values: Floats, among: Rows | None = None) -> Rows:
        """For each score, the first row that flags it: of all rows, or its place `among` some, which start with 0."""
        sign = 1 if self.lower else -1
        thresholds = self.thresholds[1:] if among is None else self.thresholds[among[1:]]
        rising = sign * thresholds
        if len(rising) < _FEW_THRESHOLDS:
            return np.searchsorted(rising, sign * values) + 1
        rows = np.empty(len(values), dtype=np.intp)
        for start in range(0, len(values), _PIECE):
            keys = sign * values[start : start + _PIECE]
            order = stable_order(keys)
            rows[start : start + _PIECE][order] = np.searchsorted(rising, keys[order]) + 1
        return rows

    def rows_of_own(self, scores: Scores, among: Rows) -> Rows:
        """As `rows_of`, for the scores that it was made from. `among` ends with the last row.

        If each is one case, nothing need be searched: the counts say how many of them, in order, each row adds.
        """
        if scores.mass is not None or len(among) < _FEW_THRESHOLDS:
            return self.rows_of(scores.values, among)
        added = np.diff(self.tp[among] + self.fp[among]).astype(np.intp)
        order = stable_order(scores.values if self.lower else -scores.values)
        rows = np.empty(len(order), dtype=np.intp)
        rows[order] = np.repeat(np.arange(1, len(among)), added)
        return rows

    @cached_property
    def wrongly_flagged(self) -> Floats:
        """The amounts of the false positives. No metric needs them, and they take another sort."""
        scores = self.design
        assert scores and scores.amounts is not None
        negatives = scores.part(~scores.labels)
        keys = negatives.values if self.lower else -negatives.values
        order = keys.argsort()
        sums = np.append(0, money_of(negatives)[order].cumsum())
        sign = 1 if self.lower else -1
        return np.append(0, sums[np.searchsorted(keys[order], sign * self.thresholds[1:], "right")])

    def threshold(self, row: int) -> float | None:
        return float(self.thresholds[row]) + 0.0 if row else None  # + 0.0 turns -0.0 into 0.0

    def row_at(self, threshold: float | None) -> int:
        """The row that flags the same cases as `threshold`, which need not be an observed score."""
        if threshold is None:
            return 0
        if self.scale.spans:
            self.scale.spans.require_exact(threshold, self.lower)
        sign = 1 if self.lower else -1
        return bisect_right(self.thresholds, sign * threshold, lo=1, key=lambda value: sign * value) - 1

    def row_flagging(self, most: float) -> int:
        """The row that flags as many cases as it can without passing `most`. A tie is never split."""
        return bisect_right(range(len(self)), most, lo=1, key=lambda row: self.tp[row] + self.fp[row]) - 1

    @cached_property
    def rises(self) -> Rows:
        """The rows that add a positive. With a rare class they are few, and they fix the whole curve."""
        return np.flatnonzero(self.tp[1:] != self.tp[:-1]) + 1

    @cached_property
    def corners(self) -> Rows:
        """The rows where the ROC curve can bend, with both ends."""
        bends = np.zeros(len(self), dtype=bool)
        bends[self.rises] = True
        bends[self.rises - 1] = True
        bends[[0, -1]] = True
        return np.flatnonzero(bends)

    def front(self) -> "Sweep":
        """Both ends, and the rows that no other row beats on both sensitivity and specificity."""
        is_kept = np.ones(len(self), dtype=bool)
        is_kept[1:-1] = (self.tp[1:-1] > self.tp[:-2]) & (self.fp[2:] > self.fp[1:-1])
        rows = np.flatnonzero(is_kept)
        return Sweep(self.thresholds[rows], self.tp[rows], self.fp[rows], self.lower, scale=self.scale)

    @cached_property
    def of_readers(self) -> dict[str, "Sweep"]:
        """Each reader's own. It is empty unless readers rated the cases."""
        scores = self.design
        if not (scores and scores.are_readers_random):
            return {}
        return {name: sweep_of(scores.as_one_reader(rows)) for name, rows in scores.rows_by_reader.items()}

    @cached_property
    def auc(self) -> float:
        """With readers it is the mean of theirs. Pooled ratings would set one reader's scale against another's."""
        if self.of_readers:
            return float(np.mean([sweep.auc for sweep in self.of_readers.values()]))
        return float(areas.auc(*self._bends))

    def average_precision(self, prevalence: float | None = None) -> float:
        return float(areas.average_precision(*self._bends, self.negative_weight(prevalence)))

    def break_even(self, prevalence: float | None = None) -> float:
        return float(areas.break_even(*self._bends, self.negative_weight(prevalence)))

    @property
    def _bends(self) -> tuple[Floats, Floats]:
        return self.tp[self.corners], self.fp[self.corners]

    def negative_weight(self, prevalence: float | None) -> float:
        if prevalence is None:
            return 1.0
        return (1 - prevalence) / prevalence * self.positives / self.negatives


def money_of(scores: Scores) -> Floats:
    """Each row's amount, for all the cases that it stands for."""
    assert scores.amounts is not None
    return scores.amounts if scores.mass is None else scores.amounts * scores.mass


def sweep_of(scores: Scores) -> Sweep:
    # Sorting the values is several times faster than sorting their indices, which only counts and weights need.
    keys = scores.values.copy() if scores.lower else -scores.values
    positive_keys = keys[scores.labels]
    mass = scores.mass
    if mass is None:
        keys.sort()
    else:
        order = stable_order(keys)
        keys = keys[order]
    if mass is None and scores.amounts is None:
        positive_keys.sort()
    ends = np.flatnonzero(np.append(keys[1:] != keys[:-1], True))
    thresholds = np.concatenate(([np.nan], keys[ends]))
    del keys
    positive_rows = np.searchsorted(thresholds[1:], positive_keys) + 1

    def of_positives(values: Floats | None) -> Floats:
        weights = None if values is None else values[scores.labels]
        return np.bincount(positive_rows, weights=weights, minlength=len(thresholds)).cumsum(dtype=float)

    tp = of_positives(mass)
    fp = np.zeros(len(thresholds))
    if mass is None:
        fp[1:] = ends + 1
        fp -= tp
    else:
        fp[1:] = np.where(scores.labels, 0, mass)[order].cumsum()[ends]
    if not scores.lower:
        np.negative(thresholds, out=thresholds)
    return Sweep(
        thresholds,
        tp,
        fp,
        scores.lower,
        caught=None if scores.amounts is None else of_positives(money_of(scores)),
        scale=scores.scale,
        design=scores if scores.has_design or scores.amounts is not None else None,
    )
