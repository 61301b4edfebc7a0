"""The kinds of score that a rule can hold. Each is one class, listed in `Score`, and they nest.

A score is NaN wherever it cannot be worked out. The fields are the format of a rule file (docs/rules.md).
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal, TypeAlias

import numpy as np
import pandas as pd

from rarity_core.data.equations.parsing import parsed
from rarity_core.data.equations.tree import Node, text_of, values_of
from rarity_core.data.labels import classes_of, identity, spelling
from rarity_core.data.table import Table
from rarity_core.data.terms import MappingMethod, Term, calibrated_name, times_amount_name
from rarity_core.frozen.reading import Floats, Mask, predicted_as
from rarity_core.frozen.stored import ByKind, Unbounded
from rarity_core.inference.models.logistic import risks_of
from rarity_core.inference.models.risk_mapping import Isotonic, Platt, RiskMapping
from rarity_core.messages import InputError, Note, counted, listed, quoted

Values = tuple[Floats, list[Note]]


class ScoreKind(ABC):
    @property
    @abstractmethod
    def heading(self) -> str:
        """What a table calls the score."""

    @property
    @abstractmethod
    def columns(self) -> tuple[str, ...]:
        """Those of a file that it needs."""

    @abstractmethod
    def values(self, table: Table) -> Values:
        """For each row, with notes on the rows that have none although their cells are filled."""

    def values_to_evaluate(self, table: Table) -> Values:
        """The same, unless an evaluation must count rows that get no decision."""
        return self.values(table)

    @property
    def parts(self) -> tuple["Score", ...]:
        """The scores inside it, innermost first."""
        return ()

    @property
    def categories(self) -> tuple[str, ...]:
        """Those of its columns that hold words, and not sizes."""
        return tuple(name for part in self.parts for name in part.categories)

    @property
    def is_fitted(self) -> bool:
        """Whether it has coefficients that were fitted on the rule's own data."""
        return False

    @property
    def is_risk(self) -> bool:
        """Whether it is made to be the probability of the positive class."""
        return self.is_fitted


class _OfOneColumn(ScoreKind):
    column: str

    @property
    def heading(self) -> str:
        return self.column

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)


def _require_distinct(words: tuple[str, ...], column: str) -> None:
    if not words or len(set(map(identity, words))) < len(words):
        raise InputError(f"The values of {quoted(column)} must each be listed once.")


@dataclass(frozen=True)
class Measured(_OfOneColumn):
    kind: Literal["column"] = field(default="column", kw_only=True)
    column: str

    def values(self, table: Table) -> Values:
        return table.numbers(self.column), []


@dataclass(frozen=True)
class Rated(_OfOneColumn):
    """The score is a word's place among `words`, from 1 up."""

    kind: Literal["rating"] = field(default="rating", kw_only=True)
    column: str
    words: tuple[str, ...]

    def __post_init__(self) -> None:
        _require_distinct(self.words, self.column)

    def values(self, table: Table) -> Values:
        ranks = {identity(word): rank for rank, word in enumerate(self.words, 1)}
        codes, found = pd.factorize(table.column(self.column))
        values = np.array([*(ranks.get(identity(word), np.nan) for word in found.tolist()), np.nan])[codes]
        new = [spelling(word) for word in found.tolist() if identity(word) not in ranks]
        rows = counted(np.count_nonzero(np.isnan(values) & (codes >= 0)), "row")
        text = f"The rule's order of {quoted(self.column)} lacks {listed(new, 4)}, which leaves {rows} without a score."
        return values, [Note("new_rating", text)] if new else []


@dataclass(frozen=True)
class Predicted(_OfOneColumn):
    """Predicted classes in words: 1 for the positive class, and 0 for the others."""

    kind: Literal["predicted_class"] = field(default="predicted_class", kw_only=True)
    column: str
    positive: str
    negative: tuple[str, ...]

    @property
    def categories(self) -> tuple[str, ...]:
        return (self.column,)

    def values(self, table: Table) -> Values:
        return predicted_as(table, self.column, self.positive, self.negative), []


