"""How another file differs from the rule's own: renamed columns and classes, and new rating words."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

from rarity_core.data.labels import Positive, identity
from rarity_core.data.scores import OPTIONAL_ROLES
from rarity_core.data.table import Table, folded, name_among, unknown_name
from rarity_core.frozen.decisions import EachLabel, Stages, Threshold
from rarity_core.frozen.rule import DecisionRule, with_labels
from rarity_core.frozen.scores import Rated
from rarity_core.messages import InputError, listed, quoted

Value = TypeVar("Value")
# The fields, anywhere in a rule or a project, whose texts are the names of columns.
_OF_COLUMNS = {
    *("label", "scores", "lower", *OPTIONAL_ROLES, "audit", "run", "confidence_in", "predicted", "times_amount"),
    *("column", "score", "active", "rival", "subgroup", "crossed_with", "characteristics", "cases", "controls"),
    *("risks", "risks_in_percent", "label_scores", "cutoffs_on"),
    *("drop", "numeric", "categorical", "rises", "falls"),
}
_BY_COLUMN = ("missing_in", "order", "calibrated")  # pairs that start with such a name
_BY_CLASS = ("class_scores", "class_columns")  # pairs that end with one


def with_columns_renamed(value: Value, rename: Callable[[str], str]) -> Value:
    """Of a rule, a project, or any part of one."""

    def renamed(held: Any, field: str) -> Any:
        if isinstance(held, str):
            return rename(held) if field in _OF_COLUMNS else held
        if isinstance(held, tuple) and field in _BY_COLUMN:
            return tuple((rename(each[0]), each[1]) if isinstance(each, tuple) else each for each in held)
        if isinstance(held, tuple) and field in _BY_CLASS:
            return tuple((name, rename(column)) for name, column in held)
        if isinstance(held, tuple):
            return tuple(renamed(each, field) for each in held)
        if not is_dataclass(held) or isinstance(held, type) or field == "second_file":
            return held
        old = {each.name: getattr(held, each.name) for each in fields(held)}
        new = {name: renamed(each, name) for name, each in old.items()}
        return held if new == old else replace(held, **new)

    return renamed(value, "")


@dataclass(frozen=True)
class FileMapping:
    columns: tuple[tuple[str, str], ...] = ()  # a column of the rule, and what this file calls it
    positive: Positive | None = None  # this file's positive class, if it has another name
    orders: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a rating's words from low to high, with the new ones
    all_rows: bool = False  # without the rule's filter
    classes: tuple[tuple[str, str], ...] = ()  # a class, stage or segment of the rule, and what this file calls it

    def class_name(self, name: str) -> str:
        return next((new for old, new in self.classes if identity(old) == identity(name)), name)

    def stage_name(self, stage: str) -> str:
        """A stage may join several classes, as "F0+F1" does."""
        whole = self.class_name(stage)
        return whole if whole != stage else "+".join(map(self.class_name, stage.split("+")))

    def positive_of(self, own: Positive) -> Positive:
        """What this file calls the rule's positive class."""
        if self.positive is not None:
            return self.positive
        return self.class_name(own) if isinstance(own, str) else tuple(map(self.class_name, own))

    def heading(self, name: str, headings: Iterable[str] = ()) -> str:
        """What the file calls a column of the rule. With its headings, a difference of case needs no mapping."""
        wanted = next((new for old, new in self.columns if folded(old) == folded(name)), name)
        alike = [each for each in headings if folded(each) == folded(wanted)]
        return alike[0] if len(alike) == 1 else wanted


NO_MAPPING = FileMapping()


def _of_labels(rule: DecisionRule, change: Callable[[DecisionRule], DecisionRule]) -> DecisionRule:
    return with_labels(rule, [change(part) for part in rule.parts])


def _with_order(rule: DecisionRule, column: str, words: tuple[str, ...]) -> DecisionRule:
    """The threshold and the quantiles stay at their words."""
    if isinstance(rule.decision, EachLabel):
        return _of_labels(rule, lambda part: _with_order(part, column, words))
    score = rule.score
    if not isinstance(score, Rated) or folded(score.column) != folded(column):
        return rule
    places = {identity(word): float(place) for place, word in enumerate(words, 1)}
    moved = {float(old): places.get(identity(word), 0) for old, word in enumerate(score.words, 1)}
    if 0 in moved.values() or sorted(moved.values()) != list(moved.values()):
        raise InputError(
            f"The order of {quoted(column)} must keep the rule's own words in their order: {listed(score.words, 30)}. "
            "Put the new words among them."
        )
    decision = rule.decision.moved(lambda cutoff: None if cutoff is None else moved[cutoff])
    if isinstance(decision, Threshold) and decision.threshold is not None:
        decision = replace(decision, word=words[int(decision.threshold) - 1])
    quantiles = tuple((moved.get(value, value), share) for value, share in rule.profile.quantiles)
    profile = replace(rule.profile, quantiles=quantiles)
    return replace(rule, score=replace(score, words=words), decision=decision, profile=profile)


