"""Each way to save the same small table reads as that table, or is refused with its cause."""

import bz2
import gzip
import io
import lzma
import zipfile
from pathlib import Path

import pytest

from rarity_core.data import limits
from rarity_core.data.reading import read_table
from rarity_core.data.table import ReadOptions
from rarity_core.messages import InputError

FILES = Path(__file__).parent / "files"
CLEAN = "label,score\nyes,0.9\nno,0.25\nno,12\n"
EXPECTED = {"label": ["yes", "no", "no"], "score": [0.9, 0.25, 12]}


def read(content, **options):
    return read_table(content if isinstance(content, bytes) else content.encode(), "data.xlsx", ReadOptions(**options))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


FORMS = {
    "clean": CLEAN,
    "no last newline": CLEAN.strip(),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": " label  score\n   yes    0.9 \n    no   0.25\n    no     12\n",
    "padded and quoted": '"label", "score"\n"yes", "0.9"\n"no", "0.25"\n"no", "12"\n',
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal comma": 'label,score\nyes,"0,9"\nno,"0,25"\nno,12\n',
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles": "Study one\nRun by A, B, and C\n\n" + CLEAN,
    "name and value lines": "Study,Second round\nSite,Leeds\n\n" + CLEAN,
    "group headings": ",Model A\n" + CLEAN,
    "comments": "# exported, by hand\n" + CLEAN,
    "empty rows and columns": ",,,\n,label,,score\n,yes,,0.9\n,,,\n\n,no,,0.25\n,no,,12\n,,,\n",
    "trailing separators": "label,score\nyes,0.9,\nno,0.25,\nno,12,\n",
    "some trailing separators": "label,score,\nyes,0.9\nno,0.25,,\nno,12\n",
    "pandas index": ",label,score\n0,yes,0.9\n1,no,0.25\n2,no,12\n",
    "pandas index read back": "Unnamed: 0,label,score\n7,yes,0.9\n1,no,0.25\n2,no,12\n",
    "R write.csv": '"","label","score"\n"1","yes",0.9\n"2","no",0.25\n"3","no",12\n',
    "R write.table": '"label" "score"\n"1" "yes" 0.9\n"2" "no" 0.25\n"3" "no" 12\n',
    "R write.table unquoted": "label\tscore\n1\tyes\t0.9\n2\tno\t0.25\n3\tno\t12\n",
    "totals": CLEAN + "Total,13.15\n",
    "remark": CLEAN + "\nSource: the ward,\n",
    "row count": CLEAN + "(3 rows)\n",
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 unmarked": CLEAN.encode("utf-16-le"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped({"a/data.csv": CLEAN, "__MACOSX/a/._data.csv": "x"}),
}


@pytest.mark.parametrize("form", FORMS)
def test_form_reads_as_the_clean_file(form):
    assert read(FORMS[form]).frame.to_dict("list") == EXPECTED


