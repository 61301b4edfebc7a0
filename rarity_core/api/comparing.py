"""Comparing methods from Python."""

from collections.abc import Mapping
from contextlib import closing
from os import PathLike
from typing import TYPE_CHECKING

from rarity_core.data.table import ReadOptions
from rarity_core.parallel.jobs import workers_for
from rarity_core.project.inputs import Data, Input
from rarity_core.project.keywords import ComparisonOptions, Names

if TYPE_CHECKING:
    from rarity_core.comparison.public_result import ComparisonResult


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
