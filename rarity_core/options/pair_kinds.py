"""The kinds of option that take NAME=VALUE on the command line, and a dict in Python."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from rarity_core.data.table import ReadOptions, folded
from rarity_core.data.terms import MappingMethod
from rarity_core.evaluation.metric_names import metric_key
from rarity_core.messages import InputError, quoted
from rarity_core.options.kinds import Kind, WrongValueError, check_one_value, items_of, number_of, readable, word_of

Pair = tuple[str, Any]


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
        return [f"{name}={word_of(each)}" for name, each in value]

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
        return number_of(value)


@dataclass(frozen=True)
class Limits(Numbers):
    """On metrics, under their keys. Of two flags for one metric the stricter holds."""

    at_least: bool = True

    def parsed(self, typed: list[str], flag: str) -> dict[str, float]:
        limits = [(metric_key(name), number_of(text)) for name, text in super().parsed(typed, flag)]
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
        return tuple(map(str, items_of(value)))

    def words(self, value: Iterable[Pair]) -> list[str]:
        return [f"{column}={('|' if ',' in ''.join(words) else ',').join(words)}" for column, words in value]

    def literal(self, value: Iterable[Pair]) -> object:
        return {column: list(words) for column, words in value}
