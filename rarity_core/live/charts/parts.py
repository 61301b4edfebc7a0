"""The counts of some parts of the cases, such as subgroups or periods, at each stop of the slider.

`assets/parts/counts.js` reads them. Only what changes is sent: for each stop, the cases of each part that it adds.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.scores import Scores
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.sweep import Floats, Rows, Sweep, money_of

_MOST_CELLS = 60_000  # of parts × stops
_FEWEST_STOPS = 24
_FINE_STOPS = 200
_FEW_PARTS = 12  # these fit with all the stops that a slider has


def most_stops(parts: int, rows: int) -> int | None:
    """None if there need be no limit. Each row of the data is in one cell, so few rows fill few cells."""
    if rows <= _MOST_CELLS // 2 or parts <= _FEW_PARTS:
        return None
    return max(_MOST_CELLS // parts, _FEWEST_STOPS)


def fine_stops(ranking: Ranking) -> list[int]:
    """More stops among the first alerts, where a queue is cut. Those are few rows, so they fill few cells."""

    def rows() -> list[int]:
        sweep, values = ranking.sweep, ranking.scores.values
        first_alerts = min(_MOST_CELLS // 2, len(values) - 1)
        place = first_alerts if sweep.lower else len(values) - 1 - first_alerts
        end = sweep.row_at(float(np.partition(values, place)[place]))
        return np.unique((np.linspace(0, 1, _FINE_STOPS, endpoint=False) ** 2 * end).astype(int)).tolist()

    return ranking.cache("fine stops", None, rows)


def _numbers(values: Floats) -> list[float]:
    return (values.astype(np.int64) if (values == values.round()).all() else values).tolist()


def _packed(cells: Rows, sums: dict[str, Floats], parts: int, stops: int) -> dict[str, Any]:
    """A cell is stop × parts + part, and `cells` rise. Those past the last stop hold what no stop flags."""
    return {
        "size": parts,
        "ends": np.searchsorted(cells, parts * np.arange(1, stops + 1)).tolist(),
        "part": (cells % parts).tolist(),
        **{name: _numbers(values) for name, values in sums.items()},
    }


def counts_of_sweeps(sweeps: Sequence[Sweep], thresholds: Sequence[Floats]) -> dict[str, Any]:
    """Of parts that each have a sweep, and its thresholds for the stops after the first, which flags nothing."""
    positives, negatives = [], []
    for sweep, cuts in zip(sweeps, thresholds, strict=True):
        sign = 1 if sweep.lower else -1
        inner = np.searchsorted(sign * sweep.thresholds[1:], sign * cuts, "right")
        rows = np.concatenate(([0, 0], inner, [len(sweep) - 1]))
        positives.append(np.diff(sweep.tp[rows]))
        negatives.append(np.diff(sweep.fp[rows]))
    added = {"positives": np.column_stack(positives).ravel(), "negatives": np.column_stack(negatives).ravel()}
    cells = np.flatnonzero((added["positives"] != 0) | (added["negatives"] != 0))
    return _packed(cells, {name: each[cells] for name, each in added.items()}, len(sweeps), len(thresholds[0]) + 1)


def counts_of_rows(
    scores: Scores, part_of_rows: NDArray[np.int16], parts: int, sweep: Sweep, stops: Rows
) -> dict[str, Any]:
    """Of parts too many to sort one by one. `scores` are among those of `sweep`, whose rows are the `stops`."""
    places = sweep.rows_of(scores.values, stops) * parts + part_of_rows
    if parts * len(stops) <= len(places):
        cells = np.arange(parts * len(stops))
    else:
        cells, places = np.unique(places, return_inverse=True)

    def total(rows: NDArray[np.bool_], values: Floats | None) -> Floats:
        return np.bincount(places[rows], None if values is None else values[rows], len(cells)).astype(float)

    sums = {"positives": total(scores.labels, scores.mass), "negatives": total(~scores.labels, scores.mass)}
    if scores.amounts is not None:
        sums["amounts"] = total(scores.labels, money_of(scores))
    is_filled = sums["positives"] + sums["negatives"] > 0
    return _packed(cells[is_filled], {name: each[is_filled] for name, each in sums.items()}, parts, len(stops))