@dataclass(frozen=True)
class NumberTerm:
    kind: Literal["number", "log"]  # the natural logarithm
    column: str
    coefficient: float

    def values(self, table: Table) -> Values:
        given = table.numbers(self.column)
        is_usable = np.isfinite(given) & ((given > 0) | (self.kind == "number"))
        values = np.where(is_usable, given, np.nan)
        notes = []
        if unusable := np.count_nonzero(~is_usable & ~np.isnan(given)):
            what = "logarithm" if self.kind == "log" else "size"
            text = (
                f"{quoted(self.column)} has no {what} in {counted(unusable, 'row')}, so the model gives no risk there."
            )
            notes.append(Note("no_risk", text))
        return self.coefficient * (np.log(values) if self.kind == "log" else values), notes


@dataclass(frozen=True)
class CategoryTerm:
    kind: Literal["category"] = field(default="category", kw_only=True)
    column: str
    levels: tuple[tuple[str, float], ...]  # each with its coefficient, which is 0 for the first

    def __post_init__(self) -> None:
        _require_distinct(tuple(level for level, _ in self.levels), self.column)

    def values(self, table: Table) -> Values:
        classes = classes_of(table, self.column)
        known = {identity(level): coefficient for level, coefficient in self.levels}
        values = np.array([*(known.get(identity(name), np.nan) for name in classes.names), np.nan])[classes.codes]
        unseen = [name for name in classes.names if identity(name) not in known]
        rows = counted(np.count_nonzero(np.isnan(values) & (classes.codes >= 0)), "row")
        text = f"The model has not seen {listed(unseen, 4)} in {quoted(self.column)}, so {rows} have no risk."
        return values, [Note("unseen_categories", text)] if unseen else []


@dataclass(frozen=True)
class Logistic(ScoreKind):
    """The risk whose log-odds are the intercept plus the terms, in the columns' own units."""

    kind: Literal["logistic"] = field(default="logistic", kw_only=True)
    name: str
    intercept: float
    terms: tuple[Annotated[NumberTerm | CategoryTerm, ByKind()], ...]

    def __post_init__(self) -> None:
        if not self.terms:
            raise InputError(f"The model {quoted(self.name)} has no terms.")

    @property
    def heading(self) -> str:
        return self.name

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(term.column for term in self.terms))

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(term.column for term in self.terms if term.kind == "category")

    @property
    def is_fitted(self) -> bool:
        return True

    @property
    def typed_terms(self) -> tuple[Term, ...]:
        return tuple(Term(term.column, term.kind == "log") for term in self.terms)

    def values(self, table: Table) -> Values:
        log_odds = np.full(len(table.frame), self.intercept)
        notes = []
        for term in self.terms:
            values, its_notes = term.values(table)
            log_odds += values
            notes += its_notes
        return risks_of(log_odds), notes


@dataclass(frozen=True)
class Variable:
    symbol: str  # in the equation's text. It stays when another file calls the column otherwise
    column: str
    levels: tuple[str, ...] = ()  # if it holds categories. Any other gets no risk


@dataclass(frozen=True)
class Equation(ScoreKind):
    """A published model's risk. Its log-odds are a text, which is parsed and never executed."""

    kind: Literal["equation"] = field(default="equation", kw_only=True)
    name: str
    log_odds: str
    variables: tuple[Variable, ...]

    def __post_init__(self) -> None:
        leaves = [node for node in self.tree.nodes() if node.column]
        if not leaves or any(node.kind != "column" and node.word not in self._levels(node) for node in leaves):
            raise InputError(f"The equation {quoted(self.name)} needs a column, and the levels that it asks for.")

    @cached_property
    def tree(self) -> Node:
        columns = {each.symbol: each.column for each in self.variables}
        return parsed(self.log_odds, columns).renamed(columns)

    @property
    def text(self) -> str:
        return text_of(self.tree)

    @property
    def typed(self) -> str:
        return f"{self.name} = {self.text}"

    @property
    def heading(self) -> str:
        return self.name

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.column for each in self.variables))

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(each.column for each in self.variables if each.levels)

    @property
    def is_risk(self) -> bool:
        return True

    def _levels(self, node: Node) -> tuple[str, ...]:
        return next(each.levels for each in self.variables if each.column == node.column)

    def term(self, leaf: Node) -> Measured | CategoryTerm:
        if leaf.kind == "column":
            return Measured(leaf.column)
        levels = ((level, float((level == leaf.word) == (leaf.kind == "is"))) for level in self._levels(leaf))
        return CategoryTerm(leaf.column, tuple(levels))

    def worked_out(self, table: Table) -> tuple[Floats, list[tuple[Node, Mask]], list[Note]]:
        """The log-odds; each part that has no value in some rows, with those rows; and notes on unseen categories."""
        faults: list[tuple[Node, Mask]] = []
        notes = []

        def leaf(node: Node) -> Floats:
            values, its_notes = self.term(node).values(table)
            notes.extend(its_notes)
            return values

        return values_of(self.tree, leaf, faults), faults, notes

    def values(self, table: Table) -> Values:
        log_odds, faults, notes = self.worked_out(table)
        for node, rows in faults:
            text = f"{text_of(node)} has no value in {counted(rows.sum(), 'row')}, so the model gives no risk there."
            notes.append(Note("no_risk", text))
        return risks_of(log_odds), list(dict.fromkeys(notes))


