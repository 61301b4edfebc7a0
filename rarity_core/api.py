"""The functions that `rarity_core` offers to notebooks and scripts. See docs/api.md."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rarity_core.comparison.workers import workers_for
from rarity_core.data import limits
from rarity_core.data.dataset import FeatureRoles, dataset_of
from rarity_core.data.reading import from_frame, read_table
from rarity_core.data.samples import sample
from rarity_core.data.scores import Roles
from rarity_core.data.table import ReadOptions, Table
from rarity_core.evaluation.analysis import analyse
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.metric import Conditions
from rarity_core.evaluation.rules import Rule
from rarity_core.inference.intervals import Intervals
from rarity_core.inference.results import Evaluation, Pick, Request, evaluate_analysis
from rarity_core.messages import InputError, listed, quoted

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from rarity_core.comparison.verdict import ComparisonResult

Data = pd.DataFrame | str | PathLike[str]


def _content_of(path: Path) -> bytes:
    """A file that is too large is refused before it is read."""
    if path.is_file():
        limits.check_bytes(path.stat().st_size)
        return path.read_bytes()
    with path.open("rb") as stream:  # a pipe has no size, so read only enough to see that it is too large
        return stream.read(limits.MAX_BYTES + 1)


def table_of(data: Data, reading: ReadOptions | None = None) -> Table:
    options = reading or ReadOptions()
    if isinstance(data, pd.DataFrame):
        return from_frame(data, options=options)
    path = Path(data)
    try:
        content = _content_of(path)
    except OSError as error:
        raise InputError(f"Cannot open {quoted(path, 200)}: {error.strerror}. Check the path.") from None
    return read_table(content, path.name, options)


def _names(names: str | Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(map(str, names))


def load_sample(key: str) -> pd.DataFrame:
    """One of the data sets that ship with the product, such as "heart_scored"."""
    return sample(key).table().frame.reset_index(drop=True)


def evaluate(
    data: Data,
    *,
    label: str,
    scores: str | Iterable[str],
    positive: object = None,
    lower: str | Iterable[str] = (),
    count: str | None = None,
    threshold: float | Sequence[float | None] | None = None,
    optimize: str | None = None,
    at_least: Mapping[str, float] | None = None,
    at_most: Mapping[str, float] | None = None,
    prevalence: float | None = None,
    cost_fp: float = 1.0,
    cost_fn: float = 1.0,
    f_lambda: float = 0.5,
    max_fpr: float | None = None,
    interval: str = "wilson",
    level: float = 0.95,
    seed: int = 0,
    stability: bool = False,
    reading: ReadOptions | None = None,
) -> Evaluation:
    """Evaluate columns of scores at a threshold: the one given, or the best for `optimize` (Youden's J by default).

    `data` is a DataFrame or a file's path. The other arguments mean what the flags of `rarity evaluate` mean.
    """
    if threshold is not None and (optimize or at_least or at_most):
        raise InputError("Give a threshold or a rule to find one, not both.", "--threshold T, or --optimize METRIC")
    constraints = tuple(
        Constraint(key, is_floor, float(value))
        for is_floor, given in ((True, at_least), (False, at_most))
        for key, value in (given or {}).items()
    )
    roles = Roles(str(label), _names(scores), None if positive is None else str(positive), _names(lower), count)
    conditions, intervals = Conditions(f_lambda, cost_fp, cost_fn, prevalence), Intervals(interval, level, seed)
    picks: list[Pick] = [Rule(optimize or "youden", constraints)]
    if threshold is not None:
        picks = [None if each is None else float(each) for each in np.atleast_1d(np.array(threshold, dtype=object))]
    wanted = len(set(roles.scores))
    if len(picks) not in (1, wanted):
        raise InputError(f"Give one threshold, or one for each of the {wanted} scores.", "--threshold T")
    request = Request(tuple(picks * wanted)[:wanted], conditions, intervals, max_fpr, stability)
    return evaluate_analysis(analyse(table_of(data, reading), roles), request)


def html_report(result: Evaluation, comparison: "ComparisonResult | None" = None, *, prespecified: bool = False) -> str:
    """A self-contained HTML page. `prespecified` says that the threshold was fixed before these data were seen."""
    from rarity_core.report.contents import Report
    from rarity_core.report.page import render

    return render(Report(result, comparison._comparison if comparison else None, prespecified))


def compare(
    data: Data,
    *,
    label: str,
    positive: object = None,
    drop: str | Iterable[str] = (),
    numeric: str | Iterable[str] = (),
    categorical: str | Iterable[str] = (),
    group: str | None = None,
    methods: str | Iterable[str] = (),
    settings: Mapping[str, object] | None = None,
    derive: str | Iterable[str] = (),
    rises: str | Iterable[str] = (),
    falls: str | Iterable[str] = (),
    learner: str = "logistic",
    folds: int = 5,
    repeats: int = 1,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    reading: ReadOptions | None = None,
) -> "ComparisonResult":
    """Compare remedies for a rare class with the untreated model. The arguments are the flags of `rarity compare`."""
    from rarity_core.comparison.plan import Plan, protocol_of  # these load scikit-learn
    from rarity_core.comparison.run import Run
    from rarity_core.comparison.verdict import ComparisonResult
    from rarity_core.methods.catalogue import default_keys
    from rarity_core.methods.choice import choices_of
    from rarity_core.methods.knowledge import knowledge_of

    named = None if positive is None else str(positive)
    roles = FeatureRoles(str(label), named, _names(drop), _names(numeric), _names(categorical), group)
    with closing(workers_for(scheduler, jobs)) as workers:
        protocol = protocol_of(dataset_of(table_of(data, reading), roles), Plan(learner, folds, repeats, seed))
        knowledge = knowledge_of(protocol.dataset, _names(derive), _names(rises), _names(falls))
        choices = choices_of(_names(methods) or default_keys(protocol.dataset), settings, knowledge)
        run = Run(protocol, choices, workers)
        run.job.wait()
    return ComparisonResult(run.comparison())


def plot(result: "Evaluation | ComparisonResult", kind: str = "roc") -> "go.Figure":
    """A Plotly figure of a result."""
    is_evaluation = isinstance(result, Evaluation)
    figures = import_module(f"rarity_core.figures.{'curves' if is_evaluation else 'comparison'}").FIGURES  # slow
    if kind not in figures:
        raise InputError(f"There is no figure {quoted(kind)}. The figures are {listed(figures, 20)}.")
    return figures[kind](result if isinstance(result, Evaluation) else result._comparison)
