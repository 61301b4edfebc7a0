"""Write the sample of ordered stages. No patient in it is real.

The liver's stiffness rises with the stage of fibrosis, and neighbouring stages overlap.

Run from the project's root: python scripts/simulate_fibrosis.py
"""

from pathlib import Path

import numpy as np
import pandas as pd

FILE = Path(__file__).parents[1] / "sample_data" / "fibrosis.csv"
STAGES = {"none": (220, 5.2), "mild": (120, 8.4), "severe": (60, 15.0)}  # patients, and their median stiffness


def patients(seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    stages = rng.permutation([stage for stage, (size, _) in STAGES.items() for _ in range(size)])
    medians = np.array([STAGES[stage][1] for stage in stages])
    return pd.DataFrame(
        {
            "patient": np.arange(1, len(stages) + 1),
            "sex": rng.choice(["female", "male"], len(stages)),
            "stiffness": (medians * rng.lognormal(0, 0.32, len(stages))).round(1),
            "fibrosis": stages,
        }
    )


if __name__ == "__main__":
    patients().to_csv(FILE, index=False, lineterminator="\n")
