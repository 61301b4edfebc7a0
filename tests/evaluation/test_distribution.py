"""The histograms, against placing every row."""

import numpy as np
import pandas as pd
import pytest

from rarity_core.data.reading import from_frame
from rarity_core.data.scores import Roles
from rarity_core.evaluation.analysis import analyse


@pytest.mark.parametrize("seed", range(12))
def test_each_bar_holds_the_rows_that_lie_between_its_edges(seed):
    rng = np.random.default_rng(seed)
    normal = rng.normal(size=rng.integers(100, 2_000))
    scores = (np.exp(5 * normal), 1 / (1 + np.exp(6 * normal)), np.round(200 * normal))[seed % 3]
    if seed >= 6:
        scores[:2] = np.inf, -np.inf
    labels = rng.random(len(scores)) < 0.2
    table = from_frame(pd.DataFrame({"y": labels.astype(int), "s": scores}))
    bars = analyse(table, Roles("y", ("s",), lower=("s",) * (seed % 2))).rankings[0].distribution

    rising = np.argsort(bars.left)
    places = np.digitize(bars.axis.position(scores), bars.left[rising][1:])
    assert bars.positives[rising].tolist() == np.bincount(places, labels, len(rising)).tolist()
    assert bars.negatives[rising].tolist() == np.bincount(places, ~labels, len(rising)).tolist()
