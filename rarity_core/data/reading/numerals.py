"""Reads a column of text as numbers, or says why it is not one."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rarity_core.data.reading import lists, money
from rarity_core.data.reading.cells import (
    LONG,
    Mask,
    Text,
    emptied,
    has_few_values,
    holding,
    holding_only,
    mask,
    matching,
)
from rarity_core.data.reading.not_numbers import cause_among
from rarity_core.data.reading.spellings import ANY_NUMBER, LIMIT, NUMBER, OTHER_MARK, TWO_READINGS
from rarity_core.data.table import IN_ORDER, Refusal
from rarity_core.data.text_bytes import TextBytes, buffer_of
from rarity_core.messages import Note, WayOut, counted, quoted

Floats = NDArray[np.float64]


def plain_numbers(cells: pa.Array | Text) -> Floats | None:
    with suppress(pa.ArrowInvalid):
        pc.cast(cells[:20], pa.float64())  # Arrow is slow to fail on a long run of words
        return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)
    return None


def _ends_with_minus(cells: Text) -> bool:
    return any(holding(chunk, "-") and pc.ends_with(chunk, "-").true_count for chunk in cells.chunks)


def _undecorated(cells: pa.Array, mark: str | None) -> Floats | None:
    """If every cell is a bare number, without a separator of thousands, a unit or a limit."""
    if len(cells) >= LONG and not cells.null_count and len(buffer_of(cells)) == len(cells):
        digits = np.frombuffer(buffer_of(cells), np.uint8) - np.uint8(ord("0"))  # one byte in each cell, as labels have
        if digits.max() <= 9 and (TextBytes.of(cells).lengths == 1).all():
            return digits.astype(np.float64)
    if mark != "," or not holding(cells, ".,"):
        return plain_numbers(cells)
    if holding(cells, "."):
        return None
    validity, offsets, text = cells.buffers()
    with_points = pa.py_buffer(text.to_pybytes().replace(b",", b"."))  # ten times quicker than cell by cell
    return plain_numbers(
        pa.Array.from_buffers(cells.type, len(cells), [validity, offsets, with_points], -1, cells.offset)
    )


class _LateRefusal(Refusal):
    """For a long column of IDs, dates or classes. Its cells are examined only if someone asks why it is refused."""

    _examine: Callable[[], Floats | Refusal]

    def __init__(self, examine: Callable[[], Floats | Refusal]) -> None:
        object.__setattr__(self, "_examine", examine)

    @cached_property
    def _found(self) -> Refusal:
        found = self._examine()
        assert isinstance(found, Refusal)
        return found

    message = property(lambda self: self._found.message)
    ways_out = property(lambda self: self._found.ways_out)
    mostly_numbers = property(lambda self: self._found.mostly_numbers)
    needs_decimal_mark = property(lambda self: self._found.needs_decimal_mark)


class Numerals:
    """The numbers in a column's cells, without any brackets or currency around them. `parse` adds the notes."""

    def __init__(self, name: str, cells: Text, written: Text, rows: "pd.Index[int]") -> None:
        """`cells` lack the missing values. `written` are the cells as messages quote them."""
        self.name = name
        self.rows = rows
        self.notes: tuple[Note, ...] = ()
        self.notes_if_used: tuple[Note, ...] = ()
        self.has_limits = False
        self._written = written
        self.are_bare = holding_only(cells, "0123456789.,eE+-") and not _ends_with_minus(cells)
        in_lists = None if self.are_bare else lists.scores_in(cells)
        self._amounts = None if self.are_bare or in_lists else money.amounts_in(cells)
        self.is_pair = in_lists is not None and in_lists[1]
        self.cells = cells
        self.mark = "." if in_lists else None  # where the cells' form settles it
        if in_lists:
            self.cells = in_lists[0]
        elif self._amounts:
            self.cells = self._amounts.cells

    def parse(self, mark: str | None, rank_limits: bool, codes: list[float]) -> Floats | Refusal:
        """`mark` is None where nothing tells the decimal mark. `codes` are numbers that mean missing."""
        if len(self.cells) >= LONG and self._starts_with_words():
            return _LateRefusal(partial(self._parse, mark, rank_limits, codes))
        return self._parse(mark, rank_limits, codes)

    def _starts_with_words(self) -> bool:
        """Then the column is refused under either decimal mark."""
        first = self.cells[:100].drop_null()[:1]
        return not matching(first, ANY_NUMBER).all() and plain_numbers(pc.replace_substring(first, ",", ".")) is None

    def _parse(self, mark: str | None, rank_limits: bool, codes: list[float]) -> Floats | Refusal:
        values = np.empty(len(self.cells))
        wrong = np.zeros(len(self.cells), dtype=bool)
        plain = True
        start = 0
        for chunk in self.cells.chunks:
            part = slice(start, start + len(chunk))
            start = part.stop
            if (floats := _undecorated(chunk, mark)) is not None:
                values[part] = floats
                continue
            plain = False
            if has_few_values(chunk) and not matching(pc.unique(chunk), ANY_NUMBER).any():
                wrong[part] = mask(chunk.is_valid())  # spares a column of classes the pattern on every row
                continue
            invalid = pc.invert(pc.match_substring_regex(chunk, NUMBER[mark or "."]))
            wrong[part] = mask(invalid)
            values[part] = _decorated(emptied(chunk, invalid), mark or ".")
        if wrong.any():
            return self._refuse_words(wrong, mark or ".")
        if self._amounts and self._amounts.in_other_currency.any():
            return self._refusal("mixes currencies", self._amounts.in_other_currency, "Convert them to one.")
        if mark is None and holding(self.cells, ".,"):
            return self._refuse_two_readings(matching(self.cells, TWO_READINGS))
        limits = matching(self.cells, "^" + LIMIT) if not plain and holding(self.cells, "<>≤≥") else wrong
        if codes:
            values[np.isin(values, codes) & ~limits] = np.nan
        self._note_surroundings(values)
        if plain:
            return values
        self._note_thousands(values, mark or ".")
        return self._check_percentages(values) or self._ranked(values, limits, rank_limits)

    def _refusal(self, what: str, offending: Mask, advice: str, *ways_out: WayOut, mostly: bool = True) -> Refusal:
        places = np.flatnonzero(offending)
        first = ", ".join(f"{self._shown(at)} in row {self.rows[at]}" for at in places[:3].tolist())
        more = f" and {counted(len(places) - 3, 'more row')}" if len(places) > 3 else ""
        return Refusal(f"Column {quoted(self.name)} {what}: {first}{more}. {advice}", ways_out, mostly)

    def _shown(self, place: int) -> str:
        return quoted(self._written[place].as_py(), 30)

    def _refuse_words(self, wrong: Mask, mark: str) -> Refusal:
        first = self.cells[int(wrong.argmax())].as_py()
        if re.match(ANY_NUMBER, first):
            what = f"has numbers that do not fit the decimal mark {quoted(mark)}"
            advice = "Choose the decimal mark, or write all numbers with the same one."
            return replace(self._refusal(what, wrong, advice, {"decimal": OTHER_MARK[mark]}), needs_decimal_mark=True)

        filled = len(self.cells) - self.cells.null_count
        mostly = bool(2 * wrong.sum() <= filled)
        end = np.flatnonzero(wrong)[:10_000][-1] + 1
        examples = pc.unique(self.cells[:end].filter(wrong[:end]))[:100].to_pylist()
        if cause := cause_among(examples):
            offending = wrong & matching(self.cells, cause.pattern)
            if cause.is_measurement:
                mostly = bool(2 * (wrong & ~offending).sum() <= filled)
            shown = offending if offending.any() else wrong
            return self._refusal(cause.what, shown, cause.advice, *cause.ways_out, mostly=mostly)
        if wrong.sum() == filled:
            advice = "Choose a column of numbers, or put the words in order."
            return self._refusal("has values that are not numbers", wrong, advice, IN_ORDER, mostly=False)
        advice = "Correct such values. If they mean that there is no result, declare them missing."
        missing: WayOut = {"missing": first} if len(first) <= 30 else "missing"
        return self._refusal("has values that are not numbers", wrong, advice, missing, mostly=mostly)

    def _refuse_two_readings(self, unclear: Mask) -> Refusal:
        what = "has numbers whose mark may set off decimals or thousands"
        refusal = self._refusal(what, unclear, "Choose the decimal mark.", {"decimal": "."}, {"decimal": ","})
        return replace(refusal, needs_decimal_mark=True)

    def _note_surroundings(self, values: Floats) -> None:
        if self._amounts and self._amounts.is_ledger_minus.any():
            at = int(self._amounts.is_ledger_minus.argmax())
            self._note_if_used("ledger_minus", f"amounts such as {self._shown(at)} are negative: {values[at]:.15g}")
        if self.is_pair:
            text = "each cell holds the probabilities of two classes. The second, which is that of class 1, is read"
            self._note_if_used("second_probability", text)

    def _note_thousands(self, values: Floats, mark: str) -> None:
        if holding(self.cells, OTHER_MARK[mark]):
            at = int(mask(pc.match_substring(self.cells, OTHER_MARK[mark])).argmax())
            reading = f"{self._shown(at)} is read as {values[at]:.15g}"
            self._note("thousands", f"{quoted(OTHER_MARK[mark])} sets off thousands: {reading}")

    def _check_percentages(self, values: Floats) -> Refusal | None:
        if holding(self.cells, "%"):
            signed = mask(pc.match_substring(self.cells, "%"))
            bare = ~signed & np.isfinite(values) & (values != 0)
            if bare.any():
                what = "has numbers with and without a percent sign"
                return self._refusal(what, min(bare, signed, key=np.sum), "Write them all in the same way.")
            self._note("percent", "percentages are read as fractions: 50% is 0.5")
        return None

    def _ranked(self, values: Floats, limits: Mask, is_chosen: bool) -> Floats | Refusal:
        """Limits rank without the user's choice where their place among the measurements is certain."""
        if not limits.any():
            return values
        below = matching(self.cells, "^[<≤]")
        if not is_chosen and (unclear := self._overlapping(values, below, limits & ~below)).any():
            advice = "Choose to rank them below and above the measured values."
            what = (
                "has limits that overlap its other values" if (~limits & ~np.isnan(values)).any() else "has only limits"
            )
            return replace(self._refusal(what, unclear, advice, {"rank_limits": True}), needs_rank_limits=True)
        self.has_limits = True
        finite = values[np.isfinite(values)]
        low = float(finite.min()) if len(finite) else 0.0
        high = float(finite.max()) if len(finite) else 0.0
        for chosen, side, stand_in in (
            (below, "below", low / 2 if low > 0 else 2 * low or -1.0),
            (limits & ~below, "above", high / 2 if high < 0 else 2 * high or 1.0),
        ):
            if chosen.any():
                values[chosen] = stand_in
                example = self._shown(int(chosen.argmax()))
                ranked = f"{example} ({counted(chosen.sum(), 'row')}) rank {side} all measurements, as {stand_in!r}"
                self._note_if_used("limits_ranked", f"values such as {ranked}")
        return values

    def _overlapping(self, values: Floats, below: Mask, above: Mask) -> Mask:
        """The limits that a measurement may lie beyond. Limits alone are classes, as "<65" and "≥65" are."""
        measured = values[~(below | above | np.isnan(values))]
        if not len(measured):
            return below | above
        reaches = matching(self.cells, "^(?:[≤≥]|.=)") & np.isin(values, (measured.min(), measured.max()))
        return (below & (values > measured.min())) | (above & (values < measured.max())) | reaches

    def _note_if_used(self, code: str, text: str) -> None:
        self.notes_if_used += (Note(code, f"In column {quoted(self.name)}, {text}."),)

    def _note(self, code: str, text: str) -> None:
        self.notes += (Note(code, f"In column {quoted(self.name)}, {text}."),)


def _decorated(cells: pa.Array, mark: str) -> Floats:
    """Parses cells that match NUMBER[mark]."""
    if holding(cells, "%"):
        # An exponent, because dividing by 100 would round a second time.
        cells = pc.if_else(pc.match_substring(cells, "%"), pc.binary_join_element_wise(cells, "e-2", ""), cells)
    for old, new in ((OTHER_MARK[mark], ""), (",", "."), ("−", "-"), ("∞", "inf"), ("%", "")):
        if holding(cells, old):
            cells = pc.replace_substring(cells, old, new)
    if (floats := plain_numbers(cells)) is not None:
        return floats
    bare = pc.replace_substring_regex(cells, "[^-+.0-9a-zA-Z]", "")
    return pc.cast(bare, pa.float64()).to_numpy(zero_copy_only=False)
