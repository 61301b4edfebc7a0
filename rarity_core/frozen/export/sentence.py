"""A rule in words for a protocol, complete enough to apply by hand."""

from collections.abc import Iterable

from rarity_core.data.conditions import SIGNS, Condition
from rarity_core.evaluation.metric import number_text, percent_text
from rarity_core.frozen.decisions import EachLabel
from rarity_core.frozen.export.sentence_decisions import stated
from rarity_core.frozen.export.sentence_scores import any_of, defined, either, number
from rarity_core.frozen.rule import DecisionRule, Figure
from rarity_core.messages import counted, joined

_FIGURES = {
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "ppv": "positive predictive value",
    "npv": "negative predictive value",
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "macro_f1": "macro F1",
    "micro_f1": "micro F1",
    "coverage": "coverage",
    "auc": "AUC",
}
_CHOSEN = {
    "threshold": "The threshold was",
    "segments": "The thresholds were",
    "labels": "The thresholds were",
    "stages": "The cut-offs were",
    "classes": "The decision was",
}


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


def _without_values(rule: DecisionRule) -> str:
    decision = rule.decision
    if isinstance(decision, EachLabel):
        return "A case without a label's score gets no decision for that label, and does not count as negative."
    optional = set(decision.columns) - {*rule.score_columns, *(each.column for each in rule.where)}
    needed = either(name for name in rule.columns if name not in optional)
    return f"A case with no {needed} gets no decision{'' if decision.answers else ', and does not count as negative'}."


def _readings(rule: DecisionRule) -> list[str]:
    reading = rule.reading
    meanings = (
        (reading.lowest, "ranks below every number"),
        (reading.highest, "ranks above every number"),
        (reading.zero, "counts as 0"),
    )
    sentences = [f"A result of {any_of(words)} {meaning}." for words, meaning in meanings if words]
    columns = [reading.column(name) for name in rule.columns]
    for own in columns:
        for sign, limit in (("<", own.below_limit), (">", own.above_limit)):
            if limit is not None:
                sentences.append(f'In {own.column}, a result with "{sign}" counts as {number(limit)}.')
        if own.percent == "signs":
            sentences.append(f"In {own.column}, 50% is read as 0.5.")
        if own.first_of_pair:
            sentences.append(f"Of the two probabilities in {own.column}, the first is read.")
        if sure := own.confidence:
            sentences.append(
                f'Where {sure.predicted} is not "{sure.positive}", {own.column} is first taken from {sure.whole}.'
            )
    sentences.append(_without_values(rule))
    return sentences + [f"In {own.column}, {any_of(own.missing)} means missing." for own in columns if own.missing]


def _origin(rule: DecisionRule) -> str:
    on = rule.chosen_on
    apart = f", leaving out the test rows ({_conditions(on.held_out)})" if on.held_out else ""
    source = on.file if on.digest else f'the table "{on.file}"'
    fitted = " The score was fitted on them." if any(score.is_fitted for score in rule.scores) else ""
    positives = f", {on.positives:,} of them positive" if rule.decision.has_one_outcome else ""
    seen = [*(["the test rows"] if on.also_seen.test_rows else []), *(each.file for each in on.also_seen.files)]
    in_view = f", after {joined(seen, 99)} had been seen" if seen else ""
    return (
        f"The rule's data were {counted(on.rows, 'case')} from {source}{positives}{apart}."
        f"{fitted} {_CHOSEN[rule.decision.kind]} {on.how}{in_view}."
    )


def _figure(figure: Figure) -> str:
    shown = number_text if figure.metric in ("auc", "macro_f1", "micro_f1") else percent_text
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
        *([f"Predictive values are for {at}."] if rule.decision.has_one_outcome else []),
    ]


def rule_sentence(rule: DecisionRule) -> str:
    """Two paragraphs: the rule, and the evidence for it."""
    definitions = [sentence for score in reversed(rule.scores) for sentence in defined(score)]
    decision = stated(rule.decision, rule)
    details = " ".join((*dict.fromkeys(definitions), *_scope(rule), *_readings(rule)))
    space = "" if decision.endswith("\n") else " "
    return f"{decision}{space}{details}\n\n{' '.join((_origin(rule), *_expectation(rule)))}\n"
