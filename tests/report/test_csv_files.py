"""CSV files, read back by pandas."""

import csv
import io
import operator
import re
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

import rarity_core as rl
from rarity_core.report import csv_file, row_files
from rarity_core.report.csv_file import CsvFile
from rarity_core.report.row_files import held_out_file
from tests.helpers import blobs, compared
from tests.study.studies import evaluated, payments

FILES = {kind: make for kind, make in row_files.FILES.items() if kind != "segments"}  # it needs a column of them
PAYMENTS = payments(900).assign(a=lambda frame: (frame.a + np.sqrt(frame.index) / 1e5).mask(frame.index < 3))


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(csv_file, "_CELLS_A_PIECE", 2_000)


def read(content):
    return pd.read_csv(io.BytesIO(content), engine="pyarrow", dtype={"day": "str"})


def written(frame):
    return list(csv.reader(io.StringIO(CsvFile.of(frame).content().decode("utf-8-sig"), newline="")))


def test_formulas_stay_text():
    texts = ["=1+1", "@cmd", " +x", "-1", "-0.1 (-0.2 to +0.3)", "plain"]
    assert written(pd.DataFrame({"=name": texts, "number": -1.5})) == [
        ["'=name", "number"],
        *([text, "-1.5"] for text in ["'=1+1", "'@cmd", "' +x", *texts[3:]]),
    ]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("text", ["x;=1+1;", 'x;"=1+1";', "x; +A1", "x\n=1+1", "x\r\n@A1", "x\t-A1", "=1;=2;;=3"])
def test_no_formula_starts_inside_a_text(text, separator):
    content = CsvFile.of(pd.DataFrame({"id": [1], text: [text]})).content().decode("utf-8-sig")
    cells = [cell for line in csv.reader(io.StringIO(content, newline=""), delimiter=separator) for cell in line]
    assert [cell for cell in cells if re.match(r"\s*[=+\-@]", cell)] == []
    assert written(pd.DataFrame({"text": [text]}))[1][0].replace("'", "") == text


def test_a_negative_number_and_a_text_make_no_formula_together():
    assert CsvFile.of(pd.DataFrame({"a": [-1], "b": ["5*NOW()"]})).content().endswith(b'-1,"5*NOW()"\n')


@pytest.mark.parametrize("rounding", [ROUND_DOWN, ROUND_HALF_UP])
@pytest.mark.parametrize("lower", [False, True])
def test_a_threshold_selects_its_rows_with_15_digits(lower, rounding):
    random = np.random.default_rng(0)
    scores = np.r_[random.normal(size=100) * 10.0 ** random.integers(-20, 20, 100), np.inf, -np.inf, 0, 0.25]
    frame = pd.DataFrame({"y": np.arange(len(scores)) % 2, "s": scores})
    result = rl.evaluate(frame, label="y", scores="s", lower=["s"] if lower else [])
    rows = list(csv.DictReader(io.StringIO(FILES["thresholds"](result).content().decode("utf-8-sig"))))
    flags = operator.le if lower else operator.ge
    for row in rows:
        copied = float(Context(15, rounding).create_decimal(row["threshold"]))
        assert flags(scores, copied).sum() == int(row["tp"]) + int(row["fp"])
    assert len(rows) == 104 and "0.25" in [row["threshold"] for row in rows] and "threshold_as_text" not in rows[0]


def test_scores_that_15_digits_cannot_part_come_as_text_too():
    result = rl.evaluate(pd.DataFrame({"y": [1, 0, 0], "s": [0.1 + 0.2, 0.3, 0.1]}), label="y", scores="s")
    table = pd.read_csv(io.BytesIO(FILES["thresholds"](result).content()), engine="pyarrow")
    assert table.threshold.tolist() == [0.1 + 0.2, 0.3, 0.1]
    assert table.threshold_as_text.tolist() == ["≥ 0.30000000000000004", "≥ 0.3", "≥ 0.1"]


def test_every_kind_of_cell_comes_back():
    frame = pd.DataFrame(
        {
            "a, b": ['say "yes"', "one,\ntwo", None],
            "id": [123456789012345.0, np.nan, 17.0],
            "score": [0.1 + 0.2, np.inf, np.nan],
            "flag": [True, False, True],
            "day": pd.to_datetime(["2025-01-02", None, "2025-03-04"]),
            "kind": pd.Categorical(["µ", None, "µ"]),
            "mixed": [1, "x", None],
            "empty": None,
        }
    )
    assert written(frame) == [
        list(frame.columns),
        ['say "yes"', "123456789012345", "0.30000000000000004", "True", "2025-01-02", "µ", "1", ""],
        ["one,\ntwo", "", "inf", "False", "", "", "x", ""],
        ["", "17", "", "True", "2025-03-04", "µ", "", ""],
    ]
    assert written(frame[:0]) == [list(frame.columns)]


