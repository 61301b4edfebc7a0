"""How often a panel's interval covers its AUC in new cases. Run it with `python -m benchmarks.coverage.markers`."""

import sys

import numpy as np
import pandas as pd
from scipy.special import ndtr

import rarity_core as rl

ROWS, MARKERS, REAL, PICK = 80, 200, 3, 3


def study(shift: float, seed: int) -> tuple[rl.Estimate, float]:
    """The estimate, and the true AUC of the fitted panel among normal markers."""
    ill = np.arange(ROWS) % 2
    shifts = np.where(np.arange(MARKERS) < REAL, shift, 0.0)
    values = np.random.default_rng(seed).normal(size=(ROWS, MARKERS)) + np.outer(ill, shifts)
    found = rl.screen_markers(pd.DataFrame(values).add_prefix("m").assign(ill=ill), label="ill", pick=PICK, as_is="all")
    assert found.panel
    assert found.evaluation
    weights = np.array([term.coefficient.value for term in found.evaluation.models[0].terms])
    gap = weights @ shifts[[int(name[1:]) for name in found.panel.markers]]
    return found.panel.auc, float(ndtr(gap / np.sqrt(2 * weights @ weights)))


def main(studies: int = 400) -> None:
    print("| Shift of the real markers | True AUC | Estimate | Coverage |\n|---|---|---|---|")
    for shift in (0, 0.7, 1.2):
        found = [study(shift, seed) for seed in range(studies)]
        truth, value, covered = np.mean([(true, auc.value, auc.low <= true <= auc.high) for auc, true in found], axis=0)
        print(f"| {shift} | {truth:.3f} | {value:.3f} | {covered:.1%} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
