"""The other layouts of a reader study, turned into a row for each reader and case and a column for each modality."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.readers.study import reading_codes
from rarity_core.data.reading.cells import as_text
from rarity_core.data.table import NotNumbersError, Table, folded, unused_name
from rarity_core.messages import InputError, Note, counted, listed, quoted

Wide = tuple[tuple[str, tuple[str, ...]], ...]  # each modality, with its readers' columns
_MOST_MODALITIES = 20
_PIECES = re.compile(r"[A-Z]?[a-z]+|[^\W\d_]+|\d+")


@dataclass(frozen=True)
class Readings:
    """Either `columns`, for a file with a row for each case, or the others, for one with a row for each rating."""

    columns: Wide = ()
    modality: str | None = None
    rating: str | None = None
    reader: str | None = None  # this and the next say which rows belong together
    case: str | None = None

    @property
    def rating_columns(self) -> tuple[str, ...]:
        """The file's own columns that hold ratings. There are none if the file is taken as it is."""
        if self.modality and self.rating and self.reader and self.case:
            return (self.rating,)
        return tuple(name for _, names in self.columns for name in names)


def pieces_of(heading: str) -> list[str]:
    """Such as "reader", "1" and "aided"."""
    return _PIECES.findall(heading)


def _reader_names(columns: Sequence[str]) -> list[str]:
    """The headings, less the words that they all have."""
    pieces = [pieces_of(name) for name in columns]
    common = set.intersection(*({piece.lower() for piece in each} for each in pieces))
    names = []
    for each in pieces:
        own = list(each)
        for word in common:  # once only, since reader 1 can be in session 1
            own.pop(max(place for place, piece in enumerate(own) if piece.lower() == word))
        names.append(" ".join(own))
    return names if all(names) and len(set(map(folded, names))) == len(names) else list(columns)


def _are_named_alike(wide: Wide) -> bool:
    first, *others = (set(map(folded, _reader_names(columns))) for _, columns in wide)
    return all(first & names for names in others)


def columns_by_reader(wide: Wide) -> dict[str, dict[str, str]]:
    """For each reader, their column in each modality. They are matched by their headings, or else by their order."""
    named = [_reader_names(columns) for _, columns in wide]
    if not _are_named_alike(wide):
        if len(set(map(len, named))) > 1:
            raise InputError(
                "The headings do not show which columns are the same reader's. "
                "List as many columns for each modality, with the readers in the same order."
            )
        named = [named[0]] * len(named)
    found: dict[str, dict[str, str]] = {}
    spelled: dict[str, str] = {}
    for (modality, columns), names in zip(wide, named, strict=True):
        for name, column in zip(names, columns, strict=True):
            found.setdefault(spelled.setdefault(folded(name), name), {})[modality] = column
    return found


def made_columns(table: Table) -> tuple[str, str]:
    """The names of the columns that a wide file gains: the reader, and the case if the file has no ID."""
    return unused_name("reader", table.headings), unused_name("case row", table.headings)


def _with_ratings(
    table: Table, places: NDArray[np.intp], layout: Readings, dropped: Sequence[str], new: dict[str, object]
) -> Table:
    """These rows, with the `new` columns in place of the dropped ones."""
    rows = table.rows(places, repr(layout))
    frame = rows.frame.drop(columns=list(dropped))
    if taken := [name for name in new if folded(name) in map(folded, frame.columns)]:
        raise InputError(f"The table already has a column {quoted(taken[0])}. Give the modality another name.")
    return replace(
        rows,
        frame=frame.assign(**new),  # type: ignore[arg-type]
        text_as_numbers={name: numbers for name, numbers in rows.text_as_numbers.items() if name in frame},
        written={name: cells for name, cells in rows.written.items() if name in frame},
        origins=None,
        whole=None,
        notes=(*rows.notes, *table.notes_on(layout.rating_columns)),
    )


def _require_one_order(table: Table, columns: Sequence[str]) -> None:
    scales = [table.scale(name) for name in columns]
    if any(scale.is_ordinal for scale in scales) and any(scale.words != scales[0].words for scale in scales):
        raise NotNumbersError(
            f"{listed(columns)} must have the same order of ratings. Give one order to all of them.",
            {"order": {name: ["low", "medium", "high"] for name in columns}},
            column=columns[0],
        )


