"""An equation's text as a list of numbers, columns, words and signs, however a journal has typeset them."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from rarity_core.messages import InputError

_SIGNS = {
    **dict.fromkeys("-−–—‐‑‒－", "-"),
    **dict.fromkeys("*×·⋅∙•∗✕", "*"),
    **dict.fromkeys("/÷∕⁄", "/"),
    **dict.fromkeys("([{", "("),
    **dict.fromkeys(")]}", ")"),
    **{"**": "^", "=": "==", "≥": ">=", "≤": "<=", "≠": "!=", "<>": "!=", "＋": "+"},
    **{sign: sign for sign in ("+", "^", ",", "<", ">", "<=", ">=", "==", "!=")},
}
_SIGN = re.compile("|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True))))
_NUMBER = re.compile(r"([0-9]+([.·][0-9]+|\.)?|\.[0-9]+)([eE][-+−–]?[0-9]+)?")  # some journals print 0·05
_RAISED = re.compile("⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂ₑ", "-0123456789012e")
_NAME = re.compile(r"√|[^\W⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_COLUMN = re.compile("`((?:[^`]|``)+)`")
_WORD = re.compile('"((?:[^"]|"")*)"|\'([^\']*)\'|“([^”]*)”|‘([^’]*)’')
_SPACE = re.compile("[\\s\u200b\u2060-\u2063\ufeff]*")
_SHOWN = 24  # characters on each side of a fault


@dataclass(frozen=True)
class Token:
    kind: Literal["number", "column", "word", "name", "sign", "end"]  # a name is not that of a column
    text: str
    place: int


def fault_at(text: str, place: int, problem: str) -> InputError:
    before = "…" * (place > _SHOWN) + text[max(0, place - _SHOWN) : place]
    after = text[place : place + _SHOWN] + "…" * (len(text) > place + _SHOWN)
    shown = " ".join(f"{before}▶{after}".split())
    return InputError(f'The equation cannot be read at the mark in "{shown}": {problem}')


def _patterns(text: str, columns: Collection[str]) -> list[tuple[str, re.Pattern[str]]]:
    """For the columns that the text may name, longest first. A heading that is only a number needs backticks."""
    lowered = text.lower()
    named = [name for name in columns if re.search(r"[^\W\d]", name) and name.lower().split()[0] in lowered]
    ends = r"(?![^\W⁰¹²³⁴⁵⁶⁷⁸⁹])"
    return [
        (name, re.compile(r"\s+".join(map(re.escape, name.split())) + ends, re.IGNORECASE))
        for name in sorted(named, key=lambda name: (-len(name), name not in text))
    ]


def tokens_of(text: str, columns: Collection[str], start: int = 0) -> list[Token]:
    patterns = _patterns(text, columns)
    tokens = []
    place = start
    while (place := _SPACE.match(text, place).end()) < len(text):  # type: ignore[union-attr]  # it matches nothing too
        headings = [(name, match) for name, pattern in patterns if (match := pattern.match(text, place))]
        if found := _COLUMN.match(text, place):
            tokens.append(Token("column", found[1].replace("``", "`"), place))
        elif headings:
            name, found = next((pair for pair in headings if pair[0] == headings[0][1][0]), headings[0])
            tokens.append(Token("column", name, place))
        elif found := _NUMBER.match(text, place):
            digits = re.sub("[−–]", "-", found[0].replace("·", "."))
            if not math.isfinite(float(digits)):
                raise fault_at(text, place, "this number is too large.")
            tokens.append(Token("number", digits, place))
        elif found := _RAISED.match(text, place):
            power = found[0].translate(_LOWERED)
            tokens += [Token("sign", sign, place) for sign in ("^-" if power[0] == "-" else "^")]
            tokens.append(Token("number", power.lstrip("-")[:9], place))
        elif found := _WORD.match(text, place):
            tokens.append(Token("word", "".join(found.groups("")).replace('""', '"'), place))
        elif found := _SIGN.match(text, place):
            tokens.append(Token("sign", _SIGNS[found[0]], place))
        elif found := _NAME.match(text, place):
            name = found[0].translate(_LOWERED)
            tokens.append(Token("sign", "*", place) if name in ("x", "X") else Token("name", name, place))
        elif text[place:].strip() in (".", ";"):  # the sentence's own end
            break
        else:
            is_quote = text[place] in "`\"'“‘"
            raise fault_at(text, place, "this quote is not closed." if is_quote else "this sign has no meaning here.")
        place = found.end()
    return [*tokens, Token("end", "", len(text))]
