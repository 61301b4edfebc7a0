"""What screening every method answers on pure noise, beside trusting the best score of the screening itself."""

from contextlib import closing
from dataclasses import replace

import numpy as np

from rarity_core.comparison.protocol import Plan
from rarity_core.comparison.screening.result import auc_difference
from rarity_core.comparison.screening.search import Search
from rarity_core.data.dataset import Dataset
from rarity_core.lessons.made_up import features_of
from rarity_core.methods.catalogue import METHODS
from rarity_core.methods.choice import choices_of
from rarity_core.parallel.pool import Workers

SEEDS = 20
BUDGET = 15


def _noise(seed: int, is_grouped: bool) -> Dataset:
    rng = np.random.default_rng(seed)
    if is_grouped:  # 90 patients, 15 of them positive, with 15 nearly equal rows each
        patient = np.arange(90).repeat(15)
        x = rng.normal(size=(90, 6))[patient] + 0.05 * rng.normal(size=(len(patient), 6))
        return replace(features_of(x, patient < 15), groups=patient)
    rare = (40, 120)[seed % 2]  # for the nested design, and for the one that holds rows out
    return features_of(rng.normal(size=(600, 6)), np.arange(600) < rare)


def _screen(workers: Workers, is_grouped: bool) -> None:
    honest = 0
    flattered = 0
    for seed in range(SEEDS):
        screening = Search(_noise(seed, is_grouped), Plan(seed=seed), choices_of(METHODS), BUDGET, workers)
        screening.wait()
        found = screening.result
        assert found and found.confirmation
        honest += found.verdict.code == "no_clear_gain"
        flattered += any(auc_difference(result, None).low > 0 for result in found.comparison.rivals)
        print(seed, f"{len(found.comparison.rivals)} methods reached:", found.verdict.headline, flush=True)
    print(
        f"{'Grouped' if is_grouped else 'Independent'} rows. Nothing helps: {honest} of {SEEDS}. "
        f"Some method seemed to beat guessing in the screening: {flattered}."
    )


def main() -> None:
    with closing(Workers()) as workers:
        for is_grouped in (False, True):
            _screen(workers, is_grouped)
