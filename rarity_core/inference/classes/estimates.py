"""The figures of a table of several classes, with intervals that take the decision as fixed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rarity_core.data.classes.rows import ClassRows, Codes
from rarity_core.data.design.units import Floats, Mask, Units
from rarity_core.evaluation.classes.choice import ClassChoice
from rarity_core.evaluation.classes.deciders import ABSTAINED
from rarity_core.evaluation.classes.table import cells_of, class_figures, share, table_of, total_figures
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.sweep import Counts
from rarity_core.inference.classes.bounded import Bounded
from rarity_core.inference.intervals.cells import Cells
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.table import table_estimates

_METRICS = {"recall": "sensitivity", "precision": "ppv", "specificity": "specificity", "f1": "f1"}
_MACRO = {"balanced_accuracy": "recall", "macro_precision": "precision", "macro_f1": "f1"}
_RECALLS_PART = {"recall": 1, "precision": 0, "f1": 0.5}  # of the denominator


def _against_rest(table: Floats, code: int) -> Counts:
    decided = table[:, :-1]
    others = np.arange(len(table)) != code
    rest = decided[np.ix_(others, others)].sum()
    return Counts(decided[code, code], decided[others, code].sum(), decided[code, others].sum(), rest)


def _macro_slopes(table: Floats, figure: str) -> Floats:
    """How one more case in each cell of a decided class moves the mean of this figure."""
    decided = table[:, :-1]
    part = _RECALLS_PART[figure]
    values = class_figures(table)[figure]
    whole = part * decided.sum(axis=1) + (1 - part) * decided.sum(axis=0)
    scale = np.nan_to_num(share(np.ones(len(table)), whole * np.count_nonzero(whole)))
    loss = np.nan_to_num(values) * scale
    return np.asarray(np.diag(scale) - part * loss[:, None] - (1 - part) * loss[None, :])


@dataclass(frozen=True, eq=False)
class Decided:
    """The rows with their decisions. Its methods can give another table, such as a cross-validated one, intervals."""

    rows: ClassRows
    decided: Codes
    choice: ClassChoice
    intervals: Intervals

    @cached_property
    def table(self) -> Floats:
        return table_of(self.rows.truth, self.decided, self.rows.mass, len(self.rows.names))

    @cached_property
    def _is_decided(self) -> Mask:
        return np.asarray(self.decided != ABSTAINED)

    @cached_property
    def _decided_units(self) -> Units:
        return self.rows.units if self._is_decided.all() else self.rows.design.part(self._is_decided).units

    def figures(self, table: Floats) -> dict[str, float]:
        costs = self.choice.cost_table(self.rows) if self.choice.has_costs else None
        return total_figures(table, costs, self.choice.abstain_cost)

    def _proportion(self, value: float, is_counted: Mask, units: Units) -> Estimate:
        if not len(is_counted):
            return Estimate(value)
        cells = Cells(np.bincount(2 * ~is_counted, units.mass, 4).astype(float), units, 2 * ~is_counted)
        counts = Counts(*np.array([value, 0, 1 - value, 0]))
        return table_estimates(counts, Assumptions(), self.intervals, ("sensitivity",), cells)["sensitivity"]

    def _bounded(self, value: float, slopes: Floats, steps: Floats) -> Bounded:
        terms = slopes.ravel()[cells_of(self.rows.truth, self.decided, len(slopes))]
        return Bounded.of(self.rows, value, terms, steps * (self.table.sum(axis=1) > 0))

    def _macro(self, key: str, value: float) -> Estimate:
        slopes = _macro_slopes(self.table, _MACRO[key])
        wrong = (slopes.sum(axis=1) - np.diag(slopes)) / (len(slopes) - 1)
        observed = self._bounded(
            self.figures(self.table)[key], np.pad(slopes, ((0, 0), (0, 1))), np.diag(slopes) - wrong
        )
        if value != observed.value:  # a table in which one class takes every case hardly varies, but its choice does
            observed = replace(observed, size=min(observed.size, observed.even_size))
        return observed.estimate(self.intervals, value)

    def _cost(self, value: float) -> Estimate:
        """As a share of the highest cost."""
        counts_abstained = self.choice.abstain_cost is not None
        costs = np.pad(
            self.choice.cost_table(self.rows), ((0, 0), (0, 1)), constant_values=self.choice.abstain_cost or 0
        )
        highest = costs.max()
        observed = self.figures(self.table)["cost"]
        if not highest or np.isnan(observed):
            return Estimate(value)
        cases = self.table.sum() if counts_abstained else self.table[:, :-1].sum()
        slopes = (costs - observed) / highest / cases
        slopes[:, -1] *= counts_abstained
        steps = np.ptp(costs, axis=1) / highest / cases
        found = self._bounded(observed / highest, slopes, steps).estimate(self.intervals, value / highest)
        return Estimate(value, found.low * highest, found.high * highest)

    def totals(self, figures: dict[str, float]) -> dict[str, Estimate]:
        is_right = (self.decided == self.rows.truth)[self._is_decided]
        accuracy = self._proportion(figures["accuracy"], is_right, self._decided_units)
        found = {"accuracy": accuracy, **{key: self._macro(key, figures[key]) for key in _MACRO}, "micro_f1": accuracy}
        found["coverage"] = self._proportion(figures["coverage"], self._is_decided, self.rows.units)
        if "cost" in figures:
            found["cost"] = self._cost(figures["cost"])
        return found

    def of_class(self, code: int, table: Floats) -> dict[str, Estimate]:
        """Against the rest, by the same methods as at one threshold."""
        cells = Cells(np.array(_against_rest(self.table, code)))
        if not self.rows.units.are_plain and self._is_decided.any():
            of_rows = (2 * (self.decided != code) + (self.rows.truth != code))[self._is_decided]
            cells = Cells(cells.totals, self._decided_units, of_rows)
        values = {key: float(each[code]) for key, each in class_figures(table).items()}
        counts = _against_rest(table, code)
        keys = tuple(key for key in _METRICS.values() if key != "f1" or cells.totals[::2].any())
        found = table_estimates(counts, Assumptions(), self.intervals, keys, cells)
        estimates = {key: found.get(metric, Estimate(np.nan)) for key, metric in _METRICS.items()}
        return {key: each if each.is_defined else Estimate(values[key]) for key, each in estimates.items()}
