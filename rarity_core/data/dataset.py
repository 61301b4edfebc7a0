"""Features and a label, checked once and ready for training."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data import limits
from rarity_core.data.columns import is_date, kind_of
from rarity_core.data.design.copies import find_copies
from rarity_core.data.labels import Labels, Positive, classes_of, labels_of
from rarity_core.data.table import Table, folded, needs_original
from rarity_core.data.time.dates import Times, times_for_folds
from rarity_core.messages import InputError, Note, counted, listed, quoted

MOST_CLASSES = 20  # to train on at once
_LARGEST_FEATURE = 1e150  # its square must still be a float


@dataclass(frozen=True)
class FeatureRoles:
    """Every column is a feature, except the label, the group, those dropped, and IDs, dates and constants.

    Naming a column as `numeric` or `categorical` sets its type, and keeps it even if it looks like an ID or a date.
    """

    label: str
    positive: Positive | None = None
    drop: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    group: str | None = None
    date: str | None = None
    gap: float | None = None  # between training and test: in days, or in the units of a plain count
    all_classes: bool = False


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
    times: Times | None = None  # of these rows
    classes: NDArray[np.int64] | None = None  # each row's class, if more than two are trained on
    raw: Any = None  # the same rows as the user gave them, for the user's own pipelines

    @property
    def target(self) -> NDArray[np.int64]:
        """What a model is trained to predict. `y` is always the positive class against the rest."""
        return self.y if self.classes is None else self.classes

    @property
    def positive_code(self) -> int:
        """In `target`."""
        return 1 if self.classes is None else self.labels.code

    @property
    def positions(self) -> NDArray[np.intp]:
        """Where each row was in the user's DataFrame or array."""
        return self.table.frame.index.to_numpy()[self.rows] - 1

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

    @cached_property
    def id_columns(self) -> tuple[str, ...]:
        """The columns that say whose each row is: the user's IDs, and the group."""
        used = {self.roles.label, self.roles.date, *self.features}
        others = (name for name in self.table.frame.columns if name not in used)
        return tuple(name for name in others if name == self.roles.group or _names_rows(self.table, name))

    def ids(self, places: NDArray[np.intp]) -> pd.DataFrame:
        """Those columns in these rows of the table, as the file writes them."""
        return replace(self.table, frame=self.table.frame[list(self.id_columns)]).cells(places)

    def frame(self, x: NDArray[np.float64], y: NDArray[np.int64]) -> pd.DataFrame:
        """Rows laid out like `x` and `y`, in the user's own names and words."""
        columns: dict[str, object] = dict(zip(self.features, x.T, strict=True))
        for place, (name, levels) in enumerate(self.categories.items(), len(self.numeric)):
            columns[name] = np.array(levels, dtype=object)[x[:, place].astype(int)]
        columns[self.roles.label] = np.where(y, self.labels.positive, self.labels.negative)
        return pd.DataFrame(columns)


def _names_rows(table: Table, name: str) -> bool:
    return kind_of(table, name) == "identifier" and not is_date(table, name)


def _numbers(table: Table, name: str, rows: NDArray[np.intp]) -> NDArray[np.float64]:
    values = table.numbers(name)[rows]
    if len(huge := np.flatnonzero(np.abs(values) > _LARGEST_FEATURE)):
        raise InputError(
            f"Column {quoted(name)} has {values[huge[0]]:g} in row {table.frame.index[rows[huge[0]]]}, which no model "
            "can learn from. Declare that value missing, or leave the column out.",
            {"missing": f"{values[huge[0]]:g}"},
            "drop",
        )
    return values


def _codes(table: Table, name: str, rows: NDArray[np.intp]) -> tuple[NDArray[np.intp], tuple[str | None, ...]]:
    if (distinct := table.column(name).nunique()) > limits.MAX_CATEGORIES:
        raise InputError(
            f"Column {quoted(name)} has {distinct:,} categories, and the limit for a feature is "
            f"{limits.MAX_CATEGORIES}. Leave it out, or merge its categories.",
            "drop",
        )
    classes = classes_of(table, name)
    codes, met = pd.factorize(classes.codes[rows])
    return codes, tuple(classes.names[code] if code >= 0 else None for code in met)


def _dropped(table: Table, roles: FeatureRoles) -> tuple[str, ...]:
    """A feature that was dropped when a project was saved is not in it, and so it stays dropped."""
    left_out = table.left_out
    if left_out is None:
        return table.real_names(roles.drop)
    if left_out.may_be_features:
        raise needs_original(
            "A comparison takes its features from all the columns, but the project was saved with only those in use, "
            f"and {counted(left_out.columns, 'column')} of the file left out."
        )
    gone = {folded(name): name for name in left_out.headings}
    named = (gone.get(folded(name)) or table.real_name(name) for name in roles.drop)
    return tuple(dict.fromkeys((*named, *left_out.headings)))


def _with_real_names(table: Table, roles: FeatureRoles) -> FeatureRoles:
    return replace(
        roles,
        label=table.real_name(roles.label),
        drop=_dropped(table, roles),
        numeric=table.real_names(roles.numeric),
        categorical=table.real_names(roles.categorical),
        group=None if roles.group is None else table.real_name(roles.group),
        date=None if roles.date is None else table.real_name(roles.date),
    )


