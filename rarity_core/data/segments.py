"""Which segment each row is in, and a threshold for each segment."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.labels import classes_of, identity
from rarity_core.data.scale import plain_number
from rarity_core.data.table import Table
from rarity_core.messages import InputError, quoted

MAX_VALUES = 300
MAX_NUMBERS = 30  # a column with more different numbers is a measurement, and not a set of codes
FEWEST = 10  # positives, and negatives, for a threshold of its own
NO_SEGMENT = "(missing)"
OTHERS = "others"


@dataclass(frozen=True, eq=False)
class Segments:
    """`codes` gives each row's place in `names`, or -1 where it has no segment."""

    column: str
    names: tuple[str, ...]
    codes: NDArray[np.int16]
    bands: tuple[float, ...] = ()
    fewest: int = FEWEST

    def __getitem__(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "Segments":
        return replace(self, codes=self.codes[rows])

    def name_of(self, code: int) -> str:
        return NO_SEGMENT if code < 0 else self.names[code]


@dataclass(frozen=True)
class SegmentThresholds:
    """A segment that is not in `own`, and a row without a segment, has the `shared` threshold. None flags nothing.

    With `bands`, the segments are those of `band_names`.
    """

    column: str
    own: tuple[tuple[str, float | None], ...]
    shared: float | None
    bands: tuple[float, ...] = ()

    def of(self, name: str) -> float | None:
        wanted = identity(name)
        return next((threshold for each, threshold in self.own if identity(each) == wanted), self.shared)

    def has_own(self, name: str) -> bool:
        return any(identity(each) == identity(name) for each, _ in self.own)

    def is_for(self, segments: Segments | None) -> bool:
        return segments is not None and (self.column, self.bands) == (segments.column, segments.bands)

    def of_rows(self, segments: Segments | None) -> NDArray[np.float64]:
        """Each row's threshold, or NaN where nothing is flagged."""
        if segments is None:
            raise InputError(f"The thresholds differ by {quoted(self.column)}, so that column is needed.", "segment")
        own = {identity(name): threshold for name, threshold in self.own}
        by_code = [own.get(identity(name), self.shared) for name in segments.names]
        return np.array([*by_code, self.shared], dtype=float)[segments.codes]

    def text(self, name: str, lower: bool) -> str:
        return f"{name} {'≤' if lower else '≥'} the threshold for its {segment_noun(self.column, self.bands)}"


Cut = float | SegmentThresholds | None  # what decides which rows are flagged


def one_threshold(cut: Cut) -> float | None:
    """Whatever is not made for segments stops here, and so never passes one threshold's figures off as the total's."""
    if isinstance(cut, SegmentThresholds):
        raise InputError(
            f"This needs one threshold for all rows, and here each value of {quoted(cut.column)} has its own. "
            "Leave out the segment column, or keep one segment with a filter."
        )
    return cut


def segment_noun(column: str, bands: tuple[float, ...]) -> str:
    return f"{column} band" if bands else column


def band_names(bands: tuple[float, ...]) -> tuple[str, ...]:
    """A band holds its lower edge, and not its upper one."""
    edges = [plain_number(edge) for edge in bands]
    inner = (f"{low} to under {high}" for low, high in pairwise(edges))
    return (f"under {edges[0]}", *inner, f"{edges[-1]} and over")


def _banded(table: Table, column: str, bands: tuple[float, ...]) -> tuple[tuple[str, ...], NDArray[np.int16]]:
    if not all(map(math.isfinite, bands)) or any(low >= high for low, high in pairwise(bands)):
        raise InputError("The edges of the bands must be numbers that rise.", {"bands": [40, 65]})
    if len(bands) >= MAX_VALUES:
        raise InputError(f"That makes {len(bands) + 1:,} bands, and the limit is {MAX_VALUES}.", "bands")
    if table.scale(column).is_ordinal:
        raise InputError(f"{quoted(column)} holds words, so it cannot be cut into bands. Leave out the bands.")
    values = table.numbers(column)
    codes = np.where(np.isnan(values), -1, np.searchsorted(bands, values, "right"))
    return band_names(bands), codes.astype(np.int16)


def segments_of(table: Table, column: str, bands: tuple[float, ...] = (), fewest: int = FEWEST) -> Segments:
    if fewest < 1:
        raise InputError("A segment needs at least 1 case of each class for its own threshold.", {"min_segment": 10})
    if bands:
        return Segments(column, *_banded(table, column, bands), bands, fewest)
    distinct = table.column(column).nunique()
    if distinct > MAX_NUMBERS and table.looks_numeric(column):
        raise InputError(
            f"{quoted(column)} has {distinct:,} different numbers. Say where to cut it into bands.", {"bands": [40, 65]}
        )
    if distinct > MAX_VALUES:
        raise InputError(
            f"{quoted(column)} has {distinct:,} different values, and the limit for segments is {MAX_VALUES}. "
            "Choose a column with fewer, such as a country or a channel."
        )
    classes = classes_of(table, column)
    return Segments(column, classes.names, classes.codes, (), fewest)
