"""Several folds or seeds in one table: which run each row is from, and whether the runs list the same cases again."""

import re
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.columns import words
from rarity_core.data.labels import Labels
from rarity_core.data.reading.cells import as_text
from rarity_core.data.table import Table
from rarity_core.messages import InputError, Note, counted, joined, quoted

Codes = NDArray[np.intp]

_NUMBERED = "( (id|no|number|index|idx))?"
REPEAT = re.compile(rf"(cv |random )?(resample|repeat|repetition|rep|seed|run|iteration){_NUMBERED}|random state")
FOLD = re.compile(rf"(cv |k ?|outer |test )?fold{_NUMBERED}")
_MOST_COLUMNS = 4
_SLIPS = 0.02  # of the groups, which may have two rows in one run although a group is one case


@dataclass(frozen=True, eq=False)
class Runs:
    """`repeats` tells apart the times that one case is listed. It is None if each is listed once, as in plain folds."""

    columns: tuple[str, ...]
    codes: Codes
    values: pd.DataFrame  # a row for each run
    repeats: Codes | None

    def __len__(self) -> int:
        return len(self.values)

    @property
    def names(self) -> list[str]:
        """Such as "seed 2, fold 1"."""
        cells = [["(empty)" if pd.isna(cell) else as_text(cell) for cell in self.values[name]] for name in self.columns]
        return [", ".join(map("{} {}".format, self.columns, row)) for row in zip(*cells, strict=True)]

    @property
    def note(self) -> Note:
        text = f"The rows come from {counted(len(self), 'run')}, by {joined([quoted(name) for name in self.columns])}"
        if self.repeats is None:
            return Note("runs", f"{text}. Each row counts as one case.")
        return Note(
            "runs",
            f"{text}. Each case counts once: its rows share a weight of 1, so the counts are means over the repeats. "
            "No scores are averaged.",
        )


def named_as_runs(table: Table, taken: set[str]) -> tuple[str, ...]:
    """The columns that are headed like a seed or a fold, and that number more than one."""
    found = []
    for name in table.frame.columns:
        if name not in taken and (REPEAT.fullmatch(words(name)) or FOLD.fullmatch(words(name))):
            values = pd.Series(table.column(name).dropna().unique())
            if len(values) > 1 and values[:100].astype("str").str.contains("[0-9]").all():
                found.append(name)
    return tuple(found[:_MOST_COLUMNS])


def run_codes(table: Table, columns: tuple[str, ...]) -> Codes:
    """Numbered by value, so that the rows' order does not matter. An empty cell is a value too."""
    return np.asarray(table.frame.groupby(list(columns), dropna=False).ngroup(), dtype=np.intp)


def lists_cases_again(groups: Codes, codes: Codes, labels: Labels) -> bool:
    """Whether a group has the same cases under each code. A patient's different visits, dealt into folds, do not."""
    rows = pd.DataFrame({"group": groups, "code": codes, "is_positive": labels.is_positive})[labels.known]
    listings = rows.groupby(["group", "code"])["is_positive"].agg(["size", "sum"]).groupby("group")
    least, most = listings.min(), listings.max()
    is_telling = listings.size() > 1
    has_several_cases = most["size"] > 1
    if has_several_cases.sum() > max(1, _SLIPS * len(most)):
        is_telling &= has_several_cases
    if (is_telling & (most["sum"] > 0)).any():  # of a rare class, most negatives agree by chance
        is_telling &= most["sum"] > 0
    is_same = (least == most).all(axis="columns")
    return bool(is_same[is_telling].mean() > 0.5)


def repeats_of(table: Table, columns: tuple[str, ...], groups: Codes | None, labels: Labels) -> Codes | None:
    """By as many of the columns as list a group's cases again: the seed alone, if its cases lie in several folds."""
    if groups is None:
        return None
    for count in range(len(columns), 0, -1):
        for chosen in combinations(columns, count):
            codes = run_codes(table, chosen)
            if lists_cases_again(groups, codes, labels):
                return codes
    return None


def runs_of(table: Table, columns: tuple[str, ...], groups: Codes | None, labels: Labels) -> Runs:
    if len(columns) > _MOST_COLUMNS:
        raise InputError(f"At most {_MOST_COLUMNS} columns can name a run, such as its seed and its fold.")
    codes = run_codes(table, columns)
    values = table.frame[list(columns)].iloc[np.unique(codes, return_index=True)[1]]
    return Runs(columns, codes, values, repeats_of(table, columns, groups, labels))
