"""The first pass: the rows that may be positive, and the scores at which the others are to be counted."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data import limits
from rarity_core.data.doubts.missing_codes import CODES
from rarity_core.data.large.parts import Share
from rarity_core.data.large.rows import Floats, RowReader, Rows
from rarity_core.data.reading.cells import as_typed
from rarity_core.messages import InputError, quoted

EXTREMES = 5_000  # different scores at each end, which are all thresholds
QUANTILES = 10_000  # so that no pool holds much more than this share of the rows
_DRAWN_FOR_A_QUANTILE = 20


def _ends(scores: NDArray[np.floating]) -> NDArray[np.floating]:
    """The lowest and the highest of the different scores, in order."""
    scores = np.unique(scores)
    return scores if len(scores) <= 2 * EXTREMES else np.append(scores[:EXTREMES], scores[-EXTREMES:])


@dataclass
class Survey:
    label: str  # the column
    left_out: NDArray[np.intp]
    named: list[set[str]]
    rows: int = 0  # that pass the filters
    kept: list[pd.DataFrame] = field(default_factory=list)  # with a column for each role
    ends: NDArray[np.floating] = field(default_factory=lambda: np.empty(0))
    drawn: list[Floats] = field(default_factory=list)
    emptied: Counter[str] = field(default_factory=Counter)  # as in `Rows`

    @classmethod
    def empty(cls, reader: RowReader) -> "Survey":
        return cls(reader.roles.label, np.zeros((len(reader.where), 2), dtype=np.intp), [set() for _ in reader.where])

    @property
    def kept_rows(self) -> int:
        return sum(map(len, self.kept))

    def add(self, other: "Survey") -> None:
        self.left_out = self.left_out + other.left_out
        self.named = [own | more for own, more in zip(self.named, other.named, strict=True)]
        self.rows += other.rows
        self.kept += other.kept
        self.ends = _ends(np.append(self.ends, other.ends))
        self.drawn += other.drawn
        self.emptied += other.emptied
        if self.kept_rows > limits.MAX_POSITIVES:
            raise InputError(
                f"A file so large may have at most {limits.MAX_POSITIVES:,} positives, and {quoted(self.label)} has "
                "more. Check which class is positive, or keep fewer rows.",
                "positive",
                "where",
            )

    def edges(self) -> Floats:
        """Each is counted apart from the scores beside it. So is whatever may be a code for a missing value."""
        drawn = np.sort(np.concatenate([np.empty(0), *self.drawn]))
        quantiles = drawn[:: 1 + len(drawn) // QUANTILES]
        edges = np.unique(np.concatenate([*(each["score"] for each in self.kept), self.ends, quantiles, [0, *CODES]]))
        return edges[~np.isnan(edges)]


def _of_rows(rows: Rows, earlier: Survey, stride: int) -> Survey:
    places = np.flatnonzero(~rows.is_pooled)
    labels = np.array(rows.labels, dtype=object)[rows.label_codes[places]]
    columns = {"label": labels, "score": as_typed(rows.scores[places])}
    kept = pd.DataFrame(columns | {role: values[places] for role, values in rows.extras.items()}, rows.numbers[places])
    is_new = is_usable = rows.is_usable
    if len(earlier.ends) == 2 * EXTREMES:
        is_new = is_usable & ((rows.scores <= earlier.ends[EXTREMES - 1]) | (rows.scores >= earlier.ends[EXTREMES]))
    ends = as_typed(_ends(rows.scores[is_new]))
    drawn = as_typed(rows.scores[::stride][is_usable[::stride]])
    return Survey(earlier.label, rows.left_out, rows.named, len(rows.scores), [kept], ends, [drawn], rows.emptied())


def survey_share(reader: RowReader, total_rows: int, share: Share, step: str) -> Survey:
    survey = Survey.empty(reader)
    stride = 1 + total_rows // (QUANTILES * _DRAWN_FOR_A_QUANTILE)
    for rows in reader.read(share, True, step):
        survey.add(_of_rows(rows, survey, stride))
    return survey
