"""`rarity evaluate` on simulated Parquet parts past the row limit, beside pandas with scikit-learn, and DuckDB."""

import json
import os
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.commands import RARITY, run

PARTS = 10
PART_ROWS = 4_000_000
COPIES = 10
PREVALENCE = 0.001

_PANDAS = """import pandas as pd
from sklearn.metrics import roc_auc_score
data = pd.read_parquet(sys.argv[1])
print(roc_auc_score(data.label, data.score))"""

_DUCKDB = """import duckdb
query = '''
with steps as (select score, sum(label) as p, sum(1 - label) as n from read_parquet(?) group by score),
ranked as (select p, n, sum(n) over (order by score) as up_to from steps)
select sum(p * (up_to - n / 2)) / sum(p) / sum(n) from ranked'''
connection = duckdb.connect(config={"temp_directory": sys.argv[1] + ".spill"})
connection.execute("set enable_progress_bar = false")
print(connection.execute(query, [sys.argv[1] + "/*.parquet"]).fetchone()[0])"""


def write_parts(folder: Path) -> None:
    """Hardly any two scores tie."""
    folder.mkdir()
    for part in range(PARTS):
        rng = np.random.default_rng(part)
        labels = (rng.random(PART_ROWS) < PREVALENCE).astype(np.int8)
        scores = 1 / (1 + np.exp(7 - 1.5 * rng.normal(size=PART_ROWS) - 3.5 * labels))
        table = pa.table({"label": labels, "score": scores})
        pq.write_table(table, folder / f"part-{part}.parquet", use_dictionary=["label"])


def link_copies(parts: Path, folder: Path) -> None:
    """Every copy is read and counted, but its positives add no new scores. So a real file has ten times the edges."""
    for copy in range(COPIES):
        (folder / f"copy={copy}").mkdir(parents=True)
        for part in parts.iterdir():
            os.link(part, folder / f"copy={copy}" / part.name)


def evaluate(folder: Path, rows: int) -> tuple[float, float]:
    """The seconds, and the AUC."""
    ours = run(RARITY, "evaluate", str(folder), "--label", "label", "--score", "score", "--json", repeats=1)
    (score,) = json.loads(ours.output)["scores"]
    assert score["positives"] + score["negatives"] == rows
    print(f"| Rarity Lab | {rows:,} | {ours.cells} |", flush=True)
    return ours.seconds, score["auc"]["value"]


def main() -> None:
    rows = PARTS * PART_ROWS
    with tempfile.TemporaryDirectory() as name:
        parts, copies = Path(name) / "parts", Path(name) / "copies"
        write_parts(parts)
        seconds, auc = evaluate(parts, rows)
        for title, script in (("pandas and `roc_auc_score`", _PANDAS), ("DuckDB, by a window function", _DUCKDB)):
            peer = run(script, str(parts), repeats=1)
            assert np.isclose(float(peer.output), auc, rtol=0, atol=1e-10)
            print(f"| {title} | {rows:,} | {peer.cells} | ours takes {seconds / peer.seconds:.2f} of it |", flush=True)
        link_copies(parts, copies)
        longer, same_auc = evaluate(copies, COPIES * rows)
        assert np.isclose(same_auc, auc, rtol=0, atol=1e-10)
        print(f"{COPIES} links to each part, which add no new scores, take {longer / seconds:.1f} times as long.")
        print(f"At that rate, a billion rows would take about {longer * 1e9 / (COPIES * rows):.0f} s.")
