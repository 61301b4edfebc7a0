"""Labels paired with one column of scores: what every threshold analysis starts from."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.audit import review_of, with_audit_weights
from rarity_core.data.follow_up.clock import TimeUnit
from rarity_core.data.follow_up.cohort import Followed
from rarity_core.data.follow_up.outcomes import FollowUp, follow_up_of
from rarity_core.data.labels import Labels, Positive, labels_of, score_values, with_reading_notes
from rarity_core.data.readers import as_read, in_each_class, reading_weights
from rarity_core.data.row_extras import RowExtras, row_extras
from rarity_core.data.runs import Runs, runs_of
from rarity_core.data.scale import PLAIN, Computed, Scale
from rarity_core.data.table import Table
from rarity_core.data.time.dates import Times, times_of
from rarity_core.data.units import Audited, Units, times_listed
from rarity_core.messages import InputError, Note, listed, quoted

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


OPTIONAL_ROLES = ("count", "group", "weight", "amount", "date", "time", "time_start", "reader")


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
    weights: NDArray[np.float64] | None = None  # never together with counts
    amounts: NDArray[np.float64] | None = None
    scale: Scale = PLAIN
    column: str = ""  # its heading, where `name` is what it is called on screen
    audited: Audited | None = None
    repeats: NDArray[np.intp] | None = None  # see `Runs`; a case's weight is shared among its rows
    followed: Followed | None = None  # the rows that were censored before the horizon are only in its cohort
    readers: tuple[str, ...] = ()  # in a reader study, `repeats` are places among these
    stands_alone: bool = False  # there, every reader of a case has the same value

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
        return Units(self.labels, self.counts, self.weights, self.groups, traits, *design)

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
        names = ("values", "labels", "counts", "groups", "weights", "amounts", "repeats", "followed")
        columns = {name: getattr(self, name) for name in names}
        parts = {name: values[rows] for name, values in columns.items() if values is not None}
        return replace(self, kept=None, rows_dropped=0, notes=(), **parts)

    def flagged(self, threshold: float | None) -> NDArray[np.bool_]:
        if threshold is None:
            return np.zeros(len(self.values), dtype=bool)
        return self.values <= threshold if self.lower else self.values >= threshold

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


def _scores(
    table: Table, name: str, labels: Labels, lower: bool, extras: RowExtras, follow_up: FollowUp | None
) -> Scores:
    values = score_values(table, name, labels)
    scale = table.scale(name)
    if scale.is_held_out:
        scale = replace(scale, computed=Computed(values, lower))
    is_positive = follow_up.is_case if follow_up else labels.is_positive
    kept = (follow_up.has_time if follow_up else labels.known) & ~np.isnan(values)
    counts = extras.counts
    if extras.weights is not None:
        kept &= ~np.isnan(extras.weights)
    if counts is None:
        dropped = len(kept) - int(np.count_nonzero(kept))
    else:
        dropped = int(np.nan_to_num(counts[~kept | np.isnan(counts)], nan=1).sum())
        kept &= counts > 0
    if extras.weights is not None:
        kept &= extras.weights > 0
    followed = None
    if follow_up:
        kept, extras, followed = follow_up.weighed(kept, extras, values, name)
    if not kept.all():
        values = values[kept]
        is_positive = is_positive[kept]
        extras = extras.of_rows(kept)
    if is_positive.all() or not is_positive.any():
        absent = labels.negative if is_positive.any() else labels.positive
        where = f"Among the test rows ({table.part}), no" if table.part else "No"
        error = InputError(
            f"{where} row with the label {quoted(absent)} has a value in {quoted(name)}"
            f"{'' if counts is None else ' and a count above 0'}. Both classes are needed: choose another score."
        )
        raise with_reading_notes(error, table, name)
    return Scores(
        name=table.title(name),
        values=values,
        labels=is_positive,
        lower=lower,
        counts=extras.counts,
        kept=kept,
        rows_dropped=dropped,
        notes=table.notes_on([name]),
        groups=extras.groups,
        weights=extras.weights,
        amounts=extras.amounts,
        scale=scale,
        column=name,
        followed=followed,
    )


def with_real_names(table: Table, roles: Roles) -> Roles:
    """The optional roles and the label, as the table spells them."""
    optional = {role: table.real_name(name) for role in OPTIONAL_ROLES if (name := getattr(roles, role)) is not None}
    run = table.real_names(roles.run)
    return replace(roles, label=table.real_name(roles.label), run=run, **optional)  # type: ignore[arg-type]


def _check_roles(table: Table, roles: Roles) -> None:
    others = [name for role in OPTIONAL_ROLES if (name := getattr(roles, role)) is not None]
    taken = [roles.label, *others, *roles.run, *(name for name in roles.scores if name != roles.amount)]
    if twice := [name for name in taken if taken.count(name) > 1]:
        raise InputError(f"Column {quoted(twice[0])} has two roles. Give each column one.")
    if strays := [name for name in roles.lower if name not in roles.scores]:
        raise InputError(f"{listed(strays)} is declared lower-is-positive but is not a score.", "scores")
    if roles.count and (roles.weight or roles.amount):
        raise InputError(
            "A count says that a row stands for several cases, so it cannot go with a weight or an amount."
        )
    for name in filter(None, (roles.count, roles.weight, roles.amount)):
        if any(note.code == "limits_ranked" for note in table.notes_on([name])):
            raise InputError(
                f'{quoted(name)} holds limits such as ">1000", which cannot be added up. Give its numbers.'
            )
    titles = [table.title(name) for name in roles.scores]
    if same := [title for title in titles if titles.count(title) > 1]:
        raise InputError(f"Two scores are called {quoted(same[0])}. Give each its own display name.")


def scored_table(table: Table, roles: Roles) -> ScoredTable:
    if not roles.scores:
        raise InputError("Choose at least one column of scores.", "scores")
    roles = replace(
        with_real_names(table, roles), scores=table.real_names(roles.scores), lower=table.real_names(roles.lower)
    )
    _check_roles(table, roles)
    labels = labels_of(table, roles.label, roles.positive)
    follow_up = follow_up_of(table, roles, labels)
    table, roles = with_audit_weights(table, roles, labels)
    counts = counts_of(table, roles.count)
    extras, notes = row_extras(table, labels, counts, roles.group, roles.weight, roles.amount, roles.empty_amount)
    scores = tuple(_scores(table, name, labels, name in roles.lower, extras, follow_up) for name in roles.scores)
    if follow_up:
        notes = (*notes, *follow_up.notes)
    if roles.audit and extras.weights is not None:
        weights = review_of(table, roles.audit, labels.known).weights
        scores = tuple(
            replace(each, audited=Audited(score_values(table, each.column, labels), weights)) for each in scores
        )
    if roles.reader:
        scores = as_read(table, roles, labels, scores)
    runs = runs_of(table, roles.run, extras.groups, labels) if roles.run else None
    if runs:
        notes = (*notes, runs.note)
    if runs and runs.repeats is not None:
        if roles.count:
            raise InputError("Rows with counts are no single cases, so runs cannot repeat them. Keep one run.", "where")
        scores = tuple(each.with_repeats(runs.repeats[each.rows]) for each in scores)
    roles = replace(roles, positive=labels.chosen, lower=tuple(name for name in roles.scores if name in roles.lower))
    times = times_of(table, roles.date) if roles.date else None
    if times and not times.is_calendar:
        raise InputError(
            f"{quoted(times.column)} holds numbers that are not dates in any usual format. State how they are written.",
            "date_format",
        )
    if times:
        notes = (*notes, *times.notes)
    return ScoredTable(table, roles, labels, scores, notes, times, runs, follow_up)
