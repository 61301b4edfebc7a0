"""A rule's scores and decisions for the rows of a table, which need no label."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rarity_core.data.conditions import Condition
from rarity_core.data.row_extras import group_codes
from rarity_core.data.table import Table
from rarity_core.data.time.dates import times_of
from rarity_core.frozen.decisions import BySegment, EachLabel
from rarity_core.frozen.mapping import require_columns
from rarity_core.frozen.reading import Floats, Mask
from rarity_core.frozen.rule import DecisionRule
from rarity_core.frozen.scores import Rated
from rarity_core.messages import InputError, Note, counted, joined, quoted


@dataclass(frozen=True, eq=False)
class Applied:
    """One value for each row of the table. NaN stands for no score, and for no decision."""

    values: Floats  # with a column for each score that the decision reads
    decided: Floats  # 1 or 0, or the place of the class among the decision's `answers`
    is_covered: Mask  # whether the row meets the rule's filter
    notes: tuple[Note, ...]
    strangers: Counter[str | None] = field(default_factory=Counter)  # as in `BySegment`

    @property
    def scores(self) -> Floats:
        """The one score, or the highest of the classes' scores."""
        return self.values.max(axis=1)


def meeting(conditions: tuple[Condition, ...], table: Table) -> Mask:
    """The rows that meet them all."""
    meets = np.ones(len(table.frame), dtype=bool)
    for condition in conditions:
        meets &= condition.holds(table, allows_absent=True)[0]
    return meets


def filter_text(rule: DecisionRule) -> str:
    return joined([quoted(condition.typed) for condition in rule.where])


def outside_filter_refusal(rule: DecisionRule, file: str) -> InputError:
    return InputError(
        f"The rule is only for rows with {filter_text(rule)}, and {quoted(file)} has none. "
        "If that filter only picked the rule's own data, use the rule without it.",
        {"all_rows": True},
    )


def _group_values(rule: DecisionRule, table: Table) -> tuple[Floats, list[Note]]:
    """Each row gets its group's score. As in `one_row_each`, amounts add up, and words are the earliest row's."""
    merging = rule.per_group
    assert merging
    groups, _ = group_codes(table, merging.group)

    def summary(values: Floats, name: str) -> Floats:
        by_group = pd.Series(values).groupby(groups)
        if name == rule.outcome.amount:
            return np.asarray(by_group.sum(min_count=1), dtype=np.float64)
        if merging.summary == "mean":
            return np.array([float(f"{mean:.13g}") for mean in by_group.mean()])
        return np.asarray(by_group.min() if name in merging.lower else by_group.max(), dtype=np.float64)

    score = rule.score
    if isinstance(score, Rated):
        ranks, notes = score.values(table)
        return summary(ranks, score.column)[groups], notes
    date = rule.outcome.date
    keys = [groups, *([times_of(table, date).values] if date and table.has(date) else [])]
    keys += [pd.factorize(table.column(name), sort=True)[0] for name in score.categories]
    order = np.lexsort(keys[::-1])
    merged = table.rows(order[np.flatnonzero(np.diff(groups[order], prepend=-1))], "merged")
    measured = [name for name in score.columns if name not in score.categories]
    merged = merged.with_numbers({table.real_name(name): summary(table.numbers(name), name) for name in measured})
    values, notes = score.values(merged)
    return values[groups], notes


def _require_one_decision_each(rule: DecisionRule, table: Table, decided: Floats) -> None:
    assert rule.per_group
    if pd.Series(decided).groupby(group_codes(table, rule.per_group.group)[0]).nunique().max() > 1:
        raise InputError(
            f"The rule gives one decision for each {quoted(rule.per_group.group)}, but the rows of one differ in "
            f"{quoted(rule.decision.columns[0])}, and so in their threshold. Give each one value of that column."
        )


def _decided(rule: DecisionRule, table: Table, is_covered: Mask, covered: Table) -> Applied:
    assert not isinstance(rule.decision, EachLabel)
    values = np.full((len(is_covered), len(rule.deciding)), np.nan, order="F")
    notes: list[Note] = []
    for place, score in enumerate(rule.deciding if is_covered.any() else ()):
        values[is_covered, place], its_notes = _group_values(rule, covered) if rule.per_group else score.values(covered)
        notes += its_notes
    if outside := np.count_nonzero(~is_covered):
        conditions = " and ".join(condition.text(table) for condition in rule.where)
        text = f"The rule is for rows with {conditions}, which leaves {counted(outside, 'row')} without a decision."
        notes.append(Note("outside_filter", text))
    decided = rule.decision.decide(values, table)
    if not isinstance(rule.decision, BySegment):
        return Applied(values, decided, is_covered, tuple(notes))
    if rule.per_group and is_covered.any():
        _require_one_decision_each(rule, covered, decided[is_covered])
    return Applied(values, decided, is_covered, tuple(notes), rule.decision.strangers(table, ~np.isnan(decided)))


def apply_rule(rule: DecisionRule, table: Table) -> tuple[Applied, ...]:
    """For each of the rule's `parts`.

    `table` is read with `rule.read_options`. It may be a piece of a file, unless the rule merges groups.
    """
    require_columns(rule.columns, table.frame.columns, table.name)
    columns = [rule.reading.column(name) for name in rule.columns]
    for column in columns:
        table = column.on_first_scale(column.without_missing_codes(table))
    for column in columns:
        table = column.as_probability(table)
    is_covered = meeting(rule.where, table)
    covered = table.rows(np.flatnonzero(is_covered), "covered") if is_covered.any() and not is_covered.all() else table
    return tuple(_decided(part, table, is_covered, covered) for part in rule.parts)
