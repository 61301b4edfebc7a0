"""An equation's tree: its text, its values, and the forms in which papers print it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.scale import plain_number

Floats = NDArray[np.float64]
CERTAIN = 1e6  # the log-odds of a risk of 1. It is finite, so that it can be multiplied, and gives exactly 1 back
_DIGITS = 7  # of an updated coefficient


def _logit(risks: Floats) -> Floats:
    return np.clip(np.log(risks) - np.log(1 - risks), -CERTAIN, CERTAIN)


FUNCTIONS: dict[str, Callable[..., Floats]] = {
    "ln": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "abs": np.abs,
    "logit": _logit,
    "min": np.minimum,
    "max": np.maximum,
}
COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
_OPERATIONS = FUNCTIONS | {"*": np.multiply, "/": np.divide, "^": np.power, "-": np.negative}
_BINDING = {"+": 1, "-": 2, "*": 3, "/": 3, "^": 4}


@dataclass(frozen=True)
class Node:
    """`kind` is a function, a comparison, "+" (of any number of parts), "-" (of one), "*", "/" or "^".

    Or it is a leaf: a "number", a "column", or whether a column "is" or "is not" a word.
    """

    kind: str
    parts: tuple["Node", ...] = ()
    number: float = 0.0  # never below 0
    column: str = ""
    word: str = ""

    @cached_property
    def depth(self) -> int:
        return 1 + max((part.depth for part in self.parts), default=0)

    def nodes(self) -> Iterator["Node"]:
        """Its parts first, and then itself."""
        for part in self.parts:
            yield from part.nodes()
        yield self

    def renamed(self, names: Mapping[str, str]) -> "Node":
        parts = tuple(part.renamed(names) for part in self.parts)
        return replace(self, parts=parts, column=names.get(self.column, self.column))


def negated(node: Node) -> Node:
    return node.parts[0] if node.kind == "-" else Node("-", (node,))


def constant(value: float) -> Node:
    size = Node("number", number=abs(value))
    return negated(size) if value < 0 else size


def _in_quotes(text: str, mark: str) -> str:
    return mark + text.replace(mark, mark * 2) + mark


def text_of(node: Node, least: int = 0) -> str:
    """It reads back as the same tree. It has brackets if it binds less tightly than `least`."""
    kind, parts = node.kind, node.parts
    if kind == "number":
        return plain_number(node.number)
    if node.column:
        is_plain = node.column.isidentifier() and node.column.lower() not in (*FUNCTIONS, "log", "if", "i")
        name = node.column if is_plain else _in_quotes(node.column, "`")
        sign = "==" if kind == "is" else "!="
        return name if kind == "column" else f"({name} {sign} " + _in_quotes(node.word, '"') + ")"
    if kind in FUNCTIONS:
        return f"{kind}({', '.join(map(text_of, parts))})"
    if kind in COMPARISONS:
        return f"({text_of(parts[0], 5)} {kind} {text_of(parts[1], 2)})"
    if kind == "+":
        others = (
            f" - {text_of(each.parts[0], 3)}" if each.kind == "-" else f" + {text_of(each, 3)}" for each in parts[1:]
        )
        text = text_of(parts[0], 2) + "".join(others)
    elif kind == "-":
        text = f"-{text_of(parts[0], 3)}"
    elif kind == "^":
        text = f"{text_of(parts[0], 5)}^{text_of(parts[1], 5)}"
    else:
        text = f"{text_of(parts[0], 3)}{kind}{text_of(parts[1], 4)}"
    return f"({text})" if _BINDING[kind] < least else text


def values_of(node: Node, leaf: Callable[[Node], Floats], faults: list[tuple[Node, NDArray[np.bool_]]]) -> Floats:
    """NaN where a cell is empty, or where a part has no finite value. Each such part joins `faults`, with its rows."""
    if node.kind == "number":
        return np.array(node.number)
    parts = [values_of(part, leaf, faults) for part in node.parts]
    with np.errstate(all="ignore"):
        if node.column:
            values = leaf(node)
        elif node.kind == "+":
            values = sum(parts[1:], parts[0])
        else:
            values = (_OPERATIONS | COMPARISONS)[node.kind](*parts)
    is_gap = np.isnan(values) if node.column else np.zeros(np.shape(values), dtype=bool)
    for part in parts:
        is_gap = is_gap | np.isnan(part)
    is_fault = ~np.isfinite(values) & ~is_gap
    if is_fault.any():
        faults.append((node, is_fault))
    return np.where(is_gap | is_fault, np.nan, values)


_ONE = constant(1)
_HUNDRED = constant(100)


def _odds_in(node: Node) -> Node | None:
    """The x of 1 + exp(x)."""
    if node.kind != "+" or len(node.parts) != 2 or _ONE not in node.parts:
        return None
    other = node.parts[node.parts[0] == _ONE]
    return other.parts[0] if other.kind == "exp" else None


def log_odds_in(risk: Node) -> Node | None:
    """If this is a risk in one of the usual forms, its log-odds.

    Those are 1/(1 + exp(-x)), exp(x)/(1 + exp(x)) and a survival model's 1 - S^exp(x), each perhaps times 100.
    """
    kind, parts = risk.kind, risk.parts
    if kind == "*" and _HUNDRED in parts:
        return log_odds_in(parts[parts[0] == _HUNDRED])
    if kind == "/" and (x := _odds_in(parts[1])):
        if parts[0] in (_ONE, _HUNDRED):
            return negated(x)
        odds = Node("exp", (x,))
        return x if parts[0] in (odds, Node("*", (_HUNDRED, odds))) else None
    if kind == "+" and len(parts) == 2 and parts[0] == _ONE and parts[1].kind == "-":
        other = parts[1].parts[0]
        if other.kind == "exp" or (other.kind == "^" and other.parts[1].kind == "exp"):
            return Node("logit", (risk,))
        return negated(x) if (x := log_odds_in(other)) else None
    return None


def _factored(term: Node) -> tuple[float, Node | None]:
    """Its coefficient, and what that multiplies."""
    if term.kind == "number":
        return term.number, None
    if term.kind == "-":
        size, rest = _factored(term.parts[0])
        return -size, rest
    if term.kind in ("*", "/"):
        size, rest = _factored(term.parts[0])
        if rest is None and term.kind == "*":
            return size, term.parts[1]
        return size, Node(term.kind, (rest or _ONE, term.parts[1]))
    return 1.0, term


def _times(size: float, rest: Node) -> Node:
    if rest.kind in ("*", "/"):
        return Node(rest.kind, (_times(size, rest.parts[0]), rest.parts[1]))
    return rest if size == 1 else Node("*", (constant(size), rest))


def rescaled(log_odds: Node, intercept: float, slope: float) -> Node:
    """intercept + slope × these log-odds, multiplied out."""
    terms = []
    for size, rest in map(_factored, log_odds.parts if log_odds.kind == "+" else (log_odds,)):
        if rest is None:
            intercept += slope * size
            continue
        size = size if slope == 1 else float(f"{slope * size:.{_DIGITS}g}")
        terms.append(negated(_times(-size, rest)) if size < 0 else _times(size, rest))
    return Node("+", (constant(float(f"{intercept:.{_DIGITS}g}")), *terms))
