"""What a user has said about a decision among several classes. It is a part of the project, and so of its file."""

import math
from dataclasses import dataclass, replace

import numpy as np

from rarity_core.data.classes.rows import ClassRows
from rarity_core.data.design.units import Floats
from rarity_core.messages import InputError, quoted

OBJECTIVES = {
    "macro_f1": "the highest macro F1",
    "balanced_accuracy": "the highest balanced accuracy",
    "accuracy": "the highest accuracy",
    "cost": "the lowest cost",
}
ANY = "*"  # in a table of costs, every other class
LARGEST = 1e12  # weight or cost


@dataclass(frozen=True)
class ClassChoice:
    """An `objective` picks the weights or the cut-offs. Stages with neither follow balanced accuracy."""

    objective: str | None = None
    weights: tuple[tuple[str, float], ...] = ()  # by class; any other has 1
    abstain_below: float | None = None
    costs: tuple[
        tuple[str, str, float], ...
    ] = ()  # the true class, the decided one, and the cost; any other error is 1
    abstain_cost: float | None = None  # with this or the next, the objective picks `abstain_below` too
    min_coverage: float | None = None
    cutoffs: tuple[float | None, ...] = ()  # where each stage after the first begins; None for one that never does
    cutoffs_on: tuple[str, bool] | None = None  # their score, and whether its lower values were the later stages
    chosen_here: bool = False  # the weights or cut-offs were set by looking at these rows

    def __post_init__(self) -> None:
        if self.objective is not None and self.objective not in OBJECTIVES:
            text = f"Among several classes a rule is for {', '.join(OBJECTIVES)}, not {quoted(self.objective)}."
            raise InputError(text, {"class_rule": "macro_f1"})
        for name, weight in self.weights:
            if not 1 / LARGEST <= weight <= LARGEST:
                raise InputError(f"The weight of {quoted(name)} must be from 1e-12 to 1e12, not {weight:g}.")
        if not all(0 <= cost <= LARGEST for cost in (*(each[2] for each in self.costs), self.abstain_cost or 0)):
            raise InputError("A cost must be from 0 to 1e12.")
        if self.abstain_below is not None and not math.isfinite(self.abstain_below):
            raise InputError("The score below which to abstain must be a finite number.", {"abstain_below": 0.6})
        if self.min_coverage is not None and not 0 < self.min_coverage <= 1:
            raise InputError("The coverage is a share above 0, up to 1 (80% is 0.8).", {"min_coverage": 0.8})
        if any(cutoff is not None and math.isnan(cutoff) for cutoff in self.cutoffs):
            raise InputError("A cut-off must be a number.")

    @property
    def has_costs(self) -> bool:
        return bool(self.costs) or self.abstain_cost is not None or self.objective == "cost"

    @property
    def picks_abstention(self) -> bool:
        has_cost = self.objective == "cost" and self.abstain_cost is not None
        return self.objective is not None and (has_cost or self.min_coverage is not None)

    def cost_table(self, rows: ClassRows) -> Floats:
        """A row for each true class. A cost for one pair of classes holds over one for any class."""
        table = 1 - np.eye(len(rows.names))
        for true, decided, cost in sorted(self.costs, key=lambda each: (ANY not in each, each[0] != ANY)):
            cells = np.zeros(table.shape, dtype=bool)
            cells[tuple(slice(None) if name == ANY else rows.code_of(name) for name in (true, decided))] = True
            if ANY in (true, decided):
                np.fill_diagonal(cells, False)
            table[cells] = cost
        return table

    def with_cutoffs(self, rows: ClassRows, cutoffs: tuple[float | None, ...], chosen_here: bool) -> "ClassChoice":
        """Set by hand, so that no rule acts."""
        on = (rows.columns[0], rows.design.lower)
        return replace(self, objective=None, cutoffs=cutoffs, cutoffs_on=on, chosen_here=chosen_here)

    def with_weights(
        self, rows: ClassRows, weights: tuple[float, ...], abstain_below: float | None, chosen_here: bool
    ) -> "ClassChoice":
        """The same, with a weight for each class."""
        named = tuple((name, weight) for name, weight in zip(rows.names, weights, strict=True) if weight != 1)
        return replace(self, objective=None, weights=named, abstain_below=abstain_below, chosen_here=chosen_here)

    def with_objective(self, objective: str) -> "ClassChoice":
        return replace(self, objective=objective, weights=(), cutoffs=(), cutoffs_on=None, chosen_here=False)
