"""How much one more case would move a figure of the whole curve, from which its variance follows (the delta method).

Cases between two bends of the curve all have the same influence, so counts are enough unless there are groups or
weights. `tp`, `fp` and `weight` are as in `evaluation/areas.py`, for one curve.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.design.units import Units
from rarity_core.data.scores import Scores
from rarity_core.evaluation.sweep import Floats, Rows, Sweep


class Influence(NamedTuple):
    """That of a positive case, and of a negative one, in each stretch between two bends."""

    positives: Floats
    negatives: Floats

    @property
    def by_place(self) -> Floats:
        """Each stretch has its two side by side."""
        return np.column_stack((self.negatives, self.positives)).ravel()

    def within_classes(self, tp: Floats, fp: Floats) -> "Influence":
        """For a figure that does not depend on how common the classes are."""
        return Influence(
            self.positives - np.diff(tp) @ self.positives / tp[-1],
            self.negatives - np.diff(fp) @ self.negatives / fp[-1],
        )


def row_places(scores: Scores, sweep: Sweep, bends: Rows) -> NDArray[np.intp]:
    """Where each row's influence is in `by_place`."""
    places = sweep.rows_of_own(scores, bends)
    places -= 1
    places *= 2
    places += scores.labels
    return places


def placed_units(sweep: Sweep, bends: Rows) -> tuple[Units, NDArray[np.intp]]:
    """The units of a curve, and the place of each of their rows. Plain rows are merged into counts."""
    if sweep.design and sweep.has_design:
        return sweep.design.units, row_places(sweep.design, sweep, bends)
    counts = Influence(np.diff(sweep.tp[bends]), np.diff(sweep.fp[bends])).by_place
    places = np.flatnonzero(counts)
    return Units(places % 2 == 1, counts[places]), places


def share_before(limit: float, ends: Floats) -> Floats:
    """How much of each stretch lies before the limit."""
    lengths = np.diff(ends)
    whole = (ends[:-1] < limit).astype(float)
    return np.divide(limit - ends[:-1], lengths, out=whole, where=lengths > 0).clip(0, 1)


def on_mean_sensitivity(tp: Floats, fp: Floats, max_fpr: float) -> Influence:
    """Which is the partial AUC divided by `max_fpr`. A positive adds the area to its right; a negative takes that
    above it."""
    tpr = tp / tp[-1]
    fpr = fp / fp[-1]
    inside = share_before(max_fpr, fpr)
    highest = np.diff(tpr) @ inside
    to_the_right = inside * (max_fpr - fpr[:-1] - inside * np.diff(fpr) / 2)
    above = inside * (highest - tpr[:-1] - inside * np.diff(tpr) / 2)
    return Influence(to_the_right / (max_fpr * tp[-1]), -above / (max_fpr * fp[-1])).within_classes(tp, fp)


def on_average_precision(tp: Floats, fp: Floats, weight: float) -> Influence:
    """A case changes the precision at every positive that is ranked with it or after it."""
    steps = np.diff(tp) / tp[-1]
    flagged = tp[1:] + weight * fp[1:]
    precision = tp[1:] / flagged
    raised = (steps * (1 - precision) / flagged)[::-1].cumsum()[::-1]
    lowered = (steps * precision / flagged)[::-1].cumsum()[::-1]
    return Influence((precision - steps @ precision) / tp[-1] + raised, -weight * lowered)


def on_break_even(tp: Floats, fp: Floats, weight: float, window: float) -> Influence:
    """A flagged case pushes out another at the margin, which is positive as often as the cases near it are.

    Those lie within the `window` on each side, which is a share of the flagged cases.
    """
    flagged = tp + weight * fp
    before, caught, after = np.interp(tp[-1] * np.array([1 - window, 1, 1 + window]), flagged, tp) / tp[-1]
    marginal = (after - before) / (2 * window)
    inside = share_before(tp[-1], flagged)
    return Influence((inside * (1 - marginal) + marginal - caught) / tp[-1], -weight * inside * marginal / tp[-1])
