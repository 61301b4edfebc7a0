"""What to expect in new cases of weights or cut-offs that were picked on these, by cross-validation."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.classes.rows import ClassRows
from rarity_core.data.design.units import Floats
from rarity_core.evaluation.classes.cases import Cases, cases_of
from rarity_core.evaluation.classes.choice import ClassChoice
from rarity_core.evaluation.classes.picking import decider_of, picked
from rarity_core.evaluation.classes.table import table_of
from rarity_core.inference.classes.estimates import Decided
from rarity_core.interruption import report_step

FOLDS = 5
_MOST_REPEATS = 10
_SCORES_IN_REPEATS = {False: 10_000, True: 100_000}  # for weights, and for stages


def repeats_for(rows: ClassRows) -> int:
    """Small data get several, which steadies the result."""
    size = len(cases_of(rows).truth) * len(rows.names)
    return int(np.clip(_SCORES_IN_REPEATS[rows.are_stages] // size, 1, _MOST_REPEATS))


def _held_out(cases: Cases, rng: np.random.Generator) -> NDArray[np.int64]:
    """How many of each line's cases each fold holds. A group is in one fold."""
    counts = cases.counts.astype(np.int64)
    if cases.groups is None:
        return rng.multinomial(counts, np.full(FOLDS, 1 / FOLDS)).T
    groups, of_lines = np.unique(cases.groups, return_inverse=True)
    return counts * ((rng.permutation(len(groups)) % FOLDS)[of_lines] == np.arange(FOLDS)[:, None])


def _cross_validated(rows: ClassRows, choice: ClassChoice, seed: int) -> Floats | None:
    cases = cases_of(rows)
    size = len(rows.names)
    rng = np.random.default_rng(seed)
    repeats = repeats_for(rows)
    table = np.zeros((size, size + 1))
    for repeat in range(repeats):
        for fold, held in enumerate(_held_out(cases, rng), 1):
            report_step(f"Cross-validating the rule, fold {fold} of {FOLDS}")
            if (held == cases.counts).all():
                return None
            if len(lines := np.flatnonzero(held)):
                pick = partial(picked, rows, choice, cases.counts - held)
                # Each fold is kept, since a drag can interrupt this.
                decider = rows.cache("fold", (choice, seed, repeat, fold), pick, keep=FOLDS * _MOST_REPEATS)
                decided = decider.decide(cases.values[lines])
                table += table_of(cases.truth[lines], decided, (held * cases.weights)[lines], size)
    return table / repeats


def held_out_table(rows: ClassRows, choice: ClassChoice, seed: int) -> Floats | None:
    """Each case is decided by what the rule picks without its fold. None if there are too few units for folds."""
    return rows.cache("held out", (choice, seed), lambda: _cross_validated(rows, choice, seed), keep=6)


def is_cross_validated(rows: ClassRows, choice: ClassChoice, seed: int) -> bool:
    """Whether the slow part of the expected figures has been done, for this rule or this choice by hand."""
    return rows.cache.has("held out", (choice if choice.objective else stand_in(rows, choice), seed))


def stand_in(rows: ClassRows, choice: ClassChoice) -> ClassChoice:
    """The rule whose optimism is taken for that of a choice by hand."""
    objective = "cost" if choice.costs else "balanced_accuracy" if rows.are_stages else "macro_f1"
    return replace(choice.with_objective(objective), abstain_below=None, abstain_cost=None, min_coverage=None)


def figures_by_hand(found: Decided) -> dict[str, float] | None:
    """Each figure loses what it loses under the stand-in, and none gains."""
    rows = found.rows
    rule = stand_in(rows, found.choice)
    on_all_rows = decider_of(rows, rule)
    held_out = held_out_table(rows, rule, found.intervals.seed)
    if held_out is None:
        return None
    before = found.figures(replace(found, decided=on_all_rows.decide(rows.values)).table)
    after = found.figures(held_out)
    figures = found.figures(found.table)
    for key, value in figures.items():
        change = after[key] - before[key]
        figures[key] = value + max(change, 0) if key == "cost" else float(np.maximum(value + min(change, 0), 0))
    return figures
