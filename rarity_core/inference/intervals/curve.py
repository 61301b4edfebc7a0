"""The stratified bootstrap of a curve.

Resampling rows only changes how many of each class fall between two bends of the curve. So one multinomial draw for
each class gives the same distribution, at a cost that follows the number of positives and not that of the rows.
With groups or weights, whole units are drawn instead (`data/design/units.py`).
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.design.bootstrap import Bootstrap
from rarity_core.data.design.units import sums_by
from rarity_core.data.scores import Scores
from rarity_core.evaluation.curves import outline_rows
from rarity_core.evaluation.sweep import Floats, Rows, Sweep, money_of
from rarity_core.inference.intervals.settings import RESAMPLES
from rarity_core.interruption import report_step

MOST_BENDS = 4_000
_BATCH = 100


def bends(sweep: Sweep) -> Rows:
    """The curve's corners. Past MOST_BENDS, neighbouring stretches are pooled."""
    return sweep.corners if len(sweep.corners) <= MOST_BENDS else outline_rows(sweep, MOST_BENDS // 8)


class _WeightedPools:
    """The weighted negatives of a large file, which cannot be drawn one by one.

    Each stretch of the curve gets a gamma variate, with the mean and the variance that its rows' weights give it.
    """

    def __init__(self, sweep: Sweep, rows: Rows, negatives: Scores) -> None:
        places = sweep.rows_of(negatives.values, rows)
        self._cases = sums_by(places, negatives.weights, len(rows))
        squares = sums_by(places, negatives.squares, len(rows))
        self._scales = np.divide(squares, self._cases, out=np.ones(len(rows)), where=squares > 0)
        self._rng = np.random.default_rng(0)

    def drawn(self, resamples: int) -> Floats:
        """Cumulative FP."""
        return self._rng.gamma(self._cases / self._scales, self._scales, (resamples, len(self._cases))).cumsum(axis=1)


class UnitCurves:
    """What each unit adds to a curve, at some rows of its sweep."""

    def __init__(self, sweep: Sweep, rows: Rows) -> None:
        from scipy.sparse import csr_array

        scores = sweep.design
        assert scores
        self.units = scores.units.bootstrap
        self._pools = None
        if scores.squares is not None:
            self._pools = _WeightedPools(sweep, rows, scores.part(~scores.labels))
            positives, negatives = scores.units.in_classes
            scores = scores.positives
            own = scores.units.bootstrap
            self.units = Bootstrap(own.of_rows, (own.sizes[0], 1), (int(positives), int(negatives)))
        places = sweep.rows_of(scores.values, rows)

        def steps(values: Floats, side: NDArray[np.bool_]) -> csr_array:
            cells = (places[side], self.units.of_rows[side])
            return csr_array((values[side], cells), shape=(len(rows), self.units.count))

        self._steps = [steps(scores.units.mass, scores.labels), steps(scores.units.mass, ~scores.labels)]
        if scores.amounts is not None:
            self._steps.append(steps(money_of(scores), scores.labels))

    def of(self, draws: Floats) -> list[Floats]:
        """A line for each line of `draws`: cumulative TP, FP and, with amounts, the amount caught."""
        curves = [(steps @ draws.T).T.cumsum(axis=1) for steps in self._steps]
        if self._pools:
            curves[1] = self._pools.drawn(len(draws)) * draws[:, -1:]
        return curves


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
