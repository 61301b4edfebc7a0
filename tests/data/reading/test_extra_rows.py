"""Rows that are not data are left out with a note, and rows of data never are."""

import io

import pytest
import xlsxwriter

from rarity_core.data.reading import read_table
from rarity_core.data.table import ReadOptions
from rarity_core.messages import InputError

LABELS = [1, 0, 0, 1, 0, 0]
SCORES = [0.9, 0.25, 0.5, 0.75, 0.1, 0.3]


def body(form):
    return "".join(
        form.format(label, score, id=row) + "\n"
        for row, (label, score) in enumerate(zip(LABELS, SCORES, strict=True), 1)
    )


def read(text, **options):
    return read_table(text.encode(), "data", ReadOptions(**options))


PLAIN = "label,score\n" + body("{},{}")
WITH_IDS = "id,label,score\n" + body("P{id},{},{}")
BOX = "+-------+-------+\n"
FORMS = {
    "units": ("label,score\n(0/1),ng/mL\n" + body("{},{}"), "description_rows"),
    "one unit": ("id,label,score\n,-,10^9/L\n" + body("P{id},{},{}"), "description_rows"),
    "named units": ("id,label,score\nUnit,,%\n\n" + body("P{id},{},{}"), "description_rows"),
    "Orange": ("label\tscore\n0 1\tcontinuous\nclass\t\n" + body("{}\t{}"), "description_rows"),
    "psql": (" label | score\n-------+-------\n" + body("     {} | {}") + "(6 rows)\n\n", "footer_rows"),
    "MySQL": (f"{BOX}| label | score |\n{BOX}{body('| {} | {} |')}{BOX}6 rows in set (0.00 sec)\n", "footer_rows"),
    "sqlcmd": ("label,score\n-----,-----\n" + body("{},{}") + "\n(6 rows affected)\n", "description_rows"),
    "aligned sqlcmd": ("label score\n----- -----\n" + body("    {} {}") + "\n(6 rows affected)\n", "footer_rows"),
    "Oracle": ("\nlabel score\n----- -----\n" + body("    {} {}") + "\n6 rows selected.\n", "footer_rows"),
    "Markdown": ("| label | score |\n|:---|---:|\n" + body("| {} | {} |"), "description_rows"),
    "mean and SD": (WITH_IDS + "Mean,0.33,0.47\nSD,0.52,0.31\n", "footer_rows"),
    "n first": (WITH_IDS + "N,6,6\nMedian,0,0.4\nStd. Dev.,0.52,0.31\nMin,0,0.1\nMax,1,0.9\n", "footer_rows"),
    "in the label's column": (PLAIN + "\nMean (SD),0.47 (0.31)\n", "footer_rows"),
    "in more words": (PLAIN + "Overall mean score,0.47\nSpread,0.31\n", "footer_rows"),
    "another language": (PLAIN + "\nMedia,0.47\nDesviación,0.31\n", "footer_rows"),
    "header again": (PLAIN.replace("1,0.75", "label,score\n1,0.75"), "repeated_header"),
    "header and units again": (
        "label,score\n,ng/mL\n" + body("{},{}").replace("1,0.75", "\ufefflabel,score\n,ng/mL\n1,0.75"),
        "repeated_header",
    ),
    "R's row names": ("label\tscore\n" + body("S{id}\t{}\t{}"), "row_names"),
    "R's row names between commas": ("label,score\n" + body("S{id},{},{}"), "row_names"),
}


@pytest.mark.parametrize("form", FORMS)
def test_only_the_data_are_read_and_a_note_says_so(form):
    text, code = FORMS[form]
    table = read(text)
    assert table.frame[["label", "score"]].to_dict("list") == {"label": LABELS, "score": SCORES}
    assert code in [note.code for note in table.notes]


@pytest.mark.parametrize(
    "text",
    [
        WITH_IDS + "Max,1,0.2\n",
        WITH_IDS + "\nP7,1,0.2\n",
        WITH_IDS + "P7,--,--\n",
        WITH_IDS.replace("P1,", "P0,1,pending\nP1,"),
        WITH_IDS.replace("P1,", "P0,,\nP1,"),
        PLAIN + "unknown,0.2\n",
        "0,1\n" + body("{},{}") + "0,1\n",
    ],
)
def test_an_odd_row_of_data_is_kept(text):
    assert len(read(text, header_row=1).frame) == 7


def test_a_header_in_another_order_is_refused():
    with pytest.raises(InputError, match="Row 8 repeats the header with the columns in another order"):
        read(PLAIN + "score,label\n0.4,1\n")


def test_a_last_column_without_a_heading_is_not_taken_for_row_names():
    with pytest.raises(InputError, match="Row 2 has 4 cells"):
        read("id\tlabel\tscore\n" + body("P{id}\t{}\t{}\tseen"))


def test_a_merged_cell_holds_for_each_of_its_rows():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B1:C1", "Lesions")
        sheet.write_row("B2", ["label", "score"])
        sheet.merge_range("B3:B5", "yes")
        sheet.merge_range("B7:B8", "no")
        sheet.write_column("C3", SCORES)
    table = read_table(buffer.getvalue(), "data")
    assert list(table.column("label").fillna("")) == ["yes", "yes", "yes", "", "no", "no"]
    assert '"label" (3 more rows)' in table.notes[-1].text
