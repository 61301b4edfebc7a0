"""A small simulated cohort, with tied times, tied scores and a competing event."""

import numpy as np
import pandas as pd

import rarity_core as rl

KEYWORDS = {
    "label": "status",
    "positive": "relapse",
    "censored": "well",
    "time": "months",
    "horizon": 24,
    "scores": "a",
}


def cohort_table(rows=120, seed=0):
    rng = np.random.default_rng(seed)
    a = rng.normal(size=rows).round(1)
    times = np.array([rng.uniform(1, 90, rows), rng.exponential(60 * np.exp(-a)), rng.exponential(200, rows)])
    return pd.DataFrame(
        {
            "months": np.ceil(times.min(axis=0)),
            "status": np.take(["well", "relapse", "died"], times.argmin(axis=0)),
            "a": a,
            "b": (a + rng.normal(size=rows)).round(1),
            "w": rng.uniform(1, 3, rows),
            "site": np.resize(["north", "south"], rows),
        }
    )


def evaluated(frame, **keywords):
    return rl.evaluate(frame, **{key: value for key, value in (KEYWORDS | keywords).items() if value is not None})
