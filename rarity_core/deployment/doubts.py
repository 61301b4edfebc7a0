"""What a check asks about a file that lacks a column by which the rule's own rows were counted."""

from collections.abc import Iterator

from rarity_core.data.doubts.checks import LACKING_COLUMN
from rarity_core.data.doubts.doubt import Answer, Doubt
from rarity_core.data.labels import classes_of
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table
from rarity_core.frozen.rule import Outcome
from rarity_core.messages import InputError, quoted


def _lacking(own: Outcome, roles: Roles, table: Table) -> Iterator[tuple[str, str, str]]:
    """Each column that could change a figure here, what it holds, and what it means to go without it."""
    if not (roles.weight or roles.count or roles.audit):
        if own.weight:
            yield own.weight, "sampling weights", "These rows were not thinned"
        if own.count:
            yield own.count, "counts", "Each row is one case"
        if own.audit and (classes_of(table, roles.label).codes < 0).any():
            yield own.audit, "review queue", "Labels are missing at random"
    if own.group and not roles.group and not own.run:  # beside runs, the group is only the ID of a case
        yield own.group, "groups", "The rows are independent"
    if own.run and not roles.run and roles.group and table.column(roles.group).dropna().duplicated().any():
        yield own.run[0], "runs", "Every row is a case"


def lacking_columns(own: Outcome, roles: Roles, table: Table, as_is: tuple[str, ...]) -> list[Doubt]:
    """`roles` and `table` are the new file's, with all that the user has said of it."""
    for column, held in ((own.time, roles.time), (own.time_start, roles.time_start or roles.time != own.time)):
        if column and not held:  # without the time there is no outcome at the horizon, so no answer would do
            raise InputError(
                f"{quoted(table.name)} has no column {quoted(column)}, which the rule's follow-up time needs. "
                "Add it, or say what it is called here.",
                {"renamed": {column: "NAME"}},
            )
    doubts = [
        Doubt(
            LACKING_COLUMN,
            column,
            f"{quoted(table.name)} has no column {quoted(column)}, which held the {held} of the rule's own data. "
            "Add it, or say what it is called here.",
            (Answer.as_is(meaning, LACKING_COLUMN, column),),
        )
        for column, held, meaning in _lacking(own, roles, table)
    ]
    return [doubt for doubt in doubts if not doubt.is_among(as_is)]
