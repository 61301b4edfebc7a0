"""Features and a label, checked once and ready for training."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data import limits
from rarity_core.data.columns import is_date, kind_of, repeated_id
from rarity_core.data.copies import find_copies
from rarity_core.data.counts import likely_count
from rarity_core.data.doubts import notes_on_missing_codes
from rarity_core.data.labels import Labels, classes_of, labels_of
from rarity_core.data.table import Table
from rarity_core.messages import InputError, Note, counted, listed, quoted

_LARGEST_FEATURE = 1e150  # its square must still be a float


@dataclass(frozen=True)
class FeatureRoles:
    """Every column is a feature, except the label, the group, those dropped, and IDs, dates and constants.

    Naming a column as `numeric` or `categorical` sets its type, and keeps it even if it looks like an ID or a date.
    """

    label: str
    positive: str | None = None
    drop: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    group: str | None = None


@dataclass(frozen=True, eq=False)
class Dataset:
    """`x` holds the numeric features, with NaN for gaps, and then the categorical ones as codes.

    A code is a place in the feature's `categories`, where None stands for a missing value.
    """

    table: Table
    roles: FeatureRoles
    labels: Labels
    rows: NDArray[np.intp]  # where each row of x is in the table
    x: NDArray[np.float64]
    y: NDArray[np.int64]
    numeric: tuple[str, ...]
    categories: dict[str, tuple[str | None, ...]]
    groups: NDArray[np.intp] | None  # rows that must stay in one fold: the user's groups, and copies
    notes: tuple[Note, ...]
    copies: int = 0  # rows that are kept with an earlier row because they are copies of it

    @property
    def features(self) -> tuple[str, ...]:
        return (*self.numeric, *self.categories)

    @property
    def positives(self) -> int:
        return int(self.y.sum())

    @property
    def rare(self) -> int:
        """The label of the smaller class."""
        return int(2 * self.positives <= len(self.y))

    @property
    def width(self) -> int:
        """The number of columns once categories are one-hot encoded."""
        return len(self.numeric) + sum(map(len, self.categories.values()))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.table.digest, self.roles)).encode()).hexdigest()

    def frame(self, x: NDArray[np.float64], y: NDArray[np.int64]) -> pd.DataFrame:
        """Rows laid out like `x` and `y`, in the user's own names and words."""
        columns: dict[str, object] = dict(zip(self.features, x.T, strict=True))
        for place, (name, levels) in enumerate(self.categories.items(), len(self.numeric)):
            columns[name] = np.array(levels, dtype=object)[x[:, place].astype(int)]
        columns[self.roles.label] = np.where(y, self.labels.positive, self.labels.negative)
        return pd.DataFrame(columns)


def _numbers(table: Table, name: str, rows: NDArray[np.intp]) -> NDArray[np.float64]:
    values = table.numbers(name)[rows]
    if len(huge := np.flatnonzero(np.abs(values) > _LARGEST_FEATURE)):
        raise InputError(
            f"Column {quoted(name)} has {values[huge[0]]:g} in row {table.frame.index[rows[huge[0]]]}, which no model "
            "can learn from. Declare that value missing, or leave the column out.",
            flag=f"--missing {values[huge[0]]:g}, or --drop COL",
        )
    return values


def _codes(table: Table, name: str, rows: NDArray[np.intp]) -> tuple[NDArray[np.intp], tuple[str | None, ...]]:
    if (distinct := table.column(name).nunique()) > limits.MAX_CATEGORIES:
        raise InputError(
            f"Column {quoted(name)} has {distinct:,} categories, and the limit for a feature is "
            f"{limits.MAX_CATEGORIES}. Leave it out, or merge its categories.",
            flag="--drop COL",
        )
    classes = classes_of(table, name)
    codes, met = pd.factorize(classes.codes[rows])
    return codes, tuple(classes.names[code] if code >= 0 else None for code in met)


def _with_real_names(table: Table, roles: FeatureRoles) -> FeatureRoles:
    return FeatureRoles(
        table.real_name(roles.label),
        roles.positive,
        table.real_names(roles.drop),
        table.real_names(roles.numeric),
        table.real_names(roles.categorical),
        None if roles.group is None else table.real_name(roles.group),
    )


