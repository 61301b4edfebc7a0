"""Every public estimator, fitted and pickled, with the answers that it gave.

To record a release, run this file with that release's `rarity_core` on the path, and name the file to write.
"""

import gzip
import inspect
import pickle
import sys
from pathlib import Path

import numpy as np
import sklearn
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

Y = (np.arange(80) % 4 == 0).astype(int)
X = np.sin(np.arange(240) ** 2).reshape(80, 3) + 0.9 * Y[:, None]
BASKETS = [{1, 2, 4, 5}, {1, 3}, {1, 2, 3, 5}, {2, 3}, {1, 2, 4, 5}]
SMALL_BUDGETS = {"rounds": 3, "members": 2, "generations": 2, "population": 6, "steps": 30, "epochs": 5}


def answer(thing):
    """What an estimator, a sampler, a selector, a pool or a miner's result makes of the rows."""
    for name in ("predict_proba", "decision_function", "transform"):
        if hasattr(thing, name):
            return getattr(thing, name)(X)
    if hasattr(thing, "fit_resample"):
        return thing.fit_resample(X, Y)[0]
    if hasattr(thing, "chances_wrong"):
        return thing.chances_wrong()
    return np.array(sorted(thing.supports.values()))


def fitted(kind):
    name = kind.__name__
    parameters = inspect.signature(kind).parameters
    if "transactions" in parameters:
        ceiling = {"max_support": 0.61} if "max_support" in parameters else {}
        floor = {"min_count": 1} if "min_count" in parameters else {}
        return kind(BASKETS, **ceiling, **floor)
    if name == "DiscoveryPool":
        pool = kind(X, random_state=0)
        pool.teach(0, "rare")
        return pool
    if name == "DerivedFeatures":
        return kind(("c0 * c1",)).fit(X)
    if name == "Monotone":
        return kind(DecisionTreeClassifier(random_state=0), (1,)).fit(X, Y)
    settings = {key: value for key, value in {**SMALL_BUDGETS, "random_state": 0}.items() if key in parameters}
    if "estimator" in parameters and parameters["estimator"].default is inspect.Parameter.empty:
        settings["estimator"] = LogisticRegression()
    estimator = kind(**settings)
    if hasattr(estimator, "fit_resample"):
        estimator.fit_resample(X, Y)
        return estimator
    return estimator.fit(X, Y)


def record(path):
    from rarity_core import estimators

    things = {name: fitted(getattr(estimators, name)) for name in estimators.__all__}
    stored = {
        "scikit-learn": sklearn.__version__,
        "pickles": {name: pickle.dumps(thing) for name, thing in things.items()},
        "answers": {name: answer(thing).tolist() for name, thing in things.items()},
    }
    path.write_bytes(gzip.compress(pickle.dumps(stored), mtime=0))


if __name__ == "__main__":
    record(Path(sys.argv[1]))
