"""A compared method, trained once more on all the rows, to score new ones."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.comparison.fitting import guarded
from rarity_core.comparison.protocol import Protocol
from rarity_core.data.dataset import Dataset
from rarity_core.data.labels import identity
from rarity_core.data.table import ReadOptions, Table, unused_name
from rarity_core.estimators.final_model import FinalModel
from rarity_core.messages import InputError, Note, counted, listed, quoted
from rarity_core.methods.choice import MethodChoice
from rarity_core.methods.method import InapplicableError


def unfitted(protocol: Protocol, choice: MethodChoice, labels: Any, threshold: float | None = None) -> FinalModel:
    """`labels` holds each class as the model should call it, in the order of their codes."""
    data = protocol.dataset
    if threshold is not None and data.classes is not None:
        raise InputError("A model of every class picks the likeliest one, so it takes no threshold.")
    try:
        pipeline = choice.pipeline(protocol.context(on_all_rows=True))
    except InapplicableError as error:
        raise InputError(f"{choice.method.name} cannot be trained on all the rows. {error}") from None
    model = FinalModel(pipeline, None if data.classes is not None else labels[data.labels.code], threshold=threshold)
    if choice.takes_raw(protocol.own_learner):
        return model.set_params(columns=tuple(getattr(data.raw, "columns", ())))
    options = data.table.options
    return model.set_params(
        numeric=data.numeric,
        categorical=tuple(data.categories),
        columns=tuple(name for name in data.table.frame.columns if name != data.roles.label),
        reading=ReadOptions(decimal=options.decimal, missing=options.missing, missing_in=options.missing_in),
    )


def training_rows(protocol: Protocol, choice: MethodChoice, labels: Any) -> tuple[Any, Any, Any]:
    """X, y and groups, for `FinalModel.fit`."""
    data = protocol.dataset
    x = data.raw if choice.takes_raw(protocol.own_learner) else data.frame(data.x, data.y).iloc[:, :-1]
    return x, np.asarray(labels)[data.labels.classes.codes[data.rows]], protocol.inner_groups


def _scored(model: FinalModel, training: tuple[Any, Any, Any], features: pd.DataFrame) -> tuple[float | None, Any]:
    model.fit(*training)
    columns = {"predicted": model.predict(features)}
    if model.positive is not None:
        columns = {"score": model.score_samples(features), **columns}
    else:
        scores = model.predict_proba(features) if hasattr(model, "predict_proba") else model.decision_function(features)
        columns |= {f"score of {label}": column for label, column in zip(model.classes_, scores.T, strict=True)}
    return model.threshold_, pd.DataFrame(columns)


def new_features(data: Dataset, table: Table, heading: Callable[[str], str]) -> pd.DataFrame:
    """`heading` gives what the table of new rows calls each feature."""
    columns: dict[str, Any] = {name: table.numbers(heading(name)) for name in data.numeric}
    return pd.DataFrame(columns | {name: table.column(heading(name)).to_numpy() for name in data.categories})


def new_row_notes(data: Dataset, features: pd.DataFrame) -> list[Note]:
    notes = []
    for name, levels in data.categories.items():
        seen = {identity(level) for level in levels if level is not None}
        if unseen := [value for value in features[name].dropna().unique() if identity(value) not in seen]:
            rows = counted(features[name].isin(unseen).sum(), "row")
            text = f"{quoted(name)} has categories that the model has not seen, in {rows}: {listed(unseen, 4)}."
            notes.append(Note("unseen_categories", f"{text} They count as none of the known ones."))
    if gaps := int(features[list(data.numeric)].isna().any(axis=1).sum()):
        notes.append(Note("gaps_filled", f"Missing numbers, in {counted(gaps, 'row')}, get the training median."))
    return notes


def scoring_call(
    protocol: Protocol, choice: MethodChoice, features: pd.DataFrame, threshold: float | None
) -> Callable[[], object]:
    """For a worker. It gives the threshold that was used, and the new columns."""
    names = protocol.dataset.labels.classes.names
    model = unfitted(protocol, choice, names, threshold)
    return partial(guarded, _scored, model, training_rows(protocol, choice, names), features)


def with_scores(table: Table, scored: pd.DataFrame) -> pd.DataFrame:
    frame = table.cells(np.arange(len(table.frame)))
    for name, column in scored.items():
        frame[unused_name(str(name), frame.columns)] = column.to_numpy()
    return frame