def _with_classes(rule: DecisionRule, mapping: FileMapping) -> DecisionRule:
    if isinstance(rule.decision, EachLabel):
        return _of_labels(rule, lambda part: _with_classes(part, mapping))
    own = rule.outcome
    positive = mapping.positive_of(own.positive)
    negative = own.negative and mapping.class_name(own.negative)
    if positive != own.positive and negative == own.negative:  # then its name here is not known
        negative = None
    outcome = replace(own, positive=positive, negative=negative)
    asked = rule.chosen_on.among_classes
    costs = tuple((mapping.stage_name(true), mapping.stage_name(given), cost) for true, given, cost in asked.costs)
    chosen_on = replace(rule.chosen_on, among_classes=replace(asked, costs=costs))
    rename = mapping.stage_name if isinstance(rule.decision, Stages) else mapping.class_name
    return replace(rule, outcome=outcome, decision=rule.decision.renamed(rename), chosen_on=chosen_on)


def mapped(rule: DecisionRule, mapping: FileMapping, headings: Iterable[str] = ()) -> DecisionRule:
    """The same rule in the words of another file, which has these headings."""
    headings = tuple(headings)
    for column, words in mapping.orders:
        rule = _with_order(rule, column, words)
    rule = with_columns_renamed(rule, lambda name: mapping.heading(name, headings))
    for column, words in mapping.orders:  # an order may go by either name
        rule = _with_order(rule, column, words)
    rule = _with_classes(rule, mapping)
    return replace(rule, where=()) if mapping.all_rows else rule


def check_mapping(mapping: FileMapping, known: Iterable[str], headings: Iterable[str]) -> None:
    """Each pair must name one of the `known` columns and one of the file's, so that a slip is not passed over."""
    known, headings = list(known), list(headings)
    for old, new in mapping.columns:
        name_among(old, known, {})
        name_among(new, headings, {})


def check_classes(mapping: FileMapping, rule: DecisionRule) -> None:
    """The same for the renamed classes."""
    known = list(rule.decision.names)
    known += [name for stage in rule.decision.answers for name in stage.split("+")]
    for outcome in (part.outcome for part in rule.parts):
        known += [outcome.positive] if isinstance(outcome.positive, str) else outcome.positive
        known += filter(None, [outcome.negative])
    for old, _ in mapping.classes:
        if identity(old) not in map(identity, known):
            raise unknown_name("class or segment", old, list(dict.fromkeys(known)))


def lacking_columns(rule: DecisionRule, headings: Iterable[str]) -> list[str]:
    """Those that the rule needs for a decision, and that the file does not have."""
    present = set(map(folded, headings))
    return [name for name in rule.columns if folded(name) not in present]


def require_columns(needed: Iterable[str], headings: Iterable[str], file: str) -> None:
    headings = list(headings)
    present = set(map(folded, headings))
    if lacking := [name for name in needed if folded(name) not in present]:
        raise InputError(
            f"{quoted(file)} has no column {listed(lacking)}, which the rule needs. "
            f"Its columns are {listed(headings, 20)}. If it has another name there, say which.",
            {"renamed": {lacking[0]: "NAME"}},
        )


def require_its_ratings(rule: DecisionRule, table: Table) -> None:
    """A project holds several cut-offs as places in an order of words, so they cannot follow a new order."""
    score = rule.score
    if isinstance(score, Rated) and len(rule.decision.cutoffs) > 1 and table.has(score.column):
        words = [word for _, word in sorted(table.scale(score.column).words.items())]
        if list(map(identity, words)) != list(map(identity, score.words)):
            raise InputError(
                f"The frozen cut-offs are for the ratings {listed(score.words, 30)} of {quoted(score.column)}, and "
                "this file has others. Choose again, or export the rule and check that with the new order.",
                {"choose_again": True},
            )