def test_a_download_keeps_the_user_s_cells(tmp_path):
    lines = [
        "id,y,s,region,smoker,amount,lab,remark",
        '1.10,1,0.90,NA,yes,"$1,200.50",<0.01,"a, b"',
        "1.1,1,0.7,EU,NA,-$3,999,null",
        "2.0,0,-1e-05,NA,no,$-,-,",
        "007,0,0.2,N/A,no,NA,0.50,None",
    ]
    (tmp_path / "in.csv").write_text("\n".join(lines))
    result = rl.evaluate(tmp_path / "in.csv", label="y", scores="s", threshold=0.8, missing="999")

    def lines_of(kind):
        return FILES[kind](result).content().decode("utf-8-sig").splitlines()

    assert [line.rsplit(",", 2)[0] for line in lines_of("decisions")] == lines
    assert lines_of("fn") == [lines[0], lines[2]]


def test_the_command_s_files_agree_with_counting(rarity, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PAYMENTS.to_parquet("payments.parquet")
    flags = [f"--csv={kind}={kind}.csv" for kind in FILES]
    flags += ["--label", "y", "--score", "a", "--score", "b", "--threshold", "0.2", "--match", "own"]
    assert rarity("evaluate", "payments.parquet", *flags)[0] == 0
    files = {kind: read((tmp_path / f"{kind}.csv").read_bytes()) for kind in FILES}

    known = PAYMENTS.dropna()
    assert files["thresholds"].threshold.tolist() == pytest.approx(sorted(set(known.a), reverse=True), rel=1e-14)
    for row in files["thresholds"].iloc[::150].itertuples():
        assert [row.tn, row.fp, row.fn, row.tp] == confusion_matrix(known.y, known.a >= row.threshold).ravel().tolist()
    decided = files["decisions"]
    pd.testing.assert_frame_equal(decided[PAYMENTS.columns], PAYMENTS)
    assert decided.flagged[:3].isna().all() and (decided.flagged == "yes").equals(PAYMENTS.a >= 0.2)
    assert files["flagged"].a.tolist() == sorted(known.a[known.a >= 0.2], reverse=True)
    assert (
        sorted(files["fn"].a) == sorted(known.query("y == 1 and a < 0.2").a) == sorted(decided.a[decided.cell == "FN"])
    )
    assert len(files["disagreements"]) == ((known.a >= 0.2) != (known.b >= 0.2)).sum()


@pytest.mark.parametrize(
    ("given", "message"),
    [("rows=out.csv", "The tables are"), ("tp=in.csv", "it is the input file"), ("disagreements=x.csv", "two scores")],
)
def test_a_file_that_cannot_be_written_is_refused(rarity, tmp_path, monkeypatch, given, message):
    monkeypatch.chdir(tmp_path)
    PAYMENTS.to_csv("in.csv", index=False)
    status, _, error = rarity("evaluate", "in.csv", "--label", "y", "--score", "a", "--csv", given)
    assert status == 2 and message in " ".join(error.split())
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_the_size_is_known_before_the_writing():
    result = evaluated(PAYMENTS, ["a", "b"], amount="amount", match="alerts")
    comparison = compared(blobs(), ["smote"], repeats=2)
    files = [make(result) for make in FILES.values()] + [held_out_file(comparison)]
    for file in files:
        content = file.content()
        assert file.rows == len(read(content))
        assert file.size == pytest.approx(len(content), rel=0.1)
    assert files[-1].rows == 200


def test_the_held_out_scores_have_the_user_s_ids_as_they_were_written():
    frame = blobs().assign(customer_id=[f"{3 * row:05d}" for row in range(200)], seen="2025-01-31")
    frame.loc[5, "y"] = None
    file = held_out_file(compared(frame, ["class_weight"], repeats=1))
    rows = pd.read_csv(io.BytesIO(file.content()), dtype=str)
    assert list(rows.columns[:3]) == ["row", "customer_id", "y"] and "seen" not in rows
    assert rows.customer_id.tolist() == frame.customer_id.drop(5).tolist()
    assert file.size == pytest.approx(len(file.content()), rel=0.1)


def test_the_writing_stops_between_two_pieces():
    made = []

    def part(places):
        made.extend(places)
        return pd.DataFrame({"a": places, "b": places})

    def stop_after_one():
        if len(made) > 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        CsvFile(100_000, part, size=0).content(stop_after_one)
    assert len(made) == 1 + 1_000
