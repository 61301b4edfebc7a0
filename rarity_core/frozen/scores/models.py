"""Risks that a fitted or a published model works out from several columns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal

import numpy as np

from rarity_core.data.equations.parsing import parsed
from rarity_core.data.equations.tree import Node, text_of, values_of
from rarity_core.data.labels import classes_of, identity
from rarity_core.data.table import Table
from rarity_core.data.terms import Term
from rarity_core.frozen.reading import Floats, Mask
from rarity_core.frozen.scores.columns import Measured
from rarity_core.frozen.scores.kind import ScoreKind, Values, require_distinct
from rarity_core.frozen.stored import ByKind
from rarity_core.inference.models.logistic import risks_of
from rarity_core.messages import InputError, Note, counted, listed, quoted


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
        require_distinct(tuple(level for level, _ in self.levels), self.column)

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
