"""Finds the header of the table on a page of cells, under any titles."""

import re
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from rarity_core.data.reading.spellings import MISSING_NUMBER, is_number
from rarity_core.data.table import ReadOptions
from rarity_core.messages import InputError, Note, counted, listed

Rows = Sequence[Sequence[str]]

_PROBABILITY = re.compile("0?[.,]0*[1-9]|[0-9.,]+[eE]-")
_COLUMNS_EXAMINED = 1_000


def rows_to_examine(most: int, width: int) -> int:
    """Fewer for a table of more than 500 columns. Each row of a far wider one says a lot, and takes long."""
    if width > 5_000:
        return min(most // 5, 10)
    return max(most // 5, min(most, 500 * most // max(width, 1)))


def head_length(options: ReadOptions) -> int:
    """How many of the first rows `find_header` needs."""
    if not 0 <= (options.header_row or 0) <= 10_000:
        raise InputError("The header row must be from 1 to 10,000, or 0 if there is no header.", "header_row")
    return (options.header_row or 0) + 200


def find_header(head: Rows, options: ReadOptions) -> tuple[int, tuple[Note, ...]]:
    """The number of the header row, given the first rows as stripped text."""
    if not any(map(any, head)):
        raise InputError("The file is empty. Open one with a header row and rows of data.")
    if options.header_row is not None:
        if options.header_row and not (options.header_row <= len(head) and any(head[options.header_row - 1])):
            raise InputError(f"Row {options.header_row} is empty. Choose the row of column names.", "header_row")
        return options.header_row, ()

    head = head[: rows_to_examine(len(head), len(head[-1]))] if len(head) > 100 else head
    start = [row[:_COLUMNS_EXAMINED] for row in head]
    start = start if any(map(any, start)) else list(head)
    place = _likeliest_header(start)
    header = head[place]
    if _is_data(start[place], start[place + 1 :]):
        raise InputError(
            f"Row {place + 1} holds data ({listed(filter(None, header), 4)}) where column names are expected. "
            "Add a header row, or choose it; header row 0 reads a table that has none.",
            {"header_row": 0},
            {"header_row": place + 1},
        )
    notes = []
    if above := sum(map(any, head[:place])):
        text = f"The column names are read from row {place + 1}, leaving out {counted(above, 'row')} of text above."
        notes.append(Note("title_rows", text))
    if numbers := [cell for cell in header if is_number(cell)]:
        text = f"Row {place + 1} is read as column names, although it holds numbers ({listed(numbers, 3)})."
        notes.append(Note("numeric_headings", text))
    return place + 1, tuple(notes)


def _likeliest_header(head: Rows) -> int:
    filled = {place: {at for at, cell in enumerate(row) if cell} for place, row in enumerate(head) if any(row)}
    wide = [place for place in filled if len(filled[place]) > 1 and not head[place][0].startswith("# ")]
    wide = wide or list(filled)
    body = wide[len(wide) // 2 :]
    counts = Counter(at for place in body for at in filled[place])
    used = {at for at, count in counts.items() if 2 * count >= len(body)}

    def is_words(place: int) -> bool:
        return not any(is_number(cell) or cell.lower() in MISSING_NUMBER for cell in head[place] if cell)

    def covers(place: int) -> bool:
        # R and pandas leave the heading of the row names empty, or leave it out.
        shifted = len(head[place]) == len(filled[place]) == len(head[body[0]]) - 1 and all(head[body[0]])
        return used - {min(used, default=0)} <= filled[place] or (
            shifted and place + 1 in wide and not is_words(place + 1)
        )

    first = next((place for place in wide if covers(place)), wide[0])
    above = [place for place in wide if place < first and is_words(place)]
    if above and (not is_words(first) or _is_data(head[first], head[first + 1 :])):
        return max(reversed(above), key=lambda place: len(filled[place]))  # a header with some empty headings
    # "Name, value" lines above an empty row can cover a narrow table too, and so can headings of groups of columns.
    for place in (each for each in wide if first < each <= first + 10):
        if not is_words(place) and _is_data(head[place], head[place + 1 :]):
            break
        set_off = place - 1 not in filled or (place == first + 1 and not used <= filled[first])
        if set_off and used <= filled[place] and is_words(place):
            rest = head[place + 1 :]
            if numeric_columns(rest) and not any(_recurring(head[place], rest)):
                return place
    return first


def numeric_columns(rows: Rows) -> list[int]:
    """The places of the columns that hold mostly numbers."""
    first = rows[: rows_to_examine(30, len(rows[0]))] if rows else []
    present = [(at, cell) for row in first for at, cell in enumerate(row) if cell.lower() not in MISSING_NUMBER]
    numbers = Counter(at for at, cell in present if is_number(cell))
    return [at for at, count in Counter(at for at, _ in present).items() if 2 * numbers[at] > count]


def _is_data(row: Sequence[str], below: Rows) -> bool:
    """Whether a row looks like those below it."""
    if _names_classes(row, below):
        return False
    if numeric := [row[at] for at in numeric_columns(below) if at < len(row)]:
        return all(is_number(cell) or cell.lower() in MISSING_NUMBER for cell in numeric) and (
            any(map(is_number, numeric)) or all(_recurring(row, below))
        )
    return all(is_number(cell) for cell in row if cell) or all(_recurring(row, below))


def _names_classes(row: Sequence[str], below: Rows) -> bool:
    """Whether a row's numbers are classes over their probabilities, as in the headings id, 0 and 1."""
    places = [at for at, cell in enumerate(row) if is_number(cell)]
    if len(places) < 2 or not all(re.fullmatch("-?[0-9]{1,3}", row[at]) for at in places):
        return False
    classes = [int(row[at]) for at in places]
    words = [cell if at not in places else "" for at, cell in enumerate(row)]
    if classes != sorted(set(classes)) or any(_recurring(words, below)) or re.search("[0-9]", "".join(words)):
        return False
    columns = [[other[at] for other in below if at < len(other) and other[at]] for at in places]
    return all(2 * sum(map(bool, map(_PROBABILITY.match, cells))) > len(cells) for cells in columns)


def _recurring(row: Sequence[str], below: Rows) -> list[bool]:
    """For each filled cell, whether its column holds the same value further down."""
    seen = {(at, cell) for other in below if other != row for at, cell in enumerate(other)}
    return [(at, cell) in seen for at, cell in enumerate(row) if cell]


def filled_rows(frame: pd.DataFrame) -> "pd.Index[int]":
    """The rows of a frame of text that hold anything."""
    filled = pd.Series(False, index=frame.index)
    for _, column in frame.items():
        filled |= column.str.strip().fillna("").ne("").astype(bool)
    return frame.index[filled]
