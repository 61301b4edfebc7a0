"""True classes and scores that come as arrays, put into the one table that an evaluation reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.api.frames import as_column, as_frame, as_pandas
from rarity_core.data.labels import identity, labels_of
from rarity_core.data.reading import from_frame
from rarity_core.data.reading.headings import heading_text
from rarity_core.data.table import unused_name
from rarity_core.messages import InputError, Note, joined, listed, quoted

_MOST_FRACTIONS = 10  # different values in y_true; with more, they are taken for scores
_SUM_TOLERANCE = 1e-3  # for probabilities that were rounded, or held in few bits


@dataclass(frozen=True, eq=False)
class ArrayTable:
    frame: pd.DataFrame
    label: str
    scores: tuple[str, ...]
    positive: object
    notes: tuple[Note, ...]


def _name(values: Any, otherwise: str) -> str:
    name = getattr(values, "name", None)
    return heading_text(name) or otherwise


def true_classes(y_true: Any, score_columns: list[Any]) -> pd.Series:
    """With its own index or, if it has none, that of the first score that has one."""
    frame = as_frame(y_true, "y_true")
    if frame.empty:
        raise InputError("y_true is empty. Give the true class of each row.")
    if frame.shape[1] != 1:
        raise InputError(
            f"y_true must be one column of classes, but it has {frame.shape[1]}. "
            'For the columns of a table, write evaluate(table, label="…", scores="…").'
        )
    classes = frame.iloc[:, 0]
    if pd.api.types.is_float_dtype(classes) and classes[classes % 1 > 0].nunique() > _MOST_FRACTIONS:
        raise InputError("y_true looks like scores. Give the true classes first, as in evaluate(y_true, y_score).")
    for each in (y_true, *score_columns):
        if isinstance(each, pd.Series | pd.DataFrame) and len(each) == len(classes):
            return classes.set_axis(each.index)
    return classes


def as_in_classes(positive: Any, classes: pd.Series) -> object:
    """In Python 1 and True are one value, so either names the other."""
    if pd.api.types.is_list_like(positive):
        return tuple(as_in_classes(each, classes) for each in positive)
    if isinstance(positive, int | np.integer | np.bool_):
        for value in classes.dropna().unique().tolist():
            if value == positive:
                return value
    return positive


def _sorted_classes(classes: pd.Series) -> list[str]:
    """In the order of a scikit-learn classifier's `classes_`."""
    values = classes.dropna().unique().tolist()
    return [identity(value) for value in sorted(values, key=lambda value: (isinstance(value, str), value))]


def _holds_probabilities(matrix: pd.DataFrame) -> bool:
    if not all(pd.api.types.is_float_dtype(dtype) for dtype in matrix.dtypes):
        return False
    values = matrix.dropna().to_numpy(dtype=float)
    return bool((values >= 0).all()) and np.allclose(values.sum(axis=1), 1, atol=_SUM_TOLERANCE)


def _is_headed_by_classes(matrix: pd.DataFrame, classes: pd.Series) -> bool:
    return sorted(map(identity, matrix.columns)) == sorted(_sorted_classes(classes))


def _positive_column(name: str, values: Any, classes: pd.Series, positive: object) -> tuple[pd.Series, Note]:
    """From a matrix such as `predict_proba` returns. The probabilities of several positive classes add up."""
    matrix = as_frame(values, name)
    order = _sorted_classes(classes)
    if matrix.shape[1] != len(order) or not _holds_probabilities(matrix):
        raise InputError(
            f"{quoted(name)} has {matrix.shape[1]:,} columns, which are not one probability for each class. Pass "
            'the positive class\'s column, such as scores[:, 1], or name several scores: {"a": first, "b": second}.'
        )
    if _is_headed_by_classes(matrix, classes):
        order = [identity(heading) for heading in matrix.columns]
        reason = "as the headings say"
    else:
        reason = "if the classes are in sorted order, as scikit-learn has them"
    chosen = labels_of(from_frame(classes.to_frame("y_true")), "y_true", positive).chosen
    names = chosen if isinstance(chosen, tuple) else (chosen,)
    places = [order.index(identity(each)) for each in names]
    numbers = f"{joined([str(place + 1) for place in places])} of {len(order)}"
    used = f"Column {numbers} is used: it is that" if len(places) == 1 else f"Columns {numbers} are added up: those"
    text = f"{quoted(name)} holds a probability for each class. {used} of {listed(names)}, {reason}."
    return matrix.iloc[:, places].sum(axis=1, skipna=False), Note("probability_column", text)


def _is_table_of_scores(y_score: Any, classes: pd.Series) -> bool:
    """Whether each column is a score of its own, and not one class's probability."""
    if not isinstance(y_score, pd.DataFrame) or isinstance(y_score.columns, pd.RangeIndex):
        return False
    return not (_holds_probabilities(y_score) and _is_headed_by_classes(y_score, classes))


def _named_scores(y_score: Any, classes: pd.Series) -> dict[str, Any]:
    if not isinstance(y_score, Mapping) and not _is_table_of_scores(y_score, classes):
        return {_name(y_score, "score"): y_score}
    named = {}
    for key, values in y_score.items():
        name = heading_text(key) or "score"
        if name in named:
            raise InputError(f"Two scores are called {quoted(name)}. Give each a name of its own.")
        named[name] = values
    if not named:
        raise InputError("y_score is empty. Give at least one score.")
    return named


def array_table(y_true: Any, y_score: Any, positive: object) -> ArrayTable:
    y_score = as_pandas(y_score)
    classes = true_classes(y_true, list(y_score.values()) if isinstance(y_score, Mapping) else [y_score])
    positive = as_in_classes(positive, classes)
    rows = classes.to_frame()
    columns = {}
    notes = []
    for name, values in _named_scores(y_score, classes).items():
        if as_frame(values, name).shape[1] > 1:
            values, note = _positive_column(name, values, classes, positive)
            notes.append(note)
        columns[name] = as_column(values, name, rows).array

    label = unused_name(_name(classes, "y_true"), columns)
    frame = pd.DataFrame({label: classes.array, **columns}, index=classes.index)
    if frame.isna().all(axis=1).any():
        # The reader takes a row without any value for a blank line. With its number, it is counted as left out.
        frame[unused_name("row", frame.columns)] = np.arange(len(frame))
    return ArrayTable(frame, label, tuple(columns), positive, tuple(notes))


def with_column(frame: pd.DataFrame, role: str, values: Any) -> tuple[pd.DataFrame, str]:
    """The table with these values as one more column, and that column's name."""
    name = unused_name(role, map(heading_text, frame.columns))
    return frame.assign(**{name: as_column(values, role, frame).array}), name
