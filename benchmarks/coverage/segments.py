"""How often separate thresholds are said to beat one, and how near their expected sensitivity comes to the true one.

Run it with `python -m benchmarks.coverage.segments`.
"""

import sys
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

import rarity_core as rl

ROWS, SEGMENTS, SHIFT = 1_500, 5, 1.3
BUDGET: dict[str, Any] = {"optimize": "sensitivity", "at_most": {"flagged": 150}}
NOISE, REAL = np.full(SEGMENTS, 0.1), np.geomspace(0.04, 0.3, SEGMENTS)
DESIGNS = {
    "Noise, with a budget": (NOISE, BUDGET),
    "Noise, with a floor on recall": (NOISE, {"optimize": "flagged", "at_least": {"sensitivity": 0.8}}),
    "Noise, with each case listed twice as a group": (NOISE, BUDGET | {"group": "case"}),
    "Prevalences from 4% to 30%, with a budget": (REAL, BUDGET),
}


def study(prevalences: np.ndarray, keywords: dict[str, Any], seed: int) -> tuple[bool, float, float, rl.Estimate]:
    """Whether a gain is claimed, and the true, the observed and the expected sensitivity."""
    rng = np.random.default_rng(seed)
    segments = np.arange(ROWS) % SEGMENTS
    ill = rng.random(ROWS) < prevalences[segments]
    frame = pd.DataFrame({"ill": ill, "score": rng.normal(size=ROWS) + SHIFT * ill, "site": segments})
    if "group" in keywords:
        frame = pd.concat([frame.assign(case=np.arange(ROWS))] * 2, ignore_index=True)
    score = rl.evaluate(frame, label="ill", scores="score", segment="site", as_is="all", **keywords).scores[0]
    assert score.expected and score.segment_choice and score.segment_choice.held_out
    thresholds = np.array([np.inf if each.threshold is None else each.threshold for each in score.segments])
    truth = float(np.average(ndtr(SHIFT - thresholds), weights=prevalences))
    is_claimed = score.segment_choice.held_out.finding == "better"
    return is_claimed, truth, score.metrics["sensitivity"].value, score.expected["sensitivity"]


def main(studies: int = 100) -> None:
    print("| Segments | Gain claimed | True sensitivity | Observed | Expected | Coverage |\n|---|---|---|---|---|---|")
    for name, design in DESIGNS.items():
        found = [study(*design, seed) for seed in range(studies)]
        lines = [(claim, true, seen, new.value, new.low <= true <= new.high) for claim, true, seen, new in found]
        claimed, truth, observed, expected, covered = np.mean(lines, axis=0)
        print(f"| {name} | {claimed:.0%} | {truth:.3f} | {observed:.3f} | {expected:.3f} | {covered:.0%} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
