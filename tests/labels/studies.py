"""Simulated tables with many labels."""

import numpy as np
import pandas as pd

NAMES = ("sport", "law", "art")
PAIRS = {name: f"p_{name}" for name in NAMES}
FLAGS = [word for label, score in PAIRS.items() for word in ("--label-score", f"{label}={score}")]


def news(rows=240, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.random((rows, 3)) < (0.4, 0.2, 0.1)
    scores = (1.5 * labels + rng.normal(size=(rows, 3))).round(3)
    return pd.DataFrame(1 * labels, columns=NAMES).join(pd.DataFrame(scores, columns=list(PAIRS.values())))
