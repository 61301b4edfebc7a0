"""`rarity apply` adds decisions and changes nothing else."""

import codecs
import datetime
import gzip
import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

import rarity_core as rl
from rarity_core.deployment import applying


def applied_to(content, **keywords):
    Path("in.csv").write_bytes(content)
    rl.apply_rule("rule.json", "in.csv", "out.csv", **keywords)
    return Path("out.csv").read_bytes()


@pytest.mark.parametrize(
    ("encoding", "mark"),
    [("utf-8", b""), ("utf-8", codecs.BOM_UTF8), ("utf-16-le", codecs.BOM_UTF16_LE), ("cp1254", b"")],
)
def test_every_byte_of_a_csv_file_is_kept(folder, encoding, mark):
    rows = [
        ('"id";not;score', "flagged"),
        ("007;NA;1,50", "1"),
        ('1234567890123456789;"Şişli\'de ""ağır"";\nçalışığı";1,4999', "0"),
        ("1e5;=A1+1;", ""),
        ('1.10; ışık öğün ;"2"', "1"),
    ]
    before = mark + "\r\n".join(row for row, _ in rows).encode(encoding)
    assert applied_to(before) == mark + "\r\n".join(map(";".join, rows)).encode(encoding)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("id,score\na,2,\nb,1,\n", "id,score,flagged\na,2,1\nb,1,0\n"),
        ("id,score,\na,2\nb,1,\n", "id,score,,flagged\na,2,,1\nb,1,,0\n"),
        ("score\tx\nr1\t2.5\t7\nr2\t1.1\t8\n", "score\tx\tflagged\nr1\t2.5\t7\t1\nr2\t1.1\t8\t0\n"),
        ("sep=;\nid;score\na;2\n\nb;1\n", "sep=;\nid;score;flagged\na;2;1\n\nb;1;0\n"),
        ("April\n\nid,score\na,2\nb,1\nTotal,3\n", "April\n\nid,score,flagged\na,2,1\nb,1,0\nTotal,3,\n"),
        ("id,score\na,2\nid,score\nb,1\n", "id,score,flagged\na,2,1\nid,score,flagged\nb,1,0\n"),
        ('id, score\n "a\nz", 2\nb, "1"\n', 'id, score,flagged\n "a\nz", 2,1\nb, "1",0\n'),
        ("id  score\na   2\nb   NA\nc   1\n", "id  score flagged\na   2 1\nb   NA NA\nc   1 0\n"),
        ("Flagged,SCORE\nx,2\ny,1\n", "Flagged,SCORE,flagged_2\nx,2,1\ny,1,0\n"),
    ],
)
def test_the_decision_lands_under_its_heading(folder, before, after):
    assert applied_to(before.encode()).decode() == after


def long_file(scores, separator=","):
    return "\n".join([f"id{separator}score", *(f"case {row}{separator}{each}" for row, each in enumerate(scores))])


def decisions(content):
    return [line[-1] for line in content.decode().splitlines()[1:]]


def test_a_decimal_mark_far_down_acts_on_the_first_rows(folder, small_pieces):
    scores = ["1.234", "1.111"] * 1000
    assert set(decisions(applied_to(long_file([*scores, '"0,5"']).encode()))[:-1]) == {"1"}
    assert set(decisions(applied_to(long_file([*scores, "0.5"]).encode()))) == {"0"}


def test_no_row_at_the_edge_of_a_piece_is_taken_for_a_total(folder, small_pieces):
    lines = ["id,score", *(f'"Total (of\n{row})",{row % 3}' for row in range(2000)), "last,0"]
    written = pd.read_csv(pd.io.common.BytesIO(applied_to("\n".join(lines).encode())))
    assert len(written) == 2001
    assert written["flagged"].tolist() == (written["score"] >= 1.5).tolist()


def test_an_accent_far_down_is_kept(folder, small_pieces, monkeypatch):
    monkeypatch.setattr("rarity_core.data.reading.pieces.text._SAMPLE", 4000)
    content = long_file([1, 2] * 1000).encode() + "\nété à Orléans, 2".encode("cp1252")
    assert applied_to(content).endswith("été à Orléans, 2,1".encode("cp1252"))


@pytest.mark.parametrize(
    ("last", "said"),
    [
        ("pending", "--missing-in score=pending"),
        ("999", "--missing-in score=999"),
        ("5%", "percent sign"),
        ("1,2,3", "Row 2002 has 4 cells"),
        ('"1', "never closed"),
    ],
)
def test_a_fault_far_down_stops_it_and_leaves_the_earlier_output(folder, small_pieces, months, rarity, last, said):
    Path("in.csv").write_text(long_file([*months(1)["score"], last]))
    Path("out.csv").write_text("earlier")
    status, _, error = rarity("apply", "rule.json", "in.csv", "--out", "out.csv")
    assert (status, said in error) == (2, True), error
    assert Path("out.csv").read_text() == "earlier"
    assert sorted(path.name for path in folder.iterdir()) == ["in.csv", "out.csv", "rule.json"]


def test_an_interruption_leaves_nothing(folder, small_pieces, months, monkeypatch):
    def interrupt(words):
        if any(folder.glob(".rarity-*")) and words.startswith("Piece 3"):
            raise KeyboardInterrupt

    monkeypatch.setattr(applying, "report_step", interrupt)
    with pytest.raises(KeyboardInterrupt):
        applied_to(long_file(months(1)["score"]).encode())
    assert sorted(path.name for path in folder.iterdir()) == ["in.csv", "rule.json"]


