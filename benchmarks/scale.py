"""Time and peak memory of `rarity evaluate --json` on a CSV file, beside a script of pandas and scikit-learn."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.commands import RARITY, run
from benchmarks.common import TEN_MILLION, simulated, with_payments

_PEER = """import pandas as pd
from sklearn.metrics import roc_auc_score
data = pd.read_csv(sys.argv[1])
print([roc_auc_score(data.label, data[name]) for name in sys.argv[2:]])"""


def eight_scores(rows: int) -> pd.DataFrame:
    """Balanced classes, and correlated scores with hardly a tie."""
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=rows)
    shared = rng.normal(size=rows)
    scores = {}
    for number in range(1, 9):
        margin = shared + rng.normal(size=rows) + (1 + 0.1 * number) * (labels - 0.5)
        scores[f"score_{number}"] = (1 / (1 + np.exp(-margin))).round(9)
    return pd.DataFrame({"label": labels, **scores})


def measure(title: str, frame: pd.DataFrame, *more_flags: str) -> None:
    names = [name for name in frame.columns if name.startswith("score")]
    flags = [word for name in names for word in ("--score", name)]
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "scores.csv")
        pyarrow.csv.write_csv(pa.table(frame), path)
        ours = run(RARITY, "evaluate", path, "--label", "label", *flags, *more_flags, "--json")
        peer = run(_PEER, path, *names, repeats=1)
    result = json.loads(ours.output)
    assert np.allclose([score["auc"]["value"] for score in result["scores"]], json.loads(peer.output))
    assert len(result["comparisons"]) == len(names) * (len(names) - 1) // 2
    print(f"| {title} | {len(frame):,} | {ours.cells} | {peer.cells} |", flush=True)


def main() -> None:
    measure("One score", simulated(1_000, 999_000))
    measure("One score", simulated(*TEN_MILLION))
    payments = with_payments(simulated(*TEN_MILLION))
    measure("One score, with amounts and dates unused", payments)
    measure("The same file, using both", payments, "--amount", "amount", "--date", "date")
    del payments
    for rows in (1_000_000, 10_000_000):
        measure("Eight balanced scores, 28 DeLong pairs", eight_scores(rows))
