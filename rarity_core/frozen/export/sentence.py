"""A rule in words for a protocol, complete enough to apply by hand. A new kind of score registers with `defined`."""

import math
from collections.abc import Iterable
from functools import singledispatch

from rarity_core.data.conditions import SIGNS, Condition
from rarity_core.data.equations.tree import COMPARISONS
from rarity_core.data.follow_up.clock import time_text
from rarity_core.data.labels import positive_text
from rarity_core.data.scale import plain_number
from rarity_core.evaluation.metric import number_text, percent_text
from rarity_core.frozen.rule import DecisionRule, Figure
from rarity_core.frozen.scores import (
    CategoryTerm,
    Equation,
    IsotonicRisk,
    Logistic,
    PlattRisk,
    Predicted,
    Rated,
    TimesAmount,
)
from rarity_core.messages import counted, joined

_FIGURES = {
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "ppv": "positive predictive value",
    "npv": "negative predictive value",
    "auc": "AUC",
}


def _either(names: Iterable[str]) -> str:
    return positive_text(tuple(names))


def _any_of(words: Iterable[str]) -> str:
    return _either(f'"{word}"' for word in words)


def _signed(coefficient: float) -> str:
    return f"{'−' if coefficient < 0 else '+'} {plain_number(abs(coefficient))}"


def _number(value: float) -> str:
    return "−" * (value < 0) + plain_number(abs(value)).replace("inf", "infinity")


@singledispatch
def defined(score: object) -> list[str]:
    """Sentences that say how the score is worked out, and when it cannot be. A plain column needs none."""
    return []


@defined.register
def _rated(score: Rated) -> list[str]:
    ratings = ", ".join(f'"{word}" ({place})' for place, word in enumerate(score.words, 1))
    return [f"From low to high, the ratings of {score.column} are {ratings}. Any other gets no decision."]


@defined.register
def _logistic(score: Logistic) -> list[str]:
    parts = [_number(score.intercept)]
    others = []
    for term in score.terms:
        if isinstance(term, CategoryTerm):
            parts += [f'{_signed(size)} (if {term.column} is "{level}")' for level, size in term.levels if size]
            others.append(f"{term.column} must be {_any_of(level for level, _ in term.levels)}")
        elif term.kind == "log":
            parts.append(f"{_signed(term.coefficient)} × ln({term.column})")
            others.append(f"{term.column} must be above 0")
        else:
            parts.append(f"{_signed(term.coefficient)} × {term.column}")
    equation = f"Here {score.name} = 1 / (1 + exp(−x)), where x = {' '.join(parts)}."
    return [equation, *([f"For a decision, {'; '.join(others)}."] if others else [])]


@defined.register
def _equation(score: Equation) -> list[str]:
    kinds = {node.kind for node in score.tree.nodes()}
    meanings = {
        "ln is the natural logarithm.": "ln" in kinds,
        "logit(p) is ln(p / (1 − p)).": "logit" in kinds,
        "A condition in brackets is 1 if it holds, and 0 if not.": bool(kinds & {"is", "is not", *COMPARISONS}),
    }
    return [
        f"Here {score.name} = 1 / (1 + exp(−x)), where x = {score.text}.",
        *(sentence for sentence, is_needed in meanings.items() if is_needed),
        *(f"For a decision, {each.column} must be {_any_of(each.levels)}." for each in score.variables if each.levels),
        "A case for which x has no value gets no decision.",
    ]


@defined.register
def _platt(score: PlattRisk) -> list[str]:
    x = "ln(s / (1 − s))" if score.on_log_odds else "s"
    ends = [
        f"{side} {_number(end)}"
        for side, end in (("at least", score.low), ("at most", score.high))
        if math.isfinite(end)
    ]
    held = f", taken as {' and '.join(ends)}" if ends else ""
    line = f"{_number(score.intercept)} {_signed(score.slope)} × {x}"
    return [f"Here {score.heading} = 1 / (1 + exp(−({line}))), where s is {score.score.heading}{held}."]


@defined.register
def _isotonic(score: IsotonicRisk) -> list[str]:
    points = "; ".join(f"{_number(x)} gives {_number(risk)}" for x, risk in score.points)
    return [
        f"Here {score.heading} is read from {score.score.heading} along straight lines between these points, and is "
        f"level beyond them: {points}."
    ]


@defined.register
def _times_amount(score: TimesAmount) -> list[str]:
    return [f"Here {score.heading} is {score.score.heading} multiplied by {score.amount}."]


