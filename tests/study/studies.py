"""Simulated studies for the tests in this folder."""

import numpy as np
import pandas as pd

import rarity_core as rl


def patients(rows=240, seed=0):
    """Two markers with ties, a positive one for a log, a category, and a centre."""
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < 0.35).astype(int)
    return pd.DataFrame(
        {
            "y": y,
            "a": (rng.normal(size=rows) + 1.1 * y).round(1),
            "b": np.exp(rng.normal(size=rows) + 0.7 * y).round(2) + 0.01,
            "sex": np.where(rng.random(rows) < 0.4 + 0.2 * y, "male", "female"),
            "centre": rng.choice(["north", "south", "west"], rows),
        }
    )


def lesions(groups=50, seed=0):
    """One to five rows for each patient, who share a tendency to be positive and a level of each score."""
    rng = np.random.default_rng(seed)
    patient = np.repeat(np.arange(groups), rng.integers(1, 6, groups))
    y = (rng.random(len(patient)) < rng.beta(1, 1.5, groups)[patient]).astype(int)
    shared = rng.normal(size=groups)[patient]
    a, b = ((shared + rng.normal(size=len(y)) + gap * y).round(1) for gap in (1.5, 0.8))
    return pd.DataFrame({"patient": patient, "y": y, "a": a, "b": b})


def payments(rows=1500, seed=0, days=45):
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < 0.08).astype(int)
    a, b = ((1 / (1 + np.exp(3 - rng.normal(size=rows) - gap * y))).round(3) for gap in (2.2, 1.4))
    day = np.datetime64("2025-01-30") + rng.integers(0, days, rows)
    amount = rng.lognormal(4, 1.2, rows).round(2)
    return pd.DataFrame({"y": y, "a": a, "b": b, "amount": amount, "day": day.astype(str)})


def evaluated(frame, scores="a", **options):
    return rl.evaluate(frame, label="y", scores=scores, **options)


def cells(frame, flagged, values=1):
    """The sum of `values` in each cell, by plain pandas."""
    y = frame.y == 1
    masks = {"tp": flagged & y, "fp": flagged & ~y, "fn": ~flagged & y, "tn": ~flagged & ~y}
    return {cell: (mask * values).sum() for cell, mask in masks.items()}


def bounds(estimate):
    return [estimate.low, estimate.high]


def codes(result):
    return {note.code for note in result.notes}
