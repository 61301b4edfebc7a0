"""Comparing methods from Python."""

import sys
from collections.abc import Mapping
from contextlib import closing
from os import PathLike
from typing import TYPE_CHECKING, Any

from rarity_core.api.training_data import training_data
from rarity_core.data.table import ReadOptions
from rarity_core.messages import InputError
from rarity_core.parallel.jobs import workers_for
from rarity_core.parallel.pool import Job
from rarity_core.project.inputs import Data, Input
from rarity_core.project.keywords import ComparisonOptions, Names
from rarity_core.project.open_project import OpenProject

if TYPE_CHECKING:
    from rarity_core.comparison.public_result import ComparisonResult, SearchOutcome
    from rarity_core.comparison.screening.search import Search
    from rarity_core.project.own_parts import OwnParts

_QUIET_SECONDS = 4


def _follow(job: "Job | Search") -> None:
    """One line on the error output, which a terminal and a notebook both redraw. A short run prints nothing."""
    width = 0
    try:
        job.wait(_QUIET_SECONDS)
        while not job.done:
            share, words = job.progress
            line = f"{share:.0%} · {words}"
            width = max(width, len(line))
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)
            job.wait(1)
    finally:
        job.cancel()  # if the user has interrupted it
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)


def _open(source: Input, own: "OwnParts") -> OpenProject:
    if source.save is not None and not own.is_empty:
        raise InputError("A project file holds no code, so it cannot hold your own objects. Pickle the result instead.")
    opened = source.open()
    if not own.is_empty:
        opened.forget_comparisons()
        opened.comparisons.own = own
    return opened


def compare(
    data: Any,
    y: Any = None,
    *,
    label: str | None = None,
    positive: object = None,
    drop: Names | None = None,
    numeric: Names | None = None,
    categorical: Names | None = None,
    group: Any = None,
    date: Any = None,
    gap: float | None = None,
    all_classes: bool | None = None,
    methods: Any = None,
    settings: Mapping[str, object] | None = None,
    derive: Names | None = None,
    rises: Names | None = None,
    falls: Names | None = None,
    learner: Any = None,
    tune: bool | None = None,
    cv: Any = None,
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
    progress: bool = True,
    reading: ReadOptions | None = None,
    with_data: Data | None = None,
    save: str | PathLike[str] | None = None,
    without_data: bool = False,
) -> "ComparisonResult":
    """Compare remedies for a rare class with the untreated model. The keywords are the flags of `rarity compare`.

    Give the features and `y`, or a table, a file or a saved project with its `label`. `learner`, `methods` and `cv`
    also take scikit-learn and imbalanced-learn objects. What a saved project has fitted is not fitted again.
    """
    from rarity_core.api.own_objects import own_parts  # loads scikit-learn

    if isinstance(cv, int):
        folds = cv
        cv = None
    if cv is not None and (folds is not None or repeats is not None or date is not None):
        raise InputError("cv makes the folds itself, so leave out folds, repeats and date.")
    given = training_data(data, y, label, group, date)
    own, method_keys = own_parts(learner, methods, cv, given.columns)
    if own.learner and tune:
        raise InputError("Only the built-in learners can be tuned here. Wrap your own in GridSearchCV.")
    source = Input(given.data, given.label, positive, reading, with_data, save, without_data)
    options = ComparisonOptions(
        drop=drop,
        numeric=numeric,
        categorical=categorical,
        group=given.group,
        date=given.date,
        gap=gap,
        all_classes=all_classes,
        methods=method_keys,
        settings=settings,
        derive=derive,
        rises=rises,
        falls=falls,
        learner=None if own.learner else learner,
        tune=False if own.learner else tune,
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
        opened = _open(source, own)
        options.apply(opened)
        result = opened.comparisons.compare(opened.project, workers, _follow if progress else Job.wait)
    source.save_project(opened)
    given.describe(result)
    return result


def search(
    data: Any,
    y: Any = None,
    *,
    label: str | None = None,
    positive: object = None,
    drop: Names | None = None,
    numeric: Names | None = None,
    categorical: Names | None = None,
    group: Any = None,
    date: Any = None,
    gap: float | None = None,
    settings: Mapping[str, object] | None = None,
    learner: Any = None,
    seed: int | None = None,
    budget: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    reading: ReadOptions | None = None,
    with_data: Data | None = None,
    save: str | PathLike[str] | None = None,
    without_data: bool = False,
) -> "SearchOutcome":
    """Try every method for about `budget` seconds (60), and test the winner on rows that had no part in its choice.

    The other arguments are those of `compare`.
    """
    from rarity_core.api.own_objects import own_parts  # these load scikit-learn
    from rarity_core.comparison.public_result import SearchOutcome

    given = training_data(data, y, label, group, date)
    own, _ = own_parts(learner, None, None, given.columns)
    source = Input(given.data, given.label, positive, reading, with_data, save, without_data)
    options = ComparisonOptions(
        drop=drop,
        numeric=numeric,
        categorical=categorical,
        group=given.group,
        date=given.date,
        gap=gap,
        settings=settings,
        learner=None if own.learner else learner,
        seed=seed,
    )
    source.check_outputs()
    with closing(workers_for(scheduler, jobs)) as workers:
        opened = _open(source, own)
        options.apply(opened, is_search=True)
        if budget is not None:
            opened.set("search.budget", budget)
        found = opened.comparisons.searched(opened.project, workers, _follow if progress else lambda job: job.wait())
    source.save_project(opened)
    result = SearchOutcome(found)
    given.describe(result)
    return result
