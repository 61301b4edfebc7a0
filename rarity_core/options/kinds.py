"""The types of value that an option can take: how each is typed, checked, and written out again.

Those that take NAME=VALUE are in pair_kinds.py.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rarity_core.data.conditions import Condition
from rarity_core.evaluation.rules import threshold_text
from rarity_core.messages import InputError, listed, quoted


class WrongValueError(Exception):
    """`wanted` continues "This option takes …"."""

    def __init__(self, wanted: str, value: object) -> None:
        super().__init__(f"takes {wanted}, not {quoted(value)}")


def check_one_value(flag: str, values: list[str]) -> None:
    different = list(dict.fromkeys(values))
    if len(different) > 1:
        raise InputError(f"{flag} takes one value, but it was given {listed(different)}. Keep only one of them.")


def readable(text: object) -> str:
    """A shell can pass bytes that are not UTF-8, which no report or project could hold."""
    return str(text).encode(errors="replace").decode()


def items_of(value: Any) -> list[Any]:
    """One value or several. A single "99" is one value, and not two nines."""
    if isinstance(value, Mapping):
        raise WrongValueError("one value or a list", value)
    if isinstance(value, set):
        return sorted(value, key=str)
    return list(value) if pd.api.types.is_list_like(value) else [value]


def number_of(value: Any) -> float:
    try:
        return float(f"{value[:-1]}e-2" if isinstance(value, str) and value.endswith("%") else value)
    except (TypeError, ValueError):
        raise WrongValueError("a number", value) from None


def word_of(value: object) -> str:
    return threshold_text(value) if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Kind:
    """Unless a subclass says otherwise, one piece of text."""

    metavar: str = ""
    annotation: ClassVar[str] = "str"  # of the keyword
    flag_type: ClassVar[Any] = str

    @property
    def optional_annotation(self) -> str:
        return self.annotation if self.annotation in ("Any", "object") else f"{self.annotation} | None"

    def parsed(self, typed: Any, flag: str) -> Any:
        """From what the flag was given to what the keyword takes."""
        return typed

    def checked(self, value: Any) -> Any:
        """From what the keyword was given to what the project holds."""
        if pd.api.types.is_list_like(value) and not isinstance(value, tuple):
            raise WrongValueError("one value", value)
        return readable(value)

    def words(self, value: Any) -> list[str]:
        """What follows the flag, for each time that it is given."""
        return [word_of(value)]

    def literal(self, value: Any) -> object:
        """What the keyword is given."""
        return value

    def added(self, held: Any, new: Any) -> Any:
        return tuple(dict.fromkeys((*held, *new)))


class Text(Kind):
    pass


class NameOrValues(Kind):
    """The API turns values into a column of the table, and gives its name."""

    annotation = "str | ArrayLike"


class NameOrObject(Kind):
    """The API takes the user's own object out before the options are checked."""

    annotation = "Any"


class Separator(Kind):
    def words(self, value: str) -> list[str]:
        return ["tab" if value == "\t" else value]


class Choice(Kind):
    def __init__(self, choices: Iterable[str]) -> None:
        super().__init__("|".join(choices))

    def checked(self, value: Any) -> str:
        choices = self.metavar.split("|")
        if not isinstance(value, str) or value not in choices:
            raise WrongValueError(f"one of {listed(choices)}", value)
        return value


@dataclass(frozen=True)
class Number(Kind):
    """Give it limits only if the part of the project that holds it does not check them."""

    limits: tuple[float, float] | None = None
    annotation = "float"
    flag_type: ClassVar[Any] = float

    def checked(self, value: Any) -> float:
        number = number_of(value)
        if self.limits and not self.limits[0] <= number <= self.limits[1]:
            raise WrongValueError(f"a number from {self.limits[0]:g} to {self.limits[1]:g}", value)
        return number


class Whole(Number):
    annotation = "int"
    flag_type = int

    def checked(self, value: Any) -> int:
        number = super().checked(value)
        if isinstance(value, bool) or not number.is_integer():
            raise WrongValueError("a whole number", value)
        return int(number)


class Switch(Kind):
    annotation = "bool"
    flag_type = bool

    def checked(self, value: Any) -> bool:
        if pd.api.types.is_list_like(value) or value not in (True, False):
            raise WrongValueError("True or False", value)
        return bool(value)


class File(Kind):
    annotation = "str | PathLike[str]"
    flag_type = Path

    def checked(self, value: Any) -> Any:
        if not isinstance(value, str | PathLike):
            raise WrongValueError("a path", type(value).__name__)
        return Path(value)

    def literal(self, value: Any) -> object:
        return str(value)


class Files(File):
    """The flag can be repeated, and the keyword takes one path or a list."""

    annotation = "str | PathLike[str] | Iterable[str | PathLike[str]]"
    flag_type = list[Path]

    def checked(self, value: Any) -> Any:
        return tuple(map(super().checked, items_of(value)))

    def words(self, value: Any) -> list[str]:
        return list(map(str, value))

    def literal(self, value: Any) -> object:
        return self.words(value)


class FileOrFrame(File):
    annotation = "Any"

    def checked(self, value: Any) -> Any:
        return value if isinstance(value, pd.DataFrame) else super().checked(value)


class Texts(Kind):
    """The flag can be repeated, and the keyword takes one value or a list."""

    annotation = "str | Iterable[str]"
    flag_type = list[str]

    def checked(self, value: Any) -> Any:
        return tuple(map(readable, items_of(value)))

    def words(self, value: Any) -> list[str]:
        return [word_of(each) for each in items_of(value)]

    def literal(self, value: Any) -> object:
        words = self.words(value)
        return words[0] if len(words) == 1 else words


class NamesOrAll(Texts):
    """The API turns True and False into names."""

    annotation = "str | Iterable[str] | bool"


class NamesOrObjects(Texts):
    annotation = "Any"


class Values(Texts):
    """Of cells, which may be numbers."""

    annotation = "object"


class OneOrSeveral(Values):
    """The project holds a single one as it is, and not in a tuple."""

    def checked(self, value: Any) -> Any:
        texts = tuple(dict.fromkeys(super().checked(value)))
        return texts[0] if len(texts) == 1 else texts


class Conditions(Texts):
    def checked(self, value: Any) -> tuple[Condition, ...]:
        return tuple(dict.fromkeys(map(Condition.parse, super().checked(value))))

    def words(self, value: Iterable[Condition]) -> list[str]:
        return [condition.typed for condition in value]


class Thresholds(Texts):
    """Each is a number, one of the score's words, "rule", None to flag nothing, or SEGMENT=T."""

    annotation = "float | str | Sequence[float | str | None] | Mapping[str, float | str | None]"

    def parsed(self, typed: list[str], flag: str) -> list[str | None]:
        return [None if text == "none" else text for text in typed]

    def checked(self, value: Any) -> tuple[float | str | None, ...]:
        if isinstance(value, Mapping):
            thresholds = self.words(self.checked(list(value.values())))
            return tuple(f"{name}={threshold}" for name, threshold in zip(value, thresholds, strict=True))
        # A 32-bit 1.3 is 1.3, as in a table.
        items = [float(str(each)) if isinstance(each, np.floating) else each for each in items_of(value)]
        return tuple(each if each is None or isinstance(each, str) else number_of(each) for each in items)

    def words(self, value: Any) -> list[str]:
        return ["none" if each is None else word_of(each) for each in value]

    def literal(self, value: Any) -> object:
        return value[0] if len(value) == 1 and value[0] is not None else list(value)
