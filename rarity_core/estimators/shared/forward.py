"""Folds that train on the past and test on what follows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarity_core.evaluation.sweep import Floats, Rows

# Given as `groups`, an array of this type makes inner folds go forward too. A row may be trained on once it is `known`.
TIMELINE = np.dtype([("time", np.float64), ("known", np.float64), ("group", np.int64)])
Split = tuple[Rows, Rows]  # the rows to train on, and those to test on


def timeline_of(times: Floats, gap: float, groups: Rows | None) -> NDArray[np.void]:
    timeline = np.empty(len(times), dtype=TIMELINE)
    timeline["time"] = times
    timeline["known"] = times + gap
    timeline["group"] = np.arange(len(times)) if groups is None else groups
    return timeline


def is_timeline(groups: Any) -> bool:
    return isinstance(groups, np.ndarray) and groups.dtype == TIMELINE


def _starts(times: Floats, folds: int) -> Floats:
    """Where each test period begins. As in scikit-learn's TimeSeriesSplit, any spare rows go to the first training."""
    size = len(times) // (folds + 1)
    if size == 0:
        return np.zeros(0)
    return np.unique(np.sort(times)[len(times) - size * np.arange(1, folds + 1)])


def _splits(timeline: NDArray[np.void], starts: Floats) -> list[Split]:
    """A group that is tested in a period is left out of that period's training."""
    splits = []
    for start, end in zip(starts, (*starts[1:], np.inf), strict=False):
        in_test = (timeline["time"] >= start) & (timeline["time"] < end)
        in_train = (timeline["known"] < start) & ~np.isin(timeline["group"], timeline["group"][in_test])
        splits.append((np.flatnonzero(in_train), np.flatnonzero(in_test)))
    return splits


def _starts_in_second_half(times: Floats, folds: int) -> Floats:
    return np.unique(np.sort(times)[len(times) * (folds + np.arange(folds)) // (2 * folds)])


def forward_folds(y: Any, most: int, timeline: NDArray[np.void], is_inner: bool = False) -> list[Split]:
    """As many folds as can each have every class on both sides, up to `most`. There may be none.

    Rows of one time stay together. Periods hold equally many rows or, failing that, equally many rare rows.
    Inner folds have few rows to begin with, so they train on at least the first half of the rare ones.
    """
    classes, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
    rare_times = timeline["time"][codes == sizes.argmin()]

    def fewest(rows: Rows) -> int:
        return int(np.bincount(codes[rows], minlength=len(classes)).min())

    for folds in range(most, 0, -1):
        if is_inner:
            tried = [_starts_in_second_half(rare_times, folds)]
        else:
            tried = [_starts(timeline["time"], folds), _starts(rare_times, folds)]
        for starts in tried:
            splits = _splits(timeline, starts)
            if len(splits) == folds and all(fewest(train) > 1 and fewest(test) > 0 for train, test in splits):
                return splits
    return []
