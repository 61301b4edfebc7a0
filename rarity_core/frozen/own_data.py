"""What any rule takes from the data that it was chosen on: its scores, their reading, its outcome and its profile."""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from rarity_core.data.conditions import Condition
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.doubts.missing_codes import missing_codes
from rarity_core.data.follow_up.outcomes import unit_of
from rarity_core.data.labels import classes_of
from rarity_core.data.probabilities import reads_first_of_pair, whole_of
from rarity_core.data.scale import PLAIN
from rarity_core.data.scores import Roles, Scores
from rarity_core.data.table import Table, folded
from rarity_core.evaluation.analysis import Analysis
from rarity_core.frozen.decisions import BySegment, Decision
from rarity_core.frozen.reading import Column, Confidence, Mask, Reading, has_percent_signs, limit_rows
from rarity_core.frozen.rounding import with_32_bit_copies
from rarity_core.frozen.rule import ChosenOn, DecisionRule, Merging, Outcome, Profile
from rarity_core.frozen.scores import (
    CategoryTerm,
    IsotonicRisk,
    Logistic,
    Measured,
    NumberTerm,
    PlattRisk,
    Predicted,
    Rated,
    Score,
)
from rarity_core.inference.models.combined import Model
from rarity_core.inference.models.risk_mapping import Platt, RiskMapping
from rarity_core.messages import InputError, quoted

