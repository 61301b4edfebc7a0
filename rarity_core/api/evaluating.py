"""Evaluating scores from Python."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, Unpack

import pandas as pd

from rarity_core.api.arrays import array_table, with_column
from rarity_core.api.class_arrays import class_table
from rarity_core.api.frames import require_one_order
from rarity_core.api.keywords import EvaluateKeywords
from rarity_core.api.label_arrays import has_many_labels, label_table
from rarity_core.api.signatures import given_to, table_or_path, with_keywords_of
from rarity_core.data.table import ReadOptions
from rarity_core.messages import InputError, Note
from rarity_core.options.applying import apply_options, check_files, opened_with, save_project
from rarity_core.options.kinds import NameOrValues
from rarity_core.options.table import options_of
from rarity_core.project.fits.reported import resampling_of
from rarity_core.results.evaluation import Evaluation


def _check_names(label: object, scores: object) -> None:
    """Values in place of a column's name would otherwise be looked for among the columns."""
    has_values = isinstance(scores, Mapping) or pd.api.types.is_float_dtype(getattr(scores, "dtype", object))
    if has_values or (pd.api.types.is_list_like(label) and not isinstance(label, tuple)):
        raise InputError("label and scores take the names of columns. For values, write evaluate(y_true, y_score).")


def _check_arrays(data: object, y_score: object, *names: object) -> None:
    has_names = any(name is not None for name in names)
    if has_names or isinstance(data, str | PathLike) or isinstance(y_score, str):
        raise InputError(
            "Give either values, as in evaluate(y_true, y_score), "
            'or a table and the names of its columns, as in evaluate(table, label="…", scores="…").'
        )


def _named_scores(keyword: str, named: object, scores: object) -> object:
    if named is False:
        return ()
    if named is not True:
        return named
    if scores is None:
        raise InputError(f"{keyword}=True stands for all the scores that you give. Give them, or name those meant.")
    return scores


@with_keywords_of("evaluate")
def evaluate(
    data: Any,
    y_score: Any = None,
    *,
    classes: Any = None,
    reading: ReadOptions | None = None,
    **keywords: Unpack[EvaluateKeywords],
) -> Evaluation:
    """Evaluate scores at a threshold: the one given, or the best for `optimize`.

    In `evaluate(y_true, y_score)`, both are arrays, lists or Series, and `y_score` may be a dict or DataFrame of
    several scores. In `evaluate(data, label=..., scores=...)`, `data` is a pandas or polars DataFrame, or the path of
    a file or a saved project.

    With `classes=model.classes_`, `y_score` is what `predict_proba` returns, and all the classes are decided at once.

    If `y_true` is a matrix of yes-or-no labels and `y_score` one of their scores, each label gets its own threshold.

    The keywords mean what the flags of `rarity evaluate` mean. One that is left out has the project's value, or else
    its default.
    """
    values: dict[str, Any] = dict(keywords)
    roles = [name for name, option in options_of("evaluate").items() if isinstance(option.kind, NameOrValues)]
    arguments = {"data": data} if y_score is None else {"y_true": data, "y_score": y_score}
    require_one_order(arguments | {role: values.get(role) for role in roles})
    notes: tuple[Note, ...] = ()
    if classes is not None and y_score is None:
        raise InputError("classes names the columns of y_score. A table's are named by class_scores or all_classes.")
    if y_score is not None and (classes is not None or values.get("all_classes")):
        _check_arrays(data, y_score, values.get("label"), values.get("scores"), values.get("class_scores"))
        data, named = class_table(data, y_score, classes)
        values |= named
    elif y_score is not None and has_many_labels(data, y_score):
        _check_arrays(data, y_score, values.get("label"), values.get("scores"), values.get("label_scores"))
        data, values["label_scores"] = label_table(data, y_score)
    elif y_score is None:
        data = table_or_path(data)
        _check_names(values.get("label"), values.get("scores"))
    else:
        _check_arrays(data, y_score, values.get("label"), values.get("scores"))
        arrays = array_table(data, y_score, values.get("positive"))
        data = arrays.frame
        notes = arrays.notes
        values |= {"label": arrays.label, "scores": arrays.scores, "positive": arrays.positive}
    for role, option in options_of("evaluate").items():
        if isinstance(option.kind, NameOrValues) and pd.api.types.is_list_like(values.get(role)):
            if not isinstance(data, pd.DataFrame):
                raise InputError(f"With a file or a project, {role} takes the name of a column.")
            data, values[role] = with_column(data, role, values[role])
    scores = values.get("scores")
    if isinstance(values.get("label_scores"), Mapping):
        scores = tuple(values["label_scores"].values())
    for keyword in ("lower", "risk"):
        values[keyword] = _named_scores(keyword, values.get(keyword), scores)

    given = given_to("evaluate", values, reading)
    check_files(data, given)
    with opened_with(data, "evaluate", given, in_python=True) as opened:
        for note in notes:
            opened.add_notice(note)
        apply_options(opened, "evaluate", given)
        result = replace(opened.reported_evaluation(), project=opened.project, resampling=resampling_of(opened))
    save_project(opened, given)
    rows = given.get("with_data", data)
    if isinstance(rows, pd.DataFrame):
        test = result.test
        if test and test.analysis.data.table.part:
            test = replace(test, input_index=rows.index)
        return replace(result, input_index=rows.index, test=test)
    return result
