"""The default comparison on the yeast sample, beside the same pipelines in scikit-learn's cross_validate."""

import time
from contextlib import closing

import numpy as np
from sklearn.model_selection import cross_validate

from rarity_core.comparison.folds import protocol_of
from rarity_core.comparison.protocol import Plan
from rarity_core.comparison.run import Run
from rarity_core.data.dataset import FeatureRoles, dataset_of
from rarity_core.data.samples import sample
from rarity_core.methods.catalogue import default_keys
from rarity_core.methods.choice import choices_of
from rarity_core.parallel.pool import Workers


def main() -> None:
    data = dataset_of(sample("yeast_me2").table(), FeatureRoles("site", "ME2"))
    protocol = protocol_of(data, Plan())
    choices = choices_of(default_keys(data))
    folds = [(np.setdiff1d(np.arange(len(data.y)), test), test) for test in protocol.tests]
    times = []
    for _ in range(3):
        start = time.perf_counter()
        with closing(Workers(2)) as workers:
            run = Run(protocol, choices, workers)
            while not run.comparison().method_results:
                run.job.wait(0.01)
            first = time.perf_counter()
            run.job.wait()
        end = time.perf_counter()
        for method_result in run.comparison().method_results:
            pipeline = method_result.choice.pipeline(protocol.context())
            peer = cross_validate(pipeline, data.x, data.y, cv=folds, scoring="roc_auc")["test_score"]
            assert np.allclose(peer, method_result.per_fold("auc"))
        times.append((first - start, end - start, time.perf_counter() - end))
    print("first result {:.1f} s, all {:.1f} s; cross_validate {:.1f} s".format(*np.median(times, axis=0)))
