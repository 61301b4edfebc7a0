"""What every kind of score can do."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from rarity_core.data.labels import identity
from rarity_core.data.table import Table
from rarity_core.frozen.reading import Floats
from rarity_core.messages import InputError, Note, quoted

if TYPE_CHECKING:
    from rarity_core.frozen.scores.nested import Score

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


def require_distinct(words: tuple[str, ...], column: str) -> None:
    if not words or len(set(map(identity, words))) < len(words):
        raise InputError(f"The values of {quoted(column)} must each be listed once.")
