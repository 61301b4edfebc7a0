"""Evaluating scores from Python."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING

from rarity_core.data.table import ReadOptions
from rarity_core.inference.results import Evaluation
from rarity_core.project.inputs import Data, Input
from rarity_core.project.keywords import EvaluationOptions, Names, Threshold

if TYPE_CHECKING:
    pass


def evaluate(
    data: Data,
    *,
    label: str | None = None,
    scores: Names | None = None,
    positive: object = None,
    lower: Names | None = None,
    count: str | None = None,
    threshold: float | Sequence[Threshold] | None = None,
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
    reading: ReadOptions | None = None,
    with_data: Data | None = None,
    save: str | PathLike[str] | None = None,
    without_data: bool = False,
) -> Evaluation:
    """Evaluate columns of scores at a threshold: the one given, or the best for `optimize` (Youden's J by default).

    `data` is a DataFrame, or the path of a file or a saved project. The other arguments mean what the flags of
    `rarity evaluate` mean. One that is left out has the project's value, or else the flag's default.
    """
    source = Input(data, label, positive, reading=reading, with_data=with_data, save=save, without_data=without_data)
    options = EvaluationOptions(
        scores=scores,
        lower=lower,
        count=count,
        threshold=threshold,
        optimize=optimize,
        at_least=at_least,
        at_most=at_most,
        prevalence=prevalence,
        cost_fp=cost_fp,
        cost_fn=cost_fn,
        f_lambda=f_lambda,
        max_fpr=max_fpr,
        interval=interval,
        level=level,
        seed=seed,
        stability=stability,
    )
    source.check_outputs()
    opened = source.open()
    options.apply(opened)
    result = opened.reported_evaluation()
    source.save_project(opened)
    return result
