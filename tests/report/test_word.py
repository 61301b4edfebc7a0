"""The Word file and the workbook, read back, and the HTML report beside them."""

import html
import io
import re

import docx
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

import rarity_core as rl
from rarity_core.report.contents import Report
from rarity_core.report.word_tables import TEXT_WIDTH, add_table
from tests.study.studies import cells, evaluated, patients

HOSTILE = "+a <w:b/> & \x01"
STUDY = patients(150).assign(day=pd.date_range("2025-01-01", periods=150).astype(str))
CHECKS = {"guarantee": 0.7, "rule_out": 0.9, "next_study": "margin", "dpi": 150, "width": 84}
VALIDATE = {  # each heading on a page, and in a manuscript
    "On the test rows": "Accuracy in the test set",
    "Will the cut-off hold?": "Stability of the cut-off",
    "By month": "By month",
    "By sex": "Accuracy by sex",
    "A guaranteed sensitivity": "A guaranteed sensitivity",
    "Rule out and rule in": "Cut-offs to rule out and rule in",
    "The next study": "The size of a further study",
}


def with_every_check(**options):
    checks = {"test_where": "centre=west", "stability": True, "subgroup": "sex", "date": "day", "period": "month"}
    return evaluated(STUDY, ["a", "b"], match="own", **checks, **options)


@pytest.fixture(scope="module")
def result():
    return with_every_check(percent=True)


@pytest.fixture(scope="module")
def document(result, tmp_path_factory):
    path = tmp_path_factory.mktemp("word") / "paper.docx"
    rl.save_report(result, path, **CHECKS)
    return docx.Document(path)


def styled(document, style):
    return [paragraph.text for paragraph in document.paragraphs if paragraph.style.name == style]


def rows_of(table):
    return [[cell.text.replace("\n", " ") for cell in row.cells] for row in table.rows]


def test_its_tables_are_real_and_hold_the_counted_figures(result, document):
    rows = STUDY[STUDY.centre != "west"]
    counts = cells(rows, rows.a >= result.scores[0].threshold)
    contingency, accuracy = map(rows_of, document.tables[2:4])
    assert [row[1:3] for row in contingency[1:3]] == [
        [str(counts[cell]) for cell in pair] for pair in (("tp", "fp"), ("fn", "tn"))
    ]
    positives = counts["tp"] + counts["fn"]
    low, high = proportion_confint(counts["tp"], positives, method="wilson")
    assert accuracy[1][:2] == ["Sensitivity", f"{counts['tp'] / positives:.1%} ({100 * low:.1f} to {100 * high:.1f})"]


def test_all_of_the_validate_page_is_in_the_word_file_and_the_html(result, document):
    page = rl.html_report(result, **CHECKS)
    assert set(VALIDATE.values()) <= set(styled(document, "Heading 2"))
    assert set(VALIDATE) <= set(map(html.unescape, re.findall("<h2[^>]*>(.*?)</h2>", page)))
    for text in (" ".join(styled(document, "Caption")), page):
        assert "ROC curve of a in each subgroup" in text and "ROC curve of b in each subgroup" in text
    assert page.count("<figure>") == len(document.inline_shapes)


def test_tables_and_figures_are_numbered_in_order_and_the_text_points_to_each(document):
    captions = styled(document, "Caption")
    text = " ".join(styled(document, "Normal"))
    for noun, count in (
        ("Table", len(document.tables) - 1),
        ("Figure", len(document.inline_shapes)),
    ):  # less the checklist
        numbers = [int(match[1]) for caption in captions if (match := re.match(rf"{noun} (\d+)\.", caption))]
        assert numbers == list(range(1, count + 1))
        spans = re.findall(rf"{noun}s? (\d+)(?: (?:to|and) (\d+))?", text)
        assert [number for first, last in spans for number in range(int(first), int(last or first) + 1)] == numbers


def test_the_main_figure_has_its_chosen_width(document):
    _flow, _test_flow, main, *_ = document.inline_shapes
    assert main.width.mm == pytest.approx(84, abs=0.2)


def test_proportions_and_their_intervals_have_one_format(document):
    names = r"(?:[Ss]ensitivity|[Ss]pecificity|PPV|NPV)"
    as_proportion = rf"{names}(?: is| of| of about)? [-+−]?0\.\d+(?![\d%]| points)"
    as_percentage = rf"{names}(?: is| of| of about)? [-+−]?[\d.]+(?:%| points)"

    lines = [*styled(document, "Normal"), *(" ".join(row) for table in document.tables for row in rows_of(table))]
    assert re.search(as_percentage, " | ".join(lines)) and not re.findall(as_proportion, " | ".join(lines))

    sections = Report(with_every_check()).sections
    lines = [section.answer.text for section in sections if section.answer]
    lines += [" ".join(row) for section in sections for table in section.tables for row in table.to_numpy()]
    assert re.search(as_proportion, " | ".join(lines)) and not re.findall(as_percentage, " | ".join(lines))


def test_a_table_that_is_too_wide_is_cut_in_two_and_loses_no_cell():
    frame = pd.DataFrame({"Name": ["first"], **{f"c{place}": [f"0.{place}00 (0.100 to 0.900)"] for place in range(9)}})
    document = docx.Document()
    document.styles.add_style("Table Text", docx.enum.style.WD_STYLE_TYPE.PARAGRAPH)
    add_table(document, frame)
    parts = [rows_of(table)[1] for table in document.tables]
    assert [part[0] for part in parts] == ["first", "first"]
    assert [cell for part in parts for cell in part[1:]] == frame.iloc[0, 1:].tolist()
    assert all(sum(column.width.mm for column in table.columns) < TEXT_WIDTH + 0.1 for table in document.tables)


def test_the_command_writes_all_three_files_and_users_text_stays_text(rarity, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    STUDY.to_csv("study.csv", index=False)
    flags = "--label y --score a --dpi 150 --out paper.docx --tables tables.xlsx --figure-out roc.pdf"
    status, printed, _ = rarity("report", "study.csv", *flags.split(), "--name", f"a={HOSTILE}")
    assert status == 0 and printed.count("Wrote") == 3
    assert docx.Document("paper.docx").paragraphs[0].text.startswith("+a <w:b/> &")
    sheets = pd.read_excel(io.BytesIO((tmp_path / "tables.xlsx").read_bytes()), sheet_name=None, engine="calamine")
    assert sheets["Main estimates"].columns[1].startswith("+a <w:b/> &")
    assert (tmp_path / "roc.pdf").read_bytes().startswith(b"%PDF")

    status, _, error = rarity("report", "study.csv", "--label", "y", "--score", "a", "--out", "paper.pdf")
    assert status == 2 and "--out paper.docx" in error