def _decision(rule: DecisionRule) -> str:
    score, decision = rule.score, rule.decision
    threshold = decision.threshold
    name = score.heading if rule.name == score.heading else f"{rule.name} ({score.heading})"
    if threshold is None:
        return f"No case is flagged, whatever its {name}."
    if isinstance(score, Rated | Predicted):
        if isinstance(score, Rated):
            values = {word: place for place, word in enumerate(score.words, 1)}
        else:
            values = dict.fromkeys(score.negative, 0) | {score.positive: 1}
        words = [word for word, at in values.items() if (at <= threshold if decision.lower else at >= threshold)]
        if not words:
            return f"No case is flagged, whatever its {name}."
        condition = _any_of(words)
    else:
        value = f'"{decision.word}"' if decision.word else f"{_number(threshold)} {rule.unit}".strip()
        condition = f"{value} or {'lower' if decision.lower else 'higher'}"
    positive = f'{rule.outcome.label} = "{positive_text(rule.outcome.positive)}"'
    if rule.outcome.horizon is not None:
        positive += f" by {time_text(rule.outcome.horizon, rule.outcome.time_unit)}"
    return f"A case is flagged as positive ({positive}) if its {name} is {condition}."


def _conditions(conditions: Iterable[Condition]) -> str:
    return " and ".join(f"{each.column} {SIGNS[each.sign]} {each.value}" for each in conditions)


def _scope(rule: DecisionRule) -> list[str]:
    sentences = [f"The rule applies only to cases with {_conditions(rule.where)}."] if rule.where else []
    if merging := rule.per_group:
        summary = "mean" if merging.summary == "mean" else "highest value"
        lowest = f" (for {joined(list(merging.lower), 30)}, the lowest)" if merging.lower and summary != "mean" else ""
        amounts = f" Their {rule.outcome.amount} adds up." if rule.outcome.amount in rule.score.columns else ""
        sentences.append(f"The rows of one {merging.group} are one case, which has their {summary}{lowest}.{amounts}")
    return sentences


def _readings(rule: DecisionRule) -> list[str]:
    reading = rule.reading
    meanings = (
        (reading.lowest, "ranks below every number"),
        (reading.highest, "ranks above every number"),
        (reading.zero, "counts as 0"),
    )
    sentences = [f"A result of {_any_of(words)} {meaning}." for words, meaning in meanings if words]
    columns = [reading.column(name) for name in rule.columns]
    for own in columns:
        for sign, limit in (("<", own.below_limit), (">", own.above_limit)):
            if limit is not None:
                sentences.append(f'In {own.column}, a result with "{sign}" counts as {_number(limit)}.')
        if own.percent == "signs":
            sentences.append(f"In {own.column}, 50% is read as 0.5.")
        if own.first_of_pair:
            sentences.append(f"Of the two probabilities in {own.column}, the first is read.")
        if sure := own.confidence:
            sentences.append(
                f'Where {sure.predicted} is not "{sure.positive}", {own.column} is first taken from {sure.whole}.'
            )
    sentences.append(f"A case with no {_either(rule.columns)} gets no decision, and does not count as negative.")
    return sentences + [f"In {own.column}, {_any_of(own.missing)} means missing." for own in columns if own.missing]


def _origin(rule: DecisionRule) -> str:
    on = rule.chosen_on
    apart = f", leaving out the test rows ({_conditions(on.held_out)})" if on.held_out else ""
    source = on.file if on.digest else f'the table "{on.file}"'
    fitted = " The score was fitted on them." if any(score.is_fitted for score in rule.scores) else ""
    return (
        f"The rule's data were {counted(on.rows, 'case')} from {source}, {on.positives:,} of them positive{apart}."
        f"{fitted} The threshold was {on.how}."
    )


def _figure(figure: Figure) -> str:
    shown = number_text if figure.metric == "auc" else percent_text
    interval = "" if figure.low is None or figure.high is None else f" ({shown(figure.low)} to {shown(figure.high)})"
    return f"{_FIGURES[figure.metric]} {shown(figure.value)}{interval}"


def _expectation(rule: DecisionRule) -> list[str]:
    expected = rule.expected
    figures = [figure for key in _FIGURES if expected and (figure := expected.figure(key))]
    if not (expected and figures):
        return []
    prevalence = rule.chosen_on.assumptions.prevalence
    at = f"a prevalence of {percent_text(prevalence)}" if prevalence else "the prevalence in those data"
    return [
        f"In similar new cases, expect {joined(list(map(_figure, figures)), len(figures))}.",
        f"These figures are {expected.basis}, with {100 * expected.level:g}% confidence intervals.",
        f"Predictive values are for {at}.",
    ]


def rule_sentence(rule: DecisionRule) -> str:
    """Two paragraphs: the rule, and the evidence for it."""
    definitions = [sentence for score in reversed(rule.scores) for sentence in defined(score)]
    itself = (_decision(rule), *definitions, *_scope(rule), *_readings(rule))
    return f"{' '.join(itself)}\n\n{' '.join((_origin(rule), *_expectation(rule)))}\n"
