"""Files that need a choice on the Data page. tests/browser has the paths that need a browser."""

import io

import pandas as pd
import pytest

EXPLORE = "Explore thresholds"


@pytest.fixture
def visit(dashboard):
    visitor = dashboard()
    visitor.go_to("data")
    return visitor


def test_words_and_limits_among_scores_have_a_way_out(visit):
    visit.upload("lab.csv", "label;score\n1;9,5\n0;<2\n0;1,5\n1;4,5\n0;999\n1;haemolysed\n0;2,5\n1;7,5\n")
    assert "separated by semicolon" in visit.text and 'holds "haemolysed" among its numbers' in visit.text
    visit.enter("Treat as missing", "haemolysed, 999, -99")
    assert 'No cell holds "-99"' in visit.errors[0] and '"<2" in row 3' in visit.text
    visit.press("Rank them beyond every measurement")
    assert [box.value for box in visit.app.checkbox if box.label.startswith("Rank values like")] == [True]
    visit.press(EXPLORE)
    assert "(3 of 6)" in visit.text
    assert visit.point() == ("score ≥ 4.5", {"tp": 3, "fp": 0, "fn": 0, "tn": 3})
    visit.go_to("data")
    visit.enter("Treat as missing", "1,5")
    visit.go_to("threshold")
    assert "the earlier reading of the file" in visit.text


def test_a_column_for_each_class_with_a_word_among_the_numbers(visit):
    visit.upload("prism.csv", "Controls,Patients\n1.5,Too high\n2.5,7.5\n8.5,6.5\n3.5,\n")
    visit.press("Use a column for each class")
    visit.press("It is the highest value")
    visit.press(EXPLORE)
    assert visit.point() == ("value ≥ 6.5", {"tp": 3, "fp": 1, "fn": 0, "tn": 3})


def test_the_rows_that_a_workbook_hides_can_be_left_out_and_brought_back(visit):
    workbook = io.BytesIO()
    with pd.ExcelWriter(workbook, engine="xlsxwriter") as writer:
        pd.DataFrame({"label": [0, 1, 0, 1, 0], "score": [0.1, 0.9, 0.95, 0.7, 0.3]}).to_excel(writer, index=False)
        writer.sheets["Sheet1"].set_row(3, options={"hidden": True})
    visit.upload("filtered.xlsx", workbook.getvalue())
    only_visible = "Read only the rows that the workbook shows"
    visit.enter(only_visible, True)
    assert "2 columns, 4 rows" in visit.text
    visit.enter(only_visible, False)
    assert "2 columns, 5 rows" in visit.text
    visit.upload("plain.csv", "label,score\n1,9\n1,7\n0,8\n0,3\n")
    assert "plain.csv: " in visit.text and only_visible not in visit.labels


def test_next_month_s_file_has_other_headings_and_a_new_rating(visit):
    visit.upload("may.csv", "disease,protein\n" + "no,negative\nno,1+\nyes,2+\nyes,3+\n" * 5)
    visit.press("Use this order")
    visit.press(EXPLORE)
    visit.go_to("data")
    visit.upload("june.csv", "Disease,Protein\n" + "0,negative\n0,trace\n0,1+\n1,2+\n1,3+\n" * 5)
    visit.press("Use my earlier choices")
    visit.press('Between "negative" and "1+"')
    visit.press(EXPLORE)
    assert visit.point() == ("Protein ≥ 2+", {"tp": 10, "fp": 0, "fn": 0, "tn": 15})


def test_the_format_of_dates_is_asked_for_only_if_none_fits(visit):
    rows = "".join(f"{row % 2},{(row % 2 * 20 + row) / 64},2025-{60 + row:03d}\n" for row in range(40))
    visit.upload("days.csv", "label,score,date\n" + rows)
    assert "Format of the dates" not in visit.labels
    visit.choose("date", "Date")
    visit.enter("Format of the dates", "%Y-%j")
    visit.press(EXPLORE)
    visit.go_to("validate", **{"open-Every period, as a table": True})
    visit.enter("Show by", "month")
    assert {month[:7]: row["Cases"] for month, row in visit.tables[0].items()} == {"2025-03": "31", "2025-04": "9"}
