"""Write the sample of simulated orders from several countries. No row of it is real, and neither is any country.

The model does not know the country. Fraud is commoner in some, and ordinary orders look more suspect in others, so one
threshold spends its alerts in the wrong places. Two countries are too small for a threshold of their own.

Run from the project's root: python scripts/simulate_countries.py
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

FILE = Path(__file__).parents[1] / "sample_data" / "countries.csv"
COUNTRIES = pd.DataFrame(
    [
        ("Northland", 3_600, 0.015, 0.7, 1.9),
        ("Eastmark", 2_200, 0.060, -0.6, 2.1),
        ("Southvale", 1_800, 0.030, 0.0, 1.4),
        ("Westmoor", 1_200, 0.050, -0.3, 2.5),
        ("Midshire", 800, 0.040, 0.8, 1.7),
        ("Far Isle", 220, 0.030, 0.2, 1.8),
        ("Near Isle", 180, 0.035, 0.2, 1.8),
    ],
    columns=["name", "orders", "fraud_rate", "shift", "separation"],  # the last two are in standard deviations
)


def orders(seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    country = COUNTRIES.iloc[rng.permutation(np.repeat(COUNTRIES.index, COUNTRIES["orders"]))]
    is_fraud = rng.random(len(country)) < country["fraud_rate"].to_numpy()
    signal = country["shift"] + is_fraud * country["separation"] + rng.normal(size=len(country))
    return pd.DataFrame(
        {
            "country": country["name"].to_numpy(),
            "channel": rng.choice(["app", "web"], len(country)),
            "score": expit(1.5 * signal.to_numpy() - 5).round(4),
            "is_fraud": is_fraud.astype(int),
        }
    )


if __name__ == "__main__":
    orders().to_csv(FILE, index=False, lineterminator="\n")
