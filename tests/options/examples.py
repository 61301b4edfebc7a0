"""The table that the options' examples fit. tests/laws/study.py has what some of them need beside it."""

import numpy as np
import pandas as pd

EVALUATING = {"label": "outcome", "scores": ["crp", "wbc"], "as_is": "all"}


def example_table(rows=160, seed=0):
    random = np.random.default_rng(seed)
    ill = random.random(rows) < 0.3
    risk = np.clip(0.3 + 0.3 * ill + random.normal(0, 0.15, rows), 0.01, 0.99).round(3)
    return pd.DataFrame(
        {
            "outcome": np.where(ill, "yes", "no"),
            "crp": (random.normal(10, 2, rows) + 3 * ill).round(2),
            "wbc": (random.normal(8, 2, rows) + ill).round(2),
            "risk": risk,
            "predicted": np.where(risk > 0.5, "yes", "no"),
            "grade": random.choice(["low", "medium", "high"], rows),
            "age": random.integers(20, 80, rows),
            "sex": random.choice(["f", "m"], rows),
            "site": random.choice(["north", "south"], rows),
            "patient": [f"p{row // 2}" for row in range(rows)],
            "fold": np.arange(rows) // 2 % 4,
            "id": [f"r{row}" for row in range(rows)],
            "n": random.integers(1, 4, rows),
            "weight": random.uniform(1, 3, rows).round(2),
            "amount": random.uniform(5, 200, rows).round(2),
            "day": (pd.Timestamp("2025-01-01") + pd.to_timedelta(np.arange(rows) // 5, "D")).strftime("%Y-%m-%d"),
            "months": np.where(ill, random.uniform(1, 28, rows), random.uniform(12, 90, rows)).round(),
        }
    )


def write_examples(folder):
    example_table().to_csv(folder / "study.csv", index=False)
