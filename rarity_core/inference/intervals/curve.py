"""The stratified bootstrap of a curve.

Resampling rows only changes how many of each class fall between two bends of the curve. So one multinomial draw for
each class gives the same distribution, at a cost that follows the number of positives and not that of the rows.
With groups or weights, whole units are drawn instead (`data/design/units.py`).
"""

from collections.abc import Iterator

import numpy as np

from rarity_core.evaluation.curves import outline_rows
from rarity_core.evaluation.sweep import Floats, Rows, Sweep, money_of
from rarity_core.inference.intervals.settings import RESAMPLES
from rarity_core.interruption import report_step

MOST_BENDS = 4_000
_BATCH = 100


def bends(sweep: Sweep) -> Rows:
    """The curve's corners. Past MOST_BENDS, neighbouring stretches are pooled."""
    return sweep.corners if len(sweep.corners) <= MOST_BENDS else outline_rows(sweep, MOST_BENDS // 8)


class UnitCurves:
    """What each unit adds to a curve, at some rows of its sweep."""

    def __init__(self, sweep: Sweep, rows: Rows) -> None:
        from scipy.sparse import csr_array

        scores = sweep.design
        assert scores
        self.units = scores.units.bootstrap
        places = (sweep.rows_of(scores.values, rows), self.units.of_rows)
        values = [scores.units.mass * scores.labels, scores.units.mass * ~scores.labels]
        if scores.amounts is not None:
            values.append(money_of(scores) * scores.labels)
        self._steps = [csr_array((each, places), shape=(len(rows), self.units.count)) for each in values]

    def of(self, draws: Floats) -> list[Floats]:
        """A line for each line of `draws`: cumulative TP, FP and, with amounts, the amount caught."""
        return [(steps @ draws.T).T.cumsum(axis=1) for steps in self._steps]


def resampled_curves(sweep: Sweep, rows: Rows, seed: int, resamples: int = RESAMPLES) -> Iterator[list[Floats]]:
    """Batches of cumulative TP and FP at these rows of the sweep."""
    if sweep.has_design:
        curves = UnitCurves(sweep, rows)
        for draws in curves.units.batches(seed, resamples):
            tp, fp, *_ = curves.of(draws)
            has_both = (tp[:, -1] > 0) & (fp[:, -1] > 0)
            yield [tp[has_both], fp[has_both]]
        return
    rng = np.random.default_rng(seed)
    steps = [np.diff(counts[rows], prepend=0) for counts in (sweep.tp, sweep.fp)]
    for done in range(0, resamples, _BATCH):
        report_step(f"Bootstrap: {done:,} of {resamples:,} resamples")
        batch = []
        for step in steps:
            filled = np.flatnonzero(step)
            drawn = np.zeros((_BATCH, len(rows)))
            drawn[:, filled] = rng.multinomial(int(step.sum()), step[filled] / step.sum(), _BATCH)
            batch.append(drawn.cumsum(axis=1, out=drawn))
        yield batch
