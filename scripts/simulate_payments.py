"""Write the sample of simulated payments. No row of it is real.

A new kind of fraud grows over the quarter. The champion model does not know it, so its recall drifts down. The
challenger knows it, and is also better at large amounts.

Run from the project's root: python scripts/simulate_payments.py
"""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit

FILE = Path(__file__).parents[1] / "sample_data" / "payments.csv"
ROWS = 9_000
FRAUD_RATE = 0.03
DAYS = pd.date_range("2025-01-06", periods=13 * 7)  # whole weeks, from a Monday
BUSY_BY_WEEKDAY = np.array([0.9, 0.9, 0.9, 1.0, 1.4, 1.5, 0.7])
SEPARATION = 2.4  # of the frauds from the other payments, in standard deviations


def _risk(signal: NDArray[np.float64]) -> NDArray[np.float64]:
    """The probability of fraud, for a model that expects every fraud to stand out by SEPARATION."""
    return expit(logit(FRAUD_RATE) + SEPARATION * (signal - SEPARATION / 2)).round(5)


def payments(seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    busy = BUSY_BY_WEEKDAY[DAYS.day_of_week]
    day = np.sort(rng.choice(len(DAYS), ROWS, p=busy / busy.sum()))
    is_fraud = rng.random(ROWS) < FRAUD_RATE
    is_new_kind = is_fraud & (rng.random(ROWS) < 0.7 * day / len(DAYS))
    size = rng.normal(size=ROWS)
    amount = np.exp(np.where(is_fraud, 4.6 + 1.2 * size, 3.7 + size)).round(2)
    is_online = rng.random(ROWS) < np.where(is_fraud, 0.7, 0.4)

    shared_noise = 0.8 * rng.normal(size=ROWS)
    champion = is_fraud * SEPARATION - 1.8 * is_new_kind + shared_noise + 0.6 * rng.normal(size=ROWS)
    challenger = is_fraud * (SEPARATION + 0.3 * size) + shared_noise + 0.6 * rng.normal(size=ROWS)
    return pd.DataFrame(
        {
            "payment_id": np.arange(1, ROWS + 1),
            "date": DAYS[day].strftime("%Y-%m-%d"),
            "channel": np.where(is_online, "online", "shop"),
            "amount": amount,
            "champion_score": _risk(champion),
            "challenger_score": _risk(challenger),
            "is_fraud": is_fraud.astype(int),
        }
    )


if __name__ == "__main__":
    payments().to_csv(FILE, index=False, lineterminator="\n")
