"""Folds and seeds that list the same cases more than once."""

from collections.abc import Iterator

import numpy as np

from rarity_core.data.columns import words
from rarity_core.data.design.runs import FOLD, lists_cases_again, named_as_runs, repeats_of, run_codes
from rarity_core.data.doubts.doubt import Answer, Doubt
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.doubts.repeats import keep_only, repeated_ids, repeats_the_labels, stacked_predictions
from rarity_core.data.reading.cells import as_text
from rarity_core.data.row_extras import group_codes
from rarity_core.messages import counted, joined, quoted

RUNS = "repeated_runs"
_MOST_TRIED = 20  # columns, as the cases' ID


def _undeclared_runs(used: InUse, group: str) -> Iterator[Doubt]:
    columns = named_as_runs(used.table, used.taken)
    if not columns:
        return
    groups, _ = group_codes(used.table, group)
    if repeats_of(used.table, columns, groups, used.labels) is None:
        return
    seen = f"The same cases of {quoted(group)} are listed again for each {joined([quoted(name) for name in columns])}."
    answers = (
        Answer.of("They are repeats: count each case once", "columns.run", columns),
        Answer.as_is("Every row is a case", RUNS, columns[0]),
    )
    # A fold alone can as well hold a patient's other eye.
    is_clear = not all(FOLD.fullmatch(words(name)) for name in columns)
    yield Doubt(RUNS, columns[0], seen, answers, f"{seen} They are taken as runs." if is_clear else "")


def _case_id(used: InUse, run: tuple[str, ...]) -> str | None:
    """A column under any heading whose values each occur once in a run, and come again with the same label."""
    table = used.table
    codes = run_codes(table, run)
    for name in [name for name in table.frame.columns if name not in (*used.taken, *run)][:_MOST_TRIED]:
        if table.column(name).hasnans or table.frame.duplicated([name, *run]).any():
            continue
        if lists_cases_again(run_codes(table, (name,)), codes, used.labels):
            return str(name)
    return None


def _runs_without_an_id(used: InUse, run: tuple[str, ...]) -> Iterator[Doubt]:
    """Plain folds hold different cases, and need none."""
    table = used.table
    for column in run:
        values = table.column(column).dropna().unique()
        if len(values) < 2 or (FOLD.fullmatch(words(column)) and not repeats_the_labels(used, column)):
            continue
        seen = (
            f"{quoted(column)} has {counted(len(values), 'value')}, and no column is named as the cases' ID. If each "
            "value lists the same cases again, they can count once only with their ID as the group."
        )
        answers = [
            keep_only(column, as_text(np.sort(values)[0])),
            Answer.as_is("They are different cases", RUNS, column),
        ]
        if name := _case_id(used, run):
            answers.insert(0, Answer.of(f"{quoted(name, 30)} identifies the cases", "columns.group", name))
        yield Doubt(RUNS, column, seen, tuple(answers))
        return


def repeated_runs(used: InUse) -> Iterator[Doubt]:
    roles = used.roles
    if used.features or used.merges_groups or roles.count:
        return
    if roles.group:
        if not roles.run:
            yield from _undeclared_runs(used, roles.group)
        return
    named = roles.run or named_as_runs(used.table, {*used.taken, *used.set_apart_by})
    seeds = tuple(name for name in named if "seed" in words(name))
    if roles.run and not any(repeated_ids(used)):
        yield from _runs_without_an_id(used, roles.run)
    elif seeds and not (any(repeated_ids(used)) or any(stacked_predictions(used))):
        yield from _runs_without_an_id(used, seeds)
