"""From an evaluation to the rule of one of its scores."""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from rarity_core.data.conditions import Condition
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.doubts.missing_codes import missing_codes
from rarity_core.data.follow_up.outcomes import unit_of
from rarity_core.data.labels import classes_of
from rarity_core.data.probabilities import reads_first_of_pair, whole_of
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table, folded, name_among
from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.frozen.decisions import Threshold
from rarity_core.frozen.mapping import FileMapping, mapped
from rarity_core.frozen.reading import Column, Confidence, Reading, has_percent_signs, limit_rows
from rarity_core.frozen.rounding import frozen_threshold, with_32_bit_copies
from rarity_core.frozen.rule import ChosenOn, DecisionRule, Expected, Figure, Merging, Outcome, Profile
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
from rarity_core.inference.shared_rows import case_count
from rarity_core.inference.thresholds.operating_point import OperatingPoint
from rarity_core.inference.thresholds.optimism import Choice
from rarity_core.messages import InputError, quoted
from rarity_core.results.evaluation import Evaluation, ScoreResult

_QUANTILES = (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_EXPECTED = ("auc", "sensitivity", "specificity", "ppv", "npv", "f1", "youden")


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


def _score(analysis: Analysis, column: str) -> Score:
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


def _reading(analysis: Analysis, score: Score, others: list[str]) -> Reading:
    table = analysis.data.table
    sure_of = {table.real_name(name): table.real_name(other) for name, other in analysis.roles.confidence_in}
    columns = []
    for name in dict.fromkeys((*score.columns, *sure_of.values(), *others)):
        is_measured = name in score.columns and name not in score.categories
        column = frozen_column(table, name, is_measured)
        if is_measured and any(missing_codes(InUse(table, Roles("", (name,))))):
            column = replace(column, has_codelike_values=True)
        if name in sure_of and is_measured:
            whole: Any = whole_of(table.numbers(name))
            column = replace(column, confidence=Confidence(sure_of[name], *_sides(analysis, sure_of[name]), whole))
        if name in table.stated.pairs:
            column = replace(column, first_of_pair=reads_first_of_pair(analysis.data.labels))
        if name in score.columns:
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


def _how(point: OperatingPoint, choice: Choice) -> str:
    if point.origin == "rule":
        return f"chosen for {choice[0].text}"
    if promise := point.guarantee:
        return f"chosen to guarantee a sensitivity of {promise.sensitivity:g}, with {promise.confidence:.0%} confidence"
    if point.origin == "prespecified":
        return "fixed before these data were seen"
    return "set directly"


def _profile(ranking: Ranking, table: Table, threshold: float | None, prevalence: float | None) -> Profile:
    """With an assumed prevalence, it is that of the rows to come."""
    scores = ranking.scores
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
    flagged = np.average(scores.flagged(threshold), weights=mass)
    formula = cast("Score | None", scores.scale.formula)  # without an amount, a row is evaluated but gets no decision
    undecided = np.isnan(formula.values(table)[0]).mean() if formula else table.column(ranking.column).isna().mean()
    quantiles = zip(distinct[at].tolist(), map(_rounded, shares[at]), strict=True)
    return Profile(_rounded(flagged), _rounded(undecided), tuple(quantiles), _rounded(size))


def _rounded(value: Any) -> float:
    return float(f"{value:.6g}")


def rule_at(
    analysis: Analysis,
    ranking: Ranking,
    point: OperatingPoint,
    choice: Choice,
    digest: str | None = None,
    earlier: tuple[DecisionRule, ...] = (),
) -> DecisionRule:
    """Without what to expect of it. If the threshold is still that of one of the `earlier` rules, it is that rule."""
    table = analysis.data.table
    scores = ranking.scores
    score = _score(analysis, ranking.column)
    kept = next((rule for rule in earlier if rule.score.heading == ranking.column), None)
    if kept and point.frozen_on:
        orders = ((score.column, score.words),) if isinstance(score, Rated) else ()
        outcome = replace(kept.outcome, label=analysis.roles.label)
        return mapped(replace(kept, outcome=outcome), FileMapping(positive=analysis.roles.positive, orders=orders))

    threshold = frozen_threshold(score, table, scores, point.threshold)
    if isinstance(score, Rated) and threshold is not None and threshold not in scores.scale.words:
        raise InputError(f"The threshold of {quoted(ranking.name)} is none of its words. Choose one.", "threshold")
    word = None if threshold is None else scores.scale.words.get(threshold)
    where, held_out = (tuple(map(Condition.parse, table.made_by(step))) for step in ("where", "test-where"))
    merging = _merging(analysis, score)
    outcome = replace(_outcome(analysis.roles, merging), negative=_other_class(analysis))
    named = (outcome.label, outcome.count, outcome.group, outcome.weight, outcome.amount, outcome.date, outcome.audit)
    others = [*(condition.column for condition in where), *filter(None, named), *outcome.run]
    others += filter(None, (outcome.time, outcome.time_start, outcome.reader))
    positives = scores.cases(scores.labels)
    rule = DecisionRule(
        score=score,
        decision=Threshold("lower" if scores.lower else "higher", threshold, word),
        title=scores.scale.title,
        unit=scores.scale.unit,
        reading=_reading(analysis, score, others),
        where=where,
        per_group=merging,
        outcome=outcome,
        chosen_on=ChosenOn(table.name, digest, case_count(scores), positives, _how(point, choice), held_out, choice[1]),
        profile=_profile(ranking, table, point.threshold, choice[1].prevalence),
    )
    return with_32_bit_copies(rule, table)


def _expected(result: Evaluation, score: ScoreResult) -> Expected:
    estimates = {"auc": score.auc, **(score.expected or score.metrics)}
    basis = "corrected for optimism" if score.expected else "as observed in these data"
    if result.test and score.column in result.tested and score.column not in result.seen_by:
        estimates = result.test.scores[result.tested.index(score.column)].estimates()
        table = result.test.analysis.data.table
        basis = f"from the test rows ({table.part})" if table.part else f"from a test on {table.name}"
    figures = []
    for key in (key for key in _EXPECTED if key in estimates and estimates[key].is_defined):
        estimate = estimates[key]
        bounds = map(_rounded, (estimate.low, estimate.high) if estimate.has_interval else ())
        figures.append(Figure(key, _rounded(estimate.value), *bounds))
    return Expected(basis, result.request.intervals.level, tuple(figures))


def place_of_score(names: list[tuple[str, str]], wanted: str | int | None) -> int:
    """Among scores that each have a heading and a display name. None stands for the first."""
    if not isinstance(wanted, str):
        if not -len(names) <= (wanted or 0) < len(names):
            raise InputError(f"There is no score number {wanted}. They are counted from 0 to {len(names) - 1}.")
        return wanted or 0
    places = {name: place for place, pair in enumerate(names) for name in pair}
    return places[name_among(wanted, places, {})]


def freeze(result: Evaluation, score: str | int | None = None) -> DecisionRule:
    """The rule of the first score, or of this one."""
    ranking, chosen = result.ranked[place_of_score([(each.column, each.name) for each in result.scores], score)]
    project = result.project
    has_bytes = project and result.analysis.data.table.reading.format != "DataFrame"
    digest = project.source.digest if project and has_bytes else None
    earlier = project.frozen if project else ()
    rule = rule_at(result.analysis, ranking, chosen.point, result.request.choice, digest, earlier)
    if chosen.point.frozen_on and earlier:
        return rule
    return replace(rule, expected=_expected(result, chosen))
