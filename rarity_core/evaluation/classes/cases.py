"""The rows in a form that a search and its cross-validation can use whatever their order in the file."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rarity_core.data.classes.rows import ClassRows, Codes
from rarity_core.data.design.units import Floats, sums_by

MOST_SCORES = 600_000  # rows times classes, in a search for weights
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Cases:
    """Rows that are alike in every way are one line. The lines are in an order that is as good as random."""

    truth: Codes
    values: Floats
    counts: Floats  # how many rows or counted cases each line stands for
    weights: Floats  # what each of those weighs
    groups: Codes | None

    @property
    def mass(self) -> Floats:
        return self.counts * self.weights

    def at(self, lines: Codes) -> "Cases":
        groups = None if self.groups is None else self.groups[lines]
        values = np.asfortranarray(self.values[lines])
        return Cases(self.truth[lines], values, self.counts[lines], self.weights[lines], groups)

    def thinned(self) -> tuple["Cases", Codes]:
        """A sample that is small enough to search, and its lines. Small classes stay whole, and none loses weight."""
        size = self.values.shape[1]
        most = MOST_SCORES // size
        if len(self.truth) <= most:
            return self, np.arange(len(self.truth))
        lines_in = np.bincount(self.truth, minlength=size)
        quota = most // size
        while np.minimum(lines_in, quota * 1.1).sum() <= most:
            quota = int(quota * 1.1)
        lines = np.concatenate([np.flatnonzero(self.truth == code)[:quota] for code in range(size)])
        sample = self.at(lines)
        whole, part = (sums_by(each.truth, each.mass, size)[sample.truth] for each in (self, sample))
        return replace(sample, weights=sample.weights * whole / part), lines


def _cases(rows: ClassRows) -> Cases:
    units = rows.units
    ones = np.ones(len(rows.truth))
    weights = ones if units.weights is None else units.weights
    keys = np.zeros(len(ones), dtype=np.uint64)
    sign = -1 if rows.design.lower else 1
    traits = [rows.truth, weights, *([] if units.groups is None else [units.groups])]
    for trait in (*traits, *(sign * column + 0.0 for column in rows.values.T)):
        keys = pd.util.hash_array(keys * _MIXER + pd.util.hash_array(np.ascontiguousarray(trait)))
    _, firsts, lines = np.unique(keys, return_index=True, return_inverse=True)
    each_row = Cases(rows.truth, rows.values, ones, weights, units.groups)
    return replace(each_row.at(firsts), counts=sums_by(lines, units.counts))


def cases_of(rows: ClassRows) -> Cases:
    return rows.cache("cases", None, lambda: _cases(rows))
