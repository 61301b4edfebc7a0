"""Two scores on the rows that they share, counted at every threshold that the browser can move to."""

from typing import Any

import numpy as np

from rarity_core.data.segments import one_threshold
from rarity_core.evaluation.curves import outline_rows
from rarity_core.evaluation.sweep import Floats, Rows, Sweep
from rarity_core.inference.intervals.estimate import json_number
from rarity_core.inference.tests.head_to_head import HeadToHead, Mask, matched_row
from rarity_core.live.payload import score_words, series_of


def _rival_rows(found: HeadToHead, rows: Rows) -> Rows:
    """The rival's row for each of these rows of the first score. Both are on the shared rows."""
    a, b = found.a.sweep, found.b.sweep
    if found.match == "own":
        return np.full(len(rows), b.row_at(one_threshold(found.thresholds[1])))
    return np.array([matched_row(a, row, b, found.match) for row in rows])


def _overlaps(found: HeadToHead, from_a: Rows, from_b: Rows, stops: int) -> dict[str, dict[str, list[float]]]:
    """Each case is flagged by a score from one stop of the slider on, and by both from the later of those two."""
    scores = found.counted

    def flagged(first_stops: Rows, side: Mask) -> Floats:
        mass = None if scores.mass is None else scores.mass[side]
        return np.bincount(first_stops[side], mass, minlength=stops + 1)[:stops].cumsum()

    overlaps = {}
    for name, side in (("positives", scores.labels), ("negatives", ~scores.labels)):
        by_a, by_b, both = (flagged(each, side) for each in (from_a, from_b, np.maximum(from_a, from_b)))
        noise = 1e-12 * max(by_a[-1], 1)  # what is left when two sums of the same weights are subtracted
        parts = {"only_a": by_a - both, "only_b": by_b - both, "both": both}
        overlaps[name] = {key: np.where(cases > noise, cases, 0).tolist() for key, cases in parts.items()}
    return overlaps


def head_to_head_chart(found: HeadToHead, own: Sweep, rows: Rows) -> dict[str, Any]:
    """`rows` are those that the browser has of `own`, the first score's sweep on all of its rows."""
    a, b = found.a, found.b
    shared_rows = np.array([a.sweep.row_at(own.threshold(row)) for row in rows])
    rival_rows = _rival_rows(found, shared_rows)
    sent = np.union1d(outline_rows(b.sweep), rival_rows)
    matched = np.searchsorted(sent, rival_rows)
    from_a = own.rows_of(a.scores.values, among=rows)
    from_b = np.searchsorted(matched, b.sweep.rows_of(b.scores.values, among=sent))
    threshold = one_threshold(found.thresholds[1])
    return {
        "match": found.match,
        "tp": a.sweep.tp[shared_rows].tolist(),
        "fp": a.sweep.fp[shared_rows].tolist(),
        "rival": score_words(b) | series_of(b.sweep, sent, b.scores, [threshold]),
        "rival_threshold": json_number(threshold),
        "matched": matched.tolist(),
        **_overlaps(found, from_a, from_b, len(rows)),
    }
