"""Cases in a test that also helped to choose the threshold: the same rows, or the same patients."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from rarity_core.data.doubts.doubt import Answer, Doubt, OpenDoubtsError
from rarity_core.data.labels import spelling
from rarity_core.data.rows import without
from rarity_core.data.table import Table
from rarity_core.messages import Note, counted, quoted
from rarity_core.project.description import Project

SAME_ROWS = "second_file_overlap"
SAME_GROUPS = "test_shares_groups"
NEW_ONLY = "test_new_only"  # the note on what was left out
NOT_ALL_NEW = "test_not_all_new"  # the note on what the user chose to keep
_FEWEST_REPEATS = 5
_FEWEST_COPIED = 20  # different rows, for their numbers of copies to tell anything
_MOST_COMPARED = 10  # columns


def _fingerprints(table: Table, names: Iterable[str]) -> pd.Series:
    """One number for each row. A whole number counts as its decimal, since a gap turns one into the other."""
    columns = [table.column(name) for name in names]
    alike = [each.astype(float if pd.api.types.is_numeric_dtype(each) else str) for each in columns]
    return pd.util.hash_pandas_object(pd.concat(alike, axis=1, ignore_index=True), index=False)


def _numbered(prints: pd.Series, name: str) -> pd.DataFrame:
    copies = prints.groupby(prints.to_numpy()).cumcount()
    return pd.DataFrame({"print": prints.to_numpy(), "copy": copies.to_numpy(), name: prints.index})


def _have_same_copies(own: pd.Series, other: pd.Series) -> bool:
    """Whether the shared rows, some rare and some repeated, occur equally often in both files. Chance does not."""
    first, second = own[own.isin(other)].value_counts().align(other[other.isin(own)].value_counts())
    if len(first) < _FEWEST_COPIED:
        return False
    do_copies_vary = first.value_counts(normalize=True).max() <= 0.7
    return bool(do_copies_vary and (first == second).mean() >= 0.9)


def _equal_rows(first: Table, second: Table, columns: Mapping[str, str], fewest: float) -> pd.DataFrame:
    """None of them, unless they are far more than chance would give.

    A new case matches by chance about as often as the first file's rows match each other.
    """
    own = _fingerprints(first, columns)
    other = _fingerprints(second, columns.values())
    pairs = _numbered(own[own.isin(other)], "first").merge(_numbered(other[other.isin(own)], "second"))
    by_chance = (own.duplicated(keep=False).sum() + _FEWEST_REPEATS) / len(own)
    is_beyond_chance = len(pairs) / len(other) > 2 * by_chance or _have_same_copies(own, other)
    is_many = len(pairs) >= max(fewest, _FEWEST_REPEATS) and is_beyond_chance
    return pairs.loc[: None if is_many else -1, ["first", "second"]]


def same_rows(first: Table, second: Table, label: tuple[str, str], measured: Mapping[str, str]) -> pd.DataFrame:
    """The row numbers, `first` and `second`, of the cases that both files hold.

    `label` and `measured` pair the first file's headings with the second's. A file that was exported again may spell
    its labels or number its rows in another way, so the measurements are then compared by themselves.
    """
    others = {name: name for name in first.frame.columns if second.has(name)}
    named = {label[0]: label[1], **measured}
    columns = dict(list({**named, **others, **named}.items())[:_MOST_COMPARED])
    pairs = _equal_rows(first, second, columns, 0)
    if len(pairs) or not measured:
        return pairs
    return _equal_rows(first, second, measured, min(len(first.frame), len(second.frame)) / 2)


def is_same_table(first: Table, second: Table) -> bool:
    names = [name for name in second.frame.columns if name in first.frame.columns]
    if len(names) < 2 or len(first.frame) != len(second.frame):
        return False
    return first.frame[names].reset_index(drop=True).equals(second.frame[names].reset_index(drop=True))


def _settled(test: Table, is_new: np.typing.NDArray[np.bool_], doubt: Doubt, project: Project) -> Table:
    """The test with all its rows, if the user has said so."""
    if not doubt.is_among(project.as_is):
        raise OpenDoubtsError([doubt if is_new.any() else replace(doubt, answers=doubt.answers[1:])])
    return replace(test, notes=(*test.notes, Note(NOT_ALL_NEW, doubt.seen)))


def with_new_rows(test: Table, repeated: pd.Series, project: Project) -> Table:
    """`repeated` are the numbers of the second file's rows that the thresholds were chosen on."""
    assert project.second_file
    is_new = ~test.frame.index.isin(repeated)
    if is_new.all():
        return test
    if project.second_file.new_rows_only and is_new.any():
        return without(test, is_new, "that the first file has too", NEW_ONLY)
    seen = f"{(~is_new).sum():,} of the {len(is_new):,} rows of {quoted(test.name)} are also in the first file."
    answers = (
        Answer.of(f"Test on the {counted(is_new.sum(), 'new row')} alone", "second_file.new_rows_only", True),
        Answer.as_is("Test on all its rows", SAME_ROWS),
    )
    return _settled(test, is_new, Doubt(SAME_ROWS, None, seen, answers), project)


def with_new_groups(test: Table, chosen_on: Table, project: Project) -> Table:
    """A patient's other rows are much alike, so a threshold that has seen them is not tested on a new case."""
    group = project.columns.group
    if group is None or not test.has(group):
        return test
    ids = test.ids(group)
    earlier = chosen_on.ids(group).dropna().drop_duplicates()
    if pd.api.types.is_numeric_dtype(ids) != pd.api.types.is_numeric_dtype(earlier):
        ids, earlier = (each.map(spelling, na_action="ignore") for each in (ids, earlier))
    is_new = ~ids.isin(earlier).to_numpy()
    if is_new.all():
        return test
    title = chosen_on.title(group)
    if project.new_groups_only and is_new.any():
        return without(test, is_new, f"whose {title} is also among the earlier rows", NEW_ONLY)
    where = f"the test rows ({test.part})" if test.part else quoted(test.name)
    seen = (
        f"Of the {ids.nunique():,} values of {quoted(title)} in {where}, {ids[~is_new].nunique():,} are also among the "
        "rows that the threshold is chosen on."
    )
    answers = (
        Answer.of(f"Test on the {ids[is_new].nunique():,} new ones alone", "new_groups_only", True),
        Answer.as_is("Test on all of them", SAME_GROUPS),
    )
    return _settled(test, is_new, Doubt(SAME_GROUPS, None, seen, answers), project)
