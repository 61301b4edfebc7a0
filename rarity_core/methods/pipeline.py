"""From a method and a learner to one imbalanced-learn pipeline, and fitting it while watching its sampler."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np
from imblearn.pipeline import Pipeline
from numpy.typing import NDArray
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.validation import has_fit_parameter

from rarity_core.estimators.shared.base import FitError as FitError
from rarity_core.estimators.shared.base import Matrix as Matrix
from rarity_core.estimators.shared.base import Target as Target
from rarity_core.estimators.shared.tuning import inner_folds as inner_folds
from rarity_core.estimators.shared.tuning import scores_of as scores_of
from rarity_core.methods.learners import Estimator
from rarity_core.methods.method import Context, InapplicableError, Method, Settings


def preparation(numeric: int, categorical: int) -> list[tuple[str, Estimator]]:
    """The steps that scale the numbers and then encode the categories. Both keep the numbers first."""
    numbers = make_pipeline(SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler())
    scale = ColumnTransformer([("numbers", numbers, slice(0, numeric))], remainder="passthrough")
    if not categorical:
        return [("scale", scale)]
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    encode = ColumnTransformer(
        [("numbers", "passthrough", slice(0, numeric)), ("one_hot", one_hot, slice(numeric, None))]
    )
    if not numeric:
        return [("encode", encode)]
    return [("scale", scale), ("encode", encode)]


def _refuse_tuning_on_new_rows(methods: list[Method], context: Context) -> None:
    for sampler, tuner in permutations(methods, 2):
        adds_rows = sampler.resamples in ("adds", "both")
        samples_before_encoding = sampler.takes_codes and context.categorical > 0
        tunes_after_sampling = tuner.selector is None or samples_before_encoding
        if adds_rows and tuner.tunes and tunes_after_sampling:
            raise InapplicableError(
                f"{tuner.name} tunes itself on rows that it holds out. After {sampler.name} those would be copies or "
                "blends of its training rows, and would mislead it. Run the two apart."
            )


def build_pipeline(parts: Iterable[tuple[Method, Settings]], context: Context) -> Pipeline:
    """At most one selector, one sampler and one model. Features are selected before rows are resampled."""
    steps = preparation(context.numeric, context.categorical)
    model = context.new_learner()
    parts = sorted(parts, key=lambda part: part[0].selector is None)  # the selector first
    _refuse_tuning_on_new_rows([method for method, _ in parts], context)
    for method, settings in parts:
        if method.selector:
            steps.append(("select", method.selector(context, settings)))
        if method.step:
            remedy = ("remedy", method.step(context, settings))
            names = [name for name, _ in steps]
            if method.takes_codes and "encode" in names:
                steps.insert(names.index("encode"), remedy)
            else:
                steps.append(remedy)
        if method.model:
            model = method.model(context, settings)
    return Pipeline([*steps, ("model", model)])


@dataclass(frozen=True, eq=False)
class Layout:
    """For each column that a fitted pipeline's preparation gives: its feature, and what undoes the preparation."""

    features: NDArray[np.intp]
    codes: NDArray[np.intp]  # the category that a one-hot column stands for, or -1 for a number
    centre: Matrix  # these three are for the numbers alone
    spread: Matrix
    median: Matrix


def layout_of(pipeline: Pipeline) -> Layout:
    steps = pipeline.named_steps
    centre = spread = median = np.zeros(0)
    if "scale" in steps:
        imputer, scaler = steps["scale"].named_transformers_["numbers"]
        centre = scaler.mean_
        spread = scaler.scale_
        median = imputer.statistics_
    codes_by_feature = [[-1] for _ in centre]
    if "encode" in steps:
        codes_by_feature.extend(steps["encode"].named_transformers_["one_hot"].categories_)
    widths = [len(codes) for codes in codes_by_feature]
    return Layout(
        features=np.repeat(np.arange(len(widths)), widths),
        codes=np.concatenate(codes_by_feature).astype(int),
        centre=centre,
        spread=spread,
        median=median,
    )


@dataclass(frozen=True, eq=False)
class Stage:
    """The rows as one step passes them on."""

    name: str
    x: Matrix
    y: Target


def stages(pipeline: Pipeline, x: Matrix, y: Target, groups: Any = None) -> Iterator[Stage]:
    """Fit each step before the model, as the pipeline's own `fit` does."""
    grouped = () if groups is None else grouped_steps(pipeline)
    for name, step in pipeline.steps[:-1]:
        if hasattr(step, "fit_resample"):
            x, y = step.fit_resample(x, y)
            if y.min() == y.max():
                raise FitError("It removed every row of one class, so there was nothing to learn.")
        elif name in grouped:
            x = step.fit_transform(x, y, groups=groups)
        else:
            x = step.fit_transform(x, y)
        yield Stage(name, x, y)


def grouped_steps(pipeline: Pipeline) -> list[str]:
    """The steps that take `groups` for their inner folds, as long as no sampler has changed the rows."""
    names = []
    for name, step in pipeline.steps:
        if hasattr(step, "fit_resample"):
            break
        if has_fit_parameter(step, "groups"):
            names.append(name)
    return names
