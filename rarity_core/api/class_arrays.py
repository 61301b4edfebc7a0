"""True classes and a matrix with a score for each class, such as `predict_proba` returns, as one table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.api.arrays import as_in_classes, true_classes
from rarity_core.api.frames import as_column, as_frame, as_pandas
from rarity_core.data.classes.matching import MAX_CLASSES, matched_columns
from rarity_core.data.labels import identity, spelling
from rarity_core.data.reading import from_frame
from rarity_core.data.reading.headings import heading_text
from rarity_core.data.table import unused_name
from rarity_core.messages import InputError, quoted


def _class_names(classes: Any, truth: pd.Series, columns: int) -> list[str]:
    if not pd.api.types.is_list_like(classes) or isinstance(classes, set | Mapping):
        raise InputError("classes lists the class of each column, in order, as a model's classes_ does.")
    names = [spelling(as_in_classes(each.item() if isinstance(each, np.generic) else each, truth)) for each in classes]
    if len(names) != columns:
        raise InputError(
            f"classes names {len(names):,} classes, and y_score has {columns:,} columns. Give one for each."
        )
    if len(set(map(identity, names))) < len(names):
        raise InputError("classes names a class twice. Name each once.")
    return names


def _check_headings(frame: pd.DataFrame, label: str, pairs: dict[str, str]) -> None:
    given = {identity(name): column for name, column in pairs.items()}
    for name, column in matched_columns(from_frame(frame), label).items():
        if column and given.get(identity(name), column) != column:
            raise InputError(
                f"By its heading {quoted(column)} is for {quoted(name)}, but classes puts another class there. "
                "Correct their order, or go by the headings.",
                "all_classes",
            )


def class_table(y_true: Any, y_score: Any, classes: Any) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table, and the keywords that name its columns. Without `classes`, the headings say which is which."""
    y_score = as_pandas(y_score)
    if isinstance(y_score, Mapping):
        truth = true_classes(y_true, list(y_score.values()))
        matrix = pd.DataFrame({key: as_column(each, str(key), truth.to_frame()).array for key, each in y_score.items()})
    else:
        truth = true_classes(y_true, [y_score])
        matrix = as_frame(y_score, "y_score")
    if matrix.shape[1] > MAX_CLASSES:
        raise InputError(f"At most {MAX_CLASSES} classes can be decided at once, and there are {matrix.shape[1]:,}.")
    if len(matrix) != len(truth):
        raise InputError(f"y_true has {len(truth):,} rows, and y_score has {len(matrix):,}. Give one for each.")
    has_headings = not isinstance(matrix.columns, pd.RangeIndex)
    if classes is None and not has_headings:
        raise InputError("Say which class each column of y_score is for, as in classes=model.classes_.")
    names = [] if classes is None else _class_names(classes, truth, matrix.shape[1])
    headings = list(map(heading_text, matrix.columns)) if has_headings else [f"p_{name}" for name in names]
    label = unused_name(heading_text(truth.name) or "y_true", headings)
    frame = matrix.set_axis(headings, axis=1).set_axis(truth.index).assign(**{label: truth.array})
    if classes is None:
        return frame, {"label": label}
    pairs = dict(zip(names, headings, strict=True))
    if has_headings:
        _check_headings(frame, label, pairs)
    return frame, {"label": label, "class_scores": pairs}
