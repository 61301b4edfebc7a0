"""The Mann-Whitney statistic of many markers at once. `values` has a line for each marker, with NaN for a gap."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarity_core.evaluation.sweep import Floats, Rows

_CELLS_AT_ONCE = 100_000  # they stay in the processor's cache


class Wins(NamedTuple):
    """For each cell, the pairs with the other class in which the positive case has the higher value."""

    of_cells: Floats  # for one case of the row; a tie counts half, and a gap has none
    positives: Floats  # for each marker, the cases that have a value
    negatives: Floats
    rank_squares: Floats  # for each marker, the sum of squares of its cases' centred mid-ranks


def blocks_of(values: Floats) -> Iterator[slice]:
    step = max(1, _CELLS_AT_ONCE // values.shape[1])
    return (slice(start, start + step) for start in range(0, len(values), step))


def _below(mass: Floats, starts: Rows, run_of_cell: Rows) -> Floats:
    """For sorted cells: the mass before each one's run of ties, and half of that in the run."""
    after = mass.cumsum(axis=1).ravel()
    before = after[starts] - mass.ravel()[starts]
    ends = np.append(starts[1:], mass.size) - 1
    return ((before + after[ends]) / 2)[run_of_cell].reshape(mass.shape)


def _wins_of_block(values: Floats, labels: NDArray[np.bool_], mass: Floats) -> Wins:
    order = values.argsort(axis=1)
    cells = order + np.arange(0, values.size, values.shape[1])[:, None]
    ordered = values.take(cells)
    present = ~np.isnan(ordered)
    is_first = np.ones(values.shape, dtype=bool)
    is_first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    runs = (np.flatnonzero(is_first), is_first.cumsum() - 1)
    of_positives = (mass * labels)[order] * present
    of_negatives = (mass * ~labels)[order] * present
    positives, negatives = of_positives.sum(axis=1), of_negatives.sum(axis=1)
    positives_below, negatives_below = _below(of_positives, *runs), _below(of_negatives, *runs)
    wins = np.empty(values.shape)
    wins.put(cells, np.where(labels[order], negatives_below, positives[:, None] - positives_below) * present)
    ranks = positives_below + negatives_below - (positives + negatives)[:, None] / 2
    return Wins(wins, positives, negatives, np.einsum("ij,ij,ij->i", of_positives + of_negatives, ranks, ranks))


def wins_of(values: Floats, labels: NDArray[np.bool_], mass: Floats) -> Wins:
    parts = [_wins_of_block(np.ascontiguousarray(values[block]), labels, mass) for block in blocks_of(values)]
    return Wins(*(np.concatenate(each) for each in zip(*parts, strict=True)))


def best_first(aucs: Floats, is_sparse: NDArray[np.bool_]) -> Rows:
    """By the AUC in the better direction. Sparse markers come last, since a few rows easily give an AUC of 1."""
    return np.lexsort((-np.nan_to_num(np.abs(aucs - 0.5), nan=-1).round(12), is_sparse))
