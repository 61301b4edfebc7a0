"""Screening 20,000 simulated markers on 500 patients, from a CSV file. The peer gives no intervals and asks nothing."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, mannwhitneyu

import rarity_core as rl
from benchmarks.common import show, timed


def with_scipy(path: Path) -> object:
    frame = pd.read_csv(path)
    is_ill = frame.pop("ill") == 1
    return false_discovery_control(mannwhitneyu(frame[is_ill], frame[~is_ill]).pvalue)


def main() -> None:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(500, 20_000)).round(3)).add_prefix("g")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "wide.csv")
        frame.assign(ill=(rng.random(500) < 0.3).astype(int)).to_csv(path, index=False)
        ours, _ = timed(lambda: rl.screen_markers(path, label="ill").table(), repeats=1)
        theirs, _ = timed(lambda: with_scipy(path), repeats=1)
    show("20,000 markers, 500 patients", ours, "pandas and SciPy's mannwhitneyu", theirs)
