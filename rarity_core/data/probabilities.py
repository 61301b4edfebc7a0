"""The positive class's probability, from the confidence in the predicted class, or from a pair of probabilities."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.labels import MAX_CLASSES, Labels, classes_of, labels_of
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table
from rarity_core.messages import InputError, Note, quoted

Mask = NDArray[np.bool_]


def whole_of(values: NDArray[np.float64]) -> int:
    """What certainty is written as: 1, or 100 in per cent."""
    return 1 if np.nanmax(values) <= 1 else 100


def predicted_sides(table: Table, name: str, labels: Labels) -> tuple[Mask, Mask] | None:
    """The rows in which a column names the positive class, and those in which it names another, if it holds classes."""
    most = 10 * len(labels.classes.names)
    column = table.column(name)
    if column.iloc[:1000].nunique() > most or column.nunique() > min(most, MAX_CLASSES):
        return None
    predicted = classes_of(table, name)
    positive = labels.positive_among(predicted)
    if positive is None:
        return None
    says_positive = predicted.codes == predicted.find(positive)
    return says_positive, (predicted.codes >= 0) & ~says_positive


def _from_confidence(table: Table, score: str, predicted: str, labels: Labels) -> Table:
    sides = predicted_sides(table, predicted, labels)
    if sides is None or len(labels.classes.names) > 2:
        raise InputError(
            f"To turn {quoted(score)} into a probability, the label must have two classes, and {quoted(predicted)} "
            "must say which of them was predicted."
        )
    values = table.numbers(score)
    whole = whole_of(values)
    risks = np.select(sides, (values, (whole - values).round(12)), np.nan)  # 1 - 0.9083 has noise in its last digits
    text = (
        f"{quoted(score)} is turned into the probability of {quoted(labels.positive)}: its own value where "
        f"{quoted(predicted)} names that class, and {whole} minus its value elsewhere."
    )
    notes = {**table.column_notes, score: (*table.notes_on([score]), Note("confidence_converted", text))}
    return replace(table.with_numbers({score: risks}), column_notes=notes)


def reads_first_of_pair(labels: Labels) -> bool:
    """Classes are in sorted order, as scikit-learn and Spark list them."""
    names = labels.classes.names
    return len(names) == 2 and labels.positive == min(names, key=_sorting_key)


def _from_pair(table: Table, score: str, labels: Labels) -> Table:
    """The second of a pair has been read."""
    if not reads_first_of_pair(labels):
        return table
    text = (
        f"In column {quoted(score)}, each cell holds the probabilities of two classes, in sorted order. "
        f"The first, which is that of {quoted(labels.positive)}, is read."
    )
    others = [note for note in table.notes_on([score]) if note.code != "second_probability"]
    notes = {**table.column_notes, score: (*others, Note("first_probability", text))}
    return replace(table.with_numbers({score: (1 - table.numbers(score)).round(15)}), column_notes=notes)


def _sorting_key(name: str) -> tuple[float, str]:
    return float(name) if re.fullmatch(r"-?[0-9]+", name) else 0, name


def with_probabilities(table: Table, roles: Roles) -> Table:
    """With each pair, and each score of `roles.confidence_in`, as the positive class's probability."""
    for score in table.stated.pairs.intersection(table.frame.columns):
        table = _from_pair(table, score, labels_of(table, roles.label, roles.positive))
    for score, predicted in roles.confidence_in:
        labels = labels_of(table, roles.label, roles.positive)
        table = _from_confidence(table, table.real_name(score), table.real_name(predicted), labels)
    return table
