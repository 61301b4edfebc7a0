"""What every kind of decision can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Self

from rarity_core.data.labels import identity
from rarity_core.frozen.scores import Score
from rarity_core.messages import InputError

Cutoff = float | None  # None is never reached


class DecisionKind(ABC):
    @abstractmethod
    def text(self, name: str, unit: str = "") -> str:
        """A phrase that can be the subject of a sentence. `name` and `unit` are those of the rule's score."""

    @property
    def lower(self) -> bool:
        """Whether the low values of the rule's score are the positive, or the later, ones."""
        return False

    @property
    def scores(self) -> tuple[Score, ...]:
        """One for each class or label, if it reads those in place of the rule's one score."""
        return ()

    @property
    def columns(self) -> tuple[str, ...]:
        """Those of a file that it needs besides the scores."""
        return ()

    @property
    def answers(self) -> tuple[str, ...]:
        """The classes that it decides among. It has none if it only flags."""
        return ()

    @property
    def has_one_outcome(self) -> bool:
        """Whether it flags one positive class, so that its test is one table of four cells."""
        return not (self.answers or self.scores)

    @property
    def names(self) -> tuple[str, ...]:
        """The classes or segments that it knows by name."""
        return self.answers

    @property
    def cutoffs(self) -> tuple[Cutoff, ...]:
        """All those on the rule's one score."""
        return ()

    def moved(self, move: Callable[[Cutoff], Cutoff]) -> Self:
        """With each of its `cutoffs` changed."""
        return self

    def renamed(self, rename: Callable[[str], str]) -> Self:
        """With each of its `names` changed."""
        return self


def require_names(names: Iterable[str], fewest: int, what: str) -> None:
    keys = list(map(identity, names))
    if len(keys) < fewest or len(set(keys)) < len(keys):
        raise InputError(f"A rule's {what} must each be listed once, and be at least {fewest}.")
