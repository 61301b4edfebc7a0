"""What makes a rule flag the same rows in every program, whether a column is held in 32 or 64 bits.

The product reads a 32-bit float as its shortest decimal, 0.7. A database, or `astype(float)`, widens it to
0.699999988079071. Only the one 32-bit number nearest to a bound can have its two readings on different sides.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import numpy as np

from rarity_core.data.reading.cells import as_typed
from rarity_core.data.scores import Scores
from rarity_core.data.table import Table
from rarity_core.frozen.decisions import BySegment, HighestClass
from rarity_core.frozen.reading import Column, Floats
from rarity_core.frozen.rule import DecisionRule
from rarity_core.frozen.scores import Measured, Score
from rarity_core.messages import InputError

Pairs = tuple[tuple[float, float], ...]
_TOO_LONG_TO_TYPE = 12  # significant digits
_ROUND = 5  # a number with so few digits is a value of its own, and no rounded copy of a long one
_SAMPLE = 10_000
_NEAREST_ROWS = 2_000
_ARITHMETIC = 1e-12  # by how much two programs' logarithms and sums may differ, as a share


def _digits(value: float) -> int:
    return len(Decimal(repr(value)).normalize().as_tuple().digits)


def in_32_bits(values: Floats) -> tuple[Floats, Floats]:
    """The two readings of their 32-bit copies: the shortest decimals, and widened."""
    with np.errstate(over="ignore"):
        narrow = values.astype(np.float32)
    return as_typed(narrow), narrow.astype(np.float64)


def _fits_32_bits(values: Floats) -> bool:
    sample = values[np.isfinite(values)][:_SAMPLE]
    return any(np.array_equal(reading, sample) for reading in in_32_bits(sample))


def _copies(bound: float, decides: Callable[[float], object], own: Floats) -> Pairs:
    """Pairs of a cell and what it must be read as, for the bound's 32-bit copy to get one decision under both readings.

    A cell that may be a value of its own is left alone, and so is one that the rule's `own` data hold.
    """
    short, wide = (float(each[0]) for each in in_32_bits(np.array([bound])))
    if not math.isfinite(wide) or not wide:
        return ()
    is_copy = _digits(bound) >= _TOO_LONG_TO_TYPE and (bound == wide or _digits(short) > _ROUND)
    if not (is_copy or _digits(wide) >= _TOO_LONG_TO_TYPE or _fits_32_bits(own)):
        return ()
    meant = bound if is_copy or (bound == wide and _fits_32_bits(own)) else short
    cells = [cell for cell in dict.fromkeys((short, wide)) if decides(cell) != decides(meant)]
    return () if np.isin(cells, own).any() else tuple((cell, meant) for cell in cells)


def _own_numbers(table: Table, column: str) -> Floats:
    """With those of the rows that a filter or a test has taken away."""
    return (table.whole if table.whole and table.whole.has(column) else table).numbers(column)


def _of_threshold(threshold: float, lower: bool, own: Floats) -> Pairs:
    return _copies(threshold, lambda value: value <= threshold if lower else value >= threshold, own)


def _of_classes(decision: HighestClass, table: Table) -> Floats:
    return np.concatenate([_own_numbers(table, score.heading) for score in decision.scores])


def _copies_by_column(rule: DecisionRule, table: Table) -> Iterator[tuple[str, Pairs]]:
    """Of every bound in a rule that has one part."""
    decision = rule.decision
    if isinstance(decision, HighestClass) and decision.abstain_below is not None:
        own = _of_classes(decision, table)
        pairs = _of_threshold(decision.abstain_below, False, own)  # the same for all, so that a tie stays one
        yield from ((each.column, pairs) for each in decision.scores if isinstance(each, Measured))
    if isinstance(decision, BySegment):
        for edge in decision.bands:
            yield decision.column, _of_threshold(edge, False, _own_numbers(table, decision.column))
    if isinstance(rule.score, Measured):
        name = rule.score.column
        own = _own_numbers(table, name)
        for threshold in dict.fromkeys(each for each in decision.cutoffs if each is not None):
            yield name, _of_threshold(threshold, decision.lower, own)
            if sure := rule.reading.column(name).confidence:
                mirrored = round(sure.whole - threshold, 12)
                yield name, _of_threshold(mirrored, not decision.lower, (sure.whole - own).round(12))


def _decimals(rule: DecisionRule, table: Table) -> int | None:
    """Of the classes' scores, if they are rounded and have weights. 3 × 0.1 and 0.3 change places with the width."""
    if not (isinstance(rule.decision, HighestClass) and rule.decision.decider.has_weights):
        return None
    if not all(isinstance(score, Measured) for score in rule.deciding):
        return None
    own = _of_classes(rule.decision, table)
    own = own[np.isfinite(own)]
    for decimals in range(7):
        whole = np.rint(own * 10.0**decimals)
        if np.abs(whole).max(initial=0) <= 1e6 and np.array_equal(whole / 10.0**decimals, own):
            return decimals
    return None


