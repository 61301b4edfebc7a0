"""The label and its positive classes."""

from rarity_core.data.doubts.classes import unmatched_rows
from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.labels import Classes, classes_of, require_two
from rarity_core.data.scores import counts_of
from rarity_core.messages import InputError, counted
from rarity_core.project.other_data.second_file import present_positive
from rarity_core.ui.data.draft import Draft


def class_sizes(draft: Draft, classes: Classes) -> dict[str, str]:
    """Of classes in the kept rows: in cases if a count column is chosen and can be used, and otherwise in rows."""
    try:
        counts = counts_of(draft.kept_rows(), draft.columns.count)
    except InputError:
        counts = None
    unit = "row" if counts is None else "case"
    return {name: counted(size, unit) for name, size in zip(classes.names, classes.sizes(counts), strict=True)}


def positives_of(draft: Draft) -> tuple[str, ...]:
    positive = draft.columns.positive
    return (positive,) if isinstance(positive, str) else positive or ()


def settle_positive(draft: Draft, has_positive: bool = True) -> None:
    """Make it a class that the label has. A decision among all the classes has no positive one to choose."""
    table = draft.opened.file_table()
    if doubts := list(unmatched_rows(InUse(table, draft.columns))) if draft.source.join else []:
        raise OpenDoubtsError(doubts)
    classes = require_two(classes_of(table, draft.columns.label))
    if not has_positive and draft.columns.positive:
        return
    if draft.columns.positive == () and len(classes.names) > 2:
        raise InputError("Choose the positive class on the label's heading: the one that you want to find.")
    positive = present_positive(classes, draft.columns.positive) or classes.proposed_positive()
    if len(classes.names) == 2 and isinstance(positive, tuple):
        positive = classes.proposed_positive()
    draft.opened.set("columns.positive", positive)
