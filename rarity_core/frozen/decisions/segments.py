"""A threshold for each segment."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.labels import Classes, spelling
from rarity_core.data.segments import SegmentThresholds, band_names
from rarity_core.data.table import Table
from rarity_core.frozen.decisions.kind import Cutoff, DecisionKind, require_names
from rarity_core.frozen.decisions.threshold import Direction, Threshold, flags
from rarity_core.frozen.reading import Floats, Mask
from rarity_core.frozen.stored import Unbounded
from rarity_core.messages import InputError, quoted

_NO_ROWS = np.zeros(0, dtype=np.int16)


@dataclass(frozen=True)
class BySegment(DecisionKind):
    """The segments in `sharing`, any new one, and a row without a segment have the `shared` threshold.

    With `bands`, the column holds numbers, and the segments are those of `band_names`. None flags nothing.
    """

    kind: Literal["segments"] = field(default="segments", kw_only=True)
    direction: Direction
    column: str
    own: tuple[tuple[str, Unbounded | None], ...]
    shared: Unbounded | None
    sharing: tuple[str, ...] = ()
    bands: tuple[float, ...] = ()  # their edges

    def __post_init__(self) -> None:
        require_names(self.names, 0, "segments")
        rise = all(low < high for low, high in pairwise(self.bands))
        if self.bands and not (rise and set(self.names) == set(band_names(self.bands))):
            raise InputError(f"The bands of {quoted(self.column)} must rise, and its segments must be those bands.")

    @property
    def lower(self) -> bool:
        return self.direction == "lower"

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def names(self) -> tuple[str, ...]:
        return (*dict(self.own), *self.sharing)

    @property
    def cutoffs(self) -> tuple[Cutoff, ...]:
        return (*dict(self.own).values(), self.shared)

    def moved(self, move: Callable[[Cutoff], Cutoff]) -> Self:
        return replace(self, own=tuple((name, move(each)) for name, each in self.own), shared=move(self.shared))

    def renamed(self, rename: Callable[[str], str]) -> Self:
        if self.bands:
            return self
        own = tuple((rename(name), threshold) for name, threshold in self.own)
        return replace(self, own=own, sharing=tuple(map(rename, self.sharing)))

    def place_of(self, value: object) -> int | None:
        """Among its `names`, under any spelling that a label's class may have."""
        return Classes(self.column, self.names, _NO_ROWS).find(value)

    def threshold_of(self, value: object) -> Cutoff:
        place = self.place_of(value)
        return self.shared if place is None or place >= len(self.own) else self.own[place][1]

    def cut_for(self, present: Iterable[str] = ()) -> SegmentThresholds:
        """As an analysis takes it. The `present` segments keep their spelling, such as "1" for "yes"."""
        spelled = {self.place_of(name): name for name in present}
        own = tuple((spelled.get(place, name), threshold) for place, (name, threshold) in enumerate(self.own))
        return SegmentThresholds(self.column, own, self.shared, self.bands)

    def _values(self, table: Table) -> tuple[NDArray[np.intp], list[object]]:
        """Each row's place among the column's distinct values or bands, or -1 for a gap; and those values."""
        if not self.bands:
            codes, found = pd.factorize(table.column(self.column))
            return codes, found.tolist()
        values = table.numbers(self.column)
        return np.where(np.isnan(values), -1, np.searchsorted(self.bands, values, "right")), [*band_names(self.bands)]

    def decide(self, values: Floats, table: Table) -> Floats:
        codes, found = self._values(table)
        thresholds = np.array([*map(self.threshold_of, found), self.shared], dtype=float)
        return flags(values[:, 0], thresholds[codes], self.lower)

    def strangers(self, table: Table, among: Mask) -> Counter[str | None]:
        """How many of these rows each new segment has. None stands for those without a segment."""
        codes, found = self._values(table)
        missing, *sizes = np.bincount(codes[among] + 1, minlength=len(found) + 1).tolist()
        counts: Counter[str | None] = Counter({None: missing})
        for value, size in zip(found, sizes, strict=True):
            if self.place_of(value) is None:
                counts[spelling(value)] += size
        return +counts

    def text(self, name: str, unit: str = "") -> str:
        if not self.own:
            return Threshold(self.direction, self.shared).text(name, unit)
        return f"{name} {'≤' if self.lower else '≥'} the threshold for its {self.column}"
