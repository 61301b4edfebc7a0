"""Intervals for average precision, the break-even point and the partial AUC.

Each is Wilson's interval, at the sample size that gives the figure's own variance. All three hang on the few negatives
that score highest, which a small study often lacks. Its variance cannot show that, so the lower bound also allows for
the fall that a negative or two at the top would cause. In a large study that adds next to nothing.
"""

import math
from collections.abc import Callable

import numpy as np

from rarity_core.evaluation import areas
from rarity_core.evaluation.sweep import Floats, Sweep
from rarity_core.inference.intervals import influence
from rarity_core.inference.intervals.curve import bends
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.score_intervals import class_sizes, scale_of, wilson_bounds
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.tests.readers import by_reader, partial_auc_figure

Figure = Callable[[Floats, Floats], Floats]  # of cumulative TP and FP
_CONTINUITY = 0.25  # of a case, for a figure that is a count: Wilson's lower bound is too high for a count of 1 or 2


class _Curve:
    """A sweep at its bends."""

    def __init__(self, sweep: Sweep, intervals: Intervals) -> None:
        rows = bends(sweep)
        self.sweep = sweep
        self.z = intervals.z
        self.tp = sweep.tp[rows]
        self.fp = sweep.fp[rows]
        self.units, self.places = influence.placed_units(sweep, rows)
        self.positives, self.negatives = class_sizes(sweep)

    def _fall(self, figure: Figure, unseen: float) -> float:
        """If that many more negatives came before every row."""
        worse = figure(np.append(0, self.tp), np.append(0, self.fp + unseen * self.fp[-1] / self.negatives))
        return float(figure(self.tp, self.fp) - worse)

    def estimate(
        self, figure: Figure, influences: influence.Influence, unseen: float, continuity: float = 0
    ) -> Estimate:
        corners = self.sweep.corners
        value = min(float(figure(self.sweep.tp[corners], self.sweep.fp[corners])), 1.0)
        if min(self.units.in_classes) < 2:
            return Estimate(value)
        variance = float(self.units.covariance(influences.by_place[self.places, None])[0, 0])
        scale = scale_of(value, variance, self.positives, min(self.positives, self.negatives))
        size = self.positives / scale
        low = wilson_bounds(max(value - continuity / size, 0), size, self.z)[0]
        high = wilson_bounds(value, size, self.z)[1]
        return Estimate(value, max(value - math.hypot(value - low, self._fall(figure, unseen)), 0.0), high)


def _mapped(estimate: Estimate, change: Callable[[float], float]) -> Estimate:
    return Estimate(change(estimate.value), change(estimate.low), change(estimate.high))


def _of_readers(
    sweep: Sweep, prevalence: float | None, max_fpr: float | None, intervals: Intervals
) -> dict[str, Estimate]:
    """The partial AUC is the mean over readers. The other two are of the pooled readings, and have no interval."""
    assert sweep.design
    found = {
        "average_precision": Estimate(sweep.average_precision(prevalence)),
        "break_even": Estimate(sweep.break_even(prevalence)),
    }
    if max_fpr:
        area = by_reader(sweep.design, partial_auc_figure(max_fpr)).estimate(intervals, (0, max_fpr))
        found["partial_auc"] = area
        found["partial_auc_standardised"] = _mapped(area, lambda each: areas.standardised(each, max_fpr))
    return found


def curve_estimates(
    sweep: Sweep, prevalence: float | None, max_fpr: float | None, intervals: Intervals
) -> dict[str, Estimate]:
    """The partial AUC only with `max_fpr`. Unless a prevalence is assumed, the observed one is uncertain too."""
    if sweep.of_readers:
        return _of_readers(sweep, prevalence, max_fpr, intervals)
    curve = _Curve(sweep, intervals)
    tp, fp = curve.tp, curve.fp
    weight = sweep.negative_weight(prevalence)
    on_precision = influence.on_average_precision(tp, fp, weight)
    on_break_even = influence.on_break_even(tp, fp, weight, window=min(1, 2 / math.sqrt(curve.positives)))
    if prevalence is not None:
        on_precision = on_precision.within_classes(tp, fp)
        on_break_even = on_break_even.within_classes(tp, fp)
    unseen = intervals.z**2 / 2  # as many as Wilson's interval adds to a count
    found = {
        # Every positive feels a negative at the top here, and the coverage benchmark finds fewer to be enough.
        "average_precision": curve.estimate(
            lambda tp, fp: areas.average_precision(tp, fp, weight), on_precision, unseen * 2 / 3
        ),
        "break_even": curve.estimate(
            lambda tp, fp: areas.break_even(tp, fp, weight), on_break_even, unseen, _CONTINUITY
        ),
    }
    if max_fpr:
        on_area = influence.on_mean_sensitivity(tp, fp, max_fpr)
        height = curve.estimate(lambda tp, fp: areas.partial_auc(tp, fp, max_fpr) / max_fpr, on_area, unseen)
        found["partial_auc"] = _mapped(height, lambda mean: mean * max_fpr)
        found["partial_auc_standardised"] = _mapped(height, lambda mean: areas.standardised(mean * max_fpr, max_fpr))
    return found
