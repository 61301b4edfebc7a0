"""How well the scores order the classes, whatever is decided: Hand and Till's AUC, and the volume under the surface."""

from dataclasses import dataclass, replace
from math import factorial

import numpy as np

from rarity_core.data.classes.rows import ClassRows
from rarity_core.data.design.units import Floats, sums_by
from rarity_core.data.scores import Scores
from rarity_core.evaluation.classes.table import share
from rarity_core.evaluation.sweep import sweep_of
from rarity_core.inference.classes.bounded import Bounded
from rarity_core.inference.intervals.score_intervals import Auc
from rarity_core.inference.tests.delong import auc_of_sweep


@dataclass(frozen=True, eq=False)
class Areas:
    totals: dict[str, Bounded]
    of_classes: tuple[Auc | None, ...]  # each against the rest or, for a stage, against the one before it


def _terms(rows: ClassRows, slopes: Floats) -> Floats:
    """From a figure's slope in each row's share of its class, to that row's influence."""
    means = share(sums_by(rows.truth, rows.mass * slopes, len(rows.names)), rows.sizes)
    return (slopes - means[rows.truth]) / rows.sizes[rows.truth]


def _below(at_value: Floats) -> Floats:
    """The total under each value, with half of what ties with it."""
    return at_value.cumsum() - at_value / 2


def _of_class_scores(rows: ClassRows) -> Areas:
    """Hand and Till's AUC is the mean of the classes' AUCs against a rest in which each class weighs the same."""
    present = np.flatnonzero(rows.sizes)
    count = len(present)
    of_own_class = rows.mass / rows.sizes[rows.truth]
    values = {"auc": 0.0, "macro_auc": 0.0}
    slopes = np.zeros(len(rows.truth))
    macro_terms = np.zeros(len(rows.truth))
    of_classes: list[Auc | None] = [None] * len(rows.names)
    for code in present:
        places = np.unique(rows.values[:, code], return_inverse=True)[1]
        is_own = rows.truth == code
        beaten_by = 1 - _below(sums_by(places, of_own_class * is_own))[places]
        rest = rows.sizes.sum() - rows.sizes[code]
        for key, shares in (("auc", of_own_class / (count - 1)), ("macro_auc", rows.mass / rest)):
            beats = _below(sums_by(places, shares * ~is_own))[places]
            auc = float((of_own_class * is_own) @ beats)
            values[key] += auc / count
            if key == "auc":
                slopes += np.where(is_own, beats, beaten_by / (count - 1)) / count
            else:
                macro_terms += np.where(is_own, (beats - auc) / rows.sizes[code], (beaten_by - auc) / rest) / count
        of_classes[code] = auc_of_sweep(sweep_of(rows.against_rest(int(code))))
    steps = np.nan_to_num(share(np.full(len(rows.names), 0.5 / count), rows.sizes))
    terms = {"auc": _terms(rows, slopes), "macro_auc": macro_terms}
    return Areas({key: Bounded.of(rows, min(values[key], 1), terms[key], steps) for key in terms}, tuple(of_classes))


def _in_order_before(shares: Floats) -> list[Floats]:
    """Item k is the chance that cases of the first k stages are in order, and all under each value or the end.

    m cases that tie are in order once in m! times.
    """
    found = [np.ones(shares.shape[1] + 1)]
    for last in range(len(shares)):
        ending_here = np.zeros(shares.shape[1])
        tied = np.ones(shares.shape[1])
        for first in range(last, -1, -1):
            tied = tied * shares[first]
            ending_here += found[first][:-1] * tied / factorial(last - first + 1)
        found.append(np.append(0, ending_here.cumsum()))
    return found


def volume_and_slopes(shares: Floats) -> tuple[float, Floats]:
    """`shares` has a row for each stage, with the share of its cases at each value from low to high.

    At a value that a stage has, its slope is the volume that there would be if all its cases had that value.
    """
    size = len(shares)
    before = _in_order_before(shares)
    after = [each[-2::-1] for each in _in_order_before(shares[::-1, ::-1])]
    slopes = np.zeros(shares.shape)
    for stage in range(size):
        slopes[stage] = before[stage][:-1] * after[size - 1 - stage]
    tied = np.flatnonzero(np.count_nonzero(shares, axis=0) > 1)  # elsewhere no row meets another stage's
    for first in range(size):
        for last in range(first + 1, size):
            around = before[first][tied] * after[size - 1 - last][tied] / factorial(last - first + 1)
            for stage in range(first, last + 1):
                others = [each for each in range(first, last + 1) if each != stage]
                slopes[stage, tied] += around * shares[np.ix_(np.array(others), tied)].prod(axis=0)
    return float(before[size][-1]), slopes


def against_earlier(rows: ClassRows, stage: int) -> Scores:
    """The one score in this stage and the one before it, with this one as positive."""
    in_pair = (rows.truth == stage) | (rows.truth == stage - 1)
    return replace(rows.design, labels=rows.truth == stage).part(in_pair)


def _of_stages(rows: ClassRows) -> Areas:
    size = len(rows.names)
    neighbours: list[Auc | None] = [None] * size
    for stage in np.flatnonzero(rows.sizes[1:] * rows.sizes[:-1]) + 1:
        neighbours[stage] = auc_of_sweep(sweep_of(against_earlier(rows, int(stage))))
    if not rows.sizes.all():
        return Areas({"vus": Bounded(np.nan, 0)}, tuple(neighbours))
    values, places = np.unique(rows.values[:, 0] * (-1 if rows.design.lower else 1), return_inverse=True)
    shares = sums_by(rows.truth * len(values) + places, rows.mass / rows.sizes[rows.truth], size * len(values))
    volume, slopes = volume_and_slopes(shares.reshape(size, -1))
    terms = _terms(rows, slopes[rows.truth, places])
    steps = min(1, max(volume, 1 / factorial(size))) / 2 / rows.sizes
    return Areas({"vus": Bounded.of(rows, min(volume, 1), terms, steps)}, tuple(neighbours))


def areas_of(rows: ClassRows) -> Areas:
    return rows.cache("areas", None, lambda: _of_stages(rows) if rows.are_stages else _of_class_scores(rows))
