"""Time and peak memory of `rarity evaluate --json` on a CSV file, beside a script of pandas and scikit-learn."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from benchmarks.commands import RARITY, run
from benchmarks.common import simulated, with_payments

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


def payments(rows: int) -> pd.DataFrame:
    """One score, beside an ID, an amount and a date."""
    frame = with_payments(simulated(rows // 1_000, rows - rows // 1_000))
    digits = pc.utf8_lpad(pa.array(np.arange(rows)).cast(pa.string()), 9, "0")
    frame.insert(0, "transaction_id", pc.binary_join_element_wise("T", digits, "").to_pandas())
    return frame


def measure(title: str, frame: pd.DataFrame, *more_flags: str) -> None:
    names = [name for name in frame.columns if name.startswith("score")]
    flags = [word for name in names for word in ("--score", name)]
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "scores.csv")
        pyarrow.csv.write_csv(pa.table(frame), path)
        ours = run(RARITY, "evaluate", path, "--label", "label", *flags, *more_flags, "--json", repeats=1)
        peer = run(_PEER, path, *names, repeats=1)
    result = json.loads(ours.output)
    assert np.allclose([score["auc"]["value"] for score in result["scores"]], json.loads(peer.output))
    assert len(result["comparisons"]) == len(names) * (len(names) - 1) // 2
    print(f"| {title} | {len(frame):,} | {ours.cells} | {peer.cells} | {ours.seconds / peer.seconds:.2f} |", flush=True)


def main() -> None:
    measure("One score", simulated(1_000, 999_000))
    measure("One score, with IDs, amounts and dates unused", payments(3_000_000))
    measure("The same file, using amounts and dates", payments(3_000_000), "--amount", "amount", "--date", "date")
    measure("One score, with IDs, amounts and dates unused", payments(10_000_000))
    for rows in (1_000_000, 10_000_000):
        measure("Eight balanced scores, 28 DeLong pairs", eight_scores(rows))
