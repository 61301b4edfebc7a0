"""A score in SQL, and whether it reaches a threshold. A new kind of score registers with `value_of`."""

import math
from dataclasses import replace
from functools import singledispatch
from itertools import pairwise

import numpy as np

from rarity_core.frozen.decisions.threshold import flags
from rarity_core.frozen.export.sql_cells import (
    BREAK,
    INFINITY,
    Value,
    case,
    no_sql,
    number,
    numeric,
    spellings,
    texts,
    word_key,
    worded,
)
from rarity_core.frozen.export.sql_equation import tree_sql
from rarity_core.frozen.reading import Reading
from rarity_core.frozen.scores import (
    CalibratedRisk,
    CategoryTerm,
    Equation,
    IsotonicRisk,
    Logistic,
    Measured,
    NumberTerm,
    PlattRisk,
    Predicted,
    Rated,
    Score,
    TimesAmount,
)


@singledispatch
def value_of(score: object, reading: Reading) -> Value:
    raise no_sql("SQL cannot work out its score")


@value_of.register
def _measured(score: Measured, reading: Reading) -> Value:
    return numeric(score.column, reading)


@value_of.register
def _rated(score: Rated, reading: Reading) -> Value:
    return worded(score.column, {word: place for place, word in enumerate(score.words, 1)})


@value_of.register
def _predicted(score: Predicted, reading: Reading) -> Value:
    return worded(score.column, dict.fromkeys(score.negative, 0.0) | {score.positive: 1.0})


@value_of.register
def _category(term: CategoryTerm, reading: Reading) -> Value:
    return worded(term.column, dict(term.levels))


@value_of.register
def _number_term(term: NumberTerm, reading: Reading) -> Value:
    value = numeric(term.column, reading)
    unusable = f"ABS({value.text}) = {INFINITY}"
    if term.kind == "log":
        gaps = (*value.gaps, f"{value.text} <= 0 OR {unusable}")
        return Value(f"{number(term.coefficient)} * LN({value.text})", gaps)
    return Value(f"{number(term.coefficient)} * {value.text}", (*value.gaps, unusable))


def _risk(*log_odds: str) -> str:
    lines = f"{BREAK}+ ".join(log_odds)
    return f"1e0 / (1e0 + EXP(-({BREAK}{lines}".replace(BREAK, f"{BREAK}  ") + f"{BREAK})))"


@value_of.register
def _logistic(score: Logistic, reading: Reading) -> Value:
    terms = [value_of(term, reading) for term in score.terms]
    gaps = tuple(gap for term in terms for gap in term.gaps)
    return Value(_risk(number(score.intercept), *(term.text for term in terms)), gaps)


@value_of.register
def _equation(score: Equation, reading: Reading) -> Value:
    log_odds = tree_sql(score.tree, lambda leaf: value_of(score.term(leaf), reading))
    return Value(_risk(log_odds.text), log_odds.gaps)


@value_of.register
def _platt(score: PlattRisk, reading: Reading) -> Value:
    inner = value_of(score.score, reading)
    ends = [(sign, end) for sign, end in (("<", score.low), (">", score.high)) if math.isfinite(end)]
    x = case([(f"{inner.text} {sign} {number(end)}", number(end)) for sign, end in ends], f"({inner.text})")
    if score.on_log_odds:
        x = f"(LN({x}) - LN(1e0 - {x}))"
    return Value(_risk(number(score.intercept), *([f"{number(score.slope)} * {x}"] if score.slope else [])), inner.gaps)


@value_of.register
def _isotonic(score: IsotonicRisk, reading: Reading) -> Value:
    inner = value_of(score.score, reading)
    x = f"({inner.text})"
    branches = [(f"{x} < {number(score.points[0][0])}", number(score.points[0][1]))]
    for (start, low), (end, high) in pairwise(score.points):
        rise = f" + {number((high - low) / (end - start))} * ({x} - {number(start)})" if high != low else ""
        branches.append((f"{x} < {number(end)}", number(low) + rise))
    return Value(case(branches, number(score.points[-1][1])), inner.gaps)


@value_of.register
def _times_amount(score: TimesAmount, reading: Reading) -> Value:
    risk = value_of(score.score, reading)
    amount = numeric(score.amount, reading)
    gaps = [*risk.gaps, *amount.gaps]
    if not score.score.is_risk:
        gaps.append(f"{risk.text} NOT BETWEEN 0 AND 1")
    if not isinstance(score.score, Logistic):
        gaps.append(f"ABS({amount.text}) = {INFINITY} AND {risk.text} = 0")
    return Value(f"({risk.text}) * {amount.text}", tuple(gaps))


def _uncalibrated(score: CalibratedRisk, threshold: float, lower: bool) -> tuple[float | None, bool]:
    """The threshold and the direction that flag the same rows on the raw score. It is found by halving."""
    is_lower = lower == score.mapping.rises
    sign = -1 if is_lower else 1
    last = int(np.array(math.inf).view(np.int64))  # floats are in the order of their bits

    def at(place: int) -> float:
        return sign * math.copysign(float(np.array(abs(place)).view(np.float64)), place)

    def is_flagged(place: int) -> bool:
        with np.errstate(over="ignore"):
            risk = score.mapping.risks(np.array([at(place)]))[0]
        return bool(risk <= threshold if lower else risk >= threshold)

    outside, inside = -last - 1, last + 1
    while inside - outside > 1:
        middle = (inside + outside) // 2
        outside, inside = (outside, middle) if is_flagged(middle) else (middle, inside)
    return (at(inside) if inside <= last else None), is_lower


def _for_threshold(reading: Reading, column: str, threshold: float, lower: bool) -> Reading:
    """Without the 32-bit copies of the column's other thresholds, which would only lengthen the SQL."""
    own = reading.column(column)
    if own.confidence:
        return reading
    pairs = tuple(pair for pair in own.read_as if np.ptp(flags(np.array(pair), threshold, lower)))
    return replace(reading, columns=(replace(own, read_as=pairs),))


def reaches(score: Score, threshold: float | None, lower: bool, reading: Reading) -> Value:
    """The condition that the score is at the threshold or beyond it."""
    if isinstance(score, CalibratedRisk) and threshold is not None:
        return reaches(score.score, *_uncalibrated(score, threshold, lower), reading)
    if isinstance(score, Measured) and threshold is not None:
        reading = _for_threshold(reading, score.column, threshold, lower)
    value = value_of(score, reading)
    if threshold is None:
        return Value("1 = 0", value.gaps)
    if isinstance(score, Rated):
        words = [word for at, word in enumerate(score.words, 1) if (at <= threshold if lower else at >= threshold)]
        counting = texts(*(each for word in words for each in spellings(word, score.words)))
        return Value(f"{word_key(score.column, score.words)} IN ({counting})" if words else "1 = 0", value.gaps)
    return Value(f"{value.text} {'<=' if lower else '>='} {number(threshold)}", value.gaps)
