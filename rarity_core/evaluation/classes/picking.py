"""From the rows and what the user has said to the decision that acts."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from rarity_core.data.classes.rows import ClassRows
from rarity_core.data.design.units import Floats
from rarity_core.evaluation.classes.cases import cases_of
from rarity_core.evaluation.classes.choice import ClassChoice
from rarity_core.evaluation.classes.deciders import Decider, HighestScore, StageCutoffs
from rarity_core.evaluation.classes.stage_search import best_cutoffs, mass_by_value
from rarity_core.evaluation.classes.weight_search import best_level, best_weights, better_than_equal
from rarity_core.messages import InputError, listed


def acting(rows: ClassRows, choice: ClassChoice) -> ClassChoice:
    """Without what does not act on these rows, such as cut-offs that were set on another score."""
    if not rows.are_stages:
        choice = replace(choice, cutoffs=(), cutoffs_on=None)
        if choice.objective is None:
            return replace(choice, min_coverage=None)
        level = None if choice.picks_abstention else choice.abstain_below
        return replace(choice.with_objective(choice.objective), abstain_below=level)
    choice = replace(choice, weights=(), abstain_below=None, abstain_cost=None, min_coverage=None)
    fit = choice.cutoffs_on == (rows.columns[0], rows.design.lower) and len(choice.cutoffs) == len(rows.names) - 1
    return choice if fit and not choice.objective else choice.with_objective(choice.objective or "balanced_accuracy")


def picked(rows: ClassRows, choice: ClassChoice, counts: Floats | None = None) -> Decider:
    """What the objective picks: on all the cases, or on these `counts` of the lines of `cases_of`."""
    assert choice.objective
    cases = cases_of(rows)
    counts = cases.counts if counts is None else counts
    mass = counts * cases.weights
    costs = choice.cost_table(rows)
    if rows.are_stages:
        lower = rows.design.lower
        by_value = mass_by_value(cases.values[:, 0] * (-1 if lower else 1), cases.truth, mass, len(rows.names))
        return best_cutoffs(*by_value, choice.objective, costs, lower)
    sample, lines = rows.cache("thinned", None, cases.thinned)
    used = counts[lines] > 0
    weights = best_weights(
        sample.truth[used], sample.values[used], (counts[lines] * sample.weights)[used], choice, costs
    )
    if sample is not cases:
        weights = better_than_equal(cases.truth, cases.values, mass, choice, costs, weights)
    if not choice.picks_abstention:
        return HighestScore(weights, choice.abstain_below)
    used = counts > 0
    return HighestScore(weights, best_level(cases.truth[used], cases.values[used], mass[used], choice, costs, weights))


def check_cutoffs(cutoffs: tuple[float | None, ...], lower: bool) -> None:
    reached = [np.inf if cutoff is None else -cutoff if lower else cutoff for cutoff in cutoffs]
    if any(later < earlier for earlier, later in pairwise(reached)):
        order = "from high to low, since lower values mean" if lower else "from low to high, since higher values mean"
        raise InputError(f"Give the cut-offs {order} a later stage.")


def _decider(rows: ClassRows, choice: ClassChoice) -> Decider:
    if not rows.are_stages and (choice.objective or choice.weights) and rows.values.min() < 0:
        raise InputError(
            "A class's weight multiplies its score, so the scores must be from 0 up, as probabilities are. "
            "These have negative values. Give probabilities, or leave out the weights and the rule."
        )
    if choice.objective and rows.are_stages and not rows.sizes.all():
        empty = [name for name, size in zip(rows.names, rows.sizes, strict=True) if not size]
        raise InputError(f"No row with a score has the stage {listed(empty)}. Leave it out of the stages.")
    if choice.objective:
        return picked(rows, choice)
    if rows.are_stages:
        check_cutoffs(choice.cutoffs, rows.design.lower)
        return StageCutoffs(choice.cutoffs, rows.design.lower)
    weights = {rows.code_of(name): weight for name, weight in choice.weights}
    return HighestScore(tuple(weights.get(code, 1.0) for code in range(len(rows.names))), choice.abstain_below)


def decider_of(rows: ClassRows, choice: ClassChoice) -> Decider:
    choice = acting(rows, choice)
    return rows.cache("decider", choice, lambda: _decider(rows, choice), keep=6)
