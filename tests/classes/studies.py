"""Small simulated studies of several classes."""

import numpy as np
import pandas as pd
from scipy.special import softmax

ANIMALS = ["cat", "dog", "emu", "fox"]
COLUMNS = [f"p_{name}" for name in ANIMALS]
STAGES = ["none", "mild", "severe"]


def animals(rows=200, seed=0, decimals=9):
    rng = np.random.default_rng(seed)
    shares = np.array([0.55, 0.2, 0.15, 0.1])
    codes = rng.choice(4, rows, p=shares)
    risks = softmax(1.3 * (rng.normal(size=(rows, 4)) + 1.3 * np.eye(4)[codes]) + np.log(shares), axis=1)
    return pd.DataFrame(risks.round(decimals), columns=COLUMNS).assign(kind=np.array(ANIMALS)[codes])


def staged(rows=60, seed=0, stages=STAGES, decimals=1):
    rng = np.random.default_rng(seed)
    codes = np.append(np.arange(len(stages)), rng.choice(len(stages), rows - len(stages)))
    return pd.DataFrame({"stage": np.array(stages)[codes], "x": (codes + rng.normal(size=rows)).round(decimals)})
