"""Parts of the data: subgroups at one threshold, and each class of several."""

import math
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from rarity_core.data.columns import words
from rarity_core.data.labels import classes_of
from rarity_core.data.scores import ScoredTable, Scores, counts_of
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.sweep import Counts, Sweep, sweep_of
from rarity_core.inference.delong import auc_estimate
from rarity_core.inference.estimate import Estimate
from rarity_core.inference.intervals import Intervals, table_estimates
from rarity_core.messages import InputError, listed, quoted

MAX_GROUPS = 30


@dataclass(frozen=True)
class Subgroup:
    name: str
    counts: Counts
    estimates: dict[str, Estimate]


def subgroups(
    data: ScoredTable, scores: Scores, threshold: float | None, column: str, intervals: Intervals
) -> list[Subgroup]:
    """Each group at the shared threshold, and at its own prevalence."""
    if (distinct := data.table.column(column).nunique()) > MAX_GROUPS:
        raise InputError(f"{quoted(column)} has {distinct:,} values. Choose a column with at most {MAX_GROUPS} groups.")
    classes = classes_of(data.table, column)
    found = []
    for code, name in (*enumerate(classes.names), (-1, "(missing)")):
        part = scores.among(classes.codes == code)
        if len(part.values):
            sweep = sweep_of(part)
            counts = sweep.counts(sweep.row_at(threshold))
            auc = auc_estimate(sweep, intervals) if sweep.positives and sweep.negatives else Estimate(math.nan)
            estimates = table_estimates(counts, Assumptions(), intervals)
            found.append(Subgroup(name, counts, estimates | {"auc": auc}))
    return found


@dataclass(frozen=True, eq=False)
class Multiclass:
    rows: int
    sweeps: dict[str, Sweep]  # each class against the rest
    hand_till: float

    @property
    def macro(self) -> float:
        return float(np.mean([sweep.auc for sweep in self.sweeps.values()]))


def propose_class_columns(data: ScoredTable) -> dict[str, str | None]:
    """For each class, the shortest numeric heading that holds its name."""
    table = data.table
    numeric = [name for name in table.frame.columns if name != data.roles.label and table.looks_numeric(name)]
    proposed = {}
    for name in data.labels.classes.names:
        holding = [column for column in numeric if f" {words(name)} " in f" {words(column)} "]
        proposed[name] = min(holding, key=len, default=None)
    return proposed


def multiclass(data: ScoredTable, columns: dict[str, str]) -> Multiclass:
    """`columns` names each class's column of probabilities. Rows with a gap in any of them are left out."""
    classes = data.labels.classes
    counts = counts_of(data.table, data.roles.count)
    chosen = list(columns.values())
    if twice := {column for column in chosen if chosen.count(column) > 1}:
        raise InputError(f"{listed(twice)} is chosen for two classes. Each class needs its own column.")
    values = [data.table.numbers(columns[name]) for name in classes.names]
    kept = data.labels.known & ~np.isnan(values).any(axis=0)
    if counts is not None:
        kept &= counts > 0
    if absent := [name for code, name in enumerate(classes.names) if not (kept & (classes.codes == code)).any()]:
        raise InputError(f"No row of the class {listed(absent)} has a value in every column.")

    def sweep(code: int, rows: np.typing.NDArray[np.bool_]) -> Sweep:
        weights = None if counts is None else counts[rows]
        return sweep_of(Scores("", values[code][rows], classes.codes[rows] == code, counts=weights))

    pair_aucs = []
    for own, other in permutations(range(len(values)), 2):
        in_pair = kept & np.isin(classes.codes, (own, other))
        pair_aucs.append(sweep(own, in_pair).auc)
    return Multiclass(
        rows=int(kept.sum() if counts is None else counts[kept].sum()),
        sweeps={name: sweep(code, kept) for code, name in enumerate(classes.names)},
        hand_till=float(np.mean(pair_aucs)),
    )
