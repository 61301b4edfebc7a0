"""Write the sample of a simulated cohort. No patient in it is real.

Patients join over ten years and the study ends after twelve, so their follow-up differs. The blood marker tells of an
early relapse and fades; the gene score tells of late relapses too. Some patients die without a relapse.

Run from the project's root: python scripts/simulate_cohort.py
"""

from pathlib import Path

import numpy as np
import pandas as pd

FILE = Path(__file__).parents[1] / "sample_data" / "cohort.csv"
PATIENTS = 600
EARLY_YEARS = 3  # the blood marker acts for this long


def cohort(seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    blood, genes, age = rng.normal(size=(3, PATIENTS))
    early = rng.exponential(1 / (0.035 * np.exp(1.4 * blood + 0.9 * genes)))
    late = EARLY_YEARS + rng.exponential(1 / (0.06 * np.exp(1.1 * genes)))
    times = {
        "relapse": np.where(early <= EARLY_YEARS, early, late),
        "died without relapse": rng.exponential(1 / (0.015 * np.exp(0.7 * age))),
        "censored": np.minimum(rng.uniform(2, 12, PATIENTS), rng.exponential(30, PATIENTS)),
    }
    ends = pd.DataFrame(times)
    return pd.DataFrame(
        {
            "patient": np.arange(1, PATIENTS + 1),
            "age": (62 + 9 * age).round().astype(int),
            "sex": rng.choice(["female", "male"], PATIENTS),
            "blood_marker": np.exp(2 + 0.6 * blood).round(1),
            "gene_score": (50 + 12 * genes).round().astype(int),
            "years": np.ceil(100 * ends.min(axis=1)) / 100,
            "outcome": ends.idxmin(axis=1),
        }
    )


if __name__ == "__main__":
    cohort().to_csv(FILE, index=False, lineterminator="\n")
