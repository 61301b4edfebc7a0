"""What was chosen on a project's own rows, as the fixed choices that decide alike in a test."""

import math
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from rarity_core.data.ratings import rating_at, threshold_on
from rarity_core.data.scores import Scores
from rarity_core.data.segments import SegmentThresholds
from rarity_core.data.table import Table
from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.evaluation.classes.choice import ClassChoice
from rarity_core.evaluation.classes.deciders import StageCutoffs
from rarity_core.evaluation.sweep import Floats
from rarity_core.frozen.freezing import by_segment
from rarity_core.frozen.mapping import FileMapping
from rarity_core.frozen.own_data import formula_of
from rarity_core.frozen.rounding import frozen_threshold, in_32_bits, threshold_among, threshold_for_all
from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.messages import InputError, quoted
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.score_result import ScoreResult


def _moved(table: Table, first: Scores, tested: Scores, chosen: float | None) -> float | None:
    """A threshold on ratings goes by its word, whatever number that has in the test. `table` holds `first`."""
    threshold = chosen
    if not tested.scale.computed:  # test rows have had their part in how many digits it needs
        threshold = frozen_threshold(formula_of(table, first.column), table, first, threshold)
        threshold = threshold_among(tested, table, first, threshold)
    threshold = threshold_on(tested.scale, threshold, rating_at(first.scale, threshold))
    if chosen is not None and math.isnan(threshold or 0):
        rule = f"{first.name} {'≤' if first.lower else '≥'} {first.scale.text(chosen)}"
        raise InputError(f"Its {quoted(tested.column)} has no value at which to apply {rule}.")
    return threshold


def thresholds_in_test(table: Table, first: Scores, tested: Scores, chosen: Floats) -> Floats:
    """What each of these thresholds of `first` would be in the test. Most stay as they are, or as they are shown."""
    moved = chosen.copy()
    if computed := first.scale.computed:
        if not tested.scale.computed:
            moved[:] = [computed.shortened(each) if math.isfinite(each) else each for each in chosen.tolist()]
        return moved
    differs = np.full(len(chosen), first.scale.is_ordinal or tested.scale.is_ordinal)
    for copies in in_32_bits(chosen):
        differs |= (copies != chosen) & np.isin(copies, tested.values)
    for place in np.flatnonzero(differs):
        moved[place] = _moved(table, first, tested, float(chosen[place]))
    return moved


def frozen_cutoff(table: Table, first: Ranking, score: ScoreResult, tested: Ranking, mapping: FileMapping) -> Cutoff:
    moved = partial(_moved, table, first.scores, tested.scores)
    if not isinstance(score.cut, SegmentThresholds):
        return Cutoff(moved(score.cut), "prespecified")
    segments = tested.scores.segments
    assert segments
    decision = by_segment(first.scores, score.cut).moved(moved).renamed(mapping.class_name)
    return Cutoff(None, "prespecified").at(replace(decision.cut_for(segments.names), column=segments.column))


def frozen_classes(result: Evaluation, tested: Analysis) -> ClassChoice:
    """The test's classes are in the same order, whatever it calls them."""
    own, rows = result.classes, tested.classes
    if not (own and rows):
        return ClassChoice()
    choice = ClassChoice(abstain_cost=own.choice.abstain_cost)
    if own.choice.has_costs:
        costs = own.choice.cost_table(own.rows_used).ravel().tolist()
        cells = zip(product(rows.names, repeat=2), costs, strict=True)
        choice = replace(choice, costs=tuple((true, decided, cost) for (true, decided), cost in cells))
    if isinstance(own.decider, StageCutoffs):
        moved = partial(_moved, result.analysis.data.table, own.rows_used.design, rows.design)
        return choice.with_cutoffs(rows, tuple(map(moved, own.decider.cutoffs)), chosen_here=False)
    level = threshold_for_all(rows.values, own.rows_used.values, own.decider.abstain_below)
    return choice.with_weights(rows, own.decider.weights, level, chosen_here=False)