_QUANTILES = (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


def frozen_model(model: Model) -> Logistic:
    intercept, *rest = model.coefficients.tolist()
    coefficients = iter(rest)
    terms: list[NumberTerm | CategoryTerm] = []
    for term in model.coding.terms:
        if levels := model.coding.levels.get(term.column):
            others = ((level, next(coefficients)) for level in levels[1:])
            terms.append(CategoryTerm(term.column, ((levels[0], 0.0), *others)))
        else:
            terms.append(NumberTerm("log" if term.is_log else "number", term.column, next(coefficients)))
    return Logistic(model.name, intercept, tuple(terms))


def frozen_mapping(mapping: RiskMapping, score: Score) -> Score:
    if isinstance(mapping, Platt):
        return PlattRisk(score, **vars(mapping))
    return IsotonicRisk(score, tuple(zip(mapping.scores, mapping.levels, strict=True)))


def formula_of(table: Table, column: str) -> Score:
    """How a column of numbers or of ratings comes from a file."""
    scale = table.scale(column)
    if scale.formula:
        return cast(Score, scale.formula)
    if scale.is_ordinal:
        return Rated(table.real_name(column), tuple(word for _, word in sorted(scale.words.items())))
    return Measured(table.real_name(column))


def _sides(analysis: Analysis, column: str) -> tuple[str, tuple[str, ...]]:
    """What a column of predicted classes calls the positive class, and the others."""
    predicted = classes_of(analysis.data.table, column)
    positive = analysis.data.labels.positive_among(predicted) or analysis.data.labels.positive
    place = predicted.find(positive)
    return positive, tuple(name for at, name in enumerate(predicted.names) if at != place)


def held_out_refusal(name: str) -> InputError:
    return InputError(
        f"{quoted(name)} holds held-out scores from several models, so no rule can work it out for new rows. Score new "
        "rows with that method on the Resampling page, or make the rule from a column of scores or a combined model."
    )


def score_of(analysis: Analysis, column: str) -> Score:
    table = analysis.data.table
    score = formula_of(table, column) if table.looks_numeric(column) else Predicted(column, *_sides(analysis, column))
    if held_out := [name for name in score.columns if table.scale(name).is_held_out]:
        raise held_out_refusal(held_out[0])
    return score


def frozen_column(table: Table, name: str, is_measured: bool) -> Column:
    """Its missing codes and its order, and for a measurement its limits and percentages."""
    options = table.options
    missing = (*options.missing, *(value for column, value in options.missing_in if folded(column) == folded(name)))
    column = Column(name, tuple(dict.fromkeys(missing)))
    whole = table.whole if table.whole and table.whole.has(name) else table
    if whole.scale(name).is_ordinal:
        return replace(column, order=tuple(word for _, word in sorted(whole.scale(name).words.items())))
    if not is_measured:
        return column
    values = whole.numbers(name)
    if limits := limit_rows(whole, name):
        below, above = (float(values[rows][0]) if rows.any() else None for rows in limits)
        column = replace(column, below_limit=below, above_limit=above)
    highest = np.max(values, where=np.isfinite(values), initial=0)
    if has_percent_signs(table, name):
        return replace(column, percent="signs" if highest <= 1 else None)
    return replace(column, percent="points" if 1 < highest <= 100 else None)


def _reading(analysis: Analysis, scores: list[Score], others: list[str]) -> Reading:
    table = analysis.data.table
    read = [name for score in scores for name in score.columns]
    categories = {name for score in scores for name in score.categories}
    sure_of = {table.real_name(name): table.real_name(other) for name, other in analysis.roles.confidence_in}
    columns = []
    for name in dict.fromkeys((*read, *sure_of.values(), *others)):
        is_measured = name in read and name not in categories
        column = frozen_column(table, name, is_measured)
        if is_measured and any(missing_codes(InUse(table, Roles("", (name,))))):
            column = replace(column, has_codelike_values=True)
        if name in sure_of and is_measured:
            whole: Any = whole_of(table.numbers(name))
            column = replace(column, confidence=Confidence(sure_of[name], *_sides(analysis, sure_of[name]), whole))
        if name in table.stated.pairs:
            column = replace(column, first_of_pair=reads_first_of_pair(analysis.data.labels))
        if name in read:
            column = replace(column, order=())  # the score lists the words that it knows
        column = replace(column, heading=table.stated.headings.get(name))
        if column != Column(name):
            columns.append(column)
    given = table.options
    date_order: Any = given.date_order
    words = (given.lowest, given.highest, given.zero)
    return Reading(tuple(columns), given.rank_limits, *words, date_order, given.date_format)


def _outcome(roles: Roles, merging: Merging | None) -> Outcome:
    assert roles.positive is not None
    group = merging.group if merging else roles.group
    weight = None if roles.audit else roles.weight  # an audit's weights are in no file
    others = (roles.amount, roles.date, roles.audit, roles.empty_amount)
    outcome = Outcome(
        roles.label, roles.positive, roles.count, group, weight, *others, run=roles.run, reader=roles.reader
    )
    if roles.time is None:
        return outcome
    timed = replace(outcome, time=roles.time, time_start=roles.time_start, time_unit=unit_of(roles))
    return replace(timed, horizon=roles.horizon, censored=roles.censored)


def _other_class(analysis: Analysis) -> str | None:
    labels = analysis.data.labels
    others = tuple(name for name in labels.classes.names if name not in labels.positives)
    return others[0] if len(others) == 1 else None


def _merging(analysis: Analysis, score: Score) -> Merging | None:
    table = analysis.data.table
    summaries: list[Any] = table.made_by("per-group")
    if not summaries:
        return None
    lower = tuple(name for name in score.columns if name in analysis.roles.lower)
    return Merging(table.made_by("group")[0], summaries[0], lower)


def without_score(table: Table, column: str) -> Mask:
    formula = cast("Score | None", table.scale(column).formula)  # without an amount, a row is evaluated but not decided
    return np.isnan(formula.values(table)[0]) if formula else table.column(column).isna().to_numpy()


def profile_of(scores: Scores, is_flagged: Mask, lacks_score: Mask, prevalence: float | None = None) -> Profile:
    """With an assumed prevalence, it is that of the rows to come."""
    mass = scores.units.mass
    size = scores.units.effective_size()
    if prevalence:
        positives, negatives = mass[scores.labels].sum(), mass[~scores.labels].sum()
        mass = mass * np.where(scores.labels, prevalence / positives, (1 - prevalence) / negatives)
        sizes = scores.units.effective_in_classes
        size = 1 / (prevalence**2 / sizes[0] + (1 - prevalence) ** 2 / sizes[1])
    distinct, places = np.unique(scores.values, return_inverse=True)
    running = np.cumsum(np.bincount(places, mass))
    shares = running / running[-1]
    at = np.unique(shares.searchsorted(_QUANTILES))
    flagged = np.average(is_flagged, weights=mass)
    cuts = scores.scale.spans.highest(distinct[at]) if scores.scale.spans else distinct[at]
    quantiles = zip(cuts.tolist(), map(rounded, shares[at]), strict=True)
    return Profile(rounded(flagged), rounded(lacks_score.mean()), tuple(quantiles), rounded(size))


def rounded(value: Any) -> float:
    return float(f"{value:.6g}")


def rule_on(analysis: Analysis, column: str, decision: Decision, chosen_on: ChosenOn, profile: Profile) -> DecisionRule:
    """The rule that makes this decision of the analysis's rows. `column` is that of its `score`."""
    table = analysis.data.table
    score = score_of(analysis, column)
    scale = analysis.rankings[analysis.roles.scores.index(column)].scores.scale
    if decision.scores:
        scale = PLAIN
    if isinstance(score, Rated) and any(each is not None and each not in scale.words for each in decision.cutoffs):
        raise InputError(
            f"The threshold of {quoted(table.title(column))} is none of its words. Choose one.", "threshold"
        )
    where, held_out = (tuple(map(Condition.parse, table.made_by(step))) for step in ("where", "test-where"))
    merging = _merging(analysis, score)
    outcome = replace(_outcome(analysis.roles, merging), negative=_other_class(analysis))
    named = (outcome.label, outcome.count, outcome.group, outcome.weight, outcome.amount, outcome.date, outcome.audit)
    others = [*(condition.column for condition in where), *filter(None, named), *outcome.run]
    others += [*filter(None, (outcome.time, outcome.time_start, outcome.reader)), *decision.columns]
    banded = [Measured(decision.column)] if isinstance(decision, BySegment) and decision.bands else []
    rule = DecisionRule(
        score=score,
        decision=decision,
        title=scale.title,
        unit=scale.unit,
        reading=_reading(analysis, [*(decision.scores or [score]), *banded], others),
        where=where,
        per_group=merging,
        outcome=outcome,
        chosen_on=replace(chosen_on, held_out=held_out),
        profile=profile,
    )
    return with_32_bit_copies(rule, table)
