"""A matrix of yes-or-no labels and a matrix of their scores, put into the one table that an evaluation reads."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.api.frames import as_frame, as_pandas
from rarity_core.data.multilabel.pairing import proposed_pairs
from rarity_core.data.multilabel.rows import check_pairs
from rarity_core.data.reading import from_frame
from rarity_core.data.reading.headings import heading_text
from rarity_core.data.table import folded, unused_name
from rarity_core.messages import InputError, listed, quoted

_MOST_VALUES = 8  # in a column of labels, with its spellings


def _dense(values: Any) -> Any:
    """scikit-learn's MultiLabelBinarizer can return a sparse matrix."""
    return values.toarray() if hasattr(values, "toarray") else as_pandas(values)


def _shape(values: Any) -> tuple[int, ...]:
    if isinstance(values, list | tuple) and len(values) and pd.api.types.is_list_like(values[0]):
        return len(values), len(values[0])
    return tuple(getattr(values, "shape", ()))


def _is_list_of_probabilities(y_score: Any, labels: int) -> bool:
    """The `predict_proba` of a forest or a MultiOutputClassifier returns a matrix for each label."""
    return isinstance(y_score, list) and len(y_score) == labels and all(len(_shape(each)) == 2 for each in y_score)


def has_many_labels(y_true: Any, y_score: Any) -> bool:
    shape = _shape(y_true)
    if len(shape) != 2 or shape[1] < 2:
        return False
    is_matrix = len(_shape(y_score)) == 2 and _shape(y_score)[1] > 1
    return is_matrix or isinstance(y_score, Mapping) or _is_list_of_probabilities(y_score, shape[1])


def _names(values: Any) -> list[str] | None:
    """None if its columns are only numbered."""
    if isinstance(values, Mapping):
        return [heading_text(name) for name in values]
    if isinstance(values, pd.DataFrame) and not isinstance(values.columns, pd.RangeIndex):
        return [heading_text(name) for name in values.columns]
    return None


def _places(labels: pd.DataFrame, scores: pd.DataFrame) -> list[int]:
    """For each label, where its score is: by their names if these make pairs, and otherwise in the same place."""
    own, names = list(map(folded, labels.columns)), list(map(folded, scores.columns))
    if set(own) == set(names):
        return [names.index(name) for name in own]
    if set(own) & set(names):
        lacking = [name for name in labels.columns if folded(name) not in names]
        raise InputError(f"y_score has columns named as the labels are, but none for {listed(lacking)}.")
    both = pd.concat([labels.reset_index(drop=True), scores.reset_index(drop=True)], axis=1)
    pairs = dict(proposed_pairs(from_frame(both.iloc[:2_000])))
    places = [
        names.index(folded(pairs[name])) if folded(pairs.get(name, "")) in names else place
        for place, name in enumerate(labels.columns)
    ]
    if len(set(places)) < len(places):
        raise InputError("The names of y_score fit only some of the labels. Give its columns the labels' own names.")
    return places


def label_table(y_true: Any, y_score: Any) -> tuple[pd.DataFrame, dict[str, str]]:
    """The table, and each label's column of scores in it."""
    y_true, y_score = _dense(y_true), _dense(y_score)
    labels = as_frame(y_true, "label")
    names = _names(y_true) or _names(y_score) or list(labels.columns)
    check_pairs(tuple((name, f"{name}\0") for name in names))
    if _is_list_of_probabilities(y_score, labels.shape[1]):
        y_score = np.column_stack([np.asarray(each)[:, -1] for each in y_score])
    scores = as_frame(y_score, "score")
    if scores.shape != labels.shape:
        raise InputError(
            f"y_true has {len(labels):,} rows of {labels.shape[1]:,} labels, and y_score has {len(scores):,} rows of "
            f"{scores.shape[1]:,} scores. Give one score for each label in each row."
        )
    labels = labels.set_axis(names, axis=1)
    if labels.iloc[:, 0].nunique() > _MOST_VALUES:
        raise InputError(f"{quoted(names[0])} in y_true looks like scores. Give the labels first, and then the scores.")
    score_names = _names(y_score) or names
    scores = scores.set_axis(score_names, axis=1)
    if len(set(map(folded, score_names))) < len(score_names):
        raise InputError("Two columns of y_score have the same name. Give each a name of its own.")
    scores = scores.iloc[:, _places(labels, scores)]
    taken = list(names)
    for name in scores.columns:
        taken.append(unused_name(f"{name}_score", taken) if folded(name) in map(folded, names) else name)
    index = scores.index if isinstance(y_score, pd.DataFrame) and not isinstance(y_true, pd.DataFrame) else labels.index
    parts = [labels.reset_index(drop=True), scores.reset_index(drop=True)]
    frame = pd.concat(parts, axis=1).set_axis(taken, axis=1).set_axis(index)
    return frame, dict(zip(names, taken[len(names) :], strict=True))
