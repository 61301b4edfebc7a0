"""Reading a long, messy CSV and a wide one with no options given, beside pandas with the right options."""

import io
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.common import simulated, timed
from rarity_core.data.reading import read_table


def _csv(table: pa.Table, separator: str) -> bytes:
    written = io.BytesIO()
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter=separator, quoting_style="none")
    pyarrow.csv.write_csv(table, written, options)
    return separator.join(table.column_names).encode() + b"\n" + written.getvalue()


def messy_file(rows: int) -> bytes:
    """As a German Excel saves it: a title, semicolons, decimal commas, gaps, its own encoding, and a total."""
    frame = simulated(rows // 1_000, rows - rows // 1_000)
    rng = np.random.default_rng(1)
    scores = np.where(rng.random(rows) < 0.01, np.nan, frame.score.round(8))
    columns = {
        "label": np.where(frame.label, "auffällig", "normal"),
        "score": scores,
        "amount": rng.lognormal(4, 1.3, rows).round(2),
    }
    body = _csv(pa.table(columns), ";").replace(b".", b",").replace(b"nan", b"#N/A").replace(b"\n", b"\r\n")
    return ("Export vom März;;\r\n" + body.decode() + "Summe;1;1\r\n").encode("cp1252")


def wide_file(rows: int, columns: int) -> bytes:
    values = np.random.default_rng(0).normal(size=(columns, rows)).round(4)
    return _csv(pa.table({f"x{place}": column for place, column in enumerate(values)}), ",")


def measure(title: str, content: bytes, repeats: int, **options: Any) -> None:
    own_time, ours = timed(partial(read_table, content, "file.csv"), repeats)
    peer_time, peer = timed(lambda: pd.read_csv(io.BytesIO(content), **options), repeats)
    pd.testing.assert_frame_equal(ours.frame.reset_index(drop=True), peer, check_dtype=False, rtol=1e-12)
    print(
        f"| {title} | {len(content) / 1e6:.0f} MB | {own_time:.1f} s | {peer_time:.1f} s | {own_time / peer_time:.2f} |"
    )


def main() -> None:
    print(f"Arrow may use {pa.cpu_count()} threads.")
    read_table(messy_file(10_000), "first.csv")  # loads the models that recognise an encoding
    rows = 10_000_000
    options = {"sep": ";", "decimal": ",", "encoding": "cp1252", "skiprows": 1, "nrows": rows}
    measure("10,000,000 messy rows of 3 columns", messy_file(rows), 1, **options)
    measure("2,000 rows of 5,000 columns", wide_file(2_000, 5_000), 3)