@pytest.mark.parametrize(
    ("content", "out", "said"),
    [
        ("", "out.csv", "empty"),
        ("id,score\n", "out.csv", "no rows"),
        ("id,risk\na,1\n", "out.csv", "--renamed score=NAME"),
        ("id,score\na,1\n", "in.csv", "input file"),
        ("id,score\na,1\n", "rule.json", "input file"),
        ("id,score\na,1\n", "out.docx", ".parquet"),
    ],
)
def test_bad_input_is_refused(folder, rarity, content, out, said):
    Path("in.csv").write_text(content)
    status, _, error = rarity("apply", "rule.json", "in.csv", "--out", out, "--json")
    assert (status, said in error) == (2, True), error
    assert Path("in.csv").read_text() == content


def test_parquet_keeps_its_types(folder, small_pieces):
    rows = 1500
    table = pa.table(
        {
            "id": pa.array([2**62 + row if row % 7 else None for row in range(rows)]),
            "risk": pa.array([None if row < 600 else row % 4 / 2 for row in range(rows)], pa.float32()),
            "price": pa.array([Decimal("1.10")] * rows),
            "at": pa.array(range(rows), pa.timestamp("us", "UTC")),
            "tags": pa.array([["a", "b", "c"]] * rows),
            "kind": pa.array(["x", "y"] * (rows // 2)).dictionary_encode(),
        }
    )
    pq.write_table(table, "in.parquet")
    result = rl.apply_rule("rule.json", "in.parquet", "out.parquet", renamed={"score": "risk"})
    written = pq.read_table("out.parquet")
    assert written.drop_columns("flagged").schema == pq.read_table("in.parquet").schema
    assert written.drop_columns("flagged").to_pylist() == table.to_pylist()
    assert written["flagged"].to_pylist() == [None if row < 600 else int(row % 4 == 3) for row in range(rows)]
    assert (result.rows, result.flagged, result.undecided) == (1500, 225, 600)
    rl.apply_rule("rule.json", "in.parquet", "out.csv", renamed={"score": "risk"})
    last = pd.read_csv("out.csv", dtype=str).iloc[-1]
    assert (last["id"], last["price"], last["tags"]) == (str(2**62 + 1499), "1.10", '["a", "b", "c"]')


def test_a_workbook_keeps_its_values_and_text_stays_text(folder):
    rows = [["id", "day", "score"], ["007", datetime.date(2025, 4, 1), 2.0], ["=A1", datetime.date(2025, 4, 2), 1.1]]
    with xlsxwriter.Workbook("in.xlsx", {"strings_to_formulas": False, "default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row)
    rl.apply_rule("rule.json", "in.xlsx", "out.xlsx")
    written = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0).to_python()
    assert written == [[*row, new] for row, new in zip(rows, ("flagged", 1, 0), strict=True)]


def test_a_folder_of_parts_becomes_one_file(folder, rarity):
    parts = {
        "day=1/part-0.csv": b"id;score\n007;1,6\n",
        "day=1/part-1.csv": b"",
        "day=1/part-2.csv": b"id;score\n",
        "day=2/part-0.csv.gz": gzip.compress(b"score;id\n1,4;008\n"),
        "day=2/part-1.csv": b"009;\n",
        "_SUCCESS": b"",
    }
    for name, content in parts.items():
        (folder / "parts" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "parts" / name).write_bytes(content)
    status, output, error = rarity("apply", "rule.json", "parts", "--out", "out.csv.gz", "--json")
    assert status == 0, error
    assert [json.loads(output)[key] for key in ("rows", "flagged", "undecided")] == [3, 1, 1]
    assert (
        gzip.decompress(Path("out.csv.gz").read_bytes()) == b"id;score;day;flagged\n007;1,6;1;1\n008;1,4;2;0\n009;;2;\n"
    )


def test_a_model_adds_its_risk_and_flags_the_rows_that_the_evaluation_flags(months):
    data = months(2, 400).set_index(np.arange(400)[::-1])
    result = rl.evaluate(data, label="y", combine="risk = score + old")
    table = rl.apply_rule(result, data.drop(columns="y")).table
    assert list(table.columns) == ["score", "old", "risk", "flagged"]
    assert table["flagged"].tolist() == result.decisions()["flagged"].astype(int).tolist()
    assert table["risk"].to_numpy(float) == pytest.approx(result.decisions()["value"].to_numpy())


def test_a_group_is_decided_as_one_across_pieces(folder, small_pieces, months):
    data = months(3).assign(patient=np.arange(2000) % 1000)
    result = rl.evaluate(data, label="y", scores="score", group="patient", per_group="highest", threshold=1.5)
    data.to_csv("in.csv", index=False)
    applied = rl.apply_rule(result, "in.csv", "out.csv")
    highest = data.groupby("patient")["score"].transform("max")
    assert pd.read_csv("out.csv")["flagged"].tolist() == (highest >= 1.5).tolist()
    assert applied.drift.flagged.now == pytest.approx(applied.drift.flagged.before, rel=1e-5)


def test_a_value_that_was_called_a_measurement_is_not_asked_about_again(months):
    data = months(4, 300)
    data.loc[:5, "score"] = 999
    result = rl.evaluate(data, label="y", scores="score", threshold=1.5, as_is="all")
    assert rl.apply_rule(result, data).undecided == 0
    assert rl.check_rule(result, data, at_least={"auc": 0.6})
