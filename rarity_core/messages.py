"""What the product tells a user about their input: refusals and notes.

All texts are plain, never Markdown or HTML, and may hold the user's own words.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, SupportsFloat

from rarity_core.notebook_html import html_block, html_paragraph

MAX_SEED = 2**31 - 1

# The name of an option, as in "label", or options with examples of their values, as in {"cost_fp": 1, "cost_fn": 10}.
WayOut = str | Mapping[str, object]


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the way out.

    Any one of `ways_out` would help. The command line shows them as flags, Python as keywords, and the dashboard not
    at all. `doubts` are the open questions about the data, if those are the cause.
    """

    doubts: tuple[Any, ...] = ()

    def __init__(self, message: str, *ways_out: WayOut) -> None:
        super().__init__(message)
        self.ways_out = ways_out


@dataclass(frozen=True)
class Note:
    """Something that a user should know about a result. `code` is stable; `text` may be reworded."""

    code: str
    text: str

    def _repr_html_(self) -> str:
        return html_block(html_paragraph(self.text, lead=f"{self.code}:"))


@dataclass(frozen=True)
class Conclusion:
    """What a page or a part of a report leads with."""

    headline: str
    detail: str = ""

    @property
    def text(self) -> str:
        return f"{self.headline} {self.detail}".strip()


def abridged(text: str, longest: int) -> str:
    """A long text loses its middle, since names that begin alike often differ at the end."""
    if len(text) <= longest:
        return text
    end = longest // 3
    return f"{text[: longest - end - 1]}…{text[-end:]}"


def quoted(value: object, longest: int = 60) -> str:
    text = abridged(" ".join(str(value).split()), longest)
    return f'"{text}"'


def listed(values: Iterable[object], most: int = 8) -> str:
    """The first few values, quoted."""
    first = list(islice(values, most + 1))
    return ", ".join(map(quoted, first[:most])) + (", …" if len(first) > most else "")


def counted(number: SupportsFloat, noun: str) -> str:
    return f"{float(number):,.0f} {noun}{'' if number == 1 else 's'}"


def conflict(first: str, second: str) -> InputError:
    """The refusal of two choices that cannot be used together. `first` starts the sentence."""
    return InputError(f"{first} cannot go with {second}. Leave out one of the two.")


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be from 0 to {MAX_SEED:,}.", {"seed": 0})


def joined(names: list[str], most: int = 4) -> str:
    """Names as a sentence lists them: "a, b and c"."""
    shown = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))
