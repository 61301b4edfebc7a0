"""Rows that may stand for several cases each: counts, sampling weights, and labels from an audit."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from rarity_core.data.columns import words
from rarity_core.data.design.audit import Review, review_of
from rarity_core.data.design.counts import crossed_counts, is_plain_count, likely_count
from rarity_core.data.doubts.doubt import Answer, Doubt, Edit
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.hints import likely_class_columns, likely_weight
from rarity_core.messages import InputError, listed, quoted

COUNTS = "undeclared_counts"
WEIGHTS = "undeclared_weights"
AUDIT = "partly_labelled"
MAY_FLAG = re.compile(r"score|prob|risk|flag|alert|review|queue|audit|source")
_MOST_TRIED = 8
_LEAST_UNLABELLED = 0.2  # of the rows


def _has_mass(used: InUse) -> bool:
    return bool(used.roles.count or used.roles.weight or used.roles.audit)


def _for_training(code: str, column: str, seen: str) -> Doubt:
    answers = (
        Answer.of("Leave it out, and count each row once", "comparison.features.drop", (column,)),
        Answer.as_is("It is a feature", code, column),
    )
    return Doubt(code, column, f"{seen} A comparison takes each row as one case.", answers)


def _contingency_table(used: InUse) -> Iterator[Doubt]:
    cells = crossed_counts(used.table, used.roles.label)
    classes = likely_class_columns(used.table) if cells else None
    if classes is None or not classes.are_counts:
        return
    seen = f"The table is laid out as a contingency table, with counts in {listed(cells)}."
    edits = (Edit("columns.scores", (used.roles.label,)), Edit("source.classes", classes))
    text = f"They are counts, with the cases in {quoted(classes.cases, 30)} and no label"
    yield Doubt(COUNTS, None, seen, (Answer(text, edits), Answer.as_is("Each row is one case", COUNTS)))


def counts(used: InUse) -> Iterator[Doubt]:
    table = used.table
    if _has_mass(used):
        return
    column = likely_count(table, used.taken)
    if column is None:
        if not used.features:
            yield from _contingency_table(used)
        return
    values = used.numbers(column)
    if values is None:
        return
    is_stated = column == table.stated.weight
    seen = f"Each combination of values is listed once, and {quoted(column)} adds up to {np.nansum(values):,.0f}."
    if is_stated:
        seen = f"The file weights its cases by {quoted(column)}."
    if used.features:
        yield _for_training(COUNTS, column, seen)
        return
    is_weight = (values % 1 > 0).any() or used.roles.amount is not None
    place = "columns.weight" if is_weight else "columns.count"
    answers = (
        Answer.of("It says how many cases a row stands for", place, column),
        Answer.as_is("Each row is one case", COUNTS, column),
    )
    taken = f"{seen} So each row stands for that many cases." if is_stated or is_plain_count(table, column) else ""
    yield Doubt(COUNTS, column, seen, answers, taken)


def sampling_weights(used: InUse) -> Iterator[Doubt]:
    if _has_mass(used):
        return
    column = likely_weight(used.table, used.taken, used.labels)
    if column is None or column == likely_count(used.table, used.taken):
        return
    values = used.table.numbers(column)
    seen = f"{quoted(column)} looks like sampling weights, from {np.nanmin(values):g} to {np.nanmax(values):g}."
    if used.features:
        yield _for_training(WEIGHTS, column, seen)
        return
    answers = (
        Answer.of("Weight the rows by it", "columns.weight", column),
        Answer.as_is("Count each row once", WEIGHTS, column),
    )
    yield Doubt(WEIGHTS, column, seen, answers)


def _reviews(used: InUse) -> dict[str, Review]:
    """By the columns that may have decided which rows got a label. Those that can be weighted up come first."""
    table = used.table
    others = [name for name in table.frame.columns if name not in used.taken and MAY_FLAG.search(words(name))]
    reviews = {}
    for column in [*used.roles.scores, *others, *used.terms][:_MOST_TRIED]:
        with suppress(InputError):  # such as the text of a review
            if (review := review_of(table, column, used.labels.known)).is_selective:
                reviews[column] = review
    return dict(sorted(reviews.items(), key=lambda item: (item[1].unaudited is not None, -item[1].fit)))


def _weight_up(column: str) -> Answer:
    return Answer.of(f"The others are a random audit: weight them up, by {quoted(column, 30)}", "columns.audit", column)


def _other_queue(used: InUse, audit: str) -> Iterator[Doubt]:
    """The audit names one column, and the labels follow another."""
    stated = review_of(used.table, used.table.real_name(audit), used.labels.known)
    for column, review in _reviews(used).items():
        if review.is_clearly_better_than(stated) and not (review.unaudited or review.marks_audit):
            seen = f"The labels follow {quoted(column)} more closely than {quoted(audit)}. {review.text}"
            as_is = Answer.as_is(f"Only {quoted(audit, 30)} decided", AUDIT, audit)
            yield Doubt(AUDIT, audit, seen, (_weight_up(column), as_is))
            return


def partly_labelled(used: InUse) -> Iterator[Doubt]:
    """Only the rows that a score flagged were reviewed, and perhaps a random few of the others."""
    roles = used.roles
    if roles.count or (roles.weight and not roles.audit) or used.features:
        return
    if used.labels.known.mean() > 1 - _LEAST_UNLABELLED:
        return
    if roles.audit:
        yield from _other_queue(used, roles.audit)
        return
    reviews = _reviews(used)
    if not reviews:
        return
    best = next(iter(reviews.values()))
    usable = [column for column, review in reviews.items() if not review.unaudited]
    answers = map(_weight_up, usable[: 2 if best.marks_audit else 1])
    as_is = Answer.as_is("Judge only the labelled rows", AUDIT, roles.label)
    yield Doubt(AUDIT, roles.label, best.text, (*answers, as_is))
