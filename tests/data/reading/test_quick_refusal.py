"""Small files that stand for huge tables are refused by a process that has too little memory and time to load them."""

import gzip
import io
import struct
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from rarity_core.paths import APP_ROOT

PROGRAM = """
import os, pathlib, resource, sys
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", ARROW_DEFAULT_MEMORY_POOL="system")
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
resource.setrlimit(resource.RLIMIT_DATA, (600_000_000, 600_000_000))
from rarity_core.data import limits
from rarity_core.data.reading import read_table
from rarity_core.messages import InputError
for path in map(pathlib.Path, sys.argv[1:]):
    # A gzip stream does not state its size, so it is expanded up to the limit.
    limits.MAX_BYTES = 100_000_000 if path.name == "gzip" else 1_000_000_000
    try:
        read_table(path.read_bytes(), "data")
        print("read")
    except InputError as error:
        print(error)
"""


def parquet(table, copies=1):
    buffer = io.BytesIO()
    with pq.ParquetWriter(buffer, table.schema, store_schema=False) as writer:
        for _ in range(copies):
            writer.write_table(table)
    return buffer.getvalue()


def stata_stating(rows):
    buffer = io.BytesIO()
    pd.DataFrame({"x": [0.5]}).to_stata(buffer, version=114)
    return buffer.getvalue()[:6] + struct.pack("<i", rows) + buffer.getvalue()[10:]


def zip_stating(member, size):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(member, "x")
        archive.getinfo(member).file_size = size
    return buffer.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory holds only on Linux")
def test_refusal_under_a_cap_on_memory_and_time(tmp_path):
    long_text = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int8), ["x" * 100_000])
    attributes = "@relation r\n" + "".join(f"@attribute a{place} real\n" for place in range(4000))
    cases = {
        "parquet rows": (parquet(pa.table({"x": pa.nulls(1_000_000, pa.float64())}), 100), "25,000,000 rows"),
        "parquet text": (parquet(pa.table({"x": long_text})), "1,000 MB"),
        "stata": (stata_stating(2_000_000_000), "25,000,000 rows"),
        "sparse arff": ((attributes + "@data\n" + "{}\n" * 100_000).encode(), "100,000,000 cells"),
        "json keys": ("".join(f'{{"{key}": 1}}\n' for key in range(100_000)).encode(), "100,000,000 cells"),
        "text columns": (b"a," * 100_000 + b"a\n1\n", "25,000 columns"),
        "gzip": (gzip.compress(b"1,2\n" * 2_500_000) * 500, "100 MB"),
        "zip": (zip_stating("a.csv", 1_500_000_000), "1,000 MB"),
        "workbook": (zip_stating("xl/workbook.xml", 2_100_000_000), "2,000 MB"),
    }
    for name, (content, _) in cases.items():
        (tmp_path / name).write_bytes(content)
    command = [sys.executable, "-c", PROGRAM, *(tmp_path / name for name in cases)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=APP_ROOT)
    assert done.returncode == 0, done.stderr
    for (name, (_, limit)), message in zip(cases.items(), done.stdout.splitlines(), strict=True):
        assert f"limit of {limit}" in message, name
