"""A number such as 999 that may stand for a missing value."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.doubts.doubt import Answer, Doubt
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.labels import is_unsure
from rarity_core.data.scale import plain_number
from rarity_core.messages import counted, joined, quoted

MISSING_CODE = "suspected_missing_code"
_HIGH_CODES = (9, 88, 99, 99.9, 99.99, 777, 888, 997, 998, 999, 999.9, 999.99, 7777, 8888, 9997, 9998, 9999, 9999.9)
_LOW_CODES = (-1, -7, -8, -9, -77, -88, -97, -98, -99, -99.9, -888, -998, -999, -999.9, -9999, -99999, -999999)
CODES = (*_HIGH_CODES, *_LOW_CODES, 9999.99, *(10**digits - 1 for digits in range(5, 11)))
PLAINEST_CODES = (999, 9999, -99, -999)  # these are suspected among the measurements too
_NEIGHBOURS = 10  # different values on each side
_TIMES_AS_OFTEN = 5
_FEWEST_BESIDE_A_DIGIT = 10  # other rows; among fewer, a 9 or a -1 easily stands apart

Floats = NDArray[np.float64]


def _far_codes(values: Floats) -> list[float]:
    """Those that lie far beyond the other values. A single row must lie further out than several."""
    if values.max() not in CODES and values.min() not in CODES:
        return []
    is_coded = np.isin(values, CODES)
    others = values[~is_coded]
    distinct = len(np.unique(others[:100_000]))
    if distinct < 2:
        return []
    least, lower_quartile, upper_quartile, most = np.quantile(others, (0, 0.25, 0.75, 1))
    step = 1 if (others[:100_000] % 1 == 0).all() else 0
    found = []
    for code, rows in zip(*np.unique(values[is_coded], return_counts=True), strict=True):
        far = most - least
        if rows > 1 and code != 9 and upper_quartile > lower_quartile:
            far = min(far, 3 * (upper_quartile - lower_quartile))
        if abs(code) < 10 and len(others) < _FEWEST_BESIDE_A_DIGIT:
            continue
        gap = max(code - most, least - code)
        is_only_negative = code < 0 <= least and distinct >= 10 and (code < -9 or least > 0 or rows >= 5)
        if (gap >= far and gap > step) or is_only_negative:
            found.append(float(code))
    return found


def _far_zero(values: Floats) -> list[float]:
    """Zero, where the measurements lie far above it, as those of sodium or of height do."""
    if values.min() != 0:
        return []
    others = values[values > 0][:100_000]
    if len(np.unique(others)) < _FEWEST_BESIDE_A_DIGIT or 2 * len(others) < len(values[:100_000]):
        return []
    least, lower_quartile, upper_quartile = np.quantile(others, (0, 0.25, 0.75))
    return [0.0] if least > 1 and least >= 3 * (upper_quartile - lower_quartile) > 0 else []


def _is_spike(values: Floats, code: float) -> bool:
    """Whether a code among the measurements is far commoner than its neighbours. A scale may pile up at its end."""
    rows = np.count_nonzero(values == code)
    if rows < _TIMES_AS_OFTEN or not values.min() < code < values.max():
        return False
    distinct, sizes = np.unique(values[values != code], return_counts=True)
    place = int(distinct.searchsorted(code))
    return bool(rows >= _TIMES_AS_OFTEN * sizes[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS].max())


def codes_in(values: Floats) -> list[float]:
    """Among finite values, those that stand apart. Zero is not looked for."""
    return [*_far_codes(values), *(code for code in PLAINEST_CODES if _is_spike(values, code))]


def may_hold_codes(values: Floats) -> NDArray[np.bool_]:
    """A quick first look at many columns, each a line of `values`."""
    ends = (np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1))
    repeats = np.isin(values, PLAINEST_CODES).sum(axis=1) >= _TIMES_AS_OFTEN
    return np.asarray(np.isin(ends, CODES).any(axis=0) | repeats)


def missing_codes(used: InUse) -> Iterator[Doubt]:
    for column in used.measured:
        numbers = used.numbers(column)
        if numbers is None or used.table.scale(column).is_ordinal:
            continue
        values = numbers[np.isfinite(numbers)]
        if not len(values):
            continue
        labelled = _labelled_codes(used, column, values)
        codes = sorted({*codes_in(values), *_far_zero(values), *labelled})
        others = values[~np.isin(values, codes)] if codes else values
        if not codes or not len(others):
            continue
        found = []
        for code in codes:
            meaning = f" ({quoted(labelled[code])})" if code in labelled else ""
            found.append(f"{plain_number(code)}{meaning} in {counted(used.table.rows_among(numbers == code), 'row')}")
        seen = (
            f"{quoted(column)} holds {joined(found)}; its other values run from {others.min():g} to {others.max():g}."
        )
        declared = tuple((column, plain_number(code)) for code in codes)
        answers = (
            Answer.of("They are missing", "source.reading.missing_in", declared),
            Answer.as_is("They are measurements", MISSING_CODE, column),
        )
        yield Doubt(MISSING_CODE, column, seen, answers)


def _labelled_codes(used: InUse, column: str, values: Floats) -> dict[float, str]:
    """Those that a statistical file labels with words such as "not measured"."""
    labelled = used.table.stated.labelled_codes.get(column, {})
    return {code: word for code, word in labelled.items() if is_unsure(word) and (values == code).any()}
