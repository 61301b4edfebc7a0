"""A model that gives a probability for each of several classes."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from rarity_core.data.columns import words
from rarity_core.data.row_extras import group_codes
from rarity_core.data.scores import ScoredTable, Scores, counts_of
from rarity_core.evaluation.sweep import Sweep, sweep_of
from rarity_core.messages import InputError, listed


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
    if data.follow_up:
        raise InputError("With follow-up time, the label says how follow-up ended, so it has no classes to predict.")
    classes = data.labels.classes
    counts = data.table.numbers(data.roles.weight) if data.roles.weight else counts_of(data.table, data.roles.count)
    groups = group_codes(data.table, data.roles.group)[0] if data.roles.group else None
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
        mass = {"weights" if data.roles.weight else "counts": counts}
        return sweep_of(Scores("", values[code], classes.codes == code, groups=groups, **mass).part(rows))  # type: ignore[arg-type]

    pair_aucs = []
    for own, other in permutations(range(len(values)), 2):
        in_pair = kept & np.isin(classes.codes, (own, other))
        pair_aucs.append(sweep(own, in_pair).auc)
    return Multiclass(
        rows=int(kept.sum() if counts is None or data.roles.weight else counts[kept].sum()),
        sweeps={name: sweep(code, kept) for code, name in enumerate(classes.names)},
        hand_till=float(np.mean(pair_aucs)),
    )
