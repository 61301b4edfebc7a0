"""What kind of thing a column holds."""

import re
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.table import Refusal, Table

# An identifier names its row or says when it occurred. It is a feature only if the user asks for that.
Kind = Literal["number", "category", "identifier", "constant"]

_ID = re.compile(
    r"(\b|patient|subject|user|row|record|case)id\b"
    r"|^(row|instance|inst|fold|repeat|mrn|no|nr)$|(patient|case|record|subject) (number|no|nr)$"
)
_PERSON = re.compile(r"patient|subject|participant|person|\b(mrn|pt|pat|hasta)\b")
_PERSON_ALONE = re.compile(r"(patient|subject|participant|person)( name| code)?")
_PLACE_IN_FILE = re.compile(r"^(row ?(id)?|instance|inst|no|nr)$|\b(fold|repeat)\b")
# What pandas, R and Spark call an index that was saved and read again.
_SAVED_INDEX = re.compile(r"Unnamed: 0(\.[0-9]+)*|\.\.\.[0-9]+|_*index_level_[0-9]+_*|(?i:row[._ ]?names?)")
_INDEX_IF_WHOLE = re.compile(r"(df )?(index|idx)|level [0-9]|row ?(index|idx|number|num|nr|no)")
_INDEX_IF_DISTINCT = re.compile(r"X(\.?[0-9])?|V1|_c0")

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    r"([0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.]([0-9]{4}|[0-9]{2})"
    r"|(19|20)[0-9]{2}[-/](0[1-9]|1[0-2])|(0?[1-9]|1[0-2])[-/](19|20)[0-9]{2}"
    rf"|([0-9]{{1,2}}[-/. ]?)?{_MONTH}[-/. ]?[0-9]{{2,4}}|{_MONTH}\.? [0-9]{{1,2}},? [0-9]{{4}})"
    r"([ t,:]+[0-9]{1,2}:[0-9]{2}.*)?",
    re.IGNORECASE,
)

_MANY_VALUES = 20
_SHARE_OF_REPEATS = 0.05  # fewer repeated rows than this are slips, which hardly change a figure


def words(name: str) -> str:
    """A heading such as "patientID" or "y_true" as lower-case words."""
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).lower().strip()


def is_named_as_id(name: str) -> bool:
    return _ID.search(words(name)) is not None


def whole_numbers(column: pd.Series) -> NDArray[np.float64] | None:
    """The values in a column's first rows, if they are all whole numbers."""
    if not pd.api.types.is_numeric_dtype(column):
        return None
    values = column.iloc[:100_000].dropna().to_numpy(dtype=float)
    if len(values) and (np.isfinite(values) & (values == np.floor(values))).all():
        return values
    return None


def is_identifier(table: Table, name: str) -> bool:
    """Whether a column only names its rows: by its heading, or because it counts them off, if only in stretches."""
    if name in table.stated.index or is_named_as_id(name) or _SAVED_INDEX.fullmatch(name):
        return True
    column = table.column(name)
    if _PERSON_ALONE.fullmatch(words(name)) and column.nunique() >= _MANY_VALUES:
        return True
    values = whole_numbers(column)
    if values is None:
        return False
    if _INDEX_IF_WHOLE.fullmatch(words(name)):
        return True
    distinct = len(np.unique(values))
    if distinct < _MANY_VALUES:
        return False
    if _INDEX_IF_DISTINCT.fullmatch(name) and 2 * distinct >= len(values) and values.min() >= 0:
        return True
    return bool(np.mean(np.diff(values) == 1) > 0.75)


def is_date(table: Table, name: str) -> bool:
    """Whether a column holds dates in one of the usual spellings, with or without a time."""
    if not isinstance(table.text_as_numbers.get(name), Refusal):
        return False
    values = table.column(name).iloc[:10_000].dropna().iloc[:200]
    dates = sum(_DATE.fullmatch(value) is not None for value in values)
    return dates > 0.8 * len(values)


def kind_of(table: Table, name: str) -> Kind:
    column = table.column(name)
    distinct = column.nunique()
    filled = column.count()
    if distinct == 0 or (distinct == 1 and filled == len(column)):
        return "constant"
    if is_identifier(table, name) or is_date(table, name):
        return "identifier"
    if table.looks_numeric(name):
        # A few values such as 2, 3 and "5more" are categories. Among many numbers, a word is a mistake to report.
        is_worded = isinstance(table.text_as_numbers.get(name), Refusal) and distinct <= 10
        return "category" if is_worded or name in table.stated.categories else "number"
    return "identifier" if filled >= _MANY_VALUES and distinct > 0.9 * filled else "category"


def repeated_id(table: Table, rows: NDArray[np.bool_] | None = None) -> str | None:
    """A column that names people or cases, and gives many of them several of these rows, as a patient's visits do.

    A few codes for branches or wards are no such column. A column that names people is preferred.
    """
    found = []
    for name in table.frame.columns:
        heading = words(name)
        is_id = is_named_as_id(name)
        if _PLACE_IN_FILE.search(heading) or not (is_id or _PERSON_ALONE.fullmatch(heading)):
            continue
        column = table.frame[name] if rows is None else table.frame[name][rows]
        distinct = column.nunique()
        filled = column.count()
        if distinct < 2 or filled - distinct < max(2, _SHARE_OF_REPEATS * filled):
            continue
        is_person = _PERSON.search(heading) is not None
        if is_person and is_id:
            return str(name)
        if distinct >= _MANY_VALUES or distinct**2 >= filled:
            found.append((name, is_person))
    if not found:
        return None
    return str(max(found, key=lambda each: each[1])[0])