def feature_kinds(table: Table, roles: FeatureRoles) -> dict[str, str]:
    """The kind of each column that has no other role, and is not dropped."""
    roles = _with_real_names(table, roles)
    special = [name for name in (roles.label, roles.group, roles.date) if name]
    named = [*special, *roles.numeric, *roles.categorical]
    if twice := sorted({name for name in named if named.count(name) > 1}):
        raise InputError(f"Column {listed(twice)} has two roles. Give each column one.")
    chosen = dict.fromkeys(roles.numeric, "number") | dict.fromkeys(roles.categorical, "category")
    others = [name for name in table.frame.columns if name not in (*special, *roles.drop)]
    limits.check_training_shape(len(table.frame), len(others))
    return {name: chosen.get(name) or kind_of(table, name) for name in others}


def _times(table: Table, roles: FeatureRoles) -> Times | None:
    if roles.gap is not None and not 0 <= roles.gap < np.inf:
        raise InputError("The gap between training and test must be 0 or more.", {"gap": 30})
    if roles.date is None and roles.gap:
        raise InputError("A gap between training and test needs a column of dates.", "date")
    return None if roles.date is None else times_for_folds(table, roles.date)


def _every_class(labels: Labels, rows: NDArray[np.intp]) -> NDArray[np.int64] | None:
    names = labels.classes.names
    if len(names) == 2:
        return None
    if len(names) > MOST_CLASSES:
        raise InputError(f"There are {len(names):,} classes, and at most {MOST_CLASSES} can be trained on at once.")
    classes = labels.classes.codes[rows].astype(np.int64)
    _require_two_rows(names, np.bincount(classes, minlength=len(names)))
    return classes


def _require_two_rows(names: tuple[str, ...], sizes: NDArray[np.intp]) -> None:
    for name, size in zip(names, sizes, strict=True):
        if size < 2:
            raise InputError(f"Class {quoted(name)} has {counted(size, 'row')}. Training and testing need at least 2.")


def _columns(
    table: Table, kinds: dict[str, str], kind: str, rows: NDArray[np.intp], is_lenient: bool
) -> dict[str, Any]:
    read = _numbers if kind == "number" else _codes
    columns = {}
    for name in (name for name in kinds if kinds[name] == kind):
        try:
            columns[name] = read(table, name, rows)
        except InputError:
            if not is_lenient:
                raise
    return columns


def dataset_of(table: Table, roles: FeatureRoles, own_learner: bool = False, own_folds: bool = False) -> Dataset:
    """A user's own learner gets the raw columns, so then `x` only serves the checks, and may lack some."""
    roles = _with_real_names(table, roles)
    kinds = feature_kinds(table, roles)
    labels = labels_of(table, roles.label, roles.positive)
    times = _times(table, roles)
    groups = None if roles.group is None else pd.factorize(table.ids(roles.group))[0]
    is_usable = labels.known
    needed = ["label"]
    if groups is not None:
        is_usable = is_usable & (groups >= 0)
        needed.append("group")
    if times is not None:
        is_usable = is_usable & ~np.isnan(times.values)
        needed.append("date")
    rows = np.flatnonzero(is_usable)
    y = labels.is_positive[rows].astype(np.int64)
    _require_two_rows((labels.positive, labels.negative), np.bincount(1 - y, minlength=2))
    classes = _every_class(labels, rows) if roles.all_classes else None

    numeric = _columns(table, kinds, "number", rows, own_learner)
    coded = _columns(table, kinds, "category", rows, own_learner)
    if not (numeric or coded or own_learner):
        raise InputError("No feature is left to train on. Include a column that is not an ID, a date or a constant.")
    limits.check_training_shape(len(rows), len(numeric) + sum(len(levels) for _, levels in coded.values()))
    columns = [*numeric.values(), *(codes for codes, _ in coded.values())]
    x = np.column_stack(columns).astype(float, copy=False) if columns else np.zeros((len(rows), 0))
    if groups is not None:
        groups = pd.factorize(groups[rows])[0]

    notes = []
    copies = find_copies(x, y, groups) if columns and (len(columns) == len(kinds) or not own_learner) else None
    if copies:
        groups = copies.groups
    if copies and not own_folds:
        notes.append(_note_on_copies(copies.rows, len(y)))
    notes += [*table.notes, *table.notes_on([roles.label, *numeric]), *(times.notes if times else ())]
    if classes is None:
        notes += labels.notes
    if dropped := len(table.frame) - len(rows):
        notes.append(Note("rows_dropped", f"{counted(dropped, 'row')} left out for a missing {' or '.join(needed)}."))
    notes += _notes_on_raw(kinds) if own_learner else _notes_on_left_out(table, kinds)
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
        times=times and replace(times, values=times.values[rows]),
        classes=classes,
    )


def _note_on_copies(copies: int, rows: int) -> Note:
    text = (
        f"{copies:,} of the {rows:,} rows are exact copies of other rows, far more than chance explains. "
        "Each row is kept in one fold with its copies, so that no model is tested on a row that it was trained on."
    )
    return Note("copied_rows", text)


def _notes_on_raw(kinds: dict[str, str]) -> list[Note]:
    names = [name for name, kind in kinds.items() if kind == "identifier"]
    if not names or len(kinds) == 1:
        return []
    return [Note("identifier_columns", f"Your learner gets every column as it is, including {listed(names)}.")]


def _notes_on_left_out(table: Table, kinds: dict[str, str]) -> list[Note]:
    notes = []
    identifiers = [name for name, kind in kinds.items() if kind == "identifier"]
    dates = [name for name in identifiers if is_date(table, name)]
    if names := [name for name in identifiers if name not in dates]:
        notes.append(Note("identifier_columns", f"Left out as IDs or row numbers: {listed(names)}."))
    if dates:
        notes.append(Note("date_columns", f"Left out as dates: {listed(dates)}."))
    if names := [name for name, kind in kinds.items() if kind == "constant"]:
        notes.append(Note("constant_columns", f"Left out as constant: {listed(names)}."))
    return notes
