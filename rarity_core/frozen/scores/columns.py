"""Scores that stand in one column of a file."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from rarity_core.data.labels import identity, spelling
from rarity_core.data.table import Table
from rarity_core.frozen.reading import predicted_as
from rarity_core.frozen.scores.kind import ScoreKind, Values, require_distinct
from rarity_core.messages import Note, counted, listed, quoted


class _OfOneColumn(ScoreKind):
    column: str

    @property
    def heading(self) -> str:
        return self.column

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)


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
        require_distinct(self.words, self.column)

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
