"""One score in each subgroup, at one threshold, and whether the subgroups differ."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.labels import classes_of
from rarity_core.data.scores import ScoredTable, Scores
from rarity_core.data.segments import Cut, SegmentThresholds
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.sweep import Counts, Sweep, sweep_of
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.table import estimates_at
from rarity_core.inference.tests.delong import auc_estimate
from rarity_core.inference.tests.equality import ShareTest, equal_aucs, equal_shares
from rarity_core.messages import InputError, quoted

MAX_GROUPS = 30
MISSING = "(missing)"
_KEYS = ("sensitivity", "specificity", "ppv", "npv", "fpr")


@dataclass(frozen=True, eq=False)
class Subgroup:
    name: str
    counts: Counts
    estimates: dict[str, Estimate]
    sweep: Sweep
    inside: NDArray[np.bool_]  # among the score's rows

    @property
    def has_both_classes(self) -> bool:
        return bool(self.sweep.positives and self.sweep.negatives)


@dataclass(frozen=True, eq=False)
class Subgroups:
    """`p` holds the test that the AUC, the sensitivity and the specificity are each the same in every subgroup."""

    score: str
    column: str
    groups: tuple[Subgroup, ...]
    p: dict[str, float]
    share_tests: dict[str, ShareTest]  # which tests those of the sensitivity and of the specificity were

    def to_dict(self) -> dict[str, Any]:
        groups = [
            {
                "name": group.name,
                "counts": {cell: float(count) for cell, count in group.counts._asdict().items()},
                **{key: estimate.to_dict() for key, estimate in group.estimates.items()},
            }
            for group in self.groups
        ]
        return {"column": self.column, "groups": groups, "p": {key: json_number(p) for key, p in self.p.items()}}


def subgroups_of(data: ScoredTable, scores: Scores, threshold: Cut, column: str, intervals: Intervals) -> Subgroups:
    if scores.readers:
        raise InputError("Subgroups cannot be compared in a reader study. Filter the rows to analyse one.", "where")
    """Each subgroup is at its own prevalence. Rows with a gap in the column are listed, and are not in the tests."""
    table = data.table
    if table.real_name(column) == data.roles.label:
        raise InputError(
            f"{quoted(column)} is the label, so each of its subgroups holds one class. Choose another column."
        )
    if (distinct := table.column(column).nunique()) > MAX_GROUPS:
        raise InputError(f"{quoted(column)} has {distinct:,} values. Choose a column with at most {MAX_GROUPS} groups.")
    classes = classes_of(table, column)
    codes = classes.codes[scores.rows]
    groups = []
    own_weights = scores.units.mass.copy()
    for code, name in (*enumerate(classes.names), (-1, MISSING)):
        inside = codes == code
        if not inside.any():
            continue
        part = scores.among(classes.codes == code)
        if part.followed and not part.followed.cohort.reaches_horizon:
            raise InputError(
                f"Nobody with {table.title(column)} = {quoted(name)} was followed up to the horizon, so that subgroup "
                "has no figures. Choose an earlier horizon, or leave it out with a filter.",
                "horizon",
                "where",
            )
        own_weights[inside] = part.units.mass
        sweep = sweep_of(part)
        if isinstance(threshold, SegmentThresholds):
            decided = sweep_of(part.decided(threshold))
            row = decided.row_at(1)
        else:
            decided, row = sweep, sweep.row_at(threshold)
        auc = auc_estimate(sweep, intervals) if sweep.positives and sweep.negatives else Estimate(math.nan)
        estimates = {"auc": auc} | estimates_at(decided, row, Assumptions(), intervals, _KEYS)
        groups.append(Subgroup(name, decided.counts(row), estimates, sweep, inside))
    if scores.followed and scores.weights is not None:  # the tests take each subgroup's censoring weights as known
        scores = replace(scores, weights=own_weights, followed=None)
    named = [(group.inside, group.sweep) for group in groups if group.name != MISSING]
    p = {"auc": equal_aucs(scores, named)}
    tests = {}
    flagged = scores.flagged(threshold)
    for key, side in (("sensitivity", scores.labels), ("specificity", ~scores.labels)):
        rows = side & (codes >= 0)
        p[key], tests[key] = equal_shares(scores.part(rows).units, codes[rows], flagged[rows], intervals.seed)
    return Subgroups(scores.name, table.title(column), tuple(groups), p, tests)
