"""Reads a column of text as numbers, or says why it is not one."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rarity_core.data.reading.cells import Mask, Text, emptied, holding, mask, matching
from rarity_core.data.reading.not_numbers import ORDER_FLAG, cause_among, missing_flag
from rarity_core.data.reading.spellings import ANY_NUMBER, CURRENCY, LIMIT, NUMBER, OTHER_MARK, TWO_READINGS
from rarity_core.data.table import Refusal
from rarity_core.messages import Note, counted, quoted

Floats = NDArray[np.float64]


def plain_numbers(cells: pa.Array | Text) -> Floats | None:
    with suppress(pa.ArrowInvalid):
        pc.cast(cells[:20], pa.float64())  # Arrow is slow to fail on a long run of words
        return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)
    return None


def _undecorated(cells: pa.Array, mark: str | None) -> Floats | None:
    """If every cell is a bare number, without a separator of thousands, a unit or a limit."""
    if mark != "," or not holding(cells, ".,"):
        return plain_numbers(cells)
    if holding(cells, "."):
        return None
    validity, offsets, text = cells.buffers()
    with_points = pa.py_buffer(text.to_pybytes().replace(b",", b"."))  # ten times quicker than cell by cell
    return plain_numbers(
        pa.Array.from_buffers(cells.type, len(cells), [validity, offsets, with_points], -1, cells.offset)
    )


@dataclass
class Numerals:
    """A column's cells, without its missing values. `parse` adds to `notes`."""

    name: str
    cells: Text
    rows: "pd.Index[int]"
    notes: tuple[Note, ...] = ()

    def parse(self, mark: str | None, rank_limits: bool, codes: list[float]) -> Floats | Refusal:
        """`mark` is None where nothing tells the decimal mark. `codes` are numbers that mean missing."""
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
            if len(pc.unique(chunk[:1000])) <= 20 and not matching(pc.unique(chunk), ANY_NUMBER).any():
                wrong[part] = mask(chunk.is_valid())  # spares a column of classes the pattern on every row
                continue
            invalid = pc.invert(pc.match_substring_regex(chunk, NUMBER[mark or "."]))
            wrong[part] = mask(invalid)
            values[part] = _decorated(emptied(chunk, invalid), mark or ".")
        if wrong.any():
            return self._refuse_words(wrong, mark or ".")
        if mark is None and holding(self.cells, ".,"):
            return self._refuse_two_readings(matching(self.cells, TWO_READINGS))
        limits = matching(self.cells, "^" + LIMIT) if not plain and holding(self.cells, "<>≤≥") else wrong
        if codes:
            values[np.isin(values, codes) & ~limits] = np.nan
        if plain:
            return values
        self._note_thousands(values, mark or ".")
        return self._check_units(values) or self._ranked(values, limits, rank_limits)

    def _refusal(
        self,
        what: str,
        offending: Mask,
        way_out: str,
        flag: str = "",
        mostly: bool = True,
        needs_decimal_mark: bool = False,
    ) -> Refusal:
        places = np.flatnonzero(offending)
        first = ", ".join(f"{quoted(self.cells[at].as_py(), 30)} in row {self.rows[at]}" for at in places[:3].tolist())
        more = f" and {counted(len(places) - 3, 'more row')}" if len(places) > 3 else ""
        return Refusal(f"Column {quoted(self.name)} {what}: {first}{more}. {way_out}", flag, mostly, needs_decimal_mark)

    def _refuse_words(self, wrong: Mask, mark: str) -> Refusal:
        first = self.cells[int(wrong.argmax())].as_py()
        if re.match(ANY_NUMBER, first):
            what = f"has numbers that do not fit the decimal mark {quoted(mark)}"
            way_out = "Choose the decimal mark, or write all numbers with the same one."
            return self._refusal(what, wrong, way_out, f"--decimal {OTHER_MARK[mark]}", needs_decimal_mark=True)

        filled = len(self.cells) - self.cells.null_count
        mostly = bool(2 * wrong.sum() <= filled)
        end = np.flatnonzero(wrong)[:10_000][-1] + 1
        examples = pc.unique(self.cells[:end].filter(wrong[:end]))[:100].to_pylist()
        if cause := cause_among(examples):
            offending = wrong & matching(self.cells, cause.pattern)
            if cause.is_measurement:
                mostly = bool(2 * (wrong & ~offending).sum() <= filled)
            return self._refusal(cause.what, offending if offending.any() else wrong, cause.way_out, cause.flag, mostly)
        if wrong.sum() == filled:
            way_out = "Choose a column of numbers, or put the words in order."
            return self._refusal("has values that are not numbers", wrong, way_out, ORDER_FLAG, mostly=False)
        way_out = "Correct such values. If they mean that there is no result, declare them missing."
        return self._refusal("has values that are not numbers", wrong, way_out, missing_flag(first), mostly)

    def _refuse_two_readings(self, unclear: Mask) -> Refusal:
        what = "has numbers whose mark may set off decimals or thousands"
        return self._refusal(
            what, unclear, "Choose the decimal mark.", "--decimal . or --decimal ,", needs_decimal_mark=True
        )

    def _note_thousands(self, values: Floats, mark: str) -> None:
        if holding(self.cells, OTHER_MARK[mark]):
            at = int(mask(pc.match_substring(self.cells, OTHER_MARK[mark])).argmax())
            reading = f"{quoted(self.cells[at].as_py())} is read as {values[at]:.15g}"
            self._note("thousands", f"{quoted(OTHER_MARK[mark])} sets off thousands: {reading}")

    def _check_units(self, values: Floats) -> Refusal | None:
        if holding(self.cells, "%"):
            signed = mask(pc.match_substring(self.cells, "%"))
            bare = ~signed & np.isfinite(values) & (values != 0)
            if bare.any():
                what = "has numbers with and without a percent sign"
                return self._refusal(what, min(bare, signed, key=np.sum), "Write them all in the same way.")
            self._note("percent", "percentages are read as fractions: 50% is 0.5")
        signs = [sign for sign in CURRENCY[1:-1] if holding(self.cells, sign)]
        if len(signs) > 1:
            return self._refusal("mixes currencies", matching(self.cells, f"[{signs[1]}]"), "Convert them to one.")
        return None

    def _ranked(self, values: Floats, limits: Mask, allowed: bool) -> Floats | Refusal:
        if not limits.any():
            return values
        if not allowed:
            way_out = "Choose to rank them below and above the measured values."
            return self._refusal("has limits in place of measurements", limits, way_out, "--rank-limits")
        finite = values[np.isfinite(values)]
        low = float(finite.min()) if len(finite) else 0.0
        high = float(finite.max()) if len(finite) else 0.0
        below = matching(self.cells, "^[<≤]")
        for chosen, side, stand_in in (
            (below, "below", low / 2 if low > 0 else 2 * low or -1.0),
            (limits & ~below, "above", high / 2 if high < 0 else 2 * high or 1.0),
        ):
            if chosen.any():
                values[chosen] = stand_in
                example = quoted(self.cells[int(chosen.argmax())].as_py())
                ranked = f"{example} ({counted(chosen.sum(), 'row')}) rank {side} all measurements, as {stand_in!r}"
                self._note("limits_ranked", f"values such as {ranked}")
        return values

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
