"""The functions that `rarity_core` offers to notebooks and scripts. See docs/api.md."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING

import pandas as pd

from rarity_core.data.samples import sample
from rarity_core.data.table import ReadOptions
from rarity_core.inference.results import Evaluation
from rarity_core.messages import InputError, listed, quoted
from rarity_core.parallel.jobs import workers_for
from rarity_core.project.inputs import Data, Input
from rarity_core.project.keywords import ComparisonOptions, EvaluationOptions, Names, Threshold

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from rarity_core.comparison.public_result import ComparisonResult


def load_sample(key: str) -> pd.DataFrame:
    """One of the data sets that ship with the product, such as "heart_scored"."""
    return sample(key).table().frame.reset_index(drop=True)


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


def html_report(result: Evaluation, comparison: "ComparisonResult | None" = None, *, prespecified: bool = False) -> str:
    """A self-contained HTML page. `prespecified` says that the threshold was fixed before these data were seen."""
    from rarity_core.report import contents
    from rarity_core.report.page import render

    if prespecified:
        result = contents.prespecified(result)
    if comparison is None:
        return render(contents.Report(result))
    return render(contents.Report(result, comparison.comparison, judge=comparison.judge))


def compare(
    data: Data,
    *,
    label: str | None = None,
    positive: object = None,
    drop: Names | None = None,
    numeric: Names | None = None,
    categorical: Names | None = None,
    group: str | None = None,
    methods: Names | None = None,
    settings: Mapping[str, object] | None = None,
    derive: Names | None = None,
    rises: Names | None = None,
    falls: Names | None = None,
    learner: str | None = None,
    folds: int | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    judge: str | None = None,
    max_fpr: float | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    capacity: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    reading: ReadOptions | None = None,
    with_data: Data | None = None,
    save: str | PathLike[str] | None = None,
    without_data: bool = False,
) -> "ComparisonResult":
    """Compare remedies for a rare class with the untreated model. The arguments are the flags of `rarity compare`.

    What a saved project has already fitted is not fitted again.
    """
    source = Input(data, label, positive, reading=reading, with_data=with_data, save=save, without_data=without_data)
    options = ComparisonOptions(
        drop=drop,
        numeric=numeric,
        categorical=categorical,
        group=group,
        methods=methods,
        settings=settings,
        derive=derive,
        rises=rises,
        falls=falls,
        learner=learner,
        folds=folds,
        repeats=repeats,
        seed=seed,
        judge=judge,
        max_fpr=max_fpr,
        cost_fp=cost_fp,
        cost_fn=cost_fn,
        capacity=capacity,
    )
    source.check_outputs()
    with closing(workers_for(scheduler, jobs)) as workers:
        opened = source.open()
        options.apply(opened)
        result = opened.comparisons.compare(opened.project, workers)
    source.save_project(opened)
    return result


def plot(result: "Evaluation | ComparisonResult", kind: str = "roc") -> "go.Figure":
    """A Plotly figure of a result."""
    module = "curves" if isinstance(result, Evaluation) else "comparison"
    figures = import_module(f"rarity_core.figures.{module}").FIGURES  # slow to import
    if kind not in figures:
        raise InputError(f"There is no figure {quoted(kind)}. The figures are {listed(figures, 20)}.")
    return figures[kind](result if isinstance(result, Evaluation) else result.comparison)
