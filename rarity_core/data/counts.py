"""Recognises a table whose rows stand for several cases each."""

import math
import re
from collections.abc import Collection

import pandas as pd

from rarity_core.data.columns import is_identifier, whole_numbers, words
from rarity_core.data.table import Table
from rarity_core.messages import Note, counted, listed, quoted

_COUNT = re.compile(
    r"(counts?|cnt|n|freq|frequency|anzahl|effectif|frekans)"
    r"|((n|no|num|number|count)( of)? )?(rows|cases|patients|subjects|people|persons|records|observations)"
    r"|(row|case|patient|cell) count"
)
_NARROW = 4  # columns
_MOST_COLUMNS = 8
_MOST_ROWS = 100_000
_MOST_CROSSED_ROWS = 20


def likely_count(table: Table, used: Collection[str]) -> str | None:
    """The column, if any, that seems to say how often each row occurs. `used` are the columns with another role.

    A table of counts names no case and lists each combination once. A name is not enough, since "N" is also a stage.
    """
    frame = table.frame
    if table.stated.weight in frame.columns and table.stated.weight not in used:
        return table.stated.weight
    if not 3 <= len(frame.columns) <= _MOST_COLUMNS:
        return None
    candidates = [name for name in frame.columns if name not in used and _could_count(frame[name])]
    named = [name for name in candidates if _COUNT.fullmatch(words(name))]
    if len(frame) > _MOST_ROWS:
        candidates = named
    if not candidates or any(is_identifier(table, name) for name in frame.columns if name not in table.stated.index):
        return None
    for name in named or reversed(candidates):
        others = frame.drop(columns=[name, *table.stated.index.intersection(frame.columns) - {name, *used}])
        if name in table.stated.index or others.duplicated().any():
            continue
        if named and len(frame.columns) <= _NARROW:
            return str(name)
        if _share_of_combinations(others) >= (0.5 if named else 0.75):
            return str(name)
    return None


def _could_count(column: pd.Series) -> bool:
    values = whole_numbers(column)
    return values is not None and values.min() >= 0 and values.max() > 1


def _share_of_combinations(frame: pd.DataFrame) -> float:
    """How many of all the combinations of the columns' values the rows list. It is 0 if a column never repeats."""
    distinct = [int(size) for size in frame.nunique(dropna=False)]
    if max(distinct) == len(frame):
        return 0.0
    return len(frame) / math.prod(distinct)


def notes_on_undeclared_counts(table: Table, label: str, scores: Collection[str]) -> list[Note]:
    """For an evaluation without a count column."""
    rows = counted(len(table.frame), "row")
    if name := likely_count(table, (label, *scores)):
        if name == table.stated.weight:
            finding = f"The file weights its cases by {quoted(name)}"
        else:
            finding = f"This looks like a table of counts, in which {quoted(name)} says how many cases a row stands for"
        text = (
            f"{finding}, but each of the {rows} is taken as one case. "
            f"If {quoted(name)} holds counts, the figures are wrong until you choose it as the count column."
        )
        return [Note("undeclared_counts", text)]
    if cells := _crossed_counts(table, label):
        text = (
            f"This looks like a contingency table, with counts in {listed(cells)}, but each of its {rows} is taken as "
            "one case. If these are counts, the figures are wrong. Write one row for each cell, in three columns "
            "(true class, test result and count), and choose the count column."
        )
        return [Note("undeclared_counts", text)]
    return []


def _crossed_counts(table: Table, label: str) -> list[str]:
    """The columns of counts in a table such as a 2×2, where hardly any class has a second row."""
    frame = table.frame
    if len(frame) > _MOST_CROSSED_ROWS or frame[label].nunique() < 0.7 * len(frame):
        return []
    cells = [str(name) for name in frame.columns if _could_count(frame[name])]
    return cells if len(cells) >= 2 else []
