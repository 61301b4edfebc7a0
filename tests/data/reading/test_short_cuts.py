"""The short cuts for long tables give exactly what the general way gives."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from rarity_core.data.doubts.repeats import _fewest_distinct
from rarity_core.data.reading import cells, dialect, numerals, read_table, splitting, threads, values
from rarity_core.data.table import ReadOptions, Refusal
from rarity_core.data.time import clock
from rarity_core.messages import InputError
from rarity_core.project.description import Source
from rarity_core.project.disk_file import DiskFile

KINDS = (
    ["0", "1"],
    ["0.5", "-0.25", "12.50", "00.5", "1234.5", "12345.5", "-0", "7", "1.5e-7", "+1.5", ".5", "5.", "-.5", "-10.01"],
    ["0,5", "-12,25", "300", "-4", "1,5E3", "007"],
    ["1,234.5", "12.5", "999"],
    ["007", "12", "1234567890123456789"],
    ["normal", "auffällig", "Nil", "not detected"],
    ["P0042", "P0043", "2025-03-14 08:30", "EU"],
    ["$12.50", "(3.00)", "4.10-", "12%", "<5"],
    ["two\nlines", 'a "b"', "x;y,z", "ends\n"],
)
STRAYS = ["", "", "NA", "n/a", "#N/A", "-", "NİL", "nan", "-inf", " 3 ", "\u00a0", "\ufeffx", "999", "word", "c0"]
OPTIONS = ({}, {}, {"missing": ("999", "Word")}, {"decimal": ","}, {"lowest": ("word",)}, {"zero": ("-",)})


def random_file(rng):
    kinds = [rng.sample(kind, rng.randint(2, len(kind))) for kind in rng.choices(KINDS, k=rng.randint(2, 3))]
    kinds = [kind * 4 + rng.sample(STRAYS, rng.choice([0, 1, 3])) for kind in kinds]
    rows = [[f"c{place}" for place in range(len(kinds))]]
    rows += [[rng.choice(kind) for kind in kinds] for _ in range(30)]
    for extra in ([], rows[0], ["remark"], [*rows[1], ""]):
        if rng.random() < 0.1:
            rows.insert(rng.randint(5, len(rows)), extra)
    text = io.StringIO()
    csv.writer(text, delimiter=rng.choice(",;"), lineterminator=rng.choice(["\n", "\r\n"])).writerows(rows)
    return text.getvalue().encode(), ReadOptions(**rng.choice(OPTIONS))


def all_that_is_read(content, options):
    try:
        table = read_table(content, "data", options)
    except InputError as error:
        return str(error)
    numbers = {
        name: (each.message, each.ways_out, each.mostly_numbers, each.needs_decimal_mark, each.needs_rank_limits)
        if isinstance(each, Refusal)
        else repr(each.tolist())
        for name, each in table.text_as_numbers.items()
    }
    written = {name: each.to_pylist() for name, each in table.written.items()}
    frame = repr(table.frame.to_dict("split")), list(table.frame.dtypes)
    return frame, numbers, written, table.reading, table.notes, table.column_notes, table.words_as_missing


def take_short_cuts(patch, block_size):
    for module in (cells, numerals, values):
        patch.setattr(module, "LONG", 1)
    patch.setattr(threads, "_FEWEST_CELLS", 1)
    patch.setattr(pa, "cpu_count", lambda: 2)
    patch.setattr(splitting, "_block_size", lambda width: block_size)


@pytest.mark.parametrize("seeds", [range(20), pytest.param(range(20, 120), marks=pytest.mark.thorough)])
def test_a_table_is_read_the_same_with_every_short_cut(seeds):
    for seed in seeds:
        content, options = random_file(random.Random(seed))
        expected = all_that_is_read(content, options)
        with pytest.MonkeyPatch.context() as patch:
            take_short_cuts(patch, len(content) // 3)
            assert all_that_is_read(content, options) == expected, seed


def test_a_cut_within_quotation_marks_splits_no_cell(monkeypatch):
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices(["a", ",", ",", '"', "\n", "\n", "\r\n", "\ufeff"], k=25)).encode() + b"\nb,c\n"
        monkeypatch.setattr(splitting, "_block_size", lambda width: 1000)
        whole = splitting.split(b"x,y\n" + text, ",", 2, False)
        monkeypatch.setattr(splitting, "_block_size", lambda width: 15)
        assert splitting.split(b"x,y\n" + text, ",", 2, False) == whole, text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("start", "end"), [("größer", "für"), ("plain", "größer für März"), ("größer", "12 €")])
def test_the_start_of_a_long_file_settles_its_encoding_only_if_the_rest_fits(monkeypatch, encoding, start, end):
    text = "label;remark\n" + f"1;{start}\n" * 400 + f"0;{end}\n" * 40
    monkeypatch.setattr(dialect, "_START", 1000)
    assert dialect.as_utf8(text.encode(encoding), None)[0] == text.encode()


def test_the_quick_count_of_ids_is_never_too_high():
    rng = random.Random(0)
    for length in (1, 3, 8, 9, 20):
        texts = ["".join(rng.choices("aé", k=rng.randint(0, length))) for _ in range(200)]
        ids = pd.concat([pd.Series(texts, dtype="str"), pd.Series([None, *texts[::-1]], dtype="str")]).iloc[3:]
        assert 0.8 * ids.nunique() <= _fewest_distinct(ids) <= ids.nunique()
    assert _fewest_distinct(pd.Series([3.0, np.nan, 1.0, 3.0, np.nan])) == 2


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S.%f+02:00", "%d/%m/%y, %I:%M PM", "Mon Mar %d %H:%M:%S CET %Y", "%H:%M"],
)
def test_times_of_one_form_are_split_as_the_pattern_splits_each(monkeypatch, form):
    times = pd.Series(pd.date_range("2025-03-01", periods=50, freq="7919s").strftime(form), dtype="str")
    quick = clock.split_off_times(times)
    monkeypatch.setattr(clock, "_common_form", lambda texts: None)
    general = clock.split_off_times(times)
    assert quick.days.tolist() == general.days.tolist()
    assert quick.seconds.tolist() == general.seconds.tolist()
    assert quick.zones == general.zones


def test_a_freed_file_is_read_again_unless_it_has_changed(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_bytes(b"label,score\n0,1\n1,999\n")
    file = DiskFile(path, path.read_bytes())
    file.keeps_content = False

    def scores(**options):
        return file.table(Source(path.name, file.digest, ReadOptions(**options))).column("score").dropna().tolist()

    assert scores() == [1, 999]
    assert scores(missing="999") == [1]
    path.write_bytes(b"label,score\n0,2\n1,999\n")
    with pytest.raises(InputError, match="changed while it was being read"):
        scores(missing="1")
