"""The experiments of lessons 8 to 10, which need scikit-learn. They run on the product's own code.

`python -m scripts.save_lessons` saves their results in fitted.json, so that a student never waits for a fit.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.comparison.folds import protocol_of
from rarity_core.comparison.inspection.resampled import Resampled, resample_call
from rarity_core.comparison.method_result import MethodResult
from rarity_core.comparison.protocol import Plan
from rarity_core.comparison.run import Run
from rarity_core.data.dataset import Dataset
from rarity_core.data.scores import Scores
from rarity_core.evaluation.risks import reliability
from rarity_core.evaluation.sweep import Floats, Sweep, sweep_of
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.tests.delong import auc_estimate
from rarity_core.lessons.made_up import features_of
from rarity_core.lessons.prose import values_of
from rarity_core.methods.choice import choices_of
from rarity_core.parallel.pool import InProcess

Result = dict[str, Any]

_RARE = 26
_COMMON = 130
_CATEGORICAL = {"smotenc": ("x2",), "smoten": ("x1", "x2")}
_BANDS = 8
_USUAL_THRESHOLD = 0.5


def _thousandths(points: Floats) -> list[int]:
    """Points of the unit square, as x, y, x, y and so on."""
    return np.rint(1000 * points).astype(int).ravel().tolist()


def _rows(seed: int) -> Floats:
    """The rare rows, which end in an outlier deep among the common ones, and then the common rows."""
    rng = np.random.default_rng(seed)
    offsets = rng.normal(0, 0.12, (_RARE - 1, 2))
    offsets = offsets[np.argsort(-offsets[:, 0])]  # the first rows are at the edge, where there is room to draw
    rare = np.vstack((offsets + np.array([0.68, 0.66]), [(0.2, 0.22)]))
    return np.vstack((rare, rng.normal(0.35, 0.16, (_COMMON, 2)))).clip(0.02, 0.98)


def rows(seed: int) -> Result:
    x = _rows(seed)
    return {"rare": _thousandths(x[:_RARE]), "common": _thousandths(x[_RARE:])}


def variant(key: str, seed: int) -> Result:
    """What a variant of SMOTE adds, and the numbers of the rows that it removes."""
    x = _rows(seed)
    categorical = _CATEGORICAL.get(key, ())
    banded = ((x * _BANDS).astype(int) + 0.5) / _BANDS
    x = np.where([name in categorical for name in ("x1", "x2")], banded, x)
    dataset = features_of(x, np.arange(len(x)) < _RARE, categorical)
    result = resample_call(protocol_of(dataset, Plan(seed=seed)), choices_of([key])[1])()
    assert isinstance(result, Resampled), result
    after = result.frame(dataset)[["x1", "x2"]].to_numpy(dtype=float)
    found = {"added": _thousandths(after[result.is_new]), "removed": np.asarray(result.removed).tolist()}
    return found | {"rows": _thousandths(x)} if categorical else found


def _compare(dataset: Dataset, keys: list[str], plan: Plan) -> FittedMethods:
    return Run(protocol_of(dataset, plan), choices_of(keys), InProcess()).comparison()


def _held_out(result: MethodResult) -> Sweep:
    return sweep_of(Scores("", result.held_out(), result.protocol.dataset.y == 1))


def _counts(sweep: Sweep, rows: Any) -> list[int]:
    """As fp, tp, fp, tp and so on."""
    return np.column_stack((sweep.fp[rows], sweep.tp[rows])).astype(int).ravel().tolist()


def _rounded(estimate: Estimate) -> list[float]:
    return [round(value, 4) for value in (estimate.value, estimate.low, estimate.high)]


def _model(result: MethodResult) -> Result:
    sweep = _held_out(result)
    groups = reliability(sweep)
    return {
        "curve": _counts(sweep, sweep.corners),
        "point": _counts(sweep, [sweep.row_at(_USUAL_THRESHOLD)]),
        "auc": round(result.estimate("auc").value, 4),
        "risk": round(result.estimate("mean_risk").value, 4),
        "calibration": _thousandths(groups[["predicted", "observed"]].to_numpy()),
    }


def remedies(learner: str, seed: int) -> Result:
    """The untreated model and each remedy, on 3,000 rows of which 120 are positive."""
    y = np.arange(3000) < 120
    x = np.random.default_rng(seed).normal(size=(len(y), 4)) + 0.85 * y[:, None]
    comparison = _compare(features_of(x, y), values_of("remedy", "method"), Plan(learner, seed=seed))
    untreated, *treated = comparison.fitted
    sweep = _held_out(untreated)
    thresholds = [sweep.row_at(threshold) for threshold in values_of("remedy", "threshold")]
    found = {"untreated": _model(untreated) | {"at_thresholds": _counts(sweep, thresholds)}}
    for result in treated:
        change = comparison.differences("auc")[result.key].estimate
        found[result.key] = _model(result) | {"auc_change": _rounded(change)}
    return found


def _on_noise(sampler: str, learner: str, seed: int, leak: bool) -> Result:
    y = np.arange(400) < 40
    x = np.random.default_rng(seed).normal(size=(len(y), 20))
    plan = Plan(learner, seed=seed)
    dataset = features_of(x, y)
    if leak:
        chosen = choices_of([sampler])[1]
        assert chosen.method.step
        step = chosen.method.step(protocol_of(dataset, plan).context(), chosen.settings)
        # Without its groups, which would keep each row in one fold with its copies and so prevent the leak.
        dataset = replace(features_of(*step.fit_resample(x, y)), groups=None, copies=0)
    sweep = _held_out(_compare(dataset, [] if leak else [sampler], plan).fitted[-1])
    return {"curve": _counts(sweep, sweep.corners), "auc": _rounded(auc_estimate(sweep, Intervals()))}


def leak(sampler: str, learner: str, seed: int) -> Result:
    """Held-out scores on features that are pure noise. The wrong way is wrong on purpose, and exists only here."""
    return {
        "wrong": _on_noise(sampler, learner, seed, leak=True),
        "right": _on_noise(sampler, learner, seed, leak=False),
    }


def experiments() -> dict[str, Callable[[], Result]]:
    """One for each setting of the lessons' controls, under a name such as "leak smote svm 1"."""
    settings: dict[Callable[..., Result], list[list[Any]]] = {
        rows: [values_of("smote", "seed")],
        variant: [values_of("smote", key) for key in ("variant", "seed")],
        remedies: [values_of("remedy", key) for key in ("learner", "seed")],
        leak: [values_of("leak", key) for key in ("sampler", "model", "seed")],
    }
    return {
        " ".join(map(str, (run.__name__, *chosen))): partial(run, *chosen)
        for run, values in settings.items()
        for chosen in product(*values)
    }