class CalibratedRisk(ScoreKind):
    """A score that a monotone mapping turns into a risk."""

    kind: MappingMethod
    score: "Score"

    @property
    @abstractmethod
    def mapping(self) -> RiskMapping: ...

    @property
    def heading(self) -> str:
        return calibrated_name(self.score.heading)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.score.columns

    @property
    def parts(self) -> tuple["Score", ...]:
        return (*self.score.parts, self.score)

    @property
    def is_fitted(self) -> bool:
        return True

    def values(self, table: Table) -> Values:
        scores, notes = self.score.values(table)
        return self.mapping.risks(scores), notes


@dataclass(frozen=True)
class PlattRisk(CalibratedRisk):
    """Its numbers are those of `Platt`."""

    kind: Literal["platt"] = field(default="platt", kw_only=True)
    score: "Score"
    intercept: float
    slope: float
    on_log_odds: bool = False
    low: Unbounded = -math.inf
    high: Unbounded = math.inf

    def __post_init__(self) -> None:
        if self.low > self.high or (self.on_log_odds and not (self.low >= 0 and self.high <= 1)):
            raise InputError(f"The limits of {quoted(self.heading)} must rise, and for log-odds lie from 0 to 1.")

    @property
    def mapping(self) -> Platt:
        return Platt(self.intercept, self.slope, self.on_log_odds, self.low, self.high)


@dataclass(frozen=True)
class IsotonicRisk(CalibratedRisk):
    kind: Literal["isotonic"] = field(default="isotonic", kw_only=True)
    score: "Score"
    points: tuple[tuple[float, float], ...]  # each a score and its risk, with straight lines between them

    def __post_init__(self) -> None:
        scores = [score for score, _ in self.points]
        risks = [risk for _, risk in self.points]
        if not scores or any(first >= second for first, second in pairwise(scores)):
            raise InputError(f"The points of {quoted(self.heading)} need scores that rise.")
        if min(risks) < 0 or max(risks) > 1 or sorted(risks) not in (risks, risks[::-1]):
            raise InputError(f"The risks of {quoted(self.heading)} must be from 0 to 1, and only rise or only fall.")

    @property
    def mapping(self) -> Isotonic:
        return Isotonic(*zip(*self.points, strict=True))


@dataclass(frozen=True)
class TimesAmount(ScoreKind):
    """A probability times the amount: the expected loss."""

    kind: Literal["times_amount"] = field(default="times_amount", kw_only=True)
    score: "Score"
    amount: str

    @property
    def heading(self) -> str:
        return times_amount_name(self.score.heading)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.score.columns, self.amount)))

    @property
    def parts(self) -> tuple["Score", ...]:
        return (*self.score.parts, self.score)

    def values(self, table: Table) -> Values:
        risks, notes = self.score.values(table)
        return self._checked(risks) * table.numbers(self.amount), notes

    def values_to_evaluate(self, table: Table) -> Values:
        """A positive row without an amount is never reviewed, and so is a miss."""
        risks, notes = self.score.values(table)
        return self._checked(risks) * np.nan_to_num(table.numbers(self.amount)), notes

    def _checked(self, risks: Floats) -> Floats:
        if np.nanmin(risks, initial=0) < 0 or np.nanmax(risks, initial=1) > 1:
            name = quoted(self.score.heading)
            raise InputError(f"Only a probability times the amount is an expected loss, and {name} is not from 0 to 1.")
        return risks


Score: TypeAlias = Annotated[
    Measured | Rated | Predicted | Logistic | Equation | PlattRisk | IsotonicRisk | TimesAmount, ByKind()
]
