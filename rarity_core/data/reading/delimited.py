"""Splits delimited text into cells. Every cell stays text here, except a wide table's plain numbers."""

import csv
import re
from collections import defaultdict, deque
from dataclasses import replace
from statistics import mode

import numpy as np
import pandas as pd
import pyarrow as pa

from rarity_core.data import limits
from rarity_core.data.columns import is_named_as_id
from rarity_core.data.reading import dialect, layout
from rarity_core.data.reading.cells import as_text
from rarity_core.data.reading.extra_rows import without_extra_rows
from rarity_core.data.reading.finishing import Parsed
from rarity_core.data.reading.spellings import MISSING_TEXT, is_number
from rarity_core.data.reading.splitting import count_lines, split
from rarity_core.data.reading.wide import is_wide, with_plain_numbers
from rarity_core.data.table import FileFormat, ReadOptions
from rarity_core.messages import InputError, Note, counted, quoted

_DECLARED = re.compile(rb'"?sep=([,;|\t])"?\r?\n')  # Excel's way to state the separator


def read_delimited(content: bytes, options: ReadOptions) -> Parsed:
    text, encoding = dialect.as_utf8(content, options.encoding)
    if text.endswith(b"\x1a"):  # the end-of-file mark of DOS programs
        text = text[:-1]
    if b"\0" in text:
        raise InputError("The file holds bytes that are not text. Choose its encoding, or save it again as CSV.")
    line_count = count_lines(text)
    limits.check_shape(line_count - 1, 1)
    separator = separator_of(text, options)
    if declared := _DECLARED.match(text):
        text = b"\n" + text[declared.end() :]
    try:
        parsed = _read(_without_padding(text, separator), separator, options, line_count)
    except (csv.Error, pa.ArrowInvalid):
        raise InputError(
            "The text cannot be split into cells: a quotation mark is never closed, or a cell is far too long. "
            "Correct the file, or choose its separator.",
            "separator",
        ) from None
    return replace(parsed, reading=replace(parsed.reading, encoding=encoding))


def separator_of(text: bytes, options: ReadOptions) -> str:
    if options.separator:
        return dialect.chosen_separator(options.separator)
    declared = _DECLARED.match(text)
    return declared[1].decode() if declared else dialect.find_separator(text)


def is_padded(text: bytes, separator: str) -> bool:
    """Whether spaces before a cell are no part of it."""
    mark = re.escape(separator.encode())
    return separator == " " or re.search(mark + rb' +"[^"\r\n' + mark + rb"]", text[:100_000]) is not None


def _without_padding(text: bytes, separator: str) -> bytes:
    """Removes the spaces that align columns, or that would hide an opening quotation mark."""
    mark = re.escape(separator.encode())
    if separator == " ":
        return re.sub(rb'("[^"]*")|(?<![^ \r\n]) +', rb"\1", text)
    if is_padded(text, separator):
        return re.sub(rb"(?<![^\r\n" + mark + rb']) *("(?:[^"]|"")*+")', rb"\1", text)
    return text


def _read(text: bytes, separator: str, options: ReadOptions, line_count: int) -> Parsed:
    head = dialect.first_rows(text, separator, layout.head_length(options))
    header_row, notes = layout.find_header(head, options)
    headings = head[header_row - 1] if header_row else []
    usual = mode([len(row) for row in head[header_row:] if any(row)] or [len(headings)])
    limits.check_shape(line_count - 1, max(usual, len(headings)))

    quotes_na = _quotes_na_as_text(text, separator)
    fits_header = not headings or usual - len(headings) in (0, 1)  # R gives its row names no heading
    frame, widths = _cells(text, separator, header_row, usual, quotes_na, options if fits_header else None)
    if header_row + len(frame) < line_count:
        # Some cell spans lines. Arrow would let an unclosed quotation mark swallow the rest of the file.
        deque(csv.reader(dialect.lines(text), delimiter=separator, strict=True), maxlen=0)
    if header_row and usual == len(headings) + 1 and _has_row_names(frame, headings, text, separator):
        headings = ["", *headings]
        notes += (Note("row_names", "The rows have one cell more than the header. The first is read as a row name."),)
    expected = len(headings) or usual
    named = max((place for place, heading in enumerate(headings, 1) if heading), default=usual)
    frame, left_out = without_extra_rows(frame, headings, options.missing, list(widths.index[widths < named][-100:]))

    if len(widths) or usual != expected:
        row_widths = widths.reindex(frame.index, fill_value=usual)
        short = layout.filled_rows(frame[row_widths < named]) if row_widths.min() < named else frame.index[:0]
        if len(uneven := short.union(layout.filled_rows(frame.iloc[:, expected:]))):
            row = int(uneven.min())
            cells = frame.loc[row:].iloc[0].head(row_widths[row]).astype(object).fillna("")
            raise _uneven_row(
                row, [each if isinstance(each, str) else as_text(each) for each in cells], expected, separator
            )
    frame = frame.iloc[:, :expected]
    frame = frame.set_axis((headings or [""] * expected)[: frame.shape[1]], axis="columns")
    reading = FileFormat("Delimited text", separator=separator, header_row=header_row)
    return Parsed(frame, reading, notes + left_out, gaps=MISSING_TEXT - {"na"} if quotes_na else MISSING_TEXT)


