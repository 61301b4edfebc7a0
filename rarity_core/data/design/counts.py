"""Recognises a table whose rows stand for several cases each."""

import math
import re
from collections.abc import Collection

import pandas as pd

from rarity_core.data.columns import is_identifier, whole_numbers, words
from rarity_core.data.table import Table

COUNT = re.compile(
    r"(counts?|cnt|n|freq|frequency|anzahl|effectif|frekans)"
    r"|((n|no|num|number|count)( of)? )?(rows|cases|patients|subjects|people|persons|records|observations)"
    r"|(row|case|patient|cell) count"
)
SHARE = re.compile(r"%|pct|per ?cent|prozent|proportion|share", re.IGNORECASE)
_NARROW = 4  # columns
_HIGHEST_STAGE = 3  # of the lymph nodes, in a column "N"
_MOST_COLUMNS = 8
_MOST_ROWS = 100_000
_MOST_CROSSED_ROWS = 20
_MOST_NUMBERED_ROWS = 200


def likely_count(table: Table, used: Collection[str]) -> str | None:
    """The column, if any, that seems to say how often each row occurs. `used` are the columns with another role.

    A table of counts names no case and lists each combination once. A name is not enough, since "N" is also a stage.
    """
    if table.stated.weight in table.frame.columns and table.stated.weight not in used:
        return table.stated.weight
    frame = table.frame.drop(columns=_beside_counts(table, used))
    if table.left_out or not 3 <= len(frame.columns) <= _MOST_COLUMNS:
        return None
    candidates = [name for name in frame.columns if name not in used and _could_count(frame[name])]
    named = [name for name in candidates if _is_named_as_count(table, name)]
    if len(frame) > _MOST_ROWS:
        candidates = named
    if not candidates or any(is_identifier(table, name) for name in frame.columns if name not in table.stated.index):
        return None
    for name in named or reversed(candidates):
        others = frame.drop(columns=[name, *table.stated.index.intersection(frame.columns) - {name, *used}])
        if name in table.stated.index or others.duplicated().any():
            continue
        if named and len(table.frame.columns) <= _NARROW and frame.shape == table.frame.shape:
            return str(name)
        if _share_of_combinations(others) >= (0.5 if named else 0.75):
            return str(name)
    return None


def _beside_counts(table: Table, used: Collection[str]) -> list[str]:
    """What a short table of counts often has as well: percentages, and the numbers of its rows."""
    frame = table.frame
    if len(frame) > _MOST_NUMBERED_ROWS:
        return []
    numbers = list(range(1, len(frame) + 1))
    free = [name for name in frame.columns if name not in used and name not in table.stated.index]
    return [name for name in free if SHARE.search(name) or frame[name].tolist() == numbers]


def is_plain_count(table: Table, name: str) -> bool:
    """Whether the likely count has the name of one, in a table that lists nearly every combination."""
    return _is_named_as_count(table, name) and _share_of_combinations(table.frame.drop(columns=name)) >= 0.75


def _is_named_as_count(table: Table, name: str) -> bool:
    is_stage = words(name) == "n" and table.column(name).max() <= _HIGHEST_STAGE
    return COUNT.fullmatch(words(name)) is not None and not is_stage


def _could_count(column: pd.Series) -> bool:
    values = whole_numbers(column)
    return values is not None and values.min() >= 0 and values.max() > 1


def _share_of_combinations(frame: pd.DataFrame) -> float:
    """How many of all the combinations of the columns' values the rows list. It is 0 if a column never repeats."""
    distinct = [int(size) for size in frame.nunique(dropna=False)]
    if max(distinct) == len(frame):
        return 0.0
    return len(frame) / math.prod(distinct)


def crossed_counts(table: Table, label: str) -> list[str]:
    """The columns of counts in a table such as a 2×2, where hardly any class has a second row."""
    frame = table.frame
    if table.left_out or len(frame) > _MOST_CROSSED_ROWS or frame[label].nunique() < 0.7 * len(frame):
        return []
    cells = [str(name) for name in frame.columns if _could_count(frame[name])]
    return cells if len(cells) >= 2 else []
