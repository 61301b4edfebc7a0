"""What PNrule and RIPPER share: lists of rules, each learned on the rows that the earlier ones left."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rarity_core.estimators.shared.base import Mask, Matrix
from rarity_core.estimators.shared.conditions import Rule, coverage
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note


def first_match(rules: Sequence[Rule], x: Matrix) -> NDArray[np.intp]:
    """Each row's first rule, or the number of rules if it has none."""
    return np.vstack((coverage(rules, x), np.ones(len(x), dtype=bool))).argmax(axis=0)


def laplace_rate(cells: NDArray[np.intp], is_rare: Mask, size: int) -> Floats:
    rare_rows = np.bincount(cells[is_rare], minlength=size)
    all_rows = np.bincount(cells, minlength=size)
    return (rare_rows + 1) / (all_rows + 2)


def rule_list_notes(rules: Sequence[Rule], out_of_budget: bool, most: int) -> list[Note]:
    notes = []
    if out_of_budget:
        notes.append(Note("budget_reached", f"stopped at its limit of {most} rules"))
    if not rules:
        notes.append(Note("no_rules", "found no rule worth keeping and gave every row one score"))
    return notes
