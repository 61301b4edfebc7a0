"""A decision in words for a protocol. A new kind of decision registers with `stated`."""

from functools import singledispatch

from rarity_core.data.follow_up.clock import time_text
from rarity_core.data.labels import positive_text
from rarity_core.frozen.decisions import BySegment, EachLabel, HighestClass, Stages, Threshold
from rarity_core.frozen.export.sentence_scores import any_of, number
from rarity_core.frozen.rule import DecisionRule
from rarity_core.frozen.scores import Predicted, Rated


def _name(rule: DecisionRule) -> str:
    heading = rule.score.heading
    return heading if rule.name == heading else f"{rule.name} ({heading})"


def _positive(rule: DecisionRule) -> str:
    outcome = rule.outcome
    text = f'{outcome.label} = "{positive_text(outcome.positive)}"'
    return text if outcome.horizon is None else f"{text} by {time_text(outcome.horizon, outcome.time_unit)}"


def _reached(rule: DecisionRule, threshold: float | None, word: str | None = None) -> str:
    """The values of the score that reach a threshold, such as "7 or higher". It is empty if none does."""
    score, lower = rule.score, rule.decision.lower
    if threshold is None:
        return ""
    if isinstance(score, Rated):
        values = {word: place for place, word in enumerate(score.words, 1)}
    elif isinstance(score, Predicted):
        values = dict.fromkeys(score.negative, 0) | {score.positive: 1}
    else:
        value = f'"{word}"' if word else f"{number(threshold)} {rule.unit}".strip()
        return f"{value} or {'lower' if lower else 'higher'}"
    words = [word for word, at in values.items() if (at <= threshold if lower else at >= threshold)]
    return any_of(words) if words else ""


def _listed(lines: list[str]) -> str:
    return "".join(f"\n- {line}" for line in lines) + "\n"


@singledispatch
def stated(decision: object, rule: DecisionRule) -> str:
    raise NotImplementedError


@stated.register
def _threshold(decision: Threshold, rule: DecisionRule) -> str:
    if reached := _reached(rule, decision.threshold, decision.word):
        return f"A case is flagged as positive ({_positive(rule)}) if its {_name(rule)} is {reached}."
    return f"No case is flagged, whatever its {_name(rule)}."


@stated.register
def _by_segment(decision: BySegment, rule: DecisionRule) -> str:
    def line(who: str, threshold: float | None) -> str:
        return f"{who}: {_reached(rule, threshold) or 'never flagged'}"

    others = [f'"{name}"' for name in decision.sharing]
    others.append("A missing value" if decision.bands else "Any other value, or none")
    lines = [line(f'"{name}"', threshold) for name, threshold in decision.own]
    lines += [line(who, decision.shared) for who in others]
    return (
        f"A case is flagged as positive ({_positive(rule)}) if its {_name(rule)} reaches the threshold for its "
        f"{decision.column}:{_listed(lines)}"
    )


@stated.register
def _stages(decision: Stages, rule: DecisionRule) -> str:
    first, *later = decision.stages
    lines = [
        f'"{stage}": {_reached(rule, cutoff) or "never"}' for stage, cutoff in zip(later, decision.starts, strict=True)
    ]
    return (
        f"A case gets the last of these stages that its {_name(rule)} reaches, and "
        f'"{first}" if it reaches none:{_listed(lines)}'
    )


@stated.register
def _highest(decision: HighestClass, rule: DecisionRule) -> str:
    has_weights = decision.decider.has_weights
    lines = [
        f'"{each.name}": {each.score.heading}' + f" × {number(each.weight)}" * has_weights for each in decision.classes
    ]
    text = f"A case gets the class that has the highest of these values:{_listed(lines)}"
    text += "Of classes that tie, it gets the one that is listed first."
    if decision.abstain_below is not None:
        scores = "scores, before their weights," if has_weights else "scores"
        text += f" It gets no decision if all the {scores} are under {number(decision.abstain_below)}."
    return text


@stated.register
def _each_label(decision: EachLabel, rule: DecisionRule) -> str:
    lines = []
    for label, part in zip(decision.labels, rule.parts, strict=True):
        reached = _reached(part, label.decision.threshold, label.decision.word)
        lines.append(f"{_positive(part)}: {f'{_name(part)} is {reached}' if reached else 'never'}")
    return f"A case is flagged for each of these labels whose condition it meets:{_listed(lines)}"