def _quotes_na_as_text(text: bytes, separator: str) -> bool:
    """R quotes the text "NA", and never its missing value. Quotation marks around every cell say nothing."""
    if b'"' not in text or b'"NA"' not in text:  # the search for one byte is far quicker
        return False
    mark = re.escape(separator.encode())
    has_na = re.search(rb'"NA"(?<![^\r\n' + mark + rb']"NA")(?![^\r\n' + mark + rb"])", text)
    unquoted = re.sub(rb'"[^"]*"', b"", text[:100_000].rpartition(b"\n")[0] or text)
    return bool(has_na and re.search(rb"(?m)(?:^|" + mark + rb")-?[0-9][-0-9.,eE]*(?:\r?$|" + mark + rb")", unquoted))


def _cells(
    text: bytes, separator: str, skip: int, usual: int, quotes_na: bool, options: ReadOptions | None
) -> tuple[pd.DataFrame, "pd.Series[int]"]:
    """The rows after the first `skip`, and the width of each row that does not have the usual one.

    With `options`, a wide table whose rows are all alike has its plain numbers read already.
    """

    def frame_of(table: pa.Table) -> pd.DataFrame:
        return table.to_pandas(types_mapper=pd.ArrowDtype)

    table, odd_rows = split(text, separator, usual, quotes_na)
    odd: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for row in odd_rows:
        odd[row.width][row.number] = row.text
    are_alike = not odd_rows or odd_rows[-1].number <= skip
    if options and are_alike and is_wide(body := table.slice(skip - len(odd_rows)), options):
        frame = with_plain_numbers(body, options)
        return frame.set_axis(pd.RangeIndex(skip + 1, skip + 1 + len(frame))), pd.Series(dtype=np.int64)
    frame = frame_of(table)
    del table
    widths = pd.Series({number: width for width, rows in odd.items() for number in rows}, dtype=np.int64)
    numbers = pd.RangeIndex(1, len(frame) + len(widths) + 1)
    frame.index = numbers.difference(list(widths.index)) if len(widths) else numbers
    frame = frame.loc[skip + 1 :]
    widths = widths[widths.index > skip]
    if len(widths):
        limits.check_shape(len(numbers), int(widths.max()))
        parts = []
        for width in widths.unique():
            lines = "\n".join(["", *odd[width].values()]).encode()
            parts.append(frame_of(split(lines, separator, width, quotes_na).table).iloc[1:].set_axis(list(odd[width])))
        frame = pd.concat([frame, *parts]).sort_index().loc[skip + 1 :]
    return frame, widths


def _has_row_names(frame: pd.DataFrame, headings: list[str], text: bytes, separator: str) -> bool:
    """R's write.table gives the row names no heading. They differ from each other, and are words or whole numbers."""
    names = frame.iloc[:, 0].dropna()
    last_cells = frame.iloc[:, -1].fillna("").str.strip()
    if last_cells.eq("").all() or names.empty or not names.is_unique:
        return False
    if f'\n"{names.iloc[0]}"{separator}'.encode() in text[:1_000_000]:
        return True
    if is_named_as_id(headings[0]):  # then the first column has its heading, and another one lacks it
        return False
    if not all(name.isdigit() or not is_number(name) for name in names[:100]):
        return False
    if separator != ",":
        return True
    # Between commas, the extra cell may as well be half of a number such as 0,5 or 1,234.5.
    cells = [cell for cell in frame.iloc[:100].to_numpy(dtype=object).ravel() if isinstance(cell, str)]
    return any(re.fullmatch(r"-?[0-9]{1,2}\.[0-9]+", cell) for cell in cells)


def _uneven_row(row: int, cells: list[str], expected: int, separator: str) -> InputError:
    shown = quoted(separator.join(cells))
    way_out = (
        "Give every column a heading and put quotation marks around cells that hold the separator"
        if len(cells) > expected
        else "Add the empty cells to that row"
    )
    return InputError(
        f"Row {row} has {counted(len(cells), 'cell')} where the table has {counted(expected, 'column')}: {shown}. "
        f"{way_out}, or choose another separator or header row.",
        "separator",
        "header_row",
    )
