"""How a score is worked out, in words for a protocol. A new kind of score registers with `defined`."""

import math
from collections.abc import Iterable
from functools import singledispatch

from rarity_core.data.equations.tree import COMPARISONS
from rarity_core.data.labels import positive_text
from rarity_core.data.scale import plain_number
from rarity_core.frozen.scores import (
    CategoryTerm,
    Equation,
    IsotonicRisk,
    Logistic,
    PlattRisk,
    Rated,
    TimesAmount,
)


def either(names: Iterable[str]) -> str:
    return positive_text(tuple(names))


def any_of(words: Iterable[str]) -> str:
    return either(f'"{word}"' for word in words)


def _signed(coefficient: float) -> str:
    return f"{'−' if coefficient < 0 else '+'} {plain_number(abs(coefficient))}"


def number(value: float) -> str:
    return "−" * (value < 0) + plain_number(abs(value)).replace("inf", "infinity")


@singledispatch
def defined(score: object) -> list[str]:
    """Sentences that say how the score is worked out, and when it cannot be. A plain column needs none."""
    return []


@defined.register
def _rated(score: Rated) -> list[str]:
    ratings = ", ".join(f'"{word}" ({place})' for place, word in enumerate(score.words, 1))
    return [f"From low to high, the ratings of {score.column} are {ratings}. Any other gets no decision."]


@defined.register
def _logistic(score: Logistic) -> list[str]:
    parts = [number(score.intercept)]
    others = []
    for term in score.terms:
        if isinstance(term, CategoryTerm):
            parts += [f'{_signed(size)} (if {term.column} is "{level}")' for level, size in term.levels if size]
            others.append(f"{term.column} must be {any_of(level for level, _ in term.levels)}")
        elif term.kind == "log":
            parts.append(f"{_signed(term.coefficient)} × ln({term.column})")
            others.append(f"{term.column} must be above 0")
        else:
            parts.append(f"{_signed(term.coefficient)} × {term.column}")
    equation = f"Here {score.name} = 1 / (1 + exp(−x)), where x = {' '.join(parts)}."
    return [equation, *([f"For a decision, {'; '.join(others)}."] if others else [])]


@defined.register
def _equation(score: Equation) -> list[str]:
    kinds = {node.kind for node in score.tree.nodes()}
    meanings = {
        "ln is the natural logarithm.": "ln" in kinds,
        "logit(p) is ln(p / (1 − p)).": "logit" in kinds,
        "A condition in brackets is 1 if it holds, and 0 if not.": bool(kinds & {"is", "is not", *COMPARISONS}),
    }
    return [
        f"Here {score.name} = 1 / (1 + exp(−x)), where x = {score.text}.",
        *(sentence for sentence, is_needed in meanings.items() if is_needed),
        *(f"For a decision, {each.column} must be {any_of(each.levels)}." for each in score.variables if each.levels),
        "A case for which x has no value gets no decision.",
    ]


@defined.register
def _platt(score: PlattRisk) -> list[str]:
    x = "ln(s / (1 − s))" if score.on_log_odds else "s"
    ends = [
        f"{side} {number(end)}"
        for side, end in (("at least", score.low), ("at most", score.high))
        if math.isfinite(end)
    ]
    held = f", taken as {' and '.join(ends)}" if ends else ""
    line = f"{number(score.intercept)} {_signed(score.slope)} × {x}"
    return [f"Here {score.heading} = 1 / (1 + exp(−({line}))), where s is {score.score.heading}{held}."]


@defined.register
def _isotonic(score: IsotonicRisk) -> list[str]:
    points = "; ".join(f"{number(x)} gives {number(risk)}" for x, risk in score.points)
    return [
        f"Here {score.heading} is read from {score.score.heading} along straight lines between these points, and is "
        f"level beyond them: {points}."
    ]


@defined.register
def _times_amount(score: TimesAmount) -> list[str]:
    return [f"Here {score.heading} is {score.score.heading} multiplied by {score.amount}."]
