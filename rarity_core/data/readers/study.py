"""A reader study: each row is one reader's reading of one case."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.labels import Labels
from rarity_core.data.reading.cells import as_text
from rarity_core.data.table import Table
from rarity_core.messages import InputError, Note, conflict, counted, quoted

if TYPE_CHECKING:
    from rarity_core.data.scores import Roles, Scores

Codes = NDArray[np.intp]
Mask = NDArray[np.bool_]
MOST_READERS = 500
_BARRED = {
    "count": "a count",
    "audit": "an audit",
    "weight": "sampling weights",
    "amount": "amounts",
    "date": "dates",
    "run": "folds or seeds",
    "time": "follow-up time",
}


@dataclass(frozen=True, eq=False)
class Readers:
    names: tuple[str, ...]
    codes: Codes  # for each row of the table, its reader's place among the names


def _filled(table: Table, column: str, what: str) -> "pd.Series":
    ids = table.ids(column)
    if ids.hasnans:
        raise InputError(
            f"Every reading needs its {what}, but {quoted(column)} is empty in {counted(ids.isna().sum(), 'row')}, "
            f"first in row {table.frame.index[ids.isna().to_numpy()][0]}. Fill it in, or leave those rows out."
        )
    return ids


def reading_codes(table: Table, reader: str, case: str) -> tuple[Readers, Codes]:
    """The readers, and each row's case. Both are numbered by value, so that the rows' order does not matter."""
    codes, names = pd.factorize(_filled(table, reader, "reader"), sort=True)
    cases = pd.factorize(_filled(table, case, "case"), sort=True)[0]
    return Readers(tuple(map(as_text, names)), codes), cases


def require_one_truth(table: Table, case: str, cases: Codes, labels: Labels) -> None:
    size = cases.max() + 1
    has_both = (np.bincount(cases, labels.is_positive, size) > 0) & (
        np.bincount(cases, labels.known & ~labels.is_positive, size) > 0
    )
    if has_both.any():
        name = as_text(table.ids(case).iloc[int(np.argmax(has_both[cases]))])
        raise InputError(
            f"A case has one true class for all its readers, but {quoted(name)} in {quoted(case)} has both, as "
            f"{counted(has_both.sum(), 'case')} in all. Correct the label, or give different cases different IDs."
        )


def readers_of(table: Table, reader: str, case: str | None, labels: Labels) -> Readers:
    if case is None:
        raise InputError("A reader study needs the column that says which case was read, as its group.", "group")
    readers, cases = reading_codes(table, reader, case)
    count = len(readers.names)
    if not 2 <= count <= MOST_READERS:
        raise InputError(
            f"A reader study has from 2 to {MOST_READERS} readers, and {quoted(reader)} names {count:,}. "
            "For one reader alone, leave out the reader column."
        )
    is_again = pd.Series(cases * count + readers.codes).duplicated().to_numpy()
    if is_again.any():
        row = int(np.argmax(is_again))
        raise InputError(
            f"Reader {quoted(readers.names[readers.codes[row]])} has case {quoted(as_text(table.ids(case).iloc[row]))} "
            f"again in row {table.frame.index[row]}. Each reader needs one row for a case. If the rows are for "
            "different modalities, such as with and without an aid, name the column that says which. "
            "Several lesions of one case cannot be analysed with readers.",
            "modality",
        )
    require_one_truth(table, case, cases, labels)
    return readers


def stands_alone(values: NDArray[np.float64], cases: Codes) -> bool:
    """Whether every reader of a case has the same score, as with a model's."""
    one_each = np.empty(cases.max() + 1)
    one_each[cases] = values
    return bool((one_each[cases] == values).all()) and len(np.unique(cases)) < len(cases)


def reading_weights(labels: Mask, cases: Codes, readers: Codes) -> NDArray[np.float64]:
    """In each class every reader weighs the same, however many cases they read, and all add up to the cases."""
    weights = np.zeros(len(labels))
    for side in (labels, ~labels):
        read = np.bincount(readers[side])
        weights[side] = len(np.unique(cases[side])) / (np.count_nonzero(read) * read[readers[side]])
    return weights


def in_each_class(labels: Mask, readers: Codes, count: int) -> NDArray[np.intp]:
    """Two lines: how many positives each reader read, and how many negatives."""
    return np.array([np.bincount(readers[side], minlength=count) for side in (labels, ~labels)])


def reading_notes(score: str, labels: Mask, cases: Codes, readers: Codes, names: tuple[str, ...]) -> tuple[Note, ...]:
    """On missing readings. It refuses a score that some reader's AUC cannot be found for."""
    sizes = in_each_class(labels, readers, len(names))
    has_read = sizes.sum(axis=0) > 0
    if has_read.sum() < 2:
        raise InputError(f"Only one reader has ratings in {quoted(score)}. A reader study needs two or more.")
    if (is_short := has_read & (sizes.min(axis=0) < 2)).any():
        reader = int(np.argmax(is_short))
        raise InputError(
            f"In {quoted(score)}, reader {quoted(names[reader])} read {sizes[0, reader]:,} positive and "
            f"{sizes[1, reader]:,} negative cases. Each reader needs two of each. Leave that reader's rows out.",
            "where",
        )
    possible = int(has_read.sum()) * len(np.unique(cases))
    if len(labels) == possible and has_read.all():
        return ()
    text = (
        f"{quoted(score)} has {len(labels):,} of the {len(names) * len(np.unique(cases)):,} readings that every reader "
        "reading every case would give. Each reader's figures come from the cases that they read, and the "
        f"{has_read.sum():,} readers with ratings weigh the same."
    )
    return (Note("readings_missing", text),)


def as_read(table: Table, roles: "Roles", labels: Labels, scores: tuple["Scores", ...]) -> tuple["Scores", ...]:
    """The same scores, with their readers and the weights that make each count that of the mean reader."""
    assert roles.reader
    for role, what in _BARRED.items():
        if getattr(roles, role):
            raise conflict("A reader study", what)
    readers = readers_of(table, roles.reader, roles.group, labels)
    found = []
    for each in scores:
        assert each.groups is not None
        codes = readers.codes[each.rows]
        is_alone = stands_alone(each.values, each.groups)
        notes = () if is_alone else reading_notes(each.name, each.labels, each.groups, codes, readers.names)
        read = replace(each, readers=readers.names, stands_alone=is_alone, notes=(*each.notes, *notes))
        found.append(read.with_repeats(codes))
    return tuple(found)
