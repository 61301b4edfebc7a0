"""A folder of parts is the same table as one file with its rows."""

import gzip
import io
import json
import shutil
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rarity_core
from rarity_core.data import limits
from rarity_core.data.reading import read_table
from rarity_core.data.reading.parts.packing import packed_files, packed_folder
from rarity_core.data.table import ReadOptions
from rarity_core.messages import InputError

ROWS = b"1,0.9\n0,0.2\n0,0.4\n1,0.35\n0,0.1\n"
MORE = b"0,0.3\n1,0.8\n"
HEADING = b"label,score\n"


def parquet(**columns):
    content = io.BytesIO()
    pq.write_table(pa.table(columns), content)
    return content.getvalue()


def folder_of(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def read(folder, files, **options):
    return read_table(packed_folder(folder_of(folder, files)), "parts", ReadOptions(**options))


@pytest.mark.parametrize(
    "files",
    [
        {"part-2.csv": HEADING + ROWS, "part-10.csv.gz": gzip.compress(HEADING + MORE)},
        {"0": HEADING + ROWS.strip(), "1": MORE},
        {"0": HEADING, "1": ROWS, "2": b"", "3": gzip.compress(b""), "4": MORE},
        {"a.csv": HEADING + ROWS, "b.csv": b"score,label\r\n0.3,0\r\n0.8,1\r\n", "c.csv": HEADING},
        {"a.csv": HEADING + ROWS + MORE, "_SUCCESS": b"", ".a.csv.crc": b"\0", "_temporary/0/b.csv": HEADING + MORE},
    ],
)
def test_text_parts_equal_one_file(tmp_path, files):
    pd.testing.assert_frame_equal(read(tmp_path, files).frame, read_table(HEADING + ROWS + MORE, "one").frame)


def test_parts_without_headings_need_header_row_0(tmp_path):
    with pytest.raises(InputError, match="header row 0"):
        read(tmp_path, {"0": ROWS, "1": MORE})
    one = read_table(ROWS + MORE, "one", ReadOptions(header_row=0))
    pd.testing.assert_frame_equal(read(tmp_path, {}, header_row=0).frame, one.frame)


def test_parquet_parts_may_differ_in_order_and_width_of_columns(tmp_path):
    files = {
        "y=1/site=a%2Fb/0.snappy.parquet": parquet(score=pa.array([0.3, 0.7], pa.float32()), word=["x", "y"], n=[1, 2]),
        "y=0/site=__HIVE_DEFAULT_PARTITION__/0.parquet": parquet(n=[0.5], word=[None], score=[0.3]),
        "y=0/site=c/0.parquet": parquet(score=pa.array([], pa.string())),
    }
    one = read_table(b"n,word,score,y,site\n0.5,,0.3,0,\n1,x,0.3,1,a/b\n2,y,0.7,1,a/b\n", "one").frame
    pd.testing.assert_frame_equal(read(tmp_path, files).frame, one.set_axis([1, 2, 3]), check_index_type=False)


GOOD = parquet(label=[0, 1], score=[0.1, 0.2])
DELTA = "\n".join(json.dumps({"add": {"path": name}}) for name in ("a.csv", "b.csv")).encode()
TWO = {"a.csv": HEADING + ROWS, "b.csv": HEADING + MORE}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"_SUCCESS": b""}, "no Parquet or CSV parts"),
        ({"_temporary/a.csv": HEADING + ROWS}, "has not finished"),
        ({"a.csv": HEADING, "b.csv": b""}, "No part has any rows"),
        ({"a.csv": HEADING + ROWS, "b.csv": b"label,risk\n" + MORE}, '"b.csv".*lacks "score" and also has "risk"'),
        ({"a.csv": HEADING + ROWS, "b.csv": b"age,height\n" + MORE}, '"b.csv" does not have the columns'),
        ({"a.csv": HEADING + ROWS, "b.csv": b"1,2,3\n"}, '"b.csv" has 3 columns'),
        ({"a.csv": HEADING + ROWS, "b.csv": HEADING + MORE + b"1"}, '"b.csv": Row 4 has 1 cell'),
        ({"a.csv": HEADING + ROWS, "b.csv.gz": gzip.compress(MORE)[:-6]}, '"b.csv.gz".*damaged'),
        ({"a.csv": HEADING + ROWS, "a (1).csv": HEADING + ROWS}, "is a copy of"),
        ({"a.csv": HEADING + ROWS, "b.parquet": GOOD}, '"a.csv" is text and "b.parquet" is Parquet'),
        ({"train/a.csv": HEADING + ROWS, "test/a.csv": HEADING + MORE}, "not parts of one table"),
        ({"a.parquet": GOOD, "b.parquet": GOOD[:-20]}, '"b.parquet" is damaged'),
        ({"a.parquet": GOOD, "b.parquet": parquet(label=["no"], score=[0.5])}, 'string in "b.parquet"'),
        ({"data/a.parquet": GOOD, "metadata/v1.metadata.json": b"{}"}, "Iceberg"),
        (
            {**TWO, "_delta_log/0.json": DELTA, "_delta_log/1.json": b'{"remove": {"path": "a.csv"}}'},
            '"a.csv" may hold rows that were replaced',
        ),
    ],
)
def test_a_refusal_names_the_part(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, files)


def test_a_delta_table_without_replaced_files_is_read(tmp_path):
    assert len(read(tmp_path, {**TWO, "_delta_log/0.json": DELTA}).frame) == 7


@pytest.mark.parametrize("files", [TWO, {"a": GOOD, "b": parquet(label=[0, 1, 1], score=[0.3, 0.4, 0.5])}])
def test_the_limit_on_rows_is_for_all_parts_together(tmp_path, monkeypatch, files):
    monkeypatch.setattr(limits, "MAX_ROWS", 4)
    with pytest.raises(InputError, match="limit of 4 rows"):
        read(tmp_path, files)


def test_the_digest_does_not_depend_on_the_order_or_the_markers(tmp_path):
    uploaded = packed_files([("_SUCCESS", b""), *reversed(TWO.items())])
    assert uploaded == packed_folder(folder_of(tmp_path, TWO))


def test_a_folder_from_duckdb_its_zip_and_its_project_give_the_result_of_its_rows(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"label": rng.random(200) < 0.2, "site": rng.choice(["a b", "c=d"], 200)})
    frame["score"] = rng.normal(frame["label"])
    folder = tmp_path / "scores"
    duckdb.from_df(frame).write_parquet(str(folder), partition_by=["label", "site"])
    choices = {"label": "label", "scores": "score", "where": "site=c=d"}
    expected = rarity_core.evaluate(frame, **choices).scores[0]
    saved = tmp_path / "saved.rarity"
    zipped = Path(shutil.make_archive(tmp_path / "zipped", "zip", tmp_path, "scores"))
    results = [rarity_core.evaluate(folder, save=saved, **choices), rarity_core.evaluate(zipped, **choices)]
    for result in (*results, rarity_core.evaluate(saved)):
        assert (result.scores[0].counts, result.scores[0].auc) == (expected.counts, expected.auc)
    with pytest.raises(InputError, match="in the input folder"):
        rarity_core.evaluate(folder, save=folder / "saved.rarity", **choices)
