"""Leaves out the rows under the header that are not data, and says which they are.

Such rows stand at the top (units, types, a ruler), at the bottom (totals, means, remarks), or repeat the header.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from rarity_core.data.reading.cells import as_text, holding
from rarity_core.data.reading.layout import numeric_columns, rows_to_examine
from rarity_core.data.reading.spellings import MISSING_NUMBER, is_number
from rarity_core.messages import InputError, Note, counted, listed

Row = list[str]

_ROWS_AT_THE_TOP = 3  # that can describe the columns
_ROWS_EXAMINED = 200  # to learn what data look like
_ROWS_AT_THE_BOTTOM = 30
_PLAIN_COLUMNS_EXAMINED = 100  # those that are numbers already hold no word that marks such a row

_RULER = re.compile(r"[-=_+|:\s]*[-=_]{3}[-=_+|:\s]*")
_ROW_COUNT = re.compile(r"[(\[]?[0-9][0-9,.]* (rows?|records?|row\(s\))( (affected|selected|returned|in set|x ).*)?\W*")
SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|avg|median|toplam|ortalama|summe|gesamt|mittelwert|moyenne)"
    r"( ?(±|\+/-|\().*)?:?"
)
# These can also be a person's name or a class, so they count only beside one of those above, or under an empty row.
STATISTIC = re.compile(
    r"(s\.?d|st(d|andard)?\.? ?(dev|deviation|err|error)?|se|sem|var|variance|cv|min|minimum|max|maximum|range|iqr"
    r"|q[13]|mode|n|count|(25|50|75)%|95% ci)\.?:?"
)


def without_extra_rows(
    frame: pd.DataFrame, headings: Sequence[str], declared_missing: Sequence[str], short_rows: Sequence[int] = ()
) -> tuple[pd.DataFrame, tuple[Note, ...]]:
    """`frame` holds the cells under the header. `short_rows` are the numbers of rows with too few cells."""
    is_plain = (frame.dtypes == np.float64).to_numpy()
    places = np.flatnonzero(~is_plain | (is_plain.cumsum() <= _PLAIN_COLUMNS_EXAMINED))
    if len(places) == frame.shape[1]:
        return _without_extra_rows(frame, headings, declared_missing, short_rows)
    own_headings = [headings[place] for place in places.tolist() if place < len(headings)]
    part, notes = _without_extra_rows(frame.iloc[:, places], own_headings, declared_missing, short_rows)
    return frame if len(part) == len(frame) else frame.loc[part.index], notes


def _without_extra_rows(
    frame: pd.DataFrame, headings: Sequence[str], declared_missing: Sequence[str], short_rows: Sequence[int]
) -> tuple[pd.DataFrame, tuple[Note, ...]]:
    notes = []
    first = _rows(frame.iloc[: rows_to_examine(_ROWS_EXAMINED, frame.shape[1])])
    numeric = numeric_columns([row for row in first.values() if any(row)][_ROWS_AT_THE_TOP:] or list(first.values()))

    descriptions = _descriptions(first, headings, numeric, declared_missing) if any(headings) else {}
    for number, row in descriptions.items():
        text = f"Row {number} is not a row of data, but looks like units, types or a ruler, and is left out: "
        notes.append(Note("description_rows", f"{text}{listed(filter(None, row), 4)}."))

    repeats = _repeated_headers(frame, headings, numeric)
    if repeats:
        text = f"The header is repeated in {counted(len(repeats), 'row')}, first in row {repeats[0]}"
        notes.append(Note("repeated_header", f"{text}. Only the rows of data are read."))
    left_out = [*descriptions, *repeats]
    if descriptions:
        for number in repeats:
            below = _rows(frame.loc[number + 1 : number + _ROWS_AT_THE_TOP])
            left_out += [each for each, row in below.items() if row in descriptions.values()]
    if left_out:
        frame = frame.drop(index=left_out)

    footer = _footer(frame, numeric, short_rows)
    if footer:
        start = min(footer)
        shown = listed((next(filter(None, row)) for row in footer.values()), 3)
        notes.append(Note("footer_rows", f"From row {start} on, summaries or remarks are left out: {shown}."))
        frame = frame.loc[: start - 1]
    return frame, tuple(notes)


def _rows(frame: pd.DataFrame) -> dict[int, Row]:
    """Each row as stripped text, by its number."""
    cells = frame.to_numpy(dtype=object, na_value="", copy=True)
    return {int(number): list(map(as_text, row)) for number, row in zip(frame.index, cells, strict=True)}


def _is_ruler(row: Row) -> bool:
    """A line of dashes. A row that only has a dash for each missing value is none."""
    return _RULER.fullmatch(" ".join(row)) is not None


def _descriptions(
    first: dict[int, Row], headings: Sequence[str], numeric: list[int], declared_missing: Sequence[str]
) -> dict[int, Row]:
    """The first rows, as long as they hold no number where the data do, and no value that a row of data has."""
    gaps = MISSING_NUMBER | {value.strip().lower() for value in declared_missing}
    rows = [(number, row) for number, row in first.items() if any(row)]
    found: dict[int, Row] = {}
    for position, (number, row) in enumerate(rows[:_ROWS_AT_THE_TOP]):
        if _is_ruler(row):
            found[number] = row
            continue
        cells = {place: cell for place, cell in enumerate(row) if cell.lower() not in gaps}
        measurements = [cells[place] for place in numeric if place in cells]
        data = [other for _, other in rows[position + 1 :] if any(is_number(other[place]) for place in numeric)]
        recurs = any(other[place] == cell for other in data for place, cell in cells.items())
        if len(data) < 4 or recurs or any(map(is_number, measurements)) or _is_header(row, headings):
            break
        if not measurements and not found:
            break
        found[number] = row
    return found


def _is_header(row: Row, headings: Sequence[str]) -> bool:
    return sorted(filter(None, row)) == sorted(filter(None, headings))


def _repeated_headers(frame: pd.DataFrame, headings: Sequence[str], numeric: list[int]) -> list[int]:
    """The rows in which the header comes again, as it does when files are joined."""
    worded = [place for place, heading in enumerate(headings[: frame.shape[1]]) if heading and not is_number(heading)]
    if len(worded) < 2:
        return []
    measured = sorted(set(worded) & set(numeric))
    column = frame.iloc[:, (measured or worded)[-1]]
    if column.dtype == np.float64:
        return []
    if isinstance(column.dtype, pd.ArrowDtype) and pa.types.is_string(column.dtype.pyarrow_dtype):
        one_letter_of_each = "".join({max(headings[place]) for place in worded})
        if not holding(pa.array(column), one_letter_of_each):
            return []
    if column.dtype != object:
        column = column.str.strip()
    is_heading = column.isin([headings[place] for place in worded]).to_numpy(dtype=bool)
    if not is_heading.any():
        return []
    candidates = frame[is_heading]
    repeats = []
    for number, row in _rows(candidates.iloc[:10_000]).items():
        if not _is_header(row, headings):
            continue
        if list(filter(None, row)) == list(filter(None, headings)):
            repeats.append(number)
        elif measured:
            raise InputError(
                f"Row {number} repeats the header with the columns in another order: {listed(filter(None, row))}. "
                "Give all parts of the file the same order of columns."
            )
    return repeats


def _footer(frame: pd.DataFrame, numeric: list[int], short_rows: Sequence[int]) -> dict[int, Row]:
    """The last rows, from a summary or from a remark that an empty row or its length sets off from the table."""
    last = _rows(frame.iloc[-(_ROWS_AT_THE_BOTTOM if frame.shape[1] <= 5_000 else 10) :])
    numbers = list(last)
    block: dict[int, Row] = {}  # the rows, from the bottom up, that need not be data
    start = None
    has_summary = False
    for position in range(len(numbers) - 1, 0, -1):
        number = numbers[position]
        row = last[number]
        cells = [cell for cell in row if cell]
        if not cells:
            continue
        is_set_off = not any(last[numbers[position - 1]])
        title = cells[0]
        place = row.index(title)
        if _is_ruler(row) or _ROW_COUNT.fullmatch(" ".join(cells).lower()):
            start = number
        elif len(cells) == 1 and not SUMMARY.fullmatch(title.lower()):
            if is_number(title) or frame.shape[1] == 1:
                break
            if is_set_off or number in short_rows:
                start = number
        elif SUMMARY.fullmatch(title.lower()) and _is_first_use(frame, number, place):
            has_summary = True
            start = number
        elif STATISTIC.fullmatch(title.lower()) and _is_first_use(frame, number, place):
            if has_summary or is_set_off or place in numeric:
                start = number
        elif place in numeric and _is_word(title) and _is_first_use(frame, number, place):
            if is_set_off or any(map(SUMMARY.fullmatch, title.lower().split())):
                start = number
        else:
            break
        block[number] = row
    if start is None:
        return {}
    return {number: block[number] for number in sorted(block) if number >= start}


def _is_word(cell: str) -> bool:
    return cell.lower() not in MISSING_NUMBER and not is_number(cell) and re.search("[0-9]", cell) is None


def _is_first_use(frame: pd.DataFrame, number: int, place: int) -> bool:
    """Whether no row above holds this cell's value in the same column, as it would if that were a class."""
    column = frame.iloc[:, place]
    return not column.loc[: number - 1].isin([column.loc[number]]).any()
