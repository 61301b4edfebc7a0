"""Reads one sheet of an XLSX, XLS or ODS workbook."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.data import limits
from rarity_core.data.reading import archives, isolated, layout
from rarity_core.data.reading.cells import as_text
from rarity_core.data.reading.extra_rows import without_extra_rows
from rarity_core.data.reading.finishing import Parsed
from rarity_core.data.table import Reading, ReadOptions, unknown_name
from rarity_core.messages import InputError, Note, counted, joined, listed, quoted

Merge = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first and last cell, counted from 0

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_PROBLEMS = {
    "password": "The workbook is protected by a password. Save a copy without one.",
    "damaged": "The workbook is damaged, or the file is another kind of document. Save the data again as XLSX or CSV.",
    "large": (
        f"The sheet spans more than the limit of {limits.MAX_SHEET_CELLS:,} cells, or far more than it fills. "
        "Delete any stray cells far from the table, or save it as CSV."
    ),
    "slow": "The workbook takes too long to open. Save the sheet as CSV.",
}


def is_workbook(content: bytes) -> bool:
    return content.startswith(_OLE_SIGNATURE) or archives.is_office_zip(content)


def read_workbook(content: bytes, options: ReadOptions) -> Parsed:
    if content.startswith(_OLE_SIGNATURE):
        if "EncryptedPackage".encode("utf-16-le") in content:  # calamine does not always tell this from damage
            raise InputError(_PROBLEMS["password"])
        kind = "XLS"
        size = len(content)
    else:
        sizes = {member.filename: member.file_size for member in archives.members(content)}
        kind = "ODS" if "content.xml" in sizes else "XLSX"
        size = sum(sizes.values())
    limits.check_bytes(size, workbook=True)
    sheets, sheet, rows, merges = _load(content, options.sheet, size)
    if options.sheet is not None and sheet is None:
        raise unknown_name("sheet", options.sheet, sheets, "--sheet NAME")
    try:
        frame, header_row, notes = _table(rows, merges, options)
    except InputError as error:
        if len(sheets) < 2:
            raise
        message = f"Sheet {quoted(sheet)}: {error} The sheets are {listed(sheets)}."
        raise InputError(message, " or ".join(filter(None, (error.flag, "--sheet NAME")))) from None
    if options.sheet is None and len(sheets) > 1:
        others = listed(each for each in sheets if each != sheet)
        notes += (Note("sheet_chosen", f"Sheet {quoted(sheet)} is read. The workbook also has {others}."),)
    return Parsed(frame, Reading(kind, header_row=header_row, sheet=sheet, sheets=tuple(sheets)), notes)


def _table(
    rows: list[list[Any]], merges: list[Merge], options: ReadOptions
) -> tuple[pd.DataFrame, int, tuple[Note, ...]]:
    limits.check_shape(len(rows), len(rows[0]) if rows else 0)
    head = [[as_text(cell) for cell in row] for row in rows[: layout.head_length(options)]]
    header_row, notes = layout.find_header(head, options)
    cells = np.array(rows, dtype=object)[header_row:]
    cells[cells == ""] = None
    headings = head[header_row - 1] if header_row else [""] * len(head[0])
    frame = pd.DataFrame(cells, index=pd.RangeIndex(header_row + 1, len(rows) + 1), columns=headings, dtype=object)
    frame, left_out = without_extra_rows(frame, headings, options.missing)
    frame, merged = _with_merges_filled(frame, merges)
    return frame, header_row, notes + left_out + merged


def _with_merges_filled(frame: pd.DataFrame, merges: list[Merge]) -> tuple[pd.DataFrame, tuple[Note, ...]]:
    """A cell that is merged down several rows shows its value for all of them, but holds it only in the first."""
    tall = [(top + 1, bottom + 1, left) for (top, left), (bottom, _) in merges if bottom > top]
    if not tall:
        return frame, ()
    cells = frame.to_numpy(dtype=object, copy=True)
    rows_filled: Counter[int] = Counter()
    for first_row, last_row, place in tall:
        if first_row not in frame.index or place >= frame.shape[1]:
            continue
        start, stop = frame.index.searchsorted([first_row, last_row + 1])
        if cells[start, place] is not None and stop > start + 1:
            cells[start + 1 : stop, place] = cells[start, place]
            rows_filled[place] += int(stop - start - 1)
    if not rows_filled:
        return frame, ()
    places = [
        f"{quoted(frame.columns[place] or f'Column {place + 1}')} ({counted(rows, 'more row')})"
        for place, rows in sorted(rows_filled.items())
    ]
    note = Note("merged_cells", f"A merged cell gives its value to every row that it spans, in {joined(places, 8)}.")
    return pd.DataFrame(cells, index=frame.index, columns=frame.columns, dtype=object), (note,)


def _load(content: bytes, sheet: str | None, size: int) -> tuple[list[str], str | None, list[list[Any]], list[Merge]]:
    """The names of the sheets, the name of the one that was read, its rows from A1 on, and its merged cells."""
    # Enough for a sheet that is as full as the workbook's expanded size allows.
    memory = min(50 * size, 180 * limits.MAX_SHEET_CELLS)
    return isolated.call("sheets", content, memory, _PROBLEMS, wanted=sheet, most_cells=limits.MAX_SHEET_CELLS)