REFUSALS = {
    "empty": ("", "is empty"),
    "only separators": (" \n,,\n", "is empty"),
    "header alone": ("label,score\n", "only a header"),
    "no header": ("yes,0.9\nno,0.2\nno,0.1\n", "Row 1 holds data"),
    "no header, first score missing": ("1,NA\n0,0.2\n1,0.1\n", "Row 1 holds data"),
    "no header, only words": ("yes,red\nno,red\nyes,blue\n", "Row 1 holds data"),
    "short row": ("id,label,score\na,1,0.5\nb,0.2\nc,0,0.1\n", 'Row 3 has 2 cells .* "b,0.2"'),
    "all rows short": ("id,label,score\n1,0.5\n0,0.2\n", "Row 2 has 2 cells"),
    "long row": ("label,score\n1,0.5\n0,0,2\n0,0.1\n", "Row 3 has 3 cells"),
    "bare decimal commas": ("id,label,score\n1,1,0,5\n2,0,0,2\n3,0,0,1\n", "Row 2 has 4 cells"),
    "open quote": ('score,remark\n1,a\n2,"b\n3,c\n4,d\n', "never closed"),
    "pdf": (b"%PDF-1.7\n1 0 obj\n", "PDF"),
    "web page": ("<!DOCTYPE html>\n<html>", "web page"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither text nor"),
    "cut archive": (gzip.compress(CLEAN.encode())[:-9], "damaged"),
    "two tables": (zipped({"a.csv": CLEAN, "b.csv": b"x,y\n1,2\n"}), '"b.csv" does not have the columns'),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_refusal_names_its_cause(case):
    content, cause = REFUSALS[case]
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize(
    "options",
    [{"encoding": "klingon"}, {"encoding": "hex"}, {"encoding": "utf-32"}, {"separator": "::"}, {"decimal": ";"}]
    + [{"header_row": row} for row in (-1, 4, 99)],
)
def test_wrong_override_is_refused(options):
    with pytest.raises(InputError):
        read(CLEAN, **options)


def test_overrides():
    table = read("é:x\n1:2\n3:4\n".encode("cp850"), separator=":", encoding="cp850", header_row=1)
    assert table.frame.to_dict("list") == {"é": [1, 3], "x": [2, 4]}
    assert read("1,2\n3,4\n", header_row=0).frame.to_dict("list") == {"Column 1": [1, 3], "Column 2": [2, 4]}
    assert read("a\t2020\nx\t4\n", header_row=1, separator="tab").frame.to_dict("list") == {"a": ["x"], "2020": [4]}


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    table = read('Title\n\nremark,score\n"two\nlines",1\n\nb,2,\nc,3\n')
    assert list(table.frame.index) == [4, 6, 7]
    assert (table.reading.header_row, table.reading.separator) == (3, ",")
    assert [note.code for note in table.notes] == ["title_rows"]


def test_first_row_with_a_word_for_a_score_is_not_the_header():
    for gap in ("", "\n"):
        assert list(read(f"label,score\n{gap}no,pending\nyes,1\nno,2\n").frame) == ["label", "score"]
    assert list(read(",Model A,Model B\nlabel,a,b\n1,0.5,0.2\n0,0.1,0.3\n").frame) == ["label", "a", "b"]


def test_column_without_a_heading_is_kept():
    assert list(read("label,,score\nyes,a,1\nno,b,2\n").frame) == ["label", "Column 2", "score"]


def test_commas_in_headings_and_numbers_do_not_hide_the_semicolon():
    assert read("label;level, mg\n1;0,5\n0;0,25\n").frame.to_dict("list") == {"label": [1, 0], "level, mg": [0.5, 0.25]}


def test_excel_encodings():
    turkish = read((FILES / "turkish_excel.csv").read_bytes())
    assert turkish.frame.loc[3].to_dict() == {"hasta numarası": "P001", "tanı": "sağlıklı", "ölçüm değeri": 0.498}
    assert read((FILES / "unicode_text.txt").read_bytes()).numbers("risk")[0] == 0.662
    french = read("état;résultat\r\ndécédé;0,5\r\ntrès âgé, déjà guéri;0,2\r\n".encode("cp1252"))
    assert list(french.column("état")) == ["décédé", "très âgé, déjà guéri"]


def test_accent_far_into_a_long_file():
    assert read(CLEAN + "no,1\n" * 60_000 + "né,2\n").column("label").iloc[-1] == "né"


@pytest.mark.parametrize(("limit", "value"), [("ROWS", 2), ("COLUMNS", 1), ("CELLS", 5), ("BYTES", 20), ("LINE", 10)])
def test_limits(monkeypatch, limit, value):
    monkeypatch.setattr(limits, f"MAX_{limit}", value)
    with pytest.raises(InputError, match="limit"):
        read(CLEAN)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped({"a.csv": data})])
def test_expanded_size_is_limited(monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="uncompressed"):
        read(pack(CLEAN.encode() * 1000))