def _from_wide(table: Table, layout: Readings) -> Table:
    wide = tuple((modality, tuple(map(table.real_name, columns))) for modality, columns in layout.columns)
    used = [name for _, columns in wide for name in columns]
    if twice := [name for name in used if used.count(name) > 1]:
        raise InputError(f"{quoted(twice[0])} is listed twice. A column holds one reader's ratings in one modality.")
    if short := [modality for modality, columns in wide if len(columns) < 2]:
        raise InputError(
            f"{quoted(short[0])} needs the columns of two readers or more. A stand-alone model's column is a score.",
            {"readings": {"unaided": ["r1_unaided", "r2_unaided"]}},
        )
    by_reader = columns_by_reader(wide)
    size = len(table.frame)
    reader, case = made_columns(table)
    new: dict[str, object] = {
        reader: pd.array(np.repeat(list(by_reader), size), dtype="str"),
        case: np.tile(np.arange(1.0, size + 1), len(by_reader)),
    }
    scales = dict(table.scales)
    for modality, columns in wide:
        parts = [
            table.numbers(own[modality]) if modality in own else np.full(size, np.nan) for own in by_reader.values()
        ]
        _require_one_order(table, columns)
        new[modality] = np.concatenate(parts)
        words = {value: word for name in columns for value, word in table.scale(name).words.items()}
        scales[modality] = replace(table.scale(columns[0]), words=words)
    long = _with_ratings(table, np.tile(np.arange(size), len(by_reader)), layout, used, new)
    if not _are_named_alike(wide):
        pairs = "; ".join(", ".join(own.values()) for own in by_reader.values())
        long = replace(long, notes=(*long.notes, Note("readers_matched", f"By their order, one reader has: {pairs}.")))
    return replace(long, scales=scales).made_with("readings", "wide")


def modality_names(table: Table, column: str) -> tuple[NDArray[np.intp], list[str]]:
    """Each row's modality, in the order of their names. A number alone gets the column's heading before it."""
    ids = table.ids(column)
    codes, values = pd.factorize(ids, sort=True)
    if ids.hasnans or len(values) > _MOST_MODALITIES:
        raise InputError(f"{quoted(column)} must name one of at most {_MOST_MODALITIES} modalities in every row.")
    names = list(map(as_text, values))
    return codes, [f"{table.real_name(column)} {name}" if name.isdigit() else name for name in names]


def _from_modality_column(table: Table, layout: Readings) -> Table:
    assert layout.modality and layout.rating and layout.reader and layout.case
    named = table.real_names((layout.modality, layout.rating, layout.reader, layout.case))
    if len(named) < 4:
        raise InputError("The reader, the case, the modality and the rating are four different columns.")
    modality, rating, reader, case = named
    readers, cases = reading_codes(table, reader, case)
    codes, names = modality_names(table, modality)
    _, firsts, readings = np.unique(cases * len(readers.names) + readers.codes, return_index=True, return_inverse=True)
    if (is_again := pd.Series(readings * len(names) + codes).duplicated().to_numpy()).any():
        raise InputError(
            f"Row {table.frame.index[is_again][0]} has the same {quoted(reader)}, {quoted(case)} and "
            f"{quoted(modality)} as an earlier row, as {counted(is_again.sum(), 'row')} do in all. Keep one of each."
        )
    ratings = np.full((len(names), len(firsts)), np.nan)
    ratings[codes, readings] = table.numbers(rating)
    # A column that differs between the modalities, such as a reading time, has no one value in the new row.
    differing = {}
    for name in (name for name in table.frame.columns if name not in named):
        values = pd.factorize(table.frame[name])[0]
        if (differs := values != values[firsts][readings]).any():
            differing[name] = (
                f"{quoted(name)} differs between the modalities of one reader and case, first in row "
                f"{table.frame.index[differs][0]}. It must be the same in both to be used."
            )
    long = _with_ratings(table, firsts, layout, (modality, rating, *differing), dict(zip(names, ratings, strict=True)))
    scales = {**table.scales, **dict.fromkeys(names, table.scale(rating))}
    return replace(long, scales=scales, unavailable={**table.unavailable, **differing}).made_with("readings", modality)


def by_reader_and_case(table: Table, layout: Readings) -> Table:
    if not layout.rating_columns:
        return table
    return _from_wide(table, layout) if layout.columns else _from_modality_column(table, layout)
