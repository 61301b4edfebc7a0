"""Labels paired with one column of scores: what every threshold analysis starts from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rarity_core.data import doubts
from rarity_core.data.counts import notes_on_undeclared_counts
from rarity_core.data.labels import Labels, classes_of, labels_of, with_reading_notes
from rarity_core.data.table import Table
from rarity_core.messages import InputError, Note, listed, quoted

MAX_TOTAL_COUNT = 10**15  # whole numbers are exact in a float up to about 9e15


@dataclass(frozen=True)
class Roles:
    """What the columns of a table of scores mean."""

    label: str
    scores: tuple[str, ...]
    positive: str | None = None
    lower: tuple[str, ...] = ()
    count: str | None = None


@dataclass(frozen=True, eq=False)
class Scores:
    """One score's usable rows. `kept` marks them in the table that they came from."""

    name: str
    values: NDArray[np.float64]
    labels: NDArray[np.bool_]
    lower: bool = False
    counts: NDArray[np.float64] | None = None
    kept: NDArray[np.bool_] | None = None
    rows_dropped: int = 0
    notes: tuple[Note, ...] = ()  # on how its column was read, and on what it may really hold

    def flagged(self, threshold: float | None) -> NDArray[np.bool_]:
        if threshold is None:
            return np.zeros(len(self.values), dtype=bool)
        return self.values <= threshold if self.lower else self.values >= threshold

    def among(self, chosen: NDArray[np.bool_]) -> "Scores":
        """The part that lies in these rows of the table."""
        inside = chosen[self.rows]
        if inside.all():
            return self
        counts = None if self.counts is None else self.counts[inside]
        return Scores(self.name, self.values[inside], self.labels[inside], self.lower, counts)

    @property
    def rows(self) -> NDArray[np.intp]:
        """The position of each value in the table."""
        return np.arange(len(self.values)) if self.kept is None else np.flatnonzero(self.kept)


@dataclass(frozen=True, eq=False)
class ScoredTable:
    """A table whose roles have been checked."""

    table: Table
    roles: Roles
    labels: Labels
    scores: tuple[Scores, ...]

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        table = self.table
        roles = self.roles
        notes = []
        if roles.count is None:
            notes += notes_on_undeclared_counts(table, roles.label, roles.scores)
            used = np.zeros(len(table.frame), dtype=bool)
            for scores in self.scores:
                used[scores.rows] = True
            notes += doubts.notes_on_repeated_id(table, used)
        return (*notes, *table.notes, *table.notes_on([roles.label, roles.count]), *self.labels.notes)


def counts_of(table: Table, column: str | None) -> NDArray[np.float64] | None:
    if column is None:
        return None
    counts = table.numbers(column)
    bad = np.flatnonzero((counts < 0) | np.isinf(counts) | (np.floor(counts) < counts))
    if len(bad):
        raise InputError(
            f"The count column {quoted(column)} must hold whole numbers from 0 up, but row "
            f"{table.frame.index[bad[0]]} has {counts[bad[0]]:g}. Each count says how often its row occurs."
        )
    if np.nansum(counts) > MAX_TOTAL_COUNT:
        raise InputError(
            f"The counts in {quoted(column)} add up to more than {MAX_TOTAL_COUNT:.0e}, which is the limit."
        )
    return counts


def _values(table: Table, column: str, labels: Labels) -> NDArray[np.float64]:
    """A column's numbers. Predicted classes in words become 1 for the positive class and 0 for the others."""
    if not table.looks_numeric(column) and table.column(column).nunique() <= 10 * len(labels.classes.names):
        predicted = classes_of(table, column)
        positive = labels.positive_among(predicted)
        if positive is not None:
            return np.where(predicted.codes < 0, np.nan, predicted.codes == predicted.find(positive))
    return table.numbers(column)


def _scores(table: Table, name: str, labels: Labels, lower: bool, counts: NDArray[np.float64] | None) -> Scores:
    values = _values(table, name, labels)
    is_positive = labels.is_positive
    kept = labels.known & ~np.isnan(values)
    if counts is None:
        dropped = len(kept) - int(np.count_nonzero(kept))
    else:
        dropped = int(np.nan_to_num(counts[~kept | np.isnan(counts)], nan=1).sum())
        kept &= counts > 0
    if not kept.all():
        values = values[kept]
        is_positive = is_positive[kept]
        counts = None if counts is None else counts[kept]
    if is_positive.all() or not is_positive.any():
        absent = labels.negative if is_positive.any() else labels.positive
        error = InputError(
            f"No row with the label {quoted(absent)} has a value in {quoted(name)}"
            f"{'' if counts is None else ' and a count above 0'}. Both classes are needed: choose another score."
        )
        raise with_reading_notes(error, table, name)
    notes = (
        *doubts.notes_on_confidence(table, name, values, kept, labels),
        *doubts.notes_on_missing_codes(name, values),
        *table.notes_on([name]),
    )
    return Scores(name, values, is_positive, lower, counts, kept, dropped, notes)


def scored_table(table: Table, roles: Roles) -> ScoredTable:
    if not roles.scores:
        raise InputError("Choose at least one column of scores.", flag="--score COL")
    roles = Roles(
        table.real_name(roles.label),
        table.real_names(roles.scores),
        roles.positive,
        table.real_names(roles.lower),
        None if roles.count is None else table.real_name(roles.count),
    )
    names = roles.scores
    if roles.label in names or roles.count in (roles.label, *names):
        twice = roles.label if roles.label in names else roles.count
        raise InputError(
            f"Column {quoted(twice)} has two roles. The label, scores and count must be different columns."
        )
    if strays := [name for name in roles.lower if name not in names]:
        raise InputError(f"{listed(strays)} is declared lower-is-positive but is not a score.", flag="--score COL")
    labels = labels_of(table, roles.label, roles.positive)
    counts = counts_of(table, roles.count)
    scores = tuple(_scores(table, name, labels, name in roles.lower, counts) for name in names)
    lower = tuple(name for name in names if name in roles.lower)
    return ScoredTable(table, Roles(roles.label, names, labels.positive, lower, roles.count), labels, scores)
