"""A pass for a limit on the alerts: the most suspect rows of each period, until there are too many."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.large.parts import Share
from rarity_core.data.large.rows import Floats, RowReader, Rows
from rarity_core.data.reading.cells import as_typed


@dataclass(frozen=True, eq=False)
class Budget:
    """Without days, all the rows are in one period."""

    reviews: float
    lower: bool
    after: float = -np.inf  # only rows with a higher key are counted. Keys fall as the suspicion rises
    first_day: int = 0
    periods_of_days: NDArray[np.intp] | None = None

    @property
    def periods(self) -> int:
        return 1 if self.periods_of_days is None else int(self.periods_of_days[-1]) + 1


class Tops:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._held = np.empty((3, 0))  # periods, keys and cases
        self.first_left_out = np.full(budget.periods, np.nan)  # the best key of each period that does not fit

    def _take(self, more: Floats) -> None:
        held = np.hstack((self._held, more))
        periods, keys, cases = held = held[:, np.lexsort((held[1], held[0]))]
        before = cases.cumsum() - cases
        before -= before[periods.searchsorted(periods)]
        is_needed = before <= self._budget.reviews
        is_last = is_needed & (before + cases > self._budget.reviews)
        self.first_left_out[periods[is_last].astype(np.intp)] = keys[is_last]
        self._held = held[:, is_needed]

    def add(self, other: "Tops") -> None:
        self._take(other._held)

    def count(self, rows: Rows) -> None:
        budget = self._budget
        is_counted = rows.is_usable
        periods = np.zeros(len(rows.scores), dtype=np.intp)
        if budget.periods_of_days is not None:
            days = rows.extras["day"] - budget.first_day
            is_counted &= (days >= 0) & (days < len(budget.periods_of_days))
            periods[is_counted] = budget.periods_of_days[days[is_counted].astype(np.intp)]
        keys = rows.scores if budget.lower else -rows.scores
        is_counted &= ~(keys > self.first_left_out.astype(keys.dtype)[periods])
        if budget.after > -np.inf:
            is_counted &= keys >= keys.dtype.type(budget.after)
        cases = rows.extras.get("count", rows.extras.get("weight", np.ones(len(keys))))
        found = np.array([periods[is_counted], as_typed(keys[is_counted]), cases[is_counted]])
        self._take(found if budget.after == -np.inf else found[:, found[1] > budget.after])


def tops_of_share(reader: RowReader, budget: Budget, share: Share, step: str) -> Tops:
    tops = Tops(budget)
    for rows in reader.read(share, budget.periods_of_days is not None, step):
        tops.count(rows)
    return tops
