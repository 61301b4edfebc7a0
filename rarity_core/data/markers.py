"""Which columns of a table are markers to screen, and their values."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rarity_core.data import limits
from rarity_core.data.columns import is_identifier
from rarity_core.data.design.units import Floats, Units
from rarity_core.data.labels import labels_of
from rarity_core.data.row_extras import row_extras
from rarity_core.data.scores import OPTIONAL_ROLES, Roles, counts_of, with_real_names
from rarity_core.data.table import Table
from rarity_core.messages import InputError, Note, counted, listed

MANY_MARKERS = 50  # from here on, a file is offered for a screen
_WIDE = 500  # columns
_AT_THE_EDGES = 40
_MAY_HAVE_A_ROLE = re.compile(
    "patient|subject|person|sample|case|label|outcome|class|status|diagnos|disease|event|target|group|weight|count"
    r"|fold|repeat|seed|split|train|test|model|reader|time|date|day|month|year|score|risk|prob|pred|(\b|_)id\b",
    re.IGNORECASE,
)
_MAY_BE_AN_INDEX = re.compile("unnamed|index|row|patient|subject|participant|person|mrn|^[.]{3}", re.IGNORECASE)
_MOST_STAGES = 10


@dataclass(frozen=True)
class ScreenSettings:
    """While it is on, every marker that is a score or a model's term counts as picked for its place in the ranking."""

    is_on: bool = False
    skip: tuple[str, ...] = ()  # columns of numbers that are no candidates, such as those chosen beforehand


def narrowed(table: Table, keep: Iterable[str | None] = ()) -> Table:
    """For guesses at roles, which look at each column in turn: a wide table without the bulk of its measurements."""
    frame = table.frame
    if frame.shape[1] <= _WIDE:
        return table
    is_kept = np.array([_MAY_HAVE_A_ROLE.search(name) is not None for name in frame.columns])
    is_kept &= is_kept.cumsum() <= _WIDE
    is_kept[:_AT_THE_EDGES] = is_kept[-_AT_THE_EDGES:] = True
    is_number = np.array([dtype.kind in "fiu" for dtype in frame.dtypes])
    is_kept[np.flatnonzero(~is_number)[:_WIDE]] = True
    first = frame.iloc[:20, np.flatnonzero(is_number)].to_numpy(dtype=float)
    may_be_classes = (np.isin(first, (0, 1, 2)) | np.isnan(first)).all(axis=0)
    is_kept[np.flatnonzero(is_number)[may_be_classes][:_AT_THE_EDGES]] = True
    is_kept |= frame.columns.isin([table.real_name(name) for name in keep if name and table.has(name)])
    return replace(table, frame=frame.loc[:, is_kept])


def columns_with_roles(roles: Roles) -> list[str]:
    """Other than that of a score."""
    named = (roles.label, *(getattr(roles, role) for role in OPTIONAL_ROLES), *roles.run)
    return [name for name in named if name]


def numeric_columns(table: Table, taken: Collection[str]) -> list[str]:
    """Those that can be ranked, whatever they hold. Ratings in words are among them once they have an order."""
    return [
        name
        for name, dtype in table.frame.dtypes.items()
        if isinstance(name, str)
        and name not in taken
        and (dtype.kind in "fiu" or isinstance(table.text_as_numbers.get(name), np.ndarray))
    ]


def values_of(table: Table, names: list[str]) -> Floats:
    """A line for each of these columns."""
    limits.check_memory(len(names) * len(table.frame) * limits.MEMORY_FOR_A_CELL, "Screening the markers")
    is_text = np.array([name in table.text_as_numbers for name in names], dtype=bool)
    values = np.empty((len(names), len(table.frame)))
    values[~is_text] = table.frame[[name for name in names if name not in table.text_as_numbers]].to_numpy(float).T
    for place in np.flatnonzero(is_text):
        values[place] = table.numbers(names[place])
    return values