def _kinds(table: Table, roles: FeatureRoles) -> dict[str, str]:
    named = [roles.label, *([roles.group] if roles.group else []), *dict.fromkeys(roles.numeric + roles.categorical)]
    if twice := sorted({name for name in named if named.count(name) > 1} | set(roles.numeric) & set(roles.categorical)):
        raise InputError(f"Column {listed(twice)} has two roles. Give each column one.")
    chosen = dict.fromkeys(roles.numeric, "number") | dict.fromkeys(roles.categorical, "category")
    others = [name for name in table.frame.columns if name not in (roles.label, roles.group, *roles.drop)]
    limits.check_training_shape(len(table.frame), len(others))
    return {name: chosen.get(name) or kind_of(table, name) for name in others}


def dataset_of(table: Table, roles: FeatureRoles) -> Dataset:
    roles = _with_real_names(table, roles)
    kinds = _kinds(table, roles)
    labels = labels_of(table, roles.label, roles.positive)
    groups = None if roles.group is None else pd.factorize(table.column(roles.group))[0]
    rows = np.flatnonzero(labels.known if groups is None else labels.known & (groups >= 0))
    y = labels.is_positive[rows].astype(np.int64)
    for name, size in ((labels.positive, y.sum()), (labels.negative, len(y) - y.sum())):
        if size < 2:
            raise InputError(f"Class {quoted(name)} has {counted(size, 'row')}. Training and testing need at least 2.")

    numeric = {name: _numbers(table, name, rows) for name, kind in kinds.items() if kind == "number"}
    coded = {name: _codes(table, name, rows) for name, kind in kinds.items() if kind == "category"}
    if not numeric and not coded:
        raise InputError("No feature is left to train on. Include a column that is not an ID, a date or a constant.")
    limits.check_training_shape(len(rows), len(numeric) + sum(len(levels) for _, levels in coded.values()))

    x = np.column_stack([*numeric.values(), *(codes for codes, _ in coded.values())]).astype(float, copy=False)
    if groups is not None:
        groups = pd.factorize(groups[rows])[0]

    notes = _notes_on_rows(table, roles)
    if copies := find_copies(x, y, groups):
        groups = copies.groups
        text = (
            f"{copies.rows:,} of the {len(y):,} rows are exact copies of other rows, far more than chance explains. "
            "Each row is kept in one fold with its copies, so that no model is tested on a row that it was trained on. "
            "If the file was oversampled, use the original rows: the copies still change the class sizes."
        )
        notes.append(Note("copied_rows", text))
    notes += [*table.notes, *table.notes_on([roles.label, *numeric]), *labels.notes]
    if dropped := len(table.frame) - len(rows):
        what = "label" if roles.group is None else "label or group"
        notes.append(Note("rows_dropped", f"{counted(dropped, 'row')} left out for a missing {what}."))
    notes += _notes_on_left_out(table, kinds)
    for name, values in numeric.items():
        notes += notes_on_missing_codes(name, values)
    return Dataset(
        table=table,
        roles=roles,
        labels=labels,
        rows=rows,
        x=x,
        y=y,
        numeric=tuple(numeric),
        categories={name: levels for name, (_, levels) in coded.items()},
        groups=groups,
        notes=tuple(notes),
        copies=copies.rows if copies else 0,
    )


def _notes_on_rows(table: Table, roles: FeatureRoles) -> list[Note]:
    """For rows that may not be one independent case each."""
    notes = []
    if roles.group is None and (repeated := repeated_id(table)):
        text = (
            f"{quoted(repeated)} repeats. If its rows belong together, as a patient's do, group by it: "
            "otherwise models are tested on what they were trained on, and look far too good."
        )
        notes.append(Note("repeated_ids", text))
    if count := likely_count(table, [roles.label]):
        text = (
            f"{quoted(count)} seems to say how many cases each row stands for, but a comparison takes every row as "
            "one case. If it holds counts, use a file with one row for each case."
        )
        notes.append(Note("undeclared_counts", text))
    return notes


def _notes_on_left_out(table: Table, kinds: dict[str, str]) -> list[Note]:
    notes = []
    identifiers = [name for name, kind in kinds.items() if kind == "identifier"]
    dates = [name for name in identifiers if is_date(table, name)]
    if names := [name for name in identifiers if name not in dates]:
        notes.append(Note("identifier_columns", f"Left out as IDs or row numbers: {listed(names)}."))
    if dates:
        text = (
            f"Left out as dates: {listed(dates)}. A model would take each date as a category of its own, which says "
            "nothing about later dates. To use one, add a number such as an age in days, or declare it categorical. "
            "The folds mix earlier and later rows."
        )
        notes.append(Note("date_columns", text))
    if names := [name for name, kind in kinds.items() if kind == "constant"]:
        notes.append(Note("constant_columns", f"Left out as constant: {listed(names)}."))
    return notes
