"""Exact counts at each stop of one control, while the others stay put. The browser gets these, and never a row."""

import math
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Decimal
from itertools import pairwise

import numpy as np

from rarity_core.data.classes.rows import ClassRows, Codes
from rarity_core.data.design.units import Floats, sums_by
from rarity_core.evaluation.classes.deciders import HighestScore, StageCutoffs

_FEWEST_STOPS = 31
_MOST_LEVELS = 1_000
_MOST_WEIGHTS = 241
_DECADES = 6  # a weight's slider reaches from a millionth to a million


@dataclass(frozen=True)
class Moves:
    """On reaching stop `s`, `counts[m, s]` cases go from the cell `sources[m]` to `targets[m]`.

    Cells are places in the flattened table. `at` is where each stop lies on its slider, from 0 to 1.
    """

    stops: list[float | None]
    at: Floats
    now: int
    sources: Codes
    targets: Codes
    counts: Floats


def _stops_within(budget: int, rows: ClassRows, most: int) -> int:
    """`budget` is about how many counts may be sent."""
    return int(np.clip(budget // len(rows.names) ** 2, _FEWEST_STOPS, most))


def _counted(cells: Codes, first_stops: Codes, mass: Floats, size: int, stops: int) -> tuple[Codes, Floats]:
    """The cells that any case leaves, and how many at each stop. Those who are gone at the first never move."""
    counts = sums_by(cells * (stops + 1) + first_stops, mass, size * (size + 1) * (stops + 1)).reshape(-1, stops + 1)
    counts[:, 0] = 0
    sources = np.flatnonzero(counts[:, :stops].any(axis=1))
    return sources, counts[sources, :stops]


def _leaders(rows: ClassRows, weights: tuple[float, ...]) -> tuple[Codes, Codes]:
    """Each row's class, and the one that it would get without that."""

    def find() -> tuple[Codes, Codes]:
        first, second = np.zeros((2, len(rows.truth)), dtype=np.intp)
        best, next_best = np.full((2, len(rows.truth)), -np.inf)
        for code, weight in enumerate(weights):
            weighted = rows.values[:, code] * weight
            second[weighted > next_best] = code
            leads = weighted > best
            second[leads] = first[leads]
            first[leads] = code
            np.maximum(next_best, np.minimum(best, weighted), out=next_best)
            np.maximum(best, weighted, out=best)
        return first, second

    return rows.cache("leaders", weights, find)


def _shortest_between(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low`, up to `high`."""
    exact = Decimal(repr(high))
    for digits in range(17):
        short = float(exact.quantize(Decimal(1).scaleb(exact.adjusted() - digits), ROUND_FLOOR))
        if short > low:
            return short
    return high


def spread_over(ordered: Floats, at: Floats, most: int) -> Floats:
    """All of these distinct values if they are few. Otherwise half are even in rank, and half even along `at`."""
    if len(ordered) <= most:
        return ordered
    by_rank = np.linspace(0, len(ordered) - 1, most // 2).astype(np.intp)
    by_place = np.searchsorted(at, np.linspace(at[0], at[-1], most // 2)).clip(max=len(ordered) - 1)
    return ordered[np.union1d(by_rank, by_place)]


def abstention_moves(rows: ClassRows, decider: HighestScore, budget: int) -> Moves:
    """The first stop is None, which never abstains."""
    size = len(rows.names)
    distinct = rows.cache("distinct highest", None, lambda: np.unique(rows.highest[np.isfinite(rows.highest)]))
    observed = spread_over(distinct, distinct, _stops_within(budget, rows, _MOST_LEVELS)).tolist()
    level = decider.abstain_below
    own = set() if level is None else {level}
    levels = sorted({_shortest_between(low, high) for low, high in pairwise(observed)} | own)
    stops = [None, *levels]
    cells = rows.truth * (size + 1) + _leaders(rows, decider.weights)[0]
    first_stops = np.searchsorted(np.array(levels, dtype=float), rows.highest, "right") + 1
    sources, counts = _counted(cells, first_stops, rows.mass, size, len(stops))
    low, high = (observed[0], observed[-1]) if len(observed) > 1 else (0, 1)
    at = np.clip((np.array([low, *levels]) - low) / (high - low), 0, 1)
    return Moves(stops, at, stops.index(level), sources, sources // (size + 1) * (size + 1) + size, counts)


def _first_wins(own: Floats, rival: Floats, wins_ties: np.ndarray, weights: Floats) -> Codes:
    """The first of the rising `weights` with which each row's own score beats its rival, or their number."""

    def wins(stops: Codes) -> np.ndarray:
        weighted = own * weights[stops.clip(0, len(weights) - 1)]
        return (weighted > rival) | ((weighted == rival) & wins_ties)

    with np.errstate(all="ignore"):
        first = np.searchsorted(weights, rival / own)
        first[(own == rival) & wins_ties & ((own == 0) | np.isinf(own))] = 0
        while True:  # the quotient is rounded, and the decision itself multiplies
            step = ((first < len(weights)) & ~wins(first)).astype(np.intp) - ((first > 0) & wins(first - 1))
            if not step.any():
                return first
            first += step


def weight_moves(rows: ClassRows, decider: HighestScore, code: int, budget: int) -> Moves:
    """Of one class's weight, for scores from 0 up. The slider gives most room to weights near 1, which is a stop."""
    size = len(rows.names)
    reach = math.asinh(_DECADES)
    even = 10 ** np.sinh(np.linspace(-reach, reach, _stops_within(budget, rows, _MOST_WEIGHTS)))
    stops = sorted({float(f"{weight:.2g}") for weight in even} | {1.0, decider.weights[code]})
    first, second = _leaders(rows, decider.weights)
    rivals = np.where(first == code, second, first)
    to_beat = rows.values[np.arange(len(rivals)), rivals] * np.array(decider.weights)[rivals]
    first_stops = _first_wins(rows.values[:, code] + 0.0, to_beat, code < rivals, np.array(stops))
    if decider.abstain_below is not None:
        first_stops[rows.highest < decider.abstain_below] = len(stops)
    sources, counts = _counted(rows.truth * (size + 1) + rivals, first_stops, rows.mass, size, len(stops))
    at = np.clip(0.5 + np.arcsinh(np.log10(stops)) / (2 * reach), 0, 1)
    targets = sources // (size + 1) * (size + 1) + code
    return Moves(list(stops), at, stops.index(decider.weights[code]), sources, targets, counts)


def stage_counts(rows: ClassRows, decider: StageCutoffs, observed: Floats) -> tuple[Floats, Floats]:
    """The stops in the order of the stages, and each stage's cases from each stop up to the next.

    `observed` are some of the scores. The first score of all, and the present cut-offs, become stops too.
    """
    sign = -1 if decider.lower else 1
    keys = sign * rows.values[:, 0]
    present = [sign * cutoff for cutoff in decider.cutoffs if cutoff is not None]
    stops = np.unique([*(sign * observed), *present, keys.min()])
    reached = np.searchsorted(stops, keys, "right") - 1
    counts = sums_by(rows.truth * len(stops) + reached, rows.mass, len(rows.names) * len(stops))
    return sign * stops + 0.0, counts.reshape(len(rows.names), -1)
