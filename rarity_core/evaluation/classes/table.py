"""The table of true against decided classes, and the figures that follow from it.

A table has a row for each true class, a column for each decided class, and a last column for no decision.
"""

import math

import numpy as np

from rarity_core.data.classes.rows import ClassRows, Codes
from rarity_core.data.design.units import Floats, sums_by


def cells_of(truth: Codes, decided: Codes, size: int) -> Codes:
    """Each row's place in the flattened table."""
    return truth * (size + 1) + decided % (size + 1)


def table_of(truth: Codes, decided: Codes, mass: Floats, size: int) -> Floats:
    return sums_by(cells_of(truth, decided, size), mass, size * (size + 1)).reshape(size, size + 1)


def rows_in_cell(rows: ClassRows, decided: Codes, true: int, given: int) -> Codes:
    """Where the rows of one cell are in the user's table, with the highest score first."""
    inside = np.flatnonzero((rows.truth == true) & (decided == given))
    return rows.places[inside[np.argsort(-rows.highest[inside], kind="stable")]]


def share(part: Floats, whole: Floats) -> Floats:
    """NaN where the whole is 0."""
    return np.divide(part, whole, out=np.full(np.broadcast(part, whole).shape, np.nan), where=whole > 0)


def mean_of_defined(values: Floats) -> float:
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if len(defined) else math.nan


def class_figures(table: Floats) -> dict[str, Floats]:
    """Of each class against the rest, among the cases that were decided."""
    decided = table[:, :-1]
    right, true, given = np.diag(decided), decided.sum(axis=1), decided.sum(axis=0)
    others = decided.sum() - true
    return {
        "recall": share(right, true),
        "precision": share(right, given),
        "specificity": share(others - (given - right), others),
        "f1": share(2 * right, true + given),
    }


def total_figures(table: Floats, costs: Floats | None = None, abstain_cost: float | None = None) -> dict[str, float]:
    """Among the cases that were decided. A macro figure is the mean over the classes for which it is defined.

    The cost is for each decided case or, if abstaining has a cost, for each case.
    """
    decided = table[:, :-1]
    of_classes = class_figures(table)
    accuracy = float(share(np.trace(decided), decided.sum()))
    figures = {
        "accuracy": accuracy,
        "balanced_accuracy": mean_of_defined(of_classes["recall"]),
        "macro_precision": mean_of_defined(of_classes["precision"]),
        "macro_f1": mean_of_defined(of_classes["f1"]),
        "micro_f1": accuracy,
        "coverage": float(share(decided.sum(), table.sum())),
    }
    if costs is not None:
        total = (decided * costs).sum() + (abstain_cost or 0) * table[:, -1].sum()
        figures["cost"] = float(share(total, decided.sum() if abstain_cost is None else table.sum()))
    return figures
