"""Labels paired with one column of scores: what every threshold analysis starts from."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.design.runs import Runs
from rarity_core.data.design.units import Audited, Units, times_listed
from rarity_core.data.follow_up.clock import TimeUnit
from rarity_core.data.follow_up.cohort import Followed
from rarity_core.data.follow_up.outcomes import FollowUp
from rarity_core.data.labels import Labels, Positive
from rarity_core.data.readers.study import in_each_class, reading_weights
from rarity_core.data.scale import PLAIN, Scale
from rarity_core.data.segments import FEWEST, Cut, Segments, SegmentThresholds
from rarity_core.data.table import Table
from rarity_core.data.time.dates import Times
from rarity_core.messages import InputError, Note, quoted

MAX_TOTAL_COUNT = 10**15  # whole numbers are exact in a float up to about 9e15


@dataclass(frozen=True)
class Roles:
    """What the columns of a table of scores mean."""

    label: str
    scores: tuple[str, ...]
    positive: Positive | None = None
    lower: tuple[str, ...] = ()
    count: str | None = None
    group: str | None = None  # rows with the same value, such as a patient's, are not independent
    weight: str | None = None  # sampling weights
    amount: str | None = None  # a miss costs this, times the cost of a miss
    date: str | None = None
    empty_amount: float | None = None  # what a positive row without an amount is worth
    audit: str | None = None  # the column that decided which rows were reviewed; the other labels are a random audit
    confidence_in: tuple[tuple[str, str], ...] = ()  # a score, and the column of predicted classes that it is sure of
    run: tuple[str, ...] = ()  # they say which fold or seed a row is from
    risks: tuple[str, ...] = ()  # the scores that are predicted risks
    risks_in_percent: tuple[str, ...] = ()  # those that are in per cent, even if none is above 1
    time: str | None = None  # the length of follow-up or, with `time_start`, the date on which it ended
    time_start: str | None = None
    horizon: float | None = None  # a positive has its event by this time
    censored: Positive | None = None  # the label's values for censoring. Any other is a competing event
    time_unit: TimeUnit | None = None
    reader: str | None = None  # who rated the case that `group` names
    segment: str | None = None  # each of its values has its own threshold
    bands: tuple[float, ...] = ()  # where a numeric segment column is cut
    min_segment: int = FEWEST  # a segment with fewer positives or negatives shares a threshold
    class_scores: tuple[tuple[str, str], ...] = ()  # each class with its column; `scores` then has that of `positive`
    stages: tuple[str, ...] = ()  # the label's classes from first to last, for several cut-offs on the one score
    label_scores: tuple[tuple[str, str], ...] = ()  # many labels, each with its score. `label` is then the first

    @property
    def decides_classes(self) -> bool:
        """Whether the study is one decision among several classes."""
        return bool(self.class_scores or self.stages)


OPTIONAL_ROLES = ("count", "group", "weight", "amount", "date", "time", "time_start", "reader", "segment")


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
    notes: tuple[Note, ...] = ()  # on how its column was read
    groups: NDArray[np.intp] | None = None
    weights: NDArray[np.float64] | None = None  # together with counts only for pools, which have `squares` too
    amounts: NDArray[np.float64] | None = None
    scale: Scale = PLAIN
    column: str = ""  # its heading, where `name` is what it is called on screen
    audited: Audited | None = None
    repeats: NDArray[np.intp] | None = None  # see `Runs`; a case's weight is shared among its rows
    followed: Followed | None = None  # the rows that were censored before the horizon are only in its cohort
    readers: tuple[str, ...] = ()  # in a reader study, `repeats` are places among these
    stands_alone: bool = False  # there, every reader of a case has the same value
    segments: Segments | None = None
    label: str = ""  # what its label is called, if that is one of many
    squares: NDArray[np.float64] | None = None  # the sum of the squared weights in each pool

    @property
    def mass(self) -> NDArray[np.float64] | None:
        """The cases that each row stands for, unless that is one."""
        return self.counts if self.weights is None else self.weights

    @property
    def has_design(self) -> bool:
        """Whether intervals must allow for groups or for sampling weights."""
        return not self.units.are_plain

    @cached_property
    def units(self) -> Units:
        traits = tuple(each for each in (self.amounts, self.weights, self.values) if each is not None)
        if self.are_readers_random:
            return Units(self.labels, None, self.weights, self.groups, traits, self.lower, readers=self.repeats)
        design = (self.lower, self.audited, self.repeats, self.followed)
        return Units(self.labels, self.counts, self.weights, self.groups, traits, *design, squares=self.squares)

    @property
    def are_readers_random(self) -> bool:
        return bool(self.readers) and not self.stands_alone

    @cached_property
    def rows_by_reader(self) -> dict[str, NDArray[np.intp]]:
        """Of the readers who have both classes. A stand-alone score is one nameless reader of every case."""
        assert self.groups is not None and self.repeats is not None
        if self.stands_alone:
            return {"": np.unique(self.groups, return_index=True)[1]}
        has_both = in_each_class(self.labels, self.repeats, len(self.readers)).all(axis=0)
        return {self.readers[each]: np.flatnonzero(self.repeats == each) for each in np.flatnonzero(has_both)}

    def as_one_reader(self, rows: NDArray[np.intp]) -> "Scores":
        """These rows, as independent cases."""
        return Scores(self.name, self.values[rows], self.labels[rows], self.lower, scale=self.scale)

    @cached_property
    def times_listed(self) -> NDArray[np.float64]:
        """How many rows each row's case has."""
        if self.groups is None or self.repeats is None:
            return np.ones(len(self.labels))
        return times_listed(self.groups, self.repeats)

    def with_repeats(self, repeats: NDArray[np.intp] | None) -> "Scores":
        """With each case's weight shared among the rows that these repeats give it. None makes every row a case."""
        if repeats is None and self.repeats is None:
            return self
        if self.readers and self.groups is not None and repeats is not None:
            weights = 1 / times_listed(self.groups, repeats)
            if self.are_readers_random:
                weights = reading_weights(self.labels, self.groups, repeats)
            return replace(self, repeats=repeats, weights=weights)
        shares = self.times_listed / replace(self, repeats=repeats).times_listed
        return replace(self, repeats=repeats, weights=self.units.mass * shares)

    def cases(self, among: NDArray[np.bool_] | slice = slice(None)) -> int:
        """A row with a count is that many, and the repeats of a case are one. Sampling weights add nothing."""
        if self.repeats is not None:
            return round((1 / self.times_listed[among]).sum())
        return len(self.labels[among]) if self.counts is None else int(self.counts[among].sum())

    @cached_property
    def positives(self) -> "Scores":
        return self.part(self.labels)

    def part(self, inside: NDArray[np.bool_]) -> "Scores":
        """These of its own rows, with no record of where they lie in the table."""
        return self.at(np.flatnonzero(inside))

    def at(self, rows: NDArray[np.intp]) -> "Scores":
        """The rows in these places, in this order. A row can come twice."""
        names = ("values", "labels", "counts", "groups", "weights", "amounts", "repeats", "followed", "segments")
        columns = {name: getattr(self, name) for name in (*names, "squares")}
        parts = {name: values[rows] for name, values in columns.items() if values is not None}
        return replace(self, kept=None, rows_dropped=0, notes=(), **parts)

    def flagged(self, cut: Cut) -> NDArray[np.bool_]:
        if cut is None:
            return np.zeros(len(self.values), dtype=bool)
        if self.scale.spans and not isinstance(cut, SegmentThresholds):
            self.scale.spans.require_exact(cut, self.lower)
        threshold = cut.of_rows(self.segments) if isinstance(cut, SegmentThresholds) else cut
        return self.values <= threshold if self.lower else self.values >= threshold

    def decided(self, cut: Cut) -> "Scores":
        """The same rows with a score of 1 where they are flagged, and 0 elsewhere."""
        return replace(self, values=self.flagged(cut).astype(np.float64), lower=False, scale=PLAIN)

    def among(self, chosen: NDArray[np.bool_]) -> "Scores":
        """The part that lies in these rows of the table, with censoring weights of its own.

        A case that loses some of its repeats still counts once.
        """
        inside = chosen[self.rows]
        if self.followed and not (of_cohort := chosen[self.followed.cohort.covered]).all():
            cohort = self.followed.cohort.part(of_cohort)
            return replace(self.part(inside), weights=cohort.weights, followed=Followed.of(cohort))
        if inside.all():
            return self
        return self.with_repeats(None).part(inside).with_repeats(None if self.repeats is None else self.repeats[inside])

    @property
    def covered(self) -> NDArray[np.bool_] | None:
        """The table's rows that its figures rest on: those `kept`, and any that were censored before the horizon."""
        return self.followed.cohort.covered if self.followed else self.kept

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
    role_notes: tuple[Note, ...] = ()
    times: Times | None = None
    runs: Runs | None = None
    follow_up: FollowUp | None = None

    @property
    def has_repeats(self) -> bool:
        """Whether the runs list a case more than once."""
        return self.scores[0].repeats is not None

    @property
    def by(self) -> str:
        return f" {self.follow_up.by}" if self.follow_up else ""

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        table = self.table
        roles = self.roles
        read = table.notes_on([roles.label, roles.count, roles.weight, roles.amount])
        of_labels = (note for note in self.labels.notes if not (self.follow_up and note.code == "one_against_rest"))
        return (*table.notes, *read, *of_labels, *self.role_notes)


def counts_of(table: Table, column: str | None) -> NDArray[np.float64] | None:
    if column is None:
        return table.pools.sizes if table.pools else None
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


def with_real_names(table: Table, roles: Roles) -> Roles:
    """The optional roles and the label, as the table spells them."""
    optional = {role: table.real_name(name) for role in OPTIONAL_ROLES if (name := getattr(roles, role)) is not None}
    run = table.real_names(roles.run)
    return replace(roles, label=table.real_name(roles.label), run=run, **optional)  # type: ignore[arg-type]
