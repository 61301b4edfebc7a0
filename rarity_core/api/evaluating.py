"""Evaluating scores from Python."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import pandas as pd

from rarity_core.api.arrays import array_table, with_column
from rarity_core.api.frames import as_frame, as_pandas
from rarity_core.data.table import ReadOptions
from rarity_core.evaluation.metric_names import metric_key
from rarity_core.inference.results import Evaluation
from rarity_core.messages import InputError, Note, quoted
from rarity_core.project.edits import updated
from rarity_core.project.inputs import Data, Input
from rarity_core.project.keywords import EvaluationOptions, Names, Threshold
from rarity_core.project.study_keywords import StudyOptions


def _table_or_path(data: Any) -> Data:
    data = as_pandas(data)
    if isinstance(data, pd.DataFrame | str | PathLike):
        return data
    if isinstance(data, Mapping):
        return as_frame(data, "column")
    raise InputError(
        "Give the true classes and the scores, as in evaluate(y_true, y_score), "
        'or a table and its columns, as in evaluate(table, label="…", scores="…").'
    )


def _check_names(label: object, scores: Names | None) -> None:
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


def _limits(given: Mapping[str, float] | None) -> dict[str, float]:
    """Under the metrics' keys."""
    limits = {}
    for name, value in (given or {}).items():
        key = metric_key(name)
        if key in limits:
            raise InputError(f"{quoted(name)} is another name for {quoted(key)}, which has a limit already. Keep one.")
        limits[key] = value
    return limits


def _lower_scores(lower: Names | bool | None, scores: Names | None) -> Names | None:
    if lower is False:
        return ()
    if lower is not True:
        return lower
    if scores is None:
        raise InputError("lower=True stands for all the scores that you give. Give them, or name those that are lower.")
    return scores


def evaluate(
    data: Any,
    y_score: Any = None,
    *,
    label: str | None = None,
    scores: Names | None = None,
    positive: object = None,
    lower: Names | bool | None = None,
    count: Any = None,
    threshold: float | str | Sequence[Threshold] | None = None,
    optimize: str | None = None,
    at_least: Mapping[str, float] | None = None,
    at_most: Mapping[str, float] | None = None,
    prevalence: float | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    f_lambda: float | None = None,
    max_fpr: float | None = None,
    interval: str | None = None,
    level: float | None = None,
    seed: int | None = None,
    stability: bool | None = None,
    order: Mapping[str, Sequence[object]] | None = None,
    lowest: Names | None = None,
    highest: Names | None = None,
    cases: str | None = None,
    controls: str | None = None,
    join: Any = None,
    on: str | None = None,
    names: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
    where: Names | None = None,
    test_where: Names | None = None,
    group: Any = None,
    per_group: str | None = None,
    weight: Any = None,
    amount: Any = None,
    date: Any = None,
    period: str | None = None,
    capacity: int | None = None,
    combine: Names | None = None,
    times_amount: Names | None = None,
    subgroup: Any = None,
    match: str | None = None,
    cutoffs: bool | None = None,
    view: str | None = None,
    percent: bool | None = None,
    reading: ReadOptions | None = None,
    with_data: Any = None,
    save: str | PathLike[str] | None = None,
    without_data: bool = False,
) -> Evaluation:
    """Evaluate scores at a threshold: the one given, or the best for `optimize` (Youden's J by default).

    In `evaluate(y_true, y_score)`, both are arrays, lists or Series, and `y_score` may be a dict or DataFrame of
    several scores. In `evaluate(data, label=..., scores=...)`, `data` is a pandas or polars DataFrame, or the path of
    a file or a saved project.

    The other arguments mean what the flags of `rarity evaluate` mean. One that is left out has the project's value,
    or else the flag's default.
    """
    notes: tuple[Note, ...] = ()
    if y_score is None:
        data = _table_or_path(data)
        _check_names(label, scores)
    else:
        _check_arrays(data, y_score, label, scores)
        arrays = array_table(data, y_score, positive)
        data = arrays.frame
        label = arrays.label
        scores = arrays.scores
        positive = arrays.positive
        notes = arrays.notes
    columns = {"count": count, "group": group, "weight": weight, "amount": amount, "date": date, "subgroup": subgroup}
    for role, values in columns.items():
        if pd.api.types.is_list_like(values):
            if not isinstance(data, pd.DataFrame):
                raise InputError(f"With a file or a project, {role} takes the name of a column.")
            data, columns[role] = with_column(data, role, values)
    if order or lowest or highest:
        reading = updated(reading or ReadOptions(), order=order, lowest=lowest, highest=highest)
    if with_data is not None:
        with_data = _table_or_path(with_data)

    join = None if join is None else _table_or_path(join)

    source = Input(data, label, positive, reading, with_data, save=save, without_data=without_data, join=join, on=on)
    study = StudyOptions(
        cases=cases,
        controls=controls,
        names=names,
        units=units,
        where=where,
        test_where=test_where,
        group=columns["group"],
        per_group=per_group,
        weight=columns["weight"],
        amount=columns["amount"],
        date=columns["date"],
        period=period,
        capacity=capacity,
        combine=combine,
        times_amount=times_amount,
        subgroup=columns["subgroup"],
        match=match,
        cutoffs=cutoffs,
        view=view,
        percent=percent,
    )
    options = EvaluationOptions(
        scores=scores,
        lower=_lower_scores(lower, scores),
        count=columns["count"],
        threshold=threshold,
        optimize=optimize and metric_key(optimize),
        at_least=_limits(at_least),
        at_most=_limits(at_most),
        prevalence=prevalence,
        cost_fp=cost_fp,
        cost_fn=cost_fn,
        f_lambda=f_lambda,
        max_fpr=max_fpr,
        interval=interval,
        level=level,
        seed=seed,
        stability=stability,
        study=study,
    )
    source.check_outputs()
    opened = source.open()
    for note in notes:
        opened.add_notice(note)
    options.apply(opened)
    result = replace(opened.reported_evaluation(), project=opened.project)
    source.save_project(opened)
    rows = data if with_data is None else with_data
    if isinstance(rows, pd.DataFrame):
        test = result.test
        if test and test.analysis.data.table.part:
            test = replace(test, input_index=rows.index)
        return replace(result, input_index=rows.index, test=test)
    return result
