"""One score in each subgroup, under the decision in force, and how far the subgroups differ."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.labels import Classes, classes_of
from rarity_core.data.rows import require_one_value_each
from rarity_core.data.scores import ScoredTable, Scores
from rarity_core.data.segments import Cut, SegmentThresholds, segments_of
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.sweep import Counts, Sweep, sweep_of
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.table import cells_of, estimates_at
from rarity_core.inference.tests.delong import auc_estimate
from rarity_core.inference.tests.equality import ShareTest, equal_aucs, equal_shares
from rarity_core.inference.tests.gaps import SHARES, Gap, Rate, gap_of, rates_of
from rarity_core.messages import InputError, quoted

MAX_GROUPS = 30
MAX_CROSSINGS = 60
MISSING = "(missing)"
_KEYS = ("sensitivity", "specificity", "ppv", "npv", "fpr")


@dataclass(frozen=True, eq=False)
class Subgroup:
    name: str
    counts: Counts
    estimates: dict[str, Estimate]
    sweep: Sweep
    inside: NDArray[np.bool_]  # among the score's rows
    rates: dict[str, Rate]  # those that have a gap
    is_missing: bool = False  # it holds the rows without a value

    @property
    def has_both_classes(self) -> bool:
        return bool(self.sweep.positives and self.sweep.negatives)


@dataclass(frozen=True, eq=False)
class Subgroups:
    """`p` holds the test that the AUC, the sensitivity and the specificity are each the same in every subgroup."""

    score: str
    column: str  # or both, as in "sex × site"
    groups: tuple[Subgroup, ...]
    p: dict[str, float]
    share_tests: dict[str, ShareTest]  # which tests those of the sensitivity and of the specificity were
    gaps: dict[str, Gap]
    alone: tuple["Subgroups", ...] = ()  # each of two crossed columns by itself

    def compared(self, key: str) -> list[Subgroup]:
        """Those that the gap in this rate is among."""
        return [group for group in self.groups if not group.is_missing and group.rates[key].is_compared]

    def table(self) -> pd.DataFrame:
        """A row for each subgroup, with its counts and figures."""
        rows = [
            {cell: float(count) for cell, count in group.counts._asdict().items()}
            | {key: estimate.value for key, estimate in group.estimates.items()}
            for group in self.groups
        ]
        return pd.DataFrame(rows, pd.Index([group.name for group in self.groups], name=self.column))

    def to_dict(self) -> dict[str, Any]:
        groups = [
            {
                "name": group.name,
                "counts": {cell: float(count) for cell, count in group.counts._asdict().items()},
                **{key: estimate.to_dict() for key, estimate in group.estimates.items()},
            }
            for group in self.groups
        ]
        found = {
            "column": self.column,
            "groups": groups,
            "p": {key: json_number(p) for key, p in self.p.items()},
            "gaps": {key: gap.to_dict() for key, gap in self.gaps.items()},
        }
        return found | ({"alone": [each.to_dict() for each in self.alone]} if self.alone else {})


def _classes(data: ScoredTable, scores: Scores, column: str) -> Classes:
    """A segment column that is cut into bands has those as its subgroups."""
    table = data.table
    if table.real_name(column) == data.roles.label:
        raise InputError(
            f"{quoted(column)} is the label, so each of its subgroups holds one class. Choose another column."
        )
    require_one_value_each(table, column, "a column of subgroups")
    if scores.segments and scores.segments.bands and table.real_name(column) == scores.segments.column:
        bands = segments_of(table, scores.segments.column, scores.segments.bands)
        classes = Classes(bands.column, bands.names, bands.codes)
        distinct = len(bands.names)
    else:
        classes = None
        distinct = table.column(column).nunique()
    if distinct > MAX_GROUPS:
        raise InputError(f"{quoted(column)} has {distinct:,} values. Choose a column with at most {MAX_GROUPS} groups.")
    return replace(classes or classes_of(table, column), column=table.title(column))


def _crossed(first: Classes, second: Classes) -> Classes:
    """The pairs of values that occur. A row that lacks either value has none."""
    has_both = (first.codes >= 0) & (second.codes >= 0)
    width = len(second.names)
    pairs, places = np.unique(first.codes[has_both] * width + second.codes[has_both], return_inverse=True)
    if len(pairs) > MAX_CROSSINGS:
        raise InputError(
            f"{quoted(first.column)} and {quoted(second.column)} have {len(pairs):,} pairs of values, and the limit is "
            f"{MAX_CROSSINGS}. Cross columns with fewer values."
        )
    codes = np.full(len(has_both), -1, dtype=np.int16)
    codes[has_both] = places
    names = tuple(f"{first.names[pair // width]} × {second.names[pair % width]}" for pair in pairs)
    return Classes(f"{first.column} × {second.column}", names, codes)


def _subgroup(name: str, part: Scores, inside: NDArray[np.bool_], threshold: Cut, intervals: Intervals) -> Subgroup:
    sweep = sweep_of(part)
    if isinstance(threshold, SegmentThresholds):
        decided = sweep_of(part.decided(threshold))
        row = decided.row_at(1)
    else:
        decided, row = sweep, sweep.row_at(threshold)
    counts = decided.counts(row)
    rates = rates_of(counts, part.units, cells_of(part, threshold), intervals)
    auc = auc_estimate(sweep, intervals) if sweep.positives and sweep.negatives else Estimate(math.nan)
    estimates = {"auc": auc} | estimates_at(decided, row, Assumptions(), intervals, _KEYS)
    return Subgroup(name, counts, estimates | {"share_flagged": rates["share_flagged"].estimate}, sweep, inside, rates)


def _gaps(scores: Scores, named: list[Subgroup], threshold: Cut, level: float) -> dict[str, Gap]:
    places = np.full(len(scores.labels), -1)
    for place, group in enumerate(named):
        places[group.inside] = place
    cells = cells_of(scores, threshold)
    return {
        key: gap_of(key, {group.name: group.rates[key] for group in named}, scores.units, places, cells, level)
        for key in SHARES
    }


def _compared(scores: Scores, threshold: Cut, classes: Classes, intervals: Intervals) -> Subgroups:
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
                f"Nobody with {classes.column} = {quoted(name)} was followed up to the horizon, so that subgroup "
                "has no figures. Choose an earlier horizon, or leave it out with a filter.",
                "horizon",
                "where",
            )
        own_weights[inside] = part.units.mass
        groups.append(replace(_subgroup(name, part, inside, threshold, intervals), is_missing=code < 0))
    if scores.followed and scores.weights is not None:  # the tests take each subgroup's censoring weights as known
        scores = replace(scores, weights=own_weights, followed=None)
    named = [group for group in groups if not group.is_missing]
    p = {"auc": equal_aucs(scores, [(group.inside, group.sweep) for group in named])}
    tests = {}
    flagged = scores.flagged(threshold)
    for key, side in (("sensitivity", scores.labels), ("specificity", ~scores.labels)):
        rows = side & (codes >= 0)
        p[key], tests[key] = equal_shares(scores.part(rows).units, codes[rows], flagged[rows], intervals.seed)
    gaps = _gaps(scores, named, threshold, intervals.level)
    return Subgroups(scores.name, classes.column, tuple(groups), p, tests, gaps)


def subgroups_of(
    data: ScoredTable,
    scores: Scores,
    threshold: Cut,
    column: str,
    intervals: Intervals,
    crossed_with: str | None = None,
) -> Subgroups:
    """Each subgroup is at its own prevalence. Rows without a value are listed, and are in no test and no gap."""
    if scores.readers:
        raise InputError("Subgroups cannot be compared in a reader study. Filter the rows to analyse one.", "where")
    first = _classes(data, scores, column)
    if crossed_with is None or crossed_with == column:
        return _compared(scores, threshold, first, intervals)
    second = _classes(data, scores, crossed_with)
    found = _compared(scores, threshold, _crossed(first, second), intervals)
    return replace(found, alone=tuple(_compared(scores, threshold, each, intervals) for each in (first, second)))
