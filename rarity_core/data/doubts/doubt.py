"""A doubt about what the data mean, and the answers that settle it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from rarity_core.messages import InputError

ALL = "all"
_NAMED_WHOLE = ("columns.positive", "columns.scores", "columns.censored")


@dataclass(frozen=True)
class Edit:
    """A value for one place in the project, such as "columns.group"."""

    place: str
    value: object

    @property
    def adds(self) -> bool:
        """A tuple is added to what the place holds, unless it names the scores or the positive classes."""
        return isinstance(self.value, tuple) and self.place not in _NAMED_WHOLE


@dataclass(frozen=True)
class Answer:
    """`text` is short enough for a button, and holds none of the user's words unless the choice is among them."""

    text: str
    edits: tuple[Edit, ...]

    @classmethod
    def of(cls, text: str, place: str, value: object) -> "Answer":
        return cls(text, (Edit(place, value),))

    @classmethod
    def as_is(cls, text: str, code: str, column: str | None = None) -> "Answer":
        """The data mean what they say."""
        return cls.of(text, "as_is", (code if column is None else f"{code}={column}",))


@dataclass(frozen=True)
class Doubt:
    """`seen` says what the data hold, with its values and rows.

    If the first answer is clearly right, nobody is asked. It is taken, and `taken` is the note that says so.
    The answer "as is" comes last, since the Data page quotes the last one as what "as is" means.
    """

    code: str
    column: str | None
    seen: str
    answers: tuple[Answer, ...]
    taken: str = ""
    as_written: Answer | None = None  # what "as is" amounts to, where the data cannot be used without an edit

    @property
    def key(self) -> str:
        return self.code if self.column is None else f"{self.code}={self.column}"

    def is_among(self, as_is: Collection[str]) -> bool:
        return ALL in as_is or self.code in as_is or self.key in as_is


class OpenDoubtsError(InputError):
    """No figure can be given until the user has answered `doubts`."""

    def __init__(self, doubts: Iterable[Doubt], message: str = "") -> None:
        self.doubts = tuple(doubts)
        super().__init__(message or " ".join(doubt.seen for doubt in self.doubts))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.doubts, str(self))