@dataclass(frozen=True, eq=False)
class Markers:
    """`values` has a line for each marker, and a column for each row in `rows`. These are in an order of their own."""

    names: tuple[str, ...]
    values: Floats
    rows: NDArray[np.intp]  # their places in the table
    units: Units
    left_out: dict[str, list[str]]  # the other columns, by a reason that continues "3 columns …"

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(
            Note("not_screened", f"Not screened: {counted(len(names), 'column')} {reason} ({listed(names, 4)}).")
            for reason, names in self.left_out.items()
        )


def _identifiers(table: Table, names: list[str], values: Floats) -> NDArray[np.bool_]:
    first = values[:, :200]
    is_whole = ((first == np.floor(first)) | np.isnan(first)).all(axis=1)
    return np.array(
        [
            bool(whole or name in table.stated.index or _MAY_BE_AN_INDEX.search(name)) and is_identifier(table, name)
            for name, whole in zip(names, is_whole, strict=True)
        ],
        dtype=bool,
    )


def _left_out(
    table: Table, names: list[str], values: Floats, labels: NDArray[np.bool_]
) -> dict[str, NDArray[np.bool_]]:
    """A copy of the label separates the classes, has one value throughout one of them, and has few in all."""
    sides = (values[:, labels], values[:, ~labels])
    low, other_low = (np.fmin.reduce(side, axis=1) for side in sides)
    high, other_high = (np.fmax.reduce(side, axis=1) for side in sides)
    is_copy = ((low > other_high) | (high < other_low)) & ((low == high) | (other_low == other_high))
    for place in np.flatnonzero(is_copy):
        is_copy[place] = len(np.unique(values[place])) <= _MOST_STAGES
    is_code = [name in table.stated.categories and not table.scale(name).is_ordinal for name in names]
    return {
        "of codes for categories": np.array(is_code, dtype=bool),
        "without a value in one of the classes": np.isnan(low) | np.isnan(other_low),
        "with the same value in every row": np.fmin(low, other_low) == np.fmax(high, other_high),
        "repeating the label": is_copy,
    }


def markers_of(table: Table, roles: Roles, skip: Collection[str] = ()) -> Markers:
    """Every column of numbers that has no other role, and that is no ID, constant or copy of the label."""
    roles = with_real_names(table, roles)
    labels = labels_of(table, roles.label, roles.positive)
    extras, _ = row_extras(table, labels, counts_of(table, roles.count), roles.group, roles.weight, None)
    kept = labels.known.copy()
    for mass in (extras.counts, extras.weights):
        if mass is not None:
            kept &= mass > 0
    if labels.is_positive[kept].all() or not labels.is_positive[kept].any():
        raise InputError("Markers are screened on rows of both classes, and these rows have only one.")
    taken = {*columns_with_roles(roles), *table.real_names(filter(table.has, skip))}
    names = numeric_columns(table, taken)
    values = values_of(table, names)
    reasons = {"of IDs": _identifiers(table, names, values)}

    # One fixed order of the rows, so that the folds do not depend on that of the file.
    rows = np.flatnonzero(kept)
    traits = [each[rows] for each in vars(extras).values() if each is not None]
    telling = values[np.flatnonzero(~reasons["of IDs"])[:50]][:, rows]
    rows = rows[np.lexsort((*traits, *telling, labels.is_positive[rows]))]
    values = values.take(rows, axis=1)
    reasons |= _left_out(table, names, values, labels.is_positive[rows])

    is_marker = np.ones(len(names), dtype=bool)
    left_out = {}
    for reason, applies in reasons.items():
        left_out[reason] = [names[place] for place in np.flatnonzero(applies & is_marker)]
        is_marker &= ~applies
    known = {*taken, *names}
    left_out["of text"] = [name for name in table.frame.columns if name not in known]
    if not is_marker.any():
        raise InputError("There is no marker to screen: no other column holds numbers that vary, in both classes.")
    extras = extras.of_rows(rows)  # type: ignore[arg-type]
    units = Units(labels.is_positive[rows], extras.counts, extras.weights, extras.groups)
    return Markers(
        tuple(names[place] for place in np.flatnonzero(is_marker)),
        values if is_marker.all() else values[is_marker],
        rows,
        units,
        {reason: columns for reason, columns in left_out.items() if columns},
    )
