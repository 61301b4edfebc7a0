"""The types of value that an option can take: how each is typed, checked, and written out again."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, get_args

import numpy as np
import pandas as pd

from rarity_core.data.conditions import Condition
from rarity_core.data.table import ReadOptions, folded
from rarity_core.data.terms import MappingMethod
from rarity_core.evaluation.metric_names import metric_key
from rarity_core.evaluation.rules import threshold_text
from rarity_core.messages import InputError, listed, quoted

Pair = tuple[str, Any]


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


def _items(value: Any) -> list[Any]:
    """One value or several. A single "99" is one value, and not two nines."""
    if isinstance(value, Mapping):
        raise WrongValueError("one value or a list", value)
    if isinstance(value, set):
        return sorted(value, key=str)
    return list(value) if pd.api.types.is_list_like(value) else [value]


def _number(value: Any) -> float:
    try:
        return float(f"{value[:-1]}e-2" if isinstance(value, str) and value.endswith("%") else value)
    except (TypeError, ValueError):
        raise WrongValueError("a number", value) from None


def _word(value: object) -> str:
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
        return [_word(value)]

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
        number = _number(value)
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
        return tuple(map(super().checked, _items(value)))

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
        return tuple(map(readable, _items(value)))

    def words(self, value: Any) -> list[str]:
        return [_word(each) for each in _items(value)]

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
        items = [float(str(each)) if isinstance(each, np.floating) else each for each in _items(value)]
        return tuple(each if each is None or isinstance(each, str) else _number(each) for each in items)

    def words(self, value: Any) -> list[str]:
        return ["none" if each is None else _word(each) for each in value]

    def literal(self, value: Any) -> object:
        return value[0] if len(value) == 1 and value[0] is not None else list(value)


class Pairs(Kind):
    """The flag takes NAME=VALUE and can be repeated. The keyword takes a dict, and the project holds its items."""

    annotation = "Mapping[str, str]"
    flag_type = list[str]

    def split(self, text: str) -> Pair:
        name, _, value = text.rpartition("=")
        return name.strip(), value.strip()

    def parsed(self, typed: list[str], flag: str) -> Any:
        for text in typed:
            if "=" not in text:
                raise WrongValueError(self.metavar, text)
        return [self.split(readable(text)) for text in typed]

    def checked(self, value: Any) -> tuple[Pair, ...]:
        try:
            items = dict(value).items()
        except (TypeError, ValueError):
            raise WrongValueError("a dict", value) from None
        return tuple((str(name), self.checked_value(each)) for name, each in items)

    def checked_value(self, value: Any) -> Any:
        return str(value)

    def words(self, value: Iterable[Pair]) -> list[str]:
        return [f"{name}={_word(each)}" for name, each in value]

    def literal(self, value: Iterable[Pair]) -> object:
        return dict(value)

    def added(self, held: Iterable[Pair], new: Collection[Pair]) -> tuple[Pair, ...]:
        """A name has one value."""
        return tuple({folded(name): (name, each) for name, each in (*held, *new)}.values())


class Captions(Pairs):
    """The text may hold a "=" of its own, as in "n = 40"."""

    def split(self, text: str) -> Pair:
        name, _, value = text.partition("=")
        return name, value


class Numbers(Pairs):
    annotation = "Mapping[str, float]"

    def checked_value(self, value: Any) -> float:
        return _number(value)


@dataclass(frozen=True)
class Limits(Numbers):
    """On metrics, under their keys. Of two flags for one metric the stricter holds."""

    at_least: bool = True

    def parsed(self, typed: list[str], flag: str) -> dict[str, float]:
        limits = [(metric_key(name), _number(text)) for name, text in super().parsed(typed, flag)]
        strictest = max if self.at_least else min
        return {key: strictest(value for other, value in limits if other == key) for key, _ in limits}

    def checked(self, value: Any) -> tuple[Pair, ...]:
        limits: dict[str, float] = {}
        for name, limit in super().checked(value):
            key = metric_key(name)
            if key in limits:
                raise InputError(
                    f"{quoted(name)} is another name for {quoted(key)}, which has a limit already. Keep one."
                )
            limits[key] = limit
        return tuple(limits.items())


class Settings(Pairs):
    annotation = "Mapping[str, object]"

    def parsed(self, typed: list[str], flag: str) -> Any:
        pairs = super().parsed(typed, flag)
        for name, _ in pairs:
            check_one_value(f"{flag} {name}", [value for other, value in pairs if other == name])
        return pairs

    def checked_value(self, value: Any) -> int | float | str:
        if isinstance(value, np.generic):
            value = value.item()
        return value if isinstance(value, int | float) else str(value)

    def added(self, held: Iterable[Pair], new: Collection[Pair]) -> tuple[Pair, ...]:
        return tuple(sorted(super().added(held, new)))


class MappingMethods(Settings):
    annotation = "Mapping[str, str]"

    def checked_value(self, value: Any) -> str:
        method = str(value).casefold()
        if method not in get_args(MappingMethod):
            raise WrongValueError("platt or isotonic for each score", value)
        return method


class ValuesInColumns(Pairs):
    """A column can have several."""

    annotation = "Mapping[str, object] | Iterable[tuple[str, object]]"

    def checked(self, value: Any) -> tuple[Pair, ...]:
        return ReadOptions(missing_in=value).missing_in

    def literal(self, value: Iterable[Pair]) -> object:
        by_column: dict[str, list[str]] = {}
        for column, each in value:
            by_column.setdefault(column, []).append(each)
        return {column: values[0] if len(values) == 1 else values for column, values in by_column.items()}

    def added(self, held: Iterable[Pair], new: Collection[Pair]) -> tuple[Pair, ...]:
        return tuple(dict.fromkeys((*held, *new)))


class OptionValues(ValuesInColumns):
    """Other options by name, each with a value as its flag takes it, which may hold a "=" of its own."""

    def split(self, text: str) -> Pair:
        name, _, value = text.partition("=")
        return name.strip(), value


class Orders(Pairs):
    """Words that hold a comma are set apart by | instead."""

    annotation = "Mapping[str, Sequence[object]]"

    def split(self, text: str) -> Pair:
        column, _, words = text.partition("=")
        return column.strip(), words.split("|" if "|" in words else ",")

    def checked_value(self, value: Any) -> tuple[str, ...]:
        return tuple(map(str, _items(value)))

    def words(self, value: Iterable[Pair]) -> list[str]:
        return [f"{column}={('|' if ',' in ''.join(words) else ',').join(words)}" for column, words in value]

    def literal(self, value: Iterable[Pair]) -> object:
        return {column: list(words) for column, words in value}
