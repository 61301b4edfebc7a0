"""Some columns of one table in a file, as a saved project holds them (docs/projects.md).

They are the cells as they were found, under their final headings and row numbers. So no later reader can find another
header or other rows in them, while missing codes, orders and the like can still be changed.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from rarity_core.data.reading import Cells
from rarity_core.data.reading.cells import Column
from rarity_core.data.table import Exclusion, FileFormat, LeftOut, ReadOptions, Stated
from rarity_core.messages import Note, quoted
from rarity_core.project.storage.parquet import from_parquet, to_parquet

_ROW = "row"


@dataclass(frozen=True)
class CellOptions:
    """The reading options that decide which cells a table has."""

    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    visible_rows: bool = False

    @classmethod
    def of(cls, options: ReadOptions) -> "CellOptions":
        return cls(**{each.name: getattr(options, each.name) for each in fields(cls)})


@dataclass(frozen=True)
class StoredColumn:
    name: str
    is_category: bool = False
    is_index: bool = False
    is_weight: bool = False
    order: tuple[str, ...] = ()
    value_labels: dict[str, str] = field(default_factory=dict)
    heading: str | None = None  # as in `Stated.headings`


@dataclass(frozen=True)
class Contents:
    """All that is stored besides the cells. Each field is filled by name, so nothing else of the file comes along."""

    layout: CellOptions
    reading: FileFormat
    columns: tuple[StoredColumn, ...]
    left_out: LeftOut | None = None
    notes: tuple[Note, ...] = ()
    exclusions: tuple[Exclusion, ...] = ()
    gaps: tuple[str, ...] = ()
    decimal: str | None = None
    common_mark: str | None = None

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def answers(self, options: ReadOptions) -> bool:
        """Whether these options ask for this table. One may now state what was recognised before."""
        asked = CellOptions.of(options)
        for name in (each.name for each in fields(CellOptions)):
            saved = getattr(self.layout, name)
            if getattr(asked, name) not in (saved, getattr(self.reading, name, saved)):
                return False
        return True


@dataclass(frozen=True, eq=False)
class Extract:
    contents: Contents
    cells: Cells = field(repr=False)

    @classmethod
    def of(
        cls,
        cells: Cells,
        layout: CellOptions,
        names: Collection[str],
        left_out: LeftOut | None,
        common_mark: str | None,
    ) -> "Extract":
        stated = cells.stated
        columns = tuple(
            StoredColumn(
                name,
                name in stated.categories,
                name in stated.index,
                name == stated.weight,
                dict(stated.orders).get(name, ()),
                dict(cells.value_labels.get(name, {})),
                stated.headings.get(name),
            )
            for name in cells.columns
            if name in names
        )
        found = cells.reading
        sheets = (found.sheet,) if found.sheet else None
        reading = FileFormat(found.format, found.encoding, found.separator, None, found.header_row, found.sheet, sheets)
        notes = (_without_other_words(note, [*names, *(sheets or ())]) for note in cells.notes)
        contents = Contents(
            layout,
            replace(reading, hidden_rows=found.hidden_rows),
            columns,
            left_out,
            tuple(note for note in notes if note.text),
            cells.exclusions,
            tuple(sorted(cells.gaps)),
            cells.decimal,
            common_mark,
        )
        return cls(contents, _cells(contents, cells.rows, cells.columns, dict(cells.true_decimals)))

    def parquet(self) -> bytes:
        """The columns are numbered, since a heading can be any text."""
        arrays: dict[str, Column] = {_ROW: self.cells.rows.to_numpy(dtype=np.int64)}
        for place, (name, column) in enumerate(self.cells.columns.items(), 1):
            arrays[str(place)] = column
            if name in self.cells.true_decimals:
                arrays[f"{place} is a number"] = self.cells.true_decimals[name]
        return to_parquet(pa.table(arrays))

    @classmethod
    def of_parquet(cls, contents: Contents, content: bytes) -> "Extract":
        """Whatever does not fit together raises ValueError or LookupError."""
        table = from_parquet(content)
        stored = set(table.column_names)
        columns = {}
        decimals = {}
        for place, name in enumerate(contents.names, 1):
            column = table[str(place)]
            is_numbers = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
            columns[name] = column.to_numpy() if is_numbers else column.cast(pa.string())
            if f"{place} is a number" in stored:
                decimals[name] = table[f"{place} is a number"].to_numpy().astype(bool)
        return cls(contents, _cells(contents, pd.Index(table[_ROW].to_numpy(), dtype=int), columns, decimals))


def _cells(
    contents: Contents,
    rows: "pd.Index[int]",
    columns: dict[str, Column],
    decimals: dict[str, np.typing.NDArray[np.bool_]],
) -> Cells:
    stored = contents.columns
    stated = Stated(
        categories=frozenset(column.name for column in stored if column.is_category),
        index=frozenset(column.name for column in stored if column.is_index),
        weight=next((column.name for column in stored if column.is_weight), None),
        orders=tuple((column.name, column.order) for column in stored if column.order),
        headings={column.name: column.heading for column in stored if column.heading},
    )
    return Cells(
        {name: columns[name] for name in contents.names},
        rows,
        contents.reading,
        contents.notes,
        contents.decimal,
        {column.name: column.value_labels for column in stored if column.value_labels},
        stated,
        exclusions=contents.exclusions,
        gaps=frozenset(contents.gaps),
        true_decimals={name: decimals[name] for name in contents.names if name in decimals},
        common_mark=contents.common_mark,
    )


def _without_other_words(note: Note, kept: Collection[str]) -> Note:
    """A note ends before the clause that quotes anything but the kept names, such as a title or another column."""
    masked = note.text
    for name in kept:
        masked = masked.replace(quoted(name), "x" * len(quoted(name)))
    before, quotation_mark, _ = masked.partition('"')
    if not quotation_mark:
        return note
    ends = [found.start() for found in re.finditer(r"[.:] |, in | \(", before)]
    return Note(note.code, f"{note.text[: ends[-1]]}." if ends else "")
