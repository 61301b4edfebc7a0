"""What every pass reads of a large file: the rows that pass the filters, in the columns that have a role."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from rarity_core.data.conditions import Condition
from rarity_core.data.labels import identity, spelling
from rarity_core.data.large.batches import Batch, Layout, batches, reading
from rarity_core.data.large.columns import Columns, as_days
from rarity_core.data.large.parts import Share
from rarity_core.data.reading.cells import as_typed
from rarity_core.data.row_extras import check_weights
from rarity_core.data.scores import Roles, counts_of
from rarity_core.data.table import Table
from rarity_core.data.time.dates import Times, times_of
from rarity_core.interruption import report_step
from rarity_core.messages import InputError, quoted

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
EXTRAS = ("count", "weight", "amount")


@dataclass(frozen=True)
class Rows:
    numbers: "pd.Index[int]"  # in their part
    labels: list[str | None]
    label_codes: NDArray[np.integer]  # each row's place in `labels`
    is_pooled: Mask  # the other rows are kept one by one
    scores: NDArray[np.floating]
    extras: dict[str, Floats]  # by role, and "day" for the date
    left_out: NDArray[np.intp]  # for each condition: the rows without a value, and those that do not meet it
    named: list[set[str]]  # for each condition with = or !=, those of its values that occur
    emptied: Callable[[], Counter[str]]  # by column, the cells that were declared missing, before any filter

    @property
    def is_usable(self) -> Mask:
        usable = ~np.isnan(self.scores)
        if None in self.labels:
            usable &= np.array([label is not None for label in self.labels])[self.label_codes]
        for mass in (self.extras[role] for role in ("count", "weight") if role in self.extras):
            usable &= mass > 0
        return usable


@dataclass(frozen=True, eq=False)
class RowReader:
    """It is sent to the workers, so it holds only a little of the sample."""

    layout: Layout
    columns: Columns
    roles: Roles  # as the file spells them
    where: tuple[Condition, ...]
    pooled_labels: frozenset[str]  # the identities of the negative classes
    dates: Times | None  # how the sample's were read
    read_as: tuple[tuple[str, float, float], ...] = ()  # a column of a filter, a cell, and what it stands for

    def _holds(self, condition: Condition, batch: Batch) -> tuple[Mask, Mask, set[str]]:
        name = condition.column
        column = batch.columns[name] if ":" in condition.value else as_days(batch.columns[name])
        table, codes = self.columns.distinct(name, column, batch.rows)
        for _, held, meant in (each for each in self.read_as if each[0] == name):
            table = table.with_numbers({name: np.where(table.numbers(name) == held, meant, table.numbers(name))})
        meets, is_known = condition.holds(table, allows_absent=True)
        is_named = {"=": meets, "!=": is_known & ~meets}.get(condition.sign, slice(0))
        return meets[codes], is_known[codes], set(map(spelling, table.column(name)[is_named].unique()[:100].tolist()))

    def _days(self, batch: Batch) -> Floats:
        assert self.roles.date and self.dates
        name = self.roles.date
        column = as_days(batch.columns[name])
        if pa.types.is_date32(column.type) and not self.columns.declared_missing(name):
            return column.cast(pa.int32()).to_numpy().astype(np.float64)
        table, codes = self.columns.distinct(name, column, batch.rows)
        times = times_of(table, name)
        if not times.is_calendar or [note.code for note in times.notes] != [note.code for note in self.dates.notes]:
            raise InputError(f"The dates in {quoted(name)} are not all written alike. Write them in one way and zone.")
        return np.floor(times.values)[codes]

    def _extras(self, batch: Batch, chosen: Mask | slice, form: Table, with_days: bool) -> dict[str, Floats]:
        names = {role: name for role in EXTRAS if (name := getattr(self.roles, role))}
        extras = {role: as_typed(self.columns.numbers(name, batch)[chosen]) for role, name in names.items()}
        for role in extras.keys() & {"count", "weight"}:
            frame = pd.DataFrame({names[role]: extras[role]}, index=batch.rows[chosen], copy=False)
            check = counts_of if role == "count" else check_weights
            check(replace(form, frame=frame, text_as_numbers={}), names[role])
        if self.dates and with_days:
            extras["day"] = self._days(batch)[chosen]
        return extras

    def passing(self, batch: Batch) -> tuple[Mask, NDArray[np.intp], list[set[str]]]:
        """The rows that meet every condition, with `left_out` and `named` as in `Rows`."""
        passes = np.ones(len(batch.rows), dtype=bool)
        left_out = np.zeros((len(self.where), 2), dtype=np.intp)
        named = []
        for place, condition in enumerate(self.where):
            meets, is_known, values = self._holds(condition, batch)
            left_out[place] = np.count_nonzero(passes & ~is_known), np.count_nonzero(passes & is_known & ~meets)
            named.append(values)
            passes &= meets
        return passes, left_out, named

    def labels(self, batch: Batch) -> tuple[Table, list[str | None], NDArray[np.integer]]:
        """The different labels, as a table and as texts, and each row's place among them."""
        table, codes = self.columns.distinct(self.roles.label, batch.columns[self.roles.label], batch.rows)
        cells = table.column(self.roles.label).iloc[: int(codes.max()) + 1]
        return table, [None if pd.isna(cell) else spelling(cell) for cell in cells.tolist()], codes

    def _emptied(self, batch: Batch) -> Counter[str]:
        roles = self.roles
        emptied: Counter[str] = Counter()
        for name in filter(None, (roles.label, *roles.scores, roles.count, roles.weight, roles.amount)):
            if not self.columns.declared_missing(name):
                continue
            if name == roles.label:
                _, labels, codes = self.labels(batch)
                is_gap = np.array([label is None for label in labels])[codes]
            else:
                is_gap = np.isnan(self.columns.numbers(name, batch))
            emptied[name] = self.columns.emptied(name, batch, is_gap)
        return emptied

    def rows(self, batch: Batch, with_days: bool) -> Rows:
        passes, left_out, named = self.passing(batch)
        chosen = slice(None) if passes.all() else passes
        table, labels, codes = self.labels(batch)
        is_pooled = np.array([label is None or identity(label) in self.pooled_labels for label in labels])
        codes = codes[chosen]
        scores = self.columns.numbers(self.roles.scores[0], batch)[chosen]
        extras = self._extras(batch, chosen, table, with_days)
        kept = np.flatnonzero(~is_pooled).tolist()
        are_pooled = codes != kept[0] if len(kept) == 1 else is_pooled.take(codes)
        emptied = partial(self._emptied, batch)
        return Rows(batch.rows[chosen], labels, codes, are_pooled, scores, extras, left_out, named, emptied)

    def read(self, share: Share, with_days: bool, step: str) -> Iterator[Rows]:
        """`step` says how far the pass has come."""
        for stretch in share:
            found = batches(stretch, self.layout, list(self.columns.examples))
            while True:
                report_step(step)
                with reading(stretch):
                    batch = next(found, None)
                    rows = self.rows(batch, with_days) if batch else None
                if rows is None:
                    break
                yield rows
