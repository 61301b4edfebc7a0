"""The two classes' scores as histograms, on an axis that keeps them readable."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from rarity_core.evaluation.sweep import Floats, Rows, Sweep

BINS = 36
MARGIN = 0.03  # each end of the axis is kept for infinite scores and for "flag nothing"
_TICK_GAP = 0.04  # between two ticks, besides the room for their labels
_HUGE = 1e300  # differences of larger scores overflow
_WORTH_BENDING = 1.6  # a bent axis must put this many times more bins to use than a straight one

Bend = Callable[[Floats], Floats]


def _tick_text(value: float) -> str:
    """Powers of ten are written as on the ROC curve's axis: 10⁻⁵, 3×10⁻⁵."""
    digits, _, power = f"{value + 0.0:,.12g}".partition("e")
    if not power:
        return digits
    raised = str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    if digits in ("1", "-1"):
        return f"{digits}0{raised}"
    return f"{digits}×10{raised}"


@dataclass(frozen=True, eq=False)
class Axis:
    """Maps scores to positions from 0 to 1, keeping their order."""

    scale: str
    bend: Bend
    low: float
    high: float
    words: Mapping[float, str] = field(default_factory=dict)
    has_only_words: bool = False

    def position(self, scores: Floats) -> Floats:
        start, end = self.bend(np.array([self.low, self.high]))
        inside = (self.bend(scores.clip(self.low, self.high)) - start) / (end - start) if end > start else 0.5
        at_an_end = 0.5 + np.sign(scores) * (0.5 - MARGIN / 3)
        return np.where(np.isinf(scores), at_an_end, MARGIN + inside * (1 - 2 * MARGIN))

    def ticks(self) -> list[tuple[float, str]]:
        """Round scores with their positions, far enough apart to be read."""
        wanted = (*self.words, *(() if self.has_only_words else self._round_scores()))
        values = [value for value in wanted if self.low <= value <= self.high or math.isinf(value)]
        ticks: list[tuple[float, str]] = []
        for value, at in zip(values, self.position(np.array(values, dtype=float)).tolist(), strict=True):
            if any(abs(at - other) <= _TICK_GAP for other, _ in ticks):
                continue  # as most of the many powers of ten are
            label = self.words[value] if value in self.words else _tick_text(value)
            if all(abs(at - other) > _TICK_GAP + 0.011 * (len(label) + len(text)) for other, text in ticks):
                ticks.append((at, label))
        return sorted(ticks)

    def _round_scores(self) -> list[float]:
        """Roundest first."""
        if self.high == self.low:
            return [self.low]
        top = math.ceil(math.log10(max(abs(self.low), abs(self.high))))
        if self.scale == "log-odds":
            scores = [0.5]
            for power in range(1, 10):
                scores += [10.0**-power, 1 - 10.0**-power]
            return scores
        if self.scale != "linear":
            powers = [10.0**power for power in range(top, max(top - 300, -300), -1)]
            return [0.0, *(factor * power for factor in (1, -1, 3, -3) for power in powers)]
        unit = 10.0 ** math.floor(math.log10((self.high - self.low) / 6))
        step = next(unit * factor for factor in (1, 2, 5, 10) if (self.high - self.low) / (unit * factor) <= 6.5)
        return [step * index for index in range(math.floor(self.low / step), math.ceil(self.high / step) + 1)]


@dataclass(frozen=True, eq=False)
class Distribution:
    """Bars in the order in which they get flagged. Together they hold every row, infinite scores too."""

    axis: Axis
    left: Floats
    right: Floats
    positives: Floats
    negatives: Floats


def _logit(scores: Floats, floor: float) -> Floats:
    return np.log(scores + floor) - np.log(1 - scores + floor)


def _asinh(scores: Floats, unit: float) -> Floats:
    return np.arcsinh((scores / unit).clip(-_HUGE, _HUGE))


def _axis(sweep: Sweep) -> Axis:
    ends = np.concatenate((sweep.thresholds[1:3], sweep.thresholds[-2:]))
    ends = ends[np.isfinite(ends)].clip(-_HUGE, _HUGE)
    low = float(ends.min()) if len(ends) else 0.0
    high = float(ends.max()) if len(ends) else 0.0
    least = low
    if 0 <= low < 0.05 and 0.95 < high <= 1:  # probabilities
        low = 0.0
        high = 1.0
    straight = Axis("linear", np.asarray, low, high)
    if len(sweep) <= 12 or sweep.scale.is_ordinal:
        return straight
    # Each class gives as many quantiles, so that a rare one has an equal say.
    shares = (np.arange(300) + 0.5) / 300
    quantile_rows = [np.searchsorted(counts, shares * counts[-1]) for counts in (sweep.tp, sweep.fp)]
    typical = sweep.thresholds[np.concatenate(quantile_rows)]
    sizes = np.abs(typical[np.isfinite(typical) & (typical != 0)])
    unit = float(np.quantile(sizes, 0.05)) if len(sizes) else 1.0
    bent = []
    if least > 0:
        bent.append(Axis("log", np.log, least, high))
    bent.append(Axis("log-like", partial(_asinh, unit=unit), low, high))
    if low >= 0 and high <= 1:
        bent.append(Axis("log-odds", partial(_logit, floor=min(unit, 1e-4)), low, high))

    def bins_in_use(axis: Axis) -> float:
        shares = np.histogram(axis.position(typical), BINS, (0, 1))[0] / len(typical)
        shares = shares[shares > 0]
        entropy = -np.sum(shares * np.log(shares))
        return float(np.exp(entropy))

    best = max(bent, key=lambda axis: bins_in_use(axis) * (1.3 if axis.scale == "log" else 1))
    return best if bins_in_use(best) > _WORTH_BENDING * bins_in_use(straight) else straight


def _scores_below(axis: Axis, rising: Floats, edges: Floats) -> Rows:
    """How many of these sorted scores lie left of each edge. A binary search needs the positions of only a few."""
    counts = np.zeros(len(edges), dtype=np.intp)
    for power in reversed(range(len(rising).bit_length())):
        tried = np.minimum(counts + 2**power, len(rising))
        counts = np.where(axis.position(rising[tried - 1]) < edges, tried, counts)
    return counts


def distribution_of(sweep: Sweep) -> Distribution:
    words = sweep.scale.words
    axis = replace(_axis(sweep), words=words, has_only_words=any(map(math.isfinite, words)))
    scores = sweep.thresholds[1:]
    if len(scores) <= 2 * BINS:
        at = axis.position(scores)
        closest = np.abs(np.diff(at)).min(initial=1)
        if closest >= 0.012:  # few distinct scores: one bar each
            half = min(closest * 0.45, MARGIN)
            return Distribution(
                axis, left=at - half, right=at + half, positives=np.diff(sweep.tp), negatives=np.diff(sweep.fp)
            )
    bins = BINS if len(scores) > 150 else BINS * 2 // 3
    edges = np.linspace(MARGIN, 1 - MARGIN, bins + 1)
    order = slice(None, None, 1 if sweep.lower else -1)
    below = np.concatenate(([0], _scores_below(axis, scores[order], edges[1:-1]), [len(scores)]))
    rows = below if sweep.lower else len(scores) - below[::-1]
    return Distribution(
        axis,
        left=edges[:-1][order],
        right=edges[1:][order],
        positives=np.diff(sweep.tp[rows]),
        negatives=np.diff(sweep.fp[rows]),
    )