def with_32_bit_copies(rule: DecisionRule, table: Table) -> DecisionRule:
    """With `read_as` for the thresholds on a column, and for the bounds of its filter. `table` has its own data."""
    found: dict[str, Pairs] = {}
    for condition in (each for each in rule.where if not table.scale(each.column).is_ordinal):
        with suppress(InputError):  # words and dates have no copies
            bound = table.number_for(condition.column, condition.value)
            own = _own_numbers(table, condition.column)
            pairs = _copies(bound, lambda value, bound=bound: np.sign(value - bound), own)  # type: ignore[misc]
            found[condition.column] = (*found.get(condition.column, ()), *pairs)
    for name, pairs in (each for part in rule.parts for each in _copies_by_column(part, table)):
        found[name] = tuple(dict.fromkeys((*found.get(name, ()), *pairs)))
    columns = {each.column: each for each in rule.reading.columns}
    if (decimals := _decimals(rule, table)) is not None:
        columns |= {name: replace(rule.reading.column(name), decimals=decimals) for name in rule.score_columns}
    columns |= {name: replace(columns.get(name, Column(name)), read_as=pairs) for name, pairs in found.items() if pairs}
    return replace(rule, reading=replace(rule.reading, columns=tuple(columns.values())))


def threshold_among(tested: Scores, table: Table, first: Scores, threshold: float | None) -> float | None:
    """The threshold that flags in another file what the rule does, if that file holds its 32-bit copy."""
    if threshold is None or first.scale.computed or first.scale.is_ordinal or not table.looks_numeric(first.column):
        return threshold
    return threshold_for_all(tested.values, _own_numbers(table, first.column), threshold, first.lower)


def threshold_for_all(tested: Floats, own: Floats, threshold: float | None, lower: bool = False) -> float | None:
    """The same for numbers, which may be those of several columns."""
    for held, meant in () if threshold is None else _of_threshold(threshold, lower, own.ravel()):
        if (tested == held).any():
            return held if meant == threshold else math.nextafter(held, -math.inf if lower else math.inf)
    return threshold


def widened(code: float) -> tuple[float, ...]:
    """A code such as 999.9, and what a database makes of it in a 32-bit column."""
    short, wide = (float(each[0]) for each in in_32_bits(np.array([code])))
    return (code, wide) if short == code != wide else (code,)


def _rounding_errors(score: Score, table: Table) -> Floats:
    """How far each row's score can move when any of its columns are held in 32 bits."""
    exact = score.values(table)[0]
    errors = np.zeros(len(exact))
    for name in (name for name in score.columns if name not in score.categories):
        if not table.scale(name).is_ordinal:
            tables = (table.with_numbers({table.real_name(name): each}) for each in in_32_bits(table.numbers(name)))
            errors += np.nan_to_num(np.fmax(*(np.abs(score.values(each)[0] - exact) for each in tables)))
    return errors


def frozen_threshold(score: Score, table: Table, scores: Scores, threshold: float | None) -> float | None:
    """A computed score's threshold is the number on the screen, unless rounding could carry a row across that.

    Then it is moved just clear of that row. It flags the same rows either way.
    """
    computed = scores.scale.computed
    if computed is None or threshold is None or math.isinf(threshold):
        return threshold
    sign = -1 if scores.lower else 1
    shown = computed.shortened(threshold)
    distances = np.abs(scores.values - shown)
    near = np.argpartition(distances, min(_NEAREST_ROWS, len(distances) - 1))[: _NEAREST_ROWS + 1]
    near = near[np.isfinite(distances[near])]
    if not len(near):
        return shown
    values = sign * scores.values[near]
    is_flagged = values >= sign * threshold
    least = _ARITHMETIC * np.abs(values)
    for errors in (least + 1.01 * _rounding_errors(score, table.rows(scores.rows[near], "near")), least):
        highest = float(np.min((values - errors)[is_flagged], initial=math.inf))
        lowest = float(np.max((values + errors)[~is_flagged], initial=-math.inf))
        if lowest < sign * shown <= highest:
            return shown
        edge, rounding = (highest, ROUND_FLOOR) if sign * shown > highest else (lowest, ROUND_CEILING)
        for digits in range(8, 17):
            moved = float(Context(digits, rounding).plus(Decimal(edge)))
            if lowest < moved <= highest and computed.flags_alike(sign * moved, threshold):
                return sign * moved
    return shown
