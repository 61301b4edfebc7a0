"""The default comparison of 1,409 positives in 3,692,555 rows of ten features, beside imbalanced-learn.

Both sides fit the same five folds in two processes with one thread each.
"""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import psutil
from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import TunedThresholdClassifierCV, cross_val_score
from sklearn.preprocessing import StandardScaler

from benchmarks.common import MEDICARE
from rarity_core.comparison.folds import protocol_of
from rarity_core.comparison.protocol import Plan, Protocol
from rarity_core.comparison.run import Run
from rarity_core.data.dataset import Dataset, FeatureRoles, dataset_of
from rarity_core.data.reading import from_frame
from rarity_core.methods.catalogue import default_keys
from rarity_core.methods.choice import choices_of
from rarity_core.parallel.pool import Workers

Aucs = dict[str, Any]


def _dataset() -> Dataset:
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat([1, 0], MEDICARE))
    x = rng.normal(size=(len(y), 10))
    x[y == 1, :4] += 2
    return dataset_of(from_frame(pd.DataFrame(x).add_prefix("x").assign(y=y)), FeatureRoles("y"))


def _ours(protocol: Protocol) -> Aucs:
    with closing(Workers(2)) as workers:
        run = Run(protocol, choices_of(default_keys(protocol.dataset)), workers)
        forecasts = []
        while not run.job.wait(20):
            forecasts.append((time.perf_counter(), run.job.progress[1]))
        for moment, words in forecasts:
            print(f"{time.perf_counter() - moment:.0f} s before the end it said: {words}")
        return {result.key: result.per_fold("auc") for result in run.comparison().method_results}


def _theirs(protocol: Protocol) -> Aucs:
    data = protocol.dataset
    learner = LogisticRegression(max_iter=1000)
    last_steps = {
        "none": [learner],
        "threshold_moving": [TunedThresholdClassifierCV(learner, random_state=0)],
        "class_weight": [LogisticRegression(max_iter=1000, class_weight="balanced")],
        "random_under": [RandomUnderSampler(random_state=0), learner],
        "smote": [SMOTE(random_state=0), learner],
        "borderline1": [BorderlineSMOTE(random_state=0), learner],
        "adasyn": [ADASYN(random_state=0), learner],
    }
    folds = [(np.delete(np.arange(len(data.y)), test), test) for test in protocol.tests]
    aucs = {}
    for key, steps in last_steps.items():
        pipeline = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), *steps)
        aucs[key] = cross_val_score(pipeline, data.x, data.y, cv=folds, scoring="roc_auc", n_jobs=2)
    return aucs


def _measured(work: Callable[[], Aucs]) -> tuple[Aucs, str]:
    """With its time, and the peak memory of this process and its children together."""
    sizes = [0]
    has_ended = threading.Event()

    def watch() -> None:
        own = psutil.Process()
        while not has_ended.wait(0.2):
            with suppress(psutil.Error):
                sizes.append(sum(each.memory_info().rss for each in (own, *own.children(recursive=True))))

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    aucs = work()
    has_ended.set()
    return aucs, f"{time.perf_counter() - start:.0f} s | {max(sizes) / 1e9:.1f} GB"


def main() -> None:
    protocol = protocol_of(_dataset(), Plan())
    ours, own_cells = _measured(partial(_ours, protocol))
    theirs, peer_cells = _measured(partial(_theirs, protocol))
    assert ours.keys() == theirs.keys()
    for key in ours:
        assert np.allclose(ours[key], theirs[key], rtol=0, atol=1e-6), key
    print(f"| {own_cells} | {peer_cells} |")
