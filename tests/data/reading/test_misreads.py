"""Cells that are easily read as something else: the right value, or a message that names the cause."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rarity_core as rl
from rarity_core.data.dataset import FeatureRoles, dataset_of
from rarity_core.data.reading import from_frame, read_table
from rarity_core.data.scores import Roles
from rarity_core.data.scoring import scored_table
from rarity_core.data.table import ReadOptions
from rarity_core.messages import InputError

TYPED = [1.3, 0.1, 99.9, 2.5e-8, np.nan]


def read(text, **options):
    return read_table(text.encode(), "data", ReadOptions(**options))


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(TYPED, dtype="float32"),
        pd.Series(TYPED, dtype="Float32"),
        pd.Series(TYPED, dtype="float32[pyarrow]"),
        pd.Series(TYPED, dtype="float32").astype("category"),
        pd.Series(TYPED, dtype="Sparse[float32]"),
        pd.Series(list(np.float32(TYPED)), dtype=object),
    ],
    ids=lambda column: str(column.dtype),
)
def test_a_short_float_is_the_number_that_was_typed(column):
    assert_array_equal(from_frame(column.to_frame("x").assign(y=1)).numbers("x"), TYPED)


def test_short_floats_in_files_and_of_half_width():
    frame = pd.DataFrame({"x": np.float32(TYPED), "y": 1})
    stata = io.BytesIO()
    frame.to_stata(stata, write_index=False)
    for content in (frame.to_parquet(), stata.getvalue()):
        assert_array_equal(read_table(content, "data").numbers("x"), TYPED)
    assert list(from_frame(pd.DataFrame({"x": np.float16([1.3, 0.1])})).numbers("x")) == [1.3, 0.1]


def test_neighbouring_short_floats_keep_their_order():
    neighbours = (np.float32(0.99).view(np.int32) + np.arange(1000, dtype=np.int32)).view(np.float32)
    numbers = from_frame(pd.DataFrame({"x": neighbours})).numbers("x")
    assert (np.diff(numbers) > 0).all()
    assert_array_equal(numbers.astype(np.float32), neighbours)


@pytest.mark.parametrize(
    ("values", "others"),
    [
        (["2.450", "310", "1.250"], ["01.2023", "02.2023", "03.2023"]),
        (["2.450", "3.100", "1.250"], ["11.2023", "12.2023", "1.2024"]),
        (["2.450", "3.100", "1.250"], ["09.30", "10.15", "11.45"]),
        (["2,450", "3,100", "1,250"], ["1,2", "3", "1,2,4"]),
        (["2,450", "310", "1,250"], ["1,2", "3", "2,4"]),
    ],
)
def test_a_month_or_a_list_does_not_settle_the_decimal_mark(values, others):
    table = read("x;other\n" + "".join(f"{x};{other}\n" for x, other in zip(values, others, strict=True)))
    with pytest.raises(InputError, match="decimals or thousands"):
        table.numbers("x")


def test_a_doubtful_point_between_commas_is_refused_until_the_mark_is_chosen():
    text = "y,x,risk\n1,2.450,0.53\n0,310,0.1\n"
    assert read(text).text_as_numbers["x"].needs_decimal_mark
    assert read(text, decimal=",").frame.to_dict("list") == {"y": [1, 0], "x": [2450, 310], "risk": [0.53, 0.1]}
    assert list(read(text, decimal=".").numbers("x")) == [2.45, 310]
    assert list(read("y,x\n1,2.450\n0,3.100\n").numbers("x")) == [2.45, 3.1]
    assert list(read("y,x\n1,1.234\n0,0.5\n0,12\n").numbers("x")) == [1.234, 0.5, 12]


@pytest.mark.parametrize("header", ["id,0,1,label", "id,-1,1,label", "case,1,2,truth"])
def test_classes_as_headings(header):
    assert list(read(f"{header}\na,0.7,0.3,no\nb,0.1,0.9,yes\nc,1,0,no\n").frame) == header.split(",")


@pytest.mark.parametrize(
    "text", ["a,0,1,no\nb,0.1,0.9,no\nc,0.6,0.4,no\n", "0,1\n1,0.9\n0,0.4\n", "a,5,7\nb,5.5,7.2\n"]
)
def test_a_first_row_of_whole_numbers_is_still_data(text):
    with pytest.raises(InputError, match="Row 1 holds data"):
        read(text)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("[0.91]", "in brackets"),
        ("tensor(0.91)", "in brackets"),
        ("np.float32(9e-2)", "in brackets"),
        ("[0.09, 0.91]", "lists"),
        ("[0.09 0.91]", "lists"),
        ("0.91 H", "after the number"),
        ("12 mg/L", "after the number"),
        ("2+", "after the number"),
        ("*0.91", "not single numbers"),
        ("1:160", "not single numbers"),
        ("０．９", "digits 0 to 9"),
        ("<LOD", "results in words"),
        ("Not detected", "results in words"),
        ("Undetermined", "results in words"),
        ("<0.3", "limits"),
        ("(2)", "write the minus first"),
        ("2-", "write the minus first"),
    ],
)
def test_a_value_that_carries_a_result_is_never_to_be_declared_missing(cell, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(f"y\tx\n1\t0.5\n0\t{cell}\n0\t0.2\n").numbers("x")
    assert f'"{cell}" in row 3' in str(refusal.value)
    assert "missing" not in f"{refusal.value} {refusal.value.ways_out}"


def test_a_column_of_lists_is_named_as_such():
    frame = pd.DataFrame({"y": [1, 0], "probs": [[0.1, 0.7, 0.2], [0.7, 0.2, 0.1]]})
    files = (frame.to_parquet(), frame.to_json(orient="records", lines=True).encode())
    for table in (from_frame(frame), *(read_table(content, "data") for content in files)):
        with pytest.raises(InputError, match='"probs" holds lists'):
            table.numbers("probs")


def test_a_dash_or_nil_is_named_where_its_column_is_used():
    table = read("y,x,unused\n1,2,-\n1,Nil,1\n0,-,2\n0,-,3\n0,1,4\n0,NA,5\n")
    (note,) = scored_table(table, Roles("y", ("x",))).scores[0].notes
    assert '"-" in 2 rows and "Nil" in 1 row' in note.text
    with pytest.raises(InputError, match='"-" in 2 rows'):
        scored_table(read("y,x\n1,2\n0,-\n0,-\n"), Roles("y", ("x",)))


def test_a_declared_value_names_the_columns_that_it_changed():
    text = "id,site,x,z\n999,999,999.0,1\n2,York,999,NA\n3,NA,NA,2\n"
    for table in (read(text, missing=("999",)), from_frame(read(text).frame, options=ReadOptions(missing=("999",)))):
        emptied = [note.text.partition("emptied ")[2] for note in table.notes_on(["site", "x", "z"])]
        assert emptied == ['1 cell in "site".', '2 cells in "x".']


@pytest.mark.parametrize(
    "options",
    [
        {"missing": "99"},
        {"missing": 99},
        {"missing": [99.0]},
        {"missing_in": ("X", "99")},
        {"missing_in": {"x": 99}},
        {"missing_in": [("x", [98, 99])]},
    ],
)
def test_one_missing_value_need_not_be_in_a_tuple(options):
    assert_array_equal(read("y,x\n1,9\n0,99\n", **options).numbers("x"), [9, np.nan])


def test_missing_in_without_a_column_is_refused():
    with pytest.raises(InputError, match="pairs of a column and a value"):
        ReadOptions(missing_in="x=99")


def test_a_repeated_heading_is_refused_only_when_it_is_chosen():
    table = read("y,done,x,done\n1,a,0.5,b\n0,c,0.2,d\n")
    assert list(table.column("done (column 4)")) == ["b", "d"]
    with pytest.raises(InputError, match=r'same name: "done". Choose one of "done \(column 2\)"'):
        table.column("Done")


def test_a_name_in_another_case_becomes_the_real_name():
    table = read("Tanı,Ct,N,Ward,Site,Age\n1,20,1,1,a,5\n1,25,2,2,b,6\n0,30,1,1,a,7\n0,35,3,2,b,8\n")
    roles = scored_table(table, Roles("TANI", ("ct",), lower=("CT",), count="n")).roles
    assert roles == Roles("Tanı", ("Ct",), "1", ("Ct",), "N")
    roles = dataset_of(table, FeatureRoles("tanı", None, ("n",), ("AGE",), ("ward",), "site")).roles
    assert roles == FeatureRoles("Tanı", None, ("N",), ("Age",), ("Ward",), "Site")
    with pytest.raises(InputError, match='Did you mean "ab" or "AB"'):
        rl.evaluate(pd.DataFrame({"y": [1, 0], "ab": [1, 2], "AB": [2, 1]}), label="y", scores="Ab")


def test_a_missing_library_is_not_blamed_on_the_file(tmp_path, monkeypatch):
    (tmp_path / "pyreadstat.py").write_text("raise ImportError('no such library')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(InputError, match=r"does not start.*no such library"):
        read_table(b"$FL2" + bytes(200), "data")


@pytest.mark.parametrize(
    ("text", "columns"),
    [("id,tags\n1,a;b;c\n2,d;e;f\n3,a;c;f\n4,b;c;d\n", ["id", "tags"]), ("a, b;x\nyes;0,5\nno;0,2\n", ["a, b", "x"])],
)
def test_the_cells_settle_a_close_call_between_separators(text, columns):
    assert list(read(text).frame) == columns
