"""The browser's messages about the table of classes, as changes to the decision."""

from dataclasses import replace
from typing import Any

import numpy as np

from rarity_core.data.classes.rows import ClassRows
from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.classes.choice import ClassChoice
from rarity_core.evaluation.classes.deciders import HighestScore, StageCutoffs
from rarity_core.evaluation.classes.picking import acting, decider_of
from rarity_core.live.classes.payload import payload
from rarity_core.live.study_view import Message, StudyView
from rarity_core.project.decision import Decision


def _number(value: Any) -> float | None:
    return None if value is None else float(value)


def _with_costs(choice: ClassChoice, rows: ClassRows, view: dict[str, Any]) -> ClassChoice:
    table = np.array(view["costs"], dtype=float)
    if not np.array_equal(table, choice.cost_table(rows)):
        unusual = np.argwhere(table != ClassChoice().cost_table(rows))
        costs = tuple((rows.names[true], rows.names[given], float(table[true, given])) for true, given in unusual)
        choice = replace(choice, costs=costs)
    return replace(choice, abstain_cost=_number(view["abstain_cost"]), min_coverage=_number(view["min_coverage"]))


def _with_view(before: ClassChoice, rows: ClassRows, view: dict[str, Any]) -> ClassChoice:
    """Weights and cut-offs that have not moved keep their origin, such as having been fixed beforehand."""
    choice = _with_costs(before, rows, view)
    acts = acting(rows, before)
    decider = decider_of(rows, before)
    if view["objective"]:
        if view["objective"] != acts.objective:
            choice = choice.with_objective(view["objective"])
        if rows.are_stages or choice.picks_abstention:
            return choice
        # A level that a rule picked goes with the limit or the cost that it was picked by.
        return replace(choice, abstain_below=None if acts.picks_abstention else _number(view["abstain_below"]))
    if rows.are_stages:
        cutoffs = tuple(map(_number, view["cutoffs"]))
        if acts.objective or StageCutoffs(cutoffs, rows.design.lower) != decider:
            return choice.with_cutoffs(rows, cutoffs, chosen_here=True)
        return choice
    assert isinstance(decider, HighestScore)
    weights = tuple(map(float, view["weights"]))
    level = _number(view["abstain_below"])
    is_level_alone = level != decider.abstain_below and not decider.has_weights
    chosen_here = before.chosen_here or bool(acts.objective) or weights != decider.weights or is_level_alone
    return choice.with_weights(rows, weights, level, chosen_here)


def with_message(decision: Decision, analysis: Analysis, message: Message) -> Decision:
    rows = analysis.classes
    assert rows
    view = message["view"]
    decision = replace(decision, classes=_with_view(decision.classes, rows, view))
    if rows.are_stages:
        return decision
    column = rows.columns[view["in_view"]]
    is_as_opened = decision.active not in rows.columns and column == analysis.rankings[0].column
    return decision if is_as_opened else replace(decision, active=column)


CLASSES = StudyView(
    module="classes/classes.js",
    suits=lambda analysis: analysis.classes is not None,
    payload=payload,
    with_message=with_message,
    request=lambda request, decision, _: replace(request, classes=decision.classes),
    invitation="Drag a slider or the chart. For this the file holds the counts at each stop. It lists no rows, but a "
    "count of 1 is a single case.",
)
