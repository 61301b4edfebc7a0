"""What kind of thing a column holds."""

import re
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.table import Refusal, Table

# An identifier names its row or says when it occurred. It is a feature only if the user asks for that.
ColumnKind = Literal["number", "category", "identifier", "constant"]

ID = re.compile(r"(\b|patient|subject|user|row|record|case)id\b|^mrn$|(patient|case|record|subject) (number|no|nr)$")
_PERSON = re.compile(r"(patient|subject|participant|person)( ?id| name| code| number| no| nr)?|mrn")
# What pandas, R and Spark call an index that was saved and read again.
_SAVED_INDEX = re.compile(r"Unnamed: 0(\.[0-9]+)*|\.\.\.[0-9]+|_*index_level_[0-9]+_*|(?i:row[._ ]?names?)")
# These are also the names of measurements, such as nitric oxide, a count of repeats, or a comorbidity index.
_MAY_BE_INDEX = re.compile(
    r"(df )?(index|idx)|level [0-9]|row ?(index|idx|number|num|nr|no)?|instance|inst|no|nr|x ?[0-9]?|v1|c0"
)
_FOLD = re.compile(r"(cv )?(fold|repeat)")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    r"([0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.]([0-9]{4}|[0-9]{2})"
    r"|(19|20)[0-9]{2}[-/](0[1-9]|1[0-2])|(0?[1-9]|1[0-2])[-/](19|20)[0-9]{2}"
    rf"|([0-9]{{1,2}}[-/. ]?)?{_MONTH}[-/. ]?[0-9]{{2,4}}|{_MONTH}\.? [0-9]{{1,2}},? [0-9]{{4}})"
    r"([ t,:]+[0-9]{1,2}:[0-9]{2}.*)?",
    re.IGNORECASE,
)

_MANY_VALUES = 20


def words(name: str) -> str:
    """A heading such as "patientID" or "y_true" as lower-case words."""
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).lower().strip()


def is_named_as_id(name: str) -> bool:
    return ID.search(words(name)) is not None


def whole_numbers(column: pd.Series) -> NDArray[np.float64] | None:
    """The values in a column's first rows, if they are all whole numbers."""
    if not pd.api.types.is_numeric_dtype(column):
        return None
    values = column.iloc[:100_000].dropna().to_numpy(dtype=float)
    if len(values) and (np.isfinite(values) & (values == np.floor(values))).all():
        return values
    return None


def _counts_rows_off(name: str, values: NDArray[np.float64]) -> bool:
    """Whether whole numbers number the rows or the folds, if only in stretches or after a shuffle."""
    sizes = np.unique(values, return_counts=True)[1]
    distinct = len(sizes)
    is_gapless = values.max() - values.min() == distinct - 1 and values.min() in (0, 1)
    if _FOLD.fullmatch(words(name)):
        return bool(is_gapless and distinct > 2 and sizes.min() >= 0.9 * sizes.max())
    if _MAY_BE_INDEX.fullmatch(words(name)) and values.min() >= 0:
        if distinct == len(values) and (distinct >= _MANY_VALUES or is_gapless):
            return True
        if distinct >= _MANY_VALUES and 2 * distinct >= len(values) and values.min() <= 1:
            return True
    return distinct >= _MANY_VALUES and bool(np.mean(np.diff(values) == 1) > 0.75)


def is_identifier(table: Table, name: str) -> bool:
    """Whether a column only names its rows. A heading is never enough: the values must be those of an ID too."""
    if name in table.stated.index or _SAVED_INDEX.fullmatch(name):
        return True
    column = table.column(name)
    values = whole_numbers(column)
    is_person = _PERSON.fullmatch(words(name)) is not None
    is_measured = pd.api.types.is_numeric_dtype(column) and values is None
    if (is_person or is_named_as_id(name)) and (is_person or not is_measured):
        first = column.iloc[:100_000]
        distinct = first.nunique()
        if distinct >= _MANY_VALUES or 2 * distinct > first.count() or (is_person and is_named_as_id(name)):
            return True
    return values is not None and _counts_rows_off(name, values)


def is_date(table: Table, name: str) -> bool:
    """Whether a column holds dates in one of the usual spellings, with or without a time."""
    if not isinstance(table.text_as_numbers.get(name), Refusal):
        return False
    values = table.column(name).iloc[:10_000].dropna().iloc[:200]
    dates = sum(DATE.fullmatch(value) is not None for value in values)
    return dates > 0.8 * len(values)


def kind_of(table: Table, name: str) -> ColumnKind:
    column = table.column(name)
    distinct = column.iloc[:1_000].nunique()
    if distinct < _MANY_VALUES or not table.looks_numeric(name):  # of numbers, it only matters that they are many
        distinct = column.nunique()
    filled = column.count()
    if distinct == 0 or (distinct == 1 and filled == len(column)):
        return "constant"
    if is_identifier(table, name) or is_date(table, name):
        return "identifier"
    if table.looks_numeric(name):
        # A few values such as 2, 3 and "5more" are categories. Among many numbers, a word is a mistake to report.
        is_worded = isinstance(table.text_as_numbers.get(name), Refusal) and distinct <= 10
        is_code = is_named_as_id(name) and whole_numbers(column) is not None
        return "category" if is_worded or is_code or name in table.stated.categories else "number"
    return "identifier" if filled >= _MANY_VALUES and distinct > 0.9 * filled else "category"
