"""The time that is expected of one fit before a run, over the processor time that the fit then takes."""

import time

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from rarity_core.comparison.fitting import fit_fold
from rarity_core.comparison.folds import protocol_of
from rarity_core.comparison.protocol import Plan
from rarity_core.comparison.run import seconds_a_fit
from rarity_core.data.dataset import FeatureRoles, dataset_of
from rarity_core.data.reading import from_frame
from rarity_core.methods.choice import choices_of

# Rows and columns. Each learner gets sizes at which its fits take seconds.
SHAPES = {
    "logistic": ((600_000, 10), (100_000, 60)),
    "naive_bayes": ((600_000, 10), (100_000, 60)),
    "tree": ((100_000, 10), (20_000, 60)),
    "boosted_trees": ((200_000, 10), (30_000, 60)),
    "forest": ((10_000, 10), (4_000, 60)),
    "svm": ((15_000, 10), (8_000, 60)),
    "knn": ((40_000, 10), (40_000, 60)),
    "mlp": ((30_000, 10), (20_000, 60)),
}


def ratios(learner: str, rows: int, columns: int) -> list[float]:
    """For the untreated model, and after SMOTE."""
    rng = np.random.default_rng(0)
    y = 1 * (rng.random(rows) < 0.05)
    x = rng.normal(size=(rows, columns))
    x[y == 1, :3] += 0.9
    data = dataset_of(from_frame(pd.DataFrame(x).add_prefix("x").assign(y=y)), FeatureRoles("y"))
    protocol = protocol_of(data, Plan(learner, repeats=1))
    found = []
    for choice in choices_of(["smote"]):
        start = time.process_time()
        fit_fold(choice.pipeline(protocol.context()), data.x, data.target, protocol.tests[0])
        found.append(seconds_a_fit(protocol, choice) / (time.process_time() - start))
    return found


def main() -> None:
    with threadpool_limits(1):
        for learner, shapes in SHAPES.items():
            found = [ratio for shape in shapes for ratio in ratios(learner, *shape)]
            print(f"| {learner} | {', '.join(f'{ratio:.2f}' for ratio in found)} |", flush=True)
