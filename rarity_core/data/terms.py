"""A combination of columns, such as "risk = age + log(CRP) + sex", and the numbers that its terms give."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.labels import classes_of, identity
from rarity_core.data.table import Table, folded
from rarity_core.messages import InputError, quoted

MOST_TERMS = 30
_MOST_LEVELS = 20
_EXAMPLE = {"combine": "NAME = a + log(b) + sex"}
_LOG = re.compile(r"(?:log|ln)\s*\((.+)\)", re.IGNORECASE)
Floats = NDArray[np.float64]
MappingMethod = Literal["platt", "isotonic"]


def times_amount_name(score: str) -> str:
    return f"{score} × amount"


def calibrated_name(score: str) -> str:
    return f"{score} calibrated"


@dataclass(frozen=True)
class Term:
    column: str
    is_log: bool = False  # the natural logarithm

    @property
    def typed(self) -> str:
        name = f"`{self.column}`" if re.search(r"[+=()]", self.column) else self.column
        return f"log({name})" if self.is_log else name


def _term(text: str, columns: Collection[str]) -> Term | None:
    known = {folded(name): name for name in columns} | {name: name for name in columns}
    logged = _LOG.fullmatch(text.strip())
    for inner, is_log in ((text, False), (logged[1] if logged else "", True)):
        name = inner.strip().strip("`")
        if found := known.get(name) or known.get(folded(name)):
            return Term(found, is_log)
    return None


@dataclass(frozen=True)
class Combination:
    name: str
    terms: tuple[Term, ...]

    def __post_init__(self) -> None:
        if not self.name.strip() or not 1 <= len(self.terms) <= MOST_TERMS:
            raise InputError(f"A combination needs a name, and from 1 to {MOST_TERMS} columns.", _EXAMPLE)
        if len(set(self.terms)) < len(self.terms):
            raise InputError(f"{quoted(self.name)} has the same column twice. Keep one.")

    @classmethod
    def parse(cls, text: str, table: Table) -> "Combination":
        """A column's own name may hold a plus sign, as CD4+ does."""
        name, equals, formula = text.partition("=")
        if not equals:
            raise InputError(f"{quoted(text)} needs a name, then = and the columns.", _EXAMPLE)
        pieces = formula.split("+")
        terms = []
        while pieces:
            found = [(size, _term("+".join(pieces[:size]), table.frame.columns)) for size in range(len(pieces), 0, -1)]
            size, term = next(((size, term) for size, term in found if term), (0, None))
            if term is None:
                unknown = pieces[0].strip()
                logged = _LOG.fullmatch(unknown)
                if re.search(r"[*/^:]", unknown) or not unknown:
                    raise InputError(f"{quoted(text)} may only add columns and their logarithms.", _EXAMPLE)
                term = Term(table.real_name(logged[1].strip() if logged else unknown), bool(logged))
            terms.append(term)
            pieces = pieces[max(size, 1) :]
        return cls(name.strip(), tuple(terms))

    @property
    def typed(self) -> str:
        return f"{self.name} = {' + '.join(term.typed for term in self.terms)}"


def is_categorical(table: Table, column: str) -> bool:
    """Words, ordered or not, and numbers that the file calls codes."""
    return not table.looks_numeric(column) or table.real_name(column) in table.stated.categories


def _numbers(table: Table, term: Term) -> Floats:
    values = table.numbers(term.column)
    if len(ends := np.flatnonzero(np.isinf(values))):
        word = table.scale(term.column).text(values[ends[0]])
        raise InputError(
            f"{quoted(term.column)} has {quoted(word)} in row {table.frame.index[ends[0]]}, which ranks but has "
            "no size. A combination needs a number there, such as the limit of detection."
        )
    if not term.is_log:
        return values
    if len(bad := np.flatnonzero(values <= 0)):
        raise InputError(
            f"{quoted(term.column)} has {values[bad[0]]:g} in row {table.frame.index[bad[0]]}, which has no logarithm. "
            "Use the column as it is."
        )
    return np.log(values)


@dataclass(frozen=True)
class Coding:
    """How terms become numbers. A category has one column for each of its levels but the first."""

    terms: tuple[Term, ...]
    levels: dict[str, tuple[str, ...]]

    @classmethod
    def of(cls, table: Table, terms: tuple[Term, ...], usable: NDArray[np.bool_]) -> "Coding":
        """The levels are those in the `usable` rows. The first is the lowest of an order, or else the commonest."""
        levels = {}
        for term in (term for term in terms if is_categorical(table, term.column)):
            if term.is_log:
                raise InputError(f"{quoted(term.column)} holds categories, which have no logarithm.")
            if (count := table.column(term.column).nunique()) > _MOST_LEVELS:
                if table.looks_numeric(term.column):
                    table.numbers(term.column)  # it may be a measurement with a stray word, which this names
                raise InputError(
                    f"{quoted(term.column)} has {count:,} categories, and a model takes at most {_MOST_LEVELS}. "
                    "Merge them into fewer, or leave it out. If they are patients or sites, make it the group instead."
                )
            classes = classes_of(table, term.column)
            sizes = np.bincount(classes.codes[usable] + 1, minlength=len(classes.names) + 1)[1:]
            present = [name for name, size in zip(classes.names, sizes, strict=True) if size]
            scale = table.scale(term.column)
            ranks = {identity(word): value for value, word in scale.words.items() if scale.is_ordinal}
            present.sort(key=lambda name: ranks.get(identity(name), -sizes[classes.names.index(name)]))
            levels[term.column] = tuple(present)
        return cls(terms, levels)

    def names(self, table: Table) -> list[str]:
        names = []
        for term in self.terms:
            title = table.title(term.column)
            if term.column in self.levels:
                first, *others = self.levels[term.column]
                names += [f"{title}: {level} against {first}" for level in others]
            else:
                names.append(f"log({title})" if term.is_log else title)
        return names

    def matrix(self, table: Table) -> Floats:
        """With NaN for a gap, and for a category that the model has not seen."""
        columns = []
        for term in self.terms:
            if term.column not in self.levels:
                columns.append(_numbers(table, term))
                continue
            classes = classes_of(table, term.column)
            known = [identity(level) for level in self.levels[term.column]]
            places = [known.index(identity(name)) if identity(name) in known else np.nan for name in classes.names]
            of_rows = np.array([*places, np.nan])[classes.codes]
            columns += [np.where(np.isnan(of_rows), np.nan, of_rows == place) for place in range(1, len(known))]
        return np.column_stack(columns) if columns else np.zeros((len(table.frame), 0))
