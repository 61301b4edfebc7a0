"""What a column's heading says and offers. These are plain values, so roles can be tested without a browser."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Action = Callable[[], object]
Kind = Literal["label", "score", "other", "feature", "unused"]

LABEL = "True class (label)"
UNUSED = "Not used"


@dataclass(frozen=True)
class Choice:
    """A line of a menu, or a button. Without `act` it is shown but cannot be chosen, and `hint` says why."""

    text: str
    act: Action | None
    is_on: bool = False
    hint: str = ""
    is_switch: bool = False  # it goes on and off by itself, and leaves the others as they are
    is_rare: bool = False  # it is folded away while it is off
    section: str = ""


@dataclass(frozen=True)
class Heading:
    """`role` is on the button that opens the `choices`. `remark` stands under the picture."""

    role: str
    kind: Kind
    choices: tuple[Choice, ...] = ()
    remark: str = ""


@dataclass(frozen=True)
class Card:
    """It stands beside its column. While it `is_question`, nothing can be evaluated."""

    column: str
    text: str
    choices: tuple[Choice, ...]
    is_question: bool = True
