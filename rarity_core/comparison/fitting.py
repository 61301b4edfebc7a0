"""What a worker does for one method on one fold."""

import warnings
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from imblearn.pipeline import Pipeline
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from rarity_core.comparison.inspection.learned import Learned, learned_by
from rarity_core.evaluation.sweep import Floats, Rows
from rarity_core.messages import Note
from rarity_core.methods.catalogue.basic_samplers import FAILURES
from rarity_core.methods.pipeline import FitError, Matrix, Target, grouped_steps, layout_of, scores_of, stages
from rarity_core.parallel.pool import Failure

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class FoldFit:
    scores: Floats
    flagged: NDArray[np.bool_]  # the model's own decisions
    is_probability: bool
    trained_on: tuple[int, int]  # negatives and positives, after any resampling
    remarks: tuple[Note, ...]  # each text continues a sentence that starts with the method's name
    selection: Floats | None  # see `_selection`
    learned: Learned | None


def guarded(work: Callable[..., Result], *arguments: Any) -> Result | Failure:
    """Whatever goes wrong in one fit fails only that fit."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return work(*arguments)
    except FitError as error:
        return Failure(str(error))
    except Exception as error:
        for phrase, reason in FAILURES.items():
            if phrase in str(error):
                return Failure(reason)
        return Failure(f"The fit stopped with {type(error).__name__}: {str(error).strip()[:200]}")


def _selection(pipeline: Pipeline, features: int) -> Floats:
    """For each of the user's features, its rank and whether it was kept. A category's best column counts for it."""
    selector = pipeline["select"]
    owners = layout_of(pipeline).features
    best = np.full(features, -np.inf)
    kept = np.zeros(features)
    np.fmax.at(best, owners, selector.scores_)
    np.maximum.at(kept, owners, selector.get_support())
    return np.stack((rankdata(-best, "min"), kept))


def fit_fold(
    pipeline: Pipeline, x: Matrix, y: Target, test: Rows, groups: Rows | None = None, hidden: Rows | None = None
) -> FoldFit:
    """Train on all rows but `test` and `hidden`."""
    pipeline = clone(pipeline)
    apart = test if hidden is None else np.concatenate((test, hidden))
    if groups is not None:
        groups = np.delete(groups, apart)
    with warnings.catch_warnings(record=True, action="always") as caught:
        (last,) = deque(stages(pipeline, np.delete(x, apart, axis=0), np.delete(y, apart), groups), maxlen=1)
        if groups is not None and "model" in grouped_steps(pipeline):
            pipeline[-1].fit(last.x, last.y, groups=groups)
        else:
            pipeline[-1].fit(last.x, last.y)
    scores = scores_of(pipeline, x[test])
    if np.isnan(scores).any():
        raise FitError("The model gave no score to some rows, as happens when no feature varies in a training fold.")
    remarks: list[Note] = []
    for _, step in pipeline.steps:
        remarks.extend(getattr(step, "notes_", ()))
    if any(issubclass(warning.category, ConvergenceWarning) for warning in caught):
        remarks.append(Note("not_converged", "had not converged"))
    negatives, positives = np.bincount(last.y).tolist()
    flagged = pipeline.predict(x[test]) == 1
    rare = 1 if 2 * y.sum() <= len(y) else 0
    return FoldFit(
        scores=scores,
        flagged=flagged,
        is_probability=hasattr(pipeline, "predict_proba"),
        trained_on=(negatives, positives),
        remarks=tuple(dict.fromkeys(remarks)),
        selection=_selection(pipeline, x.shape[1]) if "select" in pipeline.named_steps else None,
        learned=learned_by(pipeline, x[test], is_rare=y[test] == rare, is_wrong=flagged != y[test], rare=rare),
    )
