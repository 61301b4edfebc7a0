"""Simulated scores, and timing."""

import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np
import pandas as pd

Result = TypeVar("Result")

# Positives and negatives, as in Table 2 of the survey.
SKULLS = (29, 329)
PUBCHEM = (62, 59_726)
MEDICARE = (1_409, 3_691_146)
TEN_MILLION = (10_000, 9_990_000)


def simulated(positives: int, negatives: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.repeat([1, 0], [positives, negatives]))
    scores = 1 / (1 + np.exp(7 - 1.5 * rng.normal(size=len(labels)) - 3.5 * labels))
    return pd.DataFrame({"label": labels, "score": scores})


def with_payments(frame: pd.DataFrame) -> pd.DataFrame:
    """With an amount and a date in each row."""
    rng = np.random.default_rng(1)
    days = np.datetime64("2025-01-06") + rng.integers(0, 91, len(frame))
    return frame.assign(amount=rng.lognormal(4, 1.3, len(frame)).round(2), date=days)


def timed(work: Callable[[], Result], repeats: int = 3) -> tuple[float, Result]:
    """The median seconds, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return float(np.median(times)), result


def show(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {work} | {ours:.3g} s | {peer} | {theirs:.3g} s | {theirs / ours:.3g} |", flush=True)
