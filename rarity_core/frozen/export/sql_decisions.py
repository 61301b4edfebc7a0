"""A decision in SQL. A new kind of decision registers with `decision_sql`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import singledispatch

from rarity_core.data.labels import NO, YES, identity
from rarity_core.data.segments import band_names
from rarity_core.frozen.decisions import BySegment, HighestClass, Stages, Threshold
from rarity_core.frozen.export.sql_cells import BREAK, case, no_sql, number, numeric, texts, with_zeros, word_key
from rarity_core.frozen.export.sql_scores import reaches, value_of
from rarity_core.frozen.rule import DecisionRule


@dataclass(frozen=True)
class Cases:
    """There is no decision where any of the `gaps` holds. Elsewhere the first branch that holds gives it."""

    gaps: tuple[str, ...]
    branches: list[tuple[str, str]]
    otherwise: str


@singledispatch
def decision_sql(decision: object, rule: DecisionRule) -> Cases:
    raise no_sql("SQL cannot make its decision")


@decision_sql.register
def _threshold(decision: Threshold, rule: DecisionRule) -> Cases:
    flags = reaches(rule.score, decision.threshold, decision.lower, rule.reading)
    return Cases(flags.gaps, [(flags.text, "1")], "0")


@decision_sql.register
def _stages(decision: Stages, rule: DecisionRule) -> Cases:
    first, *later = decision.stages
    reached = [reaches(rule.score, cutoff, decision.lower, rule.reading) for cutoff in decision.starts]
    branches = [(each.text, texts(stage)) for each, stage in zip(reached, later, strict=True)]
    return Cases(reached[0].gaps, branches[::-1], texts(first))


@decision_sql.register
def _highest(decision: HighestClass, rule: DecisionRule) -> Cases:
    """Where no earlier class has won, a class wins if no later one is higher. SQLite has no GREATEST."""
    values = [value_of(score, rule.reading) for score in decision.scores]
    gaps = [gap for value in values for gap in value.gaps]
    both = f"{BREAK}  AND "
    if decision.abstain_below is not None:
        gaps.append(both.join(f"{value.text} < {number(decision.abstain_below)}" for value in values))
    weighted = [
        value.text if each.weight == 1 else f"({value.text}) * {number(each.weight)}"
        for value, each in zip(values, decision.classes, strict=True)
    ]
    branches = [
        (both.join(f"{weighted[place]} >= {later}" for later in weighted[place + 1 :]), texts(name))
        for place, name in enumerate(decision.answers[:-1])
    ]
    return Cases(tuple(gaps), branches, texts(decision.answers[-1]))


def _in_segments(decision: BySegment, rule: DecisionRule) -> Iterator[tuple[str, float | None]]:
    """Conditions to try in their order, each with its threshold."""
    if decision.bands:
        value = numeric(decision.column, rule.reading)
        yield from ((gap, decision.shared) for gap in value.gaps)
        bounds = [*(f"< {number(edge)}" for edge in decision.bands), f">= {number(decision.bands[-1])}"]
        for bound, band in zip(bounds, band_names(decision.bands), strict=True):
            yield f"{value.text} {bound}", decision.threshold_of(band)
        return
    words = [*decision.names, *(word for word in sorted(YES | NO) if decision.place_of(word) is not None)]
    key = word_key(decision.column, words)
    for place, (_, threshold) in enumerate(decision.own):
        own = (word for word in words if decision.place_of(word) == place)
        yield f"{key} IN ({texts(*(each for word in own for each in with_zeros(identity(word))))})", threshold


@decision_sql.register
def _by_segment(decision: BySegment, rule: DecisionRule) -> Cases:
    def flagged(threshold: float | None) -> str:
        return case([(reaches(rule.score, threshold, decision.lower, rule.reading).text, "1")], "0")

    branches = [(condition, flagged(threshold)) for condition, threshold in _in_segments(decision, rule)]
    return Cases(value_of(rule.score, rule.reading).gaps, branches, flagged(decision.shared))
